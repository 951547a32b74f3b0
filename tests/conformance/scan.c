/* ferry_scan. */
#include "fold.h"

#include <math.h>

static ferry_scan_desc scan_of(fold how, region dst, region src)
{
    return (ferry_scan_desc){.dst = dst.device,
                             .src = src.device,
                             .count = src.bytes / ferry_type_bytes(how.type),
                             .type = how.type,
                             .op = how.op,
                             .dst_type = may_leave_dst_type(how) ? 0 : how.dst_type};
}

static void check_scan(fold how, size_t count, size_t dst_skew, size_t src_skew)
{
    bool exclusive = random_below(2), in_place = how.type == how.dst_type && random_below(4) == 0;
    begin_case("%s, %zu elements, dst +%zu, src +%zu, exclusive %d, in place %d", fold_name(how),
               count, dst_skew, src_skew, exclusive, in_place);
    region dst = region_create(count * ferry_type_bytes(how.dst_type), dst_skew);
    region src = in_place ? dst : region_input(count * ferry_type_bytes(how.type), src_skew);
    fill_for_fold(how, src.host, count);
    region_upload(src);
    ferry_scan_desc desc = scan_of(how, dst, src);
    desc.exclusive = exclusive;
    assert_ok(ferry_scan(queue, &desc));
    scan_on_host(how, exclusive, dst.host, src.host, count);
    region_verify(dst);
}

static void check_sizes_and_skews(fold how)
{
    size_t elem = ferry_type_bytes(how.type), dst_elem = ferry_type_bytes(how.dst_type);
    size_list sizes = sizes_up_to((1 << 16) / dst_elem);
    if (level != LEVEL_SMALL) {
        /* A tile is 256 items with an odd number of 16-byte chunks each. */
        for (size_t chunks = 3; chunks <= 15; chunks += 2)
            add_sizes_around(&sizes, chunks * 256 * 16 / dst_elem);
        sizes.at[sizes.count++] = SOME_TILES_BYTES / dst_elem + 5;
    }
    for (size_t i = 0; i < sizes.count; i++)
        check_scan(how, sizes.at[i], random_skew(dst_elem), random_skew(elem));
    for (size_t skew = 0; skew < 16; skew += by_level(7, 1, 1) * elem) {
        size_t dst_skew = skew / elem * dst_elem, most = by_level(999, 99999, 99999) / dst_elem;
        check_scan(how, random_between(1, 40), random_skew(dst_elem), skew);
        check_scan(how, random_between(1, most), dst_skew, random_skew(elem));
    }
}

TEST(of_each_type_and_op)
{
    for_each_fold(check_sizes_and_skews);
}

TEST(of_more_than_1024_tiles)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_scan((fold){FERRY_U32, FERRY_U32, FERRY_OP_SUM}, MANY_TILES_BYTES / 4 + 3, 8, 4);
    check_scan((fold){FERRY_I64, FERRY_I64, FERRY_OP_MAX}, MANY_TILES_BYTES / 8 + 1, 0, 0);
}

/* Each call finds the queue's scratch space as the one before left it. */
TEST(many_in_a_row_without_a_wait)
{
    fold how = {FERRY_U32, FERRY_U32, FERRY_OP_SUM};
    region data = region_create(by_level(40000, 3000000, 3000000), 0);
    for (size_t i = 0; i < by_level(3, 40, 300); i++) {
        ferry_scan_desc desc = scan_of(how, data, data);
        desc.count = random_between(1, desc.count >> random_below(8));
        assert_ok(ferry_scan(queue, &desc));
        scan_on_host(how, false, data.host, data.host, desc.count);
    }
    region_verify(data);
}

static void check_float_sums(fold how, size_t count)
{
    begin_case("%s, %zu elements", fold_name(how), count);
    region src = inexact_input(how.type, count);
    region dst = region_create(count * ferry_type_bytes(how.dst_type), 0);
    ferry_scan_desc desc = scan_of(how, dst, src);
    assert_ok(ferry_scan(queue, &desc));
    memcpy(dst.host, region_read(dst), dst.bytes);
    number first = load_number(how.type, src.host, 0), rest = 0;
    for (size_t i = 0; i < count; i++) {
        rest += i ? load_number(how.type, src.host, i) : 0;
        assert_sum_is_close(how.dst_type, load_number(how.dst_type, dst.host, i), first + rest,
                            first + rest);
    }
    for (size_t run = 0; run < by_level(1, 3, 8); run++) {
        assert_ok(ferry_scan(queue, &desc));
        region_verify(dst);
    }
}

TEST(float_sums_are_close_and_repeat)
{
    size_t count = by_level(5000, 2000003, 5000011);
    check_float_sums((fold){FERRY_F32, FERRY_F32, FERRY_OP_SUM}, count);
    if (info->has_f64 && level == LEVEL_LARGE)
        check_float_sums((fold){FERRY_F64, FERRY_F64, FERRY_OP_SUM}, count);
}

TEST(nan_spoils_only_the_later_sums)
{
    size_t count = by_level(3000, 100000, 100000), spoilt = random_between(1, count / 2);
    fold how = {FERRY_F32, FERRY_F32, FERRY_OP_SUM};
    region dst = region_create(count * sizeof(float), 0), src = region_input(dst.bytes, 0);
    fill_for_fold(how, src.host, count);
    store_number(FERRY_F32, src.host, spoilt, (number)NAN);
    region_upload(src);
    ferry_scan_desc desc = scan_of(how, dst, src);
    assert_ok(ferry_scan(queue, &desc));
    const float *sums = region_read(dst);
    scan_on_host(how, false, dst.host, src.host, spoilt);
    assert_memory_equal(sums, dst.host, spoilt * sizeof(float));
    for (size_t i = spoilt; i < count; i++)
        assert_true(isnan(sums[i]));
}
