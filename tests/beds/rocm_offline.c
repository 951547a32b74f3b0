/* These stand before the OpenCL loader's functions, and show one of ROCm's offline devices as an
 * ordinary one, so that AMD's compiler builds Ferry's programs on a machine without a GPU. Queues
 * and buffers are stand-ins, and nothing runs. */
#define CL_TARGET_OPENCL_VERSION 300
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

#include "rocm_offline.h"

#define CL_CONTEXT_OFFLINE_DEVICES_AMD 0x403F

const char *rocm_architecture;
unsigned rocm_vector_spills, rocm_scalar_spills;

static cl_context offline;
static cl_device_id chosen;
static char stand_in;

static void choose_device(cl_platform_id platform)
{
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM, (cl_context_properties)platform,
                                          CL_CONTEXT_OFFLINE_DEVICES_AMD, 1, 0};
    cl_device_id devices[256];
    size_t bytes = 0;
    offline = clCreateContextFromType(properties, CL_DEVICE_TYPE_ALL, NULL, NULL, NULL);
    clGetContextInfo(offline, CL_CONTEXT_DEVICES, sizeof devices, (void *)devices, &bytes);
    for (size_t i = 0; !chosen && i < bytes / sizeof(cl_device_id); i++) {
        char name[256] = "";
        clGetDeviceInfo(devices[i], CL_DEVICE_NAME, sizeof name, name, NULL);
        name[strcspn(name, ":")] = '\0';
        chosen = strcmp(name, rocm_architecture) == 0 ? devices[i] : NULL;
    }
}

static void *succeed_with(void *object, cl_int *code)
{
    if (code)
        *code = CL_SUCCESS;
    return object;
}

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name, misc-unused-parameters) */

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type type, cl_uint room,
                      cl_device_id *devices, cl_uint *count)
{
    if (!offline)
        choose_device(platform);
    if (count)
        *count = chosen != NULL;
    if (devices)
        *devices = chosen;
    return chosen ? CL_SUCCESS : CL_DEVICE_NOT_FOUND;
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info what, size_t room, void *value,
                       size_t *bytes)
{
    __typeof__(clGetDeviceInfo) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "clGetDeviceInfo");
    cl_int code = real(device, what, room, value, bytes);
    if (what == CL_DEVICE_AVAILABLE && value)
        *(cl_bool *)value = CL_TRUE;
    return code;
}

/* A note in the binary has a MessagePack map, where a number below 128 is one byte. */
static unsigned noted(const void *binary, size_t size, const char *key)
{
    const unsigned char *found = memmem(binary, size, key, strlen(key));
    return found ? found[strlen(key)] : UCHAR_MAX;
}

cl_int clGetProgramInfo(cl_program program, cl_program_info what, size_t room, void *value,
                        size_t *bytes)
{
    __typeof__(clGetProgramInfo) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "clGetProgramInfo");
    cl_int code = real(program, what, room, value, bytes);
    size_t size = 0;
    if (what == CL_PROGRAM_BINARIES && value) {
        real(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
        rocm_vector_spills = noted(*(void **)value, size, ".vgpr_spill_count");
        rocm_scalar_spills = noted(*(void **)value, size, ".sgpr_spill_count");
    }
    return code;
}

cl_context clCreateContext(const cl_context_properties *properties, cl_uint count,
                           const cl_device_id *devices,
                           void(CL_CALLBACK *notify)(const char *, const void *, size_t, void *),
                           void *data, cl_int *code)
{
    cl_context_properties with_offline[] = {properties[0], properties[1],
                                            CL_CONTEXT_OFFLINE_DEVICES_AMD, 1, 0};
    __typeof__(clCreateContext) *real;
    *(void **)&real = dlsym(RTLD_NEXT, "clCreateContext");
    return real(with_offline, count, devices, notify, data, code);
}

cl_command_queue clCreateCommandQueue(cl_context context, cl_device_id device,
                                      cl_command_queue_properties properties, cl_int *code)
{
    return succeed_with(&stand_in, code);
}

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void *host,
                      cl_int *code)
{
    return succeed_with(&stand_in, code);
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    return CL_SUCCESS;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint dims,
                              const size_t *offset, const size_t *items, const size_t *group,
                              cl_uint wait_count, const cl_event *waits, cl_event *event)
{
    return CL_SUCCESS;
}

cl_int clEnqueueReadBuffer(cl_command_queue queue, cl_mem buffer, cl_bool blocks, size_t offset,
                           size_t bytes, void *to, cl_uint wait_count, const cl_event *waits,
                           cl_event *event)
{
    return CL_SUCCESS;
}

cl_int clFinish(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clReleaseCommandQueue(cl_command_queue queue)
{
    return CL_SUCCESS;
}

cl_int clReleaseMemObject(cl_mem buffer)
{
    return CL_SUCCESS;
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name, misc-unused-parameters) */
