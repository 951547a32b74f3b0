/* Floats of two bytes, for storage. Both are structs with one field, `bits`. Conversions are exact,
 * or round to nearest even; denormals and infinities are kept, and a NaN stays some NaN.
 *
 *   ferry_f16    ferry_from_f16(h), ferry_to_f16(x)     IEEE binary16, to and from a float
 *   ferry_bf16   ferry_from_bf16(h), ferry_to_bf16(x)   a float's upper half
 *   ferry_unpack_f16(word), ferry_pack_f16(pair), and the same for bf16: between a uint32_t and a
 *                ferry_f32x2, whose x is the low half */
#ifndef FERRY_DEVICE_HALF_H
#define FERRY_DEVICE_HALF_H

#ifndef FERRY_HAS_F16_CONVERSIONS
FERRY_INLINE float ferry_widen_f16(uint16_t bits)
{
    uint32_t rest = bits & 0x7fffU;
    uint32_t normal = (rest << 13) + (rest < 0x7c00 ? 0x38000000U : 0x70000000U);
    uint32_t magnitude = rest < 0x400 ? ferry_f32_bits((float)(int32_t)rest * 0x1p-24F) : normal;
    return ferry_bits_f32((uint32_t)(bits & 0x8000) << 16 | magnitude);
}

FERRY_INLINE uint16_t ferry_narrow_f16(float x)
{
    uint32_t rest = ferry_f32_bits(x) & 0x7fffffffU;
    /* The floats from 0.5 up have the spacing of the denormal halves. */
    uint32_t small = ferry_f32_bits(ferry_bits_f32(rest) + 0.5F) - 0x3f000000U;
    uint32_t normal = (rest - 0x38000000U + 0xfff + (rest >> 13 & 1)) >> 13;
    uint32_t magnitude = rest > 0x7f800000U   ? 0x7e00
                         : rest < 0x38800000U ? small
                                              : ferry_min(normal, 0x7c00U);
    return (uint16_t)((ferry_f32_bits(x) >> 16 & 0x8000) | magnitude);
}
#endif

#ifndef FERRY_HAS_PACKED_HALVES
FERRY_INLINE uint16_t ferry_narrow_bf16(float x)
{
    uint32_t bits = ferry_f32_bits(x);
    return (uint16_t)(((bits & 0x7fffffffU) > 0x7f800000U ? bits | 0x400000
                                                          : bits + 0x7fff + (bits >> 16 & 1)) >>
                      16);
}

#define ferry_narrow_pair(T, low, high) \
    (ferry_narrow_##T(low) | (uint32_t)ferry_narrow_##T(high) << 16)
#endif

#define ferry_widen_bf16(bits) ferry_bits_f32((uint32_t)(bits) << 16)

#define FERRY_DEFINE_HALF(T)                                              \
    typedef struct ferry_##T {                                            \
        uint16_t bits;                                                    \
    } ferry_##T;                                                          \
    FERRY_INLINE float ferry_from_##T(ferry_##T given)                    \
    {                                                                     \
        return ferry_widen_##T(given.bits);                               \
    }                                                                     \
    FERRY_INLINE ferry_##T ferry_to_##T(float x)                          \
    {                                                                     \
        ferry_##T made = {ferry_narrow_##T(x)};                           \
        return made;                                                      \
    }                                                                     \
    FERRY_INLINE ferry_f32x2 ferry_unpack_##T(uint32_t word)              \
    {                                                                     \
        return ferry_make_f32x2(ferry_widen_##T((uint16_t)word),          \
                                ferry_widen_##T((uint16_t)(word >> 16))); \
    }                                                                     \
    FERRY_INLINE uint32_t ferry_pack_##T(ferry_f32x2 pair)                \
    {                                                                     \
        return ferry_narrow_pair(T, pair.x, pair.y);                      \
    }
FERRY_DEFINE_HALF(f16)
FERRY_DEFINE_HALF(bf16)

#endif
