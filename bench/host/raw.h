/* The same work through a vendor's API, in Ferry's context. A failure ends the program. */
#ifndef BENCH_HOST_RAW_H
#define BENCH_HOST_RAW_H

#include <ferry/ferry.h>

/* Each launch adds 1 to this many words, in one group. */
enum { ITEMS = 32 };

/* A queue with a kernel and ITEMS words of its own, for one thread. */
typedef struct raw_lane raw_lane;

typedef struct raw_memory {
    void *words, *on_device, *pinned;
} raw_memory;

typedef struct raw_api {
    const char *backend;
    const char *launch_name, *alloc_name;
    bool has_graphs;

    void (*open)(void *context, void *native_device, size_t transfer_bytes);
    void (*close)(void);
    /* Optional. Makes the context this thread's current one, or leaves it with none. */
    void (*make_current)(bool is_current);

    raw_lane *(*lane_create)(void);
    void (*lane_destroy)(raw_lane *lane);
    void (*launch)(raw_lane *lane);
    void (*finish)(raw_lane *lane);
    void (*alloc_and_free)(raw_lane *lane, size_t bytes, bool launches_on_it);
    /* Queues a copy from pinned memory to the device, and one back. */
    void (*round_trip)(raw_lane *lane, size_t bytes);
    /* Optional, for an API whose plain calls take another kind of memory than Ferry's. Gives a
     * lane that works on Ferry's, or NULL if the device has no calls for that. */
    raw_lane *(*lane_adopt)(raw_memory memory);
} raw_api;

extern const raw_api raw_cuda, raw_opencl;

#endif
