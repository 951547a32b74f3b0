/* Scan. A tile waits in local memory, where each item owns a stretch of it: the items total their
 * stretches, the group learns what came before, and the items scan their stretches from there. */
#include "../reduce/fold.h"
#include "params.h"
#ifdef FERRY_HAS_GROUP_SIGNALS
#include "signals.h"
#endif

#define CHUNK_ELEMS (16 / SIZE_OF(DST))
#define ROUNDS SCAN_ROUNDS(SIZE_OF(TYPE), SIZE_OF(DST))
#define CHUNK_SRC_BYTES (CHUNK_ELEMS * SIZE_OF(TYPE))

/* How many of `count` elements lie in [start, start + length). */
FERRY_INLINE uint32_t part_of(uint32_t count, uint32_t start, uint32_t length)
{
    return start < count ? ferry_min(count - start, length) : 0;
}

FERRY_INLINE total_t total_stretch(ferry_local_const_bytes input, uint32_t count)
{
    total_t total = IDENTITY;
    uint32_t done = 0;
    for (; done + CHUNK_ELEMS <= count; done += CHUNK_ELEMS) {
        uint32_t words[4];
        load_words(words, input + done * SIZE_OF(TYPE), CHUNK_SRC_BYTES);
        total = COMBINE(total, fold_words(words, CHUNK_ELEMS));
    }
    FERRY_NO_UNROLL
    for (; done < count; done++)
        total = COMBINE(total, (total_t)ferry_load_local(src_t, input + done * SIZE_OF(TYPE)));
    return total;
}

FERRY_INLINE void scan_stretch(ferry_local_bytes output, ferry_local_const_bytes input,
                               uint32_t count, total_t total, bool exclusive)
{
    FERRY_NO_UNROLL
    for (uint32_t done = 0; done < count; done += CHUNK_ELEMS) {
        uint32_t words[4], results[4];
        load_words(words, input + done * SIZE_OF(TYPE), CHUNK_SRC_BYTES);
        FERRY_UNROLL
        for (uint32_t i = 0; i < CHUNK_ELEMS; i++) {
            total_t next = COMBINE(total, (total_t)ELEMENT(TYPE, words, i));
            set_bits(results, i, SIZE_OF(DST), TO_BITS(DST, exclusive ? total : next));
            total = next;
        }
        store_words(output + done * SIZE_OF(DST), results, 16);
    }
}

FERRY_INLINE total_t total_before_tile(ferry_global_bytes shared, scan_params p, uint32_t tile,
                                       total_t own, FERRY_LOCAL_PTR(total_t) scratch)
{
#ifdef FERRY_HAS_GROUP_SIGNALS
    if (p.mode == SCAN_SIGNALS) {
        if (RANK < SCAN_FAN)
            scratch[RANK] = look_back((FERRY_GLOBAL uint64_t *)shared, tile, p.tiles, own);
        ferry_barrier();
        return *scratch;
    }
#endif
    FERRY_GLOBAL dst_t *totals = (FERRY_GLOBAL dst_t *)shared;
    if (p.mode == SCAN_TOTALS && RANK == 0)
        totals[tile] = (dst_t)own;
    return p.mode == SCAN_CARRIES ? (total_t)totals[tile] : IDENTITY;
}

FERRY_KERNEL void ferry_scan_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_OUT(shared),
                                 scan_params p, ferry_local_arg space)
{
    FERRY_LOCAL_PTR(total_t) scratch = ferry_local_ptr(total_t, space);
    ferry_local_bytes input = ferry_local_ptr(uint8_t, space) + p.input_offset;
    ferry_local_bytes output = ferry_local_ptr(uint8_t, space) + p.output_offset;
    uint32_t tile = GROUP;
    uint32_t stretch = p.item_chunks * CHUNK_ELEMS;
    uint32_t round_count = stretch * ITEMS;
    uint64_t first = tile ? (uint64_t)tile * ROUNDS * round_count - p.lead : 0;
    uint32_t count =
        (uint32_t)(ferry_min((tile + 1UL) * ROUNDS * round_count - p.lead, p.count) - first);
    ferry_stage(input, RANGE(src) + first * SIZE_OF(TYPE), count * SIZE_OF(TYPE));

    total_t own_before[ROUNDS], own = IDENTITY, tile_total;
    FERRY_UNROLL
    for (uint32_t i = 0; i < ROUNDS; i++) {
        uint32_t start = (RANK * ROUNDS + i) * stretch;
        own_before[i] = own;
        own = COMBINE(own,
                      total_stretch(input + start * SIZE_OF(TYPE), part_of(count, start, stretch)));
    }
    total_t before = FOR_TOTAL(ferry_group_scan_before)(OP, own, scratch, &tile_total);
    FERRY_LOCAL_PTR(total_t) stretch_before = scratch + SCAN_FAN;
    FERRY_UNROLL
    for (uint32_t i = 0; i < ROUNDS; i++)
        stretch_before[RANK * ROUNDS + i] = COMBINE(before, own_before[i]);
    total_t carry = total_before_tile(RANGE(shared), p, tile, tile_total, scratch);

    count = p.mode == SCAN_TOTALS ? 0 : count;
    FERRY_NO_UNROLL
    for (uint32_t turn = 0; turn < ROUNDS; turn++) {
        ferry_barrier();
        uint32_t start = turn * round_count + RANK * stretch,
                 own_count = part_of(count, start, stretch);
        ferry_local_bytes to = output + RANK * stretch * SIZE_OF(DST);
        before = COMBINE(carry, stretch_before[turn * ITEMS + RANK]);
        if (p.exclusive)
            scan_stretch(to, input + start * SIZE_OF(TYPE), own_count, before, true);
        else
            scan_stretch(to, input + start * SIZE_OF(TYPE), own_count, before, false);
        ferry_barrier();
        ferry_unstage_unsynced(RANGE(dst) + (first + turn * round_count) * SIZE_OF(DST), output,
                               part_of(count, turn * round_count, round_count) * SIZE_OF(DST));
    }
}
