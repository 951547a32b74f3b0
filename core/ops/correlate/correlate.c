#include <string.h>

#include "correlate.h"

ferry_status ferry_require_pixel_type(const ferry_queue *queue, const char *what, ferry_type type)
{
    FERRY_TRY(ferry_require_type(queue, what, type));
    if (ferry_type_bytes(type) > 2 && !ferry_type_is_float(type))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s is %s, and must be a float, or an integer of 8 or 16 bits.", what,
                          ferry_type_name(type));
    return FERRY_OK;
}

ferry_status ferry_require_border(const char *call, ferry_border border)
{
    if ((unsigned)border > FERRY_BORDER_MIRROR)
        return ferry_fail(FERRY_ERR_INVALID, "%s: %u is not a border (ferry_border).", call,
                          (unsigned)border);
    return FERRY_OK;
}

static ferry_status check_window(const ferry_correlate_desc *desc)
{
    static const unsigned dense_limits[] = {FERRY_MAX_SEPARABLE_RADIUS, FERRY_MAX_RADIUS,
                                            FERRY_MAX_RADIUS_3D};
    if (desc->dims < 1 || desc->dims > AXES)
        return ferry_fail(desc->dims ? FERRY_ERR_LIMIT : FERRY_ERR_INVALID,
                          "ferry_correlate: dims is %u, and must be from 1 to %d.", desc->dims,
                          AXES);
    if (desc->channels > FERRY_MAX_CHANNELS)
        return ferry_fail(FERRY_ERR_LIMIT, "ferry_correlate: channels is %zu, and the limit is %d.",
                          desc->channels, FERRY_MAX_CHANNELS);
    unsigned axes = desc->dims;
    while (axes > 1 && desc->radius[desc->dims - axes] == 0)
        axes--;
    unsigned limit = desc->separable ? FERRY_MAX_SEPARABLE_RADIUS : dense_limits[axes - 1];
    for (unsigned k = 0; k < desc->dims; k++)
        if (desc->radius[k] > limit)
            return ferry_fail(FERRY_ERR_LIMIT,
                              "ferry_correlate: radius[%u] is %u, and the limit is %u for a %s "
                              "window in %uD.",
                              k, desc->radius[k], limit, desc->separable ? "separable" : "dense",
                              axes);
    return FERRY_OK;
}

/* Gives both pitches their defaults. That of a single plane is 0. */
static ferry_status describe(const char *what, const void *address, ferry_type type,
                             const ferry_stencil_request *request, const size_t *given,
                             unsigned dims, size_t pitches[2], ferry_array *out)
{
    size_t elem = ferry_type_bytes(type), plane_pitch = dims > 2 ? given[0] : 0;
    FERRY_TRY(ferry_matrix_describe(what, address, request->rows, request->cols, elem,
                                    dims > 1 ? given[dims - 2] : 0, elem, out));
    ferry_rows plane = out->rows;
    pitches[0] = 0;
    pitches[1] = plane.pitch;
    if (request->planes == 1 || plane.extent == 0)
        return FERRY_OK;
    size_t packed = ferry_mul_sat(plane.rows, plane.pitch);
    pitches[0] = plane_pitch ? plane_pitch : packed;
    if (pitches[0] < plane.extent || (pitches[0] | plane.pitch) % elem != 0)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s has pitches of %zu and %zu bytes. Each must be a multiple of %zu, and "
            "the first must cover a plane of %zu.",
            what, pitches[0], plane.pitch, elem, plane.extent);
    if (pitches[0] == packed)
        return ferry_rows_describe(what, address, ferry_mul_sat(request->planes, plane.rows),
                                   plane.row_bytes, plane.pitch, &out->rows);
    return ferry_rows_describe(what, address, request->planes, plane.extent, pitches[0],
                               &out->rows);
}

/* The missing axes come first, with one cell and a radius of 0. */
static ferry_stencil_request widen(const ferry_correlate_desc *desc)
{
    ferry_stencil_request request = {.channels = ferry_max(desc->channels, 1),
                                     .type = desc->type,
                                     .dst_type = desc->dst_type ? desc->dst_type : desc->type,
                                     .border = desc->border,
                                     .is_separable = desc->separable,
                                     .skips_zeros = true};
    size_t shape[AXES] = {1, 1, 1};
    for (unsigned k = 0; k < desc->dims; k++) {
        shape[AXES - desc->dims + k] = desc->shape[k];
        request.radius[AXES - desc->dims + k] = desc->radius[k];
    }
    request.planes = shape[AXIS_Z];
    request.rows = shape[AXIS_Y];
    request.cols = ferry_mul_sat(shape[AXIS_X], request.channels);
    return request;
}

ferry_status ferry_correlate(ferry_queue *queue, const ferry_correlate_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_window(desc));
    ferry_stencil_request request = widen(desc);
    FERRY_TRY(ferry_require_pixel_type(queue, "ferry_correlate: type", request.type));
    FERRY_TRY(ferry_require_pixel_type(queue, "ferry_correlate: dst_type", request.dst_type));
    FERRY_TRY(ferry_require_border("ferry_correlate", desc->border));
    if (request.planes == 0 || request.rows == 0 || request.cols == 0)
        return FERRY_OK;

    ferry_array sides[2];
    size_t dst_pitches[2], src_pitches[2];
    FERRY_TRY(describe("ferry_correlate: dst", desc->dst, request.dst_type, &request,
                       desc->dst_pitches, desc->dims, dst_pitches, &sides[0]));
    FERRY_TRY(describe("ferry_correlate: src", desc->src, request.type, &request, desc->src_pitches,
                       desc->dims, src_pitches, &sides[1]));
    /* A missing axis of a separable window has the weight 1. */
    double weights[MOST_WEIGHTS] = {1, 1};
    size_t missing = desc->separable ? AXES - desc->dims : 0;
    size_t bytes = (ferry_weight_count(&request) - missing) * sizeof *weights;
    FERRY_TRY(ferry_range_check_host("ferry_correlate: weights", desc->weights, bytes));
    memcpy(weights + missing, desc->weights, bytes);

    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    request.dst = sides[0].range;
    request.src = sides[1].range;
    request.dst_plane_pitch = dst_pitches[0];
    request.dst_pitch = dst_pitches[1];
    request.src_plane_pitch = src_pitches[0];
    request.src_pitch = src_pitches[1];
    request.weights = weights;
    return ferry_arrays_release(sides, 2, ferry_correlate_run(queue, &request));
}
