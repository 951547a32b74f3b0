/* A dense window is one pass. A separable one is as few as the device's form can fuse its axes
 * into, with the sums between them in scratch memory. */
#include <string.h>

#include "correlate.h"
#include "ops/copies/copies.h"

enum { WEIGHTS_BYTES = 4096 };
_Static_assert(WEIGHTS_BYTES >= MOST_WEIGHTS * sizeof(double), "any weights fit");

ferry_status ferry_run_with_weights(ferry_queue *queue, ferry_pass *pass,
                                    const ferry_stencil_request *request, void *in_params)
{
    char uploaded[WEIGHTS_BYTES], *sums = in_params ? in_params : uploaded;
    size_t count = ferry_weight_count(request), size = ferry_sum_bytes(request);
    size_t first = request->is_separable ? count - ferry_taps(request, AXIS_X) : 0;
    for (size_t i = 0; i < count; i++) {
        double wide = request->weights[first + i < count ? first + i : first + i - count];
        float narrow = (float)wide;
        memcpy(sums + i * size, size == sizeof wide ? (void *)&wide : &narrow, size);
    }
    if (in_params)
        return ferry_pass_run(queue, pass);
    ferry_range *room = &pass->ranges[pass->range_count - 1];
    *room = request->weights_room;
    bool takes_scratch = !room->block;
    FERRY_TRY(takes_scratch ? ferry_scratch_begin(queue, count * size, room) : FERRY_OK);
    ferry_status status = ferry_upload(queue, *room, sums, count * size);
    status = status == FERRY_OK ? ferry_pass_run(queue, pass) : status;
    return takes_scratch ? ferry_scratch_end(queue, status) : status;
}

static void swap(size_t *a, size_t *b)
{
    size_t first = *a;
    *a = *b;
    *b = first;
}

/* Joins axes that the window does not reach along, so that the forms get few and long ones. */
static void simplify(ferry_stencil_request *r)
{
    size_t *radius = r->radius;
    r->channels = radius[AXIS_X] ? r->channels : 1;
    if (r->is_separable || radius[AXIS_Y] > 0)
        return;
    if (radius[AXIS_X] == 0 && r->planes > 1 &&
        r->dst_pitch == r->cols * ferry_type_bytes(r->dst_type) &&
        r->src_pitch == r->cols * ferry_type_bytes(r->type)) {
        r->cols *= r->rows;
        r->rows = 1;
    }
    if (radius[AXIS_Z] > 0 || (r->rows == 1 && r->planes > 1)) {
        swap(&r->planes, &r->rows);
        swap(&radius[AXIS_Z], &radius[AXIS_Y]);
        swap(&r->dst_plane_pitch, &r->dst_pitch);
        swap(&r->src_plane_pitch, &r->src_pitch);
    } else if (r->dst_plane_pitch == r->rows * r->dst_pitch &&
               r->src_plane_pitch == r->rows * r->src_pitch) {
        r->rows *= r->planes;
        r->planes = 1;
    }
    if (r->planes == 1)
        r->dst_plane_pitch = r->src_plane_pitch = 0;
    if (r->rows == 1) {
        r->dst_pitch = r->cols * ferry_type_bytes(r->dst_type);
        r->src_pitch = r->cols * ferry_type_bytes(r->type);
    }
}

static ferry_status run_pass(ferry_queue *queue, ferry_stencil_request pass)
{
    simplify(&pass);
    return (ferry_takes_cpu_form(queue) ? ferry_correlate_cpu : ferry_correlate_gpu)(queue, &pass);
}

/* Makes `pass` the part of a separable window along axes `first` to `last`. Along one axis it is
 * dense. */
static void take_axes(const ferry_stencil_request *all, size_t first, size_t last,
                      ferry_stencil_request *pass, double *weights)
{
    const double *from = all->weights;
    pass->weights = weights;
    pass->is_separable = first < last;
    for (size_t axis = 0; axis < AXES; from += ferry_taps(all, axis++)) {
        bool is_taken = first <= axis && axis <= last;
        pass->radius[axis] = is_taken ? all->radius[axis] : 0;
        if (is_taken)
            memcpy(weights, from, ferry_taps(all, axis) * sizeof *weights);
        else
            *weights = 1;
        weights += is_taken || pass->is_separable ? ferry_taps(pass, axis) : 0;
    }
}

typedef struct axes {
    size_t first, last;
} axes;

/* Axes that change nothing get no pass. Returns how many passes there are. */
static size_t plan_passes(const ferry_queue *queue, const ferry_stencil_request *all, axes *passes)
{
    size_t count = 0, end = ferry_weight_count(all);
    for (size_t axis = AXES; axis-- > 0; end -= ferry_taps(all, axis)) {
        if (all->radius[axis] == 0 && all->weights[end - 1] == 1)
            continue;
        ferry_stencil_request fused = *all;
        if (count > 0)
            take_axes(all, axis, passes[count - 1].last, &fused, (double[MOST_WEIGHTS + 1]){0});
        if (count > 0 && !ferry_takes_cpu_form(queue) && ferry_gpu_fuses(queue->device, &fused))
            passes[count - 1].first = axis;
        else
            passes[count++] = (axes){axis, axis};
    }
    if (count == 0)
        passes[count++] = (axes){AXIS_X, AXIS_X};
    return count;
}

ferry_status ferry_correlate_run(ferry_queue *queue, const ferry_stencil_request *request)
{
    if (!request->is_separable)
        return run_pass(queue, *request);
    axes passes[AXES];
    size_t count = plan_passes(queue, request, passes), sum_bytes = ferry_sum_bytes(request);
    size_t pitch = request->cols * sum_bytes;
    pitch = pitch < FERRY_LINE_BYTES ? pitch : ferry_round_up(pitch, FERRY_SECTOR_BYTES);
    size_t plane_pitch = request->rows * pitch;
    size_t bytes = ferry_round_up(request->planes * plane_pitch, FERRY_LINE_BYTES);

    ferry_stencil_request pass = *request;
    if (count > 1)
        FERRY_TRY(
            ferry_scratch_begin(queue, WEIGHTS_BYTES + (count - 1) * bytes, &pass.weights_room));
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && status == FERRY_OK; i++) {
        bool is_last = i + 1 == count;
        double weights[MOST_WEIGHTS + 1];
        take_axes(request, passes[i].first, passes[i].last, &pass, weights);
        pass.dst =
            is_last ? request->dst : ferry_range_at(pass.weights_room, WEIGHTS_BYTES + i * bytes);
        pass.dst_type = is_last                      ? request->dst_type
                        : sum_bytes == sizeof(float) ? FERRY_F32
                                                     : FERRY_F64;
        pass.dst_pitch = is_last ? request->dst_pitch : pitch;
        pass.dst_plane_pitch = is_last ? request->dst_plane_pitch : plane_pitch;
        status = run_pass(queue, pass);
        pass.src = pass.dst;
        pass.type = pass.dst_type;
        pass.src_pitch = pitch;
        pass.src_plane_pitch = plane_pitch;
    }
    return count > 1 ? ferry_scratch_end(queue, status) : status;
}
