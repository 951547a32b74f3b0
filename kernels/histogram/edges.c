/* Clears a histogram and makes its table of edges. Edge k is (lower * (bins - k) + upper * k) /
 * bins, rounded up to the element type. That is worked out in 128-bit integers, so it is exact and
 * needs no double. */
#include "../common.h"
#include "params.h"

/* Two's complement. */
typedef struct wide {
    uint64_t high, low;
} wide;

FERRY_FUNC wide make_wide(uint64_t high, uint64_t low)
{
    wide made = {high, low};
    return made;
}

FERRY_FUNC wide add(wide a, wide b)
{
    return make_wide(a.high + b.high + (a.low + b.low < a.low), a.low + b.low);
}

FERRY_FUNC wide negate(wide a)
{
    return add(make_wide(~a.high, ~a.low), make_wide(0, 1));
}

/* a * 2^bits, rounded down, for bits below 128. The halves are joined by +, since the optimiser
 * makes | an intrinsic that Oclgrind lacks. */
FERRY_FUNC wide shift(wide a, int32_t bits)
{
    uint64_t sign = (uint64_t)((int64_t)a.high >> 63);
    if (bits >= 64)
        return make_wide(a.low << (bits - 64), 0);
    if (bits > 0)
        return make_wide((a.high << bits) + (a.low >> (64 - bits)), a.low << bits);
    if (bits == 0)
        return a;
    if (bits > -64)
        return make_wide((uint64_t)((int64_t)a.high >> -bits),
                         (a.low >> -bits) + (a.high << (64 + bits)));
    return make_wide(sign, bits > -128 ? (uint64_t)((int64_t)a.high >> (-bits - 64)) : sign);
}

FERRY_FUNC wide shift_rounding_up(wide a, int32_t bits)
{
    return negate(shift(negate(a), bits));
}

FERRY_FUNC wide multiply(int64_t mantissa, uint32_t factor)
{
    int64_t high = (mantissa >> 32) * factor;
    return add(make_wide((uint64_t)(high >> 32), (uint64_t)high << 32),
               make_wide(0, (uint64_t)(uint32_t)mantissa * factor));
}

/* For a that is not negative. Unrolled, the first step would become the same intrinsic. */
FERRY_FUNC wide divide(wide a, uint32_t divisor, bool round_up)
{
    wide quotient = make_wide(a.high / divisor, 0);
    uint64_t rest = a.high % divisor;
    FERRY_NO_UNROLL
    for (int32_t at = 32; at >= 0; at -= 32) {
        rest = rest << 32 | (uint32_t)(a.low >> at);
        quotient.low |= rest / divisor << at;
        rest %= divisor;
    }
    return add(quotient, make_wide(0, round_up && rest != 0));
}

FERRY_FUNC int32_t bit_length(wide a)
{
    uint64_t word = a.high ? a.high : a.low;
    uint32_t zeros =
        word >> 32 ? ferry_clz((uint32_t)(word >> 32)) : 32 + ferry_clz((uint32_t)word);
    return (a.high ? 128 : 64) - (int32_t)zeros;
}

/* The numerator is the result times 2^exponent. When the smaller term does not fit it is rounded
 * up, which is far below the last place of any type at that size. */
FERRY_FUNC wide numerator(histogram_edges_params p, uint32_t k, int32_t *exponent)
{
    bool has_lower = k < p.bins && p.lower_mantissa != 0,
         has_upper = k > 0 && p.upper_mantissa != 0;
    int32_t lower = has_lower ? p.lower_exponent : p.upper_exponent;
    int32_t upper = has_upper ? p.upper_exponent : lower;
    *exponent = ferry_max(lower, upper) - 55;
    return add(shift_rounding_up(multiply(p.lower_mantissa, p.bins - k), lower - *exponent),
               shift_rounding_up(multiply(p.upper_mantissa, k), upper - *exponent));
}

/* The magnitude of the edge's key, with a high word when it is too large for one. */
FERRY_FUNC wide edge_magnitude(histogram_edges_params p, wide sum, int32_t exponent,
                               bool is_negative)
{
    int32_t spare = 126 - bit_length(sum);
    wide edge = divide(shift(sum, spare), p.bins, !is_negative);
    exponent -= spare;
    int32_t last_place =
        p.precision ? ferry_max(exponent + bit_length(edge) - p.precision, p.least_exponent) : 0;
    if (exponent >= last_place)
        return make_wide(1, 0);
    edge = is_negative ? shift(edge, exponent - last_place)
                       : shift_rounding_up(edge, exponent - last_place);
    if (p.precision)
        edge.low += (uint64_t)(last_place - p.least_exponent) << (p.precision - 1);
    return edge;
}

FERRY_KERNEL void ferry_histogram_edges(FIRST_GROUP, RANGE_OUT(dst), RANGE_OUT(edges),
                                        histogram_edges_params p)
{
    uint32_t k = GROUP * ITEMS + RANK;
    if (k > p.bins)
        return;
    if (k < p.bins)
        ((FERRY_GLOBAL uint64_t *)RANGE(dst))[k] = 0;

    int32_t exponent;
    wide edge = numerator(p, k, &exponent);
    bool is_negative = (int64_t)edge.high < 0;
    if (edge.high || edge.low)
        edge = edge_magnitude(p, is_negative ? negate(edge) : edge, exponent, is_negative);
    wide key = add(make_wide(0, p.is_signed ? 1UL << 63 : 0), is_negative ? negate(edge) : edge);
    FERRY_GLOBAL uint64_t *keys = (FERRY_GLOBAL uint64_t *)RANGE(edges);
    keys[k] = key.high == 0 ? key.low : is_negative ? 0 : UINT64_MAX;
    keys[p.bins + 1 + k] = key.high != 0 && !is_negative;
}
