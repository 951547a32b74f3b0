#include "kernels/select/params.h"
#include "ops/copies/copies.h"
#include "ops/reduce/reduce.h"

enum { DST, SRC, KEPT, OWN_ARRAYS };
enum {
    ITEMS = 256,
    TILE_BYTES = 35 << 10 /* six fit in an H100's unit */,
    TILE_STEP = 256,
    LEAST_TILE = 32,
    BACK_BYTES = 16 << 10
};

typedef struct selection {
    const ferry_values *values;
    size_t elem_bytes;
    select_params params;
    ferry_pass pass;
} selection;

/* Where an operand is src too, the tile is read once. */
static uint32_t source_of(const ferry_values *values)
{
    if (!values->arrays[SRC].what)
        return SELECT_INDICES;
    for (uint32_t k = 0; k < values->operand_count; k++)
        if (values->operands[k].may_be_first &&
            ferry_arrays_are_same(&values->operands[k], &values->arrays[SRC]))
            return k;
    return SELECT_STAGED;
}

static void lay_out(const ferry_queue *queue, selection *s, size_t tile)
{
    select_params *p = &s->params;
    size_t width = ferry_values_width(s->values);
    p->tile = tile;
    p->chain =
        ferry_chain_of(queue, ferry_div_up(p->count, tile),
                       s->values->read_bytes + (p->source == SELECT_STAGED ? s->elem_bytes : 0));
    p->masks_offset = (uint32_t)(tile * s->elem_bytes);
    p->words_offset = p->masks_offset + (uint32_t)ferry_round_up(tile / ferry_min(width, 8), 8);
    p->scratch_offset = p->words_offset + (uint32_t)tile / 4;
    s->pass.local_bytes =
        p->scratch_offset + ferry_max(4 * s->pass.items, (size_t)8 * CHAIN_FAN * p->chain.levels);
}

/* Returns the scratch that it takes. */
static size_t plan(const ferry_queue *queue, selection *s)
{
    if (ferry_takes_cpu_form(queue)) {
        s->pass.items = 1;
        s->params.tile = ferry_cpu_share(queue, s->params.count, FERRY_CPU_PIECE_BYTES);
        s->pass.groups = ferry_div_up(s->params.count, s->params.tile);
        return ferry_round_up(s->pass.groups * sizeof(uint64_t), FERRY_LINE_BYTES);
    }
    s->pass.items = ferry_fitting_items(s->pass.kernel, ITEMS);
    /* An element's mask and its part of a word take up to half a byte more. */
    size_t tile = ferry_round_down(2 * TILE_BYTES / (2 * s->elem_bytes + 1), TILE_STEP);
    do {
        lay_out(queue, s, tile);
        tile = ferry_round_down(tile / 2, LEAST_TILE);
    } while (s->pass.local_bytes > ferry_local_room(s->pass.kernel) && tile > 0);
    s->pass.groups = ferry_div_up(s->params.count, s->params.tile);
    return ferry_chain_bytes(&s->params.chain, sizeof(uint64_t));
}

static ferry_status pack(ferry_queue *queue, selection *s)
{
    if (!ferry_takes_cpu_form(queue))
        return ferry_chain_run(queue, &s->pass, &s->params.chain,
                               ferry_chain_bytes(&s->params.chain, sizeof(uint64_t)),
                               s->values->is_in_place && queue->device->traits->groups_may_wait);
    s->params.only_counts = true;
    FERRY_TRY(s->pass.groups > 1 ? ferry_pass_run(queue, &s->pass) : FERRY_OK);
    s->params.only_counts = false;
    return ferry_pass_run(queue, &s->pass);
}

/* In place, a group overwrites the tiles before its own. So unless it can wait until they have been
 * read, the kept elements go by way of scratch. */
static ferry_status pack_aside(ferry_queue *queue, selection *s, ferry_range aside)
{
    ferry_range dst = s->pass.ranges[DST];
    size_t skew = (uintptr_t)dst.address % CHUNK;
    uint32_t params[2] = {(uint32_t)s->elem_bytes,
                          ferry_takes_cpu_form(queue) ? FERRY_CPU_PIECE_BYTES : BACK_BYTES};
    s->pass.ranges[DST] = ferry_range_at(aside, skew);
    ferry_pass back = {.groups = ferry_div_up(skew + s->params.count * s->elem_bytes, params[1]),
                       .ranges = {dst, s->pass.ranges[DST], s->pass.ranges[KEPT]},
                       .range_count = 3,
                       FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "select/back", NULL, &back.kernel));
    back.items = ferry_fitting_items(back.kernel, s->pass.items);
    FERRY_TRY(pack(queue, s));
    return ferry_pass_run(queue, &back);
}

static ferry_status run(ferry_queue *queue, const ferry_values *values, size_t count,
                        size_t elem_bytes)
{
    const ferry_array *arrays = values->arrays;
    if (count == 0)
        return ferry_fill_range(queue, arrays[KEPT].range, &(char){0}, 1, sizeof(uint64_t));
    bool is_cpu = ferry_takes_cpu_form(queue);
    selection s = {values, elem_bytes, .params = {.count = count, .source = source_of(values)}};
    s.pass = (ferry_pass){.ranges = {arrays[DST].range, arrays[SRC].range, arrays[KEPT].range},
                          .range_count = 4,
                          .values = values,
                          FERRY_PARAMS(s.params)};
    FERRY_TRY(ferry_skeleton_get(
        queue->device, is_cpu ? "select/cpu" : "select/gpu",
        FERRY_SETTINGS({"TYPE", .type = FERRY_U8}, {"ELEM", .number = elem_bytes}), &values->user,
        &s.pass.kernel));
    size_t bytes = plan(queue, &s);
    bool goes_aside = values->is_in_place && s.pass.groups > 1 &&
                      (is_cpu || !queue->device->traits->groups_may_wait);
    FERRY_TRY(ferry_scratch_begin(queue,
                                  bytes + (goes_aside ? count * elem_bytes + (size_t)2 * CHUNK : 0),
                                  &s.pass.ranges[3]));
    return ferry_scratch_end(
        queue, goes_aside ? pack_aside(queue, &s, ferry_range_at(s.pass.ranges[3], bytes))
                          : pack(queue, &s));
}

static ferry_status check_choices(const ferry_select_desc *desc)
{
    FERRY_TRY(ferry_require_elem_bytes("ferry_select: elem_bytes", desc->elem_bytes));
    if (!desc->flags && !desc->formula && desc->count > 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_select: flags and formula are both NULL. Give one of them.");
    if (!desc->src && desc->count > 0 && desc->elem_bytes != 8 &&
        (desc->elem_bytes != 4 || desc->count - 1 > UINT32_MAX))
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_select: src is NULL, which selects the indices, and elem_bytes is "
                          "%zu. Indices have 8 bytes, or 4 for up to 2^32 elements.",
                          desc->elem_bytes);
    return FERRY_OK;
}

ferry_status ferry_select(ferry_queue *queue, const ferry_select_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_choices(desc));
    ferry_values values;
    ferry_array *arrays = values.arrays;
    values.user = (ferry_user_code){desc->formula, .type = FERRY_U8, .use = FERRY_USE_TESTED};
    FERRY_TRY(ferry_values_describe(queue, &values, OWN_ARRAYS, "ferry_select: flags", desc->flags,
                                    desc->count));
    FERRY_TRY(ferry_array_describe("ferry_select: dst", desc->dst, desc->count, desc->elem_bytes, 1,
                                   &arrays[DST]));
    FERRY_TRY(ferry_array_describe("ferry_select: kept", desc->kept, 1, sizeof *desc->kept,
                                   sizeof *desc->kept, &arrays[KEPT]));
    arrays[SRC] = (ferry_array){0};
    if (desc->src)
        FERRY_TRY(ferry_array_describe("ferry_select: src", desc->src, desc->count,
                                       desc->elem_bytes, 1, &arrays[SRC]));
    arrays[SRC].may_be_first = arrays[KEPT].is_output = true;
    FERRY_TRY(ferry_values_find(queue, &values));
    return ferry_values_release(&values, run(queue, &values, desc->count, desc->elem_bytes));
}
