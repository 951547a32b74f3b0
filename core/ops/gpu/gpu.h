/* The staging kernels on GPUs: each file chooses a variant and its tiles, and launches it. */
#ifndef FERRY_CORE_OPS_GPU_H
#define FERRY_CORE_OPS_GPU_H

#include "../../arith.h"
#include "../../error.h"
#include "../../plan/plan.h"
#include "../../queue.h"
#include "../jobs.h"
#include "tuning.h"

enum { CHUNK = 16 }; /* the bytes of an item's widest access */

ferry_status ferry_gpu_transpose(ferry_queue *queue, const ferry_transpose_job *job);
ferry_status ferry_gpu_stencil(ferry_queue *queue, const ferry_stencil_job *job);
ferry_status ferry_gpu_reduce(ferry_queue *queue, const ferry_fold_job *job);
ferry_status ferry_gpu_scan(ferry_queue *queue, const ferry_fold_job *job);
ferry_status ferry_gpu_histogram(ferry_queue *queue, const ferry_histogram_job *job);
ferry_status ferry_gpu_lookup(ferry_queue *queue, const ferry_lookup_job *job);

/* The least multiple of `step` with which as few pieces cover `total` as with `most`. */
static inline size_t ferry_even_piece(size_t total, size_t most, size_t step)
{
    most = ferry_max(ferry_round_down(most, step), step);
    return ferry_round_up(ferry_div_up(total, ferry_div_up(total, most)), step);
}

/* Whether a job of so many bytes repays trying several layouts on the device's model. */
static inline bool ferry_worth_modelling(const ferry_device *device, size_t bytes,
                                         ferry_model *model)
{
    return bytes >= ferry_gpu_tuning.modelled_bytes &&
           ferry_device_model(device, model) == FERRY_OK && model->banks > 0;
}

#endif
