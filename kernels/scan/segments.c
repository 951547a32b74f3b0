/* Scans segments of neighbouring elements. There is a bit for each place, which says whether it is
 * a head. A user's operator takes one element at a time, so that it sees nothing else; for the
 * others, values that change nothing fill up the first and the last chunk. */
#include "../reduce/segments.h"
#include "../reduce/alone.h"

#define CHUNK_ELEMS (OP == CUSTOM ? 1U : 16U / SIZE_OF(DST))

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    staged_values s = place_tile(0, work->from, span_of(work->list, tile));
    uint32_t first = work->start > s.base + s.first ? place_of(s, work->start) : s.first;
    return fold_alone(work->from, s.base, 1, work->stretch, first, s.end);
}

#include "../reduce/chain.h"

FERRY_INLINE void mark_end(const tile_state *t, staged_values s, uint32_t n, uint32_t place)
{
    if (place < s.end)
        ferry_atomic_or(t->heads + place / 32, 1U << place % 32);
}

FERRY_INLINE void fill_chunks(staged_values s)
{
#if OP != CUSTOM
    FERRY_NO_UNROLL
    for (uint32_t n = RANK; n < 2 * CHUNK_ELEMS; n += ITEMS) {
        uint32_t place =
            (n < CHUNK_ELEMS ? s.first : s.end - 1) / CHUNK_ELEMS * CHUNK_ELEMS + n % CHUNK_ELEMS;
        if (s.first < s.end && (n < CHUNK_ELEMS ? place < s.first : place >= s.end))
            stage_value(s.tile, place, IS_ROUNDED ? (value_t)-0.0F : IDENTITY_OF(TYPE));
    }
#endif
}

/* An item's places. */
typedef struct {
    uint32_t first, end;
} stretch;

FERRY_INLINE uint32_t heads_in_chunk(const tile_state *t, uint32_t place)
{
    return t->heads[place / 32] >> place % 32 & ((1U << CHUNK_ELEMS) - 1);
}

/* Gives the total of the stretch's last segment. */
FERRY_INLINE total_t fold_stretch(const tile_state *t, staged_values s, stretch own,
                                  uint32_t *any_heads)
{
    total_t total = NEUTRAL;
    FERRY_NO_UNROLL
    for (uint32_t at = own.first; at < own.end; at += CHUNK_ELEMS) {
        value_t values[CHUNK_ELEMS];
        uint32_t heads = heads_in_chunk(t, at);
        load_chunk(values, s.tile + at * SIZE_OF(TYPE), CHUNK_ELEMS);
        *any_heads |= heads;
        FERRY_UNROLL
        for (uint32_t i = 0; i < CHUNK_ELEMS; i++)
            total = combine(heads >> i & 1 ? NEUTRAL : total, values[i]);
    }
    return total;
}

FERRY_INLINE void scan_stretch(const tile_state *t, staged_values s, stretch own,
                               ferry_local_bytes output, segments_params p)
{
    uint32_t run = RANK / RUN_ITEMS;
    bool reaches_run = (t->runs_heads[run] & ((1U << RANK % RUN_ITEMS) - 1)) == 0;
    bool reaches_tile = reaches_run && (t->runs_heads[RUNS] & ((1U << run) - 1)) == 0;
    carries before = gather_carries(t->near[RANK], reaches_run ? t->far[run] : NEUTRAL, t->seen,
                                    reaches_tile ? p.chain.levels : 0);
    total_t last = with_carries(&before, NEUTRAL), total = NEUTRAL;
    bool is_open = true;
    FERRY_NO_UNROLL
    for (uint32_t at = own.first; at < own.end; at += CHUNK_ELEMS) {
        value_t values[CHUNK_ELEMS];
        total_t results[CHUNK_ELEMS];
        uint32_t heads = heads_in_chunk(t, at);
        load_chunk(values, s.tile + at * SIZE_OF(TYPE), CHUNK_ELEMS);
        FERRY_UNROLL
        for (uint32_t i = 0; i < CHUNK_ELEMS; i++) {
            bool is_head = heads >> i & 1;
            total_t exclusive = is_head ? EMPTY : last;
            is_open = is_open && !is_head;
            total = combine(!IS_ROUNDED ? exclusive : is_head ? NEUTRAL : total, values[i]);
            last = IS_ROUNDED && is_open ? with_carries(&before, total) : total;
            results[i] = p.shape.is_exclusive ? exclusive : last;
        }
        store_chunk(output + at * SIZE_OF(DST), results, CHUNK_ELEMS);
    }
}

FERRY_KERNEL void ferry_scan_segments(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(offsets),
                                      RANGE_IN(cuts), RANGE_OUT(signals) OPERAND_PARAMS,
                                      segments_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    segment_list list = {p.shape, RANGE(offsets), (FERRY_GLOBAL const uint64_t *)RANGE(cuts)};
    tile_span span = span_of(&list, GROUP);
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space), output = memory + p.output_offset;
    staged_values s = place_tile(memory, &from, span);
    begin_staging(s, &from);
    job work = {&from, &list, first_element(&list, span.first_segment), p.stretch};
    bool begins_anew = span.end_segment > span.first_segment;
    uint32_t open = begins_anew ? place_of(s, first_element(&list, span.end_segment)) : s.first;
    prefetch_ahead(&from, &list, span, p);
    tile_state t = begin_tile(memory, p);
    fill_chunks(s);
    ferry_barrier();
    if (RANK == 0 && work.start >= span.first)
        mark_end(&t, s, 0, s.first);
    mark_ends(&t, s, &list, span);
    finish_staging(s, &from);
    ferry_barrier();

    stretch mine = {ferry_max(RANK * p.stretch, s.first / CHUNK_ELEMS * CHUNK_ELEMS),
                    s.first < s.end ? ferry_min(RANK * p.stretch + p.stretch, s.end) : 0};
    uint32_t any_heads = 0, last_item = small_quotient(ferry_max(s.end, 1U) - 1, p.stretch);
    total_t own = fold_stretch(&t, s, mine, &any_heads);
    if (RANK == last_item)
        t.seen[CHAIN_FAN * p.chain.levels] = own;
    fold_items(&t, own, any_heads != 0);
    own = RANK == 0 && open < s.end
              ? complete(&t, t.seen[CHAIN_FAN * p.chain.levels], open, last_item, p.stretch)
              : NEUTRAL;
    chain c = {(FERRY_GLOBAL signal_word *)RANGE(signals), p.chain,
               tile_of_start(&list, GROUP, span, work.start)};
    look_back(&work, c, GROUP, own, begins_anew, t.seen);
    if (!p.chain.only_publishes)
        scan_stretch(&t, s, mine, output, p);
    ferry_barrier();
    ferry_unstage_unsynced(RANGE(dst) + span.first * SIZE_OF(DST), output + s.first * SIZE_OF(DST),
                           p.chain.only_publishes ? 0 : (s.end - s.first) * SIZE_OF(DST));
}
