/* A 2D copy: each group moves some whole rows, or a piece of a long one. */
#include "../cpu_bytes.h"
#include "params.h"

FERRY_KERNEL void ferry_copies_cpu_rows(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                        cpu_move_rows_params p)
{
    uint64_t across = (p.row_bytes + p.tile_bytes - 1) / p.tile_bytes;
    uint64_t top = (uint64_t)GROUP / across * p.tile_rows;
    uint64_t left = (uint64_t)GROUP % across * p.tile_bytes;
    for (uint64_t row = top; row < ferry_min(top + p.tile_rows, p.rows); row++)
        copy_to_global(RANGE(dst) + row * p.dst_pitch + left, RANGE(src) + row * p.src_pitch + left,
                       ferry_min(p.tile_bytes, p.row_bytes - left));
}
