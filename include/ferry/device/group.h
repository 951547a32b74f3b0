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

/* The group is scanned in runs. This leaves each run's total at its FERRY_RUN_PLACE in scratch, and
 * sets `before` to the scan of this item's run without the item. */
#if FERRY_LANES > 1

#define FERRY_RUN_ITEMS FERRY_LANES
#define FERRY_RUN_PLACE(run) (run)
#define FERRY_SCAN_RUNS(T, type)                                    \
    value = ferry_lane_scan_##T(op, value);                         \
    type below = ferry_lane_shuffle_up_##T(value, 1);               \
    before = rank % FERRY_LANES ? below : before;                   \
    ferry_barrier();                                                \
    if (rank % FERRY_LANES == FERRY_LANES - 1 || rank == items - 1) \
        scratch[rank / FERRY_LANES] = value;                        \
    ferry_barrier();

#else

#define FERRY_RUN_ITEMS 16
#define FERRY_RUN_PLACE(run) (ferry_min(((run) + 1) * FERRY_RUN_ITEMS, items) - 1)
#define FERRY_SCAN_RUNS(T, type)                                                       \
    ferry_barrier();                                                                   \
    scratch[rank] = value;                                                             \
    ferry_barrier();                                                                   \
    if (rank % FERRY_RUN_ITEMS == 0)                                                   \
        for (uint32_t i = rank + 1; i < ferry_min(rank + FERRY_RUN_ITEMS, items); i++) \
            scratch[i] = value = ferry_combine_##T(op, value, scratch[i]);             \
    ferry_barrier();                                                                   \
    if (rank % FERRY_RUN_ITEMS)                                                        \
        before = scratch[rank - 1];

#endif

/* Whether all runs are full, and one run's lanes can hold all their totals. */
FERRY_INLINE bool ferry_runs_fit_lanes(void)
{
    return FERRY_LANES > 1 && ferry_group_items() % FERRY_LANES == 0 &&
           ferry_group_items() <= FERRY_LANES * FERRY_LANES;
}

#define FERRY_DEFINE_GROUP_OPS(T, type, to_bits, from_bits)                                        \
    FERRY_INLINE type ferry_group_scan_before_##T(uint32_t op, type value,                         \
                                                  FERRY_LOCAL_PTR(type) scratch, type *total)      \
    {                                                                                              \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items();                            \
        uint32_t runs = (items + FERRY_RUN_ITEMS - 1) / FERRY_RUN_ITEMS,                           \
                 own = rank / FERRY_RUN_ITEMS;                                                     \
        type before = ferry_identity_##T(op), runs_before = before, all = before;                  \
        FERRY_SCAN_RUNS(T, type)                                                                   \
        if (ferry_runs_fit_lanes() &&                                                              \
            (runs > 4 || (FERRY_HAS_WORD_REDUCE && sizeof(type) == 4))) {                          \
            type run = ferry_lane_id() < runs ? scratch[ferry_lane_id()] : all;                    \
            runs_before = ferry_full_run_reduce_##T(op, ferry_lane_id() < own ? run : all);        \
            all = ferry_full_run_reduce_##T(op, run);                                              \
        } else {                                                                                   \
            FERRY_NO_UNROLL                                                                        \
            for (uint32_t run = 0; run < runs; run++) {                                            \
                runs_before = run == own ? all : runs_before;                                      \
                all = ferry_combine_##T(op, all, scratch[FERRY_RUN_PLACE(run)]);                   \
            }                                                                                      \
        }                                                                                          \
        ferry_barrier();                                                                           \
        *total = all;                                                                              \
        return ferry_combine_##T(op, runs_before, before);                                         \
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
        type total = ferry_identity_##T(op);                                                       \
        if (!ferry_runs_fit_lanes()) {                                                             \
            ferry_group_scan_before_##T(op, value, scratch, &total);                               \
            return total;                                                                          \
        }                                                                                          \
        value = ferry_full_run_reduce_##T(op, value);                                              \
        ferry_barrier();                                                                           \
        if (ferry_lane_id() == 0)                                                                  \
            scratch[ferry_item_rank() / FERRY_LANES] = value;                                      \
        ferry_barrier();                                                                           \
        if (ferry_lane_id() < ferry_group_items() / FERRY_LANES)                                   \
            total = ferry_combine_##T(op, total, scratch[ferry_lane_id()]);                        \
        ferry_barrier();                                                                           \
        return ferry_full_run_reduce_##T(op, total);                                               \
    }
FERRY_EACH_TYPE(FERRY_DEFINE_GROUP_OPS)

#endif
