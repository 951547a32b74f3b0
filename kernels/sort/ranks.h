/* How a group holds keys, and ranks them by a digit. Its size is a multiple of the lanes. */
#ifndef FERRY_KERNELS_SORT_RANKS_H
#define FERRY_KERNELS_SORT_RANKS_H

#include "keys.h"

#define EACH SORT_EACH(KEY, VALUE)

typedef FERRY_LOCAL_PTR(uint32_t) local_words;

/* Each run of lanes holds a stretch of the keys, a row of them in each round. */
typedef struct {
    uint32_t rounds, first, count; /* the last two are this item's */
} holding;

FERRY_INLINE holding hold(uint32_t count, uint32_t rounds)
{
    uint32_t first = RANK / FERRY_LANES * FERRY_LANES * rounds + RANK % FERRY_LANES;
    holding h = {rounds, first,
                 ferry_min((count - ferry_min(first, count) + FERRY_LANES - 1) / FERRY_LANES, rounds)};
    return h;
}

#define FOR_FIRST(k, count) \
    FERRY_UNROLL for (uint32_t k = 0; k < EACH; k++) if (k < (count))
#define HELD(array, h, k) ((array) + (h).first)[(k)*FERRY_LANES]

/* There are `each` counters for each item. */
FERRY_INLINE void clear_counters(local_words counters, uint32_t each)
{
    FOR_FIRST(k, each)
    (counters + RANK * each)[k] = 0;
}

/* Makes them the sums of those before, and returns the sum of this item's squares. */
FERRY_INLINE uint32_t scan_counters(local_words counters, uint32_t each, local_words scratch)
{
    uint32_t sum = 0, squares = 0, total;
    local_words own = counters + RANK * each;
    ferry_barrier();
    FOR_FIRST(k, each)
    {
        sum += own[k];
        squares += own[k] * own[k];
    }
    sum = ferry_group_scan_before_u32(FERRY_OP_SUM, sum, scratch, &total);
    FOR_FIRST(k, each)
    {
        uint32_t count = own[k];
        own[k] = sum;
        sum += count;
    }
    ferry_barrier();
    return squares;
}

#if FERRY_LANES > 32
typedef uint64_t lane_set;
#else
typedef uint32_t lane_set;
#endif

/* Counts the run's digits, and returns how many of the same came before this lane's. */
FERRY_INLINE uint32_t count_in_order(local_words counter, uint32_t digit)
{
#if FERRY_LANES > 1
    lane_set peers = (lane_set)UINT64_MAX >> (8 * sizeof(lane_set) - FERRY_LANES);
    FERRY_UNROLL
    for (uint32_t bit = 0; bit < SORT_STABLE_BITS; bit++) {
        bool is_set = (digit & 1U << bit) != 0;
        lane_set set = (lane_set)ferry_lane_ballot(is_set);
        peers &= is_set ? set : ~set;
    }
    uint32_t lane = RANK % FERRY_LANES, last = width_of(peers) - 1, before = 0;
    uint64_t lower = peers & (((lane_set)1 << lane) - 1);
    uint32_t below = ferry_popcount((uint32_t)lower) + ferry_popcount((uint32_t)(lower >> 32));
    if (lane == last)
        before = ferry_atomic_add(counter, below + 1);
    return ferry_lane_shuffle_u32(before, last) + below;
#else
    return (*counter)++;
#endif
}

/* Replaces each digit with its place in a stable order, for all the rounds. The counters are free
 * once the group has met again. */
FERRY_INLINE void rank_stably(uint32_t *digits, uint32_t rounds, uint32_t bits,
                              local_words counters, local_words scratch)
{
    uint32_t stride = ITEMS / FERRY_LANES | 1, each = ((stride << bits) + ITEMS - 1) / ITEMS | 1;
    local_words own = counters + RANK / FERRY_LANES;
    clear_counters(counters, each);
    ferry_barrier();
    FOR_FIRST(k, rounds)
    digits[k] |= count_in_order(own + digits[k] * stride, digits[k]) << 16;
    scan_counters(counters, each, scratch);
    FOR_FIRST(k, rounds)
    digits[k] = own[(digits[k] & 0xffff) * stride] + (digits[k] >> 16);
}

#endif
