#ifdef FERRY_DEVICE_CODE
#include "reference.h"

KERNEL(check)
{
    uint32_t bad = 0;
    EACH_INDEX (i)
        bad += !is_right(&job, dst + job.dst_offset + i * job.dst_elem, value_at(&job, i, 0), 0);
    report(wrong, bad);
}

#else
#include "../numbers.h"
#include "map.c.h"

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_F32, .count = bytes / 8, .formula = BENCH_AXPY};
}

static void add_table(bench_cases *cases, size_t size)
{
    ROW("map f32, 2 * a + b", 0.98, .type = FERRY_F32, .count = size / 8, .formula = BENCH_AXPY);
    ROW("map u8, 2 * a + b", 0.95, .type = FERRY_U8, .count = size / 2, .formula = BENCH_AXPY);
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes / 2);
    c->formula = BENCH_AXPY + bench_below(dice, 2);
    c->dst_offset = bench_pick_offset(dice, ferry_type_bytes((ferry_type)c->type));
    c->target = 0.75;
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    job->traffic = job->src_span + job->dst_span;
    return bench_lay_out_formula(c, job, why);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    bench_formula_room formula;
    return ferry_map(queue, &(ferry_map_desc){.dst = call->dst,
                                              .count = c->count,
                                              .type = (ferry_type)c->type,
                                              .formula = bench_formula(call, &formula)});
}

BENCH_INLINE void map(const bench_call *call, size_t type, size_t formula)
{
    const bench_operands from = bench_operands_of(call);
    void *dst = call->dst;
    for (size_t i = 0, count = call->job.count; i < count; i++)
        bench_store(type, dst, i, bench_value(type, formula, from, i));
}

BENCH_INLINE void typed_loop(const bench_call *call, size_t type)
{
    if (call->job.formula == BENCH_AXPY)
        map(call, type, BENCH_AXPY);
    else
        map(call, type, BENCH_DISTANCE);
}

BENCH_DEFINE_TYPED_LOOPS;

static void loop(const bench_call *call)
{
    typed_loops[call->job.type](call);
}

const bench_algorithm bench_map = {
    .name = "map",
    .settings = "type count formula",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .loop = loop,
    .reference = map_c,
};
#endif
