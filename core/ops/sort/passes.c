/* The passes of kernels/sort/params.h. The host cannot see the keys, so it queues as many levels as
 * any keys could need, with tables to match; one that has no jobs ends at once. */
#include <string.h>

#include "ops/copies/copies.h"
#include "sort.h"

enum {
    ITEMS = 512,
    SEGMENT_ITEMS = 256,
    LEAST_BITS = 3,
    WIDEST_BITS = 9,
    CHUNKS_PER_UNIT = 4,
    LIST_GROUPS = 8, /* for each compute unit */
    SEGMENT_GROUPS = 24,
    FREE_TABLE_BYTES = 8 << 20, /* larger tables are held to this part of the data: */
    TABLE_SHARE = 13,
    MERGED_PER_UNIT = 3000,
    MERGE_ITEMS = 256,
    CPU_TILE = 64 << 10,
    CPU_BATCH = 16 << 10,
};

typedef struct planner {
    ferry_queue *queue;
    const ferry_sort_request *request;
    ferry_sort_plan *plan;
    size_t lanes, units, each, ordinal_bytes;
    size_t widest; /* the bits that a level's digit may have */
} planner;

static ferry_status load(const planner *s, size_t step, const char *name, size_t unit_bytes)
{
    ferry_device *device = s->queue->device;
    bool holds_keys = step == SORT_COUNT || step == SORT_SCATTER || step == SORT_FINISH;
    return ferry_variant_get(
        device, name,
        FERRY_SETTINGS({"KEY", .number = s->request->key_bytes}, {"VALUE", .number = unit_bytes},
                       {holds_keys ? "IS_GPU" : NULL, .number = device->info->is_gpu}),
        &s->plan->passes[step].kernel);
}

#define ARRAYS(...) ((const size_t[SORT_LOCAL_ARRAYS]){__VA_ARGS__})

/* Gives the pass as many whole runs of lanes, up to `items`, as local memory has room for. It holds
 * arrays with so many bytes for each item, and a little more. */
static size_t fit(const planner *s, size_t step, size_t items, const size_t *arrays)
{
    enum { SPARE_BYTES = SORT_PADDING * sizeof(uint64_t) };
    ferry_pass *pass = &s->plan->passes[step];
    items = ferry_fitting_items(pass->kernel, ferry_round_up(items, s->lanes));
    do {
        pass->items = items;
        pass->local_bytes = 0;
        for (size_t i = 0; i < SORT_LOCAL_ARRAYS; i++) {
            pass->local_bytes += ferry_round_up(items * arrays[i], CHUNK) + SPARE_BYTES;
            s->plan->local_at[step][i] = (uint32_t)pass->local_bytes;
        }
        items -= ferry_min(ferry_max(s->lanes, 16), items);
    } while (pass->local_bytes > ferry_local_room(pass->kernel) && items > 0);
    return pass->items;
}

/* Each run of lanes counts each digit, and there is a word for each key. */
static uint32_t stable_bits(const planner *s, size_t items)
{
    return (uint32_t)ferry_min(ferry_log2(s->each * items / (items / s->lanes | 1)),
                               SORT_STABLE_BITS);
}

static ferry_status plan_cpu(planner *s)
{
    enum { FIXED_BYTES = 2 << 10, KEY_BYTES = 12 };
    ferry_pass *passes = s->plan->passes;
    sort_params *p = &s->plan->params;
    FERRY_TRY(load(s, SORT_FINISH, "sort/cpu", s->request->unit_bytes));
    size_t room = ferry_local_room(passes[SORT_FINISH].kernel) - FIXED_BYTES;
    p->batch = (uint32_t)ferry_min(room / KEY_BYTES, CPU_BATCH);
    p->tile = CPU_TILE;
    p->chunk_tiles = 1;
    passes[SORT_FINISH].items = 1;
    passes[SORT_FINISH].local_bytes = p->batch * KEY_BYTES + FIXED_BYTES;
    passes[SORT_COUNT] = passes[SORT_SCATTER] = passes[SORT_FINISH];
    s->widest = SORT_STABLE_BITS;
    return FERRY_OK;
}

/* Rows that are batches get groups of their own size, unless too few would be at work. */
static ferry_status plan_finish(planner *s, size_t length)
{
    const ferry_sort_request *r = s->request;
    size_t slot_bytes = ferry_max(s->ordinal_bytes, r->unit_bytes);
    size_t items = ferry_div_up(length, r->segments < s->units ? s->each / 2 + 1 : s->each);
    FERRY_TRY(load(s, SORT_FINISH, "sort/finish", r->unit_bytes));
    items = fit(s, SORT_FINISH, ferry_min(ferry_max(items, 32), ITEMS),
                ARRAYS(s->each * slot_bytes, s->each * 4, r->unit_bytes ? s->each * 2 : 0));
    s->plan->params.batch = (uint32_t)(items * s->each);
    s->plan->finish_bits = stable_bits(s, items);
    return FERRY_OK;
}

static ferry_status plan_tiles(planner *s)
{
    const ferry_sort_request *r = s->request;
    sort_params *p = &s->plan->params;
    size_t each = SORT_TILE_EACH(r->key_bytes, r->unit_bytes, s->lanes),
           has_values = r->unit_bytes != 0;
    FERRY_TRY(load(s, SORT_COUNT, "sort/count", has_values));
    FERRY_TRY(load(s, SORT_SCATTER, "sort/scatter", r->unit_bytes));
    size_t items = fit(s, SORT_SCATTER, fit(s, SORT_COUNT, ITEMS, ARRAYS(8)),
                       ARRAYS(each * s->ordinal_bytes, each * r->unit_bytes, 8, 4, 4));
    s->widest = ferry_min(ferry_log2(items), has_values ? stable_bits(s, items) : WIDEST_BITS);
    p->tile = (uint32_t)(items * each);
    items = ferry_div_up(p->tile, SORT_TILE_EACH(r->key_bytes, has_values, s->lanes));
    fit(s, SORT_COUNT, ferry_max(items, (size_t)1 << s->widest), ARRAYS(8));
    size_t tiles = ferry_div_up(ferry_div_up(r->count, p->tile), CHUNKS_PER_UNIT * s->units);
    p->chunk_tiles = (uint32_t)ferry_min(tiles, UINT32_MAX / p->tile);
    return FERRY_OK;
}

/* A ninth bit makes shorter runs, so it is taken only where it saves even keys a level. */
static size_t wanted_bits(const planner *s)
{
    size_t batches = ferry_div_up(s->request->length, s->plan->params.batch * 20 / 21);
    size_t needed = ferry_log2(batches - 1) + 1;
    bool saves = ferry_div_up(needed, WIDEST_BITS) < ferry_div_up(needed, WIDEST_BITS - 1);
    return ferry_min(saves ? WIDEST_BITS : WIDEST_BITS - 1, s->widest);
}

static void plan_levels(const planner *s, size_t *count_cells, size_t *base_cells)
{
    const ferry_sort_request *r = s->request;
    ferry_sort_plan *plan = s->plan;
    sort_params *p = &plan->params;
    size_t data_bytes = r->count * (r->key_bytes + r->value_bytes), wanted = wanted_bits(s);
    size_t most_cells = ferry_max(data_bytes / TABLE_SHARE, FREE_TABLE_BYTES) / sizeof(uint32_t);
    size_t most_jobs = r->count / p->batch, jobs = ferry_min(r->segments, most_jobs);
    p->batch_room += (uint32_t)most_jobs;
    for (size_t done = 0; done < 8 * r->key_bytes; done += plan->bits[plan->levels++]) {
        size_t tiles = r->count / p->tile + jobs;
        size_t chunks = r->count / p->tile / p->chunk_tiles + jobs;
        size_t rows = tiles + chunks * (r->length >> 32 ? 2 : 1), bits = wanted;
        while (bits > LEAST_BITS && rows << bits > most_cells)
            bits--;
        plan->bits[plan->levels] = (uint8_t)bits;
        p->room = plan->most[plan->levels] =
            (sort_tally){(uint32_t)jobs, (uint32_t)chunks, (uint32_t)tiles};
        *count_cells = ferry_max(*count_cells, tiles << bits);
        *base_cells = ferry_max(*base_cells, chunks << bits);
        /* A batch is half of a stretch of buckets that is too long to be one. */
        p->batch_room += (uint32_t)ferry_min(jobs << bits, jobs + bits * most_jobs);
        jobs = ferry_min(jobs << bits, most_jobs);
    }
}

static void lay_out_tables(const planner *s)
{
    const ferry_sort_request *r = s->request;
    sort_params *p = &s->plan->params;
    size_t *total = &s->plan->scratch_bytes, count_cells = 0, base_cells = 0;
    p->batch_room = (uint32_t)ferry_min(r->segments, r->count / SORT_SHORT);
    ferry_sort_reserve(total, sizeof(sort_state));
    if (r->length > p->batch) {
        plan_levels(s, &count_cells, &base_cells);
        size_t keys = r->count * r->key_bytes, values = r->count * r->value_bytes;
        p->at.first_keys = ferry_sort_reserve(total, keys);
        p->at.first_values = ferry_sort_reserve(total, values);
        p->at.second_keys = r->keep || !r->has_dst ? ferry_sort_reserve(total, keys) : SORT_IN_DST;
        p->at.second_values = r->keep ? ferry_sort_reserve(total, values) : SORT_IN_DST;
    }
    p->at.jobs = ferry_sort_reserve(total, 2 * sizeof(sort_job) * p->room.jobs);
    p->at.batches = ferry_sort_reserve(total, sizeof(uint64_t) * p->batch_room);
    p->at.job_of_chunk = ferry_sort_reserve(total, sizeof(uint32_t) * p->room.chunks);
    p->at.job_of_tile = ferry_sort_reserve(total, sizeof(uint32_t) * p->room.tiles);
    p->at.extremes = ferry_sort_reserve(total, 2 * sizeof(uint64_t) * p->room.chunks);
    p->at.counts = ferry_sort_reserve(total, sizeof(uint32_t) * count_cells);
    p->at.bases = ferry_sort_reserve(total, sizeof(uint32_t) * base_cells);
    p->at.high_bases =
        ferry_sort_reserve(total, r->length >> 32 ? sizeof(uint32_t) * base_cells : 0);
}

static ferry_status plan_segments(const planner *s)
{
    const ferry_sort_request *r = s->request;
    FERRY_TRY(load(s, SORT_SEGMENTS, "sort/segments", r->unit_bytes));
    size_t items = fit(s, SORT_SEGMENTS, SEGMENT_ITEMS, ARRAYS(8, 8, 4));
    size_t share = ferry_min(ferry_div_up(r->segments, SEGMENT_GROUPS * s->units), items);
    s->plan->params.share = (uint32_t)share;
    return FERRY_OK;
}

/* At 64 lanes this kernel overflows the stack of Intel's CPU runtime, the one bed that has them. */
static bool keeps_very_few(const planner *s)
{
    enum { MOST_KEPT = 16, LEAST_RATIO = 8 };
    const ferry_sort_request *r = s->request;
    return r->keep && r->keep <= ferry_min(MOST_KEPT, r->length / LEAST_RATIO) &&
           r->length >= SORT_SHORT && r->length <= s->lanes * s->lanes && s->lanes <= 32 &&
           !ferry_takes_cpu_form(s->queue);
}

static ferry_status plan_firsts(const planner *s)
{
    FERRY_TRY(load(s, SORT_FIRSTS, "sort/firsts", s->request->unit_bytes));
    ferry_pass *pass = &s->plan->passes[SORT_FIRSTS];
    pass->items = ferry_fitting_items(pass->kernel, SEGMENT_ITEMS);
    pass->groups = ferry_div_up(s->request->segments, pass->items / s->lanes);
    return FERRY_OK;
}

/* A small array cannot repay the levels' launches. It is cut into batches, as small as takes no
 * more merges, and the runs go back and forth between two copies in scratch. */
static ferry_status plan_runs(planner *s)
{
    const ferry_sort_request *r = s->request;
    ferry_sort_plan *plan = s->plan;
    sort_params *p = &plan->params;
    FERRY_TRY(plan_finish(s, r->count));
    size_t runs = 1;
    for (; runs * p->batch < r->count; runs *= SORT_WAYS)
        plan->merges++;
    if (runs == 1)
        return FERRY_OK;
    p->length = ferry_div_up(r->count, runs);
    p->segments = ferry_div_up(r->count, p->length);
    p->makes_runs = true;
    p->at.first_keys = ferry_sort_reserve(&plan->scratch_bytes, r->count * r->key_bytes);
    p->at.first_values = ferry_sort_reserve(&plan->scratch_bytes, r->count * r->value_bytes);
    plan->scratch_bytes *= 2;
    FERRY_TRY(plan_finish(s, p->length));
    FERRY_TRY(load(s, SORT_MERGE, "sort/merge", r->unit_bytes));
    ferry_pass *merge = &plan->passes[SORT_MERGE];
    merge->items = ferry_fitting_items(merge->kernel, MERGE_ITEMS);
    merge->groups = ferry_div_up(r->count, merge->items);
    return FERRY_OK;
}

ferry_status ferry_sort_prepare(ferry_queue *queue, const ferry_sort_request *r,
                                ferry_sort_plan *plan)
{
    const ferry_device *device = queue->device;
    size_t lanes = device->traits->lanes_exchange ? device->info->lanes : 1;
    planner s = {queue,
                 r,
                 plan,
                 lanes,
                 .units = ferry_max(device->info->compute_units, 1),
                 .each = SORT_EACH(r->key_bytes, r->unit_bytes, lanes),
                 .ordinal_bytes = ferry_max(r->key_bytes, 4)};
    *plan = (ferry_sort_plan){
        .params = {r->order, .count = r->count, .segments = r->segments, .length = r->length,
                   .keep = r->keep, .offset_bytes = (uint32_t)r->offset_bytes,
                   .has_indices = r->has_indices, .has_dst = r->has_dst,
                   .columns = (uint32_t)(r->value_bytes / ferry_max(r->unit_bytes, 1))}};
    if (keeps_very_few(&s))
        return plan_firsts(&s);
    if (r->length <= SORT_SHORT)
        return plan_segments(&s);
    if (r->segments == 1 && !r->offset_bytes && !ferry_takes_cpu_form(queue) &&
        r->count <= MERGED_PER_UNIT * s.units)
        return plan_runs(&s);
    FERRY_TRY(ferry_takes_cpu_form(queue) ? plan_cpu(&s) : plan_finish(&s, r->length));
    if (r->length <= plan->params.batch && !r->offset_bytes)
        return FERRY_OK;
    FERRY_TRY(plan_segments(&s));
    if (r->length > plan->params.batch) {
        FERRY_TRY(ferry_takes_cpu_form(queue) ? FERRY_OK : plan_tiles(&s));
        FERRY_TRY(
            ferry_variant_get(queue->device, "sort/plan", NULL, &plan->passes[SORT_PLAN].kernel));
        size_t items = fit(&s, SORT_PLAN, ITEMS, ARRAYS(8, 8));
        items = fit(&s, SORT_PLAN, (size_t)1 << ferry_log2(items), ARRAYS(8, 8));
        s.widest = ferry_min(s.widest, ferry_log2(items));
    }
    lay_out_tables(&s);
    return FERRY_OK;
}

ferry_status ferry_sort_pass_run(ferry_queue *queue, const ferry_range *ranges, ferry_pass pass,
                                 sort_params params)
{
    memcpy(pass.ranges, ranges, SORT_RANGES * sizeof *ranges);
    pass.range_count = SORT_RANGES;
    pass.params = &params;
    pass.params_bytes = sizeof params;
    return ferry_pass_run(queue, &pass);
}

/* The groups take turns through a list, of which only the longest possible is known. */
static ferry_status run_step(ferry_queue *queue, const ferry_sort_request *r, ferry_sort_plan *plan,
                             uint32_t step, size_t longest)
{
    ferry_pass pass = plan->passes[step];
    size_t units = ferry_max(queue->device->info->compute_units, 1), groups = LIST_GROUPS * units;
    if (step == SORT_FINISH) /* mostly one batch each */
        groups = ferry_max(groups, r->count / ferry_min(plan->params.batch, r->length) * 3 / 2);
    pass.groups = step == SORT_SEGMENTS ? longest : ferry_min(longest, groups);
    plan->params.step = step;
    memcpy(plan->params.local_at, plan->local_at[step], sizeof plan->params.local_at);
    plan->params.groups = (uint32_t)pass.groups;
    return ferry_sort_pass_run(queue, r->ranges, pass, plan->params);
}

static ferry_status run_merges(ferry_queue *queue, const ferry_sort_request *r,
                               ferry_sort_plan *plan)
{
    sort_params *p = &plan->params;
    ferry_sort_request step = *r;
    for (uint32_t done = 0; done <= plan->merges; done++) {
        ferry_range copy =
            ferry_range_at(r->ranges[SORT_SCRATCH], done % 2 * plan->scratch_bytes / 2);
        bool is_last = done == plan->merges;
        step.ranges[SORT_DST] = is_last ? r->ranges[SORT_DST] : copy;
        step.ranges[SORT_DST_VALUES] =
            is_last ? r->ranges[SORT_DST_VALUES] : ferry_range_at(copy, p->at.first_values);
        p->keep = is_last ? r->keep : 0;
        p->has_dst = !is_last || r->has_dst;
        FERRY_TRY(done ? ferry_sort_pass_run(queue, step.ranges, plan->passes[SORT_MERGE], *p)
                       : run_step(queue, &step, plan, SORT_FINISH, p->segments));
        p->length *= done ? SORT_WAYS : 1;
        step.ranges[SORT_SRC] = step.ranges[SORT_DST];
        step.ranges[SORT_SRC_VALUES] = step.ranges[SORT_DST_VALUES];
    }
    return FERRY_OK;
}

ferry_status ferry_sort_run(ferry_queue *queue, const ferry_sort_request *r, ferry_sort_plan *plan)
{
    sort_params *p = &plan->params;
    p->bits = plan->finish_bits;
    if (plan->passes[SORT_FIRSTS].kernel)
        return ferry_sort_pass_run(queue, r->ranges, plan->passes[SORT_FIRSTS], *p);
    if (plan->merges)
        return run_merges(queue, r, plan);
    if (p->batch_room)
        FERRY_TRY(
            ferry_fill_range(queue, r->ranges[SORT_SCRATCH], &(char){0}, 1, sizeof(sort_state)));
    if (plan->passes[SORT_SEGMENTS].kernel)
        FERRY_TRY(run_step(queue, r, plan, SORT_SEGMENTS, ferry_div_up(r->segments, p->share)));
    for (uint32_t level = 0; level < plan->levels; level++)
        p->later_bits += plan->bits[level];
    for (p->level = 0; p->level < plan->levels; p->level++) {
        p->bits = plan->bits[p->level];
        p->later_bits -= p->bits;
        FERRY_TRY(run_step(queue, r, plan, SORT_COUNT, plan->most[p->level].chunks));
        FERRY_TRY(run_step(queue, r, plan, SORT_PLAN, plan->most[p->level].jobs));
        FERRY_TRY(run_step(queue, r, plan, SORT_SCATTER, plan->most[p->level].tiles));
    }
    p->bits = plan->finish_bits;
    return plan->passes[SORT_FINISH].kernel
               ? run_step(queue, r, plan, SORT_FINISH, p->batch_room ? p->batch_room : r->segments)
               : FERRY_OK;
}
