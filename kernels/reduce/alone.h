/* A tile's total as one item works it out, with the bits that the tile's group gets. */
#ifndef FERRY_KERNELS_REDUCE_ALONE_H
#define FERRY_KERNELS_REDUCE_ALONE_H

#include "runs.h"

FERRY_INLINE total_t fold_in_order(const operands *from, uint64_t first, uint32_t count)
{
    total_t total = NEUTRAL;
    FERRY_NO_UNROLL
    for (uint32_t n = 0; n < count; n++)
        total = combine(total, total_at(from, first + n));
    return total;
}

/* Of the units in [first, end), each of `unit` elements. Unit 0 begins a stretch, at `base`. */
FERRY_INLINE total_t fold_alone(const operands *from, uint64_t base, uint32_t unit,
                                uint32_t stretch, uint32_t first, uint32_t end)
{
    total_t tile = NEUTRAL, run = NEUTRAL, own = NEUTRAL;
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < end;) {
        own = combine(own, unit == 1 ? total_at(from, base + at)
                                     : fold_in_order(from, base + at * unit, unit));
        at++;
        if (IS_FLOAT(DST) || OP == CUSTOM) {
            if (at % stretch == 0) {
                run = combine(run, own);
                own = NEUTRAL;
            }
            if (at % (stretch * RUN_ITEMS) == 0) {
                tile = combine(tile, run);
                run = NEUTRAL;
            }
        }
    }
    return combine(tile, combine(run, own));
}

#endif
