#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"
#include "launch.h"

enum { USUAL_GROUP_ITEMS = 256, USUAL_GROUP_WIDTH = 32 };

static size_t product(const size_t size[3])
{
    return ferry_mul_sat(ferry_mul_sat(size[0], size[1]), size[2]);
}

static ferry_status check_axes(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                               unsigned dims)
{
    if (dims > 3)
        return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': dims is %u, and must be 1, 2 or 3.",
                          kernel->name, dims);
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++) {
        if (axis >= dims && (desc->items[axis] || desc->group[axis]))
            return ferry_fail(FERRY_ERR_INVALID,
                              "kernel '%s': items[%u] is %zu and group[%u] is %zu, but dims is %u. "
                              "Raise dims, or leave them 0.",
                              kernel->name, axis, desc->items[axis], axis, desc->group[axis], dims);
        if (axis < dims && !desc->group[axis] != !desc->group[0])
            return ferry_fail(
                FERRY_ERR_INVALID,
                "kernel '%s': the group %zu x %zu x %zu is partly 0. Give all %u sizes, or none.",
                kernel->name, desc->group[0], desc->group[1], desc->group[2], dims);
    }
    return FERRY_OK;
}

/* Doubles the group along an axis, if there are items to fill it and it still fits. */
static bool grow(const ferry_kernel *kernel, const ferry_launch_desc *desc, size_t group[3],
                 unsigned axis, size_t most)
{
    const ferry_device_info *device = kernel->program->device->info;
    size_t items = 2 * product(group);
    if (group[axis] >= desc->items[axis] || 2 * group[axis] > device->max_group_size[axis] ||
        items > ferry_min(most, kernel->info.max_group_items) ||
        ferry_local_total_bytes(kernel, desc, items) > device->local_bytes)
        return false;
    group[axis] *= 2;
    return true;
}

/* First what the grid's limits demand, then a row wide enough to coalesce, then evenly. */
FERRY_OUT_OF_LINE static void pick_group(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                         size_t group[3])
{
    const ferry_device_info *device = kernel->program->device->info;
    for (unsigned axis = 0; axis < 3; axis++)
        while (ferry_div_up(desc->items[axis], group[axis]) > device->max_groups[axis] &&
               grow(kernel, desc, group, axis, SIZE_MAX))
            ;
    while (group[0] < USUAL_GROUP_WIDTH && grow(kernel, desc, group, 0, USUAL_GROUP_ITEMS))
        ;
    for (bool grew = true; grew;) {
        grew = grow(kernel, desc, group, 1, USUAL_GROUP_ITEMS);
        grew |= grow(kernel, desc, group, 2, USUAL_GROUP_ITEMS);
        grew = grew || grow(kernel, desc, group, 0, USUAL_GROUP_ITEMS);
    }
}

static bool can_take(const ferry_kernel *kernel, const ferry_launch_desc *desc, size_t items)
{
    return items <= kernel->info.max_group_items && ferry_local_total_bytes(kernel, desc, items) <=
                                                        kernel->program->device->info->local_bytes;
}

/* Each axis first gets the least divisor that the grid's limits allow, then the largest that fits.
 */
FERRY_OUT_OF_LINE static void pick_dividing_group(const ferry_kernel *kernel,
                                                  const ferry_launch_desc *desc, size_t group[3])
{
    const ferry_device_info *device = kernel->program->device->info;
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t items = desc->items[axis], most = ferry_min(device->max_group_size[axis], items);
        for (size_t size = ferry_div_up(items, device->max_groups[axis]);
             size > 1 && size <= most && group[axis] == 1; size++)
            group[axis] = items % size == 0 ? size : 1;
    }
    for (unsigned axis = 0; axis < 3; axis++) {
        size_t items = desc->items[axis], others = product(group) / group[axis];
        size_t size =
            ferry_min(ferry_min(USUAL_GROUP_ITEMS / others, items), device->max_group_size[axis]);
        while (size > group[axis] && (items % size != 0 || !can_take(kernel, desc, size * others)))
            size--;
        group[axis] = ferry_max(size, group[axis]);
    }
}

/* What both of those give for most launches, without their search. */
static bool pick_usual_group(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                             size_t group[3])
{
    const ferry_device_info *device = kernel->program->device->info;
    size_t items = desc->items[0];
    size_t size = items < USUAL_GROUP_ITEMS ? (size_t)1 << ferry_log2(2 * ferry_max(items, 1) - 1)
                                            : USUAL_GROUP_ITEMS;
    bool is_usual = desc->dims <= 1 &&
                    size <= ferry_min(kernel->info.max_group_items, device->max_group_size[0]) &&
                    items / USUAL_GROUP_ITEMS < device->max_groups[0] &&
                    !(kernel->runs_exactly && items & (size - 1));
    for (size_t i = 0; i < desc->arg_count; i++)
        is_usual &= desc->args[i].kind != FERRY_ARG_LOCAL_PER_ITEM;
    group[0] = is_usual ? size : 1;
    return is_usual;
}

static ferry_status check_group(const ferry_kernel *kernel, const size_t group[3])
{
    const ferry_device_info *device = kernel->program->device->info;
    const size_t *required = kernel->info.required_group;
    if (required[0] && memcmp(required, group, sizeof kernel->info.required_group) != 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s' was compiled for groups of %zu x %zu x %zu, and the launch "
                          "has %zu x %zu x %zu.",
                          kernel->name, required[0], required[1], required[2], group[0], group[1],
                          group[2]);
    if (product(group) > kernel->info.max_group_items)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "kernel '%s': a group of %zu x %zu x %zu has %zu items; %s allows %zu "
                          "for this kernel. Use a smaller group.",
                          kernel->name, group[0], group[1], group[2], product(group),
                          device->selector, kernel->info.max_group_items);
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++)
        if (group[axis] > device->max_group_size[axis])
            return ferry_fail(FERRY_ERR_LIMIT,
                              "kernel '%s': group[%u] is %zu; %s allows %zu. Use a smaller group.",
                              kernel->name, axis, group[axis], device->selector,
                              device->max_group_size[axis]);
    return FERRY_OK;
}

static ferry_status count_groups(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                 ferry_plugin_launch *request)
{
    const ferry_device_info *device = kernel->program->device->info;
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++)
        request->groups[axis] =
            axis < request->dims ? ferry_div_up(desc->items[axis], request->group[axis]) : 1;
    if (!request->groups[0] || !request->groups[1] || !request->groups[2]) {
        request->groups[0] = 0;
        return FERRY_OK;
    }
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++)
        if (request->groups[axis] > device->max_groups[axis] ||
            ferry_mul_sat(request->groups[axis], request->group[axis]) > device->max_items[axis])
            return ferry_fail(FERRY_ERR_LIMIT,
                              "kernel '%s': the grid has %zu groups along axis %u; %s allows %zu. "
                              "Give each item more work.",
                              kernel->name, request->groups[axis], axis, device->selector,
                              ferry_min(device->max_groups[axis],
                                        device->max_items[axis] / request->group[axis]));
    if (ferry_mul_sat(product(request->groups), product(request->group)) == SIZE_MAX)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "kernel '%s': the grid's number of items overflows 64 bits.",
                          kernel->name);
    return FERRY_OK;
}

ferry_status ferry_launch_shape(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                ferry_plugin_launch *request)
{
    const size_t *given = desc->group[0] ? desc->group : kernel->info.required_group;
    request->dims = desc->dims ? desc->dims : 1;
    FERRY_TRY(check_axes(kernel, desc, request->dims));
#pragma GCC unroll 3
    for (unsigned axis = 0; axis < 3; axis++)
        request->group[axis] = axis < request->dims && given[0] ? given[axis] : 1;
    if (!given[0] && !pick_usual_group(kernel, desc, request->group))
        (kernel->runs_exactly ? pick_dividing_group : pick_group)(kernel, desc, request->group);
    FERRY_TRY(check_group(kernel, request->group));
    return count_groups(kernel, desc, request);
}
