/* Lanes. Each run of FERRY_LANES ranks is a warp, a wave or a sub-group, whose items exchange
 * values without local memory. FERRY_LANES is a constant, a power of two up to 64, and 1 where
 * there are no sub-groups. T and `op` are as in device/combine.h; without _T, a shuffle takes any
 * T, and an integer of up to 32 bits comes back as a uint32_t.
 *
 *   ferry_lane_id()                              the item's rank, modulo FERRY_LANES
 *   ferry_lanes_present()                        the items of this run: FERRY_LANES, or fewer
 *   ferry_lane_shuffle_T(value, lane)            that lane's value, modulo FERRY_LANES
 *   ferry_lane_shuffle_xor_T(value, mask)        the value of lane id ^ mask
 *   ferry_lane_shuffle_up_T(value, distance)     of lane id - distance; below lane 0, its own
 *   ferry_lane_shuffle_down_T(value, distance)   of lane id + distance; past the run, its own
 *   ferry_lane_ballot(condition)                 a uint64_t with a bit for each lane
 *   ferry_lane_any(condition), ferry_lane_all(condition)
 *   ferry_lane_reduce_T(op, value)               the total, for every lane
 *   ferry_lane_scan_T(op, value)                 up to and with this lane
 *
 * A mask or a distance is below FERRY_LANES. All of a run's items make each call together: none may
 * skip it or return before it. A group whose size is no multiple of FERRY_LANES ends in a partly
 * filled run. Votes, reductions and scans there count the items that exist, and a shuffle from one
 * that does not gives an undefined value. The checked mode reports these mistakes. */
#ifndef FERRY_DEVICE_LANES_H
#define FERRY_DEVICE_LANES_H

/* A native header with lanes has these three, for words. The others are optional. */
#ifndef FERRY_LANES
#define FERRY_LANES 1
#define ferry_lane_shuffle(word, lane) (word)
#define ferry_lane_shuffle_up(word, distance) (word)
FERRY_INLINE bool ferry_lane_any(bool condition)
{
    return condition;
}
#endif

FERRY_INLINE uint32_t ferry_lane_id(void)
{
    return ferry_item_rank() % FERRY_LANES;
}

FERRY_INLINE uint32_t ferry_lanes_present(void)
{
    return ferry_min(ferry_group_items() - ferry_item_rank() / FERRY_LANES * FERRY_LANES,
                     FERRY_LANES);
}

#define ferry_word_from(word, lane) ferry_lane_shuffle(word, lane)
#define ferry_word_up(word, distance) ferry_lane_shuffle_up(word, distance)
#ifndef ferry_word_xor
#define ferry_word_xor(word, mask) ferry_word_from(word, ferry_lane_id() ^ (mask))
#define ferry_word_down(word, distance)     \
    ferry_word_from(word, ferry_lane_id() + \
                              (ferry_lane_id() + (distance) < FERRY_LANES ? (distance) : 0))
#endif

/* The total of a run's words, where one instruction gives it. */
#ifndef FERRY_HAS_WORD_REDUCE
#define FERRY_HAS_WORD_REDUCE 0
#define ferry_word_reduce(op, word, is_signed) (word)
#endif
#define FERRY_IS_INTEGER(type) ((type)1 / 2 == 0)
#define FERRY_REDUCES_AT_ONCE(type, op) \
    (FERRY_HAS_WORD_REDUCE && sizeof(type) == 4 && (FERRY_IS_INTEGER(type) || (op) != FERRY_OP_SUM))

/* Floats as integers in the same order. A NaN becomes the one that loses, which is a NaN again. */
FERRY_INLINE float ferry_run_extreme(uint32_t op, float value)
{
    uint32_t bits = ferry_f32_bits(value), key = bits ^ (uint32_t)((int32_t)bits >> 31) >> 1;
    key = ferry_word_reduce(op, isnan(value) ? 0x7fffffffU + (op == FERRY_OP_MAX) : key, true);
    return ferry_bits_f32(key ^ (uint32_t)((int32_t)key >> 31) >> 1);
}

#define FERRY_DEFINE_SHUFFLE(name, move, type, to_bits, from_bits)        \
    FERRY_INLINE type name(type value, uint32_t by)                       \
    {                                                                     \
        uint64_t bits = to_bits(value), moved = move((uint32_t)bits, by); \
        if (sizeof(type) == 8)                                            \
            moved |= (uint64_t)move((uint32_t)(bits >> 32), by) << 32;    \
        return from_bits(moved);                                          \
    }

#define FERRY_DEFINE_LANE_OPS(T, type, to_bits, from_bits)                                         \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle_##T, ferry_word_from, type, to_bits, from_bits)        \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle_xor_##T, ferry_word_xor, type, to_bits, from_bits)     \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle_up_##T, ferry_word_up, type, to_bits, from_bits)       \
    FERRY_DEFINE_SHUFFLE(ferry_lane_shuffle_down_##T, ferry_word_down, type, to_bits, from_bits)   \
    FERRY_INLINE type ferry_lane_scan_##T(uint32_t op, type value)                                 \
    {                                                                                              \
        FERRY_UNROLL                                                                               \
        for (uint32_t distance = 1; distance < FERRY_LANES; distance *= 2) {                       \
            type other = ferry_lane_shuffle_up_##T(value, distance);                               \
            value = ferry_lane_id() >= distance ? ferry_combine_##T(op, other, value) : value;     \
        }                                                                                          \
        return value;                                                                              \
    }                                                                                              \
    FERRY_INLINE type ferry_full_run_reduce_##T(uint32_t op, type value)                           \
    {                                                                                              \
        if (FERRY_REDUCES_AT_ONCE(type, op))                                                       \
            return FERRY_IS_INTEGER(type)                                                          \
                       ? (type)ferry_word_reduce(op, (uint32_t)to_bits(value), (type)-1 < (type)1) \
                       : (type)ferry_run_extreme(op, (float)value);                                \
        FERRY_UNROLL                                                                               \
        for (uint32_t mask = 1; mask < FERRY_LANES; mask *= 2)                                     \
            value = ferry_combine_##T(op, value, ferry_lane_shuffle_xor_##T(value, mask));         \
        return value;                                                                              \
    }                                                                                              \
    FERRY_INLINE type ferry_lane_reduce_##T(uint32_t op, type value)                               \
    {                                                                                              \
        if (ferry_group_items() % FERRY_LANES == 0)                                                \
            return ferry_full_run_reduce_##T(op, value);                                           \
        return ferry_lane_shuffle_##T(ferry_lane_scan_##T(op, value), ferry_lanes_present() - 1);  \
    }
FERRY_EACH_TYPE(FERRY_DEFINE_LANE_OPS)

#ifndef ferry_lane_ballot
FERRY_INLINE uint64_t ferry_lane_ballot(bool condition)
{
    return ferry_lane_reduce_u64(FERRY_OP_SUM, (uint64_t)condition << ferry_lane_id());
}
#endif

#define ferry_lane_all(condition) (!ferry_lane_any(!(condition)))

#define FERRY_DEFINE_UNTYPED(T, type, result)                             \
    FERRY_OVERLOAD result ferry_any_shuffle(type value, uint32_t by)      \
    {                                                                     \
        return ferry_lane_shuffle_##T(value, by);                         \
    }                                                                     \
    FERRY_OVERLOAD result ferry_any_shuffle_xor(type value, uint32_t by)  \
    {                                                                     \
        return ferry_lane_shuffle_xor_##T(value, by);                     \
    }                                                                     \
    FERRY_OVERLOAD result ferry_any_shuffle_up(type value, uint32_t by)   \
    {                                                                     \
        return ferry_lane_shuffle_up_##T(value, by);                      \
    }                                                                     \
    FERRY_OVERLOAD result ferry_any_shuffle_down(type value, uint32_t by) \
    {                                                                     \
        return ferry_lane_shuffle_down_##T(value, by);                    \
    }
FERRY_DEFINE_UNTYPED(u32, int32_t, uint32_t)
FERRY_DEFINE_UNTYPED(u32, uint32_t, uint32_t)
FERRY_DEFINE_UNTYPED(i64, int64_t, int64_t)
FERRY_DEFINE_UNTYPED(u64, uint64_t, uint64_t)
FERRY_DEFINE_UNTYPED(f32, float, float)
FERRY_WITH_F64(FERRY_DEFINE_UNTYPED(f64, double, double))
#undef ferry_lane_shuffle
#undef ferry_lane_shuffle_up
#define ferry_lane_shuffle ferry_any_shuffle
#define ferry_lane_shuffle_xor ferry_any_shuffle_xor
#define ferry_lane_shuffle_up ferry_any_shuffle_up
#define ferry_lane_shuffle_down ferry_any_shuffle_down
#define ferry_lane_reduce ferry_lane_reduce_u32
#define ferry_lane_scan ferry_lane_scan_u32

#endif
