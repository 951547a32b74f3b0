/* With a type, the formula `x < limit` chooses; with `elem`, flags do. */
#ifdef FERRY_DEVICE_CODE
#include "reference.h"

KERNEL(fill_flags)
{
    EACH_INDEX (i)
        src[job.src_offset + job.second_at + i] = (uint8_t)is_kept(&job, i);
}

KERNEL(check)
{
    if (ferry_global_id(0) * BENCH_CHUNK >= job.count)
        return;
    uint64_t kept = FOLD_OF_CHUNK.value;
    uint32_t bad = 0;
    EACH_OF_CHUNK (i) {
        FERRY_GLOBAL const uint8_t *got = dst + job.dst_offset + kept * job.dst_elem;
        if (is_kept(&job, i)) {
            bad += job.dst_type
                       ? !is_integer_right(&job, got, i)
                       : differ(got, src + job.src_offset + i * job.src_elem, job.src_elem);
            kept++;
        }
        bad += i + 1 == job.count && AT(uint64_t, dst + job.dst_offset + job.kept_at) != kept;
    }
    report(wrong, bad);
}

#else
#include "../numbers.h"
#include "select.c.h"

static void add_table(bench_cases *cases, size_t size)
{
    ROW("select u32, 1% kept", 0.88, .type = FERRY_U32, .count = size / 4, .percent = 1);
    ROW("select u32, 50% kept", 0.88, .type = FERRY_U32, .count = size / 4, .percent = 50);
    ROW("select u32, 99% kept", 0.88, .type = FERRY_U32, .count = size / 4, .percent = 99);
    ROW("select u8 by flags, 50% kept", 0.55, .elem = 1, .count = size / 2, .percent = 50);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U32, .count = bytes / 4, .percent = 50};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    if (bench_one_in(dice, 2)) {
        c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes);
        c->dst_type = bench_one_in(dice, 4) && c->count <= UINT32_MAX ? FERRY_U32 : 0;
        c->dst_offset =
            bench_pick_offset(dice, c->dst_type ? 4 : ferry_type_bytes((ferry_type)c->type));
    } else {
        c->elem = bench_one_in(dice, 3) ? 1 + bench_below(dice, FERRY_MAX_ELEM_BYTES)
                                        : 1UL << bench_below(dice, 5);
        c->count = bench_divide_up(bytes, c->elem + 1);
        size_t align = bench_one_in(dice, 8) ? 1 : c->elem & (~c->elem + 1);
        c->src_offset = bench_pick_offset(dice, align);
        c->dst_offset = bench_pick_offset(dice, align);
    }
    c->percent = 1 + bench_below(dice, 99);
    c->target = 0.55;
}

/* The traffic has the number that is kept on average. */
static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    if (!c->type == !c->elem || (c->elem && c->dst_type))
        return bench_say(why, "select takes a type, perhaps with a dst_type for indices, or elem");
    if (c->dst_type && (job->dst_elem < 4 || bench_kind_of(c->dst_type) == BENCH_FLOAT))
        return bench_say(why, "an index is an integer of 32 or 64 bits");
    if (c->percent > 100)
        return bench_say(why, "percent is at most 100");
    double part = (double)c->percent / 100;
    job->traffic = job->src_span;
    if (c->type) {
        job->range = bench_key_range(job);
        job->limit = bench_round_up(bench_divide_up(job->range * c->percent, 100), job->grain);
        part = (double)job->limit / (double)job->range;
    } else {
        job->second_at = bench_add_array(job, job->count);
    }
    job->traffic += (size_t)(part * (double)job->count) * job->dst_elem;
    job->kept_at = bench_round_up(job->dst_offset + job->dst_span, 8) - job->dst_offset;
    job->dst_span = job->kept_at + sizeof(uint64_t);
    return true;
}

static ferry_status fill(bench_rig *rig, const bench_job *job)
{
    return job->type ? FERRY_OK : bench_launch_each(rig, &bench_select, "fill_flags", job);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const bench_job *job = &call->job;
    const ferry_operand operands[] = {
        ferry_each("x", (ferry_type)c->type, call->src),
        job->kind == BENCH_FLOAT
            ? ferry_scalar("limit", FERRY_F32,
                           ferry_arg_float((double)job->limit / BENCH_FLOAT_RANGE))
            : ferry_scalar("limit", job->kind == BENCH_SIGNED ? FERRY_I32 : FERRY_U32,
                           ferry_arg_uint(job->limit)),
    };
    const ferry_formula formula = {.text = "x < limit", .operands = operands, .operand_count = 2};
    const ferry_select_desc desc = {.dst = call->dst,
                                    .src = c->dst_type ? NULL : call->src,
                                    .count = c->count,
                                    .elem_bytes = job->dst_elem,
                                    .flags = c->type ? NULL : bench_array(call, job->second_at),
                                    .formula = c->type ? &formula : NULL,
                                    .kept = bench_kept(call)};
    return ferry_select(queue, &desc);
}

static ferry_status check(bench_rig *rig, const bench_call *call)
{
    TRY(bench_fold_chunks(rig, &call->job, &(uint64_t){0}));
    return bench_rig_launch(rig, &bench_select, "check", &call->job,
                            bench_divide_up(call->job.count, BENCH_CHUNK));
}

BENCH_INLINE void typed_loop(const bench_call *call, size_t type)
{
    const bench_job job = call->job;
    const bench_number limit = {job.limit, (double)job.limit / BENCH_FLOAT_RANGE};
    const void *src = call->src;
    void *dst = call->dst;
    size_t kept = 0;
    for (size_t i = 0; i < job.count; i++) {
        bench_number x = bench_load(type, src, i);
        if (!bench_is_less(type, x, limit))
            continue;
        if (job.dst_type)
            bench_store(job.dst_type, dst, kept++, (bench_number){.whole = i});
        else
            bench_store(type, dst, kept++, x);
    }
    *bench_kept(call) = kept;
}

BENCH_DEFINE_TYPED_LOOPS;

BENCH_INLINE void flagged_loop(const bench_call *call, size_t elem)
{
    const uint8_t *src = call->src, *flags = bench_array(call, call->job.second_at);
    uint8_t *dst = call->dst;
    size_t kept = 0;
    for (size_t i = 0, count = call->job.count; i < count; i++)
        if (flags[i])
            memcpy(dst + kept++ * elem, src + i * elem, elem);
    *bench_kept(call) = kept;
}

static void loop(const bench_call *call)
{
    if (call->job.type)
        typed_loops[call->job.type](call);
    else
        BENCH_WITH_CONSTANT(call->job.elem, flagged_loop, call)
}

const bench_algorithm bench_select = {
    .name = "select",
    .settings = "count percent [type] [dst_type] [elem]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .fill = fill,
    .check = check,
    .loop = loop,
    .reference = select_c,
};
#endif
