/* What reducing and scanning segments of neighbouring elements share. A tile waits in local memory,
 * and each item folds a stretch of it in order. A head is where a segment begins. */
#ifndef FERRY_KERNELS_REDUCE_SEGMENTS_H
#define FERRY_KERNELS_REDUCE_SEGMENTS_H

#include "runs.h"
#include "staged.h"
#include "tiles.h"

#define ORDER_MATTERS (IS_ROUNDED || OP == CUSTOM)

typedef struct {
    const operands *from;
    const segment_list *list;
    uint64_t start; /* the first element of the segment that is open as the tile begins */
    uint32_t stretch;
} job;

FERRY_INLINE staged_values place_tile(ferry_local_bytes memory, const operands *from,
                                      tile_span span)
{
    uint32_t first = first_place(from, span.first, ORDER_MATTERS);
    staged_values s = {memory, span.first - first, first,
                       first + (uint32_t)(span.end - span.first)};
    return s;
}

FERRY_INLINE uint32_t place_of(staged_values s, uint64_t element)
{
    return ferry_clamp((uint32_t)(element - s.base), s.first, s.end);
}

typedef struct {
    local_totals near, far, seen;
    FERRY_LOCAL_PTR(uint32_t) runs_heads; /* a word for each run's items, and one for the runs */
    FERRY_LOCAL_PTR(uint32_t) heads;      /* the kernel's own */
} tile_state;

FERRY_INLINE void prefetch_ahead(const operands *from, const segment_list *list, tile_span span,
                                 segments_params p)
{
    prefetch_values(from, span.first + p.chain.ahead, (uint32_t)(span.end - span.first),
                    p.shape.elements);
    prefetch_elements(list->offsets, p.shape.offset_bytes, span.first_segment + p.segments_ahead,
                      (uint32_t)(span.end_segment - span.first_segment), p.shape.segments);
}

/* The heads may be marked after the next barrier. */
FERRY_INLINE tile_state begin_tile(ferry_local_bytes memory, segments_params p)
{
    tile_state t;
    t.near = (local_totals)(memory + p.scratch_offset);
    t.far = t.near + RUNS * RUN_ITEMS;
    t.seen = t.far + 2 * RUNS;
    t.runs_heads = (FERRY_LOCAL_PTR(uint32_t))(memory + p.heads_offset);
    t.heads = t.runs_heads + RUNS + 1;
    FERRY_NO_UNROLL
    for (uint32_t at = RANK; at < p.head_words; at += ITEMS)
        t.runs_heads[at] = 0;
    return t;
}

#define ENDS_IN_FLIGHT 4

/* The including kernel defines this, for the place where the tile's segment `n` ends. */
FERRY_INLINE void mark_end(const tile_state *t, staged_values s, uint32_t n, uint32_t place);

FERRY_INLINE void mark_ends(const tile_state *t, staged_values s, const segment_list *list,
                            tile_span span)
{
    uint32_t count = (uint32_t)(span.end_segment - span.first_segment);
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < count; n += ENDS_IN_FLIGHT * ITEMS) {
        uint32_t ends[ENDS_IN_FLIGHT];
        load_ends(ends, list, span.first_segment + 1, n, ITEMS, count, ENDS_IN_FLIGHT);
        FERRY_UNROLL
        for (uint32_t k = 0; k < ENDS_IN_FLIGHT && n + k * ITEMS < count; k++)
            mark_end(t, s, n + k * ITEMS, place_of(s, ends[k]));
    }
}

/* The last of the bits below `end`, or 0. */
FERRY_INLINE uint32_t last_bit_below(uint32_t bits, uint32_t end)
{
    return 31 - ferry_clz((bits & ((1U << end) - 1)) | 1);
}

#if OP == CUSTOM
#define UNROLL_IF_SMALL FERRY_NO_UNROLL
#else
#define UNROLL_IF_SMALL FERRY_UNROLL
#endif

/* Sets `near` for each item, and `far` for each run: what lies before it of its first segment.
 * `own` is the total of the item's last segment. */
FERRY_INLINE void fold_items(const tile_state *t, total_t own, bool has_head)
{
    uint32_t run = RANK / RUN_ITEMS;
    t->near[RANK] = own;
    if (has_head)
        ferry_atomic_or(t->runs_heads + run, 1U << RANK % RUN_ITEMS);
    ferry_barrier();
    if (RANK < RUNS) {
        uint32_t heads = t->runs_heads[RANK], count = ITEMS - RANK * RUN_ITEMS;
        local_totals near = t->near + RANK * RUN_ITEMS;
        total_t total = NEUTRAL;
        UNROLL_IF_SMALL
        for (uint32_t i = 0; i < RUN_ITEMS; i++) {
            total_t next = near[i];
            near[i] = total;
            if (i < count)
                total = combine(heads >> i & 1 ? NEUTRAL : total, next);
        }
        t->far[RUNS + RANK] = total;
        ferry_atomic_or(t->runs_heads + RUNS, (uint32_t)(heads != 0) << RANK);
    }
    ferry_barrier();
    if (RANK < RUNS)
        t->far[RANK] = fold_local(t->far + RUNS, last_bit_below(t->runs_heads[RUNS], RANK), RANK);
    ferry_barrier();
}

/* The total from a head, or the tile's start, to somewhere in an item's stretch; `own` is the part
 * in that stretch. `start` is in the units of `stretch`. */
FERRY_INLINE total_t complete(const tile_state *t, total_t own, uint32_t start, uint32_t item,
                              uint32_t stretch)
{
    if (start < item * stretch)
        own = combine(t->near[item], own);
    if (start < item / RUN_ITEMS * RUN_ITEMS * stretch)
        own = combine(t->far[item / RUN_ITEMS], own);
    return own;
}

#endif
