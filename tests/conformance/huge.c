/* Counts past 2^32. The input repeats every 251 bytes, which no power of two divides, so each byte
 * of a result is known without a reference, and an index that wraps gives another. Outputs are
 * read back in windows: at both ends, around 2^31 and 2^32, and at random. */
#include "suite.h"

enum { PERIOD = 251, WINDOW = 4096, POISON = 0xff };

/* 65537 x 65762, a little past 2^32, and a multiple of the period. */
static const size_t rows = 65537, cols = (size_t)PERIOD * 262, count = (size_t)65537 * PERIOD * 262;

static uint8_t *src, *dst;

static uint8_t source_byte(size_t index)
{
    return (uint8_t)(index % PERIOD);
}

static void release_arrays(void)
{
    assert_ok(ferry_free(src));
    assert_ok(ferry_free(dst));
    src = dst = NULL;
}

static void prepare_arrays(void)
{
    skip_unless(level == LEVEL_LARGE, "the large level");
    skip_unless(info->max_alloc_bytes >= count + WINDOW && info->memory_bytes >= 3 * count,
                "allocations past 4 GiB, and 12 GiB of memory");
    release_arrays();
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, count, (void **)&src));
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, count + WINDOW, (void **)&dst));
    uint8_t pattern[PERIOD];
    for (size_t i = 0; i < PERIOD; i++)
        pattern[i] = source_byte(i);
    assert_ok(ferry_fill(queue, src, pattern, PERIOD, count / PERIOD));
    assert_ok(ferry_fill(queue, dst, &(uint8_t){POISON}, 1, count + WINDOW));
}

static void verify_output(uint8_t (*wanted_at)(size_t index))
{
    size_t starts[100] = {0, ((size_t)1 << 31) - 99, ((size_t)1 << 32) - 99, count - WINDOW / 2};
    for (size_t i = 4; i < COUNT_OF(starts); i++)
        starts[i] = random_between(i % 2 ? 0 : (size_t)1 << 32, count);
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        uint8_t seen[WINDOW];
        assert_ok(ferry_copy(queue, seen, dst + starts[i], WINDOW));
        for (size_t at = starts[i]; at < starts[i] + WINDOW; at++) {
            uint8_t wanted = at < count ? wanted_at(at) : POISON;
            if (seen[at - starts[i]] != wanted)
                fail_with("byte %zu is %u, not %u", at, seen[at - starts[i]], wanted);
        }
    }
    release_arrays();
}

TEST(fill_and_copy)
{
    prepare_arrays();
    assert_ok(ferry_copy(queue, dst, src, count));
    verify_output(source_byte);
}

TEST(small_fill_and_copies_past_4_gib)
{
    prepare_arrays();
    uint8_t *far = dst + ((size_t)1 << 32), seen[12], near[12], wanted[12];
    assert_ok(ferry_fill(queue, far, &(uint8_t){7}, 1, 4));
    assert_ok(ferry_copy(queue, far + 4, "abcd", 4));
    assert_ok(ferry_copy(queue, far + 8, src + 1, 4));
    assert_ok(ferry_copy(queue, seen, far, sizeof seen));
    assert_ok(ferry_copy(queue, near, dst, sizeof near));
    assert_memory_equal(seen, "\7\7\7\7abcd\1\2\3\4", sizeof seen);
    assert_memory_equal(near, memset(wanted, POISON, sizeof wanted), sizeof near);
    release_arrays();
}

TEST(stage_copy)
{
    for (ferry_stage_method method = FERRY_STAGE_AUTO; method <= FERRY_STAGE_BULK; method++) {
        if (method == FERRY_STAGE_BULK && !info->has_bulk_copy)
            continue;
        describe_case("method %d", method);
        prepare_arrays();
        ferry_stage_copy_desc desc = {.dst = dst, .src = src, .bytes = count, .method = method};
        assert_ok(ferry_stage_copy(queue, &desc));
        verify_output(source_byte);
    }
}

static size_t matrix_rows, matrix_cols;

static uint8_t transposed_byte(size_t index)
{
    size_t within = index % (matrix_rows * matrix_cols);
    return source_byte(index - within + within % matrix_rows * matrix_cols + within / matrix_rows);
}

TEST(transpose)
{
    /* The last two are batches of small matrices. */
    const size_t shapes[][2] = {
        {cols, rows}, {count / 2, 2}, {2, count / 2}, {2, 131}, {PERIOD, 262}};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        matrix_rows = shapes[i][0];
        matrix_cols = shapes[i][1];
        describe_case("%zu x %zu", matrix_rows, matrix_cols);
        prepare_arrays();
        ferry_transpose_desc desc = {
            .dst = dst, .src = src, .rows = matrix_rows, .cols = matrix_cols, .elem_bytes = 1};
        ferry_batch_desc batch = {.count = count / matrix_rows / matrix_cols};
        assert_ok(ferry_transpose_batched(queue, &desc, &batch));
        verify_output(transposed_byte);
    }
}

/* Of [rows][PERIOD][262], with its axes reversed and the middle one flipped. */
static uint8_t permuted_byte(size_t index)
{
    return source_byte((index % rows * PERIOD + PERIOD - 1 - index / rows % PERIOD) * 262 +
                       index / rows / PERIOD);
}

TEST(permute)
{
    prepare_arrays();
    assert_ok(ferry_permute(
        queue, &(ferry_permute_desc){.dst = dst,
                                     .src = src + (size_t)(PERIOD - 1) * 262,
                                     .elem_bytes = 1,
                                     .dims = 3,
                                     .shape = (size_t[]){rows, PERIOD, 262},
                                     .order = (unsigned[]){2, 1, 0},
                                     .src_strides = (ptrdiff_t[]){(ptrdiff_t)cols, -262, 1}}));
    verify_output(permuted_byte);
}

static uint8_t byte_of_next_plane(size_t index)
{
    return source_byte((index + rows * 262) % count);
}

TEST(correlate)
{
    prepare_arrays();
    assert_ok(ferry_correlate(queue, &(ferry_correlate_desc){.dst = dst,
                                                             .src = src,
                                                             .type = FERRY_U8,
                                                             .dims = 3,
                                                             .shape = {PERIOD, 262, rows},
                                                             .radius = {1, 1, 1},
                                                             .border = FERRY_BORDER_WRAP,
                                                             .weights = (double[27]){[22] = 1}}));
    verify_output(byte_of_next_plane);
}

/* The image is `rows` wide here, so that its rows differ. */
static uint8_t byte_below_right(size_t index)
{
    return source_byte((index / rows + 1) % cols * rows + (index % rows + 1) % rows);
}

TEST(stencil)
{
    prepare_arrays();
    assert_ok(ferry_stencil(queue, &(ferry_stencil_desc){.dst = dst,
                                                         .src = src,
                                                         .rows = cols,
                                                         .cols = rows,
                                                         .type = FERRY_U8,
                                                         .radius = 1,
                                                         .border = FERRY_BORDER_WRAP,
                                                         .weights = (float[9]){[8] = 1}}));
    verify_output(byte_below_right);
}

static uint64_t sum_before(size_t index)
{
    size_t rest = index % PERIOD;
    return index / PERIOD * (PERIOD * (PERIOD - 1) / 2) + rest * (rest - 1) / 2;
}

static uint8_t scanned_byte(size_t index)
{
    return (uint8_t)sum_before(index + 1);
}

TEST(scan)
{
    prepare_arrays();
    assert_ok(ferry_scan(
        queue,
        &(ferry_scan_desc){
            .dst = dst, .src = src, .count = count, .type = FERRY_U8, .dst_type = FERRY_U8}));
    verify_output(scanned_byte);
}

TEST(reduce)
{
    prepare_arrays();
    region sum = region_create(sizeof(uint64_t), 0);
    ferry_reduce_desc desc = {.dst = sum.device,
                              .src = src + 1,
                              .count = count - 1,
                              .type = FERRY_U8,
                              .dst_type = FERRY_U64};
    assert_ok(ferry_reduce(queue, &desc));
    store_integer(FERRY_U64, sum.host, 0, sum_before(count));
    region_verify(sum);
    release_arrays();
}

TEST(map)
{
    prepare_arrays();
    ferry_formula formula = {.text = "i % 251"};
    assert_ok(ferry_map(queue, &(ferry_map_desc){dst, count, FERRY_U8, .formula = &formula}));
    verify_output(source_byte);
}

static uint8_t scanned_row_byte(size_t index)
{
    return (uint8_t)(sum_before(index + 1) - sum_before(index - index % rows));
}

/* A column holds one value, since the period divides a row. */
static uint8_t scanned_column_byte(size_t index)
{
    return (uint8_t)(source_byte(index) * (index / cols + 1));
}

TEST(scan_of_segments)
{
    for (size_t by_columns = 0; by_columns < 2; by_columns++) {
        prepare_arrays();
        ferry_segments cut = {by_columns ? 1 : cols, rows, .inner = by_columns ? cols : 1};
        assert_ok(ferry_scan(queue, &(ferry_scan_desc){dst, src, count, FERRY_U8,
                                                       .dst_type = FERRY_U8, .segments = &cut}));
        verify_output(by_columns ? scanned_column_byte : scanned_row_byte);
    }
}

TEST(reduce_of_ragged_segments_and_argmax)
{
    prepare_arrays();
    uint64_t far = ((uint64_t)1 << 32) + 77, at[] = {5, far, far, count - 3};
    region offsets = region_holding(at, sizeof at), results = region_create(sizeof(uint64_t[4]), 0);
    ferry_segments cut = {3, .offsets = offsets.device, .offset_type = FERRY_U64};
    assert_ok(ferry_reduce(queue, &(ferry_reduce_desc){results.device, src, count, FERRY_U8,
                                                       .dst_type = FERRY_U64, .segments = &cut}));
    assert_ok(ferry_fill(queue, src + far, &(uint8_t){PERIOD}, 1, 2));
    assert_ok(ferry_reduce(queue, &(ferry_reduce_desc){results.device + 24, src, count, FERRY_U8,
                                                       .op = FERRY_OP_ARGMAX}));
    for (size_t s = 0; s < 4; s++)
        store_integer(FERRY_U64, results.host, s,
                      s < 3 ? sum_before(at[s + 1]) - sum_before(at[s]) : far);
    region_verify(results);
    release_arrays();
}

/* All but the first 7 are kept. */
static uint8_t selected_byte(size_t index)
{
    return index + 7 < count ? source_byte(index + 7) : POISON;
}

TEST(selection)
{
    prepare_arrays();
    region kept = region_create(sizeof(uint64_t), 0);
    ferry_formula formula = {.text = "i >= 7"};
    assert_ok(ferry_select(queue, &(ferry_select_desc){dst, src, count, 1, .formula = &formula,
                                                       .kept = (uint64_t *)kept.device}));
    store_integer(FERRY_U64, kept.host, 0, count - 7);
    region_verify(kept);
    verify_output(selected_byte);
}

static uint8_t sorted_byte(size_t index)
{
    return (uint8_t)(index / (count / PERIOD));
}

/* The last key's index is past 2^32, and so is the place of the last digits. */
TEST(sort)
{
    prepare_arrays();
    assert_ok(ferry_sort(queue, &(ferry_sort_desc){dst, src, count, .type = FERRY_U8}));
    region indices = region_create(sizeof(uint64_t[2]), 0);
    assert_ok(ferry_fill(queue, src + count - 1, &(uint8_t){PERIOD}, 1, 1));
    assert_ok(ferry_sort(queue, &(ferry_sort_desc){NULL, src, count, FERRY_U8, true, indices.device,
                                                   .value_bytes = 8, .keep = 2}));
    memcpy(indices.host, (uint64_t[]){count - 1, PERIOD - 1}, indices.bytes);
    region_verify(indices);
    verify_output(sorted_byte);
    assert_ok(ferry_device_trim(device));
}

/* With one bin, its count too is past 2^32. */
TEST(histogram)
{
    prepare_arrays();
    for (size_t bins = 1; bins <= PERIOD; bins += PERIOD - 1) {
        region counts = region_create(bins * sizeof(uint64_t), 0);
        assert_ok(ferry_histogram(queue, &(ferry_histogram_desc){.dst = counts.device,
                                                                 .src = src,
                                                                 .count = count,
                                                                 .type = FERRY_U8,
                                                                 .bins = bins,
                                                                 .upper = PERIOD}));
        for (size_t bin = 0; bin < bins; bin++)
            store_integer(FERRY_U64, counts.host, bin, count / bins);
        region_verify(counts);
    }
    release_arrays();
}

static uint8_t looked_up_byte(size_t index)
{
    return source_byte(index % PERIOD + 7);
}

TEST(lookup)
{
    prepare_arrays();
    assert_ok(ferry_lookup(queue, &(ferry_lookup_desc){.dst = dst,
                                                       .src = src,
                                                       .count = count,
                                                       .type = FERRY_U8,
                                                       .table = src + 7,
                                                       .entries = PERIOD,
                                                       .entry_bytes = 1}));
    verify_output(looked_up_byte);
}

TEST(launch)
{
    enum { ITEMS = 256, LAST = 3 * ITEMS };
    size_t first = ((size_t)1 << 32) - ITEMS, groups = (first + LAST) / ITEMS;
    skip_unless(level == LEVEL_LARGE, "the large level");
    skip_unless(info->max_groups[0] >= groups && info->max_items[0] >= first + LAST,
                "a grid of more than 2^32 items");
    region ids = region_create(sizeof(uint64_t[LAST]), 0);
    assert_ok(launch_groups(suite_kernel("launch.c", "write_last_ids"), groups,
                            (shape){ITEMS, 1, 1},
                            ARGS(ferry_arg_ptr(ids.device), VALUE(uint64_t, first))));
    for (size_t i = 0; i < LAST; i++)
        store_integer(FERRY_U64, ids.host, i, first + i);
    region_verify(ids);
}
