/* Columns. The first pass takes them in chunks, by narrow.c or wide.c. A reduction then folds the
 * chunks' totals; a scan works out what lies above each chunk, and takes the columns again. */
#include "reduce.h"

enum {
    ITEMS = 256,
    MOST_PART_BITS = 5,
    MOST_PART_ROWS = 32,
    LEAST_PART_ROWS = 8,
};

/* Folds the chunks of `p->rows` totals of each column. */
static void plan_totals(const ferry_fold_request *request, const ferry_pass *pass, totals_params *p)
{
    size_t wanted = ferry_div_up(p->rows, LEAST_PART_ROWS), items = pass->items;
    size_t bits =
        ferry_min(ferry_log2(2 * wanted - 1), ferry_min(MOST_PART_BITS, ferry_log2(items)));
    p->part_bits = p->is_scan ? 0 : (uint32_t)bits;
    p->part_rows =
        p->is_scan ? COLUMN_FAN
                   : (uint32_t)ferry_min(ferry_div_up(p->rows, (size_t)1 << bits), MOST_PART_ROWS);
    p->chunks = ferry_div_up(p->rows, (size_t)p->part_rows << p->part_bits);
    p->results = request->segments * p->chunks * p->inner;
    p->stores_totals = p->is_scan || p->chunks > 1;
}

/* Each pass leaves its totals after those that it reads. */
static ferry_status fold_totals(ferry_queue *queue, const ferry_fold_request *request,
                                ferry_column_pass *first, ferry_range totals)
{
    totals_params p = {first->total_rows, request->inner, .is_scan = request->is_scan};
    ferry_pass pass = {.range_count = 2, FERRY_PARAMS(p)};
    FERRY_TRY(ferry_fold_pass(queue, "reduce/totals", request, NULL, &pass));
    ferry_range dst = pass.ranges[0];
    size_t room = ferry_local_room(pass.kernel) / request->total_bytes;
    pass.items = ferry_fitting_items(pass.kernel, (size_t)1 << ferry_log2(ferry_min(room, ITEMS)));
    pass.local_bytes = pass.items * request->total_bytes;
    for (size_t at = 0; p.rows > 1; p.rows = p.chunks) {
        plan_totals(request, &pass, &p);
        if (request->is_scan)
            first->shape->level_starts[first->shape->levels++] = at;
        pass.ranges[1] = ferry_range_at(totals, at * request->total_bytes);
        at += request->segments * p.rows * p.inner;
        pass.ranges[0] = p.stores_totals ? ferry_range_at(totals, at * request->total_bytes) : dst;
        pass.groups = ferry_div_up(p.results, pass.items >> p.part_bits);
        FERRY_TRY(ferry_pass_run(queue, &pass));
    }
    return FERRY_OK;
}

static ferry_status run_in_chunks(ferry_queue *queue, const ferry_fold_request *request,
                                  ferry_column_pass *first, ferry_range totals)
{
    ferry_pass pass = first->pass;
    pass.ranges[0] = first->pass.ranges[1] = totals;
    pass.local_bytes = first->totals_local_bytes;
    first->shape->stores_totals = true;
    FERRY_TRY(ferry_pass_run(queue, &pass));
    FERRY_TRY(fold_totals(queue, request, first, totals));
    first->shape->stores_totals = false;
    return request->is_scan ? ferry_pass_run(queue, &first->pass) : FERRY_OK;
}

ferry_status ferry_fold_columns(ferry_queue *queue, const ferry_fold_request *request)
{
    columns_shape shape = {request->segments, request->length, request->inner,
                           .is_exclusive = request->is_exclusive};
    narrow_params narrow = {.shape = shape};
    columns_params wide = {.shape = shape};
    ferry_column_pass first = {.pass.range_count = 2};
    FERRY_TRY(ferry_plan_narrow_columns(queue, request, &narrow, &first));
    if (!first.shape)
        FERRY_TRY(ferry_plan_wide_columns(queue, request, &wide, &first));
    if (first.total_rows == 1)
        return ferry_pass_run(queue, &first.pass);

    size_t rows = 1;
    for (size_t left = first.total_rows; left > 1; left = ferry_div_up(left, COLUMN_FAN))
        rows += left;
    ferry_range totals;
    FERRY_TRY(ferry_scratch_begin(
        queue, ferry_mul_sat(rows * request->segments * request->inner, request->total_bytes),
        &totals));
    return ferry_scratch_end(queue, run_in_chunks(queue, request, &first, totals));
}
