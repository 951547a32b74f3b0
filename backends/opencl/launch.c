#include <string.h>

#include "backend.h"

/* A pointer into the middle of a buffer becomes a sub-buffer, in `*part`, for the caller to
 * release. */
static ferry_status set_pointer(const ferry_plugin_kernel *kernel, cl_uint index,
                                const ferry_plugin_arg *arg, cl_mem *part)
{
    const ferry_plugin_device *device = kernel->device;
    void *address = argument_address(arg);
    if (address) {
        if (device->physical->model == MODEL_INTEL_USM)
            return opencl_check("clSetKernelArgMemPointerINTEL",
                                device->usm.set_arg(kernel->kernel, index, address));
        return CL_CALL(clSetKernelArgSVMPointer, kernel->kernel, index, address);
    }
    cl_mem buffer = buffer_of(arg->memory);
    if (arg->memory && arg->offset > 0) {
        cl_buffer_region region = {arg->offset, arg->memory->bytes - arg->offset};
        cl_int code;
        buffer = *part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &code);
        if (code == CL_MISALIGNED_SUB_BUFFER_OFFSET)
            return FAIL(FERRY_ERR_UNSUPPORTED,
                        "argument %u points %zu bytes into a cl_mem, which breaks the device's "
                        "alignment. Pass the start and an index.",
                        index, arg->offset);
        TRY(opencl_check("clCreateSubBuffer", code));
    }
    return CL_CALL(clSetKernelArg, kernel->kernel, index, sizeof(cl_mem), (void *)&buffer);
}

static ferry_status set_arg(const ferry_plugin_kernel *kernel, cl_uint index,
                            const ferry_plugin_arg *arg, cl_mem *part)
{
    if (arg->kind == FERRY_ARG_PTR)
        return set_pointer(kernel, index, arg, part);
    if (arg->kind == FERRY_ARG_IMAGE)
        return CL_CALL(clSetKernelArg, kernel->kernel, index, sizeof(cl_mem),
                       (void *)&arg->image->object);
    return CL_CALL(clSetKernelArg, kernel->kernel, index, arg->bytes, argument_value(arg));
}

static setting setting_of(const ferry_plugin_arg *arg)
{
    setting made = {.is_svm = arg->kind == FERRY_ARG_PTR && argument_address(arg)};
    if (made.is_svm) {
        made.what = ((const allocation *)arg->memory->state)->serial;
        made.which = (uintptr_t)argument_address(arg);
        made.is_known = true;
    } else if (arg->kind == FERRY_ARG_VALUE && (arg->bytes == 4 || arg->bytes == 8)) {
        uint32_t low;
        memcpy(&low, arg->value, sizeof low);
        made.what = low;
        if (arg->bytes == 8)
            memcpy(&made.what, arg->value, sizeof made.what);
        made.which = arg->bytes;
        made.is_known = true;
    }
    return made;
}

/* A kernel keeps its arguments, and setting an address costs NVIDIA's driver a search. */
static ferry_status update_arg(ferry_plugin_kernel *kernel, cl_uint index,
                               const ferry_plugin_arg *arg, cl_mem *part)
{
    setting *last = &kernel->settings[index], next = setting_of(arg);
    *part = NULL;
    if (next.is_known && last->is_known && next.what == last->what && next.which == last->which)
        return FERRY_OK;
    *last = next;
    ferry_status status = set_arg(kernel, index, arg, part);
    last->is_known &= status == FERRY_OK;
    return status;
}

static ferry_status allow_any_usm(ferry_plugin_kernel *kernel)
{
    static const cl_kernel_exec_info kinds[] = {
        CL_KERNEL_EXEC_INFO_INDIRECT_DEVICE_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_HOST_ACCESS_INTEL,
        CL_KERNEL_EXEC_INFO_INDIRECT_SHARED_ACCESS_INTEL,
    };
    cl_bool yes = CL_TRUE;
    for (size_t i = 0; i < COUNT(kinds) && kernel->svm_version == 0; i++)
        TRY(CL_CALL(clSetKernelExecInfo, kernel->kernel, kinds[i], sizeof yes, &yes));
    kernel->svm_version = 1;
    return FERRY_OK;
}

static ferry_status allow_indirect_access(ferry_plugin_kernel *kernel)
{
    svm_list *list = &kernel->device->svm;
    if (kernel->device->physical->model == MODEL_INTEL_USM)
        return allow_any_usm(kernel);
    if (kernel->svm_version == list->version)
        return FERRY_OK;
    pthread_mutex_lock(&list->lock);
    ferry_status status = FERRY_OK;
    if (list->count > 0)
        status = CL_CALL(clSetKernelExecInfo, kernel->kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                         list->count * sizeof(void *), (void *)list->addresses);
    if (status == FERRY_OK)
        kernel->svm_version = list->version;
    pthread_mutex_unlock(&list->lock);
    return status;
}

/* NVIDIA's driver refuses a launch once a buffer, even a null one, has replaced an SVM pointer as
 * an argument. A fresh kernel has forgotten the pointer. */
static ferry_status forget_replaced_pointers(ferry_plugin_kernel *kernel,
                                             const ferry_plugin_launch *launch)
{
    bool replaces = false;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const ferry_plugin_arg *arg = &launch->args[i];
        bool is_svm = arg->kind == FERRY_ARG_PTR && argument_address(arg);
        replaces |= kernel->settings[i].is_svm && !is_svm;
    }
    if (!replaces)
        return FERRY_OK;
    cl_int code;
    cl_kernel fresh = clCreateKernel(kernel->program, kernel->symbol, &code);
    TRY(opencl_check("clCreateKernel", code));
    memset(kernel->settings, 0, sizeof kernel->settings);
    clReleaseKernel(kernel->kernel);
    kernel->kernel = fresh;
    return FERRY_OK;
}

static ferry_status enqueue(ferry_plugin_queue *queue, const ferry_plugin_launch *launch)
{
    bool is_one_row = launch->kernel->is_one_row;
    const size_t row[] = {launch->group[0] * launch->group[1] * launch->group[2], 1, 1};
    const size_t *group = is_one_row ? row : launch->group;
    size_t items[3];
    for (size_t axis = 0; axis < 3; axis++)
        items[axis] = launch->groups[axis] * group[axis];
    cl_int code =
        clEnqueueNDRangeKernel(queue->queue, launch->kernel->kernel, is_one_row ? 3 : launch->dims,
                               is_one_row ? launch->group : NULL, items, group, 0, NULL, NULL);
    if (code != CL_OUT_OF_RESOURCES)
        return opencl_check("clEnqueueNDRangeKernel", code);
    /* The same code may report an earlier kernel's fault. */
    TRY(opencl_queue_finish(queue));
    return FAIL(FERRY_ERR_LIMIT,
                "a group of %zu items needs more registers or local memory than the device has "
                "(clEnqueueNDRangeKernel gave CL_OUT_OF_RESOURCES). Use a smaller group.",
                group[0] * group[1] * group[2]);
}

ferry_status opencl_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch)
{
    ferry_plugin_kernel *kernel = launch->kernel;
    cl_mem parts[FERRY_MAX_ARGS];

    pthread_mutex_lock(&kernel->lock);
    ferry_status status = FERRY_OK;
    if (kernel->device->physical->ptx_arch)
        status = forget_replaced_pointers(kernel, launch);
    /* NVIDIA's kernels reach all memory anyway, and a list would cost each launch 2 us an entry. */
    else if (launch->indirect)
        status = allow_indirect_access(kernel);
    cl_uint set = 0;
    for (; set < launch->arg_count && status == FERRY_OK; set++)
        status = update_arg(kernel, set, &launch->args[set], &parts[set]);
    if (status == FERRY_OK)
        status = enqueue(queue, launch);
    pthread_mutex_unlock(&kernel->lock);
    while (set-- > 0)
        if (parts[set])
            clReleaseMemObject(parts[set]);
    return status;
}
