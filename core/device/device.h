#ifndef FERRY_CORE_DEVICE_DEVICE_H
#define FERRY_CORE_DEVICE_DEVICE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/queue.h>

#include "backend/backend.h"
#include "base/handle.h"
#include "retire.h"

struct ferry_block;
struct ferry_command;
struct ferry_outline;

/* Takes a command in place of the plugin, with the queue's lock held. */
typedef ferry_status ferry_submit(ferry_queue *queue, const struct ferry_command *command);

/* Where the checked mode enters the other layers. */
typedef struct ferry_hooks {
    ferry_status (*allocate)(struct ferry_block *block); /* in place of the plugin's memory_alloc */
    ferry_status (*life_begins)(struct ferry_block *block);
    void (*life_ends)(struct ferry_block *block);
    void (*hold_back)(struct ferry_block *block); /* in place of the pool, once no work uses it */
    void (*release_held)(ferry_device *device);   /* to the pool */
    void (*upload)(const ferry_device *device, const void *data, size_t bytes);
    bool (*instrument)(void *device, struct ferry_outline *outline, FILE *preface);
} ferry_hooks;

struct ferry_device {
    const ferry_device_info *info;
    const ferry_plugin_traits *traits;
    ferry_backend *backend;
    const ferry_plugin *plugin; /* the backend's table */
    ferry_plugin_device *handle;
    ferry_slot *slot;
    ferry_queue *own_queue;
    void *public_handle, *own_queue_handle;
    LIST_ENTRY(ferry_device) open; /* among those that the exit waits for */

    atomic_size_t references;    /* open handles and live children */
    atomic_size_t opens;         /* the handles alone */
    atomic_size_t late_releases; /* of references, too late in the exit to be done */
    atomic_bool lost;
    char lost_cause[512];

    atomic_size_t held_bytes; /* of its own memory, idle blocks included */
    ferry_retirement retirement;

    /* The later layers' parts, which open/ makes. The modes' are NULL while those are off. */
    void (*destroy)(ferry_device *device);
    struct ferry_pool *pool;
    struct ferry_variants *variants;
    const ferry_hooks *hooks;
    ferry_submit *submit; /* of each new queue */
    void (*after_wait)(ferry_device *device);
    struct ferry_checker *checker;
    struct ferry_trace *trace;
};

static inline void ferry_device_waited(ferry_device *device)
{
    if (device->after_wait)
        device->after_wait(device);
}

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
