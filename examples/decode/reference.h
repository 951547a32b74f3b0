/* The decode step's data, and the host's checks of one row of each kernel's results, in doubles.
 * bench/native uses them too. */
#ifndef EXAMPLES_DECODE_REFERENCE_H
#define EXAMPLES_DECODE_REFERENCE_H

#include "../local_memory/example.h"
#include "decode.h"

#include <ferry/device.h>
#include <math.h>

/* From -1 to 1. */
static inline void fill_floats(float *values, size_t count, size_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (float)scrambled(seed + i) * 0x1p-31F - 1;
}

/* Of either sign, from 1/64 to 1/4. */
static inline void fill_halves(ferry_f16 *values, size_t count, size_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i].bits = (uint16_t)((scrambled(seed + i) >> 16 & 0x8fff) + 0x2400);
}

static inline void fill_words(uint32_t *words, size_t count, size_t seed)
{
    for (size_t i = 0; i < count; i++)
        words[i] = scrambled(seed + i);
}

/* An infinity or a NaN comes out as a number that is too large to pass a check. */
static inline double value_of(ferry_f16 half)
{
    int exponent = half.bits >> 10 & 31, fraction = half.bits & 1023;
    double size = exponent ? ldexp(1024 + fraction, exponent - 25) : ldexp(fraction, -24);
    return half.bits >> 15 ? -size : size;
}

static inline void check_norm(const ferry_f16 *got, const float *in, const ferry_f16 *gains,
                              size_t cols)
{
    double squares = 0;
    for (size_t i = 0; i < cols; i++)
        squares += (double)in[i] * (double)in[i];
    for (size_t i = 0; i < cols; i++) {
        double exact = (double)in[i] * value_of(gains[i]) /
                       sqrt(squares / (double)cols + (double)NORM_EPSILON);
        expect(fabs(value_of(got[i]) - exact) <= 0x1.1p-11 * fabs(exact) + 0x1p-24, i);
    }
}

static inline void check_product_f16(const float *got, size_t row, const ferry_f16 *weights,
                                     const ferry_f16 *x, size_t cols)
{
    double sum = 0, magnitudes = 0;
    for (size_t i = 0; i < cols; i++) {
        double term = value_of(weights[row * cols + i]) * value_of(x[i]);
        sum += term;
        magnitudes += fabs(term);
    }
    expect(fabs((double)got[row] - sum) <= 1e-6 * magnitudes, row);
}

static inline void check_product_i4(const float *got, size_t row, const uint32_t *weights,
                                    const ferry_f16 *weight_scales, const int8_t *x,
                                    const float *x_scales, size_t cols)
{
    double sum = 0, magnitudes = 0;
    for (size_t i = 0, at = row * cols; i < cols; i++, at++) {
        int weight = (int)(weights[at / 8] >> (i % 4 * 8 + (i & 4)) & 15) - ZERO_WEIGHT;
        double term =
            weight * x[i] * value_of(weight_scales[at / BLOCK]) * (double)x_scales[i / BLOCK];
        sum += term;
        magnitudes += fabs(term);
    }
    expect(fabs((double)got[row] - sum) <= 1e-6 * magnitudes, row);
}

static inline void check_softmax(const float *got, const float *in, size_t cols)
{
    double most = (double)in[0], sum = 0;
    for (size_t i = 0; i < cols; i++)
        most = fmax(most, (double)in[i]);
    for (size_t i = 0; i < cols; i++)
        sum += exp((double)in[i] - most);
    for (size_t i = 0; i < cols; i++) {
        double exact = exp((double)in[i] - most) / sum;
        expect(fabs((double)got[i] - exact) <= 1e-4 * exact + 1e-30, i);
    }
}

#endif
