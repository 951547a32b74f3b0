/* ferry_correlate. On a GPU each window is a kernel of its own, so few are tried on many shapes. */
#include "window.h"

#include <math.h>

enum { MOST_WEIGHTS = 3 * (2 * FERRY_MAX_SEPARABLE_RADIUS + 1) };

typedef enum cells { ALL, STAR, HOLES } cells;

typedef struct window {
    ferry_type type, dst_type;
    size_t channels;
    unsigned radius[3];
    bool separable;
    cells cells; /* that have a weight. With any left out, some inputs are not finite. */
} window;

/* A separable window leaves an axis of one cell alone, or now and then scales it. */
static void choose_weights(window w, double *weights, bool may_scale)
{
    size_t taps[3], count = 1;
    for (size_t axis = 0; axis < 3; axis++)
        count *= taps[axis] = 2 * w.radius[axis] + 1;
    for (size_t axis = 0; w.separable && axis < 3; axis++)
        for (size_t i = 0; i < taps[axis]; i++)
            *weights++ = taps[axis] == 1 && !may_scale ? 1
                         : w.cells == HOLES && i == 1  ? 0
                                                      : random_real(-0.5, 2.5) / (double)taps[axis];
    for (size_t i = 0; !w.separable && i < count; i++) {
        int off_axes = (i % taps[2] != w.radius[2]) + (i / taps[2] % taps[1] != w.radius[1]) +
                       (i / taps[2] / taps[1] != w.radius[0]);
        bool is_zero = w.cells == STAR ? off_axes > 1 : w.cells == HOLES && i % 3 == 1;
        weights[i] = is_zero ? 0 : random_real(-2, 4) / (double)count;
    }
}

/* Sets the pitches, and gives the bytes. */
static size_t place(const ferry_correlate_desc *desc, ferry_type type, bool packed, size_t *pitches)
{
    size_t elem = ferry_type_bytes(type), row_bytes = desc->shape[2] * desc->channels * elem;
    pitches[1] = packed ? row_bytes : random_pitch(row_bytes, elem);
    pitches[0] = desc->shape[1] * pitches[1];
    pitches[0] = packed ? pitches[0] : random_pitch(pitches[0], elem);
    return span_of(desc->shape[0], span_of(desc->shape[1], row_bytes, pitches[1]), pitches[0]);
}

/* The same call without the first axes, where they do nothing. */
static ferry_correlate_desc without_idle_axes(ferry_correlate_desc desc)
{
    while (desc.dims > 1 && desc.shape[0] == 1 && desc.radius[0] == 0 &&
           (!desc.separable || desc.weights[0] == 1)) {
        desc.dims--;
        desc.weights += desc.separable;
        memmove(desc.shape, desc.shape + 1, desc.dims * sizeof *desc.shape);
        memmove(desc.radius, desc.radius + 1, desc.dims * sizeof *desc.radius);
        desc.dst_pitches[0] = desc.dst_pitches[1];
        desc.src_pitches[0] = desc.src_pitches[1];
    }
    return desc;
}

/* NaNs differ in their bits, so any that the reference has too becomes the reference's. */
static void verify_but_for_nan_bits(region dst, ferry_type type)
{
    const uint8_t *seen = region_read(dst);
    size_t elem = ferry_type_bytes(type);
    for (size_t i = 0; is_float(type) && i < dst.bytes / elem; i++)
        if (isnan(load_number(type, dst.host, i)) && isnan(load_number(type, seen, i)))
            memcpy(dst.host + i * elem, seen + i * elem, elem);
    region_verify(dst);
}

static void check_shape(window w, const size_t *sides, ferry_border border, bool may_scale)
{
    double weights[MOST_WEIGHTS];
    choose_weights(w, weights, may_scale);
    ferry_correlate_desc desc = {.type = w.type,
                                 .dst_type = w.dst_type ? w.dst_type : w.type,
                                 .dims = 3,
                                 .shape = {sides[0], sides[1], sides[2]},
                                 .channels = w.channels ? w.channels : 1,
                                 .radius = {w.radius[0], w.radius[1], w.radius[2]},
                                 .separable = w.separable,
                                 .border = border,
                                 .weights = weights};
    bool packed = random_below(3) == 0;
    size_t elem = ferry_type_bytes(w.type);
    size_t dst_bytes = place(&desc, desc.dst_type, packed, desc.dst_pitches);
    size_t src_bytes = place(&desc, desc.type, packed, desc.src_pitches);
    size_t dst_skew = packed ? 0 : random_skew(ferry_type_bytes(desc.dst_type));
    size_t src_skew = packed ? 0 : random_skew(elem);
    begin_case(
        "%s to %s, %zu x %zu x %zu x %zu, %s radius %u %u %u, cells %d, border %d; dst +%zu, "
        "pitches %zu %zu; src +%zu, pitches %zu %zu",
        ferry_type_name(desc.type), ferry_type_name(desc.dst_type), sides[0], sides[1], sides[2],
        desc.channels, w.separable ? "separable" : "dense", w.radius[0], w.radius[1], w.radius[2],
        w.cells, border, dst_skew, desc.dst_pitches[0], desc.dst_pitches[1], src_skew,
        desc.src_pitches[0], desc.src_pitches[1]);
    region dst = region_create(dst_bytes, dst_skew), src = region_input(src_bytes, src_skew);
    for (size_t i = 0; is_float(w.type) && i < src.bytes / elem; i++) {
        bool is_odd = w.cells != ALL && random_below(200) == 0;
        store_number(w.type, src.host, i,
                     (number)(!is_odd ? random_real(-50, 200) : (double)(i % 2 ? NAN : INFINITY)));
    }
    region_upload(src);
    desc.dst = dst.host;
    desc.src = src.host;
    correlate_on_host(&desc, true);

    ferry_correlate_desc call = without_idle_axes(desc);
    call.dst = dst.device;
    call.src = src.device;
    call.dst_type = w.dst_type;
    call.channels = w.channels;
    for (size_t i = 0; packed && i < 2; i++)
        call.dst_pitches[i] = call.src_pitches[i] = 0;
    assert_ok(ferry_correlate(queue, &call));
    memset(weights, 0, sizeof weights); /* the call must have copied them */
    verify_but_for_nan_bits(dst, desc.dst_type);
}

/* The last shapes are low, and take other kernels. */
static void check_window(window w, bool with_low_shapes)
{
    static const size_t flat[][3] = {{2, 9, 23},    {1, 8, 2},    {1, 150, 700}, {1, 300, 37},
                                     {3, 70, 256},  {40, 12, 12}, {1, 75, 2100}, {1, 0, 5},
                                     {1, 1, 20000}, {1, 1, 1},    {7, 3, 130},   {1, 5, 1}};
    static const size_t deep[][3] = {{4, 6, 13},   {1, 8, 2},   {20, 40, 140}, {90, 9, 17},
                                     {5, 70, 256}, {9, 200, 3}, {3, 8, 1100},  {0, 3, 5},
                                     {50, 1, 300}, {1, 1, 1},   {2, 2, 2},     {70, 5, 1}};
    if (!has_type(w.type) || !has_type(w.dst_type))
        return;
    size_t first_border = random_below(BORDERS);
    for (size_t i = 0; i < by_level(2, with_low_shapes ? COUNT_OF(flat) : 8, COUNT_OF(flat)); i++) {
        const size_t *sides = w.radius[0] ? deep[i] : flat[i];
        /* Small shapes are cheap, and nearly all border. */
        bool is_small = level != LEVEL_SMALL && sides[0] * sides[1] * sides[2] < 6000;
        for (size_t n = 0; n < (is_small ? BORDERS : 1); n++)
            check_shape(w, sides, (ferry_border)((first_border + i + n) % BORDERS),
                        level == LEVEL_LARGE && n == 1);
    }
}

/* Only the first window, unless the run is thorough. */
#define CHECK_WINDOWS(...)                                               \
    const window windows[] = {__VA_ARGS__};                              \
    for (size_t i = 0; i < (is_thorough() ? COUNT_OF(windows) : 1); i++) \
    check_window(windows[i], is_thorough() && i == 0)

TEST(of_interleaved_channels)
{
    CHECK_WINDOWS({FERRY_U8, .channels = 3, .radius = {0, 1, 1}},
                  {FERRY_F16, .channels = 4, .radius = {0, 1, 2}},
                  {FERRY_F32, .channels = 2, .radius = {0, 4, 1}},
                  {FERRY_F32, .radius = {0, 5, 5}, .cells = STAR});
}

TEST(into_another_type)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    CHECK_WINDOWS(
        {FERRY_U8, FERRY_F32, .radius = {0, 0, 5}}, {FERRY_F32, FERRY_U8, .radius = {0, 1, 1}},
        {FERRY_U8, FERRY_F64, .radius = {0, 1, 0}}, {FERRY_F64, FERRY_I16, .radius = {0, 0, 1}});
}

TEST(of_volumes)
{
    CHECK_WINDOWS({FERRY_F32, .radius = {1, 1, 1}, .cells = STAR}, {FERRY_F32, .radius = {1, 1, 1}},
                  {FERRY_U8, .channels = 2, .radius = {2, 0, 1}});
}

TEST(skips_cells_whose_weight_is_0)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    CHECK_WINDOWS({FERRY_F32, .radius = {0, 1, 1}, .cells = HOLES},
                  {FERRY_F32, .radius = {0, 1, 1}, .separable = true, .cells = HOLES});
}

TEST(of_separable_windows)
{
    CHECK_WINDOWS({FERRY_F32, .radius = {0, 4, 4}, .separable = true},
                  {FERRY_U8, .channels = 3, .radius = {0, 6, 2}, .separable = true},
                  {FERRY_F32, .radius = {1, 2, 1}, .separable = true});
}

TEST(in_several_passes)
{
    window apart = {FERRY_U8, FERRY_F32, .radius = {4, 0, 5}, .separable = true};
    check_shape(apart, (size_t[]){9, 2, 11}, FERRY_BORDER_REFLECT, false);
    if (!is_thorough())
        return;
    check_window((window){FERRY_F32, .radius = {17, 17, 17}, .separable = true}, true);
    check_window((window){FERRY_U8, .channels = 3, .radius = {0, 64, 64}, .separable = true},
                 false);
}

TEST(of_random_windows)
{
    static const ferry_type types[] = {FERRY_U8,  FERRY_I8,   FERRY_U16, FERRY_I16,
                                       FERRY_F16, FERRY_BF16, FERRY_F32, FERRY_F64};
    static const unsigned dense_limits[] = {FERRY_MAX_SEPARABLE_RADIUS, FERRY_MAX_RADIUS,
                                            FERRY_MAX_RADIUS_3D};
    skip_unless(level == LEVEL_LARGE, "the large level");
    for (size_t i = 0; i < 30; i++) {
        window w = {types[random_below(COUNT_OF(types))],
                    random_below(2) ? types[random_below(COUNT_OF(types))] : 0,
                    random_below(FERRY_MAX_CHANNELS + 1), .separable = random_below(2),
                    .cells = (cells)random_below(3)};
        size_t axes = random_between(1, 3);
        size_t most = w.separable ? (size_t)1 << random_below(7) : dense_limits[axes - 1];
        for (size_t axis = 3 - axes; axis < 3; axis++)
            w.radius[axis] = (unsigned)(random_below(3) ? random_between(0, most) : most);
        check_window(w, true);
    }
}

TEST(scales_by_the_one_weight_of_a_batch)
{
    check_shape((window){FERRY_F32, .radius = {0, 4, 4}, .separable = true}, (size_t[]){2, 9, 8},
                FERRY_BORDER_MIRROR, true);
}

TEST(rounds_a_double_once)
{
    /* Each lies just past a tie, and a float would round to the tie first. */
    const double sums[] = {2.5 + 0x1p-40, 3.5 - 0x1p-40, -2.5 - 0x1p-40, 1e300, -1e300, 0};
    const int16_t wanted[] = {3, 3, -3, INT16_MAX, INT16_MIN, 0};
    skip_unless(level != LEVEL_SMALL, "the default level");
    skip_unless(has_type(FERRY_F64), "has_f64");
    region src = region_holding(sums, sizeof sums), dst = region_create(sizeof wanted, 0);
    assert_ok(ferry_correlate(queue, &(ferry_correlate_desc){dst.device,
                                                             src.device,
                                                             FERRY_F64,
                                                             FERRY_I16,
                                                             1,
                                                             {COUNT_OF(sums)},
                                                             .weights = (double[]){1}}));
    memcpy(dst.host, wanted, sizeof wanted);
    region_verify(dst);
}
