/* The interface between the core and a backend.
 *
 * A plugin is a shared object that exports ferry_plugin_entry and does not link libferry. The core
 * checks every request first, so a plugin sees only legal ones: no empty copy or launch, no range
 * outside its memory, no argument that is not the kernel's.
 *
 * Failures   A slot that fails returns host->fail(status, ...) and leaves nothing behind. A faulted
 *            device is FERRY_ERR_DEVICE_LOST; after that the core calls only the slots that
 *            destroy, which must then return without waiting.
 * Threads    Slots are called from any thread. For one queue, the core makes one call at a time to
 *            the slots marked "in order"; all other calls may overlap, launches of one kernel on
 *            two queues too.
 * Lifetimes  The core destroys memory, images, kernels, programs, graphs and queues only when no
 *            queued work uses them, and children before their parent. Events are the exception.
 * Growth     The table and the structs that are passed by pointer grow only at their end. What the
 *            plugin fills in starts zeroed, and zero is the default. Where a struct has
 *            `struct_bytes`, whoever makes it sets that. A release that adds to another adds to
 *            ferry_host too, whose `struct_bytes` so tells a newer plugin which fields exist.
 *            The structs that come in arrays (ferry_plugin_arg, ferry_param and its detail,
 * ferry_header and ferry_prebuilt) never grow: more about their elements comes as a second array. A
 *            plugin gets a new kind of argument or memory only if its device claims it. */
#ifndef FERRY_PLUGIN_H
#define FERRY_PLUGIN_H

#include <ferry/host/device.h>
#include <ferry/host/image.h>
#include <ferry/host/interop.h>
#include <ferry/host/launch.h>
#include <ferry/host/log.h>

FERRY_BEGIN_DECLS

#define FERRY_PLUGIN_ABI 1

/* The plugin defines these structs. */
typedef struct ferry_plugin_device ferry_plugin_device;
typedef struct ferry_plugin_queue ferry_plugin_queue;
typedef struct ferry_plugin_event ferry_plugin_event;
typedef struct ferry_plugin_image ferry_plugin_image;
typedef struct ferry_plugin_program ferry_plugin_program;
typedef struct ferry_plugin_kernel ferry_plugin_kernel;
typedef struct ferry_plugin_graph ferry_plugin_graph;

/* What a compile gives the core to keep, and to cache. */
typedef struct ferry_binary ferry_binary;

/* The core's services. Valid until exit. */
typedef struct ferry_host {
    size_t struct_bytes;
    /* Sets the calling thread's last error, and returns `status`. */
    ferry_status (*fail)(ferry_status status, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    void (*log)(ferry_log_level level, const char *format, ...)
        __attribute__((format(printf, 2, 3)));
    /* Both copy what they are given. `symbol` is what kernel_create gets for the kernel `name`. */
    ferry_status (*binary_set_code)(ferry_binary *binary, const void *code, size_t bytes);
    ferry_status (*binary_add_kernel)(ferry_binary *binary, const char *name, const char *symbol,
                                      const ferry_kernel_info *info);
    /* The compiler's warnings: up to `bytes` of text, which it copies. */
    ferry_status (*binary_set_log)(ferry_binary *binary, const char *log, size_t bytes);
} ferry_host;

/* What the core needs to know of a device beyond ferry_device_info. */
typedef struct ferry_plugin_traits {
    size_t struct_bytes;
    /* Names the flavour of prebuilt kernels that suits the device, as does any flavour that this
     * begins with; NULL for none. */
    const char *prebuilt_flavour;
    /* Local memory of one compute unit, which its resident groups share; 0 when unknown. */
    size_t unit_local_bytes;
    /* Where a kernel's max_group_items is a guess: a size that the algorithms reach. */
    size_t sure_group_items;
    /* Groups start in the order of their ids and then keep running, so one may spin on the result
     * of an earlier one. */
    bool groups_may_wait;
    bool lanes_exchange;     /* <ferry/native.h> defines FERRY_LANES; else `lanes` is 1 */
    bool args_are_constants; /* <ferry/native.h> defines FERRY_ARGS_ARE_CONSTANTS */
    /* The driver rounds the local arguments' total up to a multiple of this, and then adds the
     * static local memory. 0 if it does not. */
    size_t local_args_unit;
    bool args_are_registers; /* indexing a by-value argument is costly */
    bool flushes_denormals;  /* of floats; doubles have them */
    bool takes_options;      /* it passes on the `options` of a source and of code */
} ferry_plugin_traits;

typedef struct ferry_plugin_memory {
    size_t bytes;        /* set by the core */
    ferry_mem_kind kind; /* set by the core */
    void *address;       /* aligned to 128 bytes; NULL if it has none, and the core will name it */
    void *native;        /* what ferry_memory_native gives */
    void *state;         /* the plugin's own */
} ferry_plugin_memory;

/* One side of a copy. */
typedef struct ferry_plugin_span {
    const ferry_plugin_memory *memory; /* NULL: ordinary host memory */
    size_t offset;                     /* in `memory` */
    void *address;                     /* of the first byte; if not NULL, use this */
} ferry_plugin_span;

typedef struct ferry_plugin_arg {
    uint32_t kind; /* FERRY_ARG_PTR, FERRY_ARG_VALUE, FERRY_ARG_LOCAL or FERRY_ARG_IMAGE */
    size_t bytes;  /* of a value; of local memory, never 0 */
    size_t offset; /* of a pointer in its memory; of local memory in the launch's block */
    union {
        const ferry_plugin_memory *memory; /* NULL for a null pointer */
        const void *value;                 /* valid during the call, at any alignment */
        ferry_plugin_image *image;
    };
} ferry_plugin_arg;

typedef struct ferry_plugin_launch {
    ferry_plugin_kernel *kernel;
    unsigned dims;
    size_t groups[3], group[3]; /* 1 past dims */
    const ferry_plugin_arg *args;
    size_t arg_count;
    size_t local_bytes; /* all local arguments, with their padding */
    bool indirect;      /* the kernel may follow stored addresses into any memory of the device */
} ferry_plugin_launch;

/* Source to compile, as one text with the defines, the headers, and #line marks for diagnostics.
 * Portable source is already preprocessed, and follows <ferry/device.h> and <ferry/native.h>, which
 * are not. */
typedef struct ferry_plugin_source {
    ferry_format format; /* FERRY_FORMAT_PORTABLE, FERRY_FORMAT_OPENCL_C or FERRY_FORMAT_CUDA_C */
    const char *name;
    const char *text;
    const ferry_header *headers; /* the plugin's native_headers, which a compiler does not need */
    size_t header_count;
    bool wants_kernels; /* false for the library's own kernels, whose parameters it knows */
    bool fast_math;
    const char *const *options; /* the user's, for the compiler; none has a space or a quote */
    size_t option_count;
    size_t target; /* for target_describe, when there is no device */
} ferry_plugin_source;

typedef struct ferry_plugin_code {
    /* What the bytes are; or, when `compiled` is set, what they were compiled from, by this
     * plugin's `compile` or by the build. PTX is NUL-terminated. */
    ferry_format format;
    bool compiled;
    const void *bytes; /* aligned to 8; valid during the call */
    size_t size;
    bool fast_math; /* these three as for its source, since a driver may compile again */
    const char *const *options;
    size_t option_count;
} ferry_plugin_code;

typedef struct ferry_plugin_kernel_info {
    size_t static_local_bytes, max_group_items, required_group[3];
    /* As far as the loaded code tells. What `compile` reported takes precedence. */
    ferry_param params[FERRY_MAX_ARGS];
    size_t param_count;
    bool has_params;
    bool local_is_implicit; /* a local argument matches no parameter, and only sizes the block */
    bool image_is_value;    /* an image matches a value parameter of 8 bytes */
    ferry_param_detail details[FERRY_MAX_ARGS]; /* a name is NULL, or lives as the program does */
} ferry_plugin_kernel_info;

/* A variant of an algorithm that the build compiled. */
typedef struct ferry_prebuilt {
    const char *flavour;
    const char *key; /* a digest of the sources, the kernel's name and its parameters */
    const void *bytes;
    size_t size;
} ferry_prebuilt;

typedef struct ferry_plugin {
    uint32_t abi;          /* FERRY_PLUGIN_ABI */
    uint32_t struct_bytes; /* sizeof(ferry_plugin) */

    /* <ferry/native.h> and what it includes: device.h's primitives in this backend's terms. Ends
     * with a NULL name. NULL if the plugin takes no portable source. The manual's page on
     * plugins lists the names, which FERRY_PLUGIN_ABI covers. */
    const ferry_header *native_headers;
    /* Ends with a NULL key. Optional: the core compiles a variant that is not here. */
    const ferry_prebuilt *prebuilt;

    /* Called first, and perhaps again. It touches no driver, so that `compile` works without one.
     */
    void (*attach)(const ferry_host *host);

    /* ---- Devices. The core makes one call at a time to the first three. ---- */
    /* Starts the driver. No driver or no device is FERRY_ERR_UNAVAILABLE, with what to install.
     * Once it has succeeded, later calls give the same devices. */
    ferry_status (*device_count)(size_t *out);
    /* Cheap: it creates no context. Fills all of `info` from `name` on; strings live until exit. */
    ferry_status (*device_describe)(size_t index, ferry_device_info *info,
                                    ferry_plugin_traits *traits);
    ferry_status (*device_open)(size_t index, ferry_plugin_device **out);
    void (*device_close)(ferry_plugin_device *device);

    /* ---- Memory ---- */
    ferry_status (*memory_alloc)(ferry_plugin_device *device, ferry_plugin_memory *memory);
    /* Also ends an import, and then leaves the memory itself alone. */
    void (*memory_free)(ferry_plugin_device *device, ferry_plugin_memory *memory);

    /* ---- Queues. A command starts when the one before has ended and its writes are visible. ----
     */
    ferry_status (*queue_create)(ferry_plugin_device *device, ferry_plugin_queue **out);
    void (*queue_destroy)(ferry_plugin_queue *queue);
    /* Waits for what was queued before the call, and flushes what it printed. */
    ferry_status (*queue_finish)(ferry_plugin_queue *queue);
    /* In order. The event is of the same device. */
    ferry_status (*queue_wait)(ferry_plugin_queue *queue, ferry_plugin_event *event);
    /* In order. At most one side is ordinary memory, which stays valid until a finish. */
    ferry_status (*copy)(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const ferry_plugin_span *src, size_t bytes);
    /* In order. Optional. The pattern has 1, 2 or 4 bytes, and `dst` is aligned to that. */
    ferry_status (*fill)(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const void *pattern, size_t pattern_bytes, size_t count);
    /* In order. */
    ferry_status (*launch)(ferry_plugin_queue *queue, const ferry_plugin_launch *launch);

    /* ---- Events. They outlive their queue, and may be destroyed while pending or waited for. ----
     */
    /* In order. The event completes without any further call. Only `timed` ones are measured. */
    ferry_status (*event_record)(ferry_plugin_queue *queue, bool timed, ferry_plugin_event **out);
    /* Blocks when `done` is NULL; else only sets it. */
    ferry_status (*event_wait)(ferry_plugin_event *event, bool *done);
    /* Both are done. Negative when `to` came first. */
    ferry_status (*event_elapsed)(ferry_plugin_event *from, ferry_plugin_event *to, int64_t *ns);
    void (*event_destroy)(ferry_plugin_event *event);

    /* ---- Programs ---- */
    /* Optional. Sets the binary's code and, if they are wanted, adds each kernel with its params,
     * its static_local_bytes and, if known, its details. A NULL device asks for the source's
     * target, on a machine that may have none; a plugin that cannot do that gives
     * FERRY_ERR_UNAVAILABLE. Too much static local memory is FERRY_ERR_LIMIT. */
    ferry_status (*compile)(ferry_plugin_device *device, const ferry_plugin_source *source,
                            ferry_binary *binary);
    /* Optional. All that decides compile's result besides the source and ferry_device_info: the
     * compiler's version and target. It is part of the cache key, so it should be quick. */
    ferry_status (*compiler_id)(ferry_plugin_device *device, char *text, size_t capacity);
    /* A user's binary comes unchecked: the plugin refuses what would harm its driver. */
    ferry_status (*program_load)(ferry_plugin_device *device, const ferry_plugin_code *code,
                                 ferry_plugin_program **out);
    void (*program_destroy)(ferry_plugin_program *program);
    /* An unknown symbol is FERRY_ERR_INVALID. */
    ferry_status (*kernel_create)(ferry_plugin_program *program, const char *symbol,
                                  ferry_plugin_kernel_info *info, ferry_plugin_kernel **out);
    void (*kernel_destroy)(ferry_plugin_kernel *kernel);
    /* Optional. How many such groups one compute unit holds at once. */
    ferry_status (*kernel_occupancy)(ferry_plugin_kernel *kernel, size_t group_items,
                                     size_t local_bytes, size_t *groups);

    /* ---- Images: all three where a device has_images ---- */
    ferry_status (*image_create)(ferry_plugin_device *device, const ferry_image_desc *desc,
                                 ferry_plugin_image **out);
    void (*image_destroy)(ferry_plugin_image *image);
    /* In order. `pixels` is ordinary memory, valid until a finish. The region has no zero size or
     * pitch, and its layer_pitch is a multiple of its row_pitch. */
    ferry_status (*image_copy)(ferry_plugin_queue *queue, ferry_plugin_image *image, void *pixels,
                               const ferry_image_region *region, bool to_image);

    /* ---- Interop: each is optional ---- */
    void (*device_native)(ferry_plugin_device *device, void **context, void **native_device);
    /* In order. From then on the queue's commands go to that native one. */
    ferry_status (*queue_native)(ferry_plugin_queue *queue, void **out);
    /* queue_destroy leaves a wrapped queue's native one alive. */
    ferry_status (*queue_wrap)(ferry_plugin_device *device, void *native, ferry_plugin_queue **out);
    /* Checks the memory as far as the driver can tell, and fills `memory` as memory_alloc does. */
    ferry_status (*memory_import)(ferry_plugin_device *device, const ferry_import_desc *desc,
                                  ferry_plugin_memory *memory);

    /* ---- Graphs: all four or none. Without them the core replays a sequence itself. ---- */
    /* Between these two, copies, fills and launches on the queue are recorded and not run. The
     * core uses a new queue for each graph, and after a failure only destroys that. */
    ferry_status (*graph_begin)(ferry_plugin_queue *queue);
    ferry_status (*graph_end)(ferry_plugin_queue *queue, ferry_plugin_graph **out);
    /* In order, and one call at a time for a graph. It starts after the graph's earlier launches
     * have ended, on whichever queue. */
    ferry_status (*graph_launch)(ferry_plugin_queue *queue, ferry_plugin_graph *graph);
    void (*graph_destroy)(ferry_plugin_graph *graph);

    /* ---- Targets: both or neither. A bundle has code for each, and gives a device the first that
     * suits it. Without them, source is checked on a device, and compiled when it is loaded. ----
     */
    /* A kind of device that `compile` builds for without one: its `has_` flags, lanes and traits.
     * The first is a typical one. Gives a name that no other plugin has, or NULL past the last. */
    const char *(*target_describe)(size_t index, ferry_device_info *info,
                                   ferry_plugin_traits *traits);
    /* The name may be of any plugin or release. */
    bool (*target_suits)(ferry_plugin_device *device, const char *target);
} ferry_plugin;

/* Optional, at file scope: a sentence on what to install, shown when `device_count` gives 0. */
#define FERRY_PLUGIN_ADVICE(sentence) FERRY_API const char ferry_plugin_advice[] = sentence

/* The one function that a plugin exports. The table is constant. */
FERRY_API const ferry_plugin *ferry_plugin_entry(void);

FERRY_END_DECLS
#endif
