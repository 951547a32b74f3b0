#include <stdlib.h>

#include "backend.h"

static ferry_status find_intel_usm(const physical_device *physical, intel_usm *usm)
{
    const struct {
        void **slot;
        const char *name;
    } functions[] = {
        {(void **)&usm->device_alloc, "clDeviceMemAllocINTEL"},
        {(void **)&usm->host_alloc, "clHostMemAllocINTEL"},
        {(void **)&usm->shared_alloc, "clSharedMemAllocINTEL"},
        /* The memory is idle by then, and PoCL's wait for all queues races with their release. */
        {(void **)&usm->free, physical->pocl_major ? "clMemFreeINTEL" : "clMemBlockingFreeINTEL"},
        {(void **)&usm->copy, "clEnqueueMemcpyINTEL"},
        {(void **)&usm->fill, "clEnqueueMemFillINTEL"},
        {(void **)&usm->set_arg, "clSetKernelArgMemPointerINTEL"},
    };
    for (size_t i = 0; i < COUNT(functions); i++) {
        *functions[i].slot =
            clGetExtensionFunctionAddressForPlatform(physical->platform, functions[i].name);
        if (!*functions[i].slot)
            return FAIL(FERRY_ERR_DRIVER, "the driver claims Intel USM and lacks %s.",
                        functions[i].name);
    }
    return FERRY_OK;
}

static ferry_status start(ferry_plugin_device *device)
{
    const physical_device *physical = device->physical;
    cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                          (cl_context_properties)physical->platform, 0};
    cl_int code;
    device->context = clCreateContext(properties, 1, &physical->id, NULL, NULL, &code);
    TRY(opencl_check("clCreateContext", code));
    device->service = clCreateCommandQueue(device->context, physical->id, 0, &code);
    TRY(opencl_check("clCreateCommandQueue", code));
    return physical->model == MODEL_INTEL_USM ? find_intel_usm(physical, &device->usm) : FERRY_OK;
}

ferry_status opencl_device_open(size_t index, ferry_plugin_device **out)
{
    ferry_plugin_device *device = calloc(1, sizeof *device);
    if (!device)
        return FAIL_NO_MEMORY();
    device->physical = opencl_physical_device(index);
    pthread_mutex_init(&device->svm.lock, NULL);
    ferry_status status = start(device);
    if (status == FERRY_OK)
        *out = device;
    else
        opencl_device_close(device);
    return status;
}

void opencl_device_close(ferry_plugin_device *device)
{
    if (device->service)
        clReleaseCommandQueue(device->service);
    if (device->context)
        clReleaseContext(device->context);
    pthread_mutex_destroy(&device->svm.lock);
    free((void *)device->svm.addresses);
    free((void *)device->svm.areas);
    free(device);
}

void opencl_device_native(ferry_plugin_device *device, void **context, void **native_device)
{
    *context = device->context;
    *native_device = device->physical->id;
}
