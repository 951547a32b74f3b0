/* ferry_stencil. */
#include "window.h"

#include <math.h>

enum { MAX_TAPS = (2 * FERRY_MAX_RADIUS + 1) * (2 * FERRY_MAX_RADIUS + 1) };

typedef union weights {
    float f32[MAX_TAPS];
    double f64[MAX_TAPS];
} weights;

static void stencil_on_host(const ferry_stencil_desc *desc, void *dst, const void *src)
{
    double taps[MAX_TAPS];
    for (size_t i = 0, side = 2 * desc->radius + 1; i < side * side; i++)
        taps[i] =
            (double)load_number(desc->type == FERRY_F64 ? FERRY_F64 : FERRY_F32, desc->weights, i);
    correlate_on_host(&(ferry_correlate_desc){dst,
                                              src,
                                              desc->type,
                                              desc->type,
                                              3,
                                              {1, desc->rows, desc->cols},
                                              1,
                                              {0, desc->dst_pitch},
                                              {0, desc->src_pitch},
                                              {0, desc->radius, desc->radius},
                                              .border = desc->border,
                                              .weights = taps},
                      false);
}

/* They sum to about 1 and some are negative, so most integer results are in range and some not. */
static void choose_weights(weights *taps, ferry_type type, unsigned radius)
{
    size_t width = 2 * radius + 1;
    for (size_t i = 0; i < width * width; i++)
        store_number(type == FERRY_F64 ? type : FERRY_F32, taps, i,
                     (number)((1 / (double)width + random_real(-1, 1)) / (double)width));
}

/* `desc` gives the shape, type, radius and border, and perhaps the weights and src's pitch. */
static void check_stencil(ferry_stencil_desc desc, bool packed)
{
    size_t elem = ferry_type_bytes(desc.type), row_bytes = desc.cols * elem;
    size_t dst_skew = packed ? 0 : random_skew(elem), src_skew = packed ? 0 : random_skew(elem);
    desc.dst_pitch = packed ? row_bytes : random_pitch(row_bytes, elem);
    if (desc.src_pitch == 0)
        desc.src_pitch = packed ? row_bytes : random_pitch(row_bytes, elem);
    begin_case("%s, radius %u, border %d, %zu x %zu; dst +%zu, pitch %zu; src +%zu, pitch %zu",
               ferry_type_name(desc.type), desc.radius, desc.border, desc.rows, desc.cols, dst_skew,
               desc.dst_pitch, src_skew, desc.src_pitch);
    region dst = region_create(span_of(desc.rows, row_bytes, desc.dst_pitch), dst_skew);
    region src = region_input(span_of(desc.rows, row_bytes, desc.src_pitch), src_skew);
    for (size_t i = 0; is_float(desc.type) && i < src.bytes / elem; i++)
        store_number(desc.type, src.host, i, (number)random_real(-100, 100));
    region_upload(src);

    weights taps = {0};
    choose_weights(&taps, desc.type, desc.radius);
    desc.weights = desc.weights ? desc.weights : &taps;
    desc.dst = dst.device;
    desc.src = src.device;
    stencil_on_host(&desc, dst.host, src.host);
    if (packed)
        desc.dst_pitch = desc.src_pitch = 0;
    assert_ok(ferry_stencil(queue, &desc));
    memset(&taps, 0, sizeof taps); /* the call must have copied them */
    region_verify(dst);
}

static void check_shapes(ferry_type type, unsigned radius)
{
    static const size_t shapes[][2] = {
        {2, 3},    {19, 70},  {90, 2},   {1, 1},    {0, 9},    {9, 0},    {1, 1100}, {1500, 1},
        {700, 3},  {300, 8},  {200, 17}, {3, 600},  {7, 7},    {16, 64},  {31, 127}, {32, 128},
        {33, 129}, {64, 256}, {65, 33},  {17, 257}, {15, 513}, {129, 63}, {9, 1025}, {70, 300}};
    for (size_t i = 0; i < by_level(3, COUNT_OF(shapes), COUNT_OF(shapes)); i++) {
        /* Small images are cheap, and nearly all border. */
        size_t borders = level != LEVEL_SMALL && shapes[i][0] * shapes[i][1] < 2500 ? BORDERS : 1;
        for (size_t n = 0; n < borders; n++)
            check_stencil(
                (ferry_stencil_desc){.rows = shapes[i][0],
                                     .cols = shapes[i][1],
                                     .type = type,
                                     .radius = radius,
                                     .border = (ferry_border)((i + n + radius) % BORDERS)},
                random_below(3) == 0);
    }
}

/* Bit r of `usual` is set for each radius that the lower levels try. */
static void check_type(ferry_type type, unsigned usual)
{
    skip_unless(has_type(type), "has_f64");
    for (unsigned radius = 0; radius <= FERRY_MAX_RADIUS; radius++)
        if (level == LEVEL_LARGE || (usual >> radius & 1 && (level != LEVEL_SMALL || radius < 4)))
            check_shapes(type, radius);
}

TEST(of_u8)
{
    check_type(FERRY_U8, 1 << 1 | 1 << 7);
}

TEST(of_u16)
{
    check_type(FERRY_U16, 1 << 0 | 1 << 3 | 1 << 6);
}

TEST(of_f32)
{
    check_type(FERRY_F32, 1 << 1 | 1 << 4);
}

TEST(of_f64)
{
    check_type(FERRY_F64, 1 << 2 | 1 << 5);
}

/* They take the paths of u8 and u16, with conversions of their own. */
TEST(of_signed_integers_and_halves)
{
    for (ferry_type type = FERRY_I8; type <= FERRY_BF16; type++)
        if (level == LEVEL_SMALL)
            check_stencil((ferry_stencil_desc){.rows = 19, .cols = 70, .type = type, .radius = 1},
                          false);
        else
            check_type(type, 1 << 1);
}

/* Lower than the halo, higher than a strip, and on each side of the width of a narrow image. */
TEST(of_a_wide_radius_in_strips)
{
    static const size_t shapes[][2] = {{5, 131}, {37, 5}, {300, 128}, {41, 129}, {4, 700}};
    static const ferry_type types[] = {FERRY_F64, FERRY_U8, FERRY_U16, FERRY_F32};
    for (size_t t = 0; t < by_level(2, COUNT_OF(types), COUNT_OF(types)); t++)
        for (size_t i = 0;
             has_type(types[t]) && i < by_level(2, COUNT_OF(shapes), COUNT_OF(shapes)); i++)
            check_stencil((ferry_stencil_desc){.rows = shapes[i][0],
                                               .cols = shapes[i][1],
                                               .type = types[t],
                                               .radius = 4,
                                               .border = (ferry_border)((i + t) % BORDERS)},
                          true);
}

/* NVIDIA's GPUs go down these in bands: at radius 3 only an H200, if dst is aligned. */
TEST(of_large_float_images)
{
    for (size_t i = 0; i < by_level(1, 4, 2 * (size_t)BORDERS); i++)
        check_stencil((ferry_stencil_desc){.rows = 57 + 31 * i,
                                           .cols = 1024 + 52 * i,
                                           .type = FERRY_F32,
                                           .radius = 3 + i % 2,
                                           .border = (ferry_border)(i % BORDERS)},
                      i % 2 == 0);
}

TEST(of_a_window_thinner_than_a_wide_radius)
{
    skip_unless(has_type(FERRY_F64), "has_f64");
    for (size_t n = 0; n < 6; n++)
        check_stencil((ferry_stencil_desc){.rows = n % 2 ? 4 : by_level(20, 2500, 2500),
                                           .cols = 1 + n / 2,
                                           .src_pitch = 13 * sizeof(double),
                                           .type = FERRY_F64,
                                           .radius = 5,
                                           .border = (ferry_border)(n % BORDERS)},
                      false);
}

/* From too low for strips to too high for their wide form, which covers several tiles. */
TEST(of_low_images)
{
    static const ferry_type types[] = {FERRY_F32, FERRY_U16, FERRY_F64};
    static const size_t heights[] = {3, 2, 8, 9, 16, 17, 32, 33};
    for (size_t t = 0; t < COUNT_OF(types); t++)
        for (size_t i = 0;
             has_type(types[t]) && i < by_level(1, COUNT_OF(heights), COUNT_OF(heights)); i++)
            check_stencil((ferry_stencil_desc){.rows = heights[i],
                                               .cols = by_level(260, 4000, 4000) + random_below(7),
                                               .type = types[t],
                                               .radius = 2 + (unsigned)(i / 2 + t) % 2,
                                               .border = (ferry_border)((i + t) % BORDERS)},
                          false);
}

TEST(with_tiles_far_from_the_border)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    for (int packed = 0; packed <= 1; packed++) {
        ferry_stencil_desc desc = {.rows = 600, .cols = packed ? 2048 : 2051, .radius = 1};
        desc.type = FERRY_U8;
        check_stencil(desc, packed);
        desc.type = FERRY_F32;
        check_stencil(desc, packed);
    }
}

/* Such rows are staged one by one however short they are. */
TEST(of_a_window_in_a_wider_image)
{
    static const size_t shapes[][2] = {{6, 9},    {70, 37},   {2, 50}, {201, 2},
                                       {49, 600}, {97, 1025}, {4, 1}};
    static const ferry_type types[] = {FERRY_U8, FERRY_U16, FERRY_F32};
    for (size_t t = 0; t < COUNT_OF(types); t++)
        for (size_t i = 0; i < by_level(3, COUNT_OF(shapes), COUNT_OF(shapes)); i++)
            for (unsigned n = 0; n < by_level(1, 3, 9); n++)
                check_stencil(
                    (ferry_stencil_desc){
                        .rows = shapes[i][0],
                        .cols = shapes[i][1],
                        .src_pitch = (3 * shapes[i][1] + 41) * ferry_type_bytes(types[t]),
                        .type = types[t],
                        .radius = 1 + (types[t] == FERRY_U16 ? 2 + n / 3 : n / 3) % 3,
                        .border = (ferry_border)((i + n) % BORDERS)},
                    false);
}

/* The large level's are big enough for the strips' height to be chosen on the device's model. */
TEST(of_tall_narrow_images)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    static const size_t widths[] = {1, 7, 39};
    for (size_t i = 0; i < 2 * COUNT_OF(widths); i++) {
        ferry_stencil_desc desc = {.cols = widths[i / 2],
                                   .type = i % 2 ? FERRY_F32 : FERRY_U8,
                                   .radius = 1,
                                   .border = (ferry_border)(i % BORDERS)};
        desc.rows = by_level(0, 60000, 17 << 20) / ferry_type_bytes(desc.type) / desc.cols +
                    random_below(99);
        check_stencil(desc, i / 2 == 1);
    }
}

TEST(skips_no_cell)
{
    const float centre[9] = {[4] = 1}, pixels[] = {1, 2, 3, INFINITY};
    region src = region_holding(pixels, sizeof pixels), dst = region_create(sizeof pixels, 0);
    assert_ok(
        ferry_stencil(queue, &(ferry_stencil_desc){dst.device, src.device, 1, 4, .type = FERRY_F32,
                                                   .radius = 1, .weights = centre}));
    const float *seen = region_read(dst);
    assert_true(seen[0] == 1 && seen[1] == 2 && isnan(seen[2]) && isinf(seen[3]));
}

TEST(rounds_to_even_and_saturates)
{
    const float centres[] = {0.5F, 1.5F, 300, -1, 1e30F, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(centres); i++) {
        weights taps = {.f32 = {[4] = centres[i]}};
        ferry_stencil_desc desc = {
            .rows = 9, .cols = 40, .type = FERRY_U8, .radius = 1, .weights = &taps};
        check_stencil(desc, true);
        taps.f32[0] = centres[i];
        desc.type = FERRY_U16;
        desc.radius = 0;
        check_stencil(desc, true);
    }
}
