/* Reading an array of TYPE straight from global memory: aligned chunks of 16 bytes, several in
 * flight, and the few elements before and after them. The including kernel defines `visitor` and
 * visit_chunk(visitor *, words). */
#ifndef FERRY_KERNELS_CHUNKS_H
#define FERRY_KERNELS_CHUNKS_H

#include "types.h"

#define CHUNK_ELEMS (16 / SIZE_OF(TYPE))
#define CHUNKS_IN_FLIGHT 4

typedef struct chunked {
    FERRY_GLOBAL const TYPE_OF(TYPE) * elements;
    FERRY_GLOBAL const ferry_u32x4 *chunks;
    uint64_t chunk_count;
    uint32_t head, loose_count;
} chunked;

FERRY_INLINE chunked cut_into_chunks(ferry_global_const_bytes from, uint64_t count)
{
    uint32_t head = (uint32_t)ferry_min(((0 - ferry_skew(from, 16)) & 15) / SIZE_OF(TYPE), count);
    chunked array = {(FERRY_GLOBAL const TYPE_OF(TYPE) *)from,
                     (FERRY_GLOBAL const ferry_u32x4 *)(from + head * SIZE_OF(TYPE)),
                     (count - head) / CHUNK_ELEMS, head,
                     head + (uint32_t)((count - head) % CHUNK_ELEMS)};
    return array;
}

FERRY_INLINE TYPE_OF(TYPE) loose_element(chunked array, uint32_t index)
{
    return array.elements[index < array.head ? index : index + array.chunk_count * CHUNK_ELEMS];
}

/* This item's chunks in [first, end), `stride` apart in batches. */
FERRY_INLINE void visit_chunks(visitor *v, chunked array, uint64_t first, uint64_t end,
                               uint64_t stride)
{
    FERRY_NO_UNROLL
    for (uint64_t at = first + RANK; at < end; at += stride) {
        uint32_t words[CHUNKS_IN_FLIGHT][4];
        if (at + (CHUNKS_IN_FLIGHT - 1) * ITEMS < end) {
            FERRY_UNROLL
            for (uint32_t i = 0; i < CHUNKS_IN_FLIGHT; i++)
                ferry_split_u32x4(words[i], array.chunks[at + i * ITEMS]);
            FERRY_UNROLL
            for (uint32_t i = 0; i < CHUNKS_IN_FLIGHT; i++)
                visit_chunk(v, words[i]);
        } else {
            FERRY_NO_UNROLL
            for (uint64_t last = at; last < end; last += ITEMS) {
                ferry_split_u32x4(words[0], array.chunks[last]);
                visit_chunk(v, words[0]);
            }
        }
    }
}

#endif
