/* Packs the elements of ELEM bytes whose values are not 0. A tile waits in local memory, with a
 * word of flags for each 32 elements, and each word's count of those kept before it. */
#define DST (u64, uint64_t, 8, UNSIGNED, u64)
#define OP SUM
#include "../reduce/runs.h"
#include "../vectors.h"
#include "params.h"

typedef struct {
    const operands *from;
    select_params p;
} job;

FERRY_INLINE total_t total_of_tile(const job *work, uint32_t tile)
{
    total_t kept = 0;
    FERRY_NO_UNROLL
    for (uint64_t i = tile * work->p.tile; i < (tile + 1) * work->p.tile; i++)
        kept += value_at(work->from, i) != 0;
    return kept;
}

#include "../reduce/chain.h"

#if WIDTH > 8
typedef uint16_t mask_t;
#else
typedef uint8_t mask_t;
#endif

typedef struct {
    ferry_local_bytes elements;
    FERRY_LOCAL_PTR(mask_t) masks; /* of each vector */
    uint32_t source;
} tile_state;

#define KEEP_COPY(k, row)                                                       \
    if (SIZE_OF(row) == ELEM && t.source == (k))                                \
        store_words(t.elements + at * (WIDTH * SIZE_OF(row)), loaded->words##k, \
                    WIDTH * SIZE_OF(row));

FERRY_INLINE void judge_vector(tile_state t, const operands *from, const vector *loaded,
                               uint32_t at)
{
    uint32_t mask = 0;
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        mask |= value_in(loaded, from, v) != 0 ? 1U << v : 0;
    t.masks[at] = (mask_t)mask;
    ARRAYS(KEEP_COPY)
}

DEFINE_VISITS(judge_vectors, tile_state, judge_vector)

/* The last, partial vector, and zeros up to a whole word. */
FERRY_INLINE void judge_rest(tile_state t, const operands *from, ferry_global_const_bytes src,
                             uint64_t first, uint32_t count)
{
    FERRY_NO_UNROLL
    for (uint32_t at = count / WIDTH + RANK; at < (count + 31) / 32 * (32 / WIDTH); at += ITEMS) {
        uint32_t mask = 0;
        FERRY_NO_UNROLL
        for (uint32_t i = at * WIDTH; i < count; i++) {
            mask |= value_at(from, first + i) != 0 ? 1U << i % WIDTH : 0;
            for (uint32_t b = 0; b < ELEM && t.source < SELECT_STAGED; b++)
                t.elements[i * ELEM + b] = src[i * ELEM + b];
        }
        t.masks[at] = (mask_t)mask;
    }
}

#define UNIT (ELEM & -ELEM)
#if UNIT == 16
typedef bits_16 unit_t;
#elif UNIT == 8
typedef bits_8 unit_t;
#elif UNIT == 4
typedef bits_4 unit_t;
#elif UNIT == 2
typedef bits_2 unit_t;
#else
typedef bits_1 unit_t;
#endif

FERRY_INLINE void store_kept(ferry_global_bytes to, tile_state t,
                             FERRY_LOCAL_PTR(const ferry_u32x2) words, uint64_t first,
                             uint32_t count, bool is_aligned, bool stores_indices)
{
    for (uint32_t i = RANK; i < count; i += ITEMS) {
        ferry_u32x2 word = words[i / 32];
        uint32_t bit = 1U << i % 32;
        if (!(word.x & bit))
            continue;
        ferry_global_bytes place = to + (word.y + ferry_popcount(word.x & (bit - 1))) * ELEM;
        uint32_t index[4] = {(uint32_t)(first + i), (uint32_t)((first + i) >> 32), 0, 0};
        if (stores_indices && is_aligned) {
            store_global_words(place, index, UNIT);
        } else if (is_aligned) {
            FERRY_UNROLL
            for (uint32_t b = 0; b < ELEM; b += UNIT)
                ferry_store(unit_t, place + b, ferry_load_local(unit_t, t.elements + i * ELEM + b));
        } else {
            FERRY_UNROLL
            for (uint32_t b = 0; b < ELEM; b++)
                place[b] = stores_indices ? (uint8_t)(index[b / 4] >> 8 * (b % 4))
                                          : t.elements[i * ELEM + b];
        }
    }
}

FERRY_KERNEL void ferry_select_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_OUT(kept),
                                   RANGE_OUT(signals) OPERAND_PARAMS, select_params p,
                                   ferry_local_arg space)
{
    DECLARE_OPERANDS
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile_state t = {memory, (FERRY_LOCAL_PTR(mask_t))(memory + p.masks_offset), p.source};
    FERRY_LOCAL_PTR(ferry_u32x2) words = (FERRY_LOCAL_PTR(ferry_u32x2))(memory + p.words_offset);
    local_totals seen = (local_totals)(memory + p.scratch_offset);
    uint64_t first = GROUP * p.tile;
    uint32_t count = (uint32_t)ferry_min(p.count - first, p.tile);
    ferry_global_const_bytes src = RANGE(src) + first * ELEM;
    ferry_ticket ticket =
        ferry_stage_begin(t.elements, src, p.source == SELECT_STAGED ? count * ELEM : 0);
    judge_vectors(t, &from, first, count / WIDTH);
    judge_rest(t, &from, src, first, count);
    ferry_stage_wait(ticket);
    ferry_barrier();

    uint32_t word_count = (count + 31) / 32, each = (word_count + ITEMS - 1) / ITEMS, own = 0, all;
    uint32_t end = ferry_min(RANK * each + each, word_count);
    for (uint32_t w = RANK * each; w < end; w++) {
        uint32_t bits = 0;
        FERRY_UNROLL
        for (uint32_t n = 0; n < 32 / WIDTH; n++)
            bits |= (uint32_t)t.masks[w * (32 / WIDTH) + n] << n * WIDTH;
        words[w] = ferry_make_u32x2(bits, own);
        own += ferry_popcount(bits);
    }
    own = ferry_group_scan_before_u32(FERRY_OP_SUM, own, (FERRY_LOCAL_PTR(uint32_t))seen, &all);
    for (uint32_t w = RANK * each; w < end; w++)
        words[w].y += own;

    job work = {&from, p};
    chain c = {(FERRY_GLOBAL signal_word *)RANGE(signals), p.chain, 0};
    look_back(&work, c, GROUP, all, false, seen);
    uint64_t before = gather_carries(0, 0, seen, p.chain.levels).levels[0];
    if (RANK == 0 && first + count == p.count)
        ferry_store(uint64_t, RANGE(kept), before + all);
    ferry_global_bytes to = RANGE(dst) + before * ELEM;
    if (p.is_aligned && p.source != SELECT_INDICES)
        store_kept(to, t, words, first, count, true, false);
    else
        store_kept(to, t, words, first, count, p.is_aligned,
                   (ELEM == 4 || ELEM == 8) && p.source == SELECT_INDICES);
}
