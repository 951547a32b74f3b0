/* The two ways to share out a stencil. Each chooses a variant, and fills in the shape's tiles and
 * the launch's sizes. */
#ifndef FERRY_CORE_OPS_GPU_STENCIL_PLAN_H
#define FERRY_CORE_OPS_GPU_STENCIL_PLAN_H

#include "gpu.h"
#include "kernels/stencil.h"

typedef enum ferry_stencil_kind {
    FERRY_STENCIL_BLOCKS,
    FERRY_STENCIL_FEW_ROWS, /* blocks of one row */
    FERRY_STENCIL_NARROW,   /* this and the rest go by strips */
    FERRY_STENCIL_SLOTS,
    FERRY_STENCIL_LOW, /* slots, with wider strips */
} ferry_stencil_kind;

typedef struct ferry_stencil_plan {
    ferry_device *device;
    const ferry_stencil_job *job;
    stencil_shape *shape;
    ferry_builtin_launch *launch;
    ferry_stencil_kind kind;
    bool stages_weights;
} ferry_stencil_plan;

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan);
ferry_status ferry_plan_stencil_strips(ferry_stencil_plan plan);

/* dst's address, pitch and row length, or-ed together. */
static inline size_t ferry_stencil_dst_skews(const ferry_stencil_job *job)
{
    return (uintptr_t)job->dst.address | job->dst_pitch | job->cols * ferry_type_bytes(job->type);
}

/* Places staged weights and a table of words after `bytes` of tiles, and counts the groups. */
static inline void ferry_finish_stencil_plan(ferry_stencil_plan plan, size_t bytes,
                                             size_t table_words)
{
    size_t taps = 2 * (size_t)plan.job->radius + 1;
    plan.shape->weights_offset = (uint32_t)bytes;
    if (plan.stages_weights)
        bytes += taps * STENCIL_WEIGHTS_PITCH(plan.job->weights_bytes / taps);
    plan.shape->table_offset = (uint32_t)bytes;
    plan.launch->local_bytes = bytes + table_words * sizeof(uint32_t);
    plan.launch->groups =
        ferry_div_up(plan.job->rows, plan.shape->tile_rows) * plan.shape->tiles_across;
}

#endif
