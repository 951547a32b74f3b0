#ifndef FERRY_CORE_OPS_TRANSPOSE_TRANSPOSE_H
#define FERRY_CORE_OPS_TRANSPOSE_TRANSPOSE_H

#include "kernels/transpose/params.h"
#include "ops/ops.h"

/* Checked, and not empty. */
typedef struct ferry_transpose_request {
    ferry_range dst, src;
    size_t rows, cols, elem_bytes, dst_pitch, src_pitch;
    size_t count, dst_stride, src_stride; /* the strides are 0 for one matrix */
    size_t src_extent;
} ferry_transpose_request;

ferry_status ferry_transpose_gpu(ferry_queue *queue, const ferry_transpose_request *request);
ferry_status ferry_transpose_cpu(ferry_queue *queue, const ferry_transpose_request *request);

#endif
