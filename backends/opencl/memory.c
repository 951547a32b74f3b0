#include <stdlib.h>

#include "backend.h"

static ferry_status check_allocation(const char *call, cl_int code)
{
    return opencl_check(call,
                        code == CL_OUT_OF_RESOURCES ? CL_MEM_OBJECT_ALLOCATION_FAILURE : code);
}

static ferry_status alloc_intel_usm(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    cl_int code = CL_SUCCESS;
    if (memory->kind == FERRY_MEM_HOST)
        memory->address =
            device->usm.host_alloc(device->context, NULL, memory->bytes, ALIGNMENT, &code);
    else
        memory->address = (memory->kind == FERRY_MEM_DEVICE ? device->usm.device_alloc
                                                            : device->usm.shared_alloc)(
            device->context, device->physical->id, NULL, memory->bytes, ALIGNMENT, &code);
    return check_allocation("allocating Intel USM", code);
}

static ferry_status alloc_buffer(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    allocation *state = memory->state;
    cl_int code;
    state->buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE, memory->bytes, NULL, &code);
    return check_allocation("clCreateBuffer", code);
}

/* The host may not touch coarse-grain SVM while a kernel can. NVIDIA's extension gives a pinned
 * buffer that stays on the host, whose mapped address kernels and copies take like SVM. */
static ferry_status alloc_pinned(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    enum { ON_HOST_NV = 1, PINNED_NV = 2 };
    cl_mem (*create)(cl_context, cl_mem_flags, cl_bitfield, size_t, void *, cl_int *);
    *(void **)&create =
        clGetExtensionFunctionAddressForPlatform(device->physical->platform, "clCreateBufferNV");
    if (!create)
        return FAIL(FERRY_ERR_DRIVER,
                    "the driver claims cl_nv_create_buffer and lacks clCreateBufferNV.");
    allocation *state = memory->state;
    cl_int code;
    state->buffer = create(device->context, CL_MEM_READ_WRITE, ON_HOST_NV | PINNED_NV,
                           memory->bytes, NULL, &code);
    TRY(check_allocation("clCreateBufferNV", code));
    memory->address =
        clEnqueueMapBuffer(device->service, state->buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           memory->bytes, 0, NULL, NULL, &code);
    return check_allocation("clEnqueueMapBuffer", code);
}

static ferry_status allocate(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    memory_model model = device->physical->model;
    if (model == MODEL_INTEL_USM)
        return alloc_intel_usm(device, memory);
    if (model == MODEL_BUFFERS)
        return alloc_buffer(device, memory);
    return model == MODEL_COARSE_SVM && memory->kind == FERRY_MEM_HOST
               ? alloc_pinned(device, memory)
               : opencl_svm_acquire(device, memory);
}

static ferry_status adopt_buffer(const ferry_plugin_device *device, cl_mem buffer,
                                 ferry_plugin_memory *memory)
{
    cl_context context = NULL;
    size_t bytes = 0;
    clGetMemObjectInfo(buffer, CL_MEM_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
    clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof bytes, &bytes, NULL);
    if (context != device->context)
        return FAIL(
            FERRY_ERR_INVALID,
            "the cl_mem is of another context. Create it in the one from ferry_device_native.");
    if (bytes < memory->bytes || memory->kind != FERRY_MEM_DEVICE)
        return FAIL(
            FERRY_ERR_INVALID,
            "the cl_mem is device memory of %zu bytes, and the import is of %zu bytes of kind %d.",
            bytes, memory->bytes, memory->kind);
    TRY(CL_CALL(clRetainMemObject, buffer));
    ((allocation *)memory->state)->buffer = buffer;
    return FERRY_OK;
}

static ferry_status adopt(ferry_plugin_device *device, const ferry_import_desc *desc,
                          ferry_plugin_memory *memory)
{
    memory_model model = device->physical->model;
    ((allocation *)memory->state)->is_imported = true;
    if (desc->is_handle)
        return adopt_buffer(device, desc->native, memory);
    if (model == MODEL_BUFFERS)
        return FAIL(FERRY_ERR_UNSUPPORTED,
                    "this device has no SVM or USM. Import a cl_mem, with is_handle.");
    memory->address = desc->native;
    return model == MODEL_INTEL_USM ? FERRY_OK : opencl_svm_acquire(device, memory);
}

ferry_status opencl_memory_import(ferry_plugin_device *device, const ferry_import_desc *desc,
                                  ferry_plugin_memory *memory)
{
    allocation *state = memory->state = calloc(1, sizeof *state);
    if (!state)
        return FAIL_NO_MEMORY();
    static _Atomic uint64_t allocations;
    state->serial = ++allocations;
    ferry_status status = desc ? adopt(device, desc, memory) : allocate(device, memory);
    memory->native = memory->address ? memory->address : (void *)state->buffer;
    if (status != FERRY_OK)
        opencl_memory_free(device, memory);
    return status;
}

ferry_status opencl_memory_alloc(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    return opencl_memory_import(device, NULL, memory);
}

void opencl_memory_free(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    allocation *state = memory->state;
    if (state->area) {
        opencl_svm_release(device, state->area);
    } else if (state->buffer) {
        if (memory->address &&
            clEnqueueUnmapMemObject(device->service, state->buffer, memory->address, 0, NULL,
                                    NULL) == CL_SUCCESS)
            clFinish(device->service);
        clReleaseMemObject(state->buffer);
    } else if (memory->address && !state->is_imported) {
        device->usm.free(device->context, memory->address);
    }
    free(state);
}
