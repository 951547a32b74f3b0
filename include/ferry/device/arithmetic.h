/* Arithmetic that GPUs have instructions for.
 *
 * `sum` plus the products of the four bytes of two uint32_t, as an int32_t or a uint32_t that
 * wraps: ferry_dot4_i8(a, b, sum), ferry_dot4_u8(a, b, sum)
 *
 * Any number as a T, which is i8, u8, i16, u16, i32, u32, i64 or u64. An integer wraps; a float is
 * truncated and saturated, and a NaN gives 0:
 *   ferry_convert_T(x)
 *
 * These approximate on floats, and may take a denormal for 0. An ulp is 2^-23 of the result.
 *   ferry_fast_exp2(x)          3 ulps          ferry_fast_exp(x)   3 + 1.2 |x| ulps
 *   ferry_fast_log2(x), ferry_fast_log(x)       3 ulps, or 2^-21 if that is more
 *   ferry_fast_sin(x), ferry_fast_cos(x)        2^-20 for |x| up to pi; beyond, 2^-22 |x| more
 *   ferry_fast_rsqrt(x)         3 ulps
 *   ferry_fast_divide(a, b)     3 ulps, for |b| from 2^-126 to 2^126 */
#ifndef FERRY_DEVICE_ARITHMETIC_H
#define FERRY_DEVICE_ARITHMETIC_H

#ifndef FERRY_HAS_DOT4
#define FERRY_DEFINE_DOT4(T, type, byte)                               \
    FERRY_INLINE type ferry_dot4_##T(uint32_t a, uint32_t b, type sum) \
    {                                                                  \
        uint32_t total = (uint32_t)sum;                                \
        FERRY_UNROLL                                                   \
        for (uint32_t at = 0; at < 32; at += 8)                        \
            total += (uint32_t)((byte)(a >> at) * (byte)(b >> at));    \
        return (type)total;                                            \
    }
FERRY_DEFINE_DOT4(i8, int32_t, int8_t)
FERRY_DEFINE_DOT4(u8, uint32_t, uint8_t)
#endif

/* As ferry_round_u8, to a signed integer of up to 16 bits in the low ones of a word. The floats
 * from 2^23 on are the integers. */
FERRY_INLINE uint32_t ferry_round_signed(float x, uint32_t bits)
{
    float end = (float)(1U << (bits - 1));
    return x == x ? ferry_f32_bits(fmin(fmax(x, -end), end - 1) + 0x1.8p23F) : 0;
}

#ifndef FERRY_HAS_PACKED_ROUNDING
#define ferry_round_i16x2(x, y) \
    ferry_pick_bytes(ferry_round_signed(x, 16), ferry_round_signed(y, 16), 0x5410)

FERRY_INLINE uint32_t ferry_round_u8x4(float x, float y, float z, float w)
{
    return ferry_round_u8(x) | ferry_round_u8(y) << 8 | ferry_round_u8(z) << 16 |
           ferry_round_u8(w) << 24;
}
#endif

#ifndef FERRY_HAS_FAST_MATH
#define ferry_fast_exp2(x) exp2((float)(x))
#define ferry_fast_log2(x) log2((float)(x))
#define ferry_fast_sin(x) sin((float)(x))
#define ferry_fast_cos(x) cos((float)(x))
#define ferry_fast_rsqrt(x) rsqrt((float)(x))
#define ferry_fast_divide(a, b) ((float)(a) / (float)(b))
#endif
#define ferry_fast_exp(x) ferry_fast_exp2((float)(x)*1.44269504F)
#define ferry_fast_log(x) (ferry_fast_log2(x) * 0.693147181F)

/* One past the most is a power of two, which every float holds. */
#define FERRY_DEFINE_FROM_FLOAT(T, type, least, most, real) \
    FERRY_OVERLOAD type ferry_convert_##T(real x)           \
    {                                                       \
        const real end = (real)(((most) >> 1) + 1) * 2;     \
        return x >= end            ? (type)(most)           \
               : x > (real)(least) ? (type)x                \
               : x == x            ? (type)(least)          \
                                   : (type)0;                          \
    }
#define FERRY_DEFINE_CONVERT(T, type, least, most)       \
    FERRY_OVERLOAD type ferry_convert_##T(int32_t x)     \
    {                                                    \
        return (type)x;                                  \
    }                                                    \
    FERRY_OVERLOAD type ferry_convert_##T(uint32_t x)    \
    {                                                    \
        return (type)x;                                  \
    }                                                    \
    FERRY_OVERLOAD type ferry_convert_##T(int64_t x)     \
    {                                                    \
        return (type)x;                                  \
    }                                                    \
    FERRY_OVERLOAD type ferry_convert_##T(uint64_t x)    \
    {                                                    \
        return (type)x;                                  \
    }                                                    \
    FERRY_DEFINE_FROM_FLOAT(T, type, least, most, float) \
    FERRY_WITH_F64(FERRY_DEFINE_FROM_FLOAT(T, type, least, most, double))
FERRY_DEFINE_CONVERT(i8, int8_t, INT8_MIN, INT8_MAX)
FERRY_DEFINE_CONVERT(u8, uint8_t, 0, UINT8_MAX)
FERRY_DEFINE_CONVERT(i16, int16_t, INT16_MIN, INT16_MAX)
FERRY_DEFINE_CONVERT(u16, uint16_t, 0, UINT16_MAX)
FERRY_DEFINE_CONVERT(i32, int32_t, INT32_MIN, INT32_MAX)
FERRY_DEFINE_CONVERT(u32, uint32_t, 0, UINT32_MAX)
FERRY_DEFINE_CONVERT(i64, int64_t, INT64_MIN, INT64_MAX)
FERRY_DEFINE_CONVERT(u64, uint64_t, 0, UINT64_MAX)

#endif
