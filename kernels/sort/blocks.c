/* The first `keep` keys of a row lie in the `keep` blocks whose own first keys come first, or in
 * the row's last, partial block. One pass finds each block's least ordinal, and when those have
 * been sorted, another gathers the chosen blocks. Each row has `groups` groups. */
#include "keys.h"

#define IN_FLIGHT 8

/* A team of lanes reads a block. */
FERRY_INLINE void find_least(FERRY_GLOBAL key_bits *to, FERRY_GLOBAL const key_bits *keys,
                             const sort_params *p, uint32_t piece)
{
    uint32_t team = p->tile, member = RANK & (team - 1);
    uint64_t block = ((uint64_t)piece * ITEMS + RANK) >> (width_of(team) - 1);
    bool exists = block < p->count;
    ordinal least = LAST_ORDINAL, held[IN_FLIGHT];
    keys += block * p->share;
    FERRY_NO_UNROLL
    for (uint32_t at = member; exists && at < p->share; at += IN_FLIGHT * team) {
        FERRY_UNROLL
        for (uint32_t k = 0; k < IN_FLIGHT; k++)
            held[k] = keys[at + k * team];
        FERRY_UNROLL
        for (uint32_t k = 0; k < IN_FLIGHT; k++)
            least = ferry_min(least, ordinal_of(&p->order, held[k], 0));
    }
    FERRY_UNROLL
    for (uint32_t mask = 1; mask < FERRY_LANES; mask *= 2) {
        ordinal other = ORDINAL_OP(ferry_lane_shuffle_xor)(least, mask);
        least = mask < team ? ferry_min(least, other) : least;
    }
    if (exists && member == 0)
        to[block] = (key_bits)least;
}

FERRY_INLINE void gather(arrays to, arrays from, FERRY_GLOBAL const uint32_t *chosen,
                         const sort_params *p, uint32_t piece)
{
    uint64_t first = (uint64_t)piece * ITEMS * IN_FLIGHT;
    uint32_t shift = width_of(p->share) - 1;
    for (uint64_t at = first + RANK; at < ferry_min(first + ITEMS * IN_FLIGHT, p->count);
         at += ITEMS) {
        uint64_t block = at >> shift < p->keep ? chosen[at >> shift] : p->length >> shift;
        uint64_t index = block << shift | (at & (p->share - 1));
        to.keys[at] = from.keys[index];
        for (uint32_t column = 0; column < (VALUE ? p->columns : 0); column++)
            to.values[at * p->columns + column] = p->has_indices
                                                      ? unit_of_index(index, column)
                                                      : from.values[index * p->columns + column];
    }
}

/* `count` is a row's results, `tile` a team's lanes, and scratch has the chosen blocks. */
FERRY_KERNEL void ferry_sort_blocks(SORT_PARAMS)
{
    memory m = MEMORY;
    uint32_t row = GROUP / p.groups, piece = GROUP % p.groups;
    arrays to = arrays_from(m.dst, &p, row * p.count),
           from = arrays_from(m.src, &p, row * p.length);
    if (p.step == SORT_GATHER)
        gather(to, from, (FERRY_GLOBAL const uint32_t *)m.scratch + row * p.keep, &p, piece);
    else
        find_least(to.keys, from.keys, &p, piece);
}
