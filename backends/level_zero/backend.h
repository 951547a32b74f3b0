/* What the files of the Level Zero plugin share. */
#ifndef FERRY_LEVEL_ZERO_BACKEND_H
#define FERRY_LEVEL_ZERO_BACKEND_H

#include <level_zero/ze_api.h>
#include <pthread.h>
#include <stdatomic.h>

#include "../common/library.h"
#include "../common/spirv.h"

enum { ALIGNMENT = 128 };

/* A device as the driver lists it. These live until exit. */
typedef struct physical_device {
    ze_driver_handle_t driver;
    ze_device_handle_t handle;
    ze_device_properties_t properties;
    ze_device_compute_properties_t compute;
    ze_device_module_properties_t module;
    ze_device_image_properties_t image;
    ze_device_memory_access_properties_t access;
    uint64_t memory_bytes;
    uint32_t queue_group; /* the ordinal of the engines that run kernels */
    double ns_per_tick;
    char vendor[24], driver_version[64];
} physical_device;

typedef struct event_block event_block;

struct ferry_plugin_device {
    const physical_device *physical;
    ze_context_handle_t context;
    pthread_mutex_t event_lock; /* guards the three lists, and each event's `users` */
    event_block *event_blocks;
    ferry_plugin_event *free_events;    /* reset, and ready for use */
    ferry_plugin_event *retired_events; /* without users, but the device may still signal them */
};

struct ferry_plugin_event {
    ferry_plugin_device *device;
    ze_event_handle_t handle;
    ferry_plugin_event *next;
    ferry_plugin_event *awaited; /* an event that the device needs until this one is signalled */
    size_t users;
    bool appended;       /* a command signals it */
    uint64_t *ticks;     /* in pinned memory: the device's clock, for a timed event */
    int64_t recorded_ns; /* the host's clock, for a timed event */
};

/* Rows of ordinary host memory that fit in one bounce slot, and the device's end of their copy. */
typedef struct bounce_piece {
    char *ordinary;
    size_t rows, row_bytes, pitch;
    bool upload;
    void *memory; /* or, if this is NULL, a region of an image */
    ze_image_handle_t image;
    ze_image_region_t region;
} bounce_piece;

#define BOUNCE_BYTES ((size_t)2 << 20)

typedef struct bounce_slot {
    void *bytes;              /* pinned; allocated on first use */
    ferry_plugin_event *busy; /* marks the end of `piece`, or is NULL */
    bounce_piece piece;
} bounce_slot;

struct ferry_plugin_queue {
    ferry_plugin_device *device;
    ze_command_list_handle_t list;
    pthread_mutex_t lock; /* for appends: a finish may come from another thread at any time */
    bool owned;
    atomic_bool shared; /* the application may append commands of its own */
    bounce_slot bounce[2];
    unsigned bounce_turn;
};

struct ferry_plugin_program {
    ferry_plugin_device *device;
    ze_module_handle_t handle;
    ferry_spirv *spirv;
};

struct ferry_plugin_kernel {
    const ferry_plugin_program *program;
    ze_kernel_handle_t handle;
    uint32_t lanes, static_local_bytes;
    pthread_mutex_t lock; /* arguments, group size and access flags are the kernel's state */
    size_t group[3];      /* as last set */
    bool indirect;        /* as last set */
};

struct ferry_plugin_image {
    ze_image_handle_t handle;
    size_t pixel_bytes;
};

/* Each of these files calls only those before it. */

/* error.c. FERRY_OK for success; anything else becomes the thread's last error. */
ferry_status level_zero_check(ze_result_t result, const char *call);
const char *level_zero_result_name(ze_result_t result);
#define ZE_CALL(function, ...) level_zero_check(function(__VA_ARGS__), #function)

/* driver.c */
ferry_status level_zero_device_count(size_t *out);
const physical_device *level_zero_physical_device(size_t index);
ferry_status level_zero_pinned_alloc(ferry_plugin_device *device, size_t bytes, void **out);

/* event_pool.c. An acquired event is unsignalled and has one user. */
ferry_status level_zero_event_acquire(ferry_plugin_device *device, ferry_plugin_event **out);
void level_zero_event_retain(ferry_plugin_event *event);
void level_zero_event_release(ferry_plugin_event *event);
void level_zero_event_pool_destroy(ferry_plugin_device *device);

/* command.c. A command is appended between a begin and an end, which is called whatever the begin
 * gave, and takes the status so far. `done` is an event to signal after the command, or NULL. */
ferry_status level_zero_command_begin(ferry_plugin_queue *queue);
ferry_status level_zero_command_end(ferry_plugin_queue *queue, ferry_status status,
                                    ferry_plugin_event *done);

/* event.c */
ferry_status level_zero_event_record(ferry_plugin_queue *queue, bool timed,
                                     ferry_plugin_event **out);
ferry_status level_zero_event_wait(ferry_plugin_event *event, bool *done);
ferry_status level_zero_event_elapsed(ferry_plugin_event *from, ferry_plugin_event *to,
                                      int64_t *ns);

/* bounce.c. A copy is any number of moves, then one end, which takes the moves' status. */
ferry_status level_zero_bounce_move(ferry_plugin_queue *queue, const bounce_piece *piece);
ferry_status level_zero_bounce_end(ferry_plugin_queue *queue, ferry_status status);
void level_zero_bounce_destroy(ferry_plugin_queue *queue);

/* memory.c */
ferry_status level_zero_memory_alloc(ferry_plugin_device *device, ferry_plugin_memory *memory);
void level_zero_memory_free(ferry_plugin_device *device, ferry_plugin_memory *memory);
ferry_status level_zero_memory_import(ferry_plugin_device *device, const ferry_import_desc *desc,
                                      ferry_plugin_memory *memory);
ferry_status level_zero_copy(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                             const ferry_plugin_span *src, size_t bytes);
ferry_status level_zero_fill(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                             const void *pattern, size_t pattern_bytes, size_t count);

/* queue.c */
ferry_status level_zero_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out);
ferry_status level_zero_queue_wrap(ferry_plugin_device *device, void *native,
                                   ferry_plugin_queue **out);
ferry_status level_zero_queue_native(ferry_plugin_queue *queue, void **out);
void level_zero_queue_destroy(ferry_plugin_queue *queue);
ferry_status level_zero_queue_finish(ferry_plugin_queue *queue);
ferry_status level_zero_queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event);

/* device.c */
ferry_status level_zero_device_describe(size_t index, ferry_device_info *info,
                                        ferry_plugin_traits *traits);
ferry_status level_zero_device_open(size_t index, ferry_plugin_device **out);
void level_zero_device_close(ferry_plugin_device *device);
void level_zero_device_native(ferry_plugin_device *device, void **context, void **native_device);

/* ocloc.c */
extern library ocloc_library;

typedef struct ocloc_result {
    int code; /* 0 for success */
    uint32_t count;
    uint8_t **data;
    uint64_t *sizes;
    char **names;
} ocloc_result;

/* `options` has no quotes or line breaks. This fills `result` whatever its status. */
ferry_status level_zero_ocloc_compile(const ferry_plugin_source *source, const char *options,
                                      ocloc_result *result);
/* The output whose name ends so, or NULL. */
const void *level_zero_ocloc_output(const ocloc_result *result, const char *suffix, size_t *size);
void level_zero_ocloc_free(ocloc_result *result);

/* compile.c */
ferry_status level_zero_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                                ferry_binary *binary);
ferry_status level_zero_compiler_id(ferry_plugin_device *device, char *text, size_t capacity);

/* program.c */
ferry_status level_zero_program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                                     ferry_plugin_program **out);
void level_zero_program_destroy(ferry_plugin_program *program);
ferry_status level_zero_kernel_create(ferry_plugin_program *program, const char *symbol,
                                      ferry_plugin_kernel_info *info, ferry_plugin_kernel **out);
void level_zero_kernel_destroy(ferry_plugin_kernel *kernel);

/* launch.c */
ferry_status level_zero_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch);
ferry_status level_zero_kernel_occupancy(ferry_plugin_kernel *kernel, size_t group_items,
                                         size_t local_bytes, size_t *groups);

/* image.c */
ferry_status level_zero_image_create(ferry_plugin_device *device, const ferry_image_desc *desc,
                                     ferry_plugin_image **out);
void level_zero_image_destroy(ferry_plugin_image *image);
ferry_status level_zero_image_copy(ferry_plugin_queue *queue, ferry_plugin_image *image,
                                   void *pixels, const ferry_image_region *region, bool to_image);

size_t level_zero_lanes(const physical_device *physical);

/* target.c */
typedef struct target {
    const char *name;
    bool has_f64, has_i64_atomics, has_images;
    size_t lanes;
} target;

extern const target level_zero_targets[];
target level_zero_device_target(const ferry_plugin_device *device);
const char *level_zero_target_describe(size_t index, ferry_device_info *info,
                                       ferry_plugin_traits *traits);
bool level_zero_target_suits(ferry_plugin_device *device, const char *name);

#endif
