#include "device.h"

#include "base/error.h"
#include "base/log.h"
#include "base/process.h"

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
        device->destroy(device);
}

bool ferry_device_skips_clean_up(ferry_device *device)
{
    if (!ferry_process_lacks_drivers())
        return false;
    device->late_releases++;
    return true;
}

/* A close too many would otherwise take the reference of a child. */
void ferry_device_close(ferry_device *device)
{
    device = ferry_handle_object(FERRY_HANDLE_DEVICE, device);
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
    device = ferry_handle_object(FERRY_HANDLE_DEVICE, device);
    return device ? device->info : NULL;
}

ferry_queue *ferry_device_queue(ferry_device *device)
{
    device = ferry_handle_object(FERRY_HANDLE_DEVICE, device);
    return device ? device->own_queue_handle : NULL;
}
