/* A stencil's arithmetic on elements of TYPE. */
#ifndef FERRY_KERNELS_STENCIL_SUMS_H
#define FERRY_KERNELS_STENCIL_SUMS_H

#include "../types.h"
#include "params.h"

typedef TYPE_OF(TYPE) elem_t;
#define ELEM SIZE_OF(TYPE)
#define TAPS (2 * RADIUS + 1)
#define REACH (WIDTH + 2 * RADIUS)

#if STENCIL_SUM_BYTES(ELEM) == 8
typedef double sum_t;
#define SUM_FROM_BITS FROM_BITS_f64
#else
typedef float sum_t;
#define SUM_FROM_BITS FROM_BITS_f32
#endif

/* Floats from 2^23 to 2^24 are the integers, so one can be made by placing bytes. That is faster
 * than converting a part of a word. */
#define INTEGER_BIAS 8388608.0F

FERRY_INLINE sum_t element_as_sum(const uint32_t *words, uint32_t index)
{
#if IS_FLOAT(TYPE) || IS_SIGNED(TYPE)
    return (sum_t)ELEMENT(TYPE, words, index);
#else
    uint32_t picks = ELEM == 1 ? 0x7440 + index % 4 : index % 2 ? 0x7432 : 0x7410;
    return ferry_bits_f32(
               ferry_pick_bytes(words[index * ELEM / 4], ferry_f32_bits(INTEGER_BIAS), picks)) -
           INTEGER_BIAS;
#endif
}

FERRY_INLINE sum_t load_as_sum(ferry_local_const_bytes from)
{
    return (sum_t)WIDENED(TYPE, ferry_load_local(elem_t, from));
}

/* The element is in the low bytes. */
FERRY_INLINE uint64_t sum_as_bits(sum_t sum)
{
#if IS_FLOAT(TYPE)
    return TO_BITS(TYPE, sum);
#elif IS_SIGNED(TYPE)
    return (uint32_t)JOIN(ferry_convert_, NAME_OF(TYPE))(rintf(sum));
#else
    return ELEM == 1 ? ferry_round_u8(sum) : ferry_round_u16(sum);
#endif
}

FERRY_INLINE elem_t sum_as_element(sum_t sum)
{
    return IS_FLOAT(TYPE) && !IS_HALF(TYPE) ? (elem_t)sum : (elem_t)sum_as_bits(sum);
}

#endif
