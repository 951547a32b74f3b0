/* A queue is an asynchronous immediate command list. */
#include "backend.h"

#include <stdlib.h>

static ferry_status make_queue(ferry_plugin_device *device, ze_command_list_handle_t list,
                               bool owned, ferry_plugin_queue **out)
{
    ferry_plugin_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return FAIL_NO_MEMORY();
    queue->device = device;
    queue->list = list;
    queue->owned = owned;
    atomic_init(&queue->shared, !owned);
    pthread_mutex_init(&queue->lock, NULL);
    *out = queue;
    return FERRY_OK;
}

ferry_status level_zero_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out)
{
    ze_command_queue_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_DESC,
                                    .ordinal = device->physical->queue_group,
                                    .mode = ZE_COMMAND_QUEUE_MODE_ASYNCHRONOUS};
    ze_command_list_handle_t list = NULL;
    TRY(ZE_CALL(zeCommandListCreateImmediate, device->context, device->physical->handle, &desc,
                &list));
    ferry_status status = make_queue(device, list, true, out);
    if (status != FERRY_OK)
        zeCommandListDestroy(list);
    return status;
}

ferry_status level_zero_queue_wrap(ferry_plugin_device *device, void *native,
                                   ferry_plugin_queue **out)
{
    if (!native)
        return FAIL(FERRY_ERR_INVALID, "the queue to wrap is NULL; Level Zero needs an immediate "
                                       "command list.");
    return make_queue(device, native, false, out);
}

ferry_status level_zero_queue_native(ferry_plugin_queue *queue, void **out)
{
    atomic_store(&queue->shared, true);
    *out = queue->list;
    return FERRY_OK;
}

void level_zero_queue_destroy(ferry_plugin_queue *queue)
{
    if (queue->owned)
        zeCommandListDestroy(queue->list);
    level_zero_bounce_destroy(queue);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

ferry_status level_zero_queue_finish(ferry_plugin_queue *queue)
{
    ferry_plugin_event *event = NULL;
    TRY(level_zero_event_record(queue, false, &event));
    ferry_status status = level_zero_event_wait(event, NULL);
    level_zero_event_release(event);
    return status;
}

/* The event must not be reset until this queue has seen it, which a second event tells. */
ferry_status level_zero_queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event)
{
    ferry_plugin_event *passed = NULL;
    TRY(level_zero_event_acquire(queue->device, &passed));
    level_zero_event_retain(event);
    passed->awaited = event;
    ferry_status status = level_zero_command_begin(queue);
    if (status == FERRY_OK)
        status = ZE_CALL(zeCommandListAppendWaitOnEvents, queue->list, 1, &event->handle);
    status = level_zero_command_end(queue, status, passed);
    level_zero_event_release(passed);
    return status;
}
