#include <string.h>

#include "ops/copies/copies.h"
#include "stencil.h"

/* A band's rows stay in the first cache, and a tile in the second. */
enum { BAND_BYTES = 4 << 10, TILE_BYTES = 256 << 10 };

/* Returns the local memory that a tile and a band's sums need. */
static size_t plan_tiles(const ferry_stencil_request *request, size_t room,
                         cpu_stencil_params *params)
{
    size_t sum_bytes = STENCIL_SUM_BYTES(ferry_type_bytes(request->type));
    size_t halo = 2 * (size_t)request->radius, sums = ferry_min(TILE_BYTES, room) / sum_bytes;
    size_t band = ferry_min(BAND_BYTES / sum_bytes, sums / (2 * halo + 4));
    size_t cols = ferry_even_piece(params->cols, band, 1), width = cols + halo;
    size_t band_rows = ferry_max(band / width, 1);
    size_t rows = ferry_even_piece(params->rows, sums / width - band_rows - halo, 1);
    params->tile_rows = (uint32_t)rows;
    params->tile_cols = (uint32_t)cols;
    params->band_rows = (uint32_t)band_rows;
    return (band_rows + rows + halo) * width * sum_bytes;
}

ferry_status ferry_stencil_cpu(ferry_queue *queue, const ferry_stencil_request *request)
{
    cpu_stencil_params params = {request->rows,
                                 request->cols,
                                 request->dst_pitch,
                                 request->src_pitch,
                                 .border = request->border,
                                 .tap_step = 1};
    ferry_pass pass = {
        .items = 1, .ranges = {request->dst, request->src}, .range_count = 3, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(
        queue->device, "stencil/cpu",
        FERRY_SETTINGS({"TYPE", .type = request->type}, {"RADIUS", .number = request->radius}),
        &pass.kernel));
    pass.local_bytes = plan_tiles(request, ferry_local_room(pass.kernel), &params);
    pass.groups =
        ferry_div_up(params.rows, params.tile_rows) * ferry_div_up(params.cols, params.tile_cols);
    if (request->radius > STENCIL_SMALL_RADIUS)
        return ferry_run_with_upload(queue, &pass, request->weights, request->weights_bytes);
    memcpy(params.weights, request->weights, request->weights_bytes);
    return ferry_pass_run(queue, &pass);
}
