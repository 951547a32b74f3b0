#ifndef FERRY_CORE_DEVICE_QUEUE_H
#define FERRY_CORE_DEVICE_QUEUE_H

#include <ferry/host/queue.h>

#include "device.h"

struct ferry_queue {
    ferry_device *device;
    ferry_plugin_queue *handle;
    pthread_mutex_t lock; /* around the plugin's in-order slots */

    /* Commands so far, and how many of them are known to be done or behind a fence. */
    atomic_uint_least64_t submitted, covered;
    atomic_bool has_foreign_work; /* the application can reach the native queue */
    bool is_busy;                 /* under `lock`: the next fence will look at it */
    LIST_ENTRY(ferry_queue) among_all, among_busy;

    ferry_submit *submit; /* NULL: commands go straight to the plugin */
    int track;            /* in the trace; 0 until it has one */

    /* A queue that records has no handle, and is in no list. */
    ferry_sequence *recording;
    void (*abandon_recording)(ferry_sequence *recording);

    pthread_mutex_t scratch_lock; /* for memory/scratch.c, like the next two */
    struct ferry_block *scratch;
    void (*free_scratch)(struct ferry_block *scratch);
};

/* Work for a queue, checked and resolved. Whatever it names is kept alive by the caller. */
typedef struct ferry_command {
    enum {
        FERRY_COMMAND_COPY,
        FERRY_COMMAND_FILL,
        FERRY_COMMAND_LAUNCH,
        FERRY_COMMAND_IMAGE_COPY,
        FERRY_COMMAND_GRAPH,
    } kind;
    union {
        struct {
            ferry_plugin_span dst, src;
            size_t bytes;
        } copy;
        struct {
            ferry_plugin_span dst;
            unsigned char pattern[4];
            size_t pattern_bytes, count;
        } fill;
        struct {
            ferry_kernel *kernel;
            ferry_plugin_launch request;
            const ferry_arg
                *given; /* the application's arguments; NULL for an algorithm's kernel */
            /* What the first local arguments have beyond what was asked, for the checked mode. */
            uint8_t local_padding[16];
        } launch;
        struct {
            ferry_plugin_image *image;
            void *pixels;
            const ferry_image_region *region;
            bool to_image;
        } image_copy;
        struct {
            ferry_plugin_graph *handle;
            size_t commands;
        } graph;
    };
} ferry_command;

ferry_status ferry_command_dispatch(const ferry_plugin *plugin, ferry_plugin_queue *queue,
                                    const ferry_command *command);

/* The core's own part of a queue, without a handle. NULL for lack of memory. */
ferry_queue *ferry_queue_new(ferry_device *device);
void ferry_queue_delete(ferry_queue *queue);

/* A queue that holds no reference to its device. `native` points to the handle to wrap, or is NULL.
 */
ferry_status ferry_queue_open(ferry_device *device, void *const *native, ferry_queue **out);
void ferry_queue_close(ferry_queue *queue);

/* Makes a new queue the application's. A failure destroys it. */
ferry_status ferry_queue_hand_out(ferry_queue *queue, ferry_queue **out);

void ferry_queue_note_foreign_work(ferry_queue *queue);

/* Every copy, fill and launch goes through here. */
ferry_status ferry_queue_submit(ferry_queue *queue, const ferry_command *command);

/* The plugin's event_record, which gives NULL on a failure, and its queue_wait. */
ferry_status ferry_queue_mark(ferry_queue *queue, bool timed, ferry_plugin_event **out);
ferry_status ferry_queue_await(ferry_queue *queue, ferry_plugin_event *event);

/* ferry_device_check, and that the queue does not record. `what` is as in "an event". */
ferry_status ferry_queue_check_runs(ferry_queue *queue, const char *what);
ferry_status ferry_queue_refuse_recording(const char *what);

/* Notes that the first `commands` need no further fence. */
void ferry_queue_cover(ferry_queue *queue, uint64_t commands);

#endif
