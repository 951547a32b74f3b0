/* The operations of lanes and groups. T is i32, u32, i64, u64, f32 or, with FERRY_HAS_F64, f64, and
 * `op` is FERRY_OP_SUM, _MIN or _MAX. Integer sums wrap, and min and max pass over NaN.
 *
 *   ferry_combine_T(op, a, b), ferry_identity_T(op)
 *   ferry_order_f32(x)   an int32_t in the order of the floats, with both zeros as 0. Where
 *                        FLT_HAS_SUBNORM is 0, even a comparison takes denormals for 0. */
#ifndef FERRY_DEVICE_COMBINE_H
#define FERRY_DEVICE_COMBINE_H

FERRY_INLINE int32_t ferry_order_f32(float x)
{
    int32_t magnitude = (int32_t)(ferry_f32_bits(x) & INT32_MAX);
    return ferry_f32_bits(x) >> 31 ? -magnitude : magnitude;
}

#ifdef FERRY_FLUSHES_DENORMALS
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

#define FERRY_DEFINE_COMBINE(T, type, sum_type, lowest, highest, lesser, greater) \
    FERRY_INLINE type ferry_identity_##T(uint32_t op)                             \
    {                                                                             \
        return op == FERRY_OP_SUM   ? (type)0                                     \
               : op == FERRY_OP_MIN ? (type)(highest)                             \
                                    : (type)(lowest);                             \
    }                                                                             \
    FERRY_INLINE type ferry_combine_##T(uint32_t op, type a, type b)              \
    {                                                                             \
        return op == FERRY_OP_SUM   ? (type)((sum_type)a + (sum_type)b)           \
               : op == FERRY_OP_MIN ? lesser(a, b)                                \
                                    : greater(a, b);                              \
    }

FERRY_DEFINE_COMBINE(i32, int32_t, uint32_t, INT32_MIN, INT32_MAX, ferry_min, ferry_max)
FERRY_DEFINE_COMBINE(u32, uint32_t, uint32_t, 0, UINT32_MAX, ferry_min, ferry_max)
FERRY_DEFINE_COMBINE(i64, int64_t, uint64_t, INT64_MIN, INT64_MAX, ferry_min, ferry_max)
FERRY_DEFINE_COMBINE(u64, uint64_t, uint64_t, 0, UINT64_MAX, ferry_min, ferry_max)
FERRY_DEFINE_COMBINE(f32, float, float, -FERRY_INFINITY, FERRY_INFINITY, ferry_least_f32,
                     ferry_most_f32)

/* Calls a macro with each T, its type, and the conversions to and from its bits. */
#define FERRY_LOW_BITS_F32(bits) ferry_bits_f32((uint32_t)(bits))
#define FERRY_EACH_TYPE(define)                                                                   \
    define(i32, int32_t, (uint32_t), (int32_t)) define(u32, uint32_t, (uint32_t), (uint32_t))     \
        define(i64, int64_t, (uint64_t), (int64_t)) define(u64, uint64_t, (uint64_t), (uint64_t)) \
            define(f32, float, ferry_f32_bits, FERRY_LOW_BITS_F32)                                \
                FERRY_WITH_F64(define(f64, double, ferry_f64_bits, ferry_bits_f64))

#ifdef FERRY_HAS_F64
FERRY_DEFINE_COMBINE(f64, double, double, -FERRY_INFINITY, FERRY_INFINITY, fmin, fmax)
#define FERRY_WITH_F64(code) code
#else
#define FERRY_WITH_F64(code)
#endif

#endif
