/* A tile of values in local memory, as elements of TYPE. A place is an index into it. */
#ifndef FERRY_KERNELS_REDUCE_STAGED_H
#define FERRY_KERNELS_REDUCE_STAGED_H

#include "../vectors.h"
#include "fold.h"
#include "params.h"

/* The place for element `first`, below TILE_ALIGN, with which whole chunks are read. Where places
 * decide the order of sums, it must not depend on the address. */
FERRY_INLINE uint32_t first_place(const operands *from, uint64_t first, bool order_matters)
{
    if (IS_PLAIN && !IS_STRUCT(TYPE) && !order_matters)
        return ferry_skew(from->at[0] + first * SIZE_OF(TYPE), 16) / SIZE_OF(TYPE);
    return (uint32_t)(first % TILE_ALIGN);
}

FERRY_INLINE value_t staged_value(ferry_local_const_bytes at)
{
#if IS_STRUCT(TYPE)
    return ferry_load_local(value_t, at);
#else
    return WIDENED(TYPE, ferry_load_local(TYPE_OF(TYPE), at));
#endif
}

FERRY_INLINE void stage_value(ferry_local_bytes tile, uint32_t place, value_t value)
{
    ((FERRY_LOCAL_PTR(TYPE_OF(TYPE)))tile)[place] = STORED(value);
}

FERRY_INLINE void stage_vector(ferry_local_bytes to, const operands *from, const vector *loaded,
                               uint32_t at)
{
#if IS_STRUCT(TYPE)
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        stage_value(to, at * WIDTH + v, value_in(loaded, from, v));
#else
    uint32_t words[4];
    pack_values(words, loaded, from);
    store_words(to + at * (WIDTH * SIZE_OF(TYPE)), words, WIDTH * SIZE_OF(TYPE));
#endif
}

DEFINE_VISITS(stage_vectors, ferry_local_bytes, stage_vector)

/* The places from `first` up to `end`, of which 0 is element `base`. An array is on its way after
 * begin_staging, and all is there after finish_staging and a barrier. */
typedef struct {
    ferry_local_bytes tile;
    uint64_t base;
    uint32_t first, end;
} staged_values;

#if IS_PLAIN
#define begin_staging(s, from)                                                    \
    ferry_ticket ticket =                                                         \
        ferry_stage_begin((s).tile + (s).first * SIZE_OF(TYPE),                   \
                          (from)->at[0] + ((s).base + (s).first) * SIZE_OF(TYPE), \
                          ((s).end - (s).first) * SIZE_OF(TYPE))
#define finish_staging(s, from) ferry_stage_wait(ticket)
#else
#define begin_staging(s, from) (void)0

FERRY_INLINE void finish_staging(staged_values s, const operands *from)
{
    uint32_t first = ferry_min((s.first + WIDTH - 1) / WIDTH * WIDTH, s.end);
    uint32_t vectors = (s.end - first) / WIDTH;
    stage_vectors(s.tile + first * SIZE_OF(TYPE), from, s.base + first, vectors);
    FERRY_NO_UNROLL
    for (uint32_t n = s.first + (ITEMS - 1 - RANK); n + vectors * WIDTH < s.end; n += ITEMS) {
        uint32_t place = n < first ? n : n + vectors * WIDTH;
        stage_value(s.tile, place, value_at(from, s.base + place));
    }
}
#endif

/* `count` is a constant: 1, or elements that fill a power of two of bytes, aligned, up to 16. */
FERRY_INLINE void load_chunk(value_t *values, ferry_local_const_bytes at, uint32_t count)
{
#if IS_STRUCT(TYPE)
    values[0] = staged_value(at);
#else
    uint32_t words[4];
    load_words(words, at, count * SIZE_OF(TYPE));
    FERRY_UNROLL
    for (uint32_t i = 0; i < count; i++)
        values[i] = ELEMENT(TYPE, words, i);
#endif
}

#if !IS_ARG
/* The same for a scan's results. */
FERRY_INLINE void store_chunk(ferry_local_bytes at, const total_t *totals, uint32_t count)
{
#if IS_STRUCT(DST)
    ferry_store_local(total_t, at, totals[0]);
#else
    uint32_t words[4];
    pack_totals(words, totals, count);
    store_words(at, words, count * SIZE_OF(DST));
#endif
}
#endif

#endif
