/* Plans the kernel that stages whole rows of columns. */
#include "reduce.h"

enum {
    ITEMS = 256, /* half as many where results are wider, and so the tile has fewer elements */
    TILE_BYTES = 32 << 10,
    LEAST_PART_ROWS = 8,
    MOST_PART_ROWS = 128, /* a float sum's bound allows no more */
    BANK_BYTES = 4,
    /* Items in global memory would waste much of each line on shorter rows. A scan's would also
     * read only 1 or 2 bytes each, if the rows have an odd number of those. */
    NARROW_BYTES = 128,
    SCANNED_BYTES = 512,
    ODD_COLUMNS = 256,
    FOLDED_COLUMN_BYTES = 4096, /* from here on, a reduction takes narrow rows together */
};

static size_t bytes_for_each(const ferry_fold_request *request)
{
    bool has_output = request->is_scan && request->dst_bytes != request->src_bytes;
    return request->src_bytes + has_output * request->dst_bytes;
}

static bool is_wanted(const ferry_fold_request *request)
{
    size_t row_bytes = request->inner * request->src_bytes;
    if (request->is_scan)
        return row_bytes < SCANNED_BYTES ||
               (request->src_bytes < BANK_BYTES && request->inner <= ODD_COLUMNS) ||
               request->length * request->inner * bytes_for_each(request) <= TILE_BYTES;
    return row_bytes < NARROW_BYTES && (request->op == FERRY_OP_CUSTOM ||
                                        request->length * request->src_bytes < FOLDED_COLUMN_BYTES);
}

/* Each item gets a part of a column, if they are few. More parts also keep neighbouring items from
 * batches that lie in the same banks, and an odd height spreads the parts themselves. */
static void cut_parts(const ferry_fold_request *request, size_t items, narrow_params *p)
{
    size_t rows = p->shape.chunk_rows, row_bytes = request->inner * request->src_bytes;
    size_t sharing =
        ferry_low_bit(rows * row_bytes | FERRY_LINE_BYTES) / ferry_max(row_bytes, BANK_BYTES);
    size_t parts = ferry_max(items / (p->tile_batches * request->inner), sharing / 2);
    parts = ferry_max(ferry_min(parts, rows / LEAST_PART_ROWS), ferry_div_up(rows, MOST_PART_ROWS));
    p->part_rows = (uint32_t)ferry_div_up(rows, parts) | 1;
    p->parts = (uint32_t)ferry_div_up(rows, p->part_rows);
    p->runs = (uint32_t)ferry_div_up(p->parts, RUN_ITEMS);
}

/* Returns the local memory that a tile of so many rows takes. */
static size_t lay_out(const ferry_fold_request *request, size_t rows, size_t items,
                      narrow_params *p)
{
    size_t batches = ferry_max(rows / request->length, 1), columns = batches * request->inner;
    /* The items take whole turns. */
    if (columns > items)
        batches = ferry_max(ferry_round_down(columns, items) / request->inner, 1);
    p->tile_batches = (uint32_t)ferry_min(batches, request->segments);
    p->shape.chunk_rows = ferry_even_piece(request->length, rows, 1);
    p->shape.chunks = ferry_div_up(request->length, p->shape.chunk_rows);
    cut_parts(request, items, p);

    size_t places = p->tile_batches * p->shape.chunk_rows * request->inner + 2 * TILE_ALIGN;
    size_t input = ferry_round_up(places * request->src_bytes, FERRY_MAX_OPERATOR_BYTES);
    size_t output = places * (bytes_for_each(request) - request->src_bytes);
    size_t total_rows = p->parts > 1 ? (size_t)p->tile_batches * (p->parts + p->runs) : 0;
    for (size_t left = p->shape.chunks; request->is_scan && left > 1; total_rows++)
        left = ferry_div_up(left, COLUMN_FAN);
    size_t used = ferry_round_up(input + total_rows * request->inner * request->total_bytes,
                                 FERRY_MAX_OPERATOR_BYTES);
    p->parts_offset = (uint32_t)input;
    p->output_offset = output ? (uint32_t)used : 0;
    return used + output;
}

ferry_status ferry_plan_narrow_columns(ferry_queue *queue, const ferry_fold_request *request,
                                       narrow_params *p, ferry_column_pass *first)
{
    if (ferry_takes_cpu_form(queue) || !is_wanted(request))
        return FERRY_OK;
    ferry_pass *pass = &first->pass;
    FERRY_TRY(ferry_fold_pass(queue, "reduce/narrow", request,
                              FERRY_SETTINGS({"SCANS", .number = request->is_scan}), pass));
    pass->items = ferry_fitting_items(
        pass->kernel, bytes_for_each(request) > request->src_bytes ? ITEMS / 2 : ITEMS);
    size_t rows = TILE_BYTES / (request->inner * bytes_for_each(request));
    while (rows > 0 && lay_out(request, rows, pass->items, p) > ferry_local_room(pass->kernel))
        rows = rows * 3 / 4;
    if (rows == 0 || p->shape.chunks > MOST_CHUNKS)
        return FERRY_OK;
    pass->local_bytes = lay_out(request, rows, pass->items, p);
    pass->groups = ferry_div_up(request->segments, p->tile_batches) * p->shape.chunks;
    pass->params = p;
    pass->params_bytes = sizeof *p;
    first->totals_local_bytes = p->output_offset ? p->output_offset : pass->local_bytes;
    first->shape = &p->shape;
    first->total_rows = p->shape.chunks;
    return FERRY_OK;
}
