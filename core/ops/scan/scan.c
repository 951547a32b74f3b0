#include "kernels/scan/params.h"
#include "ops/reduce/reduce.h"

enum {
    ITEMS = 128,
    ITEM_CHUNKS = 15,    /* odd; 0.89 for u32, and 0.83 at 7 */
    DEAR_CHUNKS = 11,    /* odd; where an element takes more instructions */
    WIDENING_CHUNKS = 7, /* odd */
};

static void lay_out(const ferry_queue *queue, const ferry_fold_request *request, size_t chunks,
                    scan_params *params, ferry_pass *pass)
{
    size_t bytes = request->dst_bytes, rounds = SCAN_ROUNDS(request->src_bytes, bytes),
           items = pass->items;
    params->stretch = (uint32_t)(chunks * CHUNK / bytes | !request->values.user.type);
    size_t output_bytes = items * params->stretch * bytes, tile = items * params->stretch * rounds;
    bool may_lead = !ferry_fold_is_rounded(request) && request->count > tile &&
                    output_bytes % FERRY_LINE_BYTES == 0;
    params->lead =
        may_lead ? (uint32_t)((uintptr_t)pass->ranges[0].address % FERRY_LINE_BYTES / bytes) : 0;
    pass->groups = ferry_div_up(params->lead + request->count, tile);
    params->chain = ferry_chain_of(queue, pass->groups, request->values.read_bytes);
    size_t totals = items + ferry_div_up(items, RUN_ITEMS) +
                    (size_t)CHAIN_FAN * params->chain.levels + (rounds > 1 ? items * rounds : 0);
    params->input_offset =
        (uint32_t)ferry_round_up(totals * request->total_bytes, FERRY_LINE_BYTES);
    params->output_offset = params->input_offset + (rounds > 1 ? (uint32_t)output_bytes : 0);
    pass->local_bytes = params->output_offset + output_bytes;
}

static size_t chunks_for(const ferry_fold_request *request)
{
    if (request->src_bytes != request->dst_bytes)
        return WIDENING_CHUNKS;
    return ferry_fold_is_rounded(request) || request->src_bytes != 4 ? DEAR_CHUNKS : ITEM_CHUNKS;
}

static ferry_status scan_rows(ferry_queue *queue, const ferry_fold_request *request)
{
    if (request->segments > 1)
        return ferry_fold_segments(queue, request);
    scan_params params = {.count = request->count, .is_exclusive = request->is_exclusive};
    ferry_pass pass = {.range_count = 2, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_fold_pass(queue, "scan/gpu", request, NULL, &pass));
    pass.items = ferry_fitting_items(pass.kernel, ITEMS);
    for (size_t chunks = chunks_for(request);;) {
        lay_out(queue, request, chunks, &params, &pass);
        if (pass.local_bytes <= ferry_local_room(pass.kernel) ||
            (chunks == 1 && pass.items <= RUN_ITEMS))
            break;
        if (chunks > 1)
            chunks -= 2;
        else
            pass.items /= 2;
    }
    size_t bytes = ferry_chain_bytes(&params.chain, request->total_bytes);
    FERRY_TRY(ferry_scratch_begin(queue, bytes, &pass.ranges[1]));
    return ferry_scratch_end(
        queue, ferry_chain_run(queue, &pass, &params.chain, bytes, request->values.is_in_place));
}

ferry_status ferry_scan(ferry_queue *queue, const ferry_scan_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    return ferry_fold(queue, true, desc, scan_rows);
}
