#include "reduce.h"

enum {
    ITEMS = 256,
    ITEM_VECTORS = 16, /* twice that for an index, whose totals are dear to fold */
    LEAST_ITEMS = 32,
    LEAST_ITEM_VECTORS = 4, /* shorter rows share a group */
    TOTALS_ITEMS = 1024,
    ITEM_TOTALS = 16,
};

/* Each pass leaves a total for each group in scratch, until one group is enough for a row. */
static ferry_status run_passes(ferry_queue *queue, const ferry_fold_request *request,
                               ferry_pass pass, reduce_params params, ferry_range scratch)
{
    ferry_range dst = pass.ranges[0];
    pass.params = &params;
    for (;;) {
        pass.groups = request->segments * params.pieces;
        pass.ranges[0] = params.pieces > 1 ? scratch : dst;
        pass.local_bytes = pass.items * request->total_bytes;
        FERRY_TRY(ferry_pass_run(queue, &pass));
        if (params.pieces == 1)
            return FERRY_OK;
        pass.ranges[1] = scratch;
        scratch = ferry_range_at(scratch, pass.groups * request->total_bytes);
        size_t room = ferry_min(ferry_local_room(pass.kernel) / request->total_bytes, TOTALS_ITEMS);
        pass.items = ferry_fitting_items(
            pass.kernel,
            ferry_min(ferry_round_up(ferry_div_up(params.pieces, 4), LEAST_ITEMS), room));
        params.reads_totals = true;
        params.length = params.pieces;
        params.piece = (uint32_t)pass.items * ITEM_TOTALS;
        params.pieces = (uint32_t)ferry_div_up(params.length, params.piece);
    }
}

ferry_status ferry_reduce_gpu(ferry_queue *queue, const ferry_fold_request *request)
{
    size_t width = ferry_values_width(&request->values), length = request->length;
    if (request->op == FERRY_OP_CUSTOM ||
        (request->segments > 1 && length < width * LEAST_ITEMS * LEAST_ITEM_VECTORS))
        return ferry_fold_segments(queue, request);
    reduce_params params = {.length = length, .index_step = length};
    ferry_pass pass = {.range_count = 2, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_fold_pass(queue, "reduce/gpu", request, NULL, &pass));
    size_t item_vectors = request->segments > 1 ? ITEM_VECTORS : LEAST_ITEM_VECTORS;
    size_t wanted = ferry_round_up(length / width / item_vectors + 1, LEAST_ITEMS);
    pass.items = ferry_fitting_items(pass.kernel, ferry_min(wanted, ITEMS));
    size_t step = pass.items * LEAST_ITEM_VECTORS * width;
    params.piece = (uint32_t)ferry_even_piece(
        ferry_max(length, 1),
        pass.items * (request->op >= FERRY_OP_ARGMIN ? 2 : 1) * ITEM_VECTORS * width, step);
    size_t pieces = ferry_max(ferry_div_up(length, params.piece), 1);
    if (pieces > UINT32_MAX / request->segments)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "ferry_reduce: %zu elements need more groups than a launch has.",
                          request->count);
    params.pieces = (uint32_t)pieces;
    ferry_range scratch;
    FERRY_TRY(ferry_scratch_begin(
        queue, pieces > 1 ? 2 * request->segments * pieces * request->total_bytes : 0, &scratch));
    return ferry_scratch_end(queue, run_passes(queue, request, pass, params, scratch));
}
