/* What reduce and scan share: both fold elements into totals. */
#ifndef FERRY_CORE_OPS_REDUCE_REDUCE_H
#define FERRY_CORE_OPS_REDUCE_REDUCE_H

#include "kernels/reduce/params.h"
#include "ops/ops.h"

typedef struct ferry_fold_request {
    ferry_range dst, src;
    size_t count;
    ferry_type type, dst_type;
    ferry_op op;
    bool exclusive;
} ferry_fold_request;

/* Checks the rest of the request and gives it to `form`. */
typedef ferry_status ferry_fold_form(ferry_queue *queue, const ferry_fold_request *request);
ferry_status ferry_fold(ferry_queue *queue, bool is_scan, ferry_fold_request request, void *dst,
                        const void *src, ferry_fold_form *form);

ferry_status ferry_fold_variant(ferry_queue *queue, const char *kernel,
                                const ferry_fold_request *request, ferry_kernel **out);

ferry_fold_form ferry_reduce_gpu, ferry_reduce_cpu;

/* Reduces each `piece` elements of src's first `count` to one of `totals` (cpu.c). */
ferry_status ferry_reduce_pieces(ferry_queue *queue, const ferry_fold_request *request,
                                 ferry_range totals, size_t count, size_t piece);

static inline size_t ferry_least_fold_piece(const ferry_fold_request *request)
{
    return 4 * FERRY_CPU_PIECE_BYTES / ferry_type_bytes(request->type);
}

#endif
