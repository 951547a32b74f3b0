#include "histogram.h"

enum {
    ITEMS = 1024,            /* 0.80 for u16; 0.72 at 256 */
    UNIT_ITEMS = 2048,       /* of all the groups on a compute unit */
    COPIES_BYTES = 64 << 10, /* the bins are copied until they fill this, or each lane has a copy */
    LEAST_ITEM_BYTES = 64,
};

ferry_status ferry_histogram_gpu(ferry_queue *queue, const ferry_histogram_request *request)
{
    const ferry_device *device = queue->device;
    histogram_params params = {.rule = request->rule, .count = request->count};
    ferry_pass pass = {.ranges = {request->dst, request->src, request->edges},
                       .range_count = 3,
                       FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "histogram/gpu",
                                FERRY_SETTINGS({"TYPE", .type = request->type}), &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, ITEMS);

    size_t room = ferry_local_room(pass.kernel) / sizeof(uint32_t);
    bool by_value = HISTOGRAM_BY_VALUE(ferry_type_bytes(request->type));
    size_t slots = by_value ? UINT8_MAX + 1 : request->rule.bins, spare = !by_value;
    size_t slices = ferry_div_up(slots, room - spare), slice_bins = ferry_div_up(slots, slices);
    size_t copies =
        ferry_min(COPIES_BYTES / sizeof(uint32_t) / slice_bins, room / (slice_bins + spare));
    size_t least_copies = by_value ? 2 : 1; /* the kernel ends with a bin in the second */
    params.slices = (uint32_t)slices;
    params.slice_bins = (uint32_t)slice_bins;
    params.slot_bytes =
        (uint32_t)sizeof(uint32_t)
        << ferry_log2(ferry_max(ferry_min(copies, device->info->lanes), least_copies));
    pass.local_bytes = (slice_bins + spare) * params.slot_bytes;

    /* Just enough groups to fill the device, since each pays to clear and add up its counts; but
     * so many that none of its 32-bit counts can overflow. */
    size_t resident = UNIT_ITEMS / pass.items;
    FERRY_TRY(ferry_pass_resident(&pass, &resident));
    size_t parts = ferry_max(device->info->compute_units * resident / slices, 1);
    parts = ferry_min(parts, ferry_div_up(request->count * ferry_type_bytes(request->type),
                                          pass.items * LEAST_ITEM_BYTES));
    params.parts = (uint32_t)ferry_max(parts, ferry_div_up(request->count, INT32_MAX));
    pass.groups = params.parts * slices;
    return ferry_pass_run(queue, &pass);
}
