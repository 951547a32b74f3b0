/* Reduces a piece of a row in each group, by an operation that commutes. A float's order depends
 * only on its place in the row. */
#include "../vectors.h"
#include "runs.h"

FERRY_INLINE void fold_vector(total_t *total, const operands *from, const vector *loaded,
                              uint32_t at)
{
    value_t values[WIDTH];
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        values[v] = value_in(loaded, from, v);
    WIDE_TYPE_OF(SHORT_TOTAL) own = values[0];
    FERRY_UNROLL
    for (uint32_t v = 1; v < WIDTH; v++)
        own = SHORT_COMBINE(own, values[v]);
#if IS_ARG
    /* An item's vectors come in order, and few of them hold a new record. */
    if (own == own && (total->index == NO_INDEX || BEATS(own, total->value))) {
        uint32_t place = WIDTH - 1;
        FERRY_UNROLL
        for (uint32_t v = WIDTH - 1; v-- > 0;)
            place = ORDER_OF(values[v]) == ORDER_OF(own) ? v : place;
        *total = total_of(own, loaded->first + place);
    }
#else
    *total = combine(*total, own);
#endif
}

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
        total = combine(total, total_at(from, first + n + (n < head ? 0 : vectors * WIDTH)));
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
            total = combine(total, ((FERRY_GLOBAL const total_t *)RANGE(totals))[first + n]);
    else
        total = fold_piece(&from, first, count);

    local_totals scratch = ferry_local_ptr(total_t, space);
    scratch[RANK] = total;
    ferry_barrier();
    if (RANK < RUN_ITEMS) {
        for (uint32_t at = RANK + RUN_ITEMS; at < ITEMS; at += RUN_ITEMS)
            total = combine(total, scratch[at]);
        scratch[RANK] = total;
    }
    ferry_barrier();
    if (RANK != 0)
        return;
    total = p.length ? fold_local(scratch, 0, ferry_min(ITEMS, RUN_ITEMS)) : EMPTY;
    if (p.pieces > 1)
        ((FERRY_GLOBAL total_t *)RANGE(dst))[GROUP] = total;
    else
        store_result(RANGE(dst), row, total, row * p.index_step);
}
