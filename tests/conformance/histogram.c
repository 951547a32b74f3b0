/* ferry_histogram, against exact arithmetic. The data is drawn from a pool of values, most of them
 * next to a bin's edge, so that each one's bin is worked out once. */
#include "suite.h"

#include <float.h>
#include <math.h>

enum { POOL_VALUES = 2048 };

typedef struct binning {
    size_t bins;
    double lower, upper;
} binning;

/* A fixed-point number wide enough for any double times any count of bins, in signed digits. */
enum { DIGIT_BITS = 16, LOWEST_EXPONENT = -1200, DIGITS = 2 * -LOWEST_EXPONENT / DIGIT_BITS };

static void add_product(int64_t *digits, number value, int64_t factor)
{
    int exponent = 0;
    uint64_t mantissa = (uint64_t)ldexpl(frexpl(fabsl(value), &exponent), 64);
    int position = exponent - 64 - LOWEST_EXPONENT;
    factor *= (value < 0 ? -1 : 1) * ((int64_t)1 << position % DIGIT_BITS);
    for (int at = position / DIGIT_BITS; mantissa; at++, mantissa >>= DIGIT_BITS)
        digits[at] += (int64_t)(mantissa % (1 << DIGIT_BITS)) * factor;
}

/* Whether value * bins >= lower * (bins - edge) + upper * edge. */
static bool reaches_edge(binning range, number value, size_t edge)
{
    int64_t digits[DIGITS] = {0}, carry = 0;
    add_product(digits, value, (int64_t)range.bins);
    add_product(digits, (number)range.lower, -(int64_t)(range.bins - edge));
    add_product(digits, (number)range.upper, -(int64_t)edge);
    for (size_t i = 0; i < DIGITS; i++)
        carry = (carry + digits[i]) >> DIGIT_BITS;
    return carry >= 0;
}

/* `bins` for a value that is not counted. */
static size_t exact_bin(binning range, number value)
{
    number lower = (number)range.lower, upper = (number)range.upper;
    if (!(value >= lower && value < upper))
        return range.bins;
    size_t nearest_edge = (size_t)((value - lower) * (number)range.bins / (upper - lower) + 0.5L);
    return reaches_edge(range, value, nearest_edge) ? nearest_edge : nearest_edge - 1;
}

/* The value of the type that is `steps` from the one at `target`. */
static number neighbour_of(ferry_type type, number target, int steps)
{
    if (!is_float(type))
        return fminl(fmaxl(floorl(target) + steps, lowest_of(type)), highest_of(type));
    if (is_half(type)) {
        uint16_t bits;
        store_number(type, &bits, 0, target);
        return load_number(type, &(uint16_t){(uint16_t)(bits + steps)}, 0);
    }
    float narrow = (float)target, towards = steps < 0 ? -INFINITY : INFINITY;
    double wide = (double)target;
    for (int i = 0; i < abs(steps); i++) {
        narrow = nextafterf(narrow, towards);
        wide = nextafter(wide, (double)towards);
    }
    return type == FERRY_F32 ? (number)narrow : (number)wide;
}

static number telling_value(ferry_type type, binning range)
{
    number lower = (number)range.lower, upper = (number)range.upper, bins = (number)range.bins;
    number edge = (number)random_below(range.bins + 1);
    const number landmarks[] = {lower, upper, 0, lowest_of(type), highest_of(type)};
    int steps = (int)random_below(5) - 2;
    switch (random_below(8)) {
    case 0: return neighbour_of(type, landmarks[random_below(COUNT_OF(landmarks))], steps);
    case 1: return neighbour_of(type, lower + (upper - lower) * (number)random_real(-0.2, 1.2), 0);
    case 2: return is_float(type) && steps == 0 ? (number)NAN : neighbour_of(type, lower, steps);
    default: return neighbour_of(type, (lower * (bins - edge) + upper * edge) / bins, steps);
    }
}

/* With a pool of few values, all items fight over the same counters. */
static void check_histogram(ferry_type type, binning range, size_t count, size_t pool_values)
{
    static uint64_t pool[POOL_VALUES];
    static size_t bin_of[POOL_VALUES];
    size_t elem = ferry_type_bytes(type), skew = random_skew(elem);
    begin_case("%s, %zu bins of [%.17g, %.17g), %zu elements of %zu values, src +%zu",
               ferry_type_name(type), range.bins, range.lower, range.upper, count, pool_values,
               skew);
    pool_values = smaller_of(pool_values, count);
    for (size_t i = 0; i < pool_values; i++) {
        store_number(type, &pool[i], 0, telling_value(type, range));
        bin_of[i] = exact_bin(range, load_number(type, &pool[i], 0));
    }
    region dst = region_create(range.bins * sizeof(uint64_t), random_skew(sizeof(uint64_t)));
    region src = region_input(count * elem, skew);
    uint64_t *counts = memset(dst.host, 0, dst.bytes);
    for (size_t i = 0; i < count; i++) {
        size_t drawn = random_below(pool_values);
        memcpy(src.host + i * elem, &pool[drawn], elem);
        if (bin_of[drawn] < range.bins)
            counts[bin_of[drawn]]++;
    }
    region_upload(src);
    assert_ok(ferry_histogram(queue, &(ferry_histogram_desc){.dst = dst.device,
                                                             .src = src.device,
                                                             .count = count,
                                                             .type = type,
                                                             .bins = range.bins,
                                                             .lower = range.lower,
                                                             .upper = range.upper}));
    region_verify(dst);
}

TEST(reference_is_exact)
{
    /* The double 0.3 is below 3/10 and 0.1 is above 1/10, though times 10 they round to 3 and 1. */
    assert_int_equal(exact_bin((binning){10, 0, 1}, (number)0.3), 2);
    assert_int_equal(exact_bin((binning){10, 0, 1}, (number)0.1), 1);
    assert_int_equal(exact_bin((binning){2, -DBL_MAX, DBL_MAX}, -(number)DBL_TRUE_MIN), 0);
    assert_int_equal(exact_bin((binning){2, -DBL_MAX, DBL_MAX}, 0), 1);
    assert_int_equal(exact_bin((binning){2, DBL_TRUE_MIN, 2}, 1), 0);
    assert_int_equal(exact_bin((binning){3, 0, 0x1p64}, (number)(UINT64_MAX / 3)), 0);
    assert_int_equal(exact_bin((binning){3, 0, 0x1p64}, (number)(UINT64_MAX / 3 + 1)), 1);
}

TEST(is_exact_at_bin_edges)
{
    static const binning ranges[] = {
        {256, 0, 256},
        {10, 0.1, 200.7},
        {7, -100, 100},
        {1, 3, 4},
        {10, 0, 1},
        {3, 0, 256},
        {1000, 0, 10},
        {255, 0, 255},
        {100, -0.5, 99.5},
        {4096, 0, 65536},
        {65536, 0, 65536},
        {65535, -1, 1},
        {12289, 1, 1e9},
        {1000, 0, 0x1p32},
        {999, -0x1p31, 0x1p31},
        {3, 0, 0x1p64},
        {641, -0x1p63, 0x1p63},
        {77, 0x1p53, 0x1p53 + 1000},
        {9, 0x1p24, 0x1p24 + 5},
        {5, -1e300, 1e300},
        {6, -DBL_MAX, DBL_MAX},
        {50, 1e-300, 100},
        {8, -1e-320, 1e-320},
        {11, 0, 1e-40},
        {13, 1, 1 + DBL_EPSILON},
        {20, -1e6, -10},
        {4, 1e30, 1e39},
    };
    for (ferry_type type = 1; ferry_type_bytes(type); type++)
        for (size_t i = 0; has_type(type) && i < by_level(2, COUNT_OF(ranges), COUNT_OF(ranges));
             i++)
            check_histogram(type, ranges[i], by_level(500, 20000, 20000), POOL_VALUES);
}

TEST(of_random_ranges)
{
    for (size_t i = 0; i < by_level(2, 64, 400); i++) {
        ferry_type type = (ferry_type)(FERRY_U8 + i % FERRY_BF16);
        double scale = ldexp(1, (int)random_below(8 * ferry_type_bytes(type)));
        binning range = {.bins = random_between(1, (size_t)2 << random_below(by_level(8, 16, 16)))};
        range.lower = random_real(-scale, scale);
        range.upper = range.lower + random_real(0.01, 2) * scale;
        if (has_type(type))
            check_histogram(type, range, random_between(1, 5000), POOL_VALUES);
    }
}

TEST(of_each_size)
{
    size_list sizes = sizes_up_to(by_level(1 << 13, 1 << 18, 1 << 20));
    for (size_t i = 0; i < sizes.count; i++) {
        check_histogram(FERRY_U8, (binning){256, 0, 256}, sizes.at[i], 600);
        check_histogram(FERRY_F32, (binning){100, -1, 1}, sizes.at[i], 600);
    }
}

TEST(of_each_number_of_bins)
{
    size_list bins = sizes_up_to(by_level(1 << 14, FERRY_MAX_BINS, FERRY_MAX_BINS));
    for (size_t i = 0; i < bins.count; i++)
        if (bins.at[i] >= 1 && bins.at[i] <= FERRY_MAX_BINS)
            check_histogram(FERRY_U16, (binning){bins.at[i], 0, 65536}, by_level(999, 50000, 50000),
                            POOL_VALUES);
}

/* Enough of one value to overflow any counter of 16 bits. */
TEST(of_skewed_data)
{
    size_t count = by_level(3000, 3000017, 9000011);
    for (size_t values = 1; values <= 3; values += 2) {
        check_histogram(FERRY_U8, (binning){256, -0.5, 255.5}, count, values);
        check_histogram(FERRY_U16, (binning){by_level(99, 65536, 65536), -1, 65536}, count, values);
        check_histogram(FERRY_F32, (binning){1000, 0, 1}, count, values);
    }
}

TEST(of_denormals)
{
    check_histogram(FERRY_F32, (binning){10, 0, 1e-40}, 2000, POOL_VALUES);
    check_histogram(FERRY_F32, (binning){999, -3e-38, 1e-39}, 2000, POOL_VALUES);
    check_histogram(FERRY_F32, (binning){2, -1, 1}, 2000, POOL_VALUES);
    check_histogram(FERRY_F16, (binning){7, -1e-6, 1e-5}, 2000, POOL_VALUES);
    check_histogram(FERRY_BF16, (binning){7, -1e-39, 1e-38}, 2000, POOL_VALUES);
}
