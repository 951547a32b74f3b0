/* <ferry/device/stage.h>, stage_2d.h, stage_tile.h and halo.h. One launch takes many cases, a group
 * for each. */
#include "kernels/shared.h"
#include "window.h"

enum { SKEW_PAIRS = 16 * 16, MAX_SKEW = 15 };

static uint32_t up_to(size_t most)
{
    return (uint32_t)random_between(0, most);
}

/* Windows as the kernels fill them, before anything is staged. */
static region create_windows(size_t count, size_t window)
{
    region windows = region_create(count * window, 0);
    for (uint32_t at = 0; at < window; at++)
        windows.host[at] = (uint8_t)(scramble(at) >> 24);
    for (size_t i = 1; i < count; i++)
        memcpy(windows.host + i * window, windows.host, window);
    return windows;
}

static void check_transfers(ferry_kernel *kernel, shape group, const transfer *cases, size_t count,
                            size_t window)
{
    begin_case("group %zu x %zu x %zu, window %zu: the case is the offset over the window", group.x,
               group.y, group.z, window);
    region windows = create_windows(count, window), out = region_create(count * window, 0);
    region in = region_create(window, 0), table = region_holding(cases, count * sizeof *cases);
    assert_ok(launch_groups(kernel, count, group,
                            ARGS(ferry_arg_ptr(windows.device), ferry_arg_ptr(out.device),
                                 ferry_arg_ptr(in.device), ferry_arg_ptr(table.device),
                                 VALUE(uint32_t, (uint32_t)window), ferry_arg_local(window))));
    for (size_t i = 0; i < count; i++) {
        transfer t = cases[i];
        for (size_t row = 0; row < t.rows; row++) {
            size_t global = t.global_at + row * t.global_pitch;
            memcpy(windows.host + i * window + t.local_at + row * t.local_pitch, in.host + global,
                   t.row_bytes);
            memcpy(out.host + i * window + global, in.host + global, t.row_bytes);
        }
    }
    region_verify(windows);
    region_verify(out);
}

/* Case i has the skews i % 256, and every short length comes with each of those. */
static transfer range_case(size_t i, size_t window)
{
    size_t pair = level == LEVEL_SMALL && i ? random_below(SKEW_PAIRS) : i % SKEW_PAIRS;
    size_t most = window - MAX_SKEW;
    return (transfer){.global_at = (uint32_t)pair % 16,
                      .local_at = (uint32_t)pair / 16,
                      .row_bytes = level != LEVEL_SMALL && window < 100
                                       ? (uint32_t)(i / SKEW_PAIRS % most)
                                       : up_to(most),
                      .rows = 1};
}

/* A third of the cases have all in multiples of 16 bytes, and a third in multiples of 4. */
static transfer rows_case(size_t i, size_t window)
{
    uint32_t unit = (uint32_t[]){1, 4, 16}[i % 3];
    transfer made = {.global_at = up_to(MAX_SKEW / unit) * unit,
                     .local_at = up_to(MAX_SKEW / unit) * unit,
                     .row_bytes = up_to(smaller_of(window / 3, i % 2 ? 70 : 700) / unit) * unit};
    made.global_pitch = made.row_bytes + up_to(2) * up_to(16 / unit) * unit;
    made.local_pitch = made.row_bytes + up_to(2) * up_to(16 / unit) * unit;
    made.rows = up_to((window - MAX_SKEW) / (made.row_bytes + 32));
    return made;
}

static transfer aligned_rows_case(size_t i, size_t window)
{
    return rows_case(3 * i + 2, window);
}

static void check_kernel(const char *name, transfer (*make_case)(size_t i, size_t window))
{
    ferry_kernel *kernel = suite_kernel("stage.c", name);
    const size_t windows[] = {make_case == range_case ? 96 : 400, by_level(3200, 20000, 20000)};
    const size_t counts[] = {by_level(80, 81 * SKEW_PAIRS / (windows[0] / 96), 81 * SKEW_PAIRS),
                             by_level(3, SKEW_PAIRS, SKEW_PAIRS)};
    transfer *cases = test_memory(counts[0] * sizeof *cases);
    shape group;
    for (size_t s = 0; next_shape(kernel, s, make_case == aligned_rows_case ? 1 : 3, &group); s++) {
        for (size_t size = 0; size < COUNT_OF(windows); size++) {
            for (size_t i = 0; i < counts[size]; i++)
                cases[i] = make_case(i, windows[size]);
            check_transfers(kernel, group, cases, counts[size], windows[size]);
        }
    }
}

TEST(range)
{
    check_kernel("range", range_case);
}

TEST(range_with_own_barriers)
{
    check_kernel("range_unsynced", range_case);
}

TEST(range_on_the_copy_engine)
{
    skip_unless(info->has_bulk_copy, "has_bulk_copy");
    check_kernel("range_bulk", range_case);
}

TEST(rows)
{
    check_kernel("rows", rows_case);
}

TEST(rows_with_own_barriers)
{
    check_kernel("rows_unsynced", rows_case);
}

TEST(aligned_tile)
{
    check_kernel("tile_unsynced", aligned_rows_case);
}

enum { TILE_WORDS = 301, TILES = 5, TILES_BYTES = TILES * TILE_WORDS * 4 };

static void verify_reversed_tiles(region out, const void *in)
{
    for (size_t i = 0; i < TILES_BYTES / 4; i++)
        store_integer(FERRY_U32, out.host, i,
                      load_integer(FERRY_U32, in, i + TILE_WORDS - 1 - 2 * (i % TILE_WORDS)));
    region_verify(out);
}

TEST(double_buffer)
{
    ferry_kernel *kernel = suite_kernel("stage.c", "double_buffer");
    shape group;
    for (size_t s = 0; next_shape(kernel, s, 1, &group); s++) {
        begin_case("shape %zu", s);
        region out = region_create(TILES_BYTES, 0), in = region_create(TILES_BYTES, 0);
        assert_ok(launch_groups(kernel, 1, group,
                                ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device),
                                     VALUE(uint32_t, TILE_WORDS), VALUE(uint32_t, TILES),
                                     ferry_arg_local(sizeof(uint32_t[2][TILE_WORDS])))));
        verify_reversed_tiles(out, in.host);
    }
}

TEST(unstage_has_barriers_on_both_sides)
{
    ferry_kernel *kernel = suite_kernel("stage.c", "reverse_tiles");
    shape group;
    for (size_t s = 0; next_shape(kernel, s, 1, &group); s++) {
        begin_case("shape %zu", s);
        region data = region_create(TILES_BYTES, 0);
        const void *before = region_read(data);
        assert_ok(launch_groups(kernel, 1, group,
                                ARGS(ferry_arg_ptr(data.device), VALUE(uint32_t, TILE_WORDS),
                                     VALUE(uint32_t, TILES),
                                     ferry_arg_local(sizeof(uint32_t[TILE_WORDS])))));
        verify_reversed_tiles(data, before);
    }
}

enum { HALO_WINDOW = 1600, IMAGE_BYTES = 8000 };

/* Tiles inside the image, across its edges and far outside it, on images down to one element. */
static halo_case random_halo(uint32_t elem)
{
    uint32_t unit = (uint32_t[]){1, elem, 16}[random_below(3)];
    halo_case made = {.image_at = up_to(MAX_SKEW / unit) * unit,
                      .rows = 1 + up_to(random_below(4) ? 19 : 2),
                      .cols = 1 + up_to(random_below(4) ? 300 / elem : 2),
                      .tile_rows = up_to(9),
                      .tile_cols = up_to(128 / elem),
                      .border = up_to(BORDERS - 1)};
    made.pitch = (made.cols * elem + unit - 1 + up_to(2) * unit) / unit * unit;
    unit = random_below(3) ? 16 : unit;
    made.local_at = up_to(MAX_SKEW / unit) * unit;
    made.local_pitch = (made.tile_cols * elem + unit - 1 + up_to(1) * unit) / unit * unit;
    uint32_t reach = random_below(8) ? 8 : 1000;
    made.top = (int32_t)up_to(made.rows + reach) - (int32_t)reach / 2 - 2;
    made.left = (int32_t)up_to(made.cols + reach) - (int32_t)reach / 2 - 2;
    return made;
}

static void stage_halo_on_host(uint8_t *window, const uint8_t *image, halo_case c, size_t elem)
{
    for (size_t row = 0; row < c.tile_rows; row++) {
        for (size_t col = 0; col < c.tile_cols; col++) {
            int64_t y = source_index(c.top + (int64_t)row, c.rows, (ferry_border)c.border);
            int64_t x = source_index(c.left + (int64_t)col, c.cols, (ferry_border)c.border);
            uint8_t *cell = memset(window + c.local_at + row * c.local_pitch + col * elem, 0, elem);
            if (y >= 0 && x >= 0)
                memcpy(cell, image + c.image_at + (size_t)y * c.pitch + (size_t)x * elem, elem);
        }
    }
}

static void check_halos(ferry_kernel *kernel, shape group, uint32_t elem)
{
    begin_case("%u bytes an element, group %zu x %zu x %zu", elem, group.x, group.y, group.z);
    size_t count = by_level(30, 1500, 1500);
    region windows = create_windows(count, HALO_WINDOW), image = region_create(IMAGE_BYTES, 0);
    region table = region_input(count * sizeof(halo_case), 0);
    halo_case *cases = (void *)table.host;
    for (size_t i = 0; i < count; i++) {
        cases[i] = random_halo(elem);
        stage_halo_on_host(windows.host + i * HALO_WINDOW, image.host, cases[i], elem);
    }
    region_upload(table);
    assert_ok(launch_groups(kernel, count, group,
                            ARGS(ferry_arg_ptr(windows.device), ferry_arg_ptr(image.device),
                                 ferry_arg_ptr(table.device), VALUE(uint32_t, HALO_WINDOW),
                                 ferry_arg_local(HALO_WINDOW))));
    region_verify(windows);
}

TEST(halo_3d)
{
    enum { PLANES = 4, WINDOW = PLANES * HALO_WINDOW };
    ferry_kernel *kernel = suite_kernel("stage.c", "halo_3d");
    shape group;
    assert_true(next_shape(kernel, 0, 1, &group));
    size_t count = by_level(10, 500, 500);
    region windows = create_windows(count, WINDOW), volume = region_create(PLANES * IMAGE_BYTES, 0);
    region table = region_input(count * sizeof(volume_case), 0);
    volume_case *cases = (void *)table.host;
    for (size_t i = 0; i < count; i++) {
        halo_case c = random_halo(4);
        volume_case v = {c,
                         (int32_t)up_to(12) - 6,
                         1 + up_to(PLANES - 1),
                         c.rows * c.pitch + 4 * up_to(2),
                         up_to(PLANES),
                         c.tile_rows * c.local_pitch + 16 * up_to(1)};
        cases[i] = v;
        for (size_t plane = 0; plane < v.tile_planes; plane++) {
            static const uint8_t zeros[IMAGE_BYTES];
            int64_t z = source_index(v.front + (int64_t)plane, v.planes, (ferry_border)c.border);
            stage_halo_on_host(windows.host + i * WINDOW + plane * v.local_plane_pitch,
                               z < 0 ? zeros : volume.host + z * v.plane_pitch, c, 4);
        }
    }
    region_upload(table);
    assert_ok(launch_groups(kernel, count, group,
                            ARGS(ferry_arg_ptr(windows.device), ferry_arg_ptr(volume.device),
                                 ferry_arg_ptr(table.device), VALUE(uint32_t, WINDOW),
                                 ferry_arg_local(WINDOW))));
    region_verify(windows);
}

TEST(halo)
{
    static const uint32_t elems[] = {4, 1, 3, 2, 8, 12, 16};
    for (size_t i = 0; i < (info->is_gpu ? COUNT_OF(elems) : by_level(3, 4, COUNT_OF(elems)));
         i++) {
        ferry_kernel *kernel = suite_kernel("stage.c", text_of("halo_%u", elems[i]));
        shape group;
        for (size_t s = 0; next_shape(kernel, s, i ? 1 : 2, &group); s++)
            check_halos(kernel, group, elems[i]);
    }
}
