/* A stencil is a correlation over a square, which skips no cell. */
#include <string.h>

#include "ops/correlate/correlate.h"

static ferry_status check_choices(const ferry_queue *queue, const ferry_stencil_desc *desc)
{
    FERRY_TRY(ferry_require_pixel_type(queue, "ferry_stencil: the type", desc->type));
    if (desc->radius > FERRY_MAX_RADIUS)
        return ferry_fail(FERRY_ERR_LIMIT, "ferry_stencil: the radius is %u, and the limit is %d.",
                          desc->radius, FERRY_MAX_RADIUS);
    return ferry_require_border("ferry_stencil", desc->border);
}

ferry_status ferry_stencil(ferry_queue *queue, const ferry_stencil_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_choices(queue, desc));
    size_t elem = ferry_type_bytes(desc->type), taps = 2 * (size_t)desc->radius + 1;
    size_t weights_bytes = taps * taps * STENCIL_SUM_BYTES(elem, elem);
    ferry_array sides[2];
    FERRY_TRY(ferry_matrix_describe("ferry_stencil: dst", desc->dst, desc->rows, desc->cols, elem,
                                    desc->dst_pitch, elem, &sides[0]));
    FERRY_TRY(ferry_matrix_describe("ferry_stencil: src", desc->src, desc->rows, desc->cols, elem,
                                    desc->src_pitch, elem, &sides[1]));
    if (sides[0].rows.extent == 0)
        return FERRY_OK;
    FERRY_TRY(ferry_range_check_host("ferry_stencil: weights", desc->weights, weights_bytes));
    double weights[MOST_WEIGHTS];
    for (size_t i = 0; i < taps * taps; i++) {
        float narrow = 0;
        size_t size = weights_bytes / (taps * taps);
        memcpy(size == sizeof narrow ? (void *)&narrow : &weights[i],
               (const char *)desc->weights + i * size, size);
        weights[i] = size == sizeof narrow ? (double)narrow : weights[i];
    }
    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    ferry_stencil_request request = {
        .dst = sides[0].range,
        .src = sides[1].range,
        .planes = 1,
        .rows = desc->rows,
        .cols = desc->cols,
        .dst_pitch = sides[0].rows.pitch,
        .src_pitch = sides[1].rows.pitch,
        .channels = 1,
        .type = desc->type,
        .dst_type = desc->type,
        .radius = {0, desc->radius, desc->radius},
        .border = desc->border,
        .weights = weights,
    };
    return ferry_arrays_release(sides, 2, ferry_correlate_run(queue, &request));
}
