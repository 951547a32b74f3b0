/* Packs the elements of ELEM bytes whose values are not 0, after a first pass has counted each
 * tile's. */
#include "../values.h"
#include "params.h"

#define BLOCK 256

typedef struct {
    uint8_t bytes[ELEM];
} element;

/* Every element is written to the block, and the next overwrites one that is not kept. */
FERRY_INLINE uint64_t pack_block(FERRY_GLOBAL element *to, FERRY_GLOBAL const element *src,
                                 const operands *from, uint64_t first, uint64_t count,
                                 bool stores_indices)
{
    element block[BLOCK];
    uint64_t kept = 0;
    FERRY_SCALAR_LOOP
    for (uint64_t i = first; i < first + count; i++) {
        FERRY_UNROLL
        for (uint32_t b = 0; b < ELEM && stores_indices; b++)
            block[kept].bytes[b] = (uint8_t)(i >> 8 * (b % 8));
        if (!stores_indices)
            block[kept] = src[i];
        kept += value_at(from, i) != 0;
    }
    for (uint64_t i = 0; i < kept; i++)
        to[i] = block[i];
    return kept;
}

FERRY_KERNEL void ferry_select_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_OUT(kept),
                                   RANGE_OUT(counts) OPERAND_PARAMS, select_params p)
{
    DECLARE_OPERANDS
    FERRY_GLOBAL uint64_t *counts = (FERRY_GLOBAL uint64_t *)RANGE(counts);
    uint64_t first = GROUP * p.tile, end = ferry_min(first + p.tile, p.count), kept = 0;
    if (p.only_counts) {
        for (uint64_t i = first; i < end; i++)
            kept += value_at(&from, i) != 0;
        counts[GROUP] = kept;
        return;
    }
    for (uint32_t tile = 0; tile < GROUP; tile++)
        kept += counts[tile];
    FERRY_GLOBAL element *dst = (FERRY_GLOBAL element *)RANGE(dst);
    FERRY_GLOBAL const element *src = (FERRY_GLOBAL const element *)RANGE(src);
    for (; first < end; first += BLOCK) {
        uint64_t count = ferry_min(end - first, BLOCK);
        kept += p.source == SELECT_INDICES
                    ? pack_block(dst + kept, src, &from, first, count, true)
                    : pack_block(dst + kept, src, &from, first, count, false);
    }
    if (end == p.count)
        ferry_store(uint64_t, RANGE(kept), kept);
}
