/* The transposes are permutations of three axes. */
#include "ops/permute/permute.h"

/* Widens a matrix's array to the whole batch, and gives the stride. */
static ferry_status span_batch(ferry_array *side, size_t count, size_t *stride)
{
    ferry_rows matrix = side->rows, all;
    if (*stride == 0 && count > 1)
        FERRY_TRY(ferry_multiply(side->what, matrix.rows, matrix.pitch, stride));
    if (count == 1)
        return FERRY_OK;
    if (*stride < matrix.extent)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s has a stride of %zu bytes, less than its matrix of %zu.", side->what,
                          *stride, matrix.extent);
    FERRY_TRY(ferry_rows_describe(side->what, matrix.address, count, matrix.extent, *stride, &all));
    side->rows = ferry_one_row(matrix.address, all.extent);
    return FERRY_OK;
}

ferry_status ferry_transpose_batched(ferry_queue *queue, const ferry_transpose_desc *desc,
                                     const ferry_batch_desc *batch)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_REQUIRE_DESC(batch);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_elem_bytes("ferry_transpose: elem_bytes", desc->elem_bytes));
    ferry_array sides[2];
    FERRY_TRY(ferry_matrix_describe("ferry_transpose: dst", desc->dst, desc->cols, desc->rows,
                                    desc->elem_bytes, desc->dst_pitch, 1, &sides[0]));
    FERRY_TRY(ferry_matrix_describe("ferry_transpose: src", desc->src, desc->rows, desc->cols,
                                    desc->elem_bytes, desc->src_pitch, 1, &sides[1]));
    if (sides[0].rows.extent == 0 || batch->count == 0)
        return FERRY_OK;

    int64_t elem = (int64_t)desc->elem_bytes;
    ferry_layout layout = {.run_bytes = desc->elem_bytes,
                           .dims = 3,
                           .axes = {{desc->rows, elem, (int64_t)sides[1].rows.pitch},
                                    {desc->cols, (int64_t)sides[0].rows.pitch, elem}}};
    size_t dst_stride = batch->dst_stride, src_stride = batch->src_stride;
    FERRY_TRY(span_batch(&sides[0], batch->count, &dst_stride));
    FERRY_TRY(span_batch(&sides[1], batch->count, &src_stride));
    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    layout.axes[2] = (permute_axis){batch->count, (int64_t)dst_stride, (int64_t)src_stride};
    layout.dst = sides[0].range;
    layout.src = sides[1].range;
    layout.src_extent = sides[1].rows.extent;
    return ferry_arrays_release(sides, 2, ferry_permute_run(queue, &layout));
}

ferry_status ferry_transpose(ferry_queue *queue, const ferry_transpose_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    return ferry_transpose_batched(queue, desc, &(ferry_batch_desc){.count = 1});
}
