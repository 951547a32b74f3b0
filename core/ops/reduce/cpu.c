#include "reduce.h"

/* Their totals are added one after another, which a float sum's bound must allow for. */
enum { MOST_TILES = 128 };

ferry_status ferry_fold_cpu(ferry_queue *queue, const ferry_fold_request *request)
{
    size_t steps = ferry_add_sat(request->count, request->segments);
    size_t least = ferry_max(4 * FERRY_CPU_PIECE_BYTES / request->src_bytes, steps / MOST_TILES);
    cpu_fold_params params = {
        .shape = ferry_segments_cut(request, ferry_cpu_share(queue, steps, least) + 1)};
    ferry_pass pass = {
        .groups = params.shape.tiles, .items = 1, .range_count = 4, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_fold_pass(queue, "reduce/cpu", request,
                              FERRY_SETTINGS({"SCANS", .number = request->is_scan}), &pass));
    ferry_range scratch;
    size_t cuts_bytes = ferry_cuts_bytes(&params.shape);
    FERRY_TRY(
        ferry_scratch_begin(queue, cuts_bytes + pass.groups * request->total_bytes, &scratch));
    pass.ranges[3] = ferry_range_at(scratch, cuts_bytes);
    ferry_status status = ferry_segments_locate(queue, request, &params.shape, scratch, &pass);
    params.stores_tails = true;
    if (status == FERRY_OK && pass.groups > 1 && !params.shape.tile_rows)
        status = ferry_pass_run(queue, &pass);
    params.stores_tails = false;
    return ferry_scratch_end(queue, status == FERRY_OK ? ferry_pass_run(queue, &pass) : status);
}
