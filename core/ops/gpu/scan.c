#include "../../copy.h"
#include "gpu.h"

#include "kernels/scan.h"

enum { LINE_BYTES = 128 };

typedef struct scan_pass {
    scan_params params;
    ferry_builtin_launch launch;
} scan_pass;

/* Returns the local memory that it takes. */
static size_t lay_out_tile(const ferry_fold_job *job, size_t items, scan_params *params)
{
    size_t src_bytes = ferry_type_bytes(job->type), dst_bytes = ferry_type_bytes(job->dst_type);
    size_t output_bytes = items * params->item_chunks * CHUNK;
    size_t scratch_count = SCAN_FAN + items * SCAN_ROUNDS(src_bytes, dst_bytes);
    params->input_offset =
        (uint32_t)ferry_round_up(scratch_count * ferry_max(dst_bytes, 4), LINE_BYTES);
    params->output_offset =
        params->input_offset + (src_bytes == dst_bytes ? 0 : (uint32_t)output_bytes);
    return params->output_offset + output_bytes;
}

static ferry_status plan_pass(ferry_queue *queue, const ferry_fold_job *job, scan_pass *pass)
{
    scan_params *params = &pass->params;
    ferry_builtin_launch *launch = &pass->launch;
    *params = (scan_params){.count = job->count,
                            .exclusive = job->exclusive,
                            .item_chunks = (uint32_t)(job->type == job->dst_type
                                                          ? ferry_gpu_tuning.scan.item_chunks
                                                          : ferry_gpu_tuning.scan.widening_chunks)};
    *launch = (ferry_builtin_launch){.ranges = {job->dst, job->src},
                                     .range_count = 3,
                                     .params = params,
                                     .params_bytes = sizeof *params};
    FERRY_TRY(ferry_builtin_get(queue->device, &launch->kernel, "scan TYPE=%d DST=%d OP=%d",
                                job->type, job->dst_type, job->op));
    launch->items = ferry_builtin_items(launch->kernel, ferry_gpu_tuning.scan.items);
    while ((launch->local_bytes = lay_out_tile(job, launch->items, params)) >
               ferry_builtin_local_room(launch->kernel) &&
           (params->item_chunks > 1 || launch->items > SCAN_FAN)) {
        if (params->item_chunks > 1)
            params->item_chunks -= 2;
        else
            launch->items /= 2;
    }

    size_t elem = ferry_type_bytes(job->dst_type),
           tile_bytes = launch->items * params->item_chunks * CHUNK *
                        SCAN_ROUNDS(ferry_type_bytes(job->type), elem);
    if (job->count * elem > tile_bytes && tile_bytes % LINE_BYTES == 0)
        params->lead = (uint32_t)((uintptr_t)job->dst.address % LINE_BYTES / elem);
    launch->groups = ferry_div_up(params->lead + job->count, tile_bytes / elem);
    params->tiles = (uint32_t)launch->groups;
    return FERRY_OK;
}

static ferry_status run_pass(ferry_queue *queue, scan_pass *pass, uint32_t mode, ferry_range shared)
{
    pass->params.mode = mode;
    pass->launch.ranges[2] = shared;
    return ferry_builtin_run(queue, &pass->launch);
}

/* Enough for the signals, or for the totals of every level. */
static size_t shared_bytes(size_t tiles, ferry_type type)
{
    size_t signal_bytes = 2 * ferry_max(ferry_type_bytes(type), 4);
    return (tiles + tiles / 16 + (size_t)SCAN_LEVELS * 2 * SCAN_FAN) * signal_bytes;
}

/* Where no group may wait for another, src is read twice: for the tiles' totals, which are then
 * scanned in the same way, and for the result. */
/* NOLINTNEXTLINE(misc-no-recursion) */
static ferry_status run_without_waiting(ferry_queue *queue, const ferry_fold_job *job,
                                        scan_pass *outer, ferry_range shared)
{
    size_t tiles = outer->launch.groups;
    if (tiles == 1)
        return run_pass(queue, outer, SCAN_ALONE, shared);
    ferry_fold_job totals = {shared,  shared,           tiles, job->dst_type, job->dst_type,
                             job->op, .exclusive = true};
    scan_pass inner;
    FERRY_TRY(plan_pass(queue, &totals, &inner));
    FERRY_TRY(run_pass(queue, outer, SCAN_TOTALS, shared));
    size_t used = ferry_round_up(tiles * ferry_type_bytes(job->dst_type), LINE_BYTES);
    FERRY_TRY(run_without_waiting(queue, &totals, &inner, ferry_range_at(shared, used)));
    return run_pass(queue, outer, SCAN_CARRIES, shared);
}

ferry_status ferry_gpu_scan(ferry_queue *queue, const ferry_fold_job *job)
{
    scan_pass pass;
    ferry_range shared;
    FERRY_TRY(plan_pass(queue, job, &pass));
    size_t tiles = pass.launch.groups, bytes = shared_bytes(tiles, job->dst_type);
    FERRY_TRY(ferry_scratch_begin(queue, bytes, &shared));
    ferry_status status;
    if (tiles > 1 && queue->device->traits->groups_may_wait) {
        status = ferry_fill_range(queue, shared, &(char){0}, 1, bytes);
        if (status == FERRY_OK)
            status = run_pass(queue, &pass, SCAN_SIGNALS, shared);
    } else {
        status = run_without_waiting(queue, job, &pass, shared);
    }
    ferry_scratch_end(queue);
    return status;
}
