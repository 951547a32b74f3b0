/* A tile of src in local memory. Its bytes keep their distance past a multiple of 16, and a chunk
 * of padding follows every 2^pad_shift bytes. */
#ifndef FERRY_KERNELS_PERMUTE_TILE_H
#define FERRY_KERNELS_PERMUTE_TILE_H

#include "../rows.h"
#include "params.h"

typedef struct tile {
    ferry_local_bytes memory;
    uint32_t origin; /* where its first byte is, before padding */
    uint32_t pad_shift;
} tile;

FERRY_INLINE ferry_local_bytes padded(tile t, uint32_t at)
{
    return t.memory + (at + (at >> t.pad_shift << 4));
}

/* `magic` is 2^31 over the divisor, rounded up. Exact while n times the divisor is under 2^31. */
FERRY_INLINE uint32_t divide(uint32_t n, uint32_t magic)
{
    return ferry_mul_hi(2 * n, magic);
}

#endif
