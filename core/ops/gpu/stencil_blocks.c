/* The tiles of stencil.c. */
#include "stencil_plan.h"

static void plan_tiles(ferry_stencil_plan plan, ferry_stencil_tile tile)
{
    bool has_few_rows = plan.kind == FERRY_STENCIL_FEW_ROWS;
    const ferry_stencil_job *job = plan.job;
    stencil_shape *shape = plan.shape;
    size_t elem = ferry_type_bytes(job->type), radius = job->radius, overlap = shape->overlap;
    size_t block_rows = has_few_rows ? 1 : STENCIL_BLOCK_ROWS(elem, radius);
    size_t halo_bytes = 2 * STENCIL_HALO_BYTES(elem, radius);
    size_t halo_rows = has_few_rows ? radius && job->border == FERRY_BORDER_ZERO : 2 * radius;
    /* Shifted, a row reaches into one more chunk; and the first tile has no overlap. */
    size_t row_chunks =
        ferry_max(ferry_div_up(job->cols * elem + overlap * (CHUNK - elem), CHUNK) - overlap, 1);
    size_t tile_bytes = tile.bytes, usual = tile.row_bytes / CHUNK;
    /* An image of few rows gets long tiles, and one of few columns tall ones. */
    size_t most_chunks =
        ferry_max(usual, tile_bytes / CHUNK / (ferry_round_up(job->rows, block_rows) + halo_rows)) -
        overlap;
    size_t own_chunks = row_chunks <= most_chunks * 3 / 2
                            ? row_chunks
                            : ferry_even_piece(row_chunks, most_chunks, overlap ? 1 : 8);
    size_t chunks = own_chunks + overlap;
    size_t row_share = ferry_max(chunks * CHUNK, (chunks * CHUNK + halo_bytes) * 3 / 4);
    size_t rows =
        has_few_rows ? job->rows : ferry_even_piece(job->rows, tile_bytes / row_share, block_rows);

    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)(chunks * CHUNK / elem);
    shape->tiles_across = (uint32_t)ferry_div_up(row_chunks, own_chunks);
    shape->local_pitch = (uint32_t)(chunks * CHUNK + halo_bytes);
    size_t bytes = (rows + halo_rows) * shape->local_pitch;
    if (ferry_stencil_dst_skews(job) % CHUNK != 0 && !overlap) {
        shape->output_offset = (uint32_t)bytes;
        shape->output_pitch = (uint32_t)(chunks * CHUNK);
        bytes += rows * shape->output_pitch;
    }
    ferry_finish_stencil_plan(plan, bytes, has_few_rows ? rows + 2 * radius : 0);
}

static bool fit_tiles(ferry_stencil_plan plan, ferry_stencil_tile tile)
{
    for (; tile.bytes > 0; tile.bytes = tile.bytes * 3 / 4) {
        plan_tiles(plan, tile);
        if (plan.launch->local_bytes <= ferry_builtin_local_room(plan.launch->kernel))
            return true;
    }
    return false;
}

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan)
{
    const ferry_stencil_tuning *tuning = &ferry_gpu_tuning.stencil;
    const ferry_stencil_job *job = plan.job;
    ferry_builtin_launch *launch = plan.launch;
    FERRY_TRY(ferry_builtin_get(plan.device, &launch->kernel,
                                "stencil TYPE=%d RADIUS=%u FEW_ROWS=%d", job->type, job->radius,
                                plan.kind == FERRY_STENCIL_FEW_ROWS));
    ferry_stencil_tile tile = job->radius <= tuning->light_radius ? tuning->light : tuning->heavy;
    if (ferry_type_bytes(job->type) < sizeof(float))
        tile = tuning->small;
    launch->items = ferry_builtin_items(launch->kernel, tile.items);
    plan.shape->overlap =
        plan.device->traits->lanes_exchange && ferry_stencil_dst_skews(job) % CHUNK != 0;
    while (!fit_tiles(plan, tile) && tile.row_bytes > 2 * CHUNK)
        tile.row_bytes /= 2;
    return FERRY_OK;
}
