/* Blurs a PNG file and spreads its levels over the whole range. Every step has one exact result, so
 * the output is the same on every backend. */
#include "example.h"
#include "picture.h"

enum { RADIUS = 2, SIDE = 2 * RADIUS + 1 };

/* The picture on the device, a plane for each channel. Alpha, if any, comes last and is left alone.
 */
typedef struct planes {
    ferry_device *device;
    ferry_queue *queue;
    const picture *image;
    ferry_type type;
    size_t colours, plane_samples;
    char *samples, *spare;
} planes;

static void blur_into_spare(const planes *p)
{
    static const float binomial[SIDE] = {1, 4, 6, 4, 1};
    float weights[SIDE][SIDE];
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            weights[y][x] = binomial[y] * binomial[x] / 256;

    for (size_t colour = 0; colour < p->colours; colour++) {
        size_t offset = colour * p->plane_samples * p->image->sample_bytes;
        const ferry_stencil_desc blur = {
            .dst = p->spare + offset,
            .src = p->samples + offset,
            .rows = p->image->height,
            .cols = p->image->width,
            .type = p->type,
            .radius = RADIUS,
            .border = FERRY_BORDER_CLAMP,
            .weights = weights,
        };
        check(ferry_stencil(p->queue, &blur));
    }
}

/* Fills `ranks` with the number of blurred samples at or below each level. */
static void rank_levels(const planes *p, size_t levels, uint64_t *ranks)
{
    void *counts = device_memory(p->device, levels * sizeof *ranks);
    const ferry_histogram_desc histogram = {
        .dst = counts,
        .src = p->spare,
        .count = p->colours * p->plane_samples,
        .type = p->type,
        .bins = levels,
        .upper = (double)levels,
    };
    const ferry_scan_desc scan = {.dst = counts, .src = counts, .count = levels, .type = FERRY_U64};
    check(ferry_histogram(p->queue, &histogram));
    check(ferry_scan(p->queue, &scan));
    check(ferry_copy(p->queue, ranks, counts, levels * sizeof *ranks));
    check(ferry_free(counts));
}

/* The darkest level in use becomes 0, and the others rise with their rank. A picture of one level
 * keeps it. */
static void *make_table(const planes *p, size_t levels)
{
    static uint64_t ranks[UINT16_MAX + 1];
    static uint16_t wide[UINT16_MAX + 1];
    static uint8_t narrow[UINT16_MAX + 1];
    rank_levels(p, levels, ranks);
    size_t darkest = 0;
    while (ranks[darkest] == 0)
        darkest++;
    uint64_t brighter = ranks[levels - 1] - ranks[darkest];
    for (size_t level = darkest; level < levels; level++) {
        uint64_t scaled = (ranks[level] - ranks[darkest]) * (levels - 1) + brighter / 2;
        wide[level] = (uint16_t)(brighter ? scaled / brighter : level);
        narrow[level] = (uint8_t)wide[level];
    }
    size_t bytes = levels * p->image->sample_bytes;
    void *table = device_memory(p->device, bytes);
    check(ferry_copy(p->queue, table, p->type == FERRY_U8 ? (void *)narrow : (void *)wide, bytes));
    return table;
}

/* One table serves all colours, so that greys stay grey. */
static void equalise_from_spare(const planes *p)
{
    size_t levels = (size_t)1 << 8 * p->image->sample_bytes;
    void *table = make_table(p, levels);
    const ferry_lookup_desc lookup = {
        .dst = p->samples,
        .src = p->spare,
        .count = p->colours * p->plane_samples,
        .type = p->type,
        .table = table,
        .entries = levels,
        .entry_bytes = p->image->sample_bytes,
    };
    check(ferry_lookup(p->queue, &lookup));
    check(ferry_free(table)); /* safe while the lookup is still queued */
}

/* A narrow transpose turns pixels into planes, and back. */
static void regroup(const planes *p, void *dst, const void *src, size_t rows, size_t cols)
{
    const ferry_transpose_desc transpose = {
        .dst = dst, .src = src, .rows = rows, .cols = cols, .elem_bytes = p->image->sample_bytes};
    check(ferry_transpose(p->queue, &transpose));
}

int main(int argc, char **argv)
{
    expect_arguments(argc, argv, "", "Blur a picture, and equalise its histogram.");
    picture image = picture_read(argv[1], PICTURE_EXPANDED);
    size_t bytes = picture_bytes(&image);

    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    const planes p = {
        .device = device,
        .queue = ferry_device_queue(device),
        .image = &image,
        .type = image.sample_bytes == 1 ? FERRY_U8 : FERRY_U16,
        .colours = image.channels < 3 ? 1 : 3,
        .plane_samples = image.width * image.height,
        .samples = device_memory(device, bytes),
        .spare = device_memory(device, bytes),
    };

    check(ferry_copy(p.queue, p.spare, image.pixels, bytes));
    regroup(&p, p.samples, p.spare, p.plane_samples, image.channels);
    blur_into_spare(&p);
    equalise_from_spare(&p);
    regroup(&p, p.spare, p.samples, image.channels, p.plane_samples);
    check(ferry_copy(p.queue, image.pixels, p.spare, bytes));

    picture_write(&image, argv[2]);
    fprintf(stderr, "%s: %zu x %zu pixels, blurred and equalised on %s\n", argv[2], image.width,
            image.height, ferry_device_get_info(device)->selector);

    check(ferry_free(p.samples));
    check(ferry_free(p.spare));
    ferry_device_close(device);
    picture_free(&image);
    return EXIT_SUCCESS;
}
