/* The local memory of a launch. Every verdict comes from the launch's own rules. */
#include <stdlib.h>

#include "base/arith.h"
#include "device/device.h"
#include "launch/launch.h"
#include "plan.h"

static size_t items_of(const size_t group[3])
{
    return ferry_mul_sat(ferry_mul_sat(group[0], group[1]), group[2]);
}

size_t ferry_budget_spare(size_t limit, size_t used)
{
    size_t taken = ferry_round_up(used, FERRY_LOCAL_ALIGN);
    return taken < limit ? ferry_round_down(limit - taken, FERRY_LOCAL_ALIGN) : 0;
}

static size_t largest_group(const ferry_kernel *kernel, const ferry_launch_desc *desc, size_t limit)
{
    size_t required = items_of(kernel->info.required_group);
    size_t fitting = 0, most = kernel->info.max_group_items;
    while (fitting < most) {
        size_t middle = most - (most - fitting) / 2;
        if (ferry_local_total_bytes(kernel, desc, middle) <= limit)
            fitting = middle;
        else
            most = middle - 1;
    }
    if (required)
        return required <= fitting ? required : 0;
    return fitting;
}

static ferry_status plan_budget(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                ferry_launch_plan *out)
{
    ferry_plugin_launch shape = {0};
    ferry_converted converted[FERRY_MAX_ARGS];
    FERRY_TRY(ferry_launch_check_args(kernel, desc, converted));
    ferry_status status = ferry_launch_shape(kernel, desc, &shape);
    if (status != FERRY_OK && status != FERRY_ERR_LIMIT)
        return status;

    size_t items = items_of(shape.group), total = ferry_local_total_bytes(kernel, desc, items);
    memcpy(out->group, shape.group, sizeof out->group);
    out->static_bytes = ferry_local_total_bytes(kernel, &(ferry_launch_desc){0}, items);
    out->dynamic_bytes = total - out->static_bytes;
    out->limit_bytes = kernel->program->device->info->local_bytes;
    out->spare_bytes = ferry_budget_spare(out->limit_bytes, total);
    out->max_group_items = largest_group(kernel, desc, out->limit_bytes);
    return status == FERRY_OK ? ferry_local_check_fit(kernel, desc, items) : status;
}

/* How many of `each` go into `total`; no bound if either is 0. */
static size_t share_of(size_t total, size_t each)
{
    return total && each ? total / each : SIZE_MAX;
}

static void bound_resident_groups(const ferry_model *model, ferry_launch_plan *plan)
{
    size_t bytes =
        ferry_add_sat(plan->static_bytes + plan->dynamic_bytes, model->driver_local_bytes);
    size_t items = ferry_round_up(items_of(plan->group), ferry_max(model->lanes, 1));
    size_t groups =
        ferry_min(share_of(model->unit_local_bytes, bytes),
                  ferry_min(share_of(model->unit_items, items), share_of(model->unit_groups, 1)));
    plan->resident_is_bound = groups != SIZE_MAX;
    plan->resident_groups = plan->resident_is_bound ? groups : 0;
}

ferry_status ferry_plan_launch(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                               ferry_launch_plan *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_RESOLVE(KERNEL, kernel);
    FERRY_REQUIRE_DESC(desc);
    ferry_device *device = kernel->program->device;
    FERRY_TRY(ferry_device_check(device));
    FERRY_TRY(plan_budget(kernel, desc, out));
    if (device->plugin->kernel_occupancy)
        return ferry_device_note(
            device, device->plugin->kernel_occupancy(kernel->handle, items_of(out->group),
                                                     out->dynamic_bytes, &out->resident_groups));
    ferry_model model;
    FERRY_TRY(ferry_device_model(device, &model));
    bound_resident_groups(&model, out);
    return FERRY_OK;
}

ferry_status ferry_plan_model_launch(const ferry_model *model, size_t static_bytes,
                                     const ferry_launch_desc *desc, ferry_launch_plan *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_REQUIRE_DESC(model);
    FERRY_REQUIRE_DESC(desc);

    /* The rules read only limits and names, so these stand in for a kernel of unknown signature. */
    static const char name[] = "(unnamed)";
    ferry_device_info info = {.selector = ferry_model_label(model),
                              .local_bytes = model->local_bytes,
                              .max_groups = {SIZE_MAX, SIZE_MAX, SIZE_MAX},
                              .max_items = {SIZE_MAX, SIZE_MAX, SIZE_MAX},
                              .max_arg_bytes = SIZE_MAX};
    memcpy(info.max_group_size, model->max_group_size, sizeof info.max_group_size);
    ferry_device device = {.info = &info};
    ferry_program program = {.device = &device};
    ferry_kernel *kernel = calloc(1, sizeof *kernel + sizeof name);
    if (!kernel)
        return ferry_fail_no_memory();
    memcpy(kernel->name, name, sizeof name);
    kernel->program = &program;
    kernel->info.static_local_bytes = static_bytes;
    kernel->reserved_local_bytes = ferry_round_up(static_bytes, FERRY_LOCAL_ALIGN);
    kernel->info.max_group_items = model->max_group_items;

    ferry_status status = plan_budget(kernel, desc, out);
    free(kernel);
    if (status == FERRY_OK)
        bound_resident_groups(model, out);
    return status;
}
