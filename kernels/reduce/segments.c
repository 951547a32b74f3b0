/* Reduces or, with SCANS, scans segments of neighbouring elements, in their order. A tile waits in
 * local memory as totals, and each item owns a stretch of it, with a bit for each place where a
 * segment begins. After the stretches come the places where the tile's segments end. */
#include "../vectors.h"
#include "alone.h"
#include "tiles.h"

#define STRETCH STRETCH_TOTALS(TOTAL_BYTES)

/* Totals move between local memory and registers in packs. */
#if IS_STRUCT(DST) || IS_ARG
#define PACK 1
#define DEFINE_PACK(name, count) \
    typedef struct {             \
        total_t at[count];       \
    } name;
#else
#define PACK (16 / TOTAL_BYTES)
#define DEFINE_PACK(name, count)                         \
    typedef struct {                                     \
        _Alignas((count)*TOTAL_BYTES) total_t at[count]; \
    } name;
#endif
#define SMALL_PACK (WIDTH < PACK ? WIDTH : PACK)
DEFINE_PACK(pack, PACK)
DEFINE_PACK(small_pack, SMALL_PACK)

typedef struct {
    const operands *from;
    const segment_list *list;
    uint64_t start; /* of the segment that is open as the tile begins */
} job;

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    tile_span span = span_of(work->list, tile);
    return fold_alone(work->from, span.first - span.first % TILE_ALIGN, STRETCH,
                      ferry_clamp(work->start, span.first, span.end), span.end);
}

#include "chain.h"

/* Places count from `base`. */
typedef struct {
    local_totals totals, near, far, seen;
    FERRY_LOCAL_PTR(uint16_t) ends;
    FERRY_LOCAL_PTR(uint32_t)
    heads; /* a word for each item; one for each run's items; one for the runs */
    uint64_t base;
    uint32_t first, end, filled, segments;
} tile_state;

FERRY_INLINE void stage_vector(local_totals to, const operands *from, const vector *loaded,
                               uint32_t at)
{
    small_pack packs[WIDTH / SMALL_PACK];
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        packs[v / SMALL_PACK].at[v % SMALL_PACK] =
            total_of(value_in(loaded, from, v), loaded->first + v);
    FERRY_UNROLL
    for (uint32_t n = 0; n < WIDTH / SMALL_PACK; n++)
        ferry_store_local(small_pack, to + at * WIDTH + n * SMALL_PACK, packs[n]);
}

DEFINE_VISITS(stage_vectors, local_totals, stage_vector)

#define IS_STAGED_AS_IT_IS (IS_PLAIN && !IS_ARG && SIZE_OF(TYPE) == TOTAL_BYTES)

/* The places around the elements get totals that change nothing. */
FERRY_INLINE void stage_loose(const tile_state *t, const operands *from)
{
    uint32_t first = t->first, end = t->end;
    if (!IS_STAGED_AS_IT_IS) {
        first = ferry_min((first + WIDTH - 1) / WIDTH * WIDTH, end);
        end = first + (end - first) / WIDTH * WIDTH;
        stage_vectors(t->totals + first, from, t->base + first, (end - first) / WIDTH);
    }
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < first + t->filled - end; n += ITEMS) {
        uint32_t at = n < first ? n : n - first + end;
        total_t total = NEUTRAL;
        if (!IS_STAGED_AS_IT_IS && at >= t->first && at < t->end)
            total = total_at(from, t->base + at);
        t->totals[at] = total;
    }
}

FERRY_INLINE void mark_head(const tile_state *t, uint32_t at)
{
    if (at < t->filled)
        ferry_atomic_or(t->heads + at / STRETCH, 1U << at % STRETCH);
}

#define ENDS_IN_FLIGHT 4

FERRY_INLINE void mark_ends(const tile_state *t, const segment_list *list, uint64_t first_segment)
{
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < t->segments; n += ENDS_IN_FLIGHT * ITEMS) {
        uint64_t ends[ENDS_IN_FLIGHT];
        FERRY_UNROLL
        for (uint32_t k = 0; k < ENDS_IN_FLIGHT; k++)
            ends[k] = n + k * ITEMS < t->segments
                          ? segment_start(list, first_segment + 1 + (n + k * ITEMS))
                          : 0;
        FERRY_UNROLL
        for (uint32_t k = 0; k < ENDS_IN_FLIGHT && n + k * ITEMS < t->segments; k++) {
            uint32_t at = ferry_clamp((uint32_t)(ends[k] - t->base), t->first, t->end);
            t->ends[n + k * ITEMS] = (uint16_t)at;
            mark_head(t, at);
        }
    }
}

/* Gives the total of the stretch's last segment. A reduction keeps each place's running total. */
FERRY_INLINE total_t fold_stretch(local_totals stretch, uint32_t heads)
{
    total_t total = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t at = 0; at < STRETCH; at += PACK) {
        pack own = ferry_load_local(pack, stretch + at);
        FERRY_UNROLL
        for (uint32_t i = 0; i < PACK; i++)
            own.at[i] = total = heads >> (at + i) & 1 ? own.at[i] : combine(total, own.at[i]);
        if (!SCANS)
            ferry_store_local(pack, stretch + at, own);
    }
    return total;
}

/* The last of the bits below `end`, or 0. */
FERRY_INLINE uint32_t last_bit_below(uint32_t bits, uint32_t end)
{
    return 31 - ferry_clz((bits & ((1U << end) - 1)) | 1);
}

/* Sets `near` for each item, and `far` for each run: what lies before it of its first segment. */
FERRY_INLINE void fold_items(const tile_state *t, total_t own, bool has_head)
{
    uint32_t run = RANK / RUN_ITEMS;
    t->near[RANK] = own;
    if (has_head)
        ferry_atomic_or(t->heads + ITEMS + run, 1U << RANK % RUN_ITEMS);
    ferry_barrier();
    uint32_t heads = t->heads[ITEMS + run];
    total_t near =
        fold_local(t->near + RUN_START, last_bit_below(heads, RANK % RUN_ITEMS), RANK % RUN_ITEMS);
    if (ENDS_RUN) {
        t->far[RUNS + run] = has_head ? own : combine(near, own);
        ferry_atomic_or(t->heads + ITEMS + RUNS, (uint32_t)(heads != 0) << run);
    }
    ferry_barrier();
    t->near[RANK] = near;
    if (RANK < RUNS)
        t->far[RANK] =
            fold_local(t->far + RUNS, last_bit_below(t->heads[ITEMS + RUNS], RANK), RANK);
    ferry_barrier();
}

/* The total of the places from a head, or the tile's start, up to `end`; `own` is that of those in
 * the last one's stretch. */
FERRY_INLINE total_t complete(const tile_state *t, total_t own, uint32_t start, uint32_t end)
{
    uint32_t item = (end - 1) / STRETCH, run = item / RUN_ITEMS;
    if (start < item * STRETCH)
        own = combine(t->near[item], own);
    if (start < run * (RUN_ITEMS * STRETCH))
        own = combine(t->far[run], own);
    return own;
}

#if SCANS

FERRY_INLINE void scan_stretch(const tile_state *t, uint32_t heads, segments_params p)
{
    uint32_t run = RANK / RUN_ITEMS;
    bool reaches_run = (t->heads[ITEMS + run] & ((1U << RANK % RUN_ITEMS) - 1)) == 0;
    bool reaches_tile = reaches_run && (t->heads[ITEMS + RUNS] & ((1U << run) - 1)) == 0;
    carries before = gather_carries(t->near[RANK], reaches_run ? t->far[run] : NEUTRAL, t->seen,
                                    reaches_tile ? p.chain.levels : 0);
    total_t total = NEUTRAL, last = with_carries(&before, total);
    bool is_open = true;
    local_totals stretch = t->totals + RANK * STRETCH;
    FERRY_UNROLL
    for (uint32_t at = 0; at < STRETCH; at += PACK) {
        pack own = ferry_load_local(pack, stretch + at);
        FERRY_UNROLL
        for (uint32_t i = 0; i < PACK; i++) {
            bool is_head = heads >> (at + i) & 1;
            total_t exclusive = is_head ? EMPTY : last;
            is_open = is_open && !is_head;
            total = is_head ? own.at[i] : combine(total, own.at[i]);
            last = is_open ? with_carries(&before, total) : total;
            own.at[i] = p.shape.is_exclusive ? exclusive : last;
        }
        ferry_store_local(pack, stretch + at, own);
    }
}

FERRY_INLINE void store_scan(const tile_state *t, ferry_global_bytes dst, uint32_t count)
{
#if SIZE_OF(DST) == TOTAL_BYTES
    ferry_unstage_unsynced(dst + (t->base + t->first) * TOTAL_BYTES, t->totals + t->first,
                           count * TOTAL_BYTES);
#else
    for (uint32_t at = t->first + RANK; at < t->first + count; at += ITEMS)
        store_result(dst, t->base + at, t->totals[at], 0);
#endif
}

#else

FERRY_INLINE total_t total_between(const tile_state *t, uint32_t start, uint32_t end)
{
    return start < end ? complete(t, t->totals[end - 1], start, end) : NEUTRAL;
}

#endif

FERRY_KERNEL void ferry_reduce_segments(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(offsets),
                                        RANGE_IN(cuts), RANGE_OUT(signals) OPERAND_PARAMS,
                                        segments_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    segment_list list = {p.shape, RANGE(offsets), (FERRY_GLOBAL const uint64_t *)RANGE(cuts)};
    tile_span span = span_of(&list, GROUP);
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile_state t;
    t.first = (uint32_t)(span.first % TILE_ALIGN);
    t.base = span.first - t.first;
    t.end = (uint32_t)(span.end - t.base);
    t.filled = (t.end + STRETCH - 1) / STRETCH * STRETCH;
    t.segments = (uint32_t)(span.end_segment - span.first_segment);
    t.totals = (local_totals)memory;
    t.ends = (FERRY_LOCAL_PTR(uint16_t))(memory + (t.filled * TOTAL_BYTES + 1) / 2 * 2);
    t.near = (local_totals)(memory + p.scratch_offset);
    t.far = t.near + ITEMS;
    t.seen = t.far + 2 * RUNS;
    t.heads = (FERRY_LOCAL_PTR(uint32_t))(memory + p.heads_offset);

#if IS_STAGED_AS_IT_IS
    ferry_ticket ticket = ferry_stage_begin(
        t.totals + t.first, from.at[0] + span.first * TOTAL_BYTES, (t.end - t.first) * TOTAL_BYTES);
#endif
    job work = {&from, &list, segment_start(&list, span.first_segment)};
    for (uint32_t at = RANK; at <= ITEMS + RUNS; at += ITEMS)
        t.heads[at] = 0;
    ferry_barrier();
    if (SCANS && RANK == 0 && work.start >= span.first)
        mark_head(&t, t.first);
    mark_ends(&t, &list, span.first_segment);
    stage_loose(&t, &from);
#if IS_STAGED_AS_IT_IS
    ferry_stage_wait(ticket);
#endif
    ferry_barrier();

    uint32_t heads = t.heads[RANK];
    bool has_elements = RANK * STRETCH < t.end;
    total_t own = has_elements ? fold_stretch(t.totals + RANK * STRETCH, heads) : NEUTRAL;
    if (has_elements && RANK * STRETCH + STRETCH >= t.end)
        t.seen[CHAIN_FAN * p.chain.levels] = own;
    fold_items(&t, own, heads != 0);
    uint32_t open = t.segments ? t.ends[t.segments - 1] : t.first;
    own = RANK == 0 && open < t.end ? complete(&t, t.seen[CHAIN_FAN * p.chain.levels], open, t.end)
                                    : NEUTRAL;
    chain c = {(FERRY_GLOBAL signal_word *)RANGE(signals), p.chain,
               tile_of_start(&list, GROUP, span, work.start)};
#if SCANS
    look_back(&work, c, GROUP, own, t.segments > 0, t.seen);
    if (has_elements && !p.chain.only_publishes)
        scan_stretch(&t, heads, p);
    ferry_barrier();
    store_scan(&t, RANGE(dst), p.chain.only_publishes ? 0 : t.end - t.first);
#else
    /* The first segment comes last, since it may have to wait. */
    if (RANK == 0 && p.chain.levels > 0)
        publish(c, 0, GROUP, own);
    for (uint32_t n = 1 + RANK; n < t.segments; n += ITEMS) {
        uint32_t start = t.ends[n - 1], end = t.ends[n];
        store_result(RANGE(dst), span.first_segment + n,
                     start < end ? total_between(&t, start, end) : EMPTY, t.base + start);
    }
    if (t.segments == 0 && GROUP % CHAIN_FAN != CHAIN_FAN - 1)
        c.p.levels = 0;
    look_back(&work, c, GROUP, own, t.segments > 0, t.seen);
    if (RANK == 0 && t.segments > 0) {
        carries before =
            gather_carries(total_between(&t, t.first, t.ends[0]), NEUTRAL, t.seen, p.chain.levels);
        bool is_empty = work.start >= t.base + t.ends[0];
        store_result(RANGE(dst), span.first_segment,
                     is_empty ? EMPTY : with_carries(&before, NEUTRAL), work.start);
    }
#endif
}
