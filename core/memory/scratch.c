#include "scratch.h"

#include "base/arith.h"
#include "device/queue.h"
#include "pool.h"

/* It grows by half, so that rising sizes seldom reach the driver, but never wastes much. */
enum { SMALLEST_BYTES = 64 << 10, MOST_SPARE_BYTES = 4 << 20 };

ferry_status ferry_scratch_begin(ferry_queue *queue, size_t bytes, ferry_range *out)
{
    pthread_mutex_lock(&queue->scratch_lock);
    if (!queue->scratch || queue->scratch->bytes < bytes) {
        ferry_block_free(queue->scratch);
        queue->scratch = NULL;
        queue->free_scratch = ferry_block_free;
        size_t roomy = ferry_max(bytes + ferry_min(bytes / 2, MOST_SPARE_BYTES), SMALLEST_BYTES);
        ferry_status status = ferry_pool_get(queue->device, FERRY_MEM_DEVICE, roomy,
                                             FERRY_BLOCK_INTERNAL, &queue->scratch);
        if (status != FERRY_OK)
            return ferry_scratch_end(queue, status);
    }
    *out = ferry_range_of(queue->scratch, 0);
    return FERRY_OK;
}

ferry_status ferry_scratch_end(ferry_queue *queue, ferry_status status)
{
    pthread_mutex_unlock(&queue->scratch_lock);
    return status;
}

/* A free takes the lock of the queues' list, so the blocks are first taken out. */
void ferry_scratch_trim(ferry_device *device)
{
    ferry_block *taken = NULL;
    pthread_mutex_lock(&device->retirement.lock);
    for (ferry_queue *queue = LIST_FIRST(&device->retirement.queues); queue;
         queue = LIST_NEXT(queue, among_all)) {
        if (pthread_mutex_trylock(&queue->scratch_lock) != 0)
            continue;
        if (queue->scratch) {
            queue->scratch->next_idle = taken;
            taken = queue->scratch;
            queue->scratch = NULL;
        }
        pthread_mutex_unlock(&queue->scratch_lock);
    }
    pthread_mutex_unlock(&device->retirement.lock);
    for (ferry_block *next; taken; taken = next) {
        next = taken->next_idle;
        ferry_block_free(taken);
    }
}
