/* Releasing things only when no queued work can still use them.
 *
 * A kernel may follow a stored address into any memory, so all of a device's queues count. Retiring
 * something records an event on each queue that has had work since the last time. Those events are
 * a fence; fences are passed in order, and release what waits behind them. */
#ifndef FERRY_CORE_DEVICE_RETIRE_H
#define FERRY_CORE_DEVICE_RETIRE_H

#include <ferry/host/status.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

/* Embedded in what is retired. `release` runs with no lock held but `passing`. */
typedef struct ferry_retiree {
    void (*release)(struct ferry_retiree *retiree);
    size_t bytes;
    struct ferry_retiree *next;
} ferry_retiree;

#define FERRY_CONTAINER(type, field, pointer) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, field)))

typedef struct ferry_retirement {
    pthread_mutex_t passing; /* held by the one thread that passes fences; taken before `lock` */
    pthread_mutex_t lock;    /* for the lists; taken before a queue's */
    LIST_HEAD(, ferry_queue) queues;
    pthread_mutex_t busy_lock; /* for the next list, which grows under a queue's lock; taken last */
    LIST_HEAD(, ferry_queue) busy_queues;
    struct ferry_fence *first, *last;
    atomic_size_t fences, waiting_bytes;
} ferry_retirement;

void ferry_retirement_init(ferry_retirement *retirement);
void ferry_retirement_add_queue(ferry_queue *queue);
void ferry_retirement_remove_queue(ferry_queue *queue);

/* Lists a queue that is not busy as busy. The caller has its lock. */
void ferry_retirement_note_work(ferry_queue *queue);

/* Releases now if the device is idle, else later. It cannot fail: short of memory, it waits. */
void ferry_retire(ferry_device *device, ferry_retiree *retiree);

/* Passes the fences that are done, without blocking. */
void ferry_retirement_poll(ferry_device *device);

/* Waits for fences until no more than `bytes` of memory wait behind them. */
void ferry_retirement_limit(ferry_device *device, size_t bytes);

/* Waits for the work that is on all the device's queues now. Fails only if it is lost. */
ferry_status ferry_device_settle(ferry_device *device);

/* Whether Ferry has queued work that it has not seen finish. */
bool ferry_retirement_has_work(ferry_retirement *retirement);

/* For a device with no queues left. */
void ferry_retirement_close(ferry_device *device);

#endif
