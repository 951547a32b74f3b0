/* Level Zero only starts commands in order, and has no in-order lists before version 1.7, so a
 * barrier follows every command. */
#include "backend.h"

ferry_status level_zero_command_begin(ferry_plugin_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    /* The application's own commands need not end with a barrier. */
    if (atomic_load(&queue->shared))
        return ZE_CALL(zeCommandListAppendBarrier, queue->list, NULL, 0, NULL);
    return FERRY_OK;
}

ferry_status level_zero_command_end(ferry_plugin_queue *queue, ferry_status status,
                                    ferry_plugin_event *done)
{
    if (status == FERRY_OK)
        status =
            ZE_CALL(zeCommandListAppendBarrier, queue->list, done ? done->handle : NULL, 0, NULL);
    if (status == FERRY_OK && done)
        done->appended = true;
    pthread_mutex_unlock(&queue->lock);
    return status;
}
