#include "retire.h"

#include <stdlib.h>

#include "base/error.h"
#include "queue.h"

typedef struct ferry_fence {
    struct ferry_fence *next;
    ferry_plugin_event *event;
    ferry_retiree *retirees;
} ferry_fence;

void ferry_retirement_init(ferry_retirement *retirement)
{
    pthread_mutex_init(&retirement->passing, NULL);
    pthread_mutex_init(&retirement->lock, NULL);
    pthread_mutex_init(&retirement->busy_lock, NULL);
}

void ferry_retirement_add_queue(ferry_queue *queue)
{
    ferry_retirement *retirement = &queue->device->retirement;
    pthread_mutex_lock(&retirement->lock);
    LIST_INSERT_HEAD(&retirement->queues, queue, among_all);
    pthread_mutex_unlock(&retirement->lock);
}

void ferry_retirement_remove_queue(ferry_queue *queue)
{
    ferry_retirement *retirement = &queue->device->retirement;
    pthread_mutex_lock(&retirement->lock);
    LIST_REMOVE(queue, among_all);
    pthread_mutex_lock(&retirement->busy_lock);
    if (queue->is_busy)
        LIST_REMOVE(queue, among_busy);
    pthread_mutex_unlock(&retirement->busy_lock);
    pthread_mutex_unlock(&retirement->lock);
}

FERRY_OUT_OF_LINE void ferry_retirement_note_work(ferry_queue *queue)
{
    ferry_retirement *retirement = &queue->device->retirement;
    queue->is_busy = true;
    pthread_mutex_lock(&retirement->busy_lock);
    LIST_INSERT_HEAD(&retirement->busy_queues, queue, among_busy);
    pthread_mutex_unlock(&retirement->busy_lock);
}

static void fence_queue(ferry_device *device, ferry_queue *queue)
{
    ferry_retirement *retirement = &device->retirement;
    uint64_t commands = atomic_load(&queue->submitted);
    if (commands <= atomic_load(&queue->covered) && !queue->has_foreign_work)
        return;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_fence *fence = calloc(1, sizeof *fence);
    if (fence && ferry_queue_mark(queue, false, &fence->event) == FERRY_OK) {
        *(retirement->last ? &retirement->last->next : &retirement->first) = fence;
        retirement->last = fence;
        retirement->fences++;
    } else {
        free(fence);
        ferry_device_drain(device, queue->handle);
    }
    ferry_attempt_end(&attempt, FERRY_OK);
    ferry_queue_cover(queue, commands);
}

/* Idle queues cost nothing, however many there are. */
static void fence_all_queues(ferry_device *device)
{
    ferry_retirement *retirement = &device->retirement;
    pthread_mutex_lock(&retirement->busy_lock);
    ferry_queue *next = LIST_FIRST(&retirement->busy_queues);
    LIST_INIT(&retirement->busy_queues);
    pthread_mutex_unlock(&retirement->busy_lock);
    while (next) {
        ferry_queue *queue = next;
        pthread_mutex_lock(&queue->lock);
        next = LIST_NEXT(queue, among_busy);
        queue->is_busy = false;
        if (queue->has_foreign_work)
            ferry_retirement_note_work(queue);
        pthread_mutex_unlock(&queue->lock);
        if (!device->lost)
            fence_queue(device, queue);
    }
}

static void drain_all_queues(ferry_retirement *retirement)
{
    pthread_mutex_lock(&retirement->lock);
    for (ferry_queue *queue = LIST_FIRST(&retirement->queues); queue;
         queue = LIST_NEXT(queue, among_all))
        ferry_device_drain(queue->device, queue->handle);
    pthread_mutex_unlock(&retirement->lock);
}

/* Always true when it may block. Nothing runs on a lost device, so there every fence is done. */
static bool is_done(ferry_device *device, const ferry_fence *fence, bool may_block)
{
    if (device->lost)
        return true;
    bool done = false;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = ferry_device_note(
        device, device->plugin->event_wait(fence->event, may_block ? NULL : &done));
    ferry_attempt_end(&attempt, FERRY_OK);
    if (may_block && status != FERRY_OK)
        drain_all_queues(&device->retirement);
    return may_block || device->lost || (done && status == FERRY_OK);
}

/* Needs `passing`. The fence stays in the list while it is awaited, so that what is retired
 * meanwhile still waits behind it. */
static bool pass_first_fence(ferry_device *device, bool may_block)
{
    ferry_retirement *retirement = &device->retirement;
    pthread_mutex_lock(&retirement->lock);
    ferry_fence *fence = retirement->first;
    pthread_mutex_unlock(&retirement->lock);
    if (!fence || !is_done(device, fence, may_block))
        return false;

    pthread_mutex_lock(&retirement->lock);
    retirement->first = fence->next;
    if (!fence->next)
        retirement->last = NULL;
    retirement->fences--;
    pthread_mutex_unlock(&retirement->lock);
    device->plugin->event_destroy(fence->event);
    while (fence->retirees) {
        ferry_retiree *retiree = fence->retirees;
        fence->retirees = retiree->next;
        retirement->waiting_bytes -= retiree->bytes;
        retiree->release(retiree);
    }
    free(fence);
    return true;
}

void ferry_retirement_poll(ferry_device *device)
{
    ferry_retirement *retirement = &device->retirement;
    if (retirement->fences == 0 || pthread_mutex_trylock(&retirement->passing) != 0)
        return;
    while (pass_first_fence(device, false))
        ;
    pthread_mutex_unlock(&retirement->passing);
}

void ferry_retire(ferry_device *device, ferry_retiree *retiree)
{
    ferry_retirement *retirement = &device->retirement;
    ferry_retirement_poll(device);
    pthread_mutex_lock(&retirement->lock);
    fence_all_queues(device);
    ferry_fence *fence = retirement->last;
    if (fence) {
        retiree->next = fence->retirees;
        fence->retirees = retiree;
        retirement->waiting_bytes += retiree->bytes;
    }
    pthread_mutex_unlock(&retirement->lock);
    if (!fence)
        retiree->release(retiree);
}

void ferry_retirement_limit(ferry_device *device, size_t bytes)
{
    ferry_retirement *retirement = &device->retirement;
    if (retirement->waiting_bytes <= bytes)
        return;
    pthread_mutex_lock(&retirement->passing);
    while (retirement->waiting_bytes > bytes && pass_first_fence(device, true))
        ;
    pthread_mutex_unlock(&retirement->passing);
}

ferry_status ferry_device_settle(ferry_device *device)
{
    ferry_retirement *retirement = &device->retirement;
    pthread_mutex_lock(&retirement->passing);
    pthread_mutex_lock(&retirement->lock);
    fence_all_queues(device);
    size_t fences = retirement->fences;
    pthread_mutex_unlock(&retirement->lock);
    for (; fences > 0; fences--)
        pass_first_fence(device, true);
    pthread_mutex_unlock(&retirement->passing);
    ferry_device_waited(device);
    return ferry_device_check(device);
}

bool ferry_retirement_has_work(ferry_retirement *retirement)
{
    pthread_mutex_lock(&retirement->lock);
    bool has_work = retirement->fences > 0;
    for (ferry_queue *queue = LIST_FIRST(&retirement->queues); queue;
         queue = LIST_NEXT(queue, among_all))
        has_work |= queue->submitted > queue->covered;
    pthread_mutex_unlock(&retirement->lock);
    return has_work;
}

void ferry_retirement_close(ferry_device *device)
{
    /* Each queue was finished as it closed, so the fences are done and need not be asked. */
    device->lost = true;
    ferry_retirement_poll(device);
    pthread_mutex_destroy(&device->retirement.passing);
    pthread_mutex_destroy(&device->retirement.lock);
    pthread_mutex_destroy(&device->retirement.busy_lock);
}
