#include "lookup.h"

enum {
    /* For a small table; both grow with a large one. */
    ITEMS = 128, /* 0.94 for entries of 9 bytes; 0.58 at 256 */
    TILE_BYTES = 16 << 10,
    TABLE_ITEM_BYTES = 64, /* another item for so many: 0.76 for a table of 16 KiB; 0.69 at 128 */
    TABLE_SHARE = 12,      /* a group moves at least this many times its table's size */
    MOST_ITEMS = 1024,
    TILE_STEP = 128, /* tiles of this many elements keep any alignment that dst and src have */
    LARGE_COUNT = 1 << 23, /* which repays a launch that aligns the rest of src */
    RESERVED_BYTES = 2 * FERRY_LOCAL_ALIGN,
};

static ferry_status run(ferry_queue *queue, const ferry_lookup_request *request)
{
    const ferry_device_info *info = queue->device->info;
    bool is_direct = (request->entry_bytes == 8 || request->entry_bytes == 16) &&
                     (uintptr_t)request->dst.address % request->entry_bytes == 0;
    size_t room = info->local_bytes - RESERVED_BYTES,
           output_bytes = is_direct ? 0 : request->entry_bytes;
    size_t elem_local = 2 * request->index_bytes + output_bytes;
    size_t table_bytes = ferry_round_up(request->entries * request->entry_bytes + LOOKUP_TABLE_TAIL,
                                        FERRY_LOCAL_ALIGN);
    size_t traffic = request->index_bytes + request->entry_bytes;
    bool is_staged = table_bytes + 4 * TILE_STEP * elem_local <= room &&
                     table_bytes <= ferry_max(request->count * traffic, TILE_BYTES);
    table_bytes = is_staged ? table_bytes : 0;

    /* A large table leaves room for few groups, so each has to keep more in flight. */
    size_t items = ferry_min(ferry_round_down(ITEMS + table_bytes / TABLE_ITEM_BYTES, info->lanes),
                             MOST_ITEMS);
    size_t tile =
        ferry_min((TILE_BYTES + table_bytes / 2) / traffic, (room - table_bytes) / elem_local);
    tile = ferry_even_piece(request->count, tile,
                            tile >= 4 * items ? ferry_round_down(4 * items, TILE_STEP) : TILE_STEP);
    size_t tiles = ferry_div_up(request->count, tile);
    size_t group_tiles = ferry_max(TABLE_SHARE * table_bytes / (tile * traffic), 1);
    /* Whole waves of groups, when there are only a few. */
    size_t groups = ferry_round_up(ferry_div_up(tiles, group_tiles), info->compute_units);
    group_tiles = ferry_div_up(tiles, groups);

    lookup_params params = {
        .count = request->count,
        .entries = request->entries,
        .index_bytes = (uint32_t)request->index_bytes,
        .tile_count = (uint32_t)tile,
        .group_tiles = (uint32_t)group_tiles,
        .indices_offset = (uint32_t)(table_bytes + tile * output_bytes),
        .output_offset = (uint32_t)table_bytes,
        .is_direct = is_direct,
    };
    ferry_pass pass = {
        .groups = ferry_div_up(tiles, group_tiles),
        .ranges = {request->dst, request->src, request->table},
        .range_count = 3,
        FERRY_PARAMS(params),
        .local_bytes =
            params.indices_offset + ferry_min(group_tiles, 2) * tile * request->index_bytes,
    };
    FERRY_TRY(ferry_variant_get(
        queue->device, "lookup/gpu",
        FERRY_SETTINGS({"ENTRY", .number = request->entry_bytes}, {"STAGED", .number = is_staged}),
        &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, items);
    return ferry_pass_run(queue, &pass);
}

/* Indices that do not begin on a chunk are staged without fetches, and nothing hides that wait. */
ferry_status ferry_lookup_gpu(ferry_queue *queue, const ferry_lookup_request *request)
{
    ferry_lookup_request head = *request, rest = *request;
    head.count = -(uintptr_t)request->src.address % CHUNK / request->index_bytes;
    if (head.count > 0 && request->count >= LARGE_COUNT) {
        FERRY_TRY(run(queue, &head));
        rest.dst = ferry_range_at(rest.dst, head.count * request->entry_bytes);
        rest.src = ferry_range_at(rest.src, head.count * request->index_bytes);
        rest.count -= head.count;
    }
    return run(queue, &rest);
}
