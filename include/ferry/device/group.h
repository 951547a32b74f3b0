/* Reduce and scan over a group of any size and shape, in the order of ferry_item_rank().
 *
 * T and `op` are as in device/combine.h. The whole group calls these. `scratch` is local memory
 * with one element for each item; they begin and end with a barrier, so it is free for other use
 * before and after. A float sum depends only on the values, the group's size and the device. On
 * CUDA they take up to 512 bytes of static local memory for each T.
 *
 *   ferry_group_reduce_T(op, value, scratch)           the total, for every item
 *   ferry_group_scan_T(op, value, scratch)             up to and with this item
 *   ferry_group_scan_before_T(op, value, scratch, &total)   up to and without it; and the total */
#ifndef FERRY_DEVICE_GROUP_H
#define FERRY_DEVICE_GROUP_H

#if FERRY_LANES > 1

/* Memory of the call's own spares the two barriers that guard the caller's scratch. */
#ifdef FERRY_OWN_LOCAL_ARRAY
#define FERRY_RUN_TOTALS(type)                            \
    FERRY_OWN_LOCAL_ARRAY(type, totals, 2 * FERRY_LANES); \
    FERRY_LOCAL_PTR(type) joined = totals + FERRY_LANES
#define FERRY_GUARD_SCRATCH() ((void)0)
#else
#define FERRY_RUN_TOTALS(type)              \
    FERRY_LOCAL_PTR(type) totals = scratch; \
    FERRY_LOCAL_PTR(type) joined = scratch
#define FERRY_GUARD_SCRATCH() ferry_barrier()
#endif

/* NVIDIA's and AMD's groups have at most 1024 items, so no more runs than lanes. */
#if defined(FERRY_PTX_ARCH) || defined(FERRY_AMD_LANES)
#define FERRY_ONE_RUN_JOINS_ALL 1
#else
#define FERRY_ONE_RUN_JOINS_ALL 0
#endif

/* Each run works by itself, and one of its lanes holds its total. ferry_join_runs_T has the first
 * run scan those. It returns the total of the runs before this item's, and sets that of all. */
#define FERRY_DEFINE_JOIN_RUNS(T, type, to_bits, from_bits)                                     \
    FERRY_INLINE type ferry_join_runs_##T(uint32_t op, type value, bool is_holder, bool scans,  \
                                          FERRY_LOCAL_PTR(type) scratch, type *all)             \
    {                                                                                           \
        FERRY_RUN_TOTALS(type);                                                                 \
        uint32_t rank = ferry_item_rank(), own = rank / FERRY_LANES;                            \
        uint32_t last = (ferry_group_items() - 1) / FERRY_LANES;                                \
        type carry = ferry_identity_##T(op);                                                    \
        FERRY_GUARD_SCRATCH();                                                                  \
        if (is_holder)                                                                          \
            totals[own] = value;                                                                \
        ferry_barrier();                                                                        \
        FERRY_NO_UNROLL                                                                         \
        for (uint32_t at = rank; own == 0; at += FERRY_LANES) {                                 \
            value = rank == 0 ? carry : ferry_identity_##T(op);                                 \
            value = at <= last ? ferry_combine_##T(op, value, totals[at]) : value;              \
            if (!scans && last > 0 && FERRY_REDUCES_AT_ONCE(type, op))                          \
                value = ferry_full_run_reduce_##T(op, value);                                   \
            else                                                                                \
                value = ferry_lane_scan_##T(op, value);                                         \
            if (at <= last)                                                                     \
                joined[at] = value;                                                             \
            if (FERRY_ONE_RUN_JOINS_ALL || (at | (FERRY_LANES - 1)) >= last)                    \
                break;                                                                          \
            carry = ferry_lane_shuffle_##T(value, FERRY_LANES - 1);                             \
        }                                                                                       \
        ferry_barrier();                                                                        \
        if (all)                                                                                \
            *all = joined[last];                                                                \
        value = own > 0 ? joined[own - 1] : ferry_identity_##T(op);                             \
        FERRY_GUARD_SCRATCH();                                                                  \
        return value;                                                                           \
    }                                                                                           \
    /* Where it takes one instruction, each run does that for itself. */                        \
    FERRY_INLINE type ferry_runs_before_##T(uint32_t op, type value,                            \
                                            FERRY_LOCAL_PTR(type) scratch, type *all)           \
    {                                                                                           \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items(), lane = ferry_lane_id(); \
        bool is_last = lane == FERRY_LANES - 1 || rank == items - 1;                            \
        if (!FERRY_REDUCES_AT_ONCE(type, op) || items % FERRY_LANES)                            \
            return ferry_join_runs_##T(op, value, is_last, true, scratch, all);                 \
        type none = ferry_identity_##T(op);                                                     \
        ferry_barrier();                                                                        \
        if (lane == FERRY_LANES - 1)                                                            \
            scratch[rank / FERRY_LANES] = value;                                                \
        ferry_barrier();                                                                        \
        value = lane < items / FERRY_LANES ? ferry_combine_##T(op, none, scratch[lane]) : none; \
        ferry_barrier();                                                                        \
        if (all)                                                                                \
            *all = ferry_full_run_reduce_##T(op, value);                                        \
        return ferry_full_run_reduce_##T(op, lane < rank / FERRY_LANES ? value : none);         \
    }
FERRY_EACH_TYPE(FERRY_DEFINE_JOIN_RUNS)

#define FERRY_DEFINE_GROUP_OPS(T, type, to_bits, from_bits)                                        \
    FERRY_INLINE type ferry_group_reduce_##T(uint32_t op, type value,                              \
                                             FERRY_LOCAL_PTR(type) scratch)                        \
    {                                                                                              \
        type total;                                                                                \
        ferry_join_runs_##T(op, ferry_lane_reduce_##T(op, value), ferry_lane_id() == 0, false,     \
                            scratch, &total);                                                      \
        return total;                                                                              \
    }                                                                                              \
    FERRY_INLINE type ferry_group_scan_##T(uint32_t op, type value, FERRY_LOCAL_PTR(type) scratch) \
    {                                                                                              \
        value = ferry_lane_scan_##T(op, value);                                                    \
        return ferry_combine_##T(op, ferry_runs_before_##T(op, value, scratch, FERRY_NULL),        \
                                 value);                                                           \
    }                                                                                              \
    FERRY_INLINE type ferry_group_scan_before_##T(uint32_t op, type value,                         \
                                                  FERRY_LOCAL_PTR(type) scratch, type *total)      \
    {                                                                                              \
        type with = ferry_lane_scan_##T(op, value);                                                \
        bool can_undo = op == FERRY_OP_SUM && FERRY_IS_INTEGER(type);                              \
        type below = can_undo ? from_bits(to_bits(with) - to_bits(value))                          \
                              : ferry_lane_shuffle_up_##T(with, 1);                                \
        type runs = ferry_runs_before_##T(op, with, scratch, total);                               \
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
