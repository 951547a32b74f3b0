/* Histogram of TYPE: each group counts in local memory, and adds its counts to dst at the end.
 * Neighbours go to different copies of the counts, so that equal values do not wait in line. */
#include "bin.h"

#define BY_VALUE HISTOGRAM_BY_VALUE(SIZE_OF(TYPE))
#define COPIES CPU_HISTOGRAM_COPIES
#define BLOCK 256
#define DOUBTFUL UINT32_MAX

typedef TYPE_OF(TYPE) src_t;
typedef FERRY_GLOBAL const uint64_t *edges_ptr;
typedef FERRY_LOCAL_PTR(uint32_t) counts_ptr;

/* A look at the edges would keep the loop from being vectorised, so the few values that need one
 * come after. */
FERRY_INLINE void find_slots(uint32_t *slots, FERRY_GLOBAL const src_t *from, uint64_t count,
                             uint32_t first_bin, edges_ptr edges, cpu_histogram_params p)
{
    uint32_t doubts = 0;
    FERRY_WIDE_LOOP
    for (uint64_t i = 0; i < count; i++) {
        float error;
        uint32_t bin = estimate_bin(WIDENED(TYPE, from[i]), p.rule, &error);
        bool is_sure = bin == NO_BIN || fabs(error) <= p.rule.trusted;
        slots[i] = is_sure ? ferry_min(bin - first_bin, p.slice_bins) : DOUBTFUL;
        doubts += !is_sure;
    }
    for (uint64_t i = 0; doubts > 0; i++) {
        if (slots[i] == DOUBTFUL) {
            uint32_t slot = bin_of(WIDENED(TYPE, from[i]), p.rule, edges) - first_bin;
            slots[i] = ferry_min(slot, p.slice_bins);
            doubts--;
        }
    }
}

#define COUNT_SLOTS(counts, copy_step, slots, count)        \
    {                                                       \
        uint64_t i = 0;                                     \
        FERRY_PLAIN_LOOP                                    \
        for (; i + COPIES <= (count); i += COPIES) {        \
            FERRY_UNROLL                                    \
            for (uint64_t c = 0; c < COPIES; c++)           \
                (counts + c * (copy_step))[slots[i + c]]++; \
        }                                                   \
        FERRY_PLAIN_LOOP                                    \
        for (; i < (count); i++)                            \
            counts[slots[i]]++;                             \
    }

FERRY_KERNEL void ferry_histogram_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(edges),
                                      cpu_histogram_params p, ferry_local_arg space)
{
    counts_ptr counts = ferry_local_ptr(uint32_t, space);
    for (uint32_t i = 0; i < p.copies * p.copy_slots; i++)
        counts[i] = 0;

    edges_ptr edges = (edges_ptr)RANGE(edges);
    uint32_t first_bin = (uint64_t)GROUP % p.slices * p.slice_bins;
    uint64_t first = (uint64_t)GROUP / p.slices * p.group_count;
    uint64_t count = ferry_min(p.group_count, p.count - first);
    uint64_t copy_step = p.copies > 1 ? p.copy_slots : 0;
    FERRY_GLOBAL const src_t *from = (FERRY_GLOBAL const src_t *)RANGE(src) + first;
#if BY_VALUE
    COUNT_SLOTS(counts, copy_step, ((ferry_global_const_bytes)from), count)
#else
    for (uint64_t at = 0; at < count; at += BLOCK) {
        uint32_t slots[BLOCK];
        uint64_t block = ferry_min(count - at, BLOCK);
        find_slots(slots, from + at, block, first_bin, edges, p);
        COUNT_SLOTS(counts, copy_step, slots, block)
    }
#endif

    FERRY_PLAIN_LOOP
    for (uint32_t slot = 0; slot < p.slice_bins; slot++) {
        uint32_t total = 0;
        FERRY_PLAIN_LOOP
        for (uint32_t copy = 0; copy < p.copies; copy++)
            total += counts[copy * p.copy_slots + slot];
        uint32_t bin = BY_VALUE ? bin_of(FROM_BITS(TYPE, slot), p.rule, edges) : first_bin + slot;
        if (total > 0 && bin != NO_BIN)
            ferry_counter_add((FERRY_GLOBAL uint64_t *)RANGE(dst) + bin, total);
    }
}
