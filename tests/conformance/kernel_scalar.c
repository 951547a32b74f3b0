/* <ferry/device/basics.h> and vector.h, and the math functions. */
#include "kernels/shared.h"
#include "suite.h"

#include <float.h>
#include <math.h>

static void launch_on(const char *name, size_t groups, size_t items, region first, region second)
{
    assert_ok(launch_groups(suite_kernel("scalar.c", name), groups, (shape){items, 1, 1},
                            ARGS(ferry_arg_ptr(first.device), ferry_arg_ptr(second.device))));
}

static void words_on_host(uint32_t *out, uint32_t a, uint32_t b, uint32_t c)
{
    uint32_t divisor = c >> c % 32 ? c >> c % 32 : 1;
    int32_t index = (int32_t)(b % 99) - 44, size = (int32_t)(c % 11) + 1;
    out[0] = (uint32_t)__builtin_popcount(a);
    out[1] = a ? (uint32_t)__builtin_clz(a) : 32;
    out[2] = (uint32_t)((uint64_t)a * b >> 32);
    out[3] = c % 32 ? a >> c % 32 | b << (32 - c % 32) : a;
    out[4] = a < b ? a : b;
    out[5] = (int32_t)a > (int32_t)b ? a : b;
    out[6] = a < b / 4 ? b / 4 : a > b / 2 ? b / 2 : a;
    out[7] = b / divisor;
    out[8] = (UINT32_MAX / divisor * divisor - b % 2) / divisor;
    out[9] = b >> 3 | 1U << 29 | 1U << 31;
    out[10] = (uint32_t[]){2, 3, 5, 7}[a % 4];
    out[11] = (uint32_t)(index >= 0 && index < size ? index : -1);
    out[12] = (uint32_t)(index < 0 ? 0 : index < size ? index : size - 1);
    out[13] = (uint32_t)((index + 44 * size) % size);
}

TEST(arithmetic_on_words)
{
    size_t groups = by_level(1, 500, 500), count = 64 * groups;
    region out = region_create(count * sizeof(uint32_t[WORD_RESULTS]), 0);
    region in = region_input(count * sizeof(uint32_t[3]), 0);
    uint32_t *words = (void *)in.host, *wanted = (void *)out.host;
    for (size_t i = 0; i < count; i++, words += 3) {
        words[0] = (uint32_t)((uint64_t)words[0] >> (i % 2 ? i / 2 % 33 : 0));
        words_on_host(wanted + i * WORD_RESULTS, words[0], words[1], words[2]);
    }
    region_upload(in);
    launch_on("words", groups, 64, out, in);
    region_verify(out);
}

TEST(limits_and_layouts_match_the_host)
{
    const int64_t integers[] = {
        INT8_MIN,         INT8_MAX,   UINT8_MAX,         INT16_MIN,
        INT16_MAX,        UINT16_MAX, INT32_MIN,         INT32_MAX,
        UINT32_MAX,       INT64_MIN,  INT64_MAX,         UINT64_MAX / 3,
        INT64_C(1) << 40, -56,        sizeof(uintptr_t), sizeof(mixed_fields),
        sizeof(list_node)};
    const float reals[] = {FLT_MAX, FLT_MIN, FLT_EPSILON, INFINITY, 1};
    region out = region_create(sizeof integers, 0), out_reals = region_create(sizeof reals, 0);
    launch_on("limits", 1, 1, out, out_reals);
    memcpy(out.host, integers, sizeof integers);
    memcpy(out_reals.host, reals, sizeof reals);
    region_verify(out);
    region_verify(out_reals);
}

TEST(vectors_keep_their_fields)
{
    enum { ITEMS = 8, WORDS = ITEMS * 20 };
    uint32_t words[WORDS];
    for (size_t i = 0; i < WORDS; i++) /* neither NaN nor subnormal, as a float or in a double */
        words[i] = (uint32_t)random_bits() >> 3 | 1U << 29;
    region data = region_holding(words, sizeof words);
    assert_ok(launch_groups(suite_kernel("scalar.c", "vectors"), 1, (shape){ITEMS, 1, 1},
                            ARGS(ferry_arg_ptr(data.device))));
    for (size_t i = 0; i < WORDS; i++)
        if (i % 20 < 16)
            store_integer(FERRY_U32, data.host, i, words[i ^ 3]);
        else if (info->has_f64)
            store_integer(FERRY_U32, data.host, i, words[i ^ 2] + (i % 2 == 0));
    region_verify(data);
}

TEST(vectors_at_any_address)
{
    region out = region_create((size_t)VECTOR_CASES * 64, 0), in = region_create(48, 0);
    launch_on("unaligned", 17, 17, out, in);
    for (size_t i = 0; i < VECTOR_CASES; i++) {
        size_t first = i / 17, end = i % 17;
        uint8_t *wanted = out.host + 64 * i;
        memcpy(wanted, in.host + first, 16);
        memcpy(wanted + 16, in.host + end, 16);
        for (size_t at = first; at < end; at++)
            wanted[32 + at] = wanted[at];
        wanted[48] = (uint8_t)(first % 8);
        wanted[49] = (uint8_t)(end % 16);
        wanted[50] = in.host[47];
    }
    region_verify(out);
}

TEST(cells_are_dealt_in_order)
{
    enum { ROWS = 9 };
    ferry_kernel *kernel = suite_kernel("scalar.c", "cells");
    shape group;
    for (size_t s = 0; next_shape(kernel, s, 1, &group); s++) {
        begin_case("shape %zu", s);
        region out = region_create(sizeof(uint32_t[CELL_LIMIT][ROWS][CELL_LIMIT]), 0);
        assert_ok(launch_groups(kernel, CELL_LIMIT, group,
                                ARGS(ferry_arg_ptr(out.device), VALUE(uint32_t, ROWS))));
        uint32_t(*wanted)[ROWS][CELL_LIMIT] = (void *)out.host;
        for (size_t cols = 0; cols < CELL_LIMIT; cols++)
            for (size_t i = 0; i < ROWS * cols; i++)
                wanted[cols][i / cols][i % cols] += (uint32_t)(i % shape_items(group)) + 1;
        region_verify(out);
    }
}

/* Only the newest C libraries have these. */
#define rsqrtl(x) (1 / sqrtl(x))
#define sinpil(x) sinl(M_PIl *(x))
#define cospil(x) cosl(M_PIl *(x))

#define NAME_OF(name, arguments) #name,
#define ON_HOST(name, arguments) name##l arguments,

/* 16 units in the last place is the most that OpenCL allows any of them. */
static void check_math(const char *kernel, ferry_type type, number epsilon)
{
    enum { ITEMS = 32 };
    static const char *const names[] = {EACH_MATH_CALL(NAME_OF)};
    size_t elem = ferry_type_bytes(type);
    region out = region_create(COUNT_OF(names) * ITEMS * elem, 0);
    region in = region_input(elem * 3 * ITEMS, 0);
    for (size_t i = 0; i < ITEMS; i++) {
        store_number(type, in.host, 3 * i, (number)random_real(0.05, 0.95));
        store_number(type, in.host, 3 * i + 1, (number)random_real(0.05, 0.95));
        store_number(type, in.host, 3 * i + 2, ((number)i - 15) * 0.75L);
    }
    region_upload(in);
    launch_on(kernel, 1, ITEMS, out, in);
    const void *results = region_read(out);
    for (size_t i = 0; i < ITEMS; i++) {
        number x = load_number(type, in.host, 3 * i), y = load_number(type, in.host, 3 * i + 1);
        number w = load_number(type, in.host, 3 * i + 2);
        const number wanted[] = {EACH_MATH_CALL(ON_HOST)};
        for (size_t call = 0; call < COUNT_OF(names); call++) {
            number got = load_number(type, results, call * ITEMS + i);
            if (!(fabsl(got - wanted[call]) <= 16 * epsilon * fabsl(wanted[call])))
                fail_with("%s gave %.17Lg, not %.17Lg, for x %Lg, y %Lg, w %Lg", names[call], got,
                          wanted[call], x, y, w);
        }
    }
}

TEST(math_on_floats)
{
    check_math("math_with_suffix", FERRY_F32, (number)FLT_EPSILON);
    check_math("math_f32", FERRY_F32, (number)FLT_EPSILON);
}

TEST(math_on_doubles)
{
    skip_unless(info->has_f64, "has_f64");
    check_math("math_f64", FERRY_F64, (number)DBL_EPSILON);
}
