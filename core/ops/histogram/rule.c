#include "histogram.h"

#include <float.h>
#include <math.h>
#include <string.h>

_Static_assert(LDBL_MANT_DIG >= 64,
               "long double must hold any 64-bit integer and any range's width");

static bool is_float(ferry_type type)
{
    return ferry_type_kind(type) == FERRY_KIND_FLOAT;
}

static bool is_signed(ferry_type type)
{
    return ferry_type_kind(type) != FERRY_KIND_UNSIGNED;
}

static int64_t mantissa_of(double value, int32_t *exponent)
{
    int place;
    double fraction = frexp(value, &place);
    *exponent = place - DBL_MANT_DIG;
    return (int64_t)ldexp(fraction, DBL_MANT_DIG);
}

histogram_edges_params ferry_histogram_edges(const ferry_histogram_desc *desc)
{
    histogram_edges_params params = {.bins = (uint32_t)desc->bins,
                                     .is_signed = is_signed(desc->type)};
    params.lower_mantissa = mantissa_of(desc->lower, &params.lower_exponent);
    params.upper_mantissa = mantissa_of(desc->upper, &params.upper_exponent);
    if (is_float(desc->type)) {
        params.precision = desc->type == FERRY_F32 ? FLT_MANT_DIG : DBL_MANT_DIG;
        params.least_exponent =
            (desc->type == FERRY_F32 ? FLT_MIN_EXP : DBL_MIN_EXP) - params.precision;
    }
    return params;
}

/* The least float that is not below `value`; an infinity past either end. */
static float float_at_or_above(double value)
{
    float nearest = (float)fmin(fmax(value, -(double)FLT_MAX), (double)FLT_MAX);
    return (double)nearest < value ? nextafterf(nearest, INFINITY) : nearest;
}

static void find_extremes(const ferry_histogram_desc *desc, long double *least, long double *most)
{
    if (desc->type == FERRY_F64) {
        *least = (long double)desc->lower;
        *most = (long double)nextafter(desc->upper, -(double)INFINITY);
    } else if (desc->type == FERRY_F32) {
        *least = (long double)float_at_or_above(desc->lower);
        *most = (long double)nextafterf(float_at_or_above(desc->upper), -INFINITY);
    } else {
        long double values = ldexpl(1, 8 * (int)ferry_type_bytes(desc->type));
        long double lowest = is_signed(desc->type) ? -values / 2 : 0;
        *least = fmaxl(ceill((long double)desc->lower), lowest);
        *most = fminl(ceill((long double)desc->upper), lowest + values) - 1;
        /* Far below the type, the subtraction is lost in rounding. */
        *most = (long double)desc->upper <= lowest ? lowest - 1 : *most;
    }
}

static uint64_t bits_of(ferry_type type, long double value)
{
    uint64_t bits = 0;
    if (type == FERRY_F32)
        memcpy(&bits, &(float){(float)value}, sizeof(float));
    else if (type == FERRY_F64)
        memcpy(&bits, &(double){(double)value}, sizeof(double));
    else
        bits = value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value;
    return bits;
}

/* A power of two that brings the distances between floats near 1, where none overflows. */
static long double prescale_for(ferry_type type, long double span)
{
    int limit = (type == FERRY_F32 ? FLT_MAX_EXP : DBL_MAX_EXP) - 2;
    return is_float(type) && span > 0
               ? fminl(fmaxl(ldexpl(1, -ilogbl(span)), ldexpl(1, -limit)), ldexpl(1, limit))
               : 1;
}

/* Integers between integer bounds fall on a grid within each bin. Returns half its step, or 0. */
static long double half_step(const ferry_histogram_desc *desc, long double width)
{
    if (is_float(desc->type) || floor(desc->lower) != desc->lower ||
        floor(desc->upper) != desc->upper || width > 0x1p62L)
        return 0;
    uint64_t common = (uint64_t)width;
    for (uint64_t other = desc->bins, rest; other; common = other, other = rest)
        rest = common % other;
    return (long double)common / width / 2;
}

/* The estimate rounds the scale, the bias and its result to float; and the distance too, unless
 * that is a small integer. Each rounding is at most 2^-24 of its number. */
static long double estimate_error(const ferry_histogram_desc *desc, long double offset)
{
    long double roundings = ferry_type_bytes(desc->type) <= 2 ? 2 : 3;
    return 1.01L * ldexpl(roundings * (long double)desc->bins + offset + 2, -FLT_MANT_DIG);
}

bool ferry_histogram_rule(const ferry_histogram_desc *desc, histogram_rule *rule)
{
    long double least, most, bins = (long double)desc->bins;
    find_extremes(desc, &least, &most);
    if (least > most)
        return false;
    long double width = (long double)desc->upper - (long double)desc->lower;
    long double prescale = prescale_for(desc->type, most - least);
    long double offset = (least - (long double)desc->lower) * bins / width;
    long double error = estimate_error(desc, offset);
    /* Moved by half a step, no value is near an edge, so none needs the table. */
    long double step = half_step(desc, width), nudge = step > error ? step : 0;
    *rule = (histogram_rule){
        .least = bits_of(desc->type, least),
        .most = bits_of(desc->type, most),
        .prescale = is_float(desc->type) ? bits_of(desc->type, prescale) : 0,
        .prebias = is_float(desc->type) ? bits_of(desc->type, -least * prescale) : 0,
        .scale = most > least ? (float)(bins / width / prescale) : 0,
        .bias = (float)(offset + nudge - 0.5L),
        .trusted = nudge > 0 ? 1 : (float)(0.5L - error),
        .bins = (uint32_t)desc->bins,
    };
    /* It begins just short of the grid's next point, and must not fall behind by a whole step. */
    long double slope = ldexpl(bins / width, 32), multiplier = fminl(floorl(slope), UINT32_MAX);
    if ((most - least) * (slope - multiplier) + 3 <= ldexpl(2 * step, 32)) {
        rule->multiplier = (uint32_t)multiplier;
        rule->addend = (uint64_t)ldexpl(offset + 2 * step, 32) - 1;
    }
    return true;
}
