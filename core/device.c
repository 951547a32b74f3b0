#include "device.h"

#include <stdio.h>
#include <stdlib.h>

#include "check/check.h"
#include "error.h"
#include "exit.h"
#include "log.h"
#include "process.h"
#include "queue.h"
#include "trace/trace.h"

static void destroy(ferry_device *device)
{
    ferry_exit_forget(device);
    if (device->own_queue)
        ferry_queue_close(device->own_queue);
    ferry_trace_close(device);
    ferry_retirement_close(device);
    ferry_builtins_close(&device->builtins);
    ferry_pool_close(device);
    ferry_checker_close(device);
    if (device->handle)
        device->plugin->device_close(device->handle);
    free(device);
}

static ferry_status create(ferry_backend *backend, ferry_slot *slot, ferry_device **out)
{
    ferry_device *device = malloc(sizeof *device);
    if (!device)
        return ferry_fail_no_memory();
    *device = (ferry_device){
        .info = &slot->info,
        .traits = &slot->traits,
        .backend = backend,
        .plugin = &backend->table,
        .slot = slot,
        .references = 1,
        .opens = 1,
    };
    ferry_retirement_init(&device->retirement);
    ferry_pool_init(&device->pool);
    ferry_status status = ferry_builtins_init(&device->builtins, device->info);
    if (status == FERRY_OK)
        status = device->plugin->device_open(slot->index, &device->handle);
    if (status == FERRY_OK)
        status = ferry_queue_open(device, NULL, &device->own_queue);
    if (status == FERRY_OK)
        status = ferry_trace_open(device);
    if (status == FERRY_OK)
        status = ferry_checker_open(device);
    if (status == FERRY_OK)
        status = ferry_exit_watch(device);
    if (status != FERRY_OK) {
        destroy(device);
        return status;
    }
    *out = slot->open = device;
    return FERRY_OK;
}

ferry_status ferry_device_acquire(ferry_backend *backend, ferry_slot *slot, ferry_device **out)
{
    if (!slot->open)
        return create(backend, slot, out);
    FERRY_TRY(ferry_device_check(slot->open));
    *out = ferry_device_retain(slot->open);
    slot->open->opens++;
    return FERRY_OK;
}

ferry_device *ferry_device_retain(ferry_device *device)
{
    atomic_fetch_add_explicit(&device->references, 1, memory_order_relaxed);
    return device;
}

void ferry_device_release(ferry_device *device)
{
    size_t held = atomic_load(&device->references);
    while (held > 1)
        if (atomic_compare_exchange_weak(&device->references, &held, held - 1))
            return;
    /* The last reference goes under the lock, so that an open cannot find a dying device. */
    ferry_backends_lock();
    bool is_last = atomic_fetch_sub(&device->references, 1) == 1;
    if (is_last)
        device->slot->open = NULL;
    ferry_backends_unlock();
    if (is_last)
        destroy(device);
}

bool ferry_device_skips_clean_up(ferry_device *device)
{
    if (!ferry_process_lacks_drivers())
        return false;
    if (device->checker)
        ferry_check_forgive_handle(device);
    return true;
}

/* A close too many would otherwise take the reference of a child. */
void ferry_device_close(ferry_device *device)
{
    if (!device || ferry_device_skips_clean_up(device))
        return;
    size_t opens = atomic_load(&device->opens);
    while (opens > 0 && !atomic_compare_exchange_weak(&device->opens, &opens, opens - 1))
        ;
    if (opens > 0)
        ferry_device_release(device);
    else
        ferry_log(FERRY_LOG_WARNING, "%s is closed more often than it was opened",
                  device->info->selector);
}

ferry_status ferry_device_check(ferry_device *device)
{
    FERRY_TRY(ferry_process_check());
    if (atomic_load_explicit(&device->lost, memory_order_acquire))
        return ferry_fail(FERRY_ERR_DEVICE_LOST, "%s is lost: %s", device->info->selector,
                          device->lost_cause);
    return FERRY_OK;
}

bool ferry_device_finished_at_exit(const ferry_device *device)
{
    return ferry_process_lacks_drivers() && !ferry_process_forked() && !device->lost;
}

ferry_status ferry_device_note(ferry_device *device, ferry_status status)
{
    if (status != FERRY_ERR_DEVICE_LOST)
        return status;
    /* Under a lock, so that no thread reports the loss before its next call would see it. */
    static pthread_mutex_t losing = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&losing);
    if (!device->lost) {
        snprintf(device->lost_cause, sizeof device->lost_cause, "%s", ferry_last_error());
        atomic_store_explicit(&device->lost, true, memory_order_release);
    }
    pthread_mutex_unlock(&losing);
    return status;
}

void ferry_device_drain(ferry_device *device, ferry_plugin_queue *queue)
{
    enum { TRIES = 3 };
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    bool is_done = false;
    for (int i = 0; i < TRIES && !is_done && !device->lost; i++)
        is_done = ferry_device_note(device, device->plugin->queue_finish(queue)) == FERRY_OK;
    if (!is_done && !device->lost)
        ferry_device_note(device, ferry_fail(FERRY_ERR_DEVICE_LOST,
                                             "its driver cannot wait for its work: %s",
                                             ferry_last_error()));
    ferry_attempt_end(&attempt, FERRY_OK);
}

const ferry_device_info *ferry_device_get_info(const ferry_device *device)
{
    return device ? device->info : NULL;
}

ferry_queue *ferry_device_queue(ferry_device *device)
{
    return device ? device->own_queue : NULL;
}
