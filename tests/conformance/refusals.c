/* Requests that the algorithms refuse. Each test spoils one field of a good descriptor. */
#include "suite.h"

#include <math.h>

enum { BYTES = 4096 };

/* Without guards, so that their ends are their allocations' ends. */
static uint8_t *dst, *src;

static void allocate_arrays(void)
{
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, BYTES, (void **)&dst));
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, BYTES, (void **)&src));
    assert_ok(ferry_fill(queue, dst, "d", 1, BYTES));
    assert_ok(ferry_fill(queue, src, "s", 1, BYTES));
}

static void assert_untouched_and_free(void)
{
    char seen[BYTES + 1] = {0};
    assert_ok(ferry_copy(queue, seen, dst, BYTES));
    assert_int_equal(strspn(seen, "d"), BYTES);
    assert_ok(ferry_copy(queue, seen, src, BYTES));
    assert_int_equal(strspn(seen, "s"), BYTES);
    assert_ok(ferry_free(dst));
    assert_ok(ferry_free(src));
    assert_device_works();
}

/* The test has a descriptor `good`, its copy `bad`, and the function `call`. */
#define refused(change, status, ...) \
    assert_refused((bad = good, bad.change, call(queue, &bad)), status, __VA_ARGS__)
#define invalid(change, ...) refused(change, FERRY_ERR_INVALID, __VA_ARGS__)

/* `good` must fill both arrays. */
#define check_common_rules()                                  \
    assert_invalid(call(NULL, &good), "queue");               \
    assert_invalid(call(queue, NULL), "desc");                \
    invalid(reserved[0] = 1, "reserved");                     \
    invalid(dst = NULL, "dst", "NULL");                       \
    invalid(src = NULL, "src", "NULL");                       \
    invalid(dst = test_memory(BYTES), "dst", "Ferry memory"); \
    invalid(src = test_memory(BYTES), "src", "Ferry memory"); \
    invalid(src = src + 16, "src", "4096")

#define check_type_rules()                 \
    invalid(type = (ferry_type)0, "type"); \
    invalid(type = (ferry_type)77, "type", "77")

TEST(stage_copy)
{
    allocate_arrays();
    __typeof__(ferry_stage_copy) *call = ferry_stage_copy;
    ferry_stage_copy_desc good = {.dst = dst, .src = src, .bytes = BYTES}, bad;
    check_common_rules();
    invalid(dst = dst + 1, "dst", "4096");
    invalid(dst = src, "overlap");
    invalid(method = (ferry_stage_method)77, "method", "77");
    refused(tile_bytes = info->local_bytes + 1, FERRY_ERR_LIMIT, text_of("%zu", info->local_bytes));
    refused(tile_bytes = SIZE_MAX, FERRY_ERR_LIMIT, "local memory");
    refused(group_items = info->max_group_items + 1, FERRY_ERR_LIMIT,
            text_of("%zu", info->max_group_items + 1));
    if (!info->has_bulk_copy)
        refused(method = FERRY_STAGE_BULK, FERRY_ERR_UNSUPPORTED, "bulk");
    assert_untouched_and_free();
}

TEST(permute)
{
    allocate_arrays();
    __typeof__(ferry_permute) *call = ferry_permute;
    ferry_permute_desc good = {.dst = dst,
                               .src = src,
                               .elem_bytes = 4,
                               .dims = 3,
                               .shape = (size_t[]){4, 16, 16},
                               .order = (unsigned[]){2, 0, 1}},
                       bad;
#define STRIDES(...) ((ptrdiff_t[]){__VA_ARGS__})
    check_common_rules();
    invalid(dst = src, "overlap");
    invalid(elem_bytes = 0, "elem_bytes");
    refused(elem_bytes = 17, FERRY_ERR_LIMIT, "17", "16");
    refused(dims = 9, FERRY_ERR_LIMIT, "9", "8");
    invalid(shape = NULL, "shape", "NULL");
    invalid(shape = ((size_t[]){4, SIZE_MAX / 2, 16}), "overflows");
    invalid(order = ((unsigned[]){0, 3, 1}), "order[1]", "3");
    invalid(order = ((unsigned[]){0, 1, 1}), "order[2]", "once");
    invalid(src_strides = STRIDES(1025, 64, 4), "src", "4096");
    invalid(src_strides = STRIDES(-1024, 64, 4), "src", "negative", "3072");
    invalid(src_strides = STRIDES(PTRDIFF_MIN, 64, 4), "src", "overflows");
    invalid(dst_strides = STRIDES(256, 64, -4), "dst", "negative", "60");
    invalid(dst_strides = STRIDES(256, 0, 4), "dst_strides[1]", "overlap");
    invalid(dst_strides = STRIDES(255, 64, 4), "dst_strides[0]", "overlap", "256");
    invalid(dst_strides = STRIDES(256, 64, 3), "dst_strides[2]", "overlap");
#undef STRIDES
    assert_untouched_and_free();
}

TEST(transpose)
{
    allocate_arrays();
    __typeof__(ferry_transpose) *call = ferry_transpose;
    ferry_transpose_desc good = {.dst = dst, .src = src, .rows = 16, .cols = 64, .elem_bytes = 4},
                         bad;
    check_common_rules();
    invalid(dst = src, "overlap");
    invalid(elem_bytes = 0, "elem_bytes");
    refused(elem_bytes = 17, FERRY_ERR_LIMIT, "17", "16");
    invalid(src_pitch = 255, "pitch", "255", "256");
    invalid(dst_pitch = 63, "pitch", "63", "64");
    invalid(dst_pitch = 65, "dst", "4096");
    invalid(src_pitch = SIZE_MAX / 15 + 1, "src");
    invalid(rows = SIZE_MAX / 4 + 17, "dst");

    good.rows = 4;
    assert_invalid(ferry_transpose_batched(queue, &good, NULL), "batch");
    assert_invalid(ferry_transpose_batched(queue, &good, &(ferry_batch_desc){.count = 5}), "4096");
    assert_invalid(
        ferry_transpose_batched(queue, &good, &(ferry_batch_desc){.count = SIZE_MAX / 1024 + 2}),
        "dst");
    assert_invalid(
        ferry_transpose_batched(queue, &good, &(ferry_batch_desc){.count = 2, .dst_stride = 1023}),
        "stride", "1023");
    assert_invalid(
        ferry_transpose_batched(queue, &good, &(ferry_batch_desc){.count = 2, .reserved = {1}}),
        "reserved");
    assert_untouched_and_free();
}

TEST(correlate)
{
    allocate_arrays();
    __typeof__(ferry_correlate) *call = ferry_correlate;
    ferry_correlate_desc good = {dst,
                                 src,
                                 FERRY_F32,
                                 .dims = 3,
                                 .shape = {4, 8, 16},
                                 .channels = 2,
                                 .radius = {1, 1, 1},
                                 .weights = test_memory(BYTES)},
                         bad;
    check_common_rules();
    check_type_rules();
    invalid(type = FERRY_I32, "type", "i32");
    invalid(dst_type = FERRY_U32, "dst_type", "u32");
    invalid(dst = src, "overlap");
    invalid(weights = NULL, "weights");
    invalid(weights = (const double *)(void *)src, "weights", "host");
    invalid(border = (ferry_border)5, "border", "5");
    invalid(dims = 0, "dims", "0");
    refused(dims = 4, FERRY_ERR_LIMIT, "4", "3");
    refused(channels = 5, FERRY_ERR_LIMIT, "5", "4");
    refused(radius[2] = 4, FERRY_ERR_LIMIT, "radius[2]", "4", "3");
    invalid(shape[0] = SIZE_MAX / 4, "overflows");
    invalid(shape[2] = SIZE_MAX / 2 + 2, "overflows");
    invalid(src_pitches[1] = 124, "pitch", "124", "128");
    invalid(dst_pitches[0] = 1020, "pitch", "1020", "1024");
    invalid(dst_pitches[0] = 1028, "dst", "4096");
    good.shape[0] = 2;
    good.radius[0] = 0;
    refused(radius[1] = 8, FERRY_ERR_LIMIT, "radius[1]", "8", "7");
    invalid(dst_pitches[0] = 1026, "pitch", "multiple", "4");
    invalid(src_pitches[1] = 130, "pitch", "multiple", "4");
    invalid(src = src + 2, "src", "multiple", "4");
    good.separable = true;
    refused(radius[0] = 65, FERRY_ERR_LIMIT, "radius[0]", "65", "64");
    assert_untouched_and_free();
}

TEST(stencil)
{
    allocate_arrays();
    __typeof__(ferry_stencil) *call = ferry_stencil;
    ferry_stencil_desc good = {.dst = dst,
                               .src = src,
                               .rows = 16,
                               .cols = 64,
                               .type = FERRY_F32,
                               .radius = 1,
                               .weights = (float[9]){1}},
                       bad;
    check_common_rules();
    check_type_rules();
    invalid(type = FERRY_I32, "i32");
    invalid(dst = src, "overlap");
    invalid(weights = NULL, "weights");
    invalid(border = (ferry_border)77, "border", "77");
    refused(radius = 8, FERRY_ERR_LIMIT, "8", "7");
    invalid(src_pitch = 252, "pitch", "252", "256");
    good.rows = 8;
    invalid(dst_pitch = 258, "pitch", "multiple", "4");
    invalid(src = src + 2, "src", "multiple", "4");
    assert_untouched_and_free();
}

TEST(reduce)
{
    allocate_arrays();
    __typeof__(ferry_reduce) *call = ferry_reduce;
    ferry_reduce_desc good = {.dst = dst, .src = src, .count = BYTES / 4, .type = FERRY_U32}, bad;
    check_common_rules();
    check_type_rules();
    invalid(op = (ferry_op)77, "op", "77");
    invalid(dst_type = FERRY_U16, "u16", "u32");
    invalid(dst_type = FERRY_I64, "i64", "u32");
    invalid(dst_type = FERRY_F32, "f32", "u32");
    invalid(dst = src + 40, "overlap");
    invalid(dst = dst + 2, "dst", "multiple", "4");
    invalid(count = SIZE_MAX / 4 + 2, "src");
    good.count = 0;
    invalid(dst = NULL, "dst");
    assert_untouched_and_free();
}

TEST(scan)
{
    allocate_arrays();
    __typeof__(ferry_scan) *call = ferry_scan;
    ferry_scan_desc good = {.dst = dst, .src = src, .count = BYTES / 4, .type = FERRY_I32}, bad;
    check_common_rules();
    check_type_rules();
    invalid(op = (ferry_op)77, "op", "77");
    invalid(dst_type = FERRY_U64, "u64", "i32");
    invalid(dst_type = FERRY_I64, "dst", "8192", "4096");
    good.count = 100;
    invalid(src = src + 1, "src", "multiple", "4");
    invalid(dst = src + 4, "overlap");
    good.dst_type = FERRY_I64;
    invalid(dst = src, "overlap");
    assert_untouched_and_free();
}

TEST(formula)
{
    allocate_arrays();
    ferry_operand operands[FERRY_MAX_OPERANDS + 1] = {ferry_each("x", FERRY_U32, src)};
    ferry_formula formula = {"x", .operands = operands, .operand_count = 1};
    __typeof__(ferry_map) *call = ferry_map;
    ferry_map_desc good = {dst, BYTES / 4, FERRY_U32, .formula = &formula}, bad;
    check_type_rules();
    invalid(formula = NULL, "formula");
    invalid(dst = dst + 4, "dst", "4096");
    invalid(formula = &(ferry_formula){0}, "NULL", "text");
    formula.operand_count = COUNT_OF(operands);
    assert_refused(call(queue, &good), FERRY_ERR_LIMIT, "17", "16");
    formula.operand_count = 2;
    const struct {
        ferry_operand operand;
        const char *cause;
    } faults[] = {{{0}, "no name"},
                  {operands[0], "another has too"},
                  {ferry_each("y", FERRY_U64, src), "8192"},
                  {ferry_each("y", FERRY_U8, dst), "overlap"},
                  {ferry_each("y", 77, src), "77"},
                  {ferry_each("y", FERRY_U8, test_memory(BYTES)), "Ferry memory"},
                  {ferry_table("y", FERRY_U32, dst, BYTES / 4), "overlap"},
                  {ferry_table("y", FERRY_U32, src + 2, 1), "multiple"},
                  {ferry_table("y", FERRY_U8, src, BYTES + 1), "4097"},
                  {ferry_scalar("y", FERRY_U8, ferry_arg_int(256)), "256"},
                  {ferry_scalar("y", FERRY_I32, ferry_arg_float(0.5)), "0.5"},
                  {ferry_scalar("y", FERRY_U64, ferry_arg_ptr(src)), "no number"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        operands[1] = faults[i].operand;
        assert_invalid(call(queue, &good), "operands[1]", faults[i].cause);
    }
    assert_untouched_and_free();
}

#define SEGMENTS(...) (&(ferry_segments){__VA_ARGS__})
#define OPERATOR(...) (&(ferry_operator){__VA_ARGS__})

TEST(segments_and_operators)
{
    allocate_arrays();
    __typeof__(ferry_reduce) *call = ferry_reduce;
    ferry_reduce_desc good = {.dst = dst, .src = src, .count = BYTES / 4, .type = FERRY_U32}, bad;
    invalid(formula = &(ferry_formula){.text = "1"}, "src", "formula", "both");
    invalid(segments = SEGMENTS(.count = 3, .length = 5), "3 x 5 x 1", "1024");
    invalid(segments = SEGMENTS(.count = 4, .length = ((size_t)1 << 62) + 256), "1024");
    invalid(segments = SEGMENTS(.count = 3, .offsets = src), "offset_type");
    invalid(segments = SEGMENTS(.count = 3, .length = 1, .offsets = src), "ragged", "regular");
    invalid(segments = SEGMENTS(1024, .offsets = src, .offset_type = FERRY_U32), "offsets", "4100");
    invalid(segments = SEGMENTS(3, .offsets = dst, .offset_type = FERRY_U32), "offsets", "overlap");
    invalid(custom = OPERATOR(.identity = "0"), "combine");
    invalid(custom = OPERATOR(.type = "t", .identity = "0", .combine = "a"), "bytes");
    invalid(custom = OPERATOR(NULL, "t", 8, "0", .combine = "a"), "dst_type");
    refused(custom = OPERATOR(NULL, "t", 65, "0", .combine = "a"), FERRY_ERR_LIMIT, "65", "64");
    good.op = FERRY_OP_ARGMAX;
    invalid(custom = OPERATOR(.identity = "0", .combine = "a"), "op", "custom", "both");
    invalid(dst_type = FERRY_U16, "u16", "index");
    invalid(segments = SEGMENTS(.count = 1024, .length = 1), "dst", "8192");
    good.dst_type = FERRY_U32;
    invalid(count = (size_t)1 << 32, "u32", "too narrow");
    assert_invalid(
        ferry_scan(queue, &(ferry_scan_desc){dst, src, 4, FERRY_U32, .op = FERRY_OP_ARGMIN}), "op");
    assert_untouched_and_free();
}

TEST(selection)
{
    allocate_arrays();
    region kept = region_create(8, 0);
    __typeof__(ferry_select) *call = ferry_select;
    ferry_select_desc good = {dst, src, BYTES / 4, 4, src, .kept = (uint64_t *)kept.device}, bad;
    invalid(dst = NULL, "dst", "NULL");
    invalid(src = src + 16, "src", "4096");
    invalid(elem_bytes = 0, "elem_bytes");
    invalid(flags = NULL, "flags", "formula");
    invalid(flags = dst, "flags", "overlap");
    invalid(formula = &(ferry_formula){.text = "1"}, "flags", "both");
    invalid(kept = NULL, "kept");
    invalid(kept = (uint64_t *)dst, "kept", "overlap");
    invalid(kept = (uint64_t *)src, "kept", "overlap");
    good.src = NULL;
    invalid(elem_bytes = 2, "indices");
    region_verify(kept);
    assert_untouched_and_free();
}

TEST(sort)
{
    allocate_arrays();
    __typeof__(ferry_sort) *call = ferry_sort;
    ferry_sort_desc good = {dst, src, BYTES / 4, .type = FERRY_U32}, bad;
    ferry_segments ragged = {1, .offsets = src, .offset_type = FERRY_I32};
    check_common_rules();
    check_type_rules();
    invalid(keep = BYTES / 4 + 1, "keep", "1025", "1024");
    invalid(src_values = src, "src_values", "dst_values");
    invalid(value_bytes = 4, "value_bytes", "dst_values");
    invalid(segments = &((ferry_segments){3, .length = 5}), "3 x 5", "1024");
    invalid(segments = &((ferry_segments){2, 256, .inner = 2}), "inner");
    good.keep = 9;
    invalid(dst = src, "dst", "src", "overlap");
    invalid(segments = &ragged, "keep", "ragged");
    invalid(segments = &((ferry_segments){128, .length = 8}), "keep", "9", "8");
    good = (ferry_sort_desc){dst, src, 8, FERRY_U32, .dst_values = dst + 32, .value_bytes = 4};
    invalid(value_bytes = 0, "value_bytes");
    invalid(value_bytes = 2, "indices");
    invalid(count = ((size_t)1 << 32) + 1, "indices", "4294967297");
    refused(value_bytes = 17, FERRY_ERR_LIMIT, "value_bytes", "16");
    invalid(dst_values = dst + 31, "dst_values", "overlap");
    invalid(dst_values = src, "dst_values", "overlap");
    invalid(src_values = dst + 33, "src_values", "overlap");
    invalid(src_values = dst, "src_values", "overlap");
    assert_untouched_and_free();
}

TEST(histogram)
{
    allocate_arrays();
    __typeof__(ferry_histogram) *call = ferry_histogram;
    ferry_histogram_desc good = {.dst = dst,
                                 .src = src,
                                 .count = BYTES,
                                 .type = FERRY_U8,
                                 .bins = BYTES / 8,
                                 .upper = 256},
                         bad;
    check_common_rules();
    check_type_rules();
    invalid(bins = 0, "bins");
    invalid(bins = BYTES / 8 + 1, "dst", "4104", "4096");
    refused(bins = FERRY_MAX_BINS + 1, FERRY_ERR_LIMIT, "65537", "65536");
    invalid(lower = 256, "lower", "upper");
    invalid(lower = (double)NAN, "lower");
    invalid(upper = (double)INFINITY, "finite");
    invalid(dst = src, "overlap");
    good.bins = 10;
    invalid(dst = dst + 4, "dst", "multiple", "8");
    assert_untouched_and_free();
}

TEST(lookup)
{
    allocate_arrays();
    __typeof__(ferry_lookup) *call = ferry_lookup;
    ferry_lookup_desc good = {.dst = dst,
                              .src = src,
                              .count = BYTES / 4,
                              .type = FERRY_U32,
                              .table = src,
                              .entries = 100,
                              .entry_bytes = 4},
                      bad;
    check_common_rules();
    check_type_rules();
    invalid(type = FERRY_F32, "f32");
    invalid(entry_bytes = 0, "entry_bytes");
    refused(entry_bytes = 17, FERRY_ERR_LIMIT, "17", "16");
    invalid(table = NULL, "table");
    invalid(table = test_memory(400), "table", "Ferry memory");
    invalid(entries = BYTES / 4 + 1, "table", "4100", "4096");
    invalid(entries = SIZE_MAX / 4 + 2, "table");
    invalid(table = dst, "overlap");
    good.count = 100;
    good.table = dst;
    good.entry_bytes = 2;
    invalid(dst = src, "overlap");
    assert_untouched_and_free();
}
