/* <ferry/device/half.h> and arithmetic.h. */
#include "kernels/shared.h"
#include "suite.h"

#include <float.h>
#include <math.h>

enum { ITEMS = 64 };

/* `count` is a multiple of ITEMS. */
static void *results_of(const char *kernel, size_t count, size_t bytes_each, region in)
{
    region out = region_create(count * bytes_each, 0);
    region_upload(in);
    assert_ok(launch_groups(suite_kernel("numbers.c", kernel), count / ITEMS, (shape){ITEMS, 1, 1},
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device))));
    return region_read(out);
}

static void assert_same(number got, number wanted, number given)
{
    if (isnan(wanted) ? !isnan(got) : got != wanted || !signbit(got) != !signbit(wanted))
        fail_with("%La became %La, not %La", given, got, wanted);
}

/* Every pattern of 16 bits. The small level has each sign and exponent of both halves, with the
 * ends of their fractions. */
static size_t pattern_count(void)
{
    return by_level(1 << 10, 1 << 16, 1 << 16);
}

static uint16_t pattern(size_t index)
{
    return (uint16_t)(level == LEVEL_SMALL ? index / 2 << 7 | index % 2 * 0x7f : index);
}

TEST(halves_widen_exactly)
{
    size_t count = pattern_count();
    region in = region_input(count * sizeof(uint16_t), 0);
    for (size_t i = 0; i < count; i++)
        store_integer(FERRY_U16, in.host, i, pattern(i));
    const float *got = results_of("widen", count, sizeof(float[6]), in);
    for (size_t i = 0; i < 6 * count; i++)
        assert_same((number)got[i], load_number(i % 6 < 3 ? FERRY_F16 : FERRY_BF16, in.host, i / 6),
                    pattern(i / 6));
}

/* Each half, the tie between it and the next, and the floats on both sides of that tie. */
static region floats_around_halves(ferry_type type)
{
    region in = region_input(pattern_count() * sizeof(float[4]), 0);
    float *floats = (void *)in.host;
    for (size_t i = 0; i < pattern_count(); i++, floats += 4) {
        uint16_t bits[] = {pattern(i), (uint16_t)(pattern(i) + 1), (uint16_t)(pattern(i) - 1)};
        number own = load_number(type, bits, 0), next = load_number(type, bits, 1);
        next = isinf(next) ? 2 * own - load_number(type, bits, 2) : next;
        floats[0] = (float)own;
        floats[1] = (float)((own + next) / 2);
        floats[2] = nextafterf(floats[1], INFINITY);
        floats[3] = nextafterf(floats[1], -INFINITY);
        /* Rounding must not carry a NaN's payload away, nor cut it off. */
        if (isnan(own))
            memcpy(floats, (uint32_t[]){0x7f800001, 0xff800001, 0x7fffffff, 0xffffffff},
                   sizeof(float[4]));
    }
    return in;
}

static void assert_rounds(ferry_type type, uint32_t bits, float given)
{
    uint16_t wanted;
    store_number(type, &wanted, 0, (number)given);
    assert_same(load_number(type, &(uint16_t){(uint16_t)bits}, 0), load_number(type, &wanted, 0),
                (number)given);
}

TEST(halves_round_to_nearest_even)
{
    size_t count = 4 * pattern_count();
    for (ferry_type around = FERRY_F16; around <= FERRY_BF16; around++) {
        begin_case("around each %s", ferry_type_name(around));
        region in = floats_around_halves(around);
        const halves *got = results_of("narrow", count, sizeof(halves), in);
        const float *given = (void *)in.host;
        for (size_t i = 0; i < count; i++) {
            assert_rounds(FERRY_F16, got[i].f16.bits, given[i]);
            assert_rounds(FERRY_F16, got[i].f16_pair, given[i]);
            assert_rounds(FERRY_F16, got[i].f16_pair >> 16, given[i ^ 1]);
            assert_rounds(FERRY_BF16, got[i].bf16.bits, given[i]);
            assert_rounds(FERRY_BF16, got[i].bf16_pair, given[i]);
            assert_rounds(FERRY_BF16, got[i].bf16_pair >> 16, given[i ^ 1]);
        }
    }
}

TEST(dot4_wraps)
{
    size_t count = by_level(ITEMS, 1 << 14, 1 << 14);
    region in = region_input(count * sizeof(uint32_t[3]), 0);
    memcpy(in.host, (uint32_t[]){0x80808080, 0x80808080, INT32_MAX, ~0U, ~0U, ~0U},
           sizeof(uint32_t[6]));
    const uint32_t *got = results_of("dot4", count, sizeof(uint32_t[2]), in);
    for (size_t i = 0; i < 2 * count; i++) {
        ferry_type type = i % 2 ? FERRY_U8 : FERRY_I8;
        const uint8_t *given = in.host + i / 2 * sizeof(uint32_t[3]);
        uint64_t sum = load_integer(FERRY_U32, given, 2);
        for (size_t b = 0; b < 4; b++)
            sum += load_integer(type, given, b) * load_integer(type, given, 4 + b);
        assert_int_equal(got[i], (uint32_t)sum);
    }
}

static void check_conversions(ferry_type type)
{
    enum { COUNT = 7 * ITEMS };
    static const ferry_type to[] = {FERRY_I8,  FERRY_U8,  FERRY_I16, FERRY_U16,
                                    FERRY_I32, FERRY_U32, FERRY_I64, FERRY_U64};
    begin_case("from %s", ferry_type_name(type));
    region in = region_input(COUNT * ferry_type_bytes(type), 0);
    for (size_t i = 0; is_float(type) && i < COUNT; i++) {
        number near = ldexpl((number[]){1, 1 - 0x1p-24L, 1.4L}[i / 2 % 3], (int)(i / 6));
        number size = i + 2 >= COUNT ? (number)NAN : i + 4 >= COUNT ? (number)INFINITY : near;
        store_number(type, in.host, i, i % 2 ? -size : size);
    }
    const uint64_t *got = results_of(text_of("convert_%s", ferry_type_name(type)), COUNT,
                                     sizeof(uint64_t[COUNT_OF(to)]), in);
    for (size_t i = 0; i < COUNT * COUNT_OF(to); i++) {
        ferry_type target = to[i % COUNT_OF(to)];
        number value = load_number(type, in.host, i / COUNT_OF(to));
        if (is_float(type))
            value = isnan(value)
                        ? 0
                        : fminl(fmaxl(truncl(value), lowest_of(target)), highest_of(target));
        uint64_t wanted = 0;
        store_number(target, &wanted, 0, value);
        assert_int_equal(got[i], load_integer(target, &wanted, 0));
    }
}

TEST(conversions_wrap_or_saturate)
{
    check_conversions(FERRY_I16);
    check_conversions(FERRY_F32);
    if (info->has_f64)
        check_conversions(FERRY_F64);
}

static float any_magnitude(double least_exponent, double most_exponent)
{
    return (float)exp2(random_real(least_exponent, most_exponent));
}

/* Half of them are small, or near 1. No argument or result is denormal. */
static void draw_arguments(float *x, bool is_near)
{
    x[FAST_EXP2] = (float)(is_near ? random_real(-2, 2) : random_real(-125, 127));
    x[FAST_EXP] = (float)(is_near ? random_real(-2, 2) : random_real(-87, 88));
    x[FAST_LOG2] = x[FAST_LOG] = x[FAST_RSQRT] =
        is_near ? any_magnitude(-2, 2) : any_magnitude(-126, 127);
    x[FAST_SIN] = x[FAST_COS] =
        (float)random_real(-M_PI, M_PI) * (is_near ? 1 : any_magnitude(0, 16));
    x[FAST_CALLS] = any_magnitude(-126, 126) * (is_near ? -1.0F : 1.0F);
    x[FAST_DIVIDE] = any_magnitude(0, 60);
    x[FAST_DIVIDE] = fabsf(x[FAST_CALLS]) < 1 ? 1 / x[FAST_DIVIDE] : x[FAST_DIVIDE];
}

/* The bounds of the header. */
static number bound_of(size_t call, number x, number exact)
{
    number ulp = 0x1p-23L * fabsl(exact);
    switch (call) {
    case FAST_EXP: return (3 + 1.2L * fabsl(x)) * ulp;
    case FAST_LOG2:
    case FAST_LOG: return fmaxl(3 * ulp, 0x1p-21L);
    case FAST_SIN:
    case FAST_COS: return 0x1p-20L + (fabsl(x) > M_PIl ? 0x1p-22L * fabsl(x) : 0);
    default: return 3 * ulp;
    }
}

static number exact_result(size_t call, number x, number divisor)
{
    static number (*const functions[])(number) = {exp2l, expl, log2l, logl, sinl, cosl};
    return call == FAST_DIVIDE  ? x / divisor
           : call == FAST_RSQRT ? 1 / sqrtl(x)
                                : functions[call](x);
}

TEST(fast_math_keeps_its_bounds)
{
    static const char *const names[] = {"exp2", "exp", "log2",  "log",
                                        "sin",  "cos", "rsqrt", "divide"};
    size_t count = by_level(1 << 8, 1 << 17, 1 << 21);
    region in = region_input(count * sizeof(float[FAST_CALLS + 1]), 0);
    float(*x)[FAST_CALLS + 1] = (void *)in.host;
    for (size_t i = 0; i < count; i++)
        draw_arguments(x[i], i % 2);
    /* A softmax masks with the first. */
    x[0][FAST_EXP] = x[0][FAST_EXP2] = -INFINITY;
    float(*got)[FAST_CALLS] = results_of("fast_math", count, sizeof *got, in);
    for (size_t i = 0; i < count; i++) {
        for (size_t call = 0; call < FAST_CALLS; call++) {
            number given = (number)x[i][call], result = (number)got[i][call];
            number exact = exact_result(call, given, (number)x[i][FAST_CALLS]);
            if (result != exact && !(fabsl(result - exact) <= bound_of(call, given, exact)))
                fail_with("ferry_fast_%s of %La gave %La, not %La", names[call], given, result,
                          exact);
        }
    }
}
