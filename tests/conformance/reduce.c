/* ferry_reduce. */
#include "fold.h"

#include <math.h>

static void reduce(fold how, region dst, region src)
{
    bool by_default = may_leave_dst_type(how) && random_below(2);
    assert_ok(
        ferry_reduce(queue, &(ferry_reduce_desc){.dst = dst.device,
                                                 .src = src.device,
                                                 .count = src.bytes / ferry_type_bytes(how.type),
                                                 .type = how.type,
                                                 .op = how.op,
                                                 .dst_type = by_default ? 0 : how.dst_type}));
}

static void check_reduce(fold how, size_t count, size_t skew)
{
    begin_case("%s, %zu elements, src +%zu", fold_name(how), count, skew);
    size_t dst_bytes = ferry_type_bytes(how.dst_type);
    region dst = region_create(dst_bytes, random_skew(dst_bytes));
    region src = region_input(count * ferry_type_bytes(how.type), skew);
    fill_for_fold(how, src.host, count);
    region_upload(src);
    reduce(how, dst, src);
    reduce_on_host(how, dst.host, src.host, count);
    region_verify(dst);
}

static void check_sizes_and_skews(fold how)
{
    size_t elem = ferry_type_bytes(how.type);
    size_list sizes = sizes_up_to(by_level(1 << 16, 1 << 17, 1 << 17) / elem);
    for (size_t i = 0; i < sizes.count; i++)
        check_reduce(how, sizes.at[i], random_skew(elem));
    for (size_t skew = elem; skew < 16; skew += by_level(5, 1, 1) * elem) {
        check_reduce(how, random_between(1, 40), skew);
        check_reduce(how, random_between(1, by_level(999, 30000, 30000)), skew);
    }
    if (level != LEVEL_SMALL)
        check_reduce(how, SOME_TILES_BYTES / elem + 5, random_skew(elem));
}

TEST(of_each_type_and_op)
{
    for_each_fold(check_sizes_and_skews);
}

TEST(of_more_than_1024_tiles)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_reduce((fold){FERRY_U32, FERRY_U32, FERRY_OP_SUM}, MANY_TILES_BYTES / 4 + 3, 4);
    check_reduce((fold){FERRY_I64, FERRY_I64, FERRY_OP_MAX}, MANY_TILES_BYTES / 8 + 1, 0);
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
    check_float_sum((fold){FERRY_F32, FERRY_F32, FERRY_OP_SUM}, count);
    if (info->has_f64)
        check_float_sum((fold){FERRY_F32, FERRY_F64, FERRY_OP_SUM}, count);
    if (info->has_f64 && level == LEVEL_LARGE)
        check_float_sum((fold){FERRY_F64, FERRY_F64, FERRY_OP_SUM}, count);
}

TEST(nan_spoils_a_sum_and_is_no_minimum)
{
    enum { COUNT = 3000 };
    region dst = region_create(sizeof(float), 0), src = region_input(COUNT * sizeof(float), 0);
    for (size_t i = 0; i < COUNT; i++)
        store_number(FERRY_F32, src.host, i, (number)NAN);
    region_upload(src);
    reduce((fold){FERRY_F32, FERRY_F32, FERRY_OP_MIN}, dst, src);
    store_number(FERRY_F32, dst.host, 0, (number)INFINITY);
    region_verify(dst);

    memset(src.host, 0, src.bytes);
    store_number(FERRY_F32, src.host, random_below(COUNT), (number)NAN);
    region_upload(src);
    reduce((fold){FERRY_F32, FERRY_F32, FERRY_OP_SUM}, dst, src);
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
