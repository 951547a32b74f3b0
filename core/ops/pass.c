#include "ops.h"

#include "program/program.h"

size_t ferry_local_room(const ferry_kernel *kernel)
{
    size_t all = ferry_round_down(kernel->program->device->info->local_bytes, FERRY_LOCAL_ALIGN);
    return all - ferry_min(all, kernel->reserved_local_bytes);
}

size_t ferry_fitting_items(const ferry_kernel *kernel, size_t wanted)
{
    size_t most =
        ferry_min(kernel->info.max_group_items, kernel->program->device->info->max_group_size[0]);
    size_t sure = kernel->program->device->traits->sure_group_items;
    most = sure ? ferry_min(most, sure) : most;
    return wanted <= most ? wanted : (size_t)1 << ferry_log2(most);
}

ferry_status ferry_pass_resident(const ferry_pass *pass, size_t *groups)
{
    ferry_device *device = pass->kernel->program->device;
    size_t unit_bytes = device->traits->unit_local_bytes,
           resident = unit_bytes ? unit_bytes / ferry_max(pass->local_bytes, 1) : SIZE_MAX;
    if (device->plugin->kernel_occupancy)
        FERRY_TRY(ferry_device_note(
            device, device->plugin->kernel_occupancy(pass->kernel->handle, pass->items,
                                                     pass->local_bytes, &resident)));
    *groups = ferry_max(ferry_min(resident, *groups), 1);
    return FERRY_OK;
}

static void pass_range(const ferry_range *range, ferry_plugin_arg *pair)
{
    _Static_assert(sizeof range->offset == sizeof(uint64_t), "kernels take offsets of 64 bits");
    pair[0] = (ferry_plugin_arg){.kind = FERRY_ARG_PTR,
                                 .memory = range->block ? &range->block->memory : NULL};
    pair[1] = (ferry_plugin_arg){
        .kind = FERRY_ARG_VALUE, .bytes = sizeof range->offset, .value = &range->offset};
}

ferry_status ferry_pass_run(ferry_queue *queue, const ferry_pass *pass)
{
    const ferry_device_info *info = queue->device->info;
    ferry_kernel *kernel = pass->kernel;
    size_t local_bytes = ferry_round_up(pass->local_bytes, FERRY_LOCAL_ALIGN);
    if (local_bytes > ferry_local_room(kernel) || pass->groups > UINT32_MAX)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "%s needs %zu groups with %zu bytes of local memory; %s allows %u with %zu.",
            kernel->name, pass->groups, local_bytes, info->selector, UINT32_MAX,
            ferry_local_room(kernel));

    uint32_t first_group = 0;
    ferry_plugin_arg args[2 * (FERRY_PASS_RANGES + FERRY_MAX_OPERANDS) + 3];
    args[0] = (ferry_plugin_arg){
        .kind = FERRY_ARG_VALUE, .bytes = sizeof first_group, .value = &first_group};
    size_t count = 1;
    for (size_t i = 0; i < pass->range_count; i++, count += 2)
        pass_range(&pass->ranges[i], &args[count]);
    for (size_t i = 0; pass->values && i < pass->values->operand_count; i++, count += 2)
        pass_range(&pass->values->operands[i].range, &args[count]);
    args[count++] = (ferry_plugin_arg){
        .kind = FERRY_ARG_VALUE, .bytes = pass->params_bytes, .value = pass->params};
    if (local_bytes > 0)
        args[count++] = (ferry_plugin_arg){.kind = FERRY_ARG_LOCAL, .bytes = local_bytes};
    ferry_plugin_launch launch = {
        .kernel = kernel->handle,
        .dims = 1,
        .groups = {0, 1, 1},
        .group = {pass->items, 1, 1},
        .args = args,
        .arg_count = count,
        .local_bytes = local_bytes,
    };
    size_t most = ferry_min(info->max_groups[0], info->max_items[0] / pass->items);
    for (; first_group < pass->groups; first_group += (uint32_t)launch.groups[0]) {
        launch.groups[0] = ferry_min(pass->groups - first_group, most);
        FERRY_TRY(ferry_queue_submit(
            queue, &(ferry_command){.kind = FERRY_COMMAND_LAUNCH,
                                    .launch = {.kernel = kernel, .request = launch}}));
    }
    return FERRY_OK;
}
