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

#include "../reduce/whole_chain.h"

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

/* An item moves a pack of neighbouring elements, in units that are aligned. */
#define UNIT (ELEM & -ELEM)
#define PACK (UNIT == ELEM ? 16 / ELEM : 4)
#define PACK_WORDS (PACK * ELEM / 4)
#define ROUND_PACKS (16 / PACK_WORDS)

FERRY_INLINE void load_pack(uint32_t *pack, tile_state t, uint64_t first, uint32_t at)
{
    if ((ELEM != 4 && ELEM != 8) || t.source != SELECT_INDICES) {
        load_words(pack, t.elements + at * ELEM, PACK * ELEM);
        return;
    }
    FERRY_UNROLL
    for (uint32_t n = 0; n < PACK; n++)
        set_bits(pack, n, ELEM, first + at + n);
}

FERRY_INLINE void store_pack(ferry_local_bytes to, const uint32_t *pack, ferry_u32x2 word,
                             uint32_t shift)
{
    to += (word.y + ferry_popcount(word.x & ((1U << shift) - 1))) * ELEM;
    FERRY_UNROLL
    for (uint32_t n = 0; n < PACK; n++) {
        if (!(word.x >> shift & 1U << n))
            continue;
        FERRY_UNROLL
        for (uint32_t b = 0; b < ELEM; b += UNIT) {
            uint32_t at = n * ELEM + b, narrow = pack[at / 4] >> 8 * (at % 4);
            store_words(to + b, UNIT < 4 ? &narrow : pack + at / 4, UNIT);
        }
        to += ELEM;
    }
}

/* Moves the kept elements to the front. A round overwrites only what has been read. */
FERRY_INLINE void compact(tile_state t, FERRY_LOCAL_PTR(const ferry_u32x2) words, uint64_t first,
                          uint32_t count)
{
    FERRY_NO_UNROLL
    for (uint32_t done = 0; done < count; done += ROUND_PACKS * PACK * ITEMS) {
        uint32_t packs[ROUND_PACKS][PACK_WORDS];
        FERRY_UNROLL
        for (uint32_t n = 0; n < ROUND_PACKS; n++)
            load_pack(packs[n], t, first,
                      ferry_min(done + (n * ITEMS + RANK) * PACK, (count - 1) / PACK * PACK));
        ferry_barrier();
        FERRY_UNROLL
        for (uint32_t n = 0; n < ROUND_PACKS; n++) {
            uint32_t at = done + (n * ITEMS + RANK) * PACK;
            if (at < count)
                store_pack(t.elements, packs[n], words[at / 32], at % 32);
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
    prefetch_values(&from, first + p.chain.ahead, count, p.count);
    if (p.source == SELECT_STAGED)
        prefetch_elements(RANGE(src), ELEM, first + p.chain.ahead, count, p.count);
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
    /* The other tiles have the time that this takes. */
    if (RANK == 0 && p.chain.levels > 0)
        publish(c, 0, GROUP, all);
    compact(t, words, first, count);
    uint32_t levels = look_all_the_way_back(&work, c, GROUP, all, seen);
    uint64_t before = gather_carries(0, 0, seen, levels).levels[0];
    if (RANK == 0 && first + count == p.count)
        ferry_store(uint64_t, RANGE(kept), before + all);
    ferry_unstage_unsynced(RANGE(dst) + before * ELEM, t.elements, all * ELEM);
}
