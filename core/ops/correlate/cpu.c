#include "correlate.h"

/* A band's rows stay in the first cache, and a tile in the second. */
enum { BAND_BYTES = 4 << 10, TILE_BYTES = 256 << 10 };

/* Returns the local memory that a tile in each plane of the window and a band's sums need. */
static size_t plan_tiles(const ferry_stencil_request *request, size_t room,
                         cpu_stencil_params *params)
{
    size_t sum_bytes = ferry_sum_bytes(request), planes = ferry_taps(request, AXIS_Z);
    size_t halo_rows = 2 * request->radius[AXIS_Y];
    size_t halo_cols = 2 * request->radius[AXIS_X] * request->channels;
    size_t sums = ferry_min(TILE_BYTES, room) / sum_bytes / planes;
    size_t band = ferry_min(BAND_BYTES / sum_bytes + halo_cols, sums / (2 * halo_rows + 4));
    size_t cols = ferry_even_piece(params->cols, band - ferry_min(band, halo_cols), 1);
    size_t width = cols + halo_cols, band_rows = ferry_max(band / width, 1);
    size_t most_rows = sums / width - ferry_min(sums / width, band_rows + halo_rows);
    size_t rows = ferry_even_piece(params->rows, most_rows, 1);
    /* A group stages a window's worth of planes before its first, and takes several small ones. */
    size_t least_planes =
        ferry_max(8 * (planes - 1), FERRY_CPU_PIECE_BYTES / (rows * cols * sum_bytes));
    params->tile_planes = (uint32_t)ferry_even_piece(params->planes, least_planes, 1);
    params->tile_rows = (uint32_t)rows;
    params->tile_cols = (uint32_t)cols;
    params->band_rows = (uint32_t)band_rows;
    return (band_rows + planes * (rows + halo_rows)) * width * sum_bytes;
}

ferry_status ferry_correlate_cpu(ferry_queue *queue, const ferry_stencil_request *request)
{
    cpu_stencil_params params = {request->planes,
                                 request->rows,
                                 request->cols,
                                 request->dst_pitch,
                                 request->src_pitch,
                                 request->dst_plane_pitch,
                                 request->src_plane_pitch,
                                 request->cols / request->channels,
                                 .radius_z = (uint32_t)request->radius[AXIS_Z],
                                 .radius_y = (uint32_t)request->radius[AXIS_Y],
                                 .radius_x = (uint32_t)request->radius[AXIS_X],
                                 .channels = (uint32_t)request->channels,
                                 .border = request->border,
                                 .skips_zeros = request->skips_zeros};
    ferry_pass pass = {
        .items = 1, .ranges = {request->dst, request->src}, .range_count = 3, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(
        queue->device, "correlate/cpu",
        FERRY_SETTINGS({"TYPE", .type = request->type}, {"DST", .type = request->dst_type}),
        &pass.kernel));
    pass.local_bytes = plan_tiles(request, ferry_local_room(pass.kernel), &params);
    pass.groups = ferry_div_up(params.planes, params.tile_planes) *
                  ferry_div_up(params.rows, params.tile_rows) *
                  ferry_div_up(params.cols, params.tile_cols);
    bool fit = ferry_weight_count(request) <= STENCIL_FEW_WEIGHTS;
    return ferry_run_with_weights(queue, &pass, request, fit ? params.weights : NULL);
}
