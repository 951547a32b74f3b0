/* Reduces or, with SCANS, scans a tile of segments of neighbouring elements. A segment that began
 * in an earlier tile goes on from the totals that a first pass left. No group waits for another. */
#include "fold.h"
#include "tiles.h"

/* combine for a total that is never a NaN minimum or maximum, which one instruction can do. */
FERRY_INLINE total_t add_to(total_t total, total_t value)
{
#if (OP == MIN || OP == MAX) && !defined(FERRY_FLUSHES_DENORMALS)
    return OP == MIN ? ferry_min(total, value) : ferry_max(total, value);
#else
    return combine(total, value);
#endif
}

/* A float's totals are kept in levels, each of which takes FAN of the one below. */
#define FAN 64
#define LEVELS 4

typedef struct {
    total_t levels[LEVELS];
    uint64_t count;
} ladder;

FERRY_INLINE void begin_ladder(ladder *totals)
{
    totals->count = 0;
    FERRY_UNROLL
    for (uint32_t l = 0; l < LEVELS; l++)
        totals->levels[l] = NEUTRAL;
}

FERRY_INLINE total_t with_ladder(const ladder *totals, total_t total)
{
    FERRY_UNROLL
    for (uint32_t l = 0; l < LEVELS; l++)
        total = add_to(totals->levels[l], total);
    return total;
}

FERRY_INLINE void climb(ladder *totals, total_t total)
{
    uint64_t count = ++totals->count;
    totals->levels[0] = add_to(totals->levels[0], total);
    FERRY_UNROLL
    for (uint32_t l = 0; l + 1 < LEVELS && count % FAN == 0; l++, count /= FAN) {
        totals->levels[l + 1] = add_to(totals->levels[l + 1], totals->levels[l]);
        totals->levels[l] = NEUTRAL;
    }
}

#if SCANS && IS_ROUNDED

/* A step's elements are summed among themselves, so that the running total waits for only one of
 * them. The levels stay apart, as runs.h says. */
#define STEP 8

FERRY_INLINE void scan_step(ladder *totals, ferry_global_bytes dst, const operands *from,
                            uint64_t first, uint32_t count, total_t carry, bool is_exclusive)
{
    total_t sums[STEP + 1];
    sums[0] = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t i = 0; i < STEP; i++)
        sums[i + 1] = i < count ? sums[i] + total_at(from, first + i) : sums[i];
    FERRY_UNROLL
    for (uint32_t i = 0; i < STEP; i++)
        if (dst && i < count)
            store_result(dst, first + i, carry + with_ladder(totals, sums[i + !is_exclusive]), 0);
    climb(totals, sums[STEP]);
}

FERRY_INLINE total_t scan_range(ferry_global_bytes dst, const operands *from, uint64_t first,
                                uint64_t end, total_t carry, bool is_exclusive)
{
    ladder totals;
    begin_ladder(&totals);
    FERRY_PLAIN_LOOP
    for (; first + STEP <= end; first += STEP)
        scan_step(&totals, dst, from, first, STEP, carry, is_exclusive);
    scan_step(&totals, dst, from, first, (uint32_t)(end - first), carry, is_exclusive);
    return with_ladder(&totals, NEUTRAL);
}

#define fold_range(from, first, end) scan_range(0, from, first, end, NEUTRAL, false)

#else

FERRY_INLINE void scan_range(ferry_global_bytes dst, const operands *from, uint64_t first,
                             uint64_t end, total_t total, bool is_exclusive)
{
    FERRY_SCALAR_LOOP
    for (uint64_t i = first; i < end; i++) {
        total_t before = total;
        total = add_to(total, total_at(from, i));
        store_result(dst, i, is_exclusive ? before : total, 0);
    }
}

#if IS_ARG

#define BLOCK 256

/* Few blocks hold a new record, and the test for one is a loop of vectors. */
FERRY_INLINE total_t fold_range(const operands *from, uint64_t first, uint64_t end)
{
    total_t total = NEUTRAL;
    for (; first < end; first += BLOCK) {
        uint64_t stop = ferry_min(first + BLOCK, end);
        uint32_t has_record = total.index == NO_INDEX;
        if (!has_record)
            for (uint64_t at = first; at < stop; at++)
                has_record |= BEATS(value_at(from, at), total.value);
        for (uint64_t at = first; has_record && at < stop; at++)
            total = add_to(total, total_at(from, at));
    }
    return total;
}

#elif IS_FLOAT(TYPE) && OP <= MAX

/* A compiler may not reorder floats, so the lanes of its vectors are spelt out. */
#define LANES 32
#define BLOCK (FAN * LANES)

FERRY_INLINE total_t fold_block(const operands *from, uint64_t at, uint64_t end)
{
    total_t lanes[LANES], total = NEUTRAL;
    if (at + LANES <= end) {
        for (uint32_t lane = 0; lane < LANES; lane++)
            lanes[lane] = NEUTRAL;
        for (; at + LANES <= end; at += LANES)
            for (uint64_t lane = 0; lane < LANES; lane++)
                lanes[lane] = add_to(lanes[lane], total_at(from, at + lane));
        FERRY_UNROLL
        for (uint32_t width = LANES / 2; width > 0; width /= 2) {
            FERRY_UNROLL
            for (uint32_t lane = 0; lane < width; lane++)
                lanes[lane] = add_to(lanes[lane], lanes[lane + width]);
        }
        total = lanes[0];
    }
    for (; at < end; at++)
        total = add_to(total, total_at(from, at));
    return total;
}

#else

/* So many of the narrowest elements can be summed in 32 bits. */
#define BLOCK 32768

FERRY_INLINE total_t fold_block(const operands *from, uint64_t at, uint64_t end)
{
#if OP <= MAX
    /* The narrower the total, the more of them a vector holds. */
#if OP != SUM || SIZE_OF(TYPE) == SIZE_OF(DST)
    typedef TYPE_OF(TYPE) block_t;
#else
    typedef WIDE_TYPE_OF(SHORT_TOTAL) block_t;
#endif
    block_t total = (block_t)value_at(from, at++);
    for (; at < end; at++)
        total = (block_t)add_to(total, value_at(from, at));
#else
    total_t total = NEUTRAL;
    for (; at < end; at++)
        total = add_to(total, total_at(from, at));
#endif
    return total;
}

#endif

#if !IS_ARG
FERRY_INLINE total_t fold_range(const operands *from, uint64_t first, uint64_t end)
{
    if (end - first <= BLOCK)
        return first < end ? fold_block(from, first, end) : NEUTRAL;
    ladder totals;
    begin_ladder(&totals);
    total_t total = NEUTRAL;
    for (uint64_t at = first; at < end; at += BLOCK) {
        total_t block = fold_block(from, at, ferry_min(at + BLOCK, end));
        if (IS_ROUNDED)
            climb(&totals, block);
        else
            total = add_to(total, block);
    }
    return IS_ROUNDED ? with_ladder(&totals, NEUTRAL) : total;
}
#endif

#endif

FERRY_KERNEL void ferry_reduce_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(offsets), RANGE_IN(cuts),
                                   RANGE_OUT(tails) OPERAND_PARAMS, cpu_fold_params p)
{
    DECLARE_OPERANDS
    segment_list list = {p.shape, RANGE(offsets), (FERRY_GLOBAL const uint64_t *)RANGE(cuts)};
    FERRY_GLOBAL total_t *tails = (FERRY_GLOBAL total_t *)RANGE(tails);
    tile_span span = span_of(&list, GROUP);
    /* The first pass takes the last part of the tile, and a scan takes that too. */
    uint64_t segment = p.stores_tails ? span.end_segment : span.first_segment;
    uint64_t start = first_element(&list, segment),
             parts_end = span.end_segment + (SCANS || p.stores_tails);
    total_t carry = NEUTRAL;
    for (uint32_t tile = tile_of_start(&list, GROUP, span, start); !p.stores_tails && tile < GROUP;
         tile++)
        carry = add_to(carry, tails[tile]);
    for (; segment < parts_end; segment++) {
        uint64_t next = segment < span.end_segment ? first_element(&list, segment + 1) : span.end;
        uint64_t first = ferry_clamp(start, span.first, span.end),
                 end = ferry_clamp(next, first, span.end);
        if (!SCANS || p.stores_tails) {
            total_t total = add_to(carry, fold_range(&from, first, end));
            if (p.stores_tails)
                tails[GROUP] = total;
            else
                store_result(RANGE(dst), segment, start < next ? total : EMPTY, start);
        } else if (p.shape.is_exclusive) {
            scan_range(RANGE(dst), &from, first, end, carry, true);
            if (start == first && first < end)
                store_result(RANGE(dst), first, EMPTY, 0);
        } else {
            scan_range(RANGE(dst), &from, first, end, carry, false);
        }
        start = next;
        carry = NEUTRAL;
    }
}
