/* Finds the ragged segment that is open as each tile begins, and clears the tiles' signals. */
#include "tiles.h"

FERRY_KERNEL void ferry_reduce_cuts(FIRST_GROUP, RANGE_OUT(cuts), RANGE_IN(offsets),
                                    RANGE_OUT(signals), segment_shape p)
{
    segment_list list = {p, RANGE(offsets), 0};
    uint64_t tile = (uint64_t)GROUP * ITEMS + RANK, low = 0, high = p.segments;
    if (tile > p.tiles)
        return;
    for (uint64_t at = tile; at < p.signal_chunks; at += p.tiles + 1)
        ferry_store(ferry_u32x4, RANGE(signals) + 16 * at, ferry_make_u32x4(0, 0, 0, 0));
    for (uint64_t s = tile; s < p.segments; s += p.tiles + 1) {
        ferry_expect(given_offset(&list, s) <= given_offset(&list, s + 1),
                     "the segments' offsets fall");
        ferry_expect(given_offset(&list, s + 1) <= p.elements,
                     "the segments' offsets pass the end of the elements");
    }
    /* Three probes at a time halve the trips to memory. */
    while (low < high) {
        uint64_t quarter = (high - low) / 4 + 1, passed = 0;
        FERRY_UNROLL
        for (uint32_t k = 1; k < 4; k++)
            passed +=
                steps_before(&list, ferry_min(low + k * quarter, high)) <= tile * p.tile_steps;
        low = ferry_min(low + passed * quarter, high);
        high = ferry_min(low + quarter - 1, high);
    }
    ((FERRY_GLOBAL uint64_t *)RANGE(cuts))[tile] = low;
}
