#include "suite.h"

enum { WIDTH = 7, HEIGHT = 5, LAYERS = 3, BUMP = 100 };

static const ferry_type types[] = {FERRY_U8, FERRY_I32, FERRY_U32, FERRY_F32};

static size_t layers_of(const ferry_image_desc *desc)
{
    return desc->layers ? desc->layers : 1;
}

static size_t bytes_of(const ferry_image_desc *desc)
{
    return desc->width * desc->height * layers_of(desc) * desc->channels *
           ferry_type_bytes(desc->type);
}

static ferry_image *create(ferry_image_desc desc)
{
    skip_unless(info->has_images, "images");
    ferry_image *image;
    assert_ok(ferry_image_create(device, &desc, &image));
    return image;
}

/* Every driver with images has those of 4 channels. */
static bool has_format(const ferry_image_desc *desc)
{
    skip_unless(info->has_images, "images");
    ferry_image *image;
    ferry_status status = ferry_image_create(device, desc, &image);
    ferry_image_destroy(image);
    if (status == FERRY_ERR_UNSUPPORTED && desc->channels != 4) {
        printf("no images of %u channels of %s\n", desc->channels, ferry_type_name(desc->type));
        return false;
    }
    assert_ok(status);
    return true;
}

/* Random pixels, which as floats are ordinary numbers. */
static void *fill_image(ferry_image *image, const ferry_image_desc *desc)
{
    void *pixels = test_memory(bytes_of(desc));
    random_fill(pixels, bytes_of(desc));
    for (size_t i = 0; desc->type != FERRY_U8 && i < bytes_of(desc) / 4; i++)
        ((uint32_t *)pixels)[i] = (((uint32_t *)pixels)[i] & 0xbf7fffffU) | 0x20000000U;
    assert_ok(ferry_image_write(queue, image, pixels, NULL));
    return pixels;
}

static void assert_holds(ferry_image *image, const ferry_image_desc *desc, const void *expected)
{
    void *pixels = test_memory(bytes_of(desc));
    assert_ok(ferry_image_read(queue, pixels, image, NULL));
    assert_memory_equal(pixels, expected, bytes_of(desc));
}

/* The index of a pixel's first channel, or SIZE_MAX outside. */
static size_t pixel_at(const ferry_image_desc *desc, const size_t item[3], size_t less)
{
    size_t x = item[0] - less, y = item[1] - less, z = desc->layers ? item[2] - less : 0;
    if (x >= desc->width || y >= desc->height || z >= layers_of(desc))
        return SIZE_MAX;
    return (x + desc->width * (y + desc->height * z)) * desc->channels;
}

static void move_on_host(const ferry_image_desc *desc, void *out, const void *in, uint32_t *seen,
                         const size_t item[3], size_t shift)
{
    ferry_type bits = desc->type == FERRY_U8 ? FERRY_U8 : FERRY_U32;
    size_t from = pixel_at(desc, item, shift), to = pixel_at(desc, item, 1);
    for (size_t c = 0; c < 4; c++) {
        bool exists = c < desc->channels;
        seen[c] = exists && from != SIZE_MAX ? (uint32_t)load_integer(bits, in, from + c) : 0;
        uint32_t value = seen[c] + (c == 0 ? BUMP : 0);
        if (exists && to != SIZE_MAX)
            store_integer(bits, out, to + c, bits == FERRY_U8 && value > 255 ? 255 : value);
    }
}

static void check_move(ferry_image_desc desc, uint32_t functions, size_t shift)
{
    begin_case("%u channels of %s, %zu layers, functions %u, shift %zu", desc.channels,
               ferry_type_name(desc.type), desc.layers, functions, shift);
    ferry_image *in = create(desc), *out = create(desc);
    void *source = fill_image(in, &desc), *expected = fill_image(out, &desc);
    size_t size[3] = {WIDTH + 5, HEIGHT + 3, desc.layers ? LAYERS + 3 : 1};
    size_t items = size[0] * size[1] * size[2];
    region seen = region_create(16 * items, 0);
    for (size_t i = 0; i < items; i++)
        move_on_host(&desc, expected, source, (uint32_t *)(void *)seen.host + 4 * i,
                     (size_t[]){i % size[0], i / size[0] % size[1], i / size[0] / size[1]}, shift);
    assert_ok(ferry_launch(
        queue, suite_kernel("image.c", desc.layers ? "move_layers" : "move_pixels"),
        &(ferry_launch_desc){.dims = 3,
                             .items = {size[0], size[1], size[2]},
                             .group = {4, 2, 1},
                             .args = ARGS(ferry_arg_image(out), ferry_arg_image(in),
                                          ferry_arg_ptr(seen.device), VALUE(uint64_t, shift),
                                          VALUE(uint32_t, functions), VALUE(uint32_t, BUMP))}));
    ferry_image_destroy(in); /* while the kernel may still run */
    assert_holds(out, &desc, expected);
    region_verify(seen);
    ferry_image_destroy(out);
}

TEST(kernels_read_and_write_every_format)
{
    for (size_t t = 0; t < COUNT_OF(types); t++)
        for (unsigned channels = 1; channels <= 4; channels *= 2)
            for (size_t layers = 0; layers <= LAYERS; layers += LAYERS) {
                ferry_image_desc desc = {WIDTH, HEIGHT, layers, channels, types[t], {0}};
                if (has_format(&desc))
                    check_move(desc, types[t] == FERRY_F32 ? 2 : types[t] == FERRY_I32, 2);
            }
}

TEST(another_type_sees_the_bits)
{
    check_move((ferry_image_desc){WIDTH, HEIGHT, 0, 4, FERRY_U32, {0}}, 2, 1);
    check_move((ferry_image_desc){WIDTH, HEIGHT, LAYERS, 4, FERRY_F32, {0}}, 1, 1);
}

TEST(far_coordinates_do_not_wrap)
{
    check_move((ferry_image_desc){WIDTH, HEIGHT, LAYERS, 4, FERRY_U8, {0}}, 0, (size_t)1 << 32);
}

TEST(kernels_know_the_sizes)
{
    ferry_image *flat = create((ferry_image_desc){9, 4, 0, 4, FERRY_U8, {0}});
    ferry_image *array = create((ferry_image_desc){6, 11, 1, 4, FERRY_F32, {0}});
    region sizes = region_create(16, 0);
    memcpy(sizes.host, (uint32_t[]){36, 6, 11, 1}, 16);
    assert_ok(launch_groups(
        suite_kernel("image.c", "tell_sizes"), 1, (shape){1, 1, 1},
        ARGS(ferry_arg_ptr(sizes.device), ferry_arg_image(flat), ferry_arg_image(array))));
    region_verify(sizes);
    ferry_image_destroy(flat);
    ferry_image_destroy(array);
}

static void copy_region_on_host(uint8_t *pixels, uint8_t *memory, const ferry_image_region *r,
                                bool to_image)
{
    for (size_t z = 0; z < r->layers; z++)
        for (size_t y = 0; y < r->height; y++) {
            uint8_t *row = pixels + 4 * (r->x + WIDTH * (r->y + y + HEIGHT * (r->layer + z)));
            uint8_t *other = memory + z * r->layer_pitch + y * r->row_pitch;
            memcpy(to_image ? row : other, to_image ? other : row, 4 * r->width);
        }
}

static ferry_image_region random_region(void)
{
    ferry_image_region r = {
        .x = random_below(WIDTH), .y = random_below(HEIGHT), .layer = random_below(LAYERS)};
    r.width = random_between(1, WIDTH - r.x);
    r.height = random_between(1, HEIGHT - r.y);
    r.layers = random_between(1, LAYERS - r.layer);
    r.row_pitch = 4 * r.width + 4 * random_below(2);
    r.layer_pitch = r.height * r.row_pitch + 12 * random_below(2);
    return r;
}

TEST(regions_move_to_and_from_every_memory)
{
    ferry_image_desc desc = {WIDTH, HEIGHT, LAYERS, 4, FERRY_U8, {0}};
    ferry_image *image = create(desc);
    uint8_t *pixels = fill_image(image, &desc);
    for (size_t i = 0; i < by_level(16, 96, 400); i++) {
        ferry_mem_kind kind = (ferry_mem_kind)(i % 4 % 3);
        bool is_ordinary = i % 4 == 3, to_image = i / 4 % 2;
        if (!has_kind(kind))
            continue;
        begin_case("case %zu, kind %d, ordinary %d, to the image %d", i, kind, is_ordinary,
                   to_image);
        ferry_image_region r = random_region();
        region memory = region_of_kind(kind, r.layers * r.layer_pitch, 0);
        uint8_t *ordinary = memcpy(test_memory(memory.bytes), memory.host, memory.bytes);
        uint8_t *side = is_ordinary ? ordinary : memory.device;
        assert_ok(to_image ? ferry_image_write(queue, image, side, &r)
                           : ferry_image_read(queue, side, image, &r));
        copy_region_on_host(pixels, memory.host, &r, to_image);
        assert_holds(image, &desc, pixels);
        if (is_ordinary)
            assert_memory_equal(ordinary, memory.host, memory.bytes);
        else
            region_verify(memory);
    }
    ferry_image_destroy(image);
}

static ferry_status try_create(ferry_image_desc desc)
{
    ferry_image *image;
    ferry_status status = ferry_image_create(device, &desc, &image);
    assert_null(image);
    return status;
}

TEST(bad_descriptors_are_refused)
{
    if (!info->has_images) {
        assert_refused(try_create((ferry_image_desc){1, 1, 0, 4, FERRY_U8, {0}}),
                       FERRY_ERR_UNSUPPORTED, "no images");
        return;
    }
    const size_t *most = info->max_image_size;
    assert_invalid(try_create((ferry_image_desc){0, 1, 0, 4, FERRY_U8, {0}}), "width is 0");
    assert_invalid(try_create((ferry_image_desc){1, 0, 0, 4, FERRY_U8, {0}}), "height is 0");
    assert_invalid(try_create((ferry_image_desc){1, 1, 0, 3, FERRY_U8, {0}}), "channels is 3");
    assert_invalid(try_create((ferry_image_desc){1, 1, 0, 4, FERRY_F64, {0}}), "type is f64");
    assert_invalid(try_create((ferry_image_desc){1, 1, 0, 4, FERRY_U8, {1}}), "reserved");
    assert_refused(try_create((ferry_image_desc){most[0] + 1, 1, 0, 4, FERRY_U8, {0}}),
                   FERRY_ERR_LIMIT, "width");
    assert_refused(try_create((ferry_image_desc){1, 1, most[2] + 1, 4, FERRY_U8, {0}}),
                   FERRY_ERR_LIMIT, "layers");
    assert_refused(try_create((ferry_image_desc){most[0], most[1], most[2], 4, FERRY_F32, {0}}),
                   FERRY_ERR_LIMIT, "one allocation");
}

TEST(bad_regions_are_refused)
{
    ferry_image_desc desc = {WIDTH, HEIGHT, LAYERS, 4, FERRY_U8, {0}};
    ferry_image *image = create(desc);
    void *pixels = fill_image(image, &desc), *other = test_memory(bytes_of(&desc));
#define WRITE(...) ferry_image_write(queue, image, other, &(ferry_image_region){__VA_ARGS__})
    assert_invalid(WRITE(.x = 1, .width = WIDTH), "outside the image", "columns");
    assert_invalid(WRITE(.y = 2, .height = SIZE_MAX), "outside the image", "rows");
    assert_invalid(WRITE(.layer = LAYERS + 1), "outside the image", "layers");
    assert_invalid(WRITE(.row_pitch = WIDTH), "pitch", "less than its row");
    assert_invalid(WRITE(.layer_pitch = WIDTH), "layer_pitch");
    assert_invalid(WRITE(.layer_pitch = SIZE_MAX), "past the end");
    assert_invalid(WRITE(.reserved = {1}), "reserved");
    assert_ok(WRITE(.x = WIDTH));
    assert_invalid(ferry_image_write(queue, image, NULL, NULL), "src is NULL");
    assert_invalid(ferry_image_read(queue, region_create(8, 0).device, image,
                                    &(ferry_image_region){.row_pitch = 4096}),
                   "past the end");
    assert_holds(image, &desc, pixels);
    ferry_image_destroy(image);
}

TEST(bad_arguments_are_refused)
{
    ferry_image *flat = create((ferry_image_desc){1, 1, 0, 4, FERRY_U8, {0}});
    ferry_kernel *kernel = suite_kernel("image.c", "tell_sizes");
    ferry_arg image = ferry_arg_image(flat), null = ferry_arg_ptr(NULL);
    shape one = {1, 1, 1};
    assert_invalid(launch_groups(kernel, 1, one, ARGS(null, image, image)), "argument 2",
                   "passes a 2D image", "is an image array");
    assert_invalid(launch_groups(kernel, 1, one, ARGS(image, image, image)), "argument 0",
                   "is a pointer", "passes a 2D image");
    assert_invalid(launch_groups(kernel, 1, one, ARGS(null, null, image)), "argument 1",
                   "is a 2D image", "passes a pointer");
    assert_invalid(launch_groups(kernel, 1, one, ARGS(null, ferry_arg_image(NULL), image)),
                   "argument 1", "is an image that is NULL");
    ferry_image_destroy(flat);
}
