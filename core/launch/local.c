#include <stdio.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"
#include "launch.h"

size_t ferry_local_asked_bytes(const ferry_arg *arg, size_t group_items)
{
    return arg->kind == FERRY_ARG_LOCAL_PER_ITEM ? ferry_mul_sat(arg->bytes, group_items)
                                                 : arg->bytes;
}

/* An empty argument still takes one unit, because some drivers refuse a size of 0. */
size_t ferry_local_arg_bytes(const ferry_arg *arg, size_t group_items)
{
    return ferry_round_up(ferry_max(ferry_local_asked_bytes(arg, group_items), 1),
                          FERRY_LOCAL_ALIGN);
}

size_t ferry_local_total_bytes(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                               size_t group_items)
{
    size_t total = kernel->reserved_local_bytes;
    for (size_t i = 0; i < desc->arg_count; i++)
        if (ferry_arg_is_local(&desc->args[i]))
            total = ferry_add_sat(total, ferry_local_arg_bytes(&desc->args[i], group_items));
    return total;
}

ferry_status ferry_local_check_fit(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                   size_t group_items)
{
    const ferry_device_info *device = kernel->program->device->info;
    size_t total = ferry_local_total_bytes(kernel, desc, group_items);
    if (total <= device->local_bytes)
        return FERRY_OK;

    char parts[320] = "";
    size_t length = 0, asked = kernel->info.static_local_bytes;
    for (size_t i = 0; i < desc->arg_count; i++) {
        if (!ferry_arg_is_local(&desc->args[i]))
            continue;
        size_t bytes = ferry_local_asked_bytes(&desc->args[i], group_items);
        asked = ferry_add_sat(asked, bytes);
        if (length < sizeof parts)
            length += (size_t)snprintf(parts + length, sizeof parts - length,
                                       " + %zu in argument %zu", bytes, i);
    }
    if (total > asked && length < sizeof parts)
        snprintf(parts + length, sizeof parts - length, " + %zu of padding", total - asked);
    return ferry_fail(FERRY_ERR_LIMIT,
                      "kernel '%s' needs %zu bytes of local memory (%zu static%s); %s allows %zu. "
                      "Use a smaller tile.",
                      kernel->name, total, kernel->info.static_local_bytes, parts, device->selector,
                      device->local_bytes);
}
