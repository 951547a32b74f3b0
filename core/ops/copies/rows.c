/* Rows that move within a device. */
#include "copies.h"

static ferry_status move_on_cpu(ferry_queue *queue, ferry_range dst, size_t dst_pitch,
                                ferry_range src, size_t src_pitch, const ferry_rows *shape)
{
    size_t share = ferry_cpu_share(queue, shape->rows * shape->row_bytes, FERRY_CPU_PIECE_BYTES);
    cpu_move_rows_params params = {
        .rows = shape->rows,
        .row_bytes = shape->row_bytes,
        .dst_pitch = dst_pitch,
        .src_pitch = src_pitch,
        .tile_rows = ferry_div_up(share, shape->row_bytes),
        .tile_bytes = ferry_even_piece(shape->row_bytes, share, 1),
    };
    ferry_pass pass = {
        .groups = ferry_div_up(params.rows, params.tile_rows) *
                  ferry_div_up(params.row_bytes, params.tile_bytes),
        .items = 1,
        .ranges = {dst, src},
        .range_count = 2,
        FERRY_PARAMS(params),
    };
    FERRY_TRY(ferry_variant_get(queue->device, "copies/cpu_rows", NULL, &pass.kernel));
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_move_rows(ferry_queue *queue, ferry_range dst, size_t dst_pitch, ferry_range src,
                             size_t src_pitch, const ferry_rows *shape)
{
    if (ferry_takes_cpu_form(queue))
        return move_on_cpu(queue, dst, dst_pitch, src, src_pitch, shape);
    size_t all =
        (uintptr_t)dst.address | (uintptr_t)src.address | dst_pitch | src_pitch | shape->row_bytes;
    size_t unit = all % 16 == 0 ? 16 : all % 4 == 0 ? 4 : 1;
    move_rows_params params = {shape->rows, shape->row_bytes / unit, dst_pitch, src_pitch,
                               MOVE_STEPS};
    ferry_pass pass = {.ranges = {dst, src}, .range_count = 2, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "copies/rows",
                                FERRY_SETTINGS({"UNIT", .number = unit}), &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, MOVE_ITEMS);
    pass.groups = ferry_div_up(params.rows * params.row_units, pass.items * params.steps);
    return ferry_pass_run(queue, &pass);
}
