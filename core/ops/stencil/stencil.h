#ifndef FERRY_CORE_OPS_STENCIL_STENCIL_H
#define FERRY_CORE_OPS_STENCIL_STENCIL_H

#include "kernels/stencil/params.h"
#include "ops/ops.h"

/* Checked, and not empty. */
typedef struct ferry_stencil_request {
    ferry_range dst, src;
    size_t rows, cols, dst_pitch, src_pitch;
    ferry_type type;
    unsigned radius;
    ferry_border border;
    const void *weights;
    size_t weights_bytes;
} ferry_stencil_request;

ferry_status ferry_stencil_gpu(ferry_queue *queue, const ferry_stencil_request *request);
ferry_status ferry_stencil_cpu(ferry_queue *queue, const ferry_stencil_request *request);

/* ---- The GPU form shares a stencil out in blocks or in strips. Each way chooses a variant, and
 * fills in the shape's tiles and the pass's sizes. ---- */

enum { STENCIL_LIGHT_RADIUS = 1 }; /* up to this, floats wait for memory and not for arithmetic */

typedef enum ferry_stencil_kind {
    FERRY_STENCIL_BLOCKS,
    FERRY_STENCIL_FEW_ROWS, /* blocks of one row */
    FERRY_STENCIL_NARROW,   /* this and the rest go by strips */
    FERRY_STENCIL_SLOTS,
    FERRY_STENCIL_LOW, /* slots, with wider strips */
} ferry_stencil_kind;

typedef struct ferry_stencil_plan {
    ferry_device *device;
    const ferry_stencil_request *request;
    stencil_shape *shape;
    ferry_pass *pass;
    ferry_stencil_kind kind;
    bool stages_weights;
} ferry_stencil_plan;

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan);
ferry_status ferry_plan_stencil_strips(ferry_stencil_plan plan);

/* dst's address, pitch and row length, or-ed together. */
static inline size_t ferry_stencil_dst_skews(const ferry_stencil_request *request)
{
    return (uintptr_t)request->dst.address | request->dst_pitch |
           request->cols * ferry_type_bytes(request->type);
}

/* Places staged weights and a table of words after `bytes` of tiles, and counts the groups. */
static inline void ferry_finish_stencil_plan(ferry_stencil_plan plan, size_t bytes,
                                             size_t table_words)
{
    size_t taps = 2 * (size_t)plan.request->radius + 1;
    plan.shape->weights_offset = (uint32_t)bytes;
    if (plan.stages_weights)
        bytes += taps * STENCIL_WEIGHTS_PITCH(plan.request->weights_bytes / taps);
    plan.shape->table_offset = (uint32_t)bytes;
    plan.pass->local_bytes = bytes + table_words * sizeof(uint32_t);
    plan.pass->groups =
        ferry_div_up(plan.request->rows, plan.shape->tile_rows) * plan.shape->tiles_across;
}

#endif
