/* The engine of ferry_correlate and ferry_stencil. */
#ifndef FERRY_CORE_OPS_CORRELATE_CORRELATE_H
#define FERRY_CORE_OPS_CORRELATE_CORRELATE_H

#include <ferry/host/correlate.h>

#include "kernels/correlate/params.h"
#include "ops/ops.h"

enum { AXIS_Z, AXIS_Y, AXIS_X, AXES };

enum { MOST_WEIGHTS = AXES * (2 * FERRY_MAX_SEPARABLE_RADIUS + 1) };

/* Checked, and not empty. */
typedef struct ferry_stencil_request {
    ferry_range dst, src;
    size_t planes, rows, cols; /* each channel of a pixel is a column */
    size_t dst_pitch, src_pitch, dst_plane_pitch, src_plane_pitch;
    size_t channels;
    ferry_type type, dst_type;
    size_t radius[AXES];
    ferry_border border;
    bool is_separable, skips_zeros;
    const double *weights;
    ferry_range weights_room; /* in the queue's scratch, if the caller holds that */
} ferry_stencil_request;

/* What both calls require of a type and of a border (correlate.c). `what` names the type's field.
 */
ferry_status ferry_require_pixel_type(const ferry_queue *queue, const char *what, ferry_type type);
ferry_status ferry_require_border(const char *call, ferry_border border);

/* Splits the request into passes that the device's form takes, and runs them (passes.c). */
ferry_status ferry_correlate_run(ferry_queue *queue, const ferry_stencil_request *request);

/* The forms. Only a GPU's takes a separable window, and only if the third says so. */
ferry_status ferry_correlate_cpu(ferry_queue *queue, const ferry_stencil_request *request);
ferry_status ferry_correlate_gpu(ferry_queue *queue, const ferry_stencil_request *request);
bool ferry_gpu_fuses(const ferry_device *device, const ferry_stencil_request *request);

static inline size_t ferry_taps(const ferry_stencil_request *request, size_t axis)
{
    return 2 * request->radius[axis] + 1;
}

static inline size_t ferry_weight_count(const ferry_stencil_request *request)
{
    size_t z = ferry_taps(request, AXIS_Z), y = ferry_taps(request, AXIS_Y),
           x = ferry_taps(request, AXIS_X);
    return request->is_separable ? z + y + x : z * y * x;
}

static inline size_t ferry_sum_bytes(const ferry_stencil_request *request)
{
    return STENCIL_SUM_BYTES(ferry_type_bytes(request->type), ferry_type_bytes(request->dst_type));
}

/* Runs a pass with the weights as sums: at `in_params`, or for NULL in its last range (passes.c). A
 * separable window has those along the row first. */
ferry_status ferry_run_with_weights(ferry_queue *queue, ferry_pass *pass,
                                    const ferry_stencil_request *request, void *in_params);

/* ---- The GPU form shares a stencil out in blocks or in strips. Each way chooses a variant, and
 * fills in the shape's tiles and the pass's sizes. ---- */

enum { STENCIL_LIGHT_RADIUS = 1 }; /* up to this, floats wait for memory and not for arithmetic */

typedef enum ferry_stencil_kind {
    FERRY_STENCIL_TILES = STENCIL_TILES,
    FERRY_STENCIL_FEW_ROWS = STENCIL_FEW_ROWS,
    FERRY_STENCIL_DOWN = STENCIL_DOWN,
    FERRY_STENCIL_NARROW, /* this and the rest go by strips */
    FERRY_STENCIL_SLOTS,
    FERRY_STENCIL_LOW, /* slots, with wider strips */
} ferry_stencil_kind;

/* Of the weights that may be skipped: whether all off the window's axes are 0, and any other is. */
typedef struct ferry_zeros {
    bool is_star, has_others;
} ferry_zeros;

typedef struct ferry_stencil_plan {
    ferry_device *device;
    const ferry_stencil_request *request;
    stencil_shape *shape;
    ferry_pass *pass;
    ferry_stencil_kind kind;
    bool stages_weights;
    ferry_zeros zeros;
} ferry_stencil_plan;

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan);
ferry_status ferry_plan_stencil_strips(ferry_stencil_plan plan);

/* dst's address, pitches and row length, or-ed together. */
static inline size_t ferry_stencil_dst_skews(const ferry_stencil_request *request)
{
    return (uintptr_t)request->dst.address | request->dst_pitch | request->dst_plane_pitch |
           request->cols * ferry_type_bytes(request->dst_type);
}

/* As ferry_make_divisor. */
static inline stencil_divisor ferry_stencil_divisor(uint32_t divisor)
{
    uint32_t shift = divisor > 1 ? ferry_log2(divisor - 1) + 1 : 0;
    return (stencil_divisor){
        (uint32_t)(((((uint64_t)1 << shift) - divisor) << 32) / ferry_max(divisor, 1)) + 1, shift};
}

/* Places staged weights and a table of words after `bytes` of tiles, and counts a plane's groups.
 */
static inline void ferry_finish_stencil_plan(ferry_stencil_plan plan, size_t bytes,
                                             size_t table_words)
{
    const ferry_stencil_request *request = plan.request;
    size_t count = ferry_weight_count(request);
    size_t in_row = request->is_separable ? count : ferry_taps(request, AXIS_X);
    plan.shape->weights_offset = (uint32_t)bytes;
    if (plan.stages_weights)
        bytes += count / in_row * STENCIL_WEIGHTS_PITCH(in_row * ferry_sum_bytes(request));
    plan.shape->table_offset = (uint32_t)bytes;
    plan.pass->local_bytes = bytes + table_words * sizeof(uint32_t);
    plan.shape->by_across = ferry_stencil_divisor(plan.shape->tiles_across);
    plan.pass->groups =
        ferry_div_up(request->rows, plan.shape->tile_rows) * plan.shape->tiles_across;
}

#endif
