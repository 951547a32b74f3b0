/* The bin of a value of TYPE. */
#ifndef FERRY_KERNELS_HISTOGRAM_BIN_H
#define FERRY_KERNELS_HISTOGRAM_BIN_H

#include "../types.h"
#include "params.h"

/* A half is counted as the float that it is. */
#if IS_HALF(TYPE)
#define VALUE (f32, float, 4, FLOAT, f32)
#else
#define VALUE TYPE
#endif

typedef WIDE_TYPE_OF(VALUE) value_t;

#define NO_BIN 0x7fffffffU
#if defined(FERRY_FLUSHES_DENORMALS) && IS_FLOAT(VALUE) && SIZE_OF(VALUE) == 4
#define AVOIDS_DENORMALS
#endif
#define KEY_OF_ZERO (1UL << 63)
/* Adding this leaves the nearest integer in a float's low bits. */
#define ROUNDING_BIAS 12582912.0F

FERRY_INLINE uint64_t key_of(value_t value)
{
#if IS_FLOAT(VALUE)
    uint64_t sign = 1UL << (8 * SIZE_OF(VALUE) - 1), bits = TO_BITS(VALUE, value);
    return bits & sign ? KEY_OF_ZERO - (bits ^ sign) : KEY_OF_ZERO + bits;
#else
    return (uint64_t)value + (IS_SIGNED(VALUE) ? KEY_OF_ZERO : 0);
#endif
}

FERRY_INLINE float distance_of(value_t value, histogram_rule rule)
{
#ifdef AVOIDS_DENORMALS
    /* A denormal is its integer times 2^-149, and the two factors here are normal where it matters.
     */
    float prescale = FROM_BITS(VALUE, rule.prescale);
    int32_t units = ferry_order_f32(value);
    if (units > -0x800000 && units < 0x800000)
        return fma((float)units * 0x1p-49F, prescale * 0x1p-100F, FROM_BITS(VALUE, rule.prebias));
#endif
#if IS_FLOAT(VALUE)
    return (float)fma(value, FROM_BITS(VALUE, rule.prescale), FROM_BITS(VALUE, rule.prebias));
#elif SIZE_OF(VALUE) == 8
    return (float)((uint64_t)value - rule.least);
#else
    return (float)((uint32_t)value - (uint32_t)rule.least);
#endif
}

FERRY_INLINE bool is_counted(value_t value, histogram_rule rule)
{
#ifdef AVOIDS_DENORMALS
    return key_of(value) >= key_of(FROM_BITS(VALUE, rule.least)) &&
           key_of(value) <= key_of(FROM_BITS(VALUE, rule.most));
#else
    return value >= FROM_BITS(VALUE, rule.least) && value <= FROM_BITS(VALUE, rule.most);
#endif
}

/* The bin is right if `error` is no larger than rule.trusted. */
FERRY_INLINE uint32_t estimate_bin(value_t value, histogram_rule rule, float *error)
{
    float estimate = fma(distance_of(value, rule), rule.scale, rule.bias);
    float rounded = estimate + ROUNDING_BIAS;
    *error = estimate - (rounded - ROUNDING_BIAS);
    return is_counted(value, rule) ? ferry_f32_bits(rounded) - ferry_f32_bits(ROUNDING_BIAS)
                                   : NO_BIN;
}

FERRY_INLINE uint32_t settle_bin(uint32_t bin, float error, value_t value, histogram_rule rule,
                                 FERRY_GLOBAL const uint64_t *edges)
{
    if (bin == NO_BIN || fabs(error) <= rule.trusted)
        return bin;
    bin += error > 0;
    uint64_t edge = edges[bin];
    return bin - (key_of(value) < edge ||
                  (SIZE_OF(VALUE) == 8 && edge == UINT64_MAX && edges[rule.bins + 1 + bin]));
}

FERRY_INLINE uint32_t bin_of(value_t value, histogram_rule rule, FERRY_GLOBAL const uint64_t *edges)
{
    float error;
    uint32_t bin = estimate_bin(value, rule, &error);
    return settle_bin(bin, error, value, rule, edges);
}

#endif
