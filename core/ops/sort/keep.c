/* Keeps a few of each long row, with one pass over it: see kernels/sort/blocks.c. Three small sorts
 * choose the blocks, put them back in their order, and sort what they hold. */
#include "sort.h"

enum { ITEMS = 256, IN_FLIGHT = 8, LEAST_LENGTH = 8192, LEAST_RATIO = 32 };
enum { CHOOSE, REORDER, SORT, STAGES };

typedef struct shortlist {
    ferry_sort_request requests[STAGES];
    ferry_sort_plan plans[STAGES];
    size_t block, blocks;
    size_t leasts_at, chosen_at, keys_at, values_at, plans_at; /* in scratch */
} shortlist;

bool ferry_sort_keeps_few(const ferry_sort_request *r)
{
    return r->keep && r->length > LEAST_LENGTH && r->length / r->keep >= LEAST_RATIO &&
           ferry_mul_sat(r->length, r->keep) >> 62 == 0; /* so that a block's number has 32 bits */
}

static ferry_sort_request rows_of(ferry_sort_request r, size_t length)
{
    r.length = length;
    r.count = r.segments * length;
    r.has_indices = false;
    return r;
}

/* The blocks, and the keys in the chosen ones, are about as many. */
static ferry_status prepare(ferry_queue *queue, const ferry_sort_request *r, shortlist *s,
                            size_t *total)
{
    s->block = (size_t)1 << (ferry_log2(r->length / r->keep) + 1) / 2;
    s->blocks = r->length / s->block;
    ferry_sort_request leasts = {.segments = r->segments,
                                 .keep = r->keep,
                                 .key_bytes = r->key_bytes,
                                 .value_bytes = 4,
                                 .unit_bytes = 4,
                                 .order = SORT_UNSIGNED};
    ferry_sort_request chosen = {
        .segments = r->segments, .key_bytes = 4, .has_dst = true, .order = SORT_UNSIGNED};
    s->requests[CHOOSE] = rows_of(leasts, s->blocks);
    s->requests[CHOOSE].has_indices = true;
    s->requests[REORDER] = rows_of(chosen, r->keep);
    s->requests[SORT] = rows_of(*r, r->keep * s->block + r->length % s->block);
    s->leasts_at = ferry_sort_reserve(total, s->requests[CHOOSE].count * r->key_bytes);
    s->chosen_at = ferry_sort_reserve(total, s->requests[REORDER].count * 4);
    s->keys_at = ferry_sort_reserve(total, s->requests[SORT].count * r->key_bytes);
    s->values_at = ferry_sort_reserve(total, s->requests[SORT].count * r->value_bytes);
    size_t most = 0;
    for (size_t stage = 0; stage < STAGES; stage++) {
        s->plans[stage] = (ferry_sort_plan){0};
        if (stage != REORDER || r->value_bytes)
            FERRY_TRY(ferry_sort_prepare(queue, &s->requests[stage], &s->plans[stage]));
        most = ferry_max(most, s->plans[stage].scratch_bytes);
    }
    s->plans_at = ferry_sort_reserve(total, most);
    return FERRY_OK;
}

static ferry_status run(ferry_queue *queue, const ferry_sort_request *r, shortlist *s,
                        ferry_pass pass, ferry_range scratch)
{
    ferry_range leasts = ferry_range_at(scratch, s->leasts_at),
                chosen = ferry_range_at(scratch, s->chosen_at);
    ferry_range *choose = s->requests[CHOOSE].ranges, *reorder = s->requests[REORDER].ranges,
                *sort = s->requests[SORT].ranges;
    choose[SORT_SRC] = leasts;
    choose[SORT_DST_VALUES] = reorder[SORT_SRC] = reorder[SORT_DST] = chosen;
    sort[SORT_SRC] = ferry_range_at(scratch, s->keys_at);
    sort[SORT_SRC_VALUES] = ferry_range_at(scratch, s->values_at);
    choose[SORT_SCRATCH] = reorder[SORT_SCRATCH] = sort[SORT_SCRATCH] =
        ferry_range_at(scratch, s->plans_at);

    ferry_range ranges[SORT_RANGES] = {leasts, sort[SORT_SRC_VALUES], r->ranges[SORT_SRC],
                                       r->ranges[SORT_SRC_VALUES], chosen};
    sort_params p = s->plans[SORT].params;
    bool has_teams = queue->device->traits->lanes_exchange && !ferry_takes_cpu_form(queue);
    p.length = r->length;
    p.has_indices = r->has_indices;
    p.share = (uint32_t)s->block;
    p.tile = (uint32_t)ferry_min(s->block / IN_FLIGHT, has_teams ? queue->device->info->lanes : 1);
    p.step = SORT_LEAST;
    p.count = s->blocks;
    p.groups = (uint32_t)ferry_div_up(p.count * p.tile, pass.items);
    pass.groups = r->segments * p.groups;
    FERRY_TRY(ferry_sort_pass_run(queue, ranges, pass, p));
    FERRY_TRY(ferry_sort_run(queue, &s->requests[CHOOSE], &s->plans[CHOOSE]));
    FERRY_TRY(ferry_sort_run(queue, &s->requests[REORDER], &s->plans[REORDER]));

    ranges[SORT_DST] = sort[SORT_SRC];
    p.step = SORT_GATHER;
    p.count = s->requests[SORT].length;
    p.groups = (uint32_t)ferry_div_up(p.count, pass.items * IN_FLIGHT);
    pass.groups = r->segments * p.groups;
    FERRY_TRY(ferry_sort_pass_run(queue, ranges, pass, p));
    return ferry_sort_run(queue, &s->requests[SORT], &s->plans[SORT]);
}

ferry_status ferry_sort_few(ferry_queue *queue, const ferry_sort_request *r)
{
    shortlist s;
    size_t bytes = 0;
    ferry_pass pass = {0};
    ferry_range scratch;
    FERRY_TRY(prepare(queue, r, &s, &bytes));
    FERRY_TRY(ferry_variant_get(
        queue->device, "sort/blocks",
        FERRY_SETTINGS({"KEY", .number = r->key_bytes}, {"VALUE", .number = r->unit_bytes}),
        &pass.kernel));
    pass.items = ferry_fitting_items(pass.kernel, ITEMS);
    FERRY_TRY(ferry_scratch_begin(queue, bytes, &scratch));
    return ferry_scratch_end(queue, run(queue, r, &s, pass, scratch));
}
