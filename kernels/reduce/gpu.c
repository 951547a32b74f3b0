/* Reduces a piece of a row in each group, by an operation that commutes. A float's order depends
 * only on its place in the row. */
#include "fold_vector.h"
#include "runs.h"

DEFINE_VISITS(fold_vectors, total_t *, fold_vector)

FERRY_INLINE total_t fold_piece(const operands *from, uint64_t first, uint32_t count)
{
    total_t total = NEUTRAL;
    uint32_t head = 0;
#if IS_PLAIN && !IS_FLOAT(TYPE)
    head = (16 - ferry_skew(from->at[0] + first * SIZE_OF(TYPE), 16)) % 16 / SIZE_OF(TYPE);
    head = ferry_min(head, count);
#endif
    uint32_t vectors = (count - head) / WIDTH;
    fold_vectors(&total, from, first + head, vectors);
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < count - vectors * WIDTH; n += ITEMS)
        total = merge(total, total_at(from, first + n + (n < head ? 0 : vectors * WIDTH)));
    return total;
}

FERRY_KERNEL void ferry_reduce_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(totals) OPERAND_PARAMS,
                                   reduce_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    uint32_t row = GROUP / p.pieces;
    uint64_t before = (uint64_t)(GROUP - row * p.pieces) * p.piece, first = row * p.length + before;
    uint32_t count = (uint32_t)ferry_min(p.length - before, p.piece);
    total_t total = NEUTRAL;
    if (p.reads_totals)
        for (uint32_t n = RANK; n < count; n += ITEMS)
            total = merge(total, ((FERRY_GLOBAL const total_t *)RANGE(totals))[first + n]);
    else
        total = fold_piece(&from, first, count);

    local_totals scratch = ferry_local_ptr(total_t, space);
#if !IS_ARG && FERRY_LANES <= 32
    /* A partly filled run would add +0 to a sum of -0. Groups are multiples of 32. */
    uint32_t sharers = FERRY_LANES;
    total = JOIN(ferry_lane_reduce_, WIDE_OF(DST))(OP, total);
#else
    uint32_t sharers = 1;
#endif
    if (RANK % sharers == 0)
        scratch[RANK / sharers] = total;
    ferry_barrier();
    uint32_t parts = (ITEMS + sharers - 1) / sharers;
    if (RANK < RUN_ITEMS && RANK < parts) {
        total = scratch[RANK];
        for (uint32_t at = RANK + RUN_ITEMS; at < parts; at += RUN_ITEMS)
            total = merge(total, scratch[at]);
        scratch[RANK] = total;
    }
    ferry_barrier();
    if (RANK != 0)
        return;
    for (uint32_t at = 1; at < ferry_min(parts, RUN_ITEMS); at++)
        total = merge(total, scratch[at]);
    total = p.length ? total : EMPTY;
    if (p.pieces > 1)
        ((FERRY_GLOBAL total_t *)RANGE(dst))[GROUP] = total;
    else
        store_result(RANGE(dst), row, total, row * p.index_step);
}
