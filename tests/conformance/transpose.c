/* ferry_transpose and ferry_transpose_batched. */
#include "suite.h"

typedef struct matrices {
    size_t elem, rows, cols;
    size_t count; /* 0: one, through ferry_transpose */
} matrices;

typedef enum placement {
    PACKED,         /* aligned, with every pitch and stride left 0 */
    WHOLE_ELEMENTS, /* skews and padding that a typed array can have */
    ANY_BYTE,
} placement;

typedef struct side {
    size_t skew, pitch, stride, bytes;
} side;

static side place(size_t rows, size_t cols, matrices all, placement how)
{
    size_t unit = how == ANY_BYTE ? 1 : all.elem, row_bytes = cols * all.elem;
    side made = {.pitch = row_bytes, .stride = rows * row_bytes};
    if (how != PACKED) {
        made.skew = random_skew(unit);
        made.pitch = random_pitch(row_bytes, unit);
        made.stride = random_pitch(rows * made.pitch, unit);
    }
    made.bytes =
        span_of(all.count ? all.count : 1, span_of(rows, row_bytes, made.pitch), made.stride);
    return made;
}

static void transpose_on_host(matrices all, uint8_t *dst, side to, const uint8_t *src, side from)
{
    for (size_t n = 0; n == 0 || n < all.count; n++)
        for (size_t y = 0; y < all.rows; y++)
            for (size_t x = 0; x < all.cols; x++)
                memcpy(dst + n * to.stride + x * to.pitch + y * all.elem,
                       src + n * from.stride + y * from.pitch + x * all.elem, all.elem);
}

static void check_sides(matrices all, side to, side from, bool by_default)
{
    begin_case("%zu of %zu x %zu, %zu bytes each; dst +%zu, pitch %zu, stride %zu; src +%zu, pitch "
               "%zu, stride %zu",
               all.count, all.rows, all.cols, all.elem, to.skew, to.pitch, to.stride, from.skew,
               from.pitch, from.stride);
    region dst = region_create(to.bytes, to.skew), src = region_input(from.bytes, from.skew);
    region_upload(src);
    ferry_transpose_desc desc = {.dst = dst.device,
                                 .src = src.device,
                                 .rows = all.rows,
                                 .cols = all.cols,
                                 .elem_bytes = all.elem,
                                 .dst_pitch = by_default ? 0 : to.pitch,
                                 .src_pitch = by_default ? 0 : from.pitch};
    ferry_batch_desc batch = {.count = all.count,
                              .dst_stride = by_default ? 0 : to.stride,
                              .src_stride = by_default ? 0 : from.stride};
    assert_ok(all.count ? ferry_transpose_batched(queue, &desc, &batch)
                        : ferry_transpose(queue, &desc));
    transpose_on_host(all, dst.host, to, src.host, from);
    region_verify(dst);
}

static void check_placed(matrices all, placement how)
{
    check_sides(all, place(all.cols, all.rows, all, how), place(all.rows, all.cols, all, how),
                how == PACKED);
}

static void check_transpose(matrices all)
{
    if (level == LEVEL_SMALL) {
        check_placed(all, (placement)random_below(3));
        return;
    }
    check_placed(all, PACKED);
    check_placed(all, WHOLE_ELEMENTS);
    check_placed(all, ANY_BYTE);
}

/* Each element size is a kernel of its own, so only the large level has them all everywhere. */
static void for_element_sizes(void (*check)(size_t elem), size_t usual)
{
    static const size_t sizes[] = {4, 1, 3, 8, 2, 16, 12, 7, 5, 6, 9, 10, 11, 13, 14, 15};
    for (size_t i = 0; i < by_level(smaller_of(usual, 4), usual, COUNT_OF(sizes)); i++)
        check(sizes[i]);
}

static void check_wide(size_t elem)
{
    size_list sides = sizes_up_to(by_level(64, 256, 256));
    for (size_t i = 0; i < sides.count; i++)
        check_transpose((matrices){elem, sides.at[i], sides.at[random_below(sides.count)], 0});
    check_placed((matrices){elem, by_level(64, 512, 512), by_level(80, 256, 768), 0}, PACKED);
    check_transpose((matrices){elem, by_level(67, 515, 515), by_level(70, 389, 389), 0});
    check_transpose((matrices){elem, 67, by_level(33, 1031, 1031), 0});
}

TEST(around_tile_boundaries)
{
    for_element_sizes(check_wide, 8);
}

static void check_narrow(size_t elem)
{
    static const size_t widths[] = {3, 1, 2, 4, 5, 7, 8, 9, 15, 16, 17, 24, 31, 32, 33, 48, 63};
    for (size_t i = 0; i < by_level(1, COUNT_OF(widths), COUNT_OF(widths)); i++) {
        size_t most = by_level(20000, 200000, 200000) / elem / widths[i];
        size_t length = random_between(most / 2, most) & (i % 2 ? ~(size_t)63 : SIZE_MAX);
        check_transpose((matrices){elem, length, widths[i], 0});
        check_transpose((matrices){elem, widths[i], length, 0});
    }
}

TEST(few_columns_or_few_rows)
{
    for_element_sizes(check_narrow, 5);
}

static void check_misalignments(size_t elem)
{
    for (size_t pair = 0; pair < 256; pair += by_level(67, 1, elem > 4 ? 7 : 1)) {
        matrices one = {elem, random_between(1, 150), random_between(1, by_level(40, 150, 150)), 0};
        side to = place(one.cols, one.rows, one, ANY_BYTE);
        side from = place(one.rows, one.cols, one, ANY_BYTE);
        to.skew = pair / 16;
        from.skew = pair % 16;
        check_sides(one, to, from, false);
    }
}

TEST(at_every_misalignment)
{
    for_element_sizes(check_misalignments, 3);
}

static void check_batches(size_t elem)
{
    /* More than 65535 matrices are past the grid's second and third axes on CUDA. */
    static const size_t batches[][3] = {{3, 33, 40},   {300, 3, 4}, {1, 20, 30},   {5, 64, 64},
                                        {7, 900, 3},   {7, 3, 900}, {1000, 8, 8},  {999, 1, 1},
                                        {99, 1, 7},    {99, 7, 1},  {257, 16, 17}, {66000, 2, 3},
                                        {3, 130, 257}, {4, 0, 5}};
    for (size_t i = 0; i < by_level(2, COUNT_OF(batches), COUNT_OF(batches)); i++)
        check_transpose((matrices){elem, batches[i][1], batches[i][2], batches[i][0]});
}

TEST(in_batches)
{
    for_element_sizes(check_batches, 4);
}

TEST(with_more_tiles_than_run_at_once)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_placed((matrices){4, 2048, 2048, 0}, PACKED);
    check_placed((matrices){4, 2051, 1999, 0}, WHOLE_ELEMENTS);
    check_placed((matrices){1, 3001, 3003, 0}, ANY_BYTE);
    check_placed((matrices){4, 1500007, 3, 0}, PACKED);
    check_placed((matrices){1, 3, 3000017, 0}, PACKED);
}

/* The tiles of these are padded as the device's model advises. */
TEST(of_large_matrices_of_small_elements)
{
    skip_unless(level == LEVEL_LARGE, "the large level");
    check_placed((matrices){1, 1300001, 14, 0}, PACKED);
    check_placed((matrices){3, 160001, 38, 0}, PACKED);
    check_placed((matrices){2, 17, 333, 1600}, PACKED);
    check_placed((matrices){1, 796, 23001, 0}, ANY_BYTE);
}

TEST(with_gaps_between_lines_or_matrices)
{
    static const size_t gaps[][2] = {{1, 0}, {0, 1}, {0, 52}, {3, 5}};
    for (size_t i = 0; i < by_level(1, 3, 3) * COUNT_OF(gaps); i++) {
        matrices all = {(size_t[]){4, 1, 3}[i / COUNT_OF(gaps)], random_between(1, 30),
                        random_between(2, 9), by_level(40, 900, 900)};
        side to = place(all.cols, all.rows, all, PACKED);
        to.pitch += gaps[i % COUNT_OF(gaps)][0];
        to.stride = all.cols * to.pitch + gaps[i % COUNT_OF(gaps)][1];
        to.bytes = all.count * to.stride;
        check_sides(all, to, place(all.rows, all.cols, all, PACKED), false);
    }
}

/* The gaps are staged too, and are most of the tile. */
TEST(of_one_field_of_many_records)
{
    for (size_t pitch = 30; pitch < 200; pitch += by_level(200, 12, 1)) {
        matrices field = {1, by_level(5000, 20000, 20000), 1, 0};
        side from = {.pitch = pitch, .bytes = span_of(field.rows, 1, pitch)};
        check_sides(field, place(1, field.rows, field, PACKED), from, false);
    }
}

TEST(of_an_empty_batch_does_nothing)
{
    region dst = region_create(64, 0), src = region_create(64, 0);
    ferry_transpose_desc desc = {
        .dst = dst.device, .src = src.device, .rows = 4, .cols = 4, .elem_bytes = 4};
    assert_ok(ferry_transpose_batched(queue, &desc, &(ferry_batch_desc){.count = 0}));
    region_verify(dst);
}
