#include "ops/copies/copies.h"
#include "scan.h"

enum {
    LINE_BYTES = 128,
    ITEMS = 128,
    ITEM_CHUNKS = 15,    /* odd; 0.89 for u32, and 0.83 at 7 */
    WIDENING_CHUNKS = 9, /* odd; 0.86 for u16 to u64, and 0.75 at 3 */
};

typedef struct scan_plan {
    scan_params params;
    ferry_pass pass;
} scan_plan;

/* Returns the local memory that it takes. */
static size_t lay_out_tile(const ferry_fold_request *request, size_t items, scan_params *params)
{
    size_t src_bytes = ferry_type_bytes(request->type),
           dst_bytes = ferry_type_bytes(request->dst_type);
    size_t output_bytes = items * params->item_chunks * CHUNK;
    size_t scratch_count = SCAN_FAN + items * SCAN_ROUNDS(src_bytes, dst_bytes);
    params->input_offset =
        (uint32_t)ferry_round_up(scratch_count * ferry_max(dst_bytes, 4), LINE_BYTES);
    params->output_offset =
        params->input_offset + (src_bytes == dst_bytes ? 0 : (uint32_t)output_bytes);
    return params->output_offset + output_bytes;
}

static ferry_status make_plan(ferry_queue *queue, const ferry_fold_request *request,
                              scan_plan *plan)
{
    scan_params *params = &plan->params;
    ferry_pass *pass = &plan->pass;
    *params = (scan_params){.count = request->count,
                            .exclusive = request->exclusive,
                            .item_chunks =
                                request->type == request->dst_type ? ITEM_CHUNKS : WIDENING_CHUNKS};
    *pass = (ferry_pass){
        .ranges = {request->dst, request->src}, .range_count = 3, FERRY_PARAMS(*params)};
    FERRY_TRY(ferry_fold_variant(queue, "scan/gpu", request, &pass->kernel));
    pass->items = ferry_fitting_items(pass->kernel, ITEMS);
    while ((pass->local_bytes = lay_out_tile(request, pass->items, params)) >
               ferry_local_room(pass->kernel) &&
           (params->item_chunks > 1 || pass->items > SCAN_FAN)) {
        if (params->item_chunks > 1)
            params->item_chunks -= 2;
        else
            pass->items /= 2;
    }

    size_t elem = ferry_type_bytes(request->dst_type),
           tile_bytes = pass->items * params->item_chunks * CHUNK *
                        SCAN_ROUNDS(ferry_type_bytes(request->type), elem);
    if (request->count * elem > tile_bytes && tile_bytes % LINE_BYTES == 0)
        params->lead = (uint32_t)((uintptr_t)request->dst.address % LINE_BYTES / elem);
    pass->groups = ferry_div_up(params->lead + request->count, tile_bytes / elem);
    params->tiles = (uint32_t)pass->groups;
    return FERRY_OK;
}

static ferry_status run_pass(ferry_queue *queue, scan_plan *plan, uint32_t mode, ferry_range shared)
{
    plan->params.mode = mode;
    plan->pass.ranges[2] = shared;
    return ferry_pass_run(queue, &plan->pass);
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
static ferry_status run_without_waiting(ferry_queue *queue, const ferry_fold_request *request,
                                        scan_plan *outer, ferry_range shared)
{
    size_t tiles = outer->pass.groups;
    if (tiles == 1)
        return run_pass(queue, outer, SCAN_ALONE, shared);
    ferry_fold_request totals = {
        shared,      shared,           tiles, request->dst_type, request->dst_type,
        request->op, .exclusive = true};
    scan_plan inner;
    FERRY_TRY(make_plan(queue, &totals, &inner));
    FERRY_TRY(run_pass(queue, outer, SCAN_TOTALS, shared));
    size_t used = ferry_round_up(tiles * ferry_type_bytes(request->dst_type), LINE_BYTES);
    FERRY_TRY(run_without_waiting(queue, &totals, &inner, ferry_range_at(shared, used)));
    return run_pass(queue, outer, SCAN_CARRIES, shared);
}

ferry_status ferry_scan_gpu(ferry_queue *queue, const ferry_fold_request *request)
{
    scan_plan plan;
    ferry_range shared;
    FERRY_TRY(make_plan(queue, request, &plan));
    size_t tiles = plan.pass.groups, bytes = shared_bytes(tiles, request->dst_type);
    FERRY_TRY(ferry_scratch_begin(queue, bytes, &shared));
    ferry_status status;
    if (tiles > 1 && queue->device->traits->groups_may_wait &&
        queue->device->info->lanes == SCAN_FAN) {
        status = ferry_fill_range(queue, shared, &(char){0}, 1, bytes);
        if (status == FERRY_OK)
            status = run_pass(queue, &plan, SCAN_SIGNALS, shared);
    } else {
        status = run_without_waiting(queue, request, &plan, shared);
    }
    return ferry_scratch_end(queue, status);
}
