#include "stencil.h"

static ferry_status check_choices(const ferry_queue *queue, const ferry_stencil_desc *desc)
{
    ferry_type type = desc->type;
    FERRY_TRY(ferry_require_type(queue, "ferry_stencil", type));
    if (ferry_type_bytes(type) > 2 && ferry_type_kind(type) != FERRY_KIND_FLOAT)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "ferry_stencil: the type is %s, and must be a float, or an integer of 8 or 16 bits.",
            ferry_type_name(type));
    if (desc->radius > FERRY_MAX_RADIUS)
        return ferry_fail(FERRY_ERR_LIMIT, "ferry_stencil: the radius is %u, and the limit is %d.",
                          desc->radius, FERRY_MAX_RADIUS);
    if ((unsigned)desc->border > FERRY_BORDER_WRAP)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_stencil: %u is not a border (ferry_border).",
                          (unsigned)desc->border);
    return FERRY_OK;
}

ferry_status ferry_stencil(ferry_queue *queue, const ferry_stencil_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_choices(queue, desc));
    size_t elem = ferry_type_bytes(desc->type), taps = 2 * (size_t)desc->radius + 1;
    size_t weights_bytes = taps * taps * STENCIL_SUM_BYTES(elem);
    ferry_array sides[2];
    FERRY_TRY(ferry_matrix_describe("ferry_stencil: dst", desc->dst, desc->rows, desc->cols, elem,
                                    desc->dst_pitch, elem, &sides[0]));
    FERRY_TRY(ferry_matrix_describe("ferry_stencil: src", desc->src, desc->rows, desc->cols, elem,
                                    desc->src_pitch, elem, &sides[1]));
    if (sides[0].rows.extent == 0)
        return FERRY_OK;
    FERRY_TRY(ferry_range_check_host("ferry_stencil: weights", desc->weights, weights_bytes));
    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    ferry_stencil_request request = {
        .dst = sides[0].range,
        .src = sides[1].range,
        .rows = desc->rows,
        .cols = desc->cols,
        .dst_pitch = sides[0].rows.pitch,
        .src_pitch = sides[1].rows.pitch,
        .type = desc->type,
        .radius = desc->radius,
        .border = desc->border,
        .weights = desc->weights,
        .weights_bytes = weights_bytes,
    };
    return ferry_arrays_release(
        sides, 2,
        (ferry_takes_cpu_form(queue) ? ferry_stencil_cpu : ferry_stencil_gpu)(queue, &request));
}
