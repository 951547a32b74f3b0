#include <string.h>

#include "../move.h"
#include "stencil_plan.h"

typedef union stencil_params {
    stencil_shape shape;
    STENCIL_PARAMS(float) floats;
    STENCIL_PARAMS(double) doubles;
} stencil_params;

static ferry_status make_plan(ferry_stencil_plan plan)
{
    const ferry_stencil_tuning *tuning = &ferry_gpu_tuning.stencil;
    const ferry_stencil_job *job = plan.job;
    size_t elem = ferry_type_bytes(job->type), row_bytes = job->cols * elem;
    size_t dst_skews = ferry_stencil_dst_skews(job);
    bool is_small = job->radius <= STENCIL_SMALL_RADIUS;
    bool is_aligned = (dst_skews | (uintptr_t)job->src.address | job->src_pitch) % CHUNK == 0;
    plan.shape->has_part_sectors =
        job->dst_pitch != row_bytes && dst_skews % ferry_gpu_tuning.sector_bytes != 0;

    size_t narrow_bytes = tuning->narrow_bytes;
    if (is_small && !is_aligned)
        narrow_bytes = elem < sizeof(float) && job->radius > tuning->light_radius
                           ? tuning->small_narrow_bytes
                           : tuning->unaligned_narrow_bytes;
    if (job->src_pitch <= ferry_min(narrow_bytes, 2 * (row_bytes + CHUNK)))
        return ferry_plan_stencil_strips(plan, true);
    if (elem < sizeof(float) && job->radius > 0 && is_small && !is_aligned &&
        job->rows >= tuning->least_strip_rows)
        return ferry_plan_stencil_strips(plan, false);
    size_t few_rows = is_small ? tuning->few_rows : tuning->wide_few_rows;
    return ferry_plan_stencil_blocks(plan, job->rows <= few_rows);
}

ferry_status ferry_gpu_stencil(ferry_queue *queue, const ferry_stencil_job *job)
{
    stencil_params params = {.doubles.shape = {job->rows, job->cols, job->dst_pitch, job->src_pitch,
                                               .border = job->border}};
    ferry_builtin_launch launch = {
        .ranges = {job->dst, job->src},
        .range_count = 3,
        .params = &params,
        .params_bytes = job->type == FERRY_F64 ? sizeof params.doubles : sizeof params.floats,
    };
    FERRY_TRY(make_plan((ferry_stencil_plan){queue->device, job, &params.shape, &launch}));
    if (job->radius > STENCIL_SMALL_RADIUS)
        return ferry_run_with_upload(queue, &launch, job->weights, job->weights_bytes);
    memcpy(params.doubles.weights, job->weights, job->weights_bytes);
    return ferry_builtin_run(queue, &launch);
}
