#include "reduce.h"

enum { CUT_ITEMS = 64, ITEM_STEP = 32 };

segment_shape ferry_segments_cut(const ferry_fold_request *request, size_t steps, size_t place)
{
    segment_shape shape = {.elements = request->count,
                           .segments = request->segments,
                           .length = request->length,
                           .tile_steps = steps,
                           .offset_bytes = (uint32_t)ferry_type_bytes(request->offset_type),
                           .offsets_are_signed =
                               ferry_type_kind(request->offset_type) == FERRY_KIND_SIGNED,
                           .is_exclusive = request->is_exclusive,
                           .place_bits = (uint32_t)ferry_log2(place)};
    size_t tiles, places = shape.elements / place, length = ferry_div_up(shape.length, place);
    if (shape.offset_bytes) {
        tiles = ferry_div_up(ferry_add_sat(places, shape.segments), steps);
    } else if (length < steps) {
        shape.tile_rows = ferry_min(steps / (length + 1), shape.segments);
        tiles = ferry_div_up(shape.segments, shape.tile_rows);
    } else {
        shape.tile_steps =
            steps > 2 * TILE_ALIGN ? ferry_round_down(steps - 1, 2 * TILE_ALIGN) : steps - 1;
        tiles = ferry_div_up(places, shape.tile_steps);
    }
    shape.tiles = (uint32_t)ferry_min(tiles, UINT32_MAX);
    return shape;
}

ferry_status ferry_segments_locate(ferry_queue *queue, const ferry_fold_request *request,
                                   const segment_shape *shape, ferry_range cuts, ferry_pass *pass)
{
    pass->ranges[1] = request->values.arrays[1].range;
    pass->ranges[2] = cuts;
    if (!shape->offset_bytes)
        return FERRY_OK;
    ferry_pass search = {.ranges = {cuts, pass->ranges[1]}, .range_count = 2, FERRY_PARAMS(*shape)};
    FERRY_TRY(ferry_variant_get(queue->device, "reduce/cuts", NULL, &search.kernel));
    search.items = ferry_fitting_items(search.kernel, CUT_ITEMS);
    search.groups = shape->tiles / search.items + 1;
    return ferry_pass_run(queue, &search);
}

/* Each item's stretch has room for totals, or for as many segments' ends. */
static void lay_out(const ferry_queue *queue, const ferry_fold_request *request, size_t place,
                    size_t items, segments_params *params, ferry_pass *pass)
{
    size_t bytes = request->total_bytes, stretch = STRETCH_TOTALS(bytes),
           spare = TILE_ALIGN + stretch;
    segment_shape *shape = &params->shape;
    *shape = ferry_segments_cut(request, items * stretch - spare, place);
    if (shape->tile_rows)
        items = ferry_min(
            items,
            ferry_round_up(
                ferry_div_up(shape->tile_rows * (ferry_div_up(shape->length, place) + 1) + spare,
                             stretch),
                ITEM_STEP));
    params->chain =
        ferry_chain_of(queue, shape->tile_rows ? 1 : shape->tiles, request->values.read_bytes);
    params->segments_ahead =
        ferry_mul_sat(params->chain.ahead, shape->segments) / (shape->elements + 1);
    size_t runs = ferry_div_up(items, RUN_ITEMS),
           totals = items + 2 * runs + (size_t)CHAIN_FAN * params->chain.levels + 1;
    params->scratch_offset =
        (uint32_t)ferry_round_up(items * stretch * ferry_max(bytes, 2), FERRY_MAX_OPERATOR_BYTES);
    params->heads_offset = params->scratch_offset + (uint32_t)ferry_round_up(totals * bytes, 4);
    pass->local_bytes = params->heads_offset + 4 * (items + runs + 1);
    pass->items = items;
    pass->groups = shape->tiles;
}

/* A coarse reduction reads a segment's two ends again, which pays from some mean length on: at
 * once where single elements would grow into totals, and late where they are staged as they are. */
static size_t place_for(const ferry_fold_request *request)
{
    const ferry_values *values = &request->values;
    size_t width = ferry_values_width(values);
    size_t vectors = request->total_bytes > values->read_bytes ? 2
                     : values->user.formula                    ? 16
                                                               : 512;
    return !request->is_scan && request->count / request->segments >= vectors * width ? width : 1;
}

ferry_status ferry_fold_segments(ferry_queue *queue, const ferry_fold_request *request)
{
    size_t place = place_for(request);
    segments_params params = {0};
    ferry_pass pass = {.range_count = 4, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_fold_pass(
        queue, "reduce/segments", request,
        FERRY_SETTINGS({"SCANS", .number = request->is_scan}, {"COARSE", .number = place > 1}),
        &pass));
    size_t items = ferry_fitting_items(pass.kernel, SEGMENT_ITEMS);
    size_t least = (TILE_ALIGN + 4) / STRETCH_TOTALS(request->total_bytes) + 2;
    if (items < least)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "these segments need groups of %zu items, and %s allows %zu.", least,
                          queue->device->info->selector, items);
    do {
        lay_out(queue, request, place, items, &params, &pass);
        items /= 2;
    } while (pass.local_bytes > ferry_local_room(pass.kernel) && items >= least);

    ferry_range scratch;
    size_t cuts_bytes = ferry_cuts_bytes(&params.shape);
    params.parts_offset = ferry_chain_bytes(&params.chain, request->total_bytes);
    size_t parts = request->is_scan || params.chain.levels == 0 ? 0 : pass.groups;
    FERRY_TRY(ferry_scratch_begin(
        queue, cuts_bytes + params.parts_offset + parts * request->total_bytes, &scratch));
    pass.ranges[3] = ferry_range_at(scratch, cuts_bytes);
    ferry_status status = ferry_segments_locate(queue, request, &params.shape, scratch, &pass);
    if (status == FERRY_OK)
        status = ferry_chain_run(queue, &pass, &params.chain, request->total_bytes,
                                 request->values.is_in_place);
    params.finishes = true;
    pass.groups = ferry_div_up(parts, pass.items);
    return ferry_scratch_end(queue, status == FERRY_OK ? ferry_pass_run(queue, &pass) : status);
}
