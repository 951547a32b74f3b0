/* The ends of rows that do not lie on whole chunks or sectors. */
#ifndef FERRY_KERNELS_ROWS_H
#define FERRY_KERNELS_ROWS_H

#include "common.h"

/* What may be read. A row is staged in aligned chunks, which reach past both its ends. */
typedef struct readable {
    ferry_global_const_bytes low, high;
} readable;

FERRY_INLINE bool has_whole_chunks(readable r, ferry_global_const_bytes from, uint64_t bytes)
{
    return from >= r.low + 15 && from + bytes + 15 <= r.high;
}

FERRY_INLINE void fetch_readable(ferry_local_bytes to, ferry_global_const_bytes chunk, readable r)
{
    if (chunk >= r.low && chunk + 16 <= r.high) {
        ferry_fetch16_wide(to, chunk);
        return;
    }
    FERRY_NO_UNROLL
    for (uint32_t b = 0; b < 16; b++)
        if (chunk + b >= r.low && chunk + b < r.high)
            to[b] = chunk[b];
}

/* The memory reads a sector before it writes a part of it. Asked for early, that read travels with
 * the tile's own. This asks for one byte of each row. */
FERRY_INLINE void prefetch_column(ferry_global_const_bytes at, uint64_t pitch, uint32_t rows)
{
    FERRY_NO_UNROLL
    for (uint32_t row = RANK; row < rows; row += ITEMS)
        ferry_prefetch(at + row * pitch);
}

#endif
