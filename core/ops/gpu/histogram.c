#include "gpu.h"

enum { MOST_COPIES = 32, LEAST_ITEM_BYTES = 64 };

ferry_status ferry_gpu_histogram(ferry_queue *queue, const ferry_histogram_job *job)
{
    const ferry_histogram_tuning *tuning = &ferry_gpu_tuning.histogram;
    const ferry_device *device = queue->device;
    histogram_params params = {.rule = job->rule, .count = job->count};
    ferry_builtin_launch launch = {.ranges = {job->dst, job->src, job->edges},
                                   .range_count = 3,
                                   .params = &params,
                                   .params_bytes = sizeof params};
    FERRY_TRY(ferry_builtin_get(queue->device, &launch.kernel, "histogram TYPE=%d", job->type));
    launch.items = ferry_builtin_items(launch.kernel, tuning->items);

    size_t room = ferry_builtin_local_room(launch.kernel) / sizeof(uint32_t);
    size_t slots = job->type == FERRY_U8 ? UINT8_MAX + 1 : job->rule.bins,
           spare = job->type != FERRY_U8;
    size_t slices = ferry_div_up(slots, room - spare), slice_bins = ferry_div_up(slots, slices);
    size_t copies = ferry_min(tuning->copies_bytes / sizeof(uint32_t) / slice_bins,
                              room / (slice_bins + spare));
    size_t least_copies =
        job->type == FERRY_U8 ? 2 : 1; /* the kernel ends with a bin in the second */
    params.slices = (uint32_t)slices;
    params.slice_bins = (uint32_t)slice_bins;
    params.slot_bytes = (uint32_t)sizeof(uint32_t)
                        << ferry_log2(ferry_min(ferry_max(copies, least_copies), MOST_COPIES));
    launch.local_bytes = (slice_bins + spare) * params.slot_bytes;

    /* Just enough groups to fill the device, since each pays to clear and add up its counts; but
     * so many that none of its 32-bit counts can overflow. */
    size_t resident = tuning->unit_items / launch.items;
    FERRY_TRY(ferry_builtin_resident(&launch, &resident));
    size_t parts = ferry_max(device->info->compute_units * resident / slices, 1);
    parts = ferry_min(parts, ferry_div_up(job->count * ferry_type_bytes(job->type),
                                          launch.items * LEAST_ITEM_BYTES));
    params.parts = (uint32_t)ferry_max(parts, ferry_div_up(job->count, INT32_MAX));
    launch.groups = params.parts * slices;
    return ferry_builtin_run(queue, &launch);
}
