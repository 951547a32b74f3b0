#include "histogram.h"

enum {
    LINE_SLOTS = FERRY_CPU_LINE_BYTES / sizeof(uint32_t),
    MOST_COPIES_BYTES = 160 << 10,
    /* A group pays to clear and add up its counts, so it takes this many values for each. */
    VALUES_PER_SLOT = 16,
};

ferry_status ferry_histogram_cpu(ferry_queue *queue, const ferry_histogram_request *request)
{
    cpu_histogram_params params = {.rule = request->rule, .count = request->count};
    ferry_pass pass = {.items = 1,
                       .ranges = {request->dst, request->src, request->edges},
                       .range_count = 3,
                       FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "histogram/cpu",
                                FERRY_SETTINGS({"TYPE", .type = request->type}), &pass.kernel));

    size_t room = ferry_local_room(pass.kernel);
    size_t bins =
        HISTOGRAM_BY_VALUE(ferry_type_bytes(request->type)) ? UINT8_MAX + 1 : request->rule.bins;
    size_t slice_bins = ferry_even_piece(bins, room / sizeof(uint32_t) - 2 * LINE_SLOTS, 1);
    /* An odd number of lines keeps a bin's copies in different sets of the cache. */
    size_t slots = (ferry_div_up(slice_bins + 1, LINE_SLOTS) | 1) * LINE_SLOTS;
    bool has_copies =
        CPU_HISTOGRAM_COPIES * slots * sizeof(uint32_t) <= ferry_min(room, MOST_COPIES_BYTES);
    params.slices = (uint32_t)ferry_div_up(bins, slice_bins);
    params.slice_bins = (uint32_t)slice_bins;
    params.copies = has_copies ? CPU_HISTOGRAM_COPIES : 1;
    params.copy_slots = (uint32_t)slots;
    pass.local_bytes = params.copies * slots * sizeof(uint32_t);

    size_t least =
        ferry_max(FERRY_CPU_PIECE_BYTES / ferry_type_bytes(request->type), VALUES_PER_SLOT * slots);
    /* No 32-bit count can overflow. */
    params.group_count = ferry_min(ferry_cpu_share(queue, request->count, least), INT32_MAX);
    pass.groups = ferry_div_up(request->count, params.group_count) * params.slices;
    return ferry_pass_run(queue, &pass);
}
