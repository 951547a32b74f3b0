#include "kernels/map/params.h"
#include "ops/ops.h"

enum { ITEMS = 256, ITEM_VECTORS = 2 };

static ferry_status run(ferry_queue *queue, const ferry_values *values, size_t count)
{
    ferry_range dst = values->arrays[0].range;
    size_t bytes = ferry_type_bytes(values->user.type);
    bool is_cpu = ferry_takes_cpu_form(queue);
    map_params params = {.count = count};
    ferry_pass pass = {
        .items = 1, .ranges = {dst}, .range_count = 1, .values = values, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_skeleton_get(queue->device, is_cpu ? "map/cpu" : "map/gpu",
                                 FERRY_SETTINGS({"TYPE", .type = values->user.type}), &values->user,
                                 &pass.kernel));
    if (is_cpu) {
        params.group_count = ferry_round_up(
            ferry_cpu_share(queue, count, FERRY_CPU_PIECE_BYTES / bytes), FERRY_CPU_LINE_BYTES);
    } else {
        pass.items = ferry_fitting_items(pass.kernel, ITEMS);
        params.group_count = pass.items * ITEM_VECTORS * ferry_values_width(values);
        params.lead = ferry_min(-(uintptr_t)dst.address % FERRY_LINE_BYTES / bytes, count);
    }
    pass.groups = ferry_max(ferry_div_up(count - params.lead, params.group_count), 1);
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_map(ferry_queue *queue, const ferry_map_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_REQUIRE(desc->formula);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_type(queue, __func__, desc->type));
    size_t bytes = ferry_type_bytes(desc->type);
    ferry_values values;
    values.user = (ferry_user_code){desc->formula, .type = desc->type, .use = FERRY_USE_STORED};
    FERRY_TRY(ferry_values_describe(queue, &values, 1, NULL, NULL, desc->count));
    FERRY_TRY(ferry_array_describe("ferry_map: dst", desc->dst, desc->count, bytes, bytes,
                                   values.arrays));
    if (desc->count == 0)
        return FERRY_OK;
    FERRY_TRY(ferry_values_find(queue, &values));
    return ferry_values_release(&values, run(queue, &values, desc->count));
}
