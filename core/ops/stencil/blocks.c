/* The tiles of the kernel that computes blocks. */
#include "stencil.h"

typedef struct tile_sizes {
    size_t items, bytes, row_bytes;
} tile_sizes;

/* Heavy floats need more to do for each item: 0.82 for odd f32 of radius 3; 0.79 at 16 KiB. */
static const tile_sizes light_floats = {256, 16 << 10, 1024}, heavy_floats = {128, 32 << 10, 512},
                        integers = {128, 16 << 10, 512};

static void plan_tiles(ferry_stencil_plan plan, tile_sizes tile)
{
    bool has_few_rows = plan.kind == FERRY_STENCIL_FEW_ROWS;
    const ferry_stencil_request *request = plan.request;
    stencil_shape *shape = plan.shape;
    size_t elem = ferry_type_bytes(request->type), radius = request->radius,
           overlap = shape->overlap;
    size_t block_rows = has_few_rows ? 1 : STENCIL_BLOCK_ROWS(elem, radius);
    size_t halo_bytes = 2 * STENCIL_HALO_BYTES(elem, radius);
    size_t halo_rows = STENCIL_HALO_ROWS(has_few_rows, radius, request->border);
    /* Shifted, a row reaches into one more chunk; and the first tile has no overlap. */
    size_t row_chunks = ferry_max(
        ferry_div_up(request->cols * elem + overlap * (CHUNK - elem), CHUNK) - overlap, 1);
    size_t tile_bytes = tile.bytes, usual = tile.row_bytes / CHUNK;
    /* An image of few rows gets long tiles, and one of few columns tall ones. */
    size_t most_chunks =
        ferry_max(usual,
                  tile_bytes / CHUNK / (ferry_round_up(request->rows, block_rows) + halo_rows)) -
        overlap;
    size_t own_chunks = row_chunks <= most_chunks * 3 / 2
                            ? row_chunks
                            : ferry_even_piece(row_chunks, most_chunks, overlap ? 1 : 8);
    size_t chunks = own_chunks + overlap;
    size_t row_share = ferry_max(chunks * CHUNK, (chunks * CHUNK + halo_bytes) * 3 / 4);
    size_t rows = has_few_rows
                      ? request->rows
                      : ferry_even_piece(request->rows, tile_bytes / row_share, block_rows);

    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)(chunks * CHUNK / elem);
    shape->tiles_across = (uint32_t)ferry_div_up(row_chunks, own_chunks);
    shape->local_pitch = (uint32_t)(chunks * CHUNK + halo_bytes);
    size_t bytes = (rows + halo_rows) * shape->local_pitch;
    if (ferry_stencil_dst_skews(request) % CHUNK != 0 && !overlap) {
        shape->output_offset = (uint32_t)bytes;
        shape->output_pitch = (uint32_t)(chunks * CHUNK);
        bytes += rows * shape->output_pitch;
    }
    ferry_finish_stencil_plan(plan, bytes, has_few_rows ? rows + 2 * radius : 0);
}

static bool fit_tiles(ferry_stencil_plan plan, tile_sizes tile)
{
    for (; tile.bytes > 0; tile.bytes = tile.bytes * 3 / 4) {
        plan_tiles(plan, tile);
        if (plan.pass->local_bytes <= ferry_local_room(plan.pass->kernel))
            return true;
    }
    return false;
}

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan)
{
    const ferry_stencil_request *request = plan.request;
    ferry_pass *pass = plan.pass;
    FERRY_TRY(ferry_variant_get(
        plan.device, "stencil/blocks",
        FERRY_SETTINGS({"TYPE", .type = request->type}, {"RADIUS", .number = request->radius},
                       {"FEW_ROWS", .number = plan.kind == FERRY_STENCIL_FEW_ROWS}),
        &pass->kernel));
    tile_sizes tile = request->radius <= STENCIL_LIGHT_RADIUS ? light_floats : heavy_floats;
    if (ferry_type_bytes(request->type) < sizeof(float))
        tile = integers;
    pass->items = ferry_fitting_items(pass->kernel, tile.items);
    plan.shape->overlap =
        plan.device->info->lanes >= 32 && ferry_stencil_dst_skews(request) % CHUNK != 0;
    while (!fit_tiles(plan, tile) && tile.row_bytes > 2 * CHUNK)
        tile.row_bytes /= 2;
    return FERRY_OK;
}
