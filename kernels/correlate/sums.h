/* A stencil's arithmetic from elements of TYPE to those of DST. */
#ifndef FERRY_KERNELS_CORRELATE_SUMS_H
#define FERRY_KERNELS_CORRELATE_SUMS_H

#include "../types.h"
#include "params.h"

/* Strips take only a plain square. */
#ifdef RADIUS
#define DST TYPE
#define CHANNELS 1
#define RADIUS_Z 0
#define RADIUS_Y RADIUS
#define RADIUS_X RADIUS
#define WINDOW STENCIL_DENSE
#define SKIPS 0
#define ACROSS 0
#define WAY STENCIL_DOWN
#define TAPS (2 * RADIUS + 1)
#endif

typedef TYPE_OF(TYPE) elem_t;
typedef TYPE_OF(DST) result_t;
#define ELEM SIZE_OF(TYPE)
#define DST_ELEM SIZE_OF(DST)
#define SUM_BYTES STENCIL_SUM_BYTES(ELEM, DST_ELEM)

#if SUM_BYTES == 8
typedef double sum_t;
#define SUM_FROM_BITS FROM_BITS_f64
#define SUM_TO_BITS TO_BITS_f64
#else
typedef float sum_t;
#define SUM_FROM_BITS FROM_BITS_f32
#define SUM_TO_BITS TO_BITS_f32
#endif

/* Floats from 2^23 to 2^24 are the integers, so one can be made by placing bytes. That is faster
 * than converting a part of a word. */
#define INTEGER_BIAS 8388608.0F

FERRY_INLINE sum_t element_as_sum(const uint32_t *words, uint32_t index)
{
#if IS_FLOAT(TYPE)
    return (sum_t)ELEMENT(TYPE, words, index);
#else
    uint32_t signs = !IS_SIGNED(TYPE) ? 0 : ELEM == 1 ? 0x80808080U : 0x80008000U;
    uint32_t picks = ELEM == 1 ? 0x7440 + index % 4 : index % 2 ? 0x7432 : 0x7410;
    uint32_t bits =
        ferry_pick_bytes(words[index * ELEM / 4] ^ signs, ferry_f32_bits(INTEGER_BIAS), picks);
    return (sum_t)(ferry_bits_f32(bits) - (INTEGER_BIAS + (float)(signs >> (32 - 8 * ELEM))));
#endif
}

FERRY_INLINE sum_t load_as_sum(ferry_local_const_bytes from)
{
    return (sum_t)WIDENED(TYPE, ferry_load_local(elem_t, from));
}

/* A float that rounds to a small DST as the sum itself does: an inexact one gets an odd last bit.
 */
FERRY_INLINE float sum_as_float(sum_t sum)
{
    float nearest = (float)sum;
    if (SUM_BYTES == 4 || (sum_t)nearest == sum || sum != sum)
        return nearest;
    bool is_further = sum > 0 ? (sum_t)nearest > sum : (sum_t)nearest < sum;
    return ferry_bits_f32((ferry_f32_bits(nearest) - is_further) | 1);
}

/* The element is in the low bytes. */
FERRY_INLINE uint64_t sum_as_bits(sum_t sum)
{
#if DST_ELEM >= 4
    return TO_BITS(DST, (result_t)sum);
#elif IS_FLOAT(DST)
    return TO_BITS(DST, sum_as_float(sum));
#elif IS_SIGNED(DST)
    return ferry_round_signed(sum_as_float(sum), 8 * DST_ELEM);
#else
    return DST_ELEM == 1 ? ferry_round_u8(sum_as_float(sum)) : ferry_round_u16(sum_as_float(sum));
#endif
}

FERRY_INLINE result_t sum_as_element(sum_t sum)
{
    return DST_ELEM >= 4 ? (result_t)sum : (result_t)sum_as_bits(sum);
}

#endif
