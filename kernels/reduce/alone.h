/* A tile's total as one item works it out, with the bits that the tile's group gets. */
#ifndef FERRY_KERNELS_REDUCE_ALONE_H
#define FERRY_KERNELS_REDUCE_ALONE_H

#include "runs.h"

/* What a tile has at a place. */
#ifndef TOTAL_AT
#define TOTAL_AT total_at
#endif

/* Of the places in [first, end), where the items' stretches begin at `base`. */
FERRY_INLINE total_t fold_alone(const operands *from, uint64_t base, uint32_t stretch,
                                uint64_t first, uint64_t end)
{
    total_t tile = NEUTRAL, run = NEUTRAL, own = NEUTRAL;
    FERRY_NO_UNROLL
    for (uint32_t at = (uint32_t)(first - base); base + at < end;) {
        own = combine(own, TOTAL_AT(from, base + at++));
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
