#include <string.h>

#include "../move.h"
#include "stencil_plan.h"

/* Room for any weights. A launch passes only its own. */
typedef STENCIL_PARAMS(double, FERRY_MAX_RADIUS) stencil_params;

static ferry_stencil_kind choose_kind(const ferry_stencil_job *job, bool args_are_constants)
{
    const ferry_stencil_tuning *tuning = &ferry_gpu_tuning.stencil;
    size_t elem = ferry_type_bytes(job->type);
    size_t skews = ferry_stencil_dst_skews(job) | (uintptr_t)job->src.address | job->src_pitch;
    bool is_small = job->radius <= STENCIL_SMALL_RADIUS, is_aligned = skews % CHUNK == 0;

    size_t narrow_bytes = is_small ? tuning->narrow_bytes : tuning->wide_narrow_cols * elem;
    if (is_small && !is_aligned)
        narrow_bytes = elem < sizeof(float) && job->radius > tuning->light_radius
                           ? tuning->small_narrow_bytes
                           : tuning->unaligned_narrow_bytes;
    if (job->src_pitch <= ferry_min(narrow_bytes, 2 * (job->cols * elem + CHUNK)))
        return FERRY_STENCIL_NARROW;
    if (is_small && job->radius > tuning->light_radius && elem > 1 &&
        job->rows >= tuning->least_low_rows && job->rows * elem <= tuning->low_column_bytes)
        return FERRY_STENCIL_LOW;
    bool suits_slots = is_small ? elem < sizeof(float) && job->radius > 0 && !is_aligned
                                : job->type == FERRY_F64 && args_are_constants;
    if (suits_slots && job->rows >= tuning->least_strip_rows)
        return FERRY_STENCIL_SLOTS;
    return job->rows <= (is_small ? tuning->few_rows : tuning->wide_few_rows)
               ? FERRY_STENCIL_FEW_ROWS
               : FERRY_STENCIL_BLOCKS;
}

/* Strips that do not fit in local memory run nothing, and clear `*fits`. */
static ferry_status run(ferry_queue *queue, const ferry_stencil_job *job, ferry_stencil_kind kind,
                        bool *fits)
{
    bool args_are_constants = queue->device->traits->args_are_constants;
    bool by_strips = kind >= FERRY_STENCIL_NARROW;
    bool stages_weights = job->radius > STENCIL_SMALL_RADIUS && !(by_strips && args_are_constants);
    size_t passed_bytes = STENCIL_WEIGHTS_PASSED(stages_weights ? 0 : (size_t)job->radius) *
                          (job->type == FERRY_F64 ? sizeof(double) : sizeof(float));
    stencil_params params;
    params.shape = (stencil_shape){job->rows, job->cols, job->dst_pitch, job->src_pitch,
                                   .border = job->border};
    params.shape.has_part_sectors =
        job->dst_pitch != job->cols * ferry_type_bytes(job->type) &&
        ferry_stencil_dst_skews(job) % ferry_gpu_tuning.sector_bytes != 0;
    memset(params.weights, 0, passed_bytes);

    ferry_builtin_launch launch = {
        .ranges = {job->dst, job->src},
        .range_count = 3,
        .params = &params,
        .params_bytes = sizeof params.shape + passed_bytes,
    };
    ferry_stencil_plan plan = {queue->device, job, &params.shape, &launch, kind, stages_weights};
    FERRY_TRY(by_strips ? ferry_plan_stencil_strips(plan) : ferry_plan_stencil_blocks(plan));
    *fits = !by_strips || launch.local_bytes <= ferry_builtin_local_room(launch.kernel);
    if (!*fits)
        return FERRY_OK;
    if (stages_weights)
        return ferry_run_with_upload(queue, &launch, job->weights, job->weights_bytes);
    memcpy(params.weights, job->weights, job->weights_bytes);
    return ferry_builtin_run(queue, &launch);
}

ferry_status ferry_gpu_stencil(ferry_queue *queue, const ferry_stencil_job *job)
{
    bool fits;
    FERRY_TRY(run(queue, job, choose_kind(job, queue->device->traits->args_are_constants), &fits));
    return fits ? FERRY_OK : run(queue, job, FERRY_STENCIL_BLOCKS, &fits);
}
