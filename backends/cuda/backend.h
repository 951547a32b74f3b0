/* What the CUDA plugin's files share. */
#ifndef FERRY_CUDA_BACKEND_H
#define FERRY_CUDA_BACKEND_H

#include "driver.h"

enum { TYPICAL_ARCH = 90 }; /* compiled for without a device, and prebuilt as machine code */

struct ferry_plugin_device {
    CUdevice id;
    CUcontext context; /* the primary one, which the CUDA runtime shares */
    int arch;          /* 90 for sm_90 */
    size_t local_bytes;
};

struct ferry_plugin_queue {
    ferry_plugin_device *device;
    CUstream stream;
    bool is_wrapped;
    CUgraph graph; /* takes the commands in place of the stream, while one is being built */
    CUgraphNode last_node;
};

struct ferry_plugin_graph {
    ferry_plugin_device *device;
    CUgraphExec executable;
};

struct ferry_plugin_event {
    ferry_plugin_device *device;
    CUevent event;
};

/* What a portable kernel takes for an image: ferry_surface in kernels/native/cuda_image.h. A native
 * kernel takes only the first member. */
typedef struct surface_param {
    CUsurfObject object;
    uint32_t width, height, layers;
    uint16_t channel_bytes, pixel_bytes;
} surface_param;

struct ferry_plugin_image {
    ferry_plugin_device *device;
    CUarray array;
    surface_param param;
};

struct ferry_plugin_program {
    ferry_plugin_device *device;
    CUmodule module;
    bool is_portable;
};

struct ferry_plugin_kernel {
    ferry_plugin_device *device;
    CUfunction function;
    bool is_portable;   /* each local argument is a parameter: its offset in the block */
    bool is_unverified; /* neither the compiler nor the driver may have told its parameters */
};

/* error.c: FERRY_OK for CUDA_SUCCESS, else the status and message for that call's failure. */
ferry_status cuda_check(const char *call, CUresult code);

/* Makes the device's context current until cuda_leave, which puts the caller's back and returns
 * `code`. */
void cuda_enter(const ferry_plugin_device *device);
CUresult cuda_leave(CUresult code);

/* One driver call in the device's context, as a CUresult or as a status. */
#define CU_IN(device, function, ...) (cuda_enter(device), cuda_leave(driver.function(__VA_ARGS__)))
#define CU_CALL(device, function, ...) cuda_check(#function, CU_IN(device, function, __VA_ARGS__))

/* device.c */
ferry_status cuda_device_count(size_t *out);
ferry_status cuda_device_describe(size_t index, ferry_device_info *info,
                                  ferry_plugin_traits *traits);
void cuda_describe_arch(int arch, ferry_device_info *info, ferry_plugin_traits *traits);
ferry_status cuda_device_open(size_t index, ferry_plugin_device **out);
void cuda_device_close(ferry_plugin_device *device);
void cuda_device_native(ferry_plugin_device *device, void **context, void **native_device);

/* memory.c */
ferry_status cuda_memory_alloc(ferry_plugin_device *device, ferry_plugin_memory *memory);
ferry_status cuda_memory_import(ferry_plugin_device *device, const ferry_import_desc *desc,
                                ferry_plugin_memory *memory);
void cuda_memory_free(ferry_plugin_device *device, ferry_plugin_memory *memory);

/* copy.c */
ferry_status cuda_copy(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                       const ferry_plugin_span *src, size_t bytes);
ferry_status cuda_fill(ferry_plugin_queue *queue, const ferry_plugin_span *dst, const void *pattern,
                       size_t pattern_bytes, size_t count);

/* queue.c */
ferry_status cuda_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out);
ferry_status cuda_queue_wrap(ferry_plugin_device *device, void *native, ferry_plugin_queue **out);
ferry_status cuda_queue_native(ferry_plugin_queue *queue, void **out);
void cuda_queue_destroy(ferry_plugin_queue *queue);
ferry_status cuda_queue_finish(ferry_plugin_queue *queue);

/* event.c */
ferry_status cuda_event_record(ferry_plugin_queue *queue, bool timed, ferry_plugin_event **out);
ferry_status cuda_queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event);
ferry_status cuda_event_wait(ferry_plugin_event *event, bool *done);
ferry_status cuda_event_elapsed(ferry_plugin_event *from, ferry_plugin_event *to, int64_t *ns);
void cuda_event_destroy(ferry_plugin_event *event);

/* graph.c */
ferry_status cuda_graph_begin(ferry_plugin_queue *queue);
ferry_status cuda_graph_add_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch,
                                   void **params);
ferry_status cuda_graph_add_copy(ferry_plugin_queue *queue, CUdeviceptr dst, CUdeviceptr src,
                                 size_t bytes);
ferry_status cuda_graph_add_fill(ferry_plugin_queue *queue, CUdeviceptr dst, uint32_t word,
                                 size_t word_bytes, size_t count);
void cuda_graph_drop(ferry_plugin_queue *queue); /* one that is being built, if there is one */
ferry_status cuda_graph_end(ferry_plugin_queue *queue, ferry_plugin_graph **out);
ferry_status cuda_graph_launch(ferry_plugin_queue *queue, ferry_plugin_graph *graph);
void cuda_graph_destroy(ferry_plugin_graph *graph);

/* compile.c */
ferry_status cuda_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                          ferry_binary *binary);
/* Whether NVRTC is there, and makes machine code for this architecture. */
bool cuda_compiler_knows(int wanted);
ferry_status cuda_compiler_id(ferry_plugin_device *device, char *text, size_t capacity);

/* signature.c */
ferry_status cuda_report_kernels(const ferry_plugin_source *source, int arch, const char *ptx,
                                 const char *log, ferry_binary *binary);

/* container.c: whether a user's cubin or fatbin lies within its bytes, which the driver assumes. */
ferry_status cuda_check_container(const void *bytes, size_t size);

/* program.c */
ferry_status cuda_program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                               ferry_plugin_program **out);
void cuda_program_destroy(ferry_plugin_program *program);
ferry_status cuda_kernel_create(ferry_plugin_program *program, const char *symbol,
                                ferry_plugin_kernel_info *info, ferry_plugin_kernel **out);
void cuda_kernel_destroy(ferry_plugin_kernel *kernel);
ferry_status cuda_kernel_occupancy(ferry_plugin_kernel *kernel, size_t group_items,
                                   size_t local_bytes, size_t *groups);

/* image.c */
ferry_status cuda_image_create(ferry_plugin_device *device, const ferry_image_desc *desc,
                               ferry_plugin_image **out);
void cuda_image_destroy(ferry_plugin_image *image);
ferry_status cuda_image_copy(ferry_plugin_queue *queue, ferry_plugin_image *image, void *pixels,
                             const ferry_image_region *region, bool to_image);

/* launch.c */
ferry_status cuda_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch);

/* target.c */
typedef struct target {
    const char *name;
    int arch;
    bool is_ptx;
} target;

extern const target cuda_targets[];
const char *cuda_target_describe(size_t index, ferry_device_info *info,
                                 ferry_plugin_traits *traits);
bool cuda_target_suits(ferry_plugin_device *device, const char *name);

#endif
