#include <stdlib.h>
#include <string.h>

#include "../numbers.h"

enum { MAX_TARGET_BINS = 4096 };

static void add_table(bench_cases *cases, size_t size)
{
    ROW("histogram u8, uniform", 0.97, .type = FERRY_U8, .count = size, .bins = 256);
    ROW("histogram u8, two values", 0.97, .type = FERRY_U8, .count = size, .bins = 256,
        .values = 2);
    ROW("histogram u16, 1000 bins", 0.94, .fast_target = 0.80, .type = FERRY_U16, .count = size / 2,
        .bins = 1000);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U8, .count = bytes, .bins = 256};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes);
    c->bins = bench_log_uniform(dice, 1,
                                ferry_type_bytes((ferry_type)c->type) == 1 ? 256 : MAX_TARGET_BINS);
    c->values = bench_one_in(dice, 3) ? bench_log_uniform(dice, 1, 16) : 0;
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    job->dst_elem = sizeof(uint64_t);
    job->dst_span = c->bins * job->dst_elem;
    job->range = bench_key_range(job);
    if (c->values > job->range / job->grain)
        return bench_say(why, "values is at most %zu for this type",
                         (size_t)(job->range / job->grain));
    return c->bins <= FERRY_MAX_BINS || bench_say(why, "the limit is bins=%d", FERRY_MAX_BINS);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const ferry_histogram_desc desc = {.dst = call->dst,
                                       .src = call->src,
                                       .count = c->count,
                                       .type = (ferry_type)c->type,
                                       .bins = c->bins,
                                       .upper = bench_upper(&call->job)};
    return ferry_histogram(queue, &desc);
}

static ferry_status check(bench_rig *rig, const bench_call *call)
{
    const bench_job *job = &call->job;
    uint64_t total;
    TRY(bench_fold_chunks(rig, job, &total));
    void *counts = must_have(malloc(job->bins * job->dst_elem));
    ferry_status status = ferry_copy(rig->queue, counts, call->dst, job->bins * job->dst_elem);
    for (size_t bin = 0; bin < job->bins && status == FERRY_OK; bin++) {
        uint64_t count = job->dst_elem == 4 ? ((uint32_t *)counts)[bin] : ((uint64_t *)counts)[bin];
        total -= count * bench_hash(bin);
    }
    free(counts);
    TRY(status);
    return ferry_copy(rig->queue, rig->wrong.base, &(uint64_t){total != 0}, sizeof total);
}

BENCH_INLINE void typed_loop(const bench_call *call, size_t type)
{
    const void *src = call->src;
    uint64_t *counts = memset(call->dst, 0, call->job.dst_span);
    size_t count = call->job.count;
    double upper = bench_upper(&call->job), scale = (double)call->job.bins / upper;
    if (!bench_is_float(type) && call->job.bins == call->job.range) {
        for (size_t i = 0; i < count; i++)
            counts[bench_load(type, src, i).whole]++;
        return;
    }
    for (size_t i = 0; i < count; i++) {
        bench_number number = bench_load(type, src, i);
        double value = bench_is_float(type) ? number.real : (double)(int64_t)number.whole;
        if (value >= 0 && value < upper)
            counts[(ptrdiff_t)(value * scale)]++;
    }
}

BENCH_DEFINE_TYPED_LOOPS;

static void loop(const bench_call *call)
{
    typed_loops[call->job.type](call);
}

const bench_algorithm bench_histogram = {
    .name = "histogram",
    .settings = "type count bins [values]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .check = check,
    .loop = loop,
};
