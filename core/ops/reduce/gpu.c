#include "reduce.h"

enum { ITEMS = 256, GROUP_CHUNKS = 16 * ITEMS };

static size_t groups_for(size_t count, ferry_type type)
{
    return ferry_max(ferry_div_up(count * ferry_type_bytes(type) / 16, GROUP_CHUNKS), 1);
}

static size_t partials_bytes(size_t groups, ferry_type type)
{
    return ferry_round_up(groups * ferry_type_bytes(type), 16);
}

/* Each pass leaves an element for each group in scratch, until one group is enough. */
static ferry_status run_passes(ferry_queue *queue, ferry_fold_request step, ferry_range scratch)
{
    for (;;) {
        size_t groups = groups_for(step.count, step.type);
        reduce_params params = {step.count, GROUP_CHUNKS};
        ferry_pass pass = {
            .groups = groups,
            .ranges = {groups > 1 ? scratch : step.dst, step.src},
            .range_count = 2,
            FERRY_PARAMS(params),
        };
        FERRY_TRY(ferry_fold_variant(queue, "reduce/gpu", &step, &pass.kernel));
        pass.items = ferry_fitting_items(pass.kernel, ITEMS);
        pass.local_bytes = pass.items * sizeof(uint64_t);
        FERRY_TRY(ferry_pass_run(queue, &pass));
        if (groups == 1)
            return FERRY_OK;
        step.src = scratch;
        step.count = groups;
        step.type = step.dst_type;
        scratch = ferry_range_at(scratch, partials_bytes(groups, step.type));
    }
}

ferry_status ferry_reduce_gpu(ferry_queue *queue, const ferry_fold_request *request)
{
    ferry_range scratch;
    FERRY_TRY(ferry_scratch_begin(
        queue, 2 * partials_bytes(groups_for(request->count, request->type), request->dst_type),
        &scratch));
    ferry_status status = run_passes(queue, *request, scratch);
    return ferry_scratch_end(queue, status);
}
