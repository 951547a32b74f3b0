/* Pixels into and out of an image. A plugin sees only memory that the host can reach. */
#include <stdlib.h>

#include "copies.h"
#include "memory/image.h"

typedef struct transfer {
    ferry_queue *queue;
    ferry_image *image;
    bool to_image;
    ferry_image_region region; /* with its defaults filled in */
    ferry_rows rows;           /* of one layer, on the memory side */
    size_t extent;             /* of all the layers there */
} transfer;

static ferry_status fit_axis(const char *call, const char *axis, size_t start, size_t *size,
                             size_t whole)
{
    if (start > whole || *size > whole - start)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: the region is outside the image: %zu %s from %zu, of %zu in all.",
                          call, *size, axis, start, whole);
    *size = *size ? *size : whole - start;
    return FERRY_OK;
}

static ferry_status describe(transfer *t, const char *call)
{
    const ferry_image_desc *desc = &t->image->desc;
    ferry_image_region *r = &t->region;
    FERRY_TRY(ferry_require_zeros(call, r->reserved, FERRY_COUNT(r->reserved)));
    FERRY_TRY(fit_axis(call, "columns", r->x, &r->width, desc->width));
    FERRY_TRY(fit_axis(call, "rows", r->y, &r->height, desc->height));
    FERRY_TRY(fit_axis(call, "layers", r->layer, &r->layers, ferry_max(desc->layers, 1)));
    FERRY_TRY(ferry_rows_describe(call, NULL, r->height,
                                  r->width * ferry_image_pixel_bytes(t->image), r->row_pitch,
                                  &t->rows));
    r->row_pitch = t->rows.pitch;
    r->layer_pitch = r->layer_pitch ? r->layer_pitch : ferry_mul_sat(r->height, r->row_pitch);
    if (r->layer_pitch < t->rows.extent)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: layer_pitch is %zu bytes, less than a layer of %zu. A pitch is in "
                          "bytes, and 0 means packed.",
                          call, r->layer_pitch, t->rows.extent);
    if (r->layers > 0 && t->rows.extent > 0)
        t->extent = ferry_add_sat(ferry_mul_sat(r->layers - 1, r->layer_pitch), t->rows.extent);
    return FERRY_OK;
}

static ferry_status copy_and_wait(const transfer *t, void *pixels, const ferry_image_region *region)
{
    ferry_command command = {.kind = FERRY_COMMAND_IMAGE_COPY,
                             .image_copy = {t->image->handle, pixels, region, t->to_image}};
    FERRY_TRY(ferry_queue_submit(t->queue, &command));
    return ferry_queue_finish(t->queue);
}

/* Every driver takes packed rows in ordinary memory, and ferry_copy_rows does the rest. */
static ferry_status relay_layer(const transfer *t, size_t index, ferry_range memory, char *packed)
{
    ferry_image_region layer = t->region;
    layer.layer += index;
    layer.layers = 1;
    layer.row_pitch = t->rows.row_bytes;
    layer.layer_pitch = layer.height * layer.row_pitch;
    ferry_range host = {.address = packed};
    ferry_rows host_rows = {packed, layer.height, layer.row_pitch, layer.row_pitch,
                            layer.layer_pitch};
    if (t->to_image)
        FERRY_TRY(ferry_copy_rows(t->queue, host, &host_rows, memory, &t->rows));
    FERRY_TRY(copy_and_wait(t, packed, &layer));
    return t->to_image ? FERRY_OK : ferry_copy_rows(t->queue, memory, &t->rows, host, &host_rows);
}

static ferry_status move_pixels(const transfer *t, ferry_range memory)
{
    const ferry_image_region *r = &t->region;
    bool is_packed =
        r->row_pitch == t->rows.row_bytes && r->layer_pitch == r->height * r->row_pitch;
    if (is_packed && !memory.block)
        return copy_and_wait(t, memory.address, r);
    char *packed = malloc(r->height * t->rows.row_bytes);
    ferry_status status = packed ? FERRY_OK : ferry_fail_no_memory();
    for (size_t i = 0; i < r->layers && status == FERRY_OK; i++)
        status = relay_layer(t, i, ferry_range_at(memory, i * r->layer_pitch), packed);
    free(packed);
    return status;
}

static ferry_status run(transfer *t, const char *call, const char *what, const void *address,
                        const ferry_image_region *region)
{
    FERRY_TRY(ferry_queue_check_runs(t->queue, "an image transfer"));
    if (t->image->device != t->queue->device)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: the image is of %s, and the queue is of another device, %s.", call,
                          t->image->device->info->selector, t->queue->device->info->selector);
    if (region)
        t->region = *region;
    FERRY_TRY(describe(t, call));
    if (t->extent == 0)
        return FERRY_OK;
    ferry_range memory;
    FERRY_TRY(ferry_range_find(what, address, t->extent, &memory));
    ferry_status status = move_pixels(t, memory);
    ferry_range_release(&memory);
    return status;
}

ferry_status ferry_image_write(ferry_queue *queue, ferry_image *image, const void *src,
                               const ferry_image_region *region)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_RESOLVE(IMAGE, image);
    transfer t = {.queue = queue, .image = image, .to_image = true};
    return run(&t, __func__, "ferry_image_write: src", src, region);
}

ferry_status ferry_image_read(ferry_queue *queue, void *dst, ferry_image *image,
                              const ferry_image_region *region)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_RESOLVE(IMAGE, image);
    transfer t = {.queue = queue, .image = image};
    return run(&t, __func__, "ferry_image_read: dst", dst, region);
}
