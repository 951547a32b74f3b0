/* Reduce and scan over a group of any size and shape, in the order of ferry_item_rank().
 *
 * T is i32, u32, i64, u64, f32 or, with FERRY_HAS_F64, f64, and `op` is FERRY_OP_SUM, _MIN or _MAX.
 * The whole group calls these. `scratch` is local memory with one element for each item; they begin
 * and end with a barrier, so it is free for other use before and after. Min and max pass over NaN,
 * and a float sum depends only on the values, the group's size and the device.
 *
 *   ferry_group_reduce_T(op, value, scratch)           the total, for every item
 *   ferry_group_scan_T(op, value, scratch)             up to and with this item
 *   ferry_group_scan_before_T(op, value, scratch, &total)   up to and without it; and the total
 *   ferry_combine_T(op, a, b), ferry_identity_T(op)
 *
 * Where FERRY_LANES is defined, each run of that many ranks moves in step, and can exchange values:
 *   ferry_lane_shuffle(value, lane), ferry_lane_shuffle_up(value, distance)   of any T; an integer
 *                                  of up to 32 bits comes back as a uint32_t
 *   ferry_lane_any(condition)
 *   ferry_lane_scan_T(op, value)   up to and with this lane */
#ifndef FERRY_DEVICE_GROUP_H
#define FERRY_DEVICE_GROUP_H

/* The group is scanned in runs. FERRY_SCAN_RUNS leaves each run's total in its last element of
 * scratch, and sets `before` to the scan of this item's run without the item. */
#ifdef FERRY_LANES

/* The vector moved up by `bytes`, below 16, with the last bytes of the lane before shifted in. This
 * turns the lanes' neighbouring chunks into chunks that are aligned where they are to be stored. */
FERRY_INLINE ferry_u32x4 ferry_lane_shift16(ferry_u32x4 vector, uint32_t bytes)
{
    uint32_t words[8], skip = 15 - bytes;
    ferry_split_u32x4(words + 4, vector);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        words[i] = ferry_lane_shuffle_up(words[4 + i], 1);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 6; i++)
        words[i] = skip & 8 ? words[i + 2] : words[i];
    FERRY_UNROLL
    for (uint32_t i = 0; i < 5; i++)
        words[i] = skip & 4 ? words[i + 1] : words[i];
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        words[i] = ferry_pick_bytes(words[i], words[i + 1], 0x7654 - 0x1111 * (bytes % 4));
    return ferry_join_u32x4(words);
}

#define FERRY_RUN_ITEMS FERRY_LANES
#define FERRY_DEFINE_LANE_SCAN(T, type, to_bits, from_bits)                                      \
    FERRY_INLINE type ferry_lane_up_##T(type value, uint32_t distance)                           \
    {                                                                                            \
        uint64_t bits = to_bits(value), moved = ferry_lane_shuffle_up((uint32_t)bits, distance); \
        if (sizeof(type) == 8)                                                                   \
            moved |= (uint64_t)ferry_lane_shuffle_up((uint32_t)(bits >> 32), distance) << 32;    \
        return from_bits(moved);                                                                 \
    }                                                                                            \
    FERRY_INLINE type ferry_lane_scan_##T(uint32_t op, type value)                               \
    {                                                                                            \
        FERRY_UNROLL                                                                             \
        for (uint32_t distance = 1; distance < FERRY_LANES; distance *= 2) {                     \
            type other = ferry_lane_up_##T(value, distance);                                     \
            if (ferry_item_rank() % FERRY_LANES >= distance)                                     \
                value = ferry_combine_##T(op, other, value);                                     \
        }                                                                                        \
        return value;                                                                            \
    }
#define FERRY_SCAN_RUNS(T, type)            \
    value = ferry_lane_scan_##T(op, value); \
    scratch[rank] = value;                  \
    value = ferry_lane_up_##T(value, 1);    \
    if (rank % FERRY_RUN_ITEMS)             \
        before = value;                     \
    ferry_barrier();

#else

#define FERRY_RUN_ITEMS 16
#define FERRY_DEFINE_LANE_SCAN(T, type, to_bits, from_bits)
#define FERRY_SCAN_RUNS(T, type)                                                       \
    scratch[rank] = value;                                                             \
    ferry_barrier();                                                                   \
    if (rank % FERRY_RUN_ITEMS == 0)                                                   \
        for (uint32_t i = rank + 1; i < ferry_min(rank + FERRY_RUN_ITEMS, items); i++) \
            scratch[i] = value = ferry_combine_##T(op, value, scratch[i]);             \
    ferry_barrier();                                                                   \
    if (rank % FERRY_RUN_ITEMS)                                                        \
        before = scratch[rank - 1];

#endif

#define FERRY_DEFINE_GROUP_OPS(T, type, sum_type, lowest, highest, lesser, greater, to_bits,       \
                               from_bits)                                                          \
    FERRY_INLINE type ferry_identity_##T(uint32_t op)                                              \
    {                                                                                              \
        return op == FERRY_OP_SUM   ? (type)0                                                      \
               : op == FERRY_OP_MIN ? (type)(highest)                                              \
                                    : (type)(lowest);                                              \
    }                                                                                              \
    FERRY_INLINE type ferry_combine_##T(uint32_t op, type a, type b)                               \
    {                                                                                              \
        return op == FERRY_OP_SUM   ? (type)((sum_type)a + (sum_type)b)                            \
               : op == FERRY_OP_MIN ? lesser(a, b)                                                 \
                                    : greater(a, b);                                               \
    }                                                                                              \
    FERRY_DEFINE_LANE_SCAN(T, type, to_bits, from_bits)                                            \
    FERRY_INLINE type ferry_group_scan_before_##T(uint32_t op, type value,                         \
                                                  FERRY_LOCAL_PTR(type) scratch, type *total)      \
    {                                                                                              \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items();                            \
        type before = ferry_identity_##T(op), runs_before = before, all = before;                  \
        ferry_barrier();                                                                           \
        FERRY_SCAN_RUNS(T, type)                                                                   \
        FERRY_NO_UNROLL                                                                            \
        for (uint32_t run = 0; run < items; run += FERRY_RUN_ITEMS) {                              \
            runs_before = run <= rank ? all : runs_before;                                         \
            all =                                                                                  \
                ferry_combine_##T(op, all, scratch[ferry_min(run + FERRY_RUN_ITEMS, items) - 1]);  \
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
        type total;                                                                                \
        ferry_group_scan_before_##T(op, value, scratch, &total);                                   \
        return total;                                                                              \
    }

#ifdef FERRY_FLUSHES_DENORMALS
/* An integer in the same order as the floats, of which even a comparison takes some for 0. */
FERRY_INLINE int32_t ferry_order_f32(float x)
{
    int32_t magnitude = (int32_t)(ferry_f32_bits(x) & INT32_MAX);
    return ferry_f32_bits(x) >> 31 ? -magnitude : magnitude;
}

FERRY_INLINE float ferry_pick_f32(float a, float b, bool prefers_b)
{
    bool takes_b = isnan(a) || (prefers_b && !isnan(b));
    return ferry_bits_f32(takes_b ? ferry_f32_bits(b) : ferry_f32_bits(a));
}
#define ferry_least_f32(a, b) ferry_pick_f32(a, b, ferry_order_f32(b) < ferry_order_f32(a))
#define ferry_most_f32(a, b) ferry_pick_f32(a, b, ferry_order_f32(a) < ferry_order_f32(b))
#else
#define ferry_least_f32 fmin
#define ferry_most_f32 fmax
#endif

#define FERRY_LOW_BITS_F32(bits) ferry_bits_f32((uint32_t)(bits))

FERRY_DEFINE_GROUP_OPS(i32, int32_t, uint32_t, INT32_MIN, INT32_MAX, ferry_min, ferry_max,
                       (uint32_t), (int32_t))
FERRY_DEFINE_GROUP_OPS(u32, uint32_t, uint32_t, 0, UINT32_MAX, ferry_min, ferry_max, (uint32_t),
                       (uint32_t))
FERRY_DEFINE_GROUP_OPS(i64, int64_t, uint64_t, INT64_MIN, INT64_MAX, ferry_min, ferry_max,
                       (uint64_t), (int64_t))
FERRY_DEFINE_GROUP_OPS(u64, uint64_t, uint64_t, 0, UINT64_MAX, ferry_min, ferry_max, (uint64_t),
                       (uint64_t))
FERRY_DEFINE_GROUP_OPS(f32, float, float, -FERRY_INFINITY, FERRY_INFINITY, ferry_least_f32,
                       ferry_most_f32, ferry_f32_bits, FERRY_LOW_BITS_F32)
#ifdef FERRY_HAS_F64
FERRY_DEFINE_GROUP_OPS(f64, double, double, -FERRY_INFINITY, FERRY_INFINITY, fmin, fmax,
                       ferry_f64_bits, ferry_bits_f64)
#endif

#ifdef FERRY_LANES

#define FERRY_DEFINE_SHUFFLE(name, type, result, to_bits, from_bits)               \
    FERRY_OVERLOAD result name##_any(type value, uint32_t lane)                    \
    {                                                                              \
        uint64_t bits = to_bits(value), moved = name##_word((uint32_t)bits, lane); \
        if (sizeof(type) == 8)                                                     \
            moved |= (uint64_t)name##_word((uint32_t)(bits >> 32), lane) << 32;    \
        return from_bits(moved);                                                   \
    }
#define FERRY_DEFINE_SHUFFLES(type, result, to_bits, from_bits)                \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle, type, result, to_bits, from_bits) \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle_up, type, result, to_bits, from_bits)
#define ferry_lane_shuffle_word ferry_lane_shuffle
#define ferry_lane_shuffle_up_word ferry_lane_shuffle_up
FERRY_DEFINE_SHUFFLES(int32_t, uint32_t, (uint32_t), (uint32_t))
FERRY_DEFINE_SHUFFLES(uint32_t, uint32_t, (uint32_t), (uint32_t))
FERRY_DEFINE_SHUFFLES(int64_t, int64_t, (uint64_t), (int64_t))
FERRY_DEFINE_SHUFFLES(uint64_t, uint64_t, (uint64_t), (uint64_t))
FERRY_DEFINE_SHUFFLES(float, float, ferry_f32_bits, FERRY_LOW_BITS_F32)
#ifdef FERRY_HAS_F64
FERRY_DEFINE_SHUFFLES(double, double, ferry_f64_bits, ferry_bits_f64)
#endif
#undef ferry_lane_shuffle
#undef ferry_lane_shuffle_up
#define ferry_lane_shuffle ferry_lane_shuffle_any
#define ferry_lane_shuffle_up ferry_lane_shuffle_up_any

#endif
#endif
