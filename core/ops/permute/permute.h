/* The engine of ferry_permute and the transposes. */
#ifndef FERRY_CORE_OPS_PERMUTE_PERMUTE_H
#define FERRY_CORE_OPS_PERMUTE_PERMUTE_H

#include <ferry/host/permute.h>

#include "kernels/permute/params.h"
#include "ops/ops.h"

/* Checked, and not empty. */
typedef struct ferry_layout {
    ferry_range dst, src;          /* each from its lowest byte */
    size_t dst_origin, src_origin; /* where in those the element is whose indices are all 0 */
    size_t src_extent;
    size_t run_bytes; /* that lie together on both sides: an element, or more */
    size_t dims;
    permute_axis axes[FERRY_MAX_DIMS];
} ferry_layout;

static inline size_t ferry_magnitude(int64_t step)
{
    return step < 0 ? 0 - (size_t)step : (size_t)step;
}

/* Simplifies the layout, and moves it (axes.c). The forms get axes in dst's order, the fastest
 * first, each with a positive dst_step and more than one element; and no two can be merged. */
ferry_status ferry_permute_run(ferry_queue *queue, ferry_layout *layout);

/* A batch of matrices: src's rows are dst's columns. `rows` and `cols` may have one element. */
typedef struct ferry_matrices {
    const ferry_layout *layout;
    size_t rows, cols, elem_bytes, dst_pitch, src_pitch;
    size_t count, dst_stride, src_stride; /* of the first other axis; the strides are 0 if none */
    size_t outer_dims;
    permute_axis outer[PERMUTE_OUTER_AXES];
} ferry_matrices;

ferry_status ferry_permute_matrices(ferry_queue *queue, const ferry_matrices *request);
ferry_status ferry_permute_boxes(ferry_queue *queue, const ferry_layout *layout);
ferry_status ferry_permute_cpu(ferry_queue *queue, const ferry_layout *layout);

/* ---- Padding a tile in local memory (padding.c) ---- */

enum { NO_PADDING = PERMUTE_NO_PADDING, PADDING_SAMPLES = 3 };

/* Where the lanes of a few accesses read `unit` bytes, before padding. */
typedef struct ferry_samples {
    size_t unit, offsets[PADDING_SAMPLES][FERRY_MAX_LANES];
} ferry_samples;

/* The pad_shift with which the banks serve them best: `usual`, unless another is clearly better. */
uint32_t ferry_best_padding(const ferry_model *model, const ferry_samples *samples, uint32_t usual);

static inline size_t ferry_padded(size_t offset, uint32_t pad_shift)
{
    return offset + (offset >> pad_shift) * CHUNK;
}

/* For divide() of kernels/permute/tile.h. */
static inline uint32_t ferry_divisor_magic(size_t divisor)
{
    return (uint32_t)(INT32_MAX / ferry_max(divisor, 1) + 1);
}

#endif
