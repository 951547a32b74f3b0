/* Histogram of TYPE: each group counts in local memory, and adds its counts to dst at the end. */
#include "bin.h"

#define BY_VALUE HISTOGRAM_BY_VALUE(SIZE_OF(TYPE))

#define LONGEST_RUN 32
#define BATCH (SIZE_OF(TYPE) == 8 ? 2 : 4)

typedef struct tally {
    ferry_local_bytes own_copy;
    FERRY_GLOBAL const uint64_t *edges;
    uint32_t first_bin;
    histogram_params p;
} tally, visitor;

/* What is not this group's to count goes to a spare slot, which is cheaper than a branch. */
FERRY_INLINE void count_in(const tally *t, uint32_t bin)
{
    uint32_t slot = BY_VALUE ? bin : ferry_min(bin - t->first_bin, t->p.slice_bins);
    ferry_atomic_add((FERRY_LOCAL_PTR(uint32_t))(t->own_copy + slot * t->p.slot_bytes), 1U);
}

/* One branch decides whether any of a batch needs the table of edges. */
FERRY_INLINE void count_batch(const tally *t, const uint32_t *words)
{
    uint32_t bins[BATCH];
    float errors[BATCH] = {0}, worst = 0;
    FERRY_UNROLL
    for (uint32_t i = 0; i < BATCH; i++) {
        value_t value = ELEMENT(TYPE, words, i);
        bins[i] =
            BY_VALUE ? (uint32_t)get_bits(words, i, 1) : estimate_bin(value, t->p.rule, &errors[i]);
        worst = fmax(worst, fabs(errors[i]));
    }
    if (!BY_VALUE && worst > t->p.rule.trusted) {
        FERRY_UNROLL
        for (uint32_t i = 0; i < BATCH; i++)
            bins[i] = settle_bin(bins[i], errors[i], ELEMENT(TYPE, words, i), t->p.rule, t->edges);
    }
    FERRY_UNROLL
    for (uint32_t i = 0; i < BATCH; i++)
        count_in(t, bins[i]);
}

FERRY_INLINE void visit_chunk(const tally *t, const uint32_t *words)
{
#if SIZE_OF(TYPE) == 2 && !IS_FLOAT(TYPE)
    /* So many to a byte, they cannot afford the estimate's instructions. */
    histogram_rule rule = t->p.rule;
    if (rule.multiplier) {
        FERRY_UNROLL
        for (uint32_t i = 0; i < 8; i++) {
            uint32_t distance = (uint32_t)ELEMENT(TYPE, words, i) - (uint32_t)rule.least;
            uint32_t bin = (uint32_t)(((uint64_t)distance * rule.multiplier + rule.addend) >> 32);
            count_in(t, distance <= (uint32_t)(rule.most - rule.least) ? bin : NO_BIN);
        }
        return;
    }
#endif
    FERRY_UNROLL
    for (uint32_t w = 0; w < 4; w += BATCH * SIZE_OF(TYPE) / 4)
        count_batch(t, words + w);
}

#include "../chunks.h"

/* Rotating the copies keeps neighbouring slots in different banks. */
FERRY_INLINE uint32_t copy_at(uint32_t slot, uint32_t copy, uint32_t copies)
{
    return slot * copies + ((copy + slot) & (copies - 1));
}

FERRY_INLINE void add_to_bin(ferry_global_bytes dst, uint32_t bin, uint32_t total)
{
    if (total > 0 && bin != NO_BIN)
        ferry_counter_add((FERRY_GLOBAL uint64_t *)dst + bin, total);
}

/* Each value's first two copies hold its total and its bin. Neighbours of one bin are added up
 * here, since the device makes additions to one counter in dst wait for each other. */
FERRY_INLINE void add_runs(ferry_global_bytes dst, FERRY_LOCAL_PTR(uint32_t) counts,
                           uint32_t copies)
{
    for (uint32_t value = RANK; value < 256; value += ITEMS) {
        uint32_t bin = counts[copy_at(value, 1, copies)], total = 0, next = value;
        if (value % LONGEST_RUN != 0 && counts[copy_at(value - 1, 1, copies)] == bin)
            continue;
        do
            total += counts[copy_at(next++, 0, copies)];
        while (next % LONGEST_RUN != 0 && counts[copy_at(next, 1, copies)] == bin);
        add_to_bin(dst, bin, total);
    }
}

FERRY_KERNEL void FERRY_GROUP_LIMIT(1024)
    ferry_histogram_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(edges),
                        histogram_params p, ferry_local_arg space)
{
    FERRY_LOCAL_PTR(uint32_t) counts = ferry_local_ptr(uint32_t, space);
    uint32_t copies = p.slot_bytes / 4;
    uint32_t part = GROUP / p.slices, parts = p.parts;
    tally t = {(ferry_local_bytes)(counts + (RANK & (copies - 1))),
               (FERRY_GLOBAL const uint64_t *)RANGE(edges), GROUP % p.slices * p.slice_bins, p};
    for (uint32_t i = RANK; i < (p.slice_bins + !BY_VALUE) * copies; i += ITEMS)
        counts[i] = 0;
    ferry_barrier();

    chunked array = cut_into_chunks(RANGE(src), p.count);
    uint64_t batch = CHUNKS_IN_FLIGHT * ITEMS;
    visit_chunks(&t, array, part * batch, array.chunk_count, parts * batch);
    for (uint32_t i = RANK; part == 0 && i < array.loose_count; i += ITEMS) {
        value_t value = WIDENED(TYPE, loose_element(array, i));
        count_in(&t, BY_VALUE ? (uint8_t)value : bin_of(value, p.rule, t.edges));
    }
    ferry_barrier();

    for (uint32_t slot = RANK; slot < p.slice_bins; slot += ITEMS) {
        uint32_t total = 0;
        for (uint32_t copy = 0; copy < copies; copy++)
            total += counts[copy_at(slot, copy, copies)];
        if (BY_VALUE) {
            counts[copy_at(slot, 0, copies)] = total;
            counts[copy_at(slot, 1, copies)] = bin_of(FROM_BITS(TYPE, slot), p.rule, t.edges);
        } else {
            add_to_bin(RANGE(dst), t.first_bin + slot, total);
        }
    }
#if BY_VALUE
    ferry_barrier();
    add_runs(RANGE(dst), counts, copies);
#endif
}
