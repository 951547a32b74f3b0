/* Reduces or, with SCANS, scans segments of neighbouring elements, in their order. A tile waits in
 * local memory as totals, and each item owns a stretch of it, with a bit for each place where a
 * segment begins. After the stretches come the places where the tile's later segments begin.
 *
 * A COARSE reduction has the total of a vector at each place. It reads the elements at a segment's
 * two ends again, where they fill only part of one. */
#define HAS_PACKS
#include "fold_vector.h"

#if COARSE
#define PLACE WIDTH
#define TOTAL_AT total_of_place

FERRY_INLINE total_t total_of_place(const operands *from, uint64_t place)
{
    vector loaded;
    total_t total = NEUTRAL;
    load_vector(&loaded, from, place * WIDTH, false);
    fold_vector(&total, from, &loaded, 0);
    return total;
}
#else
#define PLACE 1
#endif
#define PLACE_BITS ((PLACE > 1) + (PLACE > 2) + (PLACE > 4) + (PLACE > 8))
#define WHOLE_PLACE(element) (((element) + PLACE - 1) / PLACE) /* the first from there on */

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
    uint64_t start; /* the first element of the segment that is open as the tile begins */
} job;

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    tile_span span = span_of(work->list, tile);
    return fold_alone(work->from, span.first - span.first % TILE_ALIGN, STRETCH,
                      ferry_clamp(WHOLE_PLACE(work->start), span.first, span.end), span.end);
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
#if COARSE
    total_t total = NEUTRAL;
    fold_vector(&total, from, loaded, at);
    to[at] = total;
#else
    small_pack packs[WIDTH / SMALL_PACK];
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        packs[v / SMALL_PACK].at[v % SMALL_PACK] =
            total_of(value_in(loaded, from, v), loaded->first + v);
    FERRY_UNROLL
    for (uint32_t n = 0; n < WIDTH / SMALL_PACK; n++)
        ferry_store_local(small_pack, to + at * WIDTH + n * SMALL_PACK, packs[n]);
#endif
}

DEFINE_VISITS(stage_vectors, local_totals, stage_vector)

#define IS_STAGED_AS_IT_IS (IS_PLAIN && !COARSE && !IS_ARG && SIZE_OF(TYPE) == TOTAL_BYTES)

/* The places around the elements get totals that change nothing. */
FERRY_INLINE void stage_loose(const tile_state *t, const operands *from)
{
    uint32_t first = t->first, end = t->end;
    if (COARSE) {
        stage_vectors(t->totals + first, from, (t->base + first) * WIDTH, end - first);
    } else if (!IS_STAGED_AS_IT_IS) {
        first = ferry_min((first + WIDTH - 1) / WIDTH * WIDTH, end);
        end = first + (end - first) / WIDTH * WIDTH;
        stage_vectors(t->totals + first, from, t->base + first, (end - first) / WIDTH);
    }
    FERRY_NO_UNROLL
    for (uint32_t n = ITEMS - 1 - RANK; n < first + t->filled - end; n += ITEMS) {
        uint32_t at = n < first ? n : n - first + end;
        total_t total = NEUTRAL;
        if (!IS_STAGED_AS_IT_IS && !COARSE && at >= t->first && at < t->end)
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
                          ? WHOLE_PLACE(first_element(list, first_segment + 1 + (n + k * ITEMS)))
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

/* Of fewer than PLACE elements. */
FERRY_INLINE total_t fold_loose(const operands *from, uint64_t first, uint32_t count)
{
    total_t total = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t n = 0; n + 1 < PLACE; n++)
        if (n < count)
            total = combine(total, total_at(from, first + n));
    return total;
}

/* `whole` is the total of the places that the elements from `first` up to `end` fill. */
FERRY_INLINE void store_segment(ferry_global_bytes dst, const operands *from, uint64_t segment,
                                uint64_t first, uint64_t end, total_t whole)
{
    if (COARSE && first < end) {
        uint32_t head = (uint32_t)ferry_min(-first % PLACE, end - first);
        uint32_t tail = (uint32_t)((end - first - head) % PLACE);
        whole = combine(combine(fold_loose(from, first, head), whole),
                        fold_loose(from, end - tail, tail));
    }
    store_result(dst, segment, first < end ? whole : EMPTY, first);
}

/* A segment that began in an earlier tile leaves its part for finish_segment. */
FERRY_INLINE void store_segments(const tile_state *t, ferry_global_bytes dst, const job *work,
                                 uint64_t first_segment, FERRY_GLOBAL total_t *part)
{
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < t->segments; n += ITEMS) {
        uint32_t start = n ? t->ends[n - 1] : t->first, end = t->ends[n];
        uint64_t first = t->base + start, stop = t->base + end;
        if (COARSE) {
            first = first_element(work->list, first_segment + n);
            stop = first_element(work->list, first_segment + n + 1);
            end = ferry_min((uint32_t)(stop / PLACE - t->base), end);
        }
        total_t total = total_between(t, start, end);
        if (n == 0 && part)
            *part = total;
        else
            store_segment(dst, work->from, first_segment + n, first, stop, total);
    }
}

FERRY_INLINE void finish_segment(ferry_global_bytes dst, const operands *from,
                                 const segment_list *list, chain c, uint32_t tile,
                                 FERRY_GLOBAL const total_t *parts)
{
    tile_span span = span_of(list, tile);
    uint64_t first = first_element(list, span.first_segment);
    if (span.first_segment == span.end_segment || first / PLACE >= span.first)
        return;
    c.first_tile = tile_of_start(list, tile, span, first / PLACE);
    store_segment(dst, from, span.first_segment, first, first_element(list, span.first_segment + 1),
                  with_published(c, tile, parts[tile]));
}

#endif

/* These fit in fewer registers than the compiler would take. */
#if IS_STAGED_AS_IT_IS && TOTAL_BYTES == 4 && !SCANS && !IS_STRUCT(TYPE)
#define RESIDENCY FERRY_RESIDENT_GROUPS(SEGMENT_ITEMS, 12)
#else
#define RESIDENCY
#endif
FERRY_KERNEL RESIDENCY void ferry_reduce_segments(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(offsets),
                                                  RANGE_IN(cuts), RANGE_OUT(signals) OPERAND_PARAMS,
                                                  segments_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    segment_list list = {p.shape, RANGE(offsets), (FERRY_GLOBAL const uint64_t *)RANGE(cuts)};
    chain c = {(FERRY_GLOBAL signal_word *)RANGE(signals), p.chain, 0};
#if !SCANS
    FERRY_GLOBAL total_t *parts = (FERRY_GLOBAL total_t *)(RANGE(signals) + p.parts_offset);
    if (p.finishes) {
        if (GROUP * ITEMS + RANK < p.shape.tiles)
            finish_segment(RANGE(dst), &from, &list, c, GROUP * ITEMS + RANK, parts);
        return;
    }
#endif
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
    job work = {&from, &list, first_element(&list, span.first_segment)};
    if (COARSE) {
        t.first = (uint32_t)(ferry_clamp(WHOLE_PLACE(work.start), span.first, span.end) - t.base);
    } else {
        prefetch_values(&from, span.first + p.chain.ahead, t.end - t.first, p.shape.elements);
        prefetch_elements(list.offsets, p.shape.offset_bytes, span.first_segment + p.segments_ahead,
                          t.segments, p.shape.segments);
    }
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
#if SCANS
    c.first_tile = tile_of_start(&list, GROUP, span, work.start);
    look_back(&work, c, GROUP, own, t.segments > 0, t.seen);
    if (has_elements && !p.chain.only_publishes)
        scan_stretch(&t, heads, p);
    ferry_barrier();
    store_scan(&t, RANGE(dst), p.chain.only_publishes ? 0 : t.end - t.first);
#else
    /* Only a tile that ends a block, in the middle of a segment, has to wait. */
    if (GROUP % CHAIN_FAN == CHAIN_FAN - 1) {
        c.first_tile = t.segments ? GROUP : tile_of_start(&list, GROUP, span, work.start / PLACE);
        look_back(&work, c, GROUP, own, t.segments > 0, t.seen);
    } else if (RANK == 0 && p.chain.levels > 0) {
        publish(c, 0, GROUP, own);
    }
    bool goes_on = work.start / PLACE < span.first && p.chain.levels > 0;
    store_segments(&t, RANGE(dst), &work, span.first_segment, goes_on ? parts + GROUP : 0);
#endif
}
