#include <string.h>

#include "reduce.h"

enum {
    ITEMS = 256,
    LEAST_ITEMS = 32,
    CPU_WIDTH = 512,
    UNIT_ITEMS = 4096,       /* enough work for a GPU's compute unit, */
    LEAST_UNIT_ITEMS = 96,   /* and as little as beats reading a scan's input twice */
    FLIGHT_BYTES = 128,      /* that an item reads at a time, */
    DEEP_FLIGHT_BYTES = 256, /* and where they are few */
    FOLDED_BYTES = 4096,     /* a reduction takes narrow rows together, up to this */
    /* The rows that an item takes one after another. A float sum's bound allows no more. */
    ROUNDED_ROWS = 128,
    EXACT_ROWS = 1024,
    TOTALS_ROWS = 32,
    SCANNED_ROWS = 65536,
    MOST_STEPS = 16,
};

typedef struct column_step {
    columns_params params;
    size_t width;               /* WIDTH */
    size_t reads_at, writes_at; /* in scratch, in totals */
} column_step;

typedef struct column_plan {
    const ferry_fold_request *request;
    bool is_cpu;
    size_t wanted_items, depth;
    column_step steps[MOST_STEPS];
    size_t step_count, totals;
} column_plan;

/* A pass down `length` rows, of which it takes `fold` for one. */
static column_step *add_step(column_plan *plan, size_t length, size_t fold, size_t width,
                             size_t chunk_rows)
{
    const ferry_fold_request *request = plan->request;
    column_step *step = &plan->steps[plan->step_count++];
    columns_params *p = &step->params;
    *p = (columns_params){.rows = length / fold,
                          .width = fold * request->inner,
                          .last_width = length % fold * request->inner,
                          .inner = request->inner,
                          .is_exclusive = request->is_exclusive};
    step->width = plan->is_cpu || width <= p->width ? width : 1;
    p->chunk_rows = chunk_rows;
    p->chunks = ferry_div_up(p->rows, chunk_rows);
    p->across = ferry_div_up(p->width, step->width);
    p->items = request->segments * p->chunks * p->across;
    step->reads_at = step->writes_at = 0;
    return step;
}

/* Makes the step leave its chunks' totals for the next, and gives where. */
static size_t store_totals(column_plan *plan, column_step *step)
{
    step->params.stores_totals = true;
    step->writes_at = plan->totals;
    plan->totals += plan->request->segments * step->params.chunks * step->params.width;
    return step->writes_at;
}

/* So many rows make one that is wide, and begins each vector at the same alignment. */
static size_t rows_in_one(const column_plan *plan, size_t width)
{
    const ferry_fold_request *request = plan->request;
    size_t aligned = plan->is_cpu ? 1
                                  : width >> ferry_min((size_t)__builtin_ctzll(request->inner),
                                                       ferry_log2(width));
    size_t wide = plan->is_cpu ? ferry_max(width / request->inner, 1)
                               : ferry_div_up(FOLDED_BYTES / request->src_bytes, request->inner);
    size_t most = request->op == FERRY_OP_CUSTOM ? 0 : request->length / TOTALS_ROWS;
    return ferry_max(ferry_min(ferry_round_up(wide, aligned), ferry_round_down(most, aligned)), 1);
}

static size_t depth_for(const column_plan *plan, size_t width, size_t bytes)
{
    size_t read = ferry_max(ferry_round_up(width * plan->request->values.read_bytes, 4),
                            plan->request->values.user.type ? 4 : 32);
    return plan->is_cpu ? 0 : (size_t)1 << ferry_log2(ferry_max(bytes / read, 1));
}

static void plan_reduction(column_plan *plan)
{
    const ferry_fold_request *request = plan->request;
    size_t width = plan->is_cpu ? CPU_WIDTH
                                : ferry_min(ferry_values_width(&request->values),
                                            ferry_max(64 / request->total_bytes, 1));
    width = (size_t)1 << ferry_log2(width);
    size_t fold = rows_in_one(plan, width), rows = request->length / fold;
    size_t lines = request->segments * ferry_div_up(fold * request->inner, width);
    size_t most = ferry_fold_is_rounded(request) ? ROUNDED_ROWS : EXACT_ROWS;
    size_t chunk_rows =
        ferry_min(ferry_max(rows / ferry_div_up(plan->wanted_items, lines), TOTALS_ROWS), most);
    column_step *step =
        add_step(plan, request->length, fold, width, ferry_even_piece(rows, chunk_rows, 8));
    plan->depth = depth_for(plan, step->width, FLIGHT_BYTES);
    for (size_t length; (length = step->params.chunks * fold) > 1; fold = 1) {
        size_t at = store_totals(plan, step);
        step = add_step(plan, length, 1, step->width,
                        length <= 2 * TOTALS_ROWS ? length : TOTALS_ROWS);
        step->params.reads_totals = true;
        step->reads_at = at;
    }
}

/* In place, no two items may have the same column. */
static void plan_scan(column_plan *plan, const ferry_queue *queue)
{
    const ferry_fold_request *request = plan->request;
    size_t width = plan->is_cpu ? CPU_WIDTH
                                : ferry_min(ferry_max(4 / request->values.widest, 1),
                                            request->inner & -request->inner);
    size_t lines = request->segments * ferry_div_up(request->inner, width),
           length = request->length;
    size_t least = queue->device->info->compute_units * (plan->is_cpu ? 1 : LEAST_UNIT_ITEMS);
    bool is_deep = lines >= least && lines < plan->wanted_items / 8 &&
                   queue->device->variants->class == FERRY_CLASS_NVIDIA;
    plan->depth = depth_for(plan, width, is_deep ? DEEP_FLIGHT_BYTES : FLIGHT_BYTES);
    size_t chunk_rows = lines >= least ? length
                                       : ferry_max(length / ferry_div_up(plan->wanted_items, lines),
                                                   (size_t)4 * COLUMN_FAN);
    chunk_rows = ferry_max(ferry_min(chunk_rows, SCANNED_ROWS),
                           ferry_div_up(length, (size_t)1 << 4 * COLUMN_LEVELS));
    chunk_rows = ferry_round_up(chunk_rows, COLUMN_FAN);
    uint64_t starts[COLUMN_LEVELS] = {0};
    uint32_t levels = 0;
    for (size_t left = length, each = chunk_rows; left > each; each = COLUMN_FAN, levels++) {
        column_step *step = add_step(plan, left, 1, width, each);
        step->params.reads_totals = levels > 0;
        step->reads_at = levels > 0 ? starts[levels - 1] : 0;
        starts[levels] = store_totals(plan, step);
        left = step->params.chunks;
    }
    columns_params *last = &add_step(plan, length, 1, width, chunk_rows)->params;
    last->levels = levels;
    last->rows_ahead = is_deep && plan->depth >= 8 ? (uint32_t)plan->depth : 0;
    memcpy(last->level_starts, starts, sizeof starts);
}

static ferry_status run_step(ferry_queue *queue, const column_plan *plan, const column_step *step,
                             ferry_range scratch)
{
    const ferry_fold_request *request = plan->request;
    ferry_pass pass = {.range_count = 2, FERRY_PARAMS(step->params)};
    FERRY_TRY(ferry_fold_pass(queue, "reduce/columns", request,
                              FERRY_SETTINGS({"SCANS", .number = request->is_scan},
                                             {"WIDTH", .number = step->width},
                                             {"DEPTH", .number = plan->depth}),
                              &pass));
    if (step->params.stores_totals)
        pass.ranges[0] = ferry_range_at(scratch, step->writes_at * request->total_bytes);
    pass.ranges[1] = ferry_range_at(scratch, step->reads_at * request->total_bytes);
    size_t spread = step->params.items < plan->wanted_items / 8 ? LEAST_ITEMS : ITEMS;
    pass.items = plan->is_cpu ? 1 : ferry_fitting_items(pass.kernel, spread);
    pass.groups = ferry_div_up(step->params.items, pass.items);
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_fold_columns(ferry_queue *queue, const ferry_fold_request *request)
{
    column_plan plan = {.request = request, .is_cpu = ferry_takes_cpu_form(queue)};
    plan.wanted_items = queue->device->info->compute_units * (plan.is_cpu ? 8 : UNIT_ITEMS);
    if (request->is_scan)
        plan_scan(&plan, queue);
    else
        plan_reduction(&plan);
    ferry_range scratch;
    FERRY_TRY(
        ferry_scratch_begin(queue, ferry_mul_sat(plan.totals, request->total_bytes), &scratch));
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < plan.step_count && status == FERRY_OK; i++)
        status = run_step(queue, &plan, &plan.steps[i], scratch);
    return ferry_scratch_end(queue, status);
}
