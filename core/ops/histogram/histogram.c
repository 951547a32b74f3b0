#include <math.h>

#include "histogram.h"

enum { EDGE_GROUP_ITEMS = 64 };

static ferry_status check_bins(const ferry_histogram_desc *desc)
{
    if (desc->bins == 0 || desc->bins > FERRY_MAX_BINS)
        return ferry_fail(desc->bins ? FERRY_ERR_LIMIT : FERRY_ERR_INVALID,
                          "ferry_histogram: bins is %zu, and must be from 1 to %d.", desc->bins,
                          FERRY_MAX_BINS);
    if (!isfinite(desc->lower) || !isfinite(desc->upper) || desc->lower >= desc->upper)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_histogram: lower is %g and upper is %g. They must be finite, with "
                          "lower below upper.",
                          desc->lower, desc->upper);
    return FERRY_OK;
}

static ferry_status make_edges(ferry_queue *queue, const ferry_histogram_desc *desc,
                               const ferry_histogram_request *request)
{
    histogram_edges_params params = ferry_histogram_edges(desc);
    ferry_pass pass = {
        .ranges = {request->dst, request->edges}, .range_count = 2, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "histogram/edges", NULL, &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, EDGE_GROUP_ITEMS);
    pass.groups = ferry_div_up(desc->bins + 1, pass.items);
    return ferry_pass_run(queue, &pass);
}

static ferry_status run(ferry_queue *queue, const ferry_histogram_desc *desc, ferry_range dst,
                        ferry_range src)
{
    ferry_histogram_request request = {
        .dst = dst, .src = src, .count = desc->count, .type = desc->type};
    ferry_histogram_desc of_floats = *desc;
    of_floats.type = FERRY_F32;
    if (desc->type == FERRY_F16 || desc->type == FERRY_BF16)
        desc = &of_floats;
    FERRY_TRY(ferry_scratch_begin(queue, 2 * (desc->bins + 1) * sizeof(uint64_t), &request.edges));
    ferry_status status = make_edges(queue, desc, &request);
    if (status == FERRY_OK && request.count > 0 && ferry_histogram_rule(desc, &request.rule))
        status = (ferry_takes_cpu_form(queue) ? ferry_histogram_cpu
                                              : ferry_histogram_gpu)(queue, &request);
    return ferry_scratch_end(queue, status);
}

ferry_status ferry_histogram(ferry_queue *queue, const ferry_histogram_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_type(queue, "ferry_histogram", desc->type));
    FERRY_TRY(check_bins(desc));
    size_t elem = ferry_type_bytes(desc->type);
    ferry_array sides[2];
    FERRY_TRY(ferry_array_describe("ferry_histogram: dst", desc->dst, desc->bins, sizeof(uint64_t),
                                   sizeof(uint64_t), &sides[0]));
    FERRY_TRY(ferry_array_describe("ferry_histogram: src", desc->src, desc->count, elem, elem,
                                   &sides[1]));
    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    return ferry_arrays_release(sides, 2, run(queue, desc, sides[0].range, sides[1].range));
}
