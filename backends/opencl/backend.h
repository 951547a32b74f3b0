/* What the OpenCL plugin's files share. */
#ifndef FERRY_OPENCL_BACKEND_H
#define FERRY_OPENCL_BACKEND_H

#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <CL/cl_ext.h>
#include <pthread.h>

#include "../common/plugin_util.h"
#include "../common/spirv.h"

enum { ALIGNMENT = 128 };

#define EXACT_DIVISION "-cl-fp32-correctly-rounded-divide-sqrt"
#define FAST_MATH "-cl-fast-relaxed-math"

/* The best way to allocate that the device has. */
typedef enum memory_model {
    MODEL_BUFFERS,
    MODEL_COARSE_SVM,
    MODEL_FINE_SVM,
    MODEL_INTEL_USM
} memory_model;

/* A device that a platform listed. It lives until exit. */
typedef struct physical_device {
    cl_platform_id platform;
    cl_device_id id;
    memory_model model;
    unsigned ptx_arch;    /* 900 for NVIDIA's sm_90; 0 for other vendors */
    unsigned spirv_minor; /* 2 when it takes up to SPIR-V 1.2 */
    unsigned pocl_major;  /* PoCL's version; 0 for other drivers */
    bool is_mesa, has_amd_lanes, has_intel_lanes;
    bool divides_exactly;
    ferry_plugin_traits traits;
    ferry_device_info info;
    char name[256], vendor[128], driver[512];
} physical_device;

typedef struct intel_usm {
    clDeviceMemAllocINTEL_fn device_alloc;
    clHostMemAllocINTEL_fn host_alloc;
    clSharedMemAllocINTEL_fn shared_alloc;
    clMemBlockingFreeINTEL_fn free;
    clEnqueueMemcpyINTEL_fn copy;
    clEnqueueMemFillINTEL_fn fill;
    clSetKernelArgMemPointerINTEL_fn set_arg;
} intel_usm;

/* One SVM allocation of the driver's, or an import. Small requests share one. */
typedef struct svm_area {
    char *start;
    size_t used, users, list_index;
    bool is_imported;
} svm_area;

/* Every area, since a kernel must be told of those that it may reach through a pointer. */
typedef struct svm_list {
    pthread_mutex_t lock;
    void **addresses;
    svm_area **areas;
    size_t count, capacity;
    svm_area *shared; /* where the next small request goes */
    _Atomic uint64_t version;
} svm_list;

struct ferry_plugin_device {
    const physical_device *physical;
    cl_context context;
    cl_command_queue service; /* for the plugin's own blocking calls */
    intel_usm usm;
    svm_list svm;
};

/* The state of a ferry_plugin_memory. It has a buffer, an address or, when pinned, both. */
typedef struct allocation {
    cl_mem buffer;
    svm_area *area;
    bool is_imported;
    uint64_t serial; /* no other has had it */
} allocation;

struct ferry_plugin_queue {
    ferry_plugin_device *device;
    /* Profiling slows every small copy, so work goes to `plain` until something is timed. */
    _Atomic(cl_command_queue) queue;
    cl_command_queue plain; /* NULL in a wrapped queue */
};

struct ferry_plugin_image {
    cl_mem object;
    size_t spread; /* the object's pixels for each of Ferry's */
    bool is_array;
};

struct ferry_plugin_program {
    ferry_plugin_device *device;
    cl_program program;
    bool is_portable;
    ferry_spirv *spirv; /* if it was loaded from that */
};

/* What a kernel's argument was last set to. */
typedef struct setting {
    uint64_t what, which; /* a value's bits and size; an allocation's serial and an offset */
    bool is_known, is_svm;
} setting;

struct ferry_plugin_kernel {
    ferry_plugin_device *device;
    cl_kernel kernel;
    pthread_mutex_t lock; /* arguments are the kernel's state until it is enqueued */
    uint64_t svm_version; /* of the list that it was last given */
    bool is_one_row;      /* see kernels/native/intel.h */
    setting settings[FERRY_MAX_ARGS];
    cl_program program;
    char symbol[];
};

static inline cl_mem buffer_of(const ferry_plugin_memory *memory)
{
    return memory && !memory->address ? ((const allocation *)memory->state)->buffer : NULL;
}

/* error.c: FERRY_OK for CL_SUCCESS, else the status and message for that call's failure. */
ferry_status opencl_check(const char *call, cl_int code);
/* For a call that waits, whose failure is that of the work. */
ferry_status opencl_check_wait(const char *call, cl_int code);
#define CL_CALL(function, ...) opencl_check(#function, function(__VA_ARGS__))

/* platform.c */
ferry_status opencl_device_count(size_t *out);
ferry_status opencl_device_describe(size_t index, ferry_device_info *info,
                                    ferry_plugin_traits *traits);
const physical_device *opencl_physical_device(size_t index);

/* device.c */
ferry_status opencl_device_open(size_t index, ferry_plugin_device **out);
void opencl_device_close(ferry_plugin_device *device);
void opencl_device_native(ferry_plugin_device *device, void **context, void **native_device);

/* memory.c */
ferry_status opencl_memory_alloc(ferry_plugin_device *device, ferry_plugin_memory *memory);
ferry_status opencl_memory_import(ferry_plugin_device *device, const ferry_import_desc *desc,
                                  ferry_plugin_memory *memory);
void opencl_memory_free(ferry_plugin_device *device, ferry_plugin_memory *memory);

/* svm.c: the first sets the memory's address, unless it is an import that has one. */
ferry_status opencl_svm_acquire(ferry_plugin_device *device, ferry_plugin_memory *memory);
void opencl_svm_release(ferry_plugin_device *device, svm_area *area);

/* copy.c */
ferry_status opencl_copy(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const ferry_plugin_span *src, size_t bytes);
ferry_status opencl_fill(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const void *pattern, size_t pattern_bytes, size_t count);

/* queue.c */
ferry_status opencl_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out);
ferry_status opencl_queue_wrap(ferry_plugin_device *device, void *native, ferry_plugin_queue **out);
ferry_status opencl_queue_native(ferry_plugin_queue *queue, void **out);
void opencl_queue_destroy(ferry_plugin_queue *queue);
ferry_status opencl_queue_finish(ferry_plugin_queue *queue);
/* In order. Sends later work to a native queue that can time it. */
ferry_status opencl_queue_start_profiling(ferry_plugin_queue *queue);

/* event.c */
ferry_status opencl_event_record(ferry_plugin_queue *queue, bool timed, ferry_plugin_event **out);
ferry_status opencl_queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event);
ferry_status opencl_event_wait(ferry_plugin_event *event, bool *done);
ferry_status opencl_event_elapsed(ferry_plugin_event *from, ferry_plugin_event *to, int64_t *ns);
void opencl_event_destroy(ferry_plugin_event *event);

/* compile.c */
ferry_status opencl_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                            ferry_binary *binary);
/* build.c: the source, with `appendix` after it, as a program that is ready to run. */
ferry_status opencl_build(ferry_plugin_device *device, const ferry_plugin_source *source,
                          const char *appendix, cl_program *out);
/* The caller frees it, unless this fails. */
ferry_status opencl_program_binary(cl_program program, char **out, size_t *bytes);
ferry_status opencl_report_hidden_log(ferry_plugin_device *device,
                                      const ferry_plugin_source *source, ferry_binary *binary);

/* build_log.c: the status and message, with the log, for a step of a build. A binary's source is
 * NULL. */
ferry_status opencl_check_build(const ferry_plugin_device *device, cl_program program,
                                const ferry_plugin_source *source, const char *call, cl_int code);

/* Gives the binary the warnings in a program's log, up to `end` unless that is empty. */
ferry_status opencl_report_log(const ferry_plugin_device *device, cl_program program,
                               const ferry_plugin_source *source, const char *end,
                               ferry_binary *binary);

/* signature.c. A kernel whose one parameter has this name is reported as having none. */
#define PADDING_PARAM "ferry_no_parameter"
ferry_status opencl_report_kernels(ferry_plugin_device *device, const ferry_plugin_source *source,
                                   cl_program program, ferry_binary *binary);

/* program.c */
ferry_status opencl_program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                                 ferry_plugin_program **out);
void opencl_program_destroy(ferry_plugin_program *program);
ferry_status opencl_kernel_create(ferry_plugin_program *program, const char *symbol,
                                  ferry_plugin_kernel_info *info, ferry_plugin_kernel **out);
void opencl_kernel_destroy(ferry_plugin_kernel *kernel);
ferry_status opencl_static_local_bytes(const ferry_plugin_device *device, cl_kernel kernel,
                                       const char *name, size_t *out);

/* pocl.c: the static local memory of a kernel, or 0 if the binary is not as expected. */
ferry_status opencl_pocl_local_bytes(cl_program program, const char *name, size_t *out);

/* image.c */
ferry_status opencl_image_create(ferry_plugin_device *device, const ferry_image_desc *desc,
                                 ferry_plugin_image **out);
void opencl_image_destroy(ferry_plugin_image *image);
ferry_status opencl_image_copy(ferry_plugin_queue *queue, ferry_plugin_image *image, void *pixels,
                               const ferry_image_region *region, bool to_image);

/* launch.c */
ferry_status opencl_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch);

#endif
