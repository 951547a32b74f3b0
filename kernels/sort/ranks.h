/* How a group holds keys, up to EACH for an item, and ranks them by a digit. Its size is a
 * multiple of the lanes. */
#ifndef FERRY_KERNELS_SORT_RANKS_H
#define FERRY_KERNELS_SORT_RANKS_H

#include "keys.h"

#define HALF (EACH / 2 + 1)

typedef FERRY_LOCAL_PTR(uint32_t) local_words;

/* Each run of lanes holds a stretch of the keys, a row of them in each of HALF or EACH rounds. */
typedef struct {
    uint32_t rounds, first, count; /* the last two are this item's */
    bool is_busy;                  /* its run holds any */
} holding;

FERRY_INLINE holding hold(uint32_t count, uint32_t rounds)
{
    uint32_t first = RANK / FERRY_LANES * FERRY_LANES * rounds + RANK % FERRY_LANES;
    uint32_t rows =
        ((uint32_t)excess((int32_t)count, (int32_t)first) + FERRY_LANES - 1) / FERRY_LANES;
    holding h = {rounds, first, ferry_min(rows, rounds), ferry_lane_any(rows > 0)};
    return h;
}

#define HELD(array, h, k) ((array) + (h).first)[(k)*FERRY_LANES]

/* Each runs its statements for some `k`. On a GPU that is a constant, so that arrays stay in
 * registers, and as a test for each key would cost as much as the work, the items that hold one in
 * every round go apart. A processor's compiler would take minutes over all that. */
#define UNROLLS (IS_GPU && FERRY_LANES > 1)
#if UNROLLS
#define FOR_SOME(first, end, ...)                \
    FERRY_UNROLL                                 \
    for (uint32_t k = (first); k < (end); k++) { \
        __VA_ARGS__;                             \
    }
#define FOR_ROUNDS(rounds, ...)               \
    do {                                      \
        FOR_SOME(0, HALF, __VA_ARGS__)        \
        if ((rounds) == EACH)                 \
            FOR_SOME(HALF, EACH, __VA_ARGS__) \
    } while (0)
#if FERRY_LANES >= 32
#define FOR_HELD(h, ...)                                              \
    do {                                                              \
        if ((h).count == (h).rounds)                                  \
            FOR_ROUNDS((h).rounds, __VA_ARGS__);                      \
        else if ((h).count > 0)                                       \
            FOR_SOME(0, EACH, if (k >= (h).count) break; __VA_ARGS__) \
    } while (0)
#else /* Intel's compiler does not unroll a loop with a break. */
#define FOR_HELD(h, ...) \
    FOR_ROUNDS(          \
        EACH, if (k < (h).count) { __VA_ARGS__; })
#endif
#else
#define FOR_SOME(first, end, ...)                \
    FERRY_NO_UNROLL                              \
    for (uint32_t k = (first); k < (end); k++) { \
        __VA_ARGS__;                             \
    }
#define FOR_ROUNDS(rounds, ...) \
    do                          \
    FOR_SOME(0, rounds, __VA_ARGS__) while (0)
#define FOR_HELD(h, ...) FOR_ROUNDS((h).count, __VA_ARGS__)
#endif

FERRY_INLINE void prefetch_values(const sort_params *p, arrays from, uint32_t count)
{
    enum { STEP = 64 / sizeof(unit) };
    FERRY_NO_UNROLL
    for (uint32_t at = RANK * STEP; at < count * p->columns; at += ITEMS * STEP)
        ferry_prefetch(from.values + at);
}

/* There is a counter for each item and round. */
FERRY_INLINE void clear_counters(local_words counters, uint32_t rounds)
{
    FOR_ROUNDS(rounds, (counters + RANK * rounds)[k] = 0);
}

/* Makes them the sums of those before, and returns this item's greatest. */
FERRY_INLINE uint32_t scan_counters(local_words counters, uint32_t rounds, local_words scratch)
{
    uint32_t sum = 0, most = 0, total;
    local_words own = counters + RANK * rounds;
    ferry_barrier();
    FOR_ROUNDS(rounds, sum += own[k], most = ferry_max(most, own[k]));
    sum = ferry_group_scan_before_u32(FERRY_OP_SUM, sum, scratch, &total);
    FOR_ROUNDS(rounds, total = own[k], own[k] = sum, sum += total);
    ferry_barrier();
    return most;
}

#if FERRY_LANES > 32
typedef uint64_t lane_set;
#else
typedef uint32_t lane_set;
#endif

FERRY_INLINE lane_set lanes_that_agree(bool is_set)
{
    lane_set set = (lane_set)ferry_lane_ballot(is_set);
    return is_set ? set : ~set;
}

/* Counts the run's digits, and returns how many of the same came before this lane's. The bits come
 * from the radix, since compilers make more of a test for a constant one. */
FERRY_INLINE uint32_t count_in_order(local_words counter, uint32_t digit, uint32_t radix)
{
#if FERRY_LANES > 1
    lane_set peers = (lane_set)UINT64_MAX >> (8 * sizeof(lane_set) - FERRY_LANES);
    FOR_SOME(0, SORT_STABLE_BITS, peers &= lanes_that_agree((digit & radix >> (k + 1)) != 0))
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

/* Replaces each digit with its place in a stable order, in all rounds of the busy runs. The
 * counters are free once the group has met again. */
FERRY_INLINE void rank_stably(uint32_t *digits, holding h, uint32_t bits, local_words counters,
                              local_words scratch)
{
    uint32_t stride = ITEMS / FERRY_LANES | 1, each = stride << bits <= HALF * ITEMS ? HALF : EACH;
    local_words own = counters + RANK / FERRY_LANES;
    clear_counters(counters, each);
    ferry_barrier();
    if (h.is_busy)
        FOR_ROUNDS(h.rounds, digits[k] |=
                             count_in_order(own + digits[k] * stride, digits[k], 1U << bits) << 16);
    scan_counters(counters, each, scratch);
    if (h.is_busy)
        FOR_ROUNDS(h.rounds, digits[k] = own[(digits[k] & 0xffff) * stride] + (digits[k] >> 16));
}

#endif
