/* ferry_scan. */
#include "fold.h"

#include <math.h>

static void scan(fold how, region dst, region src)
{
    assert_ok(call_fold(queue, SCAN, how, dst, src, NULL, false));
}

static void check_sizes_and_skews(fold how)
{
    size_t dst_elem = dst_bytes(how), unit = how.type ? src_bytes(how) : 1;
    size_t dst_unit = how.type ? dst_elem : 1;
    size_list sizes = sizes_up_to((1 << 16) / dst_elem);
    if (level != LEVEL_SMALL) {
        /* A tile is up to 256 items with an odd number of 16-byte chunks each. */
        for (size_t chunks = 3; chunks <= 15; chunks += 2)
            add_sizes_around(&sizes, chunks * 256 * 16 / dst_elem);
        sizes.at[sizes.count++] = SOME_TILES_BYTES / dst_elem + 5;
    }
    for (size_t i = 0; i < sizes.count; i++)
        check_whole(SCAN, how, sizes.at[i], random_skew(dst_unit), random_skew(unit));
    for (size_t skew = 0; skew < 16; skew += by_level(7, 1, 1) * unit) {
        size_t dst_skew = skew / unit * dst_unit, most = by_level(999, 99999, 99999) / dst_elem;
        check_whole(SCAN, how, random_between(1, 40), random_skew(dst_unit), skew);
        check_whole(SCAN, how, random_between(1, most), dst_skew, random_skew(unit));
    }
}

TEST(of_each_type_and_op)
{
    for_each_fold(check_sizes_and_skews);
}

TEST(by_operators_that_do_not_commute)
{
    const fold folds[] = {custom_triple, through_formula(custom_number), custom_bytes,
                          custom_largest};
    for (size_t i = 0; i < by_level(1, COUNT_OF(folds), COUNT_OF(folds)); i++)
        check_sizes_and_skews(folds[i]);
}

TEST(of_a_formula)
{
    check_sizes_and_skews(through_formula(FOLD(U8, U64, SUM)));
}

TEST(of_a_formula_that_makes_structs)
{
    enum { ROWS = 70, COLS = 90, COUNT = ROWS * COLS };
    const ferry_segments rows = {ROWS, .length = COLS}, *cuts[] = {NULL, &rows};
    ferry_operator tally = {"typedef struct { uint32_t sum, count; } tally;", "tally", 8, "{0, 0}",
                            .combine = "{a.sum + b.sum, a.count + b.count}"};
    region x = region_create(COUNT, 0);
    ferry_operand operand = ferry_each("x", FERRY_U8, x.device);
    ferry_formula formula = {"{x, 1}", .operands = &operand, .operand_count = 1};
    for (size_t n = 0; n < COUNT_OF(cuts); n++) {
        region dst = region_create(8 * COUNT, 0);
        for (size_t i = 0, sum = 0, length = cuts[n] ? COLS : COUNT; i < COUNT; i++) {
            sum = (i % length ? sum : 0) + x.host[i];
            store_integer(FERRY_U64, dst.host, i, (i % length + 1) << 32 | sum);
        }
        assert_ok(ferry_scan(queue, &(ferry_scan_desc){.dst = dst.device,
                                                       .count = COUNT,
                                                       .formula = &formula,
                                                       .custom = &tally,
                                                       .segments = cuts[n]}));
        region_verify(dst);
    }
}

static void for_segment_folds(void (*check)(fold_call call, fold how))
{
    const fold folds[] = {
        FOLD(F32, F32, SUM), custom_triple,        through_formula(FOLD(U8, U8, SUM)),
        FOLD(F16, F16, SUM), FOLD(I32, I64, MIN),  custom_bytes,
        custom_largest,      custom_number,        FOLD(I8, I8, MAX),
        FOLD(U8, U64, SUM),  FOLD(BF16, F32, MIN), through_formula(FOLD(F32, F32, MAX))};
    for (size_t i = 0; i < (is_thorough() ? COUNT_OF(folds) : by_level(2, 3, 0)); i++)
        check(SCAN, folds[i]);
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
    check_nan_heads(SCAN);
}

TEST(bad_offsets_touch_nothing_else)
{
    check_bad_offsets(SCAN);
}

static void check_never_falls(size_t segments, size_t length, size_t inner)
{
    begin_case("%zu x %zu x %zu", segments, length, inner);
    size_t count = segments * length * inner;
    region src = region_input(count * 4, 0), dst = region_create(count * 4, 0);
    float *values = (float *)src.host;
    for (size_t i = 0; i < count; i++)
        values[i] = random_below(2) ? 0 : (float)random_real(0, 1);
    region_upload(src);
    ferry_segments cut = {segments, length, .inner = inner};
    for (size_t exclusive = 0; exclusive < 2; exclusive++) {
        assert_ok(call_fold(queue, SCAN, FOLD(F32, F32, SUM), dst, src, &cut, exclusive));
        const float *sums = region_read(dst);
        for (size_t i = 0; i < count; i++) {
            if (i / inner % length == 0)
                continue;
            float before = sums[i - inner], added = values[i - exclusive * inner];
            if (added == 0 ? sums[i] != before : !(sums[i] >= before))
                fail_with("sum %zu goes from %a to %a as %a is added", i, (double)before,
                          (double)sums[i], (double)added);
        }
    }
}

TEST(float_sums_never_fall_and_stay_level_at_a_zero)
{
    size_t count = by_level(30000, 1000000, 10000000);
    check_never_falls(1, count, 1);
    check_never_falls(3, count / 3, 1);
    check_never_falls(count / 1000, 1000, 1);
    check_never_falls(1, count / 3, 3);
    check_never_falls(1, count / 1000, 1000);
}

TEST(float_sums_do_not_depend_on_the_address)
{
    size_t large = by_level(19001, 900001, 900001);
    check_same_bits(SCAN, 1, large, 1);
    check_same_bits(SCAN, 3, large / 3, 1);
    check_same_bits(SCAN, 1, large / 33, 33);
}

TEST(sums_of_negative_zeros_are_ones_and_an_empty_sum_is_not)
{
    const float zeros[] = {-0.0F, -0.0F, -0.0F, -0.0F};
    const ferry_segments cuts[] = {{1, .length = 4}, {2, .length = 2}, {1, 2, .inner = 2}};
    const float exclusive[][4] = {
        {0, -0.0F, -0.0F, -0.0F}, {0, -0.0F, 0, -0.0F}, {0, 0, -0.0F, -0.0F}};
    region src = region_holding(zeros, sizeof zeros), dst = region_create(sizeof zeros, 0);
    for (size_t i = 0; i < 2 * COUNT_OF(cuts); i++) {
        assert_ok(call_fold(queue, SCAN, FOLD(F32, F32, SUM), dst, src, &cuts[i / 2], i % 2));
        memcpy(dst.host, i % 2 ? exclusive[i / 2] : zeros, dst.bytes);
        region_verify(dst);
    }
}

TEST(of_more_than_1024_tiles)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_whole(SCAN, FOLD(U32, U32, SUM), MANY_TILES_BYTES / 4 + 3, 8, 4);
    check_whole(SCAN, FOLD(I64, I64, MAX), MANY_TILES_BYTES / 8 + 1, 0, 0);
}

/* Each call finds the queue's scratch space as the one before left it. */
TEST(many_in_a_row_without_a_wait)
{
    fold how = FOLD(U32, U32, SUM);
    /* Wide runs of lanes look back in a way of their own, past the first block of tiles. */
    region data = region_create(by_level(info->lanes >= 32 ? 1200000 : 40000, 3000000, 3000000), 0);
    for (size_t i = 0; i < by_level(3, 40, 300); i++) {
        region part = data;
        part.bytes = 4 * random_between(1, data.bytes / 4 >> random_below(8));
        scan(how, part, part);
        scan_on_host(how, false, data.host, data.host, part.bytes / 4);
    }
    region_verify(data);
}

static void check_float_sums(fold how, size_t count)
{
    begin_case("%s, %zu elements", fold_name(how), count);
    region src = inexact_input(how.type, count);
    region dst = region_create(count * ferry_type_bytes(how.dst_type), 0);
    scan(how, dst, src);
    memcpy(dst.host, region_read(dst), dst.bytes);
    number first = load_number(how.type, src.host, 0), rest = 0;
    for (size_t i = 0; i < count; i++) {
        rest += i ? load_number(how.type, src.host, i) : 0;
        assert_sum_is_close(how.dst_type, load_number(how.dst_type, dst.host, i), first + rest,
                            first + rest);
    }
    for (size_t run = 0; run < by_level(1, 3, 8); run++) {
        scan(how, dst, src);
        region_verify(dst);
    }
}

TEST(float_sums_are_close_and_repeat)
{
    size_t count = by_level(5000, 2000003, 5000011);
    check_float_sums(FOLD(F32, F32, SUM), count);
    if (info->has_f64 && level == LEVEL_LARGE)
        check_float_sums(FOLD(F64, F64, SUM), count);
}

TEST(nan_spoils_only_the_later_sums)
{
    size_t count = by_level(3000, 100000, 100000), spoilt = random_between(1, count / 2);
    fold how = FOLD(F32, F32, SUM);
    region dst = region_create(count * sizeof(float), 0), src = region_input(dst.bytes, 0);
    fill_for_fold(how, src.host, count);
    store_number(FERRY_F32, src.host, spoilt, (number)NAN);
    region_upload(src);
    scan(how, dst, src);
    const float *sums = region_read(dst);
    scan_on_host(how, false, dst.host, src.host, spoilt);
    assert_memory_equal(sums, dst.host, spoilt * sizeof(float));
    for (size_t i = spoilt; i < count; i++)
        assert_true(isnan(sums[i]));
}
