#include "scan.h"

enum { GROUP_TOTALS = 8 };

/* Pieces of src are first reduced to totals. Nothing needs those of the last group's elements, so
 * with one group for each thread the most is spared a second reading. */
ferry_status ferry_scan_cpu(ferry_queue *queue, const ferry_fold_request *request)
{
    size_t most_groups = ferry_min(ferry_div_up(request->count, ferry_least_fold_piece(request)),
                                   queue->device->info->compute_units);
    size_t piece = ferry_div_up(request->count, most_groups * GROUP_TOTALS);
    cpu_scan_params params = {request->count, piece * GROUP_TOTALS, GROUP_TOTALS,
                              request->exclusive};
    ferry_pass pass = {.groups = ferry_div_up(request->count, params.group_count),
                       .items = 1,
                       .ranges = {request->dst, request->src},
                       .range_count = 3,
                       FERRY_PARAMS(params)};
    size_t pieces = (pass.groups - 1) * GROUP_TOTALS;
    FERRY_TRY(ferry_fold_variant(queue, "scan/cpu", request, &pass.kernel));
    FERRY_TRY(
        ferry_scratch_begin(queue, pieces * ferry_type_bytes(request->dst_type), &pass.ranges[2]));
    ferry_status status =
        pieces ? ferry_reduce_pieces(queue, request, pass.ranges[2], pieces * piece, piece)
               : FERRY_OK;
    return ferry_scratch_end(queue, status == FERRY_OK ? ferry_pass_run(queue, &pass) : status);
}
