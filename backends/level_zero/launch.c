/* Launching. Arguments, group size and access flags are set on the kernel, and an append copies
 * them, so a kernel is locked from the first to the last. */
#include "backend.h"

#include <stdio.h>
#include <string.h>

static ferry_status set_arg(ze_kernel_handle_t kernel, uint32_t index, const ferry_plugin_arg *arg)
{
    if (arg->kind == FERRY_ARG_VALUE || arg->kind == FERRY_ARG_LOCAL)
        return ZE_CALL(zeKernelSetArgumentValue, kernel, index, arg->bytes, argument_value(arg));
    void *pointer = arg->kind == FERRY_ARG_IMAGE ? arg->image->handle : argument_address(arg);
    /* Given the address of a NULL, some drivers keep the argument's last allocation resident. */
    return ZE_CALL(zeKernelSetArgumentValue, kernel, index, sizeof pointer,
                   pointer ? &pointer : NULL);
}

static ferry_status set_group(ferry_plugin_kernel *kernel, const size_t group[3])
{
    if (memcmp(kernel->group, group, sizeof kernel->group) == 0)
        return FERRY_OK;
    ferry_status status = ZE_CALL(zeKernelSetGroupSize, kernel->handle, (uint32_t)group[0],
                                  (uint32_t)group[1], (uint32_t)group[2]);
    for (size_t d = 0; d < 3; d++)
        kernel->group[d] = status == FERRY_OK ? group[d] : 0;
    return status;
}

/* Only the memory that arguments point to is resident by itself. The flags stay once they are set,
 * since a driver need not clear them. */
static ferry_status allow_indirect_access(ferry_plugin_kernel *kernel)
{
    ferry_status status =
        ZE_CALL(zeKernelSetIndirectAccess, kernel->handle,
                ZE_KERNEL_INDIRECT_ACCESS_FLAG_HOST | ZE_KERNEL_INDIRECT_ACCESS_FLAG_DEVICE |
                    ZE_KERNEL_INDIRECT_ACCESS_FLAG_SHARED);
    kernel->indirect = status == FERRY_OK;
    return status;
}

static ferry_status append_launch(ze_command_list_handle_t list, const ferry_plugin_launch *launch,
                                  ze_event_handle_t signal)
{
    ferry_plugin_kernel *kernel = launch->kernel;
    ze_group_count_t groups = {(uint32_t)launch->groups[0], (uint32_t)launch->groups[1],
                               (uint32_t)launch->groups[2]};
    pthread_mutex_lock(&kernel->lock);
    ferry_status status = set_group(kernel, launch->group);
    if (status == FERRY_OK && launch->indirect && !kernel->indirect)
        status = allow_indirect_access(kernel);
    for (uint32_t i = 0; i < launch->arg_count && status == FERRY_OK; i++)
        status = set_arg(kernel->handle, i, &launch->args[i]);
    if (status == FERRY_OK)
        status = ZE_CALL(zeCommandListAppendLaunchKernel, list, kernel->handle, &groups, signal, 0,
                         NULL);
    pthread_mutex_unlock(&kernel->lock);
    return status;
}

static ferry_status queue_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch,
                                 ferry_plugin_event *signal)
{
    ferry_status status = level_zero_command_begin(queue);
    if (status == FERRY_OK)
        status = append_launch(queue->list, launch, signal ? signal->handle : NULL);
    if (status == FERRY_OK && signal)
        signal->appended = true;
    return level_zero_command_end(queue, status, NULL);
}

/* Intel's driver prints a kernel's output when the host waits for the launch's own event. Some
 * versions then use the kernel without knowing that it still exists, so the wait is not put off. */
static ferry_status launch_and_print(ferry_plugin_queue *queue, const ferry_plugin_launch *launch)
{
    ferry_plugin_event *printed = NULL;
    TRY(level_zero_event_acquire(queue->device, &printed));
    ferry_status status = queue_launch(queue, launch, printed);
    if (status == FERRY_OK)
        status = level_zero_event_wait(printed, NULL);
    level_zero_event_release(printed);
    (void)fflush(stdout);
    return status;
}

ferry_status level_zero_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch)
{
    if (ferry_spirv_get_needs(launch->kernel->program->spirv).printf)
        return launch_and_print(queue, launch);
    return queue_launch(queue, launch, NULL);
}

/* A group takes one hardware thread for each of its sub-groups, all on one sub-slice. */
ferry_status level_zero_kernel_occupancy(ferry_plugin_kernel *kernel, size_t group_items,
                                         size_t local_bytes, size_t *groups)
{
    const physical_device *physical = kernel->program->device->physical;
    size_t threads =
        (size_t)physical->properties.numEUsPerSubslice * physical->properties.numThreadsPerEU;
    size_t fit = threads / ((group_items + kernel->lanes - 1) / kernel->lanes);
    size_t local = local_bytes + kernel->static_local_bytes;
    if (local && physical->compute.maxSharedLocalMemory / local < fit)
        fit = physical->compute.maxSharedLocalMemory / local;
    *groups = fit;
    return FERRY_OK;
}
