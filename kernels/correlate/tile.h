/* The part of a stencil's output that a group computes. */
#ifndef FERRY_KERNELS_CORRELATE_TILE_H
#define FERRY_KERNELS_CORRELATE_TILE_H

#include "../rows.h"
#include "weights.h"

typedef struct tile {
    ferry_global_bytes to;
    uint64_t top, left;
    uint32_t rows, cols;
} tile;

FERRY_INLINE uint32_t divide(uint32_t n, stencil_divisor by)
{
    ferry_divisor divisor = {by.magic, by.shift};
    return ferry_divide(n, divisor);
}

FERRY_INLINE tile begin_tile(uint32_t group, ferry_global_bytes dst, uint32_t tiles_across,
                             stencil_shape p)
{
    uint32_t down = tiles_across > 1 ? divide(group, p.by_across) : group;
    uint64_t top = (uint64_t)down * p.tile_rows;
    uint64_t left = (uint64_t)(group - down * tiles_across) * (p.tile_cols - p.overlap * WIDTH);
    tile t = {dst + top * p.dst_pitch + left * DST_ELEM, top, left,
              (uint32_t)ferry_min(p.rows - top, p.tile_rows),
              (uint32_t)ferry_min(p.cols - left, p.tile_cols)};
    if (p.has_part_sectors && left == 0)
        prefetch_column(t.to, p.dst_pitch, t.rows);
    if (p.has_part_sectors && left + t.cols == p.cols)
        prefetch_column(t.to + t.cols * DST_ELEM - 1, p.dst_pitch, t.rows);
    return t;
}

#endif
