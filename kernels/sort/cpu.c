/* A processor's form of counting, scattering and finishing, as `step` says. A chunk is one tile. */
#include "lists.h"

#define RADIX (1 << SORT_STABLE_BITS)

FERRY_INLINE void count_tile(memory m, const sort_params *p, uint32_t chunk)
{
    uint32_t at = TABLE(uint32_t, job_of_chunk)[chunk];
    sort_job job = jobs_of(m, p, p->level)[at];
    tile t = tile_of(p, job, job.first_tile + chunk - job.first_chunk);
    FERRY_GLOBAL const key_bits *keys = arrays_on(m, p, job.side, job.first + t.first).keys;
    FERRY_GLOBAL uint32_t *counts = counts_of(m, p, t.index);
    ordinal least = LAST_ORDINAL, greatest = 0;
    uint32_t shift = shift_of(p, job);
    for (uint32_t digit = 0; digit < 1U << p->bits; digit++)
        counts[digit] = 0;
    for (uint32_t i = 0; i < t.count; i++) {
        ordinal key = ordinal_of(&p->order, keys[i], (ordinal)job.low);
        least = ferry_min(least, key);
        greatest = ferry_max(greatest, key);
        counts[key >> shift]++;
    }
    for (uint32_t digit = 0; digit < 1U << p->bits; digit++)
        TABLE(uint32_t, bases)[((uint64_t)chunk << p->bits) + digit] = counts[digit];
    TABLE(uint32_t, job_of_tile)[t.index] = at;
    TABLE(uint64_t, extremes)[2 * chunk] = least;
    TABLE(uint64_t, extremes)[2 * chunk + 1] = greatest;
}

FERRY_INLINE void scatter_tile(memory m, const sort_params *p, tile t,
                               FERRY_LOCAL_PTR(uint64_t) next)
{
    if (t.job.stays)
        return;
    arrays from = arrays_on(m, p, t.job.side, t.job.first + t.first);
    arrays to = arrays_on(m, p, side_after(t.job.side), t.job.first);
    bool has_indices = p->has_indices && t.job.side == SORT_SOURCE;
    uint32_t shift = shift_of(p, t.job), count;
    for (uint32_t digit = 0; digit < 1U << p->bits; digit++)
        next[digit] = place_of_digit(m, p, t, digit, &count);
    for (uint32_t i = 0; i < t.count; i++) {
        key_bits bits = from.keys[i];
        uint64_t place = next[ordinal_of(&p->order, bits, (ordinal)t.job.low) >> shift]++;
        to.keys[place] = bits;
        FERRY_NO_UNROLL
        for (uint32_t column = 0; column < (VALUE ? p->columns : 0); column++)
            to.values[place * p->columns + column] = has_indices
                                                         ? unit_of_index(t.first + i, column)
                                                         : from.values[i * p->columns + column];
    }
}

typedef FERRY_LOCAL_PTR(uint16_t) local_halves;

FERRY_INLINE void sort_by_digit(local_halves to, local_halves from, uint32_t count,
                                FERRY_LOCAL_PTR(uint64_t) keys, uint32_t shift,
                                FERRY_LOCAL_PTR(uint32_t) next)
{
    for (uint32_t digit = 0; digit < RADIX; digit++)
        next[digit] = 0;
    for (uint32_t i = 0; i < count; i++)
        next[keys[i] >> shift & (RADIX - 1)]++;
    for (uint32_t digit = 0, sum = 0; digit < RADIX; digit++) {
        sum += next[digit];
        next[digit] = sum - next[digit];
    }
    for (uint32_t i = 0; i < count; i++)
        to[next[keys[from[i]] >> shift & (RADIX - 1)]++] = from[i];
}

/* Sorts the keys' places from the lowest digit up, and then moves each column through `slots`. */
FERRY_INLINE void sort_batch(const sort_params *p, batch b, FERRY_LOCAL_PTR(uint64_t) slots)
{
    FERRY_LOCAL_PTR(uint32_t) next = (FERRY_LOCAL_PTR(uint32_t))(slots + p->batch);
    local_halves order = (local_halves)(next + RADIX), spare = order + p->batch;
    uint64_t differing = 0, first = ordinal_of(&p->order, b.from.keys[0], 0);
    for (uint32_t i = 0; i < b.count; i++) {
        slots[i] = ordinal_of(&p->order, b.from.keys[i], 0);
        differing |= slots[i] ^ first;
        order[i] = (uint16_t)i;
    }
    while (differing) {
        uint32_t shift = width_of(differing & (0 - differing)) - 1;
        differing &= ~((uint64_t)(RADIX - 1) << shift);
        local_halves sorted = spare;
        sort_by_digit(sorted, order, b.count, slots, shift, next);
        spare = order;
        order = sorted;
    }
    for (uint32_t i = 0; i < b.wanted; i++)
        slots[i] = b.from.keys[order[i]];
    for (uint32_t i = 0; i < (p->has_dst ? b.wanted : 0); i++)
        b.to.keys[i] = (key_bits)slots[i];
    for (uint32_t column = 0; column < (VALUE ? p->columns : 0); column++) {
        for (uint32_t i = 0; i < b.wanted; i++)
            slots[i] = b.has_indices ? unit_of_index(b.first_index + order[i], column)
                                     : b.from.values[order[i] * p->columns + column];
        for (uint32_t i = 0; i < b.wanted; i++)
            b.to.values[i * p->columns + column] = (unit)slots[i];
    }
}

FERRY_KERNEL void ferry_sort_cpu(SORT_PARAMS, ferry_local_arg space)
{
    memory m = MEMORY;
    uint64_t count = p.step == SORT_FINISH ? batch_count(m, &p) : LISTED(levels[p.level].tiles);
    for (uint64_t index = GROUP; index < count; index += p.groups) {
        if (p.step == SORT_COUNT)
            count_tile(m, &p, (uint32_t)index);
        else if (p.step == SORT_SCATTER)
            scatter_tile(m, &p, tile_at(m, &p, (uint32_t)index), ferry_local_ptr(uint64_t, space));
        else
            sort_batch(&p, batch_at(m, &p, index), ferry_local_ptr(uint64_t, space));
    }
}
