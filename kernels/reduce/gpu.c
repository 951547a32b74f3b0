/* Reduces a piece of a row in each group, by an operation that commutes. A float's order depends
 * only on its place in the row. */
#include "fold_vector.h"
#include "runs.h"

/* For an index, an item keeps its best vector, and looks into that only at the end. */
typedef struct {
    total_t total;
    vector best;
} item_state;

FERRY_INLINE void take_vector(item_state *own, const operands *from, const vector *loaded,
                              uint32_t at)
{
    total_t next = fold_vector(loaded, from);
#if IS_ARG
    if (own->total.index == NO_INDEX || BEATS(next.value, own->total.value)) {
        own->total = next;
        own->best = *loaded;
    }
#else
    own->total = combine(own->total, next);
#endif
}

DEFINE_VISITS(fold_vectors, item_state *, take_vector)

FERRY_INLINE total_t total_of_item(item_state *own, const operands *from)
{
#if IS_ARG
    if (own->total.index != NO_INDEX) {
        part_t part = begin_part(0);
        own->best.first = own->total.index;
        FERRY_UNROLL
        for (uint32_t v = 0; v < WIDTH; v++)
            part = add_to_part(part, value_in(&own->best, from, v), v);
        return total_of_part(part, own->total.index, 1);
    }
#endif
    return own->total;
}

/* A partly filled run would add +0 to a sum of -0. Groups are multiples of 32. */
#if FERRY_LANES <= 32
#define SHARERS FERRY_LANES

FERRY_INLINE total_t fold_lanes(total_t total)
{
#if IS_ARG
    value_t best = JOIN(ferry_lane_reduce_, WIDE_OF(TYPE))(VALUE_OP, total.value);
    index_t index = ORDER_OF(total.value) == ORDER_OF(best) ? total.index : NO_INDEX;
    return total_of(best, INDEX_BYTES == 4 ? ferry_lane_reduce_u32(MIN, (uint32_t)index)
                                           : ferry_lane_reduce_u64(MIN, index));
#else
    return JOIN(ferry_lane_reduce_, WIDE_OF(DST))(OP, total);
#endif
}
#else
#define SHARERS 1
#define fold_lanes(total) (total)
#endif

FERRY_INLINE total_t fold_piece(const operands *from, uint64_t first, uint32_t count)
{
    item_state own = {NEUTRAL};
    uint32_t head = 0;
#if IS_PLAIN && !IS_ROUNDED
    head = (16 - ferry_skew(from->at[0] + first * SIZE_OF(TYPE), 16)) % 16 / SIZE_OF(TYPE);
    head = ferry_min(head, count);
#endif
    uint32_t vectors = (count - head) / WIDTH;
    fold_vectors(&own, from, first + head, vectors);
    total_t total = total_of_item(&own, from);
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
    total = fold_lanes(total);
    if (RANK % SHARERS == 0)
        scratch[RANK / SHARERS] = total;
    ferry_barrier();
    uint32_t parts = (ITEMS + SHARERS - 1) / SHARERS;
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
