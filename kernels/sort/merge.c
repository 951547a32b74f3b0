/* Merges sorted runs of `length` keys, SORT_WAYS at a time. An item takes one key, and searches the
 * other runs side by side for its rank. */
#include "keys.h"

FERRY_KERNEL void ferry_sort_merge(SORT_PARAMS)
{
    memory m = MEMORY;
    uint32_t at = GROUP * ITEMS + RANK, count = (uint32_t)p.count, length = (uint32_t)p.length;
    if (at >= count)
        return;
    key_bits bits = m.src.keys[at];
    ordinal key = ordinal_of(&p.order, bits, 0);
    uint32_t run = at / length, first = run / SORT_WAYS * SORT_WAYS * length, ends[SORT_WAYS - 1];
    uint32_t place = first + at % length;
    FERRY_UNROLL
    for (uint32_t way = 0; way < SORT_WAYS - 1; way++) {
        ends[way] = first + (run + 1 + way) % SORT_WAYS * length;
        place -= ends[way];
    }
    for (uint32_t left = length + 1; left > 1; left -= left / 2) {
        FERRY_UNROLL
        for (uint32_t way = 0; way < SORT_WAYS - 1; way++) {
            uint32_t probe = ends[way] + left / 2 - 1;
            ordinal other = ordinal_of(&p.order, m.src.keys[ferry_min(probe, count - 1)], 0);
            ends[way] += probe < count && precedes(other, probe, key, at) ? left / 2 : 0;
        }
    }
    FERRY_UNROLL
    for (uint32_t way = 0; way < SORT_WAYS - 1; way++)
        place += ends[way];
    if (p.keep && place >= p.keep)
        return;
    if (p.has_dst)
        m.dst.keys[place] = bits;
    for (uint32_t column = 0; column < (VALUE ? p.columns : 0); column++)
        m.dst.values[place * p.columns + column] = m.src.values[at * p.columns + column];
}
