#include "reduce.h"

ferry_status ferry_reduce_pieces(ferry_queue *queue, const ferry_fold_request *request,
                                 ferry_range totals, size_t count, size_t piece)
{
    reduce_params params = {count, piece};
    ferry_pass pass = {.groups = ferry_max(ferry_div_up(count, piece), 1),
                       .items = 1,
                       .ranges = {totals, request->src},
                       .range_count = 2,
                       FERRY_PARAMS(params)};
    FERRY_TRY(ferry_fold_variant(queue, "reduce/cpu", request, &pass.kernel));
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_reduce_cpu(ferry_queue *queue, const ferry_fold_request *request)
{
    size_t piece = ferry_cpu_share(queue, request->count, ferry_least_fold_piece(request));
    size_t pieces = ferry_div_up(request->count, piece);
    if (pieces <= 1)
        return ferry_reduce_pieces(queue, request, request->dst, request->count, piece);
    ferry_fold_request last = {
        .type = request->dst_type, .dst_type = request->dst_type, .op = request->op};
    FERRY_TRY(ferry_scratch_begin(queue, pieces * ferry_type_bytes(request->dst_type), &last.src));
    ferry_status status = ferry_reduce_pieces(queue, request, last.src, request->count, piece);
    if (status == FERRY_OK)
        status = ferry_reduce_pieces(queue, &last, request->dst, pieces, pieces);
    return ferry_scratch_end(queue, status);
}
