#include <stdlib.h>
#include <unistd.h>

#include "base/error.h"
#include "base/process.h"
#include "memory/memory.h"
#include "open.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static LIST_HEAD(, ferry_device) devices;

/* An idle device is left alone: the application may have reset it, or destroyed a wrapped queue. */
static void finish_work(void)
{
    if (ferry_process_lacks_drivers())
        return;
    pthread_mutex_lock(&lock);
    for (ferry_device *device = LIST_FIRST(&devices); device; device = LIST_NEXT(device, open))
        if (ferry_retirement_has_work(&device->retirement))
            ferry_device_settle(device);
    pthread_mutex_unlock(&lock);
}

static void leave_drivers(void)
{
    if (ferry_process_lacks_drivers())
        return;
    finish_work();
    ferry_buffers_save();
    ferry_process_note_exit();
}

/* What C++ compilers call for a thread_local's destructor. */
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

static void on_main_thread_end(void *unused)
{
    (void)unused;
    finish_work();
}

/* A CPU driver's compiler adds exit handlers as it goes, from the threads that run the work, so no
 * handler of Ferry's is sure to precede them. The main thread's destructors precede them all. */
__attribute__((constructor)) static void watch_main_thread(void)
{
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(on_main_thread_end, NULL, &lock);
}

ferry_status ferry_exit_watch(ferry_device *device)
{
    /* Handlers run in reverse, so this one precedes those that the device's driver has by now. */
    if (!device->slot->has_exit_handler && atexit(leave_drivers) != 0)
        return ferry_fail_no_memory();
    device->slot->has_exit_handler = true;
    pthread_mutex_lock(&lock);
    LIST_INSERT_HEAD(&devices, device, open);
    pthread_mutex_unlock(&lock);
    return FERRY_OK;
}

void ferry_exit_forget(ferry_device *device)
{
    pthread_mutex_lock(&lock);
    if (device->open.le_prev)
        LIST_REMOVE(device, open);
    pthread_mutex_unlock(&lock);
}
