#ifndef FERRY_CORE_DEVICE_H
#define FERRY_CORE_DEVICE_H

#include <pthread.h>
#include <stdatomic.h>
#include <sys/queue.h>

#include "backend.h"
#include "ops/builtin.h"
#include "pool.h"
#include "retire.h"

struct ferry_device {
    const ferry_device_info *info;
    const ferry_plugin_traits *traits;
    ferry_backend *backend;
    const ferry_plugin *plugin; /* the backend's table */
    ferry_plugin_device *handle;
    ferry_slot *slot;
    ferry_queue *own_queue;
    LIST_ENTRY(ferry_device) open; /* among those that the exit waits for */

    atomic_size_t references; /* open handles and live children */
    atomic_size_t opens;      /* the handles alone */
    atomic_bool lost;
    char lost_cause[512];

    atomic_size_t held_bytes; /* of its own memory, idle blocks included */
    ferry_retirement retirement;
    ferry_pool pool;
    ferry_builtins builtins;
    struct ferry_trace *trace;     /* NULL without FERRY_TRACE */
    struct ferry_checker *checker; /* NULL unless FERRY_CHECK is on */
};

/* Opens the slot's device, or takes another reference to it. Needs the backends' lock. */
ferry_status ferry_device_acquire(ferry_backend *backend, ferry_slot *slot, ferry_device **out);

ferry_device *ferry_device_retain(ferry_device *device);
void ferry_device_release(ferry_device *device);

/* FERRY_ERR_DEVICE_LOST, with the first cause, when the device can no longer be used. */
ferry_status ferry_device_check(ferry_device *device);

/* The process is exiting, and the device's work has been waited for. */
bool ferry_device_finished_at_exit(const ferry_device *device);

/* Whether a call that gives up one of the device's handles must do nothing (process.h). */
bool ferry_device_skips_clean_up(ferry_device *device);

/* Every status from the plugin goes through here, so that a loss is remembered. */
ferry_status ferry_device_note(ferry_device *device, ferry_status status);

/* A wait for those who cannot fail: afterwards the queue's work is done, or the device is lost. It
 * leaves the thread's message alone. */
void ferry_device_drain(ferry_device *device, ferry_plugin_queue *queue);

#endif
