/* Reduce and scan over a group of any size and shape, in the order of ferry_item_rank().
 *
 * T and `op` are as in device/combine.h. The whole group calls these. `scratch` is local memory
 * with one element for each item; they begin and end with a barrier, so it is free for other use
 * before and after. A float sum depends only on the values, the group's size and the device.
 *
 *   ferry_group_reduce_T(op, value, scratch)           the total, for every item
 *   ferry_group_scan_T(op, value, scratch)             up to and with this item
 *   ferry_group_scan_before_T(op, value, scratch, &total)   up to and without it; and the total */
#ifndef FERRY_DEVICE_GROUP_H
#define FERRY_DEVICE_GROUP_H

#if FERRY_LANES > 1

/* Each run of lanes works by itself, and leaves its total in scratch. */
#define FERRY_SHARE_RUNS(value, is_holder)                \
    ferry_barrier();                                      \
    if (is_holder)                                        \
        scratch[ferry_item_rank() / FERRY_LANES] = value; \
    ferry_barrier();

/* ferry_fold_runs_T combines the first `count` of those totals. A load of 16 bytes costs about as
 * much as a shuffle, and does the work of two. */
#define FERRY_DEFINE_FOLD_RUNS(T, type, to_bits, from_bits)                                     \
    FERRY_INLINE type ferry_fold_runs_##T(uint32_t op, FERRY_LOCAL_PTR(type) scratch,           \
                                          uint32_t count)                                       \
    {                                                                                           \
        uint32_t items = ferry_group_items(), lane = ferry_lane_id(), words[8];                 \
        type total = ferry_identity_##T(op);                                                    \
        if (FERRY_LANES < 4 || items % FERRY_LANES || items > 4 * FERRY_LANES * FERRY_LANES ||  \
            ferry_skew_local(scratch, 16)) {                                                    \
            FERRY_NO_UNROLL                                                                     \
            for (uint32_t run = 0; run < count; run++)                                          \
                total = ferry_combine_##T(op, total, scratch[run]);                             \
            return total;                                                                       \
        }                                                                                       \
        if (FERRY_REDUCES_AT_ONCE(type, op))                                                    \
            return ferry_full_run_reduce_##T(                                                   \
                op, lane < count ? ferry_combine_##T(op, total, scratch[lane]) : total);        \
        uint32_t sharers = 1U << (32 - ferry_clz((items - 1) / (4 * FERRY_LANES)));             \
        uint32_t first = 4 * (lane & (sharers - 1));                                            \
        ferry_split_u32x4(words, ferry_load_local(ferry_u32x4, scratch + first));               \
        if (sizeof(type) == 8)                                                                  \
            ferry_split_u32x4(words + 4, ferry_load_local(ferry_u32x4, scratch + first + 2));   \
        FERRY_UNROLL                                                                            \
        for (uint32_t i = 0; i < 4; i++) {                                                      \
            uint64_t bits =                                                                     \
                sizeof(type) == 8 ? (uint64_t)words[2 * i + 1] << 32 | words[2 * i] : words[i]; \
            total = first + i < count ? ferry_combine_##T(op, total, from_bits(bits)) : total;  \
        }                                                                                       \
        FERRY_NO_UNROLL                                                                         \
        for (uint32_t mask = 1; mask < sharers; mask *= 2)                                      \
            total = ferry_combine_##T(op, total, ferry_lane_shuffle_xor_##T(total, mask));      \
        return total;                                                                           \
    }
FERRY_EACH_TYPE(FERRY_DEFINE_FOLD_RUNS)

#define FERRY_RUN_COUNT ((ferry_group_items() + FERRY_LANES - 1) / FERRY_LANES)

#define FERRY_DEFINE_GROUP_OPS(T, type, to_bits, from_bits)                                        \
    FERRY_INLINE type ferry_group_reduce_##T(uint32_t op, type value,                              \
                                             FERRY_LOCAL_PTR(type) scratch)                        \
    {                                                                                              \
        value = ferry_lane_reduce_##T(op, value);                                                  \
        FERRY_SHARE_RUNS(value, ferry_lane_id() == 0)                                              \
        value = ferry_fold_runs_##T(op, scratch, FERRY_RUN_COUNT);                                 \
        ferry_barrier();                                                                           \
        return value;                                                                              \
    }                                                                                              \
    FERRY_INLINE type ferry_group_scan_##T(uint32_t op, type value, FERRY_LOCAL_PTR(type) scratch) \
    {                                                                                              \
        value = ferry_lane_scan_##T(op, value);                                                    \
        FERRY_SHARE_RUNS(value, ferry_lane_id() == ferry_lanes_present() - 1)                      \
        type runs = ferry_fold_runs_##T(op, scratch, ferry_item_rank() / FERRY_LANES);             \
        ferry_barrier();                                                                           \
        return ferry_combine_##T(op, runs, value);                                                 \
    }                                                                                              \
    FERRY_INLINE type ferry_group_scan_before_##T(uint32_t op, type value,                         \
                                                  FERRY_LOCAL_PTR(type) scratch, type *total)      \
    {                                                                                              \
        type with = ferry_lane_scan_##T(op, value);                                                \
        bool can_undo = op == FERRY_OP_SUM && FERRY_IS_INTEGER(type);                              \
        type below = can_undo ? from_bits(to_bits(with) - to_bits(value))                          \
                              : ferry_lane_shuffle_up_##T(with, 1);                                \
        FERRY_SHARE_RUNS(with, ferry_lane_id() == ferry_lanes_present() - 1)                       \
        type runs = ferry_fold_runs_##T(op, scratch, ferry_item_rank() / FERRY_LANES);             \
        type all = ferry_fold_runs_##T(op, scratch, FERRY_RUN_COUNT);                              \
        ferry_barrier();                                                                           \
        *total = all;                                                                              \
        return can_undo || ferry_lane_id() > 0 ? ferry_combine_##T(op, runs, below) : runs;        \
    }

#else

/* The first item of each run scans it in scratch. */
#define FERRY_RUN_ITEMS 16

#define FERRY_DEFINE_GROUP_OPS(T, type, to_bits, from_bits)                                        \
    FERRY_INLINE type ferry_group_scan_before_##T(uint32_t op, type value,                         \
                                                  FERRY_LOCAL_PTR(type) scratch, type *total)      \
    {                                                                                              \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items();                            \
        type before = ferry_identity_##T(op), runs = before, all = before;                         \
        ferry_barrier();                                                                           \
        scratch[rank] = value;                                                                     \
        ferry_barrier();                                                                           \
        if (rank % FERRY_RUN_ITEMS == 0)                                                           \
            for (uint32_t i = rank + 1; i < ferry_min(rank + FERRY_RUN_ITEMS, items); i++)         \
                scratch[i] = value = ferry_combine_##T(op, value, scratch[i]);                     \
        ferry_barrier();                                                                           \
        if (rank % FERRY_RUN_ITEMS)                                                                \
            before = scratch[rank - 1];                                                            \
        FERRY_NO_UNROLL                                                                            \
        for (uint32_t first = 0; first < items; first += FERRY_RUN_ITEMS) {                        \
            runs = first <= rank ? all : runs;                                                     \
            all = ferry_combine_##T(op, all,                                                       \
                                    scratch[ferry_min(first + FERRY_RUN_ITEMS, items) - 1]);       \
        }                                                                                          \
        ferry_barrier();                                                                           \
        *total = all;                                                                              \
        return ferry_combine_##T(op, runs, before);                                                \
    }                                                                                              \
    FERRY_INLINE type ferry_group_scan_##T(uint32_t op, type value, FERRY_LOCAL_PTR(type) scratch) \
    {                                                                                              \
        type total;                                                                                \
        return ferry_combine_##T(op, ferry_group_scan_before_##T(op, value, scratch, &total),      \
                                 value);                                                           \
    }                                                                                              \
    FERRY_INLINE type ferry_group_reduce_##T(uint32_t op, type value,                              \
                                             FERRY_LOCAL_PTR(type) scratch)                        \
    {                                                                                              \
        type total;                                                                                \
        ferry_group_scan_before_##T(op, value, scratch, &total);                                   \
        return total;                                                                              \
    }

#endif

FERRY_EACH_TYPE(FERRY_DEFINE_GROUP_OPS)

#endif
