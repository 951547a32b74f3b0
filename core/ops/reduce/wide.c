/* Plans the kernel whose items go down columns in global memory. */
#include "reduce.h"

enum {
    LEAST_ITEMS = 32,
    CPU_WIDTH = 512,
    CPU_UNIT_ITEMS = 8,
    UNIT_GROUPS = 8,         /* of a reduction, for a GPU's compute unit; more leave more totals */
    UNIT_ITEMS = 4096,       /* enough of a scan for it, */
    LEAST_UNIT_ITEMS = 96,   /* and as little as beats reading the input twice */
    FLIGHT_BYTES = 128,      /* that an item reads at a time, */
    DEEP_FLIGHT_BYTES = 256, /* and where they are few */
    SHORT_ROWS = 64, /* a scan of fewer does better with more items, and half as much for each */
    ITEM_TOTAL_BYTES = 128,
    FOLDED_BYTES = 4096, /* a reduction takes narrow rows together, up to this */
    /* The rows that an item takes one after another. A float sum's bound allows no more. */
    ROUNDED_ROWS = 128,
    EXACT_ROWS = 1024,
    LEAST_ROWS = 32,
    SCANNED_ROWS = 65536,
};

typedef struct column_plan {
    ferry_queue *queue;
    const ferry_fold_request *request;
    columns_params *p;
    ferry_pass *pass;
    bool is_cpu;
    size_t units;
    size_t width; /* WIDTH */
} column_plan;

static size_t depth_for(const column_plan *plan, size_t bytes)
{
    const ferry_values *values = &plan->request->values;
    size_t read =
        ferry_max(ferry_round_up(plan->width * values->read_bytes, 4), values->user.type ? 4 : 32);
    return plan->is_cpu ? 0 : (size_t)1 << ferry_log2(ferry_max(bytes / read, 1));
}

static ferry_status get_kernel(const column_plan *plan, size_t scans, size_t depth)
{
    FERRY_TRY(
        ferry_fold_pass(plan->queue, "reduce/columns", plan->request,
                        FERRY_SETTINGS({"SCANS", .number = scans}, {"WIDTH", .number = plan->width},
                                       {"DEPTH", .number = depth}),
                        plan->pass));
    plan->pass->items = plan->is_cpu ? 1 : ferry_fitting_items(plan->pass->kernel, COLUMN_ITEMS);
    return FERRY_OK;
}

/* So many rows make one that is wide, and begins each vector at the same alignment. */
static size_t rows_in_one(const column_plan *plan)
{
    const ferry_fold_request *request = plan->request;
    size_t aligned = plan->is_cpu ? 1 : plan->width / ferry_low_bit(request->inner | plan->width);
    size_t wide = plan->is_cpu ? ferry_max(plan->width / request->inner, 1)
                               : ferry_div_up(FOLDED_BYTES / request->src_bytes, request->inner);
    size_t most = request->op == FERRY_OP_CUSTOM ? 0 : request->length / LEAST_ROWS;
    if (most == 0 || aligned > most)
        return ferry_max(ferry_min(wide, most), 1);
    return ferry_min(ferry_round_up(wide, aligned), ferry_round_down(most, aligned));
}

/* Its groups all run at once, unless the chunks would be too long. */
static ferry_status plan_reduction(column_plan *plan)
{
    const ferry_fold_request *request = plan->request;
    columns_params *p = plan->p;
    size_t most_width = ferry_min(ferry_values_width(&request->values),
                                  ferry_max(ITEM_TOTAL_BYTES / request->total_bytes, 1));
    plan->width = plan->is_cpu ? CPU_WIDTH : (size_t)1 << ferry_log2(most_width);
    size_t fold = rows_in_one(plan), groups = plan->is_cpu ? CPU_UNIT_ITEMS : UNIT_GROUPS;
    p->shape.rows = request->length / fold;
    p->width = fold * request->inner;
    p->last_width = request->length % fold * request->inner;
    plan->width = plan->is_cpu || plan->width <= p->width ? plan->width : 1;
    FERRY_TRY(get_kernel(plan, 0, depth_for(plan, FLIGHT_BYTES)));
    FERRY_TRY(plan->is_cpu ? FERRY_OK : ferry_pass_resident(plan->pass, &groups));
    size_t lines = request->segments * ferry_div_up(p->width, plan->width);
    size_t chunks = ferry_max(plan->units * groups * plan->pass->items / lines, 1);
    size_t rows = ferry_max(ferry_round_up(ferry_div_up(p->shape.rows, chunks), 8), LEAST_ROWS);
    p->shape.chunk_rows = ferry_even_piece(
        p->shape.rows, ferry_min(rows, ferry_fold_is_rounded(request) ? ROUNDED_ROWS : EXACT_ROWS),
        8);
    return FERRY_OK;
}

/* In place, no two items may have the same column. */
static ferry_status plan_scan(column_plan *plan)
{
    const ferry_fold_request *request = plan->request;
    columns_params *p = plan->p;
    plan->width = plan->is_cpu ? CPU_WIDTH
                               : ferry_min(ferry_max(4 / request->values.widest, 1),
                                           ferry_low_bit(request->inner));
    size_t lines = request->segments * ferry_div_up(request->inner, plan->width);
    size_t least = plan->units * (plan->is_cpu ? 1 : LEAST_UNIT_ITEMS),
           wanted = plan->units * (plan->is_cpu ? CPU_UNIT_ITEMS : UNIT_ITEMS);
    bool is_deep = lines >= least && lines < wanted / 8 &&
                   plan->queue->device->variants->class == FERRY_CLASS_NVIDIA;
    size_t depth = depth_for(plan, is_deep                        ? DEEP_FLIGHT_BYTES
                                   : request->length < SHORT_ROWS ? FLIGHT_BYTES / 2
                                                                  : FLIGHT_BYTES);
    size_t rows = lines >= least ? request->length
                                 : ferry_max(request->length / ferry_div_up(wanted, lines),
                                             (size_t)4 * COLUMN_FAN);
    rows = ferry_max(ferry_min(rows, SCANNED_ROWS), ferry_div_up(request->length, MOST_CHUNKS));
    p->shape.chunk_rows = ferry_round_up(rows, ferry_max(depth, COLUMN_FAN));
    p->width = request->inner;
    p->rows_ahead = is_deep && depth >= 8 ? (uint32_t)depth : 0;
    return get_kernel(plan, request->length > p->shape.chunk_rows ? IN_CHUNKS : 1, depth);
}

ferry_status ferry_plan_wide_columns(ferry_queue *queue, const ferry_fold_request *request,
                                     columns_params *p, ferry_column_pass *first)
{
    ferry_pass *pass = &first->pass;
    column_plan plan = {queue,
                        request,
                        p,
                        pass,
                        ferry_takes_cpu_form(queue),
                        .units = queue->device->info->compute_units};
    FERRY_TRY(request->is_scan ? plan_scan(&plan) : plan_reduction(&plan));
    p->shape.chunks = ferry_div_up(p->shape.rows, p->shape.chunk_rows);
    p->across = ferry_div_up(p->width, plan.width);
    p->items = request->segments * p->shape.chunks * p->across;
    if (p->items < 2 * plan.units * pass->items)
        pass->items = ferry_min(pass->items, LEAST_ITEMS);
    pass->groups = ferry_div_up(p->items, pass->items);
    pass->params = p;
    pass->params_bytes = sizeof *p;
    first->shape = &p->shape;
    first->total_rows = p->shape.chunks * (p->width / request->inner);
    return FERRY_OK;
}
