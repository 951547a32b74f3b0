/* The totals of all the tiles before this one, for a kernel with no segments. */
#ifndef FERRY_KERNELS_REDUCE_WHOLE_CHAIN_H
#define FERRY_KERNELS_REDUCE_WHOLE_CHAIN_H

#include "chain.h"

#define NEAR_BLOCKS 11 /* 0.92 for u32 on an H200; 0.85 at 3 */

/* As look_back. Returns how many levels of `seen` have a carry.
 *
 * A block's signal comes a whole trip to memory after its tiles'. Exact totals may be combined in
 * any order, so they take the tiles of the nearest blocks one by one, and do not wait for that. */
FERRY_INLINE uint32_t look_all_the_way_back(const job *work, chain c, uint32_t tile, total_t own,
                                            local_totals seen)
{
#if OP <= MAX && !IS_ROUNDED
#if FERRY_LANES >= 32
    if (tile % CHAIN_FAN < CHAIN_FAN - 1 && c.p.levels > 1 && !c.p.only_publishes) {
        if (RANK == 0)
            publish(c, 0, tile, own);
        uint32_t cut = tile - ferry_min(tile, tile % CHAIN_FAN + NEAR_BLOCKS * CHAIN_FAN);
        uint32_t far = CHAIN_FAN * (c.p.levels - 1);
        total_t total = NEUTRAL;
        FERRY_NO_UNROLL
        for (uint32_t at = RANK; at < far + tile - cut; at += ITEMS) {
            uint32_t level = at < far ? at / CHAIN_FAN + 1 : 0;
            uint32_t end = at < far ? cut >> CHAIN_FAN_BITS * level : tile;
            uint32_t index = at < far ? end - end % CHAIN_FAN + at % CHAIN_FAN : cut + at - far;
            if (index < end)
                total = combine(total, await_signal(work, c, level, index));
        }
        total = JOIN(ferry_lane_reduce_, WIDE_OF(DST))(OP, total);
        if (RANK % FERRY_LANES == 0)
            seen[RANK / FERRY_LANES] = total;
        ferry_barrier();
        if (RANK == 0)
            seen[CARRY_PLACE(0)] = fold_local(seen, 0, (ITEMS + FERRY_LANES - 1) / FERRY_LANES);
        ferry_barrier();
        return 1;
    }
#endif
#endif
    look_back(work, c, tile, own, false, seen);
    return c.p.levels;
}

#endif
