#include "reduce.h"

enum {
    ITEM_STEP = 32,
    CUT_ITEMS = 64,
    /* A stretch is an odd number of chunks, which spreads the items over the banks. */
    CHUNKS = 7,
    SCAN_CHUNKS = 11, /* of dst */
    /* Below this mean length, a running total for each element costs less than loose ends. */
    SINGLE_LENGTH = 16,
    /* From this mean length on, in vectors, reading the ends again costs less than keeping all. */
    LONG_VECTORS = 16,
};

/* What an item takes. */
typedef struct stretch {
    size_t chunk_elems, chunks;
    bool keeps; /* its elements, and not only the chunks' totals */
} stretch;

segment_shape ferry_segments_cut(const ferry_fold_request *request, size_t steps)
{
    segment_shape shape = {.elements = request->count,
                           .segments = request->segments,
                           .length = request->length,
                           .tile_steps = steps,
                           .offset_bytes = (uint32_t)ferry_type_bytes(request->offset_type),
                           .offsets_are_signed =
                               ferry_type_kind(request->offset_type) == FERRY_KIND_SIGNED,
                           .is_exclusive = request->is_exclusive};
    size_t tiles, length = shape.length;
    if (shape.offset_bytes) {
        tiles = ferry_div_up(ferry_add_sat(shape.elements, shape.segments), steps);
    } else if (length < steps) {
        shape.tile_rows = ferry_min(steps / (length + 1), shape.segments);
        tiles = ferry_div_up(shape.segments, shape.tile_rows);
    } else {
        shape.tile_steps =
            steps > 2 * TILE_ALIGN ? ferry_round_down(steps - 1, 2 * TILE_ALIGN) : steps - 1;
        tiles = ferry_div_up(shape.elements, shape.tile_steps);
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
    ferry_pass search = {
        .ranges = {cuts, pass->ranges[1], pass->ranges[3]}, .range_count = 3, FERRY_PARAMS(*shape)};
    FERRY_TRY(ferry_variant_get(queue->device, "reduce/cuts", NULL, &search.kernel));
    search.items = ferry_fitting_items(search.kernel, CUT_ITEMS);
    search.groups = shape->tiles / search.items + 1;
    return ferry_pass_run(queue, &search);
}

static stretch choose_stretch(const ferry_fold_request *request)
{
    const ferry_user_code *user = &request->values.user;
    size_t mean = request->count / request->segments, width = ferry_values_width(&request->values);
    size_t totals = ferry_min(CHUNKS * CHUNK / request->total_bytes | 1, 31);
    if (request->is_scan ? request->op == FERRY_OP_CUSTOM : !user->type || mean < SINGLE_LENGTH)
        return (stretch){1, totals, true};
    if (request->is_scan)
        return (stretch){CHUNK / request->dst_bytes, SCAN_CHUNKS, true};
    if (mean >= width * LONG_VECTORS)
        return (stretch){width, totals, false};
    return (stretch){CHUNK / request->src_bytes, CHUNKS, true};
}

static void lay_out(const ferry_queue *queue, const ferry_fold_request *request, stretch own,
                    size_t items, segments_params *params, ferry_pass *pass)
{
    size_t elems = own.chunks * own.chunk_elems, src_bytes = request->src_bytes;
    segment_shape *shape = &params->shape;
    *shape = ferry_segments_cut(request, items * elems - TILE_ALIGN);
    if (shape->tile_rows) {
        size_t steps = shape->tile_rows * (shape->length + 1) + TILE_ALIGN;
        items = ferry_min(items, ferry_round_up(ferry_div_up(steps, elems), ITEM_STEP));
    }
    params->stretch = (uint32_t)elems;
    params->chain =
        ferry_chain_of(queue, shape->tile_rows ? 1 : shape->tiles, request->values.read_bytes);
    params->segments_ahead =
        ferry_mul_sat(params->chain.ahead, shape->segments) / (shape->elements + 1);

    /* A reduction's ends have 2 bytes, and take the room of their steps. */
    size_t places = items * elems, input = (places + elems) * src_bytes + CHUNK, output = 0;
    if (!request->is_scan && src_bytes == 1)
        input += shape->offset_bytes ? places : shape->tile_rows + 1;
    if (request->is_scan && request->dst_bytes != src_bytes)
        output = places * request->dst_bytes;
    else if (!request->is_scan && (own.chunk_elems > 1 || request->total_bytes != src_bytes))
        output = items * own.chunks * request->total_bytes;
    input = ferry_round_up(own.keeps ? input : 0, FERRY_MAX_OPERATOR_BYTES);
    size_t runs = ferry_div_up(items, RUN_ITEMS),
           totals = (RUN_ITEMS + 2) * runs + (size_t)CHAIN_FAN * params->chain.levels + 1;
    params->output_offset = output ? (uint32_t)input : 0;
    params->scratch_offset = (uint32_t)ferry_round_up(input + output, FERRY_MAX_OPERATOR_BYTES);
    params->heads_offset =
        params->scratch_offset + (uint32_t)ferry_round_up(totals * request->total_bytes, 4);
    params->head_words =
        (uint32_t)(runs + 1 + (request->is_scan ? ferry_div_up(places, 32) : items));
    pass->local_bytes = params->heads_offset + sizeof(uint32_t) * params->head_words;
    pass->items = items;
    pass->groups = shape->tiles;
}

ferry_status ferry_fold_segments(ferry_queue *queue, const ferry_fold_request *request)
{
    segments_params params = {0};
    ferry_pass pass = {.range_count = 4, FERRY_PARAMS(params)};
    stretch own = choose_stretch(request);
    FERRY_TRY(request->is_scan
                  ? ferry_fold_pass(queue, "scan/segments", request, NULL, &pass)
                  : ferry_fold_pass(queue, "reduce/segments", request,
                                    FERRY_SETTINGS({"CHUNK_ELEMS", .number = own.chunk_elems},
                                                   {"STRETCH", .number = own.chunks},
                                                   {"KEEPS", .number = own.keeps}),
                                    &pass));
    size_t items = ferry_fitting_items(pass.kernel, SEGMENT_ITEMS);
    size_t least = (TILE_ALIGN + 4) / (own.chunks * own.chunk_elems) + 2;
    if (items < least)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "these segments need groups of %zu items, and %s allows %zu.", least,
                          queue->device->info->selector, items);
    do {
        lay_out(queue, request, own, items, &params, &pass);
        items /= 2;
    } while (pass.local_bytes > ferry_local_room(pass.kernel) && items >= least);

    ferry_range scratch;
    size_t cuts_bytes = ferry_cuts_bytes(&params.shape);
    params.parts_offset = ferry_chain_bytes(&params.chain, request->total_bytes);
    params.shape.signal_chunks = cuts_bytes ? params.parts_offset / CHUNK : 0;
    size_t parts = request->is_scan || params.chain.levels == 0 ? 0 : pass.groups;
    FERRY_TRY(ferry_scratch_begin(
        queue, cuts_bytes + params.parts_offset + parts * request->total_bytes, &scratch));
    pass.ranges[3] = ferry_range_at(scratch, cuts_bytes);
    ferry_status status = ferry_segments_locate(queue, request, &params.shape, scratch, &pass);
    if (status == FERRY_OK)
        status = ferry_chain_run(queue, &pass, &params.chain, cuts_bytes ? 0 : params.parts_offset,
                                 request->values.is_in_place);
    params.finishes = true;
    pass.groups = ferry_div_up(parts, pass.items);
    return ferry_scratch_end(queue, status == FERRY_OK ? ferry_pass_run(queue, &pass) : status);
}
