/* ferry_reduce. */
#include "fold.h"

#include <math.h>

static void reduce(fold how, region dst, region src)
{
    assert_ok(call_fold(queue, REDUCE, how, dst, src, NULL, false));
}

static void check_reduce(fold how, size_t count, size_t skew)
{
    check_whole(REDUCE, how, count, random_skew(how.type ? dst_bytes(how) : 1), skew);
}

static void check_sizes_and_skews(fold how)
{
    size_t elem = src_bytes(how), unit = how.type ? elem : 1;
    size_list sizes = sizes_up_to(by_level(1 << 16, 1 << 17, 1 << 17) / elem);
    for (size_t i = 0; i < sizes.count; i++)
        check_reduce(how, sizes.at[i], random_skew(unit));
    for (size_t skew = unit; skew < 16; skew += by_level(5, 1, 1) * unit) {
        check_reduce(how, random_between(1, 40), skew);
        check_reduce(how, random_between(1, by_level(999, 30000, 30000)), skew);
    }
    if (level != LEVEL_SMALL)
        check_reduce(how, SOME_TILES_BYTES / elem + 5, random_skew(unit));
}

TEST(of_each_type_and_op)
{
    for_each_fold(check_sizes_and_skews);
}

TEST(gives_the_first_index_of_the_extreme)
{
    const fold folds[] = {FOLD(F32, U64, ARGMAX), FOLD(U8, I32, ARGMIN), FOLD(I64, U32, ARGMAX),
                          through_formula(FOLD(F16, I64, ARGMIN))};
    for (size_t i = 0; i < by_level(1, COUNT_OF(folds), COUNT_OF(folds)); i++)
        check_sizes_and_skews(folds[i]);
}

TEST(by_operators_that_do_not_commute)
{
    const fold folds[] = {custom_triple, custom_number, custom_bytes, custom_largest};
    for (size_t i = 0; i < by_level(1, COUNT_OF(folds), COUNT_OF(folds)); i++)
        check_sizes_and_skews(folds[i]);
}

static void for_segment_folds(void (*check)(fold_call call, fold how))
{
    const fold folds[] = {FOLD(F32, F32, SUM),    custom_triple,
                          FOLD(F32, U64, ARGMAX), through_formula(FOLD(U8, U64, SUM)),
                          FOLD(F16, F16, SUM),    FOLD(I16, I16, MIN),
                          FOLD(I64, U32, ARGMIN), custom_bytes,
                          custom_largest,         custom_number,
                          FOLD(I8, I32, ARGMAX),  FOLD(U8, I64, ARGMIN),
                          FOLD(I8, I64, SUM),     through_formula(FOLD(BF16, U32, ARGMIN)),
                          FOLD(U16, U64, MAX),    FOLD(F16, F32, MIN)};
    for (size_t i = 0; i < (is_thorough() ? COUNT_OF(folds) : by_level(2, 4, 0)); i++)
        check(REDUCE, folds[i]);
}

TEST(of_rows)
{
    for_segment_folds(check_rows);
}

TEST(of_columns)
{
    for_segment_folds(check_columns);
}

TEST(of_ragged_segments)
{
    for_segment_folds(check_ragged);
}

TEST(minimum_passes_over_nans_that_begin_a_segment)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_nan_heads(REDUCE);
}

TEST(bad_offsets_touch_nothing_else)
{
    check_bad_offsets(REDUCE);
}

/* A sparse matrix times a vector, with the mean and the count of each row's products. */
TEST(of_a_formula_that_makes_structs)
{
    size_t rows = by_level(300, 9000, 9000), cols = 77, count = 0;
    region offsets = region_input((rows + 1) * 4, 0), x = region_create(cols * 4, 0);
    for (size_t row = 0; row <= rows; row++, count += row <= rows ? random_below(9) : 0)
        store_integer(FERRY_I32, offsets.host, row, count);
    region a = region_create(count * 2, 2), col = region_input(count, 3);
    region dst = region_create(rows * 8, 0);
    memset(dst.host, 0, dst.bytes);
    uint32_t *wanted = (uint32_t *)dst.host;
    for (size_t row = 0, i = 0; row < rows; row++) {
        for (; i < load_integer(FERRY_I32, offsets.host, row + 1); i++) {
            col.host[i] = (uint8_t)random_below(cols);
            wanted[2 * row] += (uint32_t)(load_integer(FERRY_U16, a.host, i) *
                                          load_integer(FERRY_U32, x.host, col.host[i]));
            wanted[2 * row + 1] += 1;
        }
    }
    region_upload(offsets);
    region_upload(col);
    ferry_operand operands[] = {ferry_each("a", FERRY_U16, a.device),
                                ferry_each("col", FERRY_U8, col.device),
                                ferry_table("x", FERRY_U32, x.device, cols)};
    ferry_formula formula = {"{a * x[col], 1}", .operands = operands, .operand_count = 3};
    ferry_operator tally = {"typedef struct { uint32_t sum, count; } tally;", "tally", 8, "{0, 0}",
                            .combine = "{a.sum + b.sum, a.count + b.count}"};
    ferry_segments segments = {rows, .offsets = offsets.device, .offset_type = FERRY_I32};
    assert_ok(ferry_reduce(queue, &(ferry_reduce_desc){.dst = dst.device,
                                                       .count = count,
                                                       .formula = &formula,
                                                       .custom = &tally,
                                                       .segments = &segments}));
    region_verify(dst);
}

TEST(float_sums_do_not_depend_on_the_address)
{
    size_t large = by_level(9001, 900001, 900001);
    check_same_bits(REDUCE, 1, large, 1);
    check_same_bits(REDUCE, large / 33, 33, 1);
    check_same_bits(REDUCE, 3, large / 3, 1);
    check_same_bits(REDUCE, 1, large / 33, 33);
}

TEST(sum_of_negative_zeros_is_one_and_an_empty_sum_is_not)
{
    region src = region_holding((float[]){-0.0F, -0.0F}, 8), dst = region_create(4, 0);
    reduce(FOLD(F32, F32, SUM), dst, src);
    memcpy(dst.host, &(float){-0.0F}, 4);
    region_verify(dst);
    src.bytes = 0;
    reduce(FOLD(F32, F32, SUM), dst, src);
    memset(dst.host, 0, 4);
    region_verify(dst);
}

TEST(of_more_than_1024_tiles)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_reduce(FOLD(U32, U32, SUM), MANY_TILES_BYTES / 4 + 3, 4);
    check_reduce(FOLD(I64, I64, MAX), MANY_TILES_BYTES / 8 + 1, 0);
}

static void check_float_sum(fold how, size_t count)
{
    begin_case("%s, %zu elements", fold_name(how), count);
    region src = inexact_input(how.type, count);
    region dst = region_create(ferry_type_bytes(how.dst_type), 0);
    reduce(how, dst, src);
    memcpy(dst.host, region_read(dst), dst.bytes);
    number exact = 0;
    for (size_t i = count; i-- > 0;)
        exact += load_number(how.type, src.host, i);
    assert_sum_is_close(how.dst_type, load_number(how.dst_type, dst.host, 0), exact, exact);
    for (size_t run = 0; run < by_level(1, 3, 20); run++) {
        reduce(how, dst, src);
        region_verify(dst);
    }
}

TEST(float_sums_are_close_and_repeat)
{
    size_t count = by_level(5000, 5000011, 5000011);
    check_float_sum(FOLD(F32, F32, SUM), count);
    if (info->has_f64)
        check_float_sum(FOLD(F32, F64, SUM), count);
    if (info->has_f64 && level == LEVEL_LARGE)
        check_float_sum(FOLD(F64, F64, SUM), count);
}

TEST(nan_spoils_a_sum_and_is_no_minimum)
{
    enum { COUNT = 3000 };
    region dst = region_create(sizeof(float), 0), src = region_input(COUNT * sizeof(float), 0);
    for (size_t i = 0; i < COUNT; i++)
        store_number(FERRY_F32, src.host, i, (number)NAN);
    region_upload(src);
    reduce(FOLD(F32, F32, MIN), dst, src);
    store_number(FERRY_F32, dst.host, 0, (number)INFINITY);
    region_verify(dst);
    region index = region_create(sizeof(uint64_t), 0);
    reduce(FOLD(F32, U64, ARGMAX), index, src);
    memset(index.host, 0xff, index.bytes);
    region_verify(index);

    memset(src.host, 0, src.bytes);
    store_number(FERRY_F32, src.host, random_below(COUNT), (number)NAN);
    region_upload(src);
    reduce(FOLD(F32, F32, SUM), dst, src);
    assert_true(isnan(load_number(FERRY_F32, region_read(dst), 0)));
}

TEST(finds_the_extreme_denormals)
{
    enum { COUNT = 999 };
    uint32_t bits[COUNT];
    for (uint32_t i = 0; i < COUNT; i++)
        bits[i] = (i * 7 % COUNT + 1) | i % 2 << 31;
    bits[500] = 5000;
    bits[77] = 6000 | 1U << 31;
    region src = region_holding(bits, sizeof bits);
    for (ferry_op op = FERRY_OP_MIN; op <= FERRY_OP_MAX; op++) {
        region dst = region_create(sizeof(float), 0);
        assert_ok(ferry_reduce(queue, &(ferry_reduce_desc){.dst = dst.device,
                                                           .src = src.device,
                                                           .count = COUNT,
                                                           .type = FERRY_F32,
                                                           .op = op}));
        store_integer(FERRY_U32, dst.host, 0, bits[op == FERRY_OP_MIN ? 77 : 500]);
        region_verify(dst);
    }
}

TEST(narrow_sum_must_name_its_type)
{
    region src = region_create(64, 0), dst = region_create(64, 0);
    for (ferry_type type = FERRY_U8; type <= FERRY_U16; type++) {
        assert_invalid(ferry_reduce(queue, &(ferry_reduce_desc){.dst = dst.device,
                                                                .src = src.device,
                                                                .count = 8,
                                                                .type = type}),
                       "dst_type");
        assert_invalid(
            ferry_scan(
                queue,
                &(ferry_scan_desc){.dst = dst.device, .src = src.device, .count = 8, .type = type}),
            "dst_type");
    }
    region_verify(dst);
}
