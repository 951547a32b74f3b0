/* Reduces segments of neighbouring elements, in their order. A stretch is STRETCH chunks of
 * CHUNK_ELEMS elements, and leaves each chunk's running total. An item then takes a segment: the
 * running total at its last whole chunk, and the loose elements at its two ends.
 *
 * With KEEPS, local memory has the elements, and after them the places where the segments end.
 * Long segments have few ends, so without it a chunk is a vector of which only the total is kept,
 * and the rest is read again. */
#include "segments.h"
#include "fold_vector.h"

#define CHUNK_BYTES (CHUNK_ELEMS * SIZE_OF(TYPE))

/* The first from there on. */
#define WHOLE_CHUNK(place) (((place) + CHUNK_ELEMS - 1) / CHUNK_ELEMS)

/* The chunks from `first` up to `end` of some places, and where the loose ones before them end and
 * those after them begin. */
typedef struct {
    uint32_t first, end, head_end, tail;
} split;

FERRY_INLINE split split_places(uint32_t first, uint32_t end)
{
    split made = {WHOLE_CHUNK(first), end / CHUNK_ELEMS, 0, 0};
    made.head_end = ferry_min(made.first * CHUNK_ELEMS, end);
    made.tail = ferry_max(made.end * CHUNK_ELEMS, made.head_end);
    return made;
}

#include "alone.h"

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    staged_values s = place_tile(0, work->from, span_of(work->list, tile));
    uint32_t first = work->start > s.base + s.first ? place_of(s, work->start) : s.first;
    split parts = split_places(first, s.end);
    total_t whole = fold_alone(work->from, s.base, CHUNK_ELEMS, STRETCH, parts.first, parts.end);
    return combine(
        combine(fold_in_order(work->from, s.base + first, parts.head_end - first), whole),
        fold_in_order(work->from, s.base + parts.tail, s.end - parts.tail));
}

#include "chain.h"

#if KEEPS

FERRY_INLINE FERRY_LOCAL_PTR(uint16_t) ends_of(staged_values s)
{
    uint32_t stretches = (s.end + STRETCH * CHUNK_ELEMS - 1) / (STRETCH * CHUNK_ELEMS);
    return (FERRY_LOCAL_PTR(uint16_t))(s.tile + (stretches * (STRETCH * CHUNK_BYTES) + 1) / 2 * 2);
}

#define END_OF(s, work, span, n) ends_of(s)[n]

#else

FERRY_INLINE void total_vector(local_totals to, const operands *from, const vector *loaded,
                               uint32_t at)
{
    to[at] = fold_vector(loaded, from);
}

DEFINE_VISITS(total_vectors, local_totals, total_vector)

#define END_OF(s, work, span, n) \
    place_of(s, first_element((work).list, (span).first_segment + 1 + (uint32_t)(n)))

#endif

FERRY_INLINE void mark_head(const tile_state *t, staged_values s, uint32_t place)
{
    uint32_t chunk = WHOLE_CHUNK(place);
    if (chunk < s.end / CHUNK_ELEMS)
        ferry_atomic_or(t->heads + chunk / STRETCH, 1U << chunk % STRETCH);
}

FERRY_INLINE void mark_end(const tile_state *t, staged_values s, uint32_t n, uint32_t place)
{
#if KEEPS
    ends_of(s)[n] = (uint16_t)place;
#endif
    mark_head(t, s, place);
}

#define CHUNKS_IN_FLIGHT (CHUNK_BYTES > 16 ? 1 : 8)

/* An index is still that of a chunk's first element. What lies around the elements spoils only
 * totals that no segment reads, but a user's operator must not see it. */
FERRY_INLINE total_t fold_stretch(staged_values s, local_totals running, uint32_t heads)
{
    split all = split_places(s.first, s.end);
    total_t total = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t done = 0; done < STRETCH; done += CHUNKS_IN_FLIGHT) {
        total_t chunks[CHUNKS_IN_FLIGHT];
        uint32_t count = ferry_min(STRETCH - done, CHUNKS_IN_FLIGHT), first = RANK * STRETCH + done;
        FERRY_UNROLL
        for (uint32_t i = 0; i < count; i++) {
            chunks[i] = NEUTRAL;
            if (OP == CUSTOM && (first + i < all.first || first + i >= all.end))
                continue;
#if KEEPS
            value_t values[CHUNK_ELEMS];
            load_chunk(values, s.tile + first * CHUNK_BYTES + i * CHUNK_BYTES, CHUNK_ELEMS);
            chunks[i] = fold_values(values, CHUNK_ELEMS, s.base + (first + i) * CHUNK_ELEMS);
#else
            chunks[i] = (running + first)[i];
#endif
        }
        FERRY_UNROLL
        for (uint32_t i = 0; i < count; i++)
            (running + first)[i] = total =
                combine(heads >> (done + i) & 1 ? NEUTRAL : total, chunks[i]);
    }
    return total;
}

/* The places from `first` up to `end`, which lie in one chunk. */
FERRY_INLINE total_t fold_loose(staged_values s, const operands *from, uint32_t first, uint32_t end,
                                bool is_head)
{
    if (CHUNK_ELEMS == 1 || first >= end)
        return NEUTRAL;
    uint32_t skipped = is_head ? first % CHUNK_ELEMS : 0, start = first - skipped;
    value_t values[CHUNK_ELEMS];
#if KEEPS
    load_chunk(values, s.tile + start * SIZE_OF(TYPE), CHUNK_ELEMS);
#else
    FERRY_UNROLL
    for (uint32_t i = is_head; i < CHUNK_ELEMS; i++)
        values[i] = value_at(from, s.base + ferry_clamp(start + i, first, end - 1));
#endif
    part_t part = begin_part(skipped);
    FERRY_UNROLL
    for (uint32_t i = is_head; i < CHUNK_ELEMS; i++)
        if (i >= skipped && i < end - start)
            part = add_to_part(part, values[i], i);
    return total_of_part(part, s.base + start, 1);
}

FERRY_INLINE total_t total_between(const tile_state *t, staged_values s, const operands *from,
                                   local_totals running, uint32_t first, uint32_t end)
{
    split parts = split_places(first, end);
    total_t total = fold_loose(s, from, first, parts.head_end, true);
    if (parts.first < parts.end) {
        total_t whole =
            complete(t, running[parts.end - 1], parts.first, (parts.end - 1) / STRETCH, STRETCH);
#if IS_ARG && CHUNK_ELEMS > 1
        uint32_t best = (uint32_t)(whole.index - s.base);
        whole = fold_loose(s, from, best, whole.index == NO_INDEX ? 0 : best + CHUNK_ELEMS, false);
#endif
        total = combine(total, whole);
    }
    return combine(total, fold_loose(s, from, parts.tail, end, false));
}

FERRY_INLINE void finish_segment(ferry_global_bytes dst, const segment_list *list, chain c,
                                 uint32_t tile, FERRY_GLOBAL const total_t *parts)
{
    tile_span span = span_of(list, tile);
    uint64_t first = first_element(list, span.first_segment);
    if (span.first_segment == span.end_segment || first >= span.first)
        return;
    c.first_tile = tile_of_start(list, tile, span, first);
    store_result(dst, span.first_segment, with_published(c, tile, parts[tile]), first);
}

/* These fit in fewer registers than the compiler would take. */
#if IS_PLAIN && KEEPS && SIZE_OF(TYPE) == 4 && TOTAL_BYTES == 4 && OP != CUSTOM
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
    FERRY_GLOBAL total_t *parts = (FERRY_GLOBAL total_t *)(RANGE(signals) + p.parts_offset);
    if (p.finishes) {
        if (GROUP * ITEMS + RANK < p.shape.tiles)
            finish_segment(RANGE(dst), &list, c, GROUP * ITEMS + RANK, parts);
        return;
    }
    tile_span span = span_of(&list, GROUP);
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    staged_values s = place_tile(memory, &from, span);
    local_totals running = (local_totals)(memory + p.output_offset);
#if KEEPS
    begin_staging(s, &from);
    prefetch_ahead(&from, &list, span, p);
#else
    split all = split_places(s.first, s.end);
    total_vectors(running + all.first, &from, s.base + all.first * CHUNK_ELEMS,
                  ferry_max(all.end, all.first) - all.first);
#endif
    job work = {&from, &list, first_element(&list, span.first_segment), STRETCH};
    tile_state t = begin_tile(memory, p);
    ferry_barrier();
    if (RANK == 0)
        mark_head(&t, s, s.first);
    mark_ends(&t, s, &list, span);
#if KEEPS
    finish_staging(s, &from);
#endif
    ferry_barrier();

    uint32_t heads = t.heads[RANK];
    total_t own = RANK * STRETCH * CHUNK_ELEMS < s.end ? fold_stretch(s, running, heads) : NEUTRAL;
    fold_items(&t, own, heads != 0);

    /* The first item begins with the segment that is still open. One that began in an earlier tile
     * leaves its part for finish_segment. */
    int32_t count = (int32_t)(span.end_segment - span.first_segment);
    bool goes_on = work.start < span.first && p.chain.levels > 0;
    FERRY_NO_UNROLL
    for (int32_t n = count - (int32_t)RANK; n >= 0; n -= (int32_t)ITEMS) {
        uint32_t first = n ? END_OF(s, work, span, n - 1) : s.first;
        uint32_t end = n < count ? END_OF(s, work, span, n) : s.end;
        total_t total = total_between(&t, s, &from, running, first, end);
        if (n == count)
            own = total;
        else if (n == 0 && goes_on)
            parts[GROUP] = total;
        else
            store_result(RANGE(dst) + span.first_segment * SIZE_OF(DST), (uint32_t)n,
                         first < end ? total : EMPTY, s.base + first);
    }
    /* Only a tile that ends a block, in the middle of a segment, has to wait. */
    if (GROUP % CHAIN_FAN == CHAIN_FAN - 1) {
        c.first_tile = count ? GROUP : tile_of_start(&list, GROUP, span, work.start);
        look_back(&work, c, GROUP, own, count > 0, t.seen);
    } else if (RANK == 0 && p.chain.levels > 0) {
        publish(c, 0, GROUP, own);
    }
}
