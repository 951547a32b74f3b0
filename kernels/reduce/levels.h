/* What lies above a chunk of a column, for a scan. Each level has the totals of fans of the one
 * below, and totals.c has replaced each by that of those before it in its fan. */
#ifndef FERRY_KERNELS_REDUCE_LEVELS_H
#define FERRY_KERNELS_REDUCE_LEVELS_H

#include "fold.h"
#include "params.h"

/* `level` is a constant. */
FERRY_INLINE total_t total_above(FERRY_GLOBAL const total_t *totals, uint32_t level, uint64_t batch,
                                 uint64_t chunk, uint64_t col, columns_shape p)
{
    uint64_t count = ((p.chunks - 1) >> COLUMN_FAN_BITS * level) + 1;
    uint64_t line = batch * count + (chunk >> COLUMN_FAN_BITS * level);
    return level < p.levels ? totals[p.level_starts[level] + line * p.inner + col] : NEUTRAL;
}

#endif
