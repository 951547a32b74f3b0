/* Keeps a very few of each short row, which a run of lanes takes. A lane knows the first of its own
 * column of keys. When that is taken, all the lanes look through the column for the next. */
#include "keys.h"

typedef struct {
    ordinal key;
    uint32_t at;
} entry;

FERRY_INLINE entry first_of_lanes(entry own)
{
    entry first = {ORDINAL_OP(ferry_lane_reduce)(FERRY_OP_MIN, own.key), 0};
    first.at = ferry_lane_reduce_u32(FERRY_OP_MIN, own.key == first.key ? own.at : UINT32_MAX);
    return first;
}

FERRY_INLINE entry first_of_column(FERRY_GLOBAL const key_bits *keys, const sort_params *p,
                                   uint32_t lane)
{
    entry first = {LAST_ORDINAL, lane};
#pragma unroll 8
    for (uint32_t at = lane; at < (uint32_t)p->length; at += FERRY_LANES) {
        ordinal key = ordinal_of(&p->order, keys[at], 0);
        first.at = key < first.key ? at : first.at;
        first.key = ferry_min(key, first.key);
    }
    return first;
}

FERRY_INLINE entry next_in_column(FERRY_GLOBAL const key_bits *keys, const sort_params *p,
                                  uint32_t lane, entry taken)
{
    uint32_t at = lane * FERRY_LANES + taken.at % FERRY_LANES;
    ordinal key = ordinal_of(&p->order, keys[at < (uint32_t)p->length ? at : 0], 0);
    bool is_left = at < (uint32_t)p->length && precedes(taken.key, taken.at, key, at);
    entry own = {is_left ? key : LAST_ORDINAL, is_left ? at : UINT32_MAX};
    return first_of_lanes(own);
}

/* A row has from FERRY_LANES keys to the square of that. */
FERRY_KERNEL void ferry_sort_firsts(SORT_PARAMS)
{
    memory m = MEMORY;
    uint64_t row = (uint64_t)GROUP * (ITEMS / FERRY_LANES) + RANK / FERRY_LANES;
    if (row >= p.segments)
        return;
    arrays from = arrays_from(m.src, &p, row * p.length), to = arrays_from(m.dst, &p, row * p.keep);
    uint32_t lane = RANK % FERRY_LANES, keep = (uint32_t)p.keep, chosen = 0;
    entry own = first_of_column(from.keys, &p, lane);
    for (uint32_t place = 0; place < keep; place++) {
        entry taken = first_of_lanes(own), next = next_in_column(from.keys, &p, lane, taken);
        chosen = lane == place ? taken.at : chosen;
        if (own.at == taken.at)
            own = next;
    }
    if (lane >= keep)
        return;
    if (p.has_dst)
        to.keys[lane] = from.keys[chosen];
    for (uint32_t column = 0; column < (VALUE ? p.columns : 0); column++)
        to.values[lane * p.columns + column] = p.has_indices
                                                   ? unit_of_index(chosen, column)
                                                   : from.values[chosen * p.columns + column];
}
