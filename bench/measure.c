#include "measure.h"

#include "algorithm.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* What is checked is one more run after the timed ones, into poisoned memory: work that is right
 * only the first time must not pass. */
static ferry_status time_and_rerun(bench_rig *rig, const bench_call *call,
                                   ferry_status (*enqueue)(bench_rig *, void *), void *work,
                                   double *ns)
{
    TRY(bench_rig_time(rig, enqueue, work, ns));
    TRY(bench_poison(rig, call));
    return enqueue(rig, work);
}

static void judge(bench_rig *rig, const bench_call *call, ferry_status status, bench_result *result)
{
    bool cannot = status == FERRY_ERR_UNSUPPORTED || status == FERRY_ERR_LIMIT ||
                  status == FERRY_ERR_NO_MEMORY;
    uint64_t wrong = 0;
    if (status == FERRY_OK)
        status = bench_count_wrong(rig, call, &wrong);
    if (status != FERRY_OK) {
        result->outcome = cannot ? BENCH_SKIPPED : BENCH_FAILED;
        if (!result->why.text[0])
            bench_say(&result->why, "%s", ferry_last_error());
    } else if (wrong) {
        result->outcome = BENCH_WRONG;
        bench_say(&result->why, "%" PRIu64 " of its results differ from the reference", wrong);
    } else {
        result->outcome = BENCH_RIGHT;
        if (rig->copy_rate > 0)
            result->share = (double)call->job.traffic / result->ns / rig->copy_rate;
    }
}

/* Where multiply-adds take longer than the traffic, the target is half of their rate. */
static ferry_status set_arithmetic_target(bench_rig *rig, const bench_call *call,
                                          bench_result *result)
{
    double rate;
    TRY(bench_rig_multiply_add_rate(rig, call->c->type == FERRY_F64, &rate));
    double arithmetic_ns = (double)call->job.multiply_adds / rate;
    double memory_ns = (double)call->job.traffic / rig->copy_rate;
    result->is_arithmetic_bound = arithmetic_ns > memory_ns;
    if (result->is_arithmetic_bound)
        result->target = memory_ns / (2 * arithmetic_ns);
    return FERRY_OK;
}

static ferry_status enqueue_ferry(bench_rig *rig, void *work)
{
    const bench_call *call = work;
    return call->c->algorithm->run(rig->queue, call, call->c);
}

/* An H200 has an H100's multiprocessors, so its faster memory shows up every instruction. */
static double target_of(const bench_rig *rig, const bench_case *c)
{
    const double fast_memory = 3600; /* GB/s of a copy, between the two cards' */
    double target = c->target;
    if (rig->copy_rate > fast_memory)
        target = c->fast_target > 0 ? c->fast_target : 0.9 * target;
    if (strcmp(rig->info->backend, "cuda") != 0)
        target *= 0.9;
    return rig->info->is_gpu ? target : 0;
}

bench_result bench_measure_ferry(bench_rig *rig, const bench_case *c, bench_call *call)
{
    bench_result result = {.target = target_of(rig, c)};
    ferry_status status = bench_prepare(rig, c, call);
    if (status == FERRY_OK)
        status = time_and_rerun(rig, call, enqueue_ferry, call, &result.ns);
    if (status == FERRY_OK && call->job.multiply_adds && rig->info->is_gpu)
        status = set_arithmetic_target(rig, call, &result);
    judge(rig, call, status, &result);
    return result;
}

/* The first round only brings the device's clocks up. */
bench_result bench_measure_ceiling(bench_rig *rig, size_t bytes)
{
    const bench_case copy = {.algorithm = &bench_copies, .bytes = bytes};
    bench_call call;
    bench_result result = bench_measure_ferry(rig, &copy, &call);
    if (result.outcome == BENCH_RIGHT)
        result = bench_measure_ferry(rig, &copy, &call);
    if (result.outcome == BENCH_RIGHT)
        rig->copy_rate = (double)call.job.traffic / result.ns;
    return result;
}

typedef struct rival_work {
    const bench_rival *rival;
    const bench_call *call;
    bench_text *why;
} rival_work;

static ferry_status enqueue_rival(bench_rig *rig, void *work)
{
    (void)rig;
    const rival_work *w = work;
    return w->rival->run(w->call, w->why) ? FERRY_OK : FERRY_ERR_DRIVER;
}

static ferry_status time_on_device(bench_rig *rig, rival_work *work, double *ns)
{
    bench_native native = {.has_usm = rig->info->has_usm};
    TRY(ferry_device_native(rig->device, &native.context, &native.device));
    TRY(ferry_queue_native(rig->queue, &native.queue));
    if (work->rival->prepare && !work->rival->prepare(&native, work->call, work->why))
        return FERRY_ERR_DRIVER;
    return time_and_rerun(rig, work->call, enqueue_rival, work, ns);
}

static double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

/* `host` has room for the source and the result, at the same offsets as on the device. */
static ferry_status time_in_host_memory(bench_rig *rig, const rival_work *work, char *const host[2],
                                        double *ns)
{
    bench_call call = *work->call;
    char *src = host[0] + call.job.src_offset;
    TRY(ferry_copy(rig->queue, src, call.src, call.job.src_span));
    call.src = src;
    call.dst = host[1] + call.job.dst_offset;
    call.aux = call.host_aux;

    double times[BENCH_MAX_REPEATS + 1];
    for (size_t i = 0; i <= rig->repeats; i++) {
        double start = now_ns();
        if (!work->rival->run(&call, work->why))
            return FERRY_ERR_DRIVER;
        times[i] = now_ns() - start;
    }
    *ns = bench_median(times + 1, rig->repeats);
    return ferry_copy(rig->queue, work->call->dst, call.dst, call.job.dst_span);
}

static ferry_status time_on_host(bench_rig *rig, const rival_work *work, double *ns)
{
    const bench_job *job = &work->call->job;
    char *const host[] = {must_have(malloc(job->src_offset + job->src_span)),
                          must_have(calloc(job->dst_offset + job->dst_span, 1))};
    ferry_status status = time_in_host_memory(rig, work, host, ns);
    for (size_t i = 0; i < sizeof host / sizeof *host; i++)
        free(host[i]);
    return status;
}

bench_result bench_measure_rival(bench_rig *rig, const bench_rival *rival, bench_call call)
{
    bench_result result = {0};
    if (!rival->takes(&call))
        return result;
    call.job.loose = 1;
    if (call.c->bins)
        call.job.dst_elem = rival->bin_bytes;
    rival_work work = {rival, &call, &result.why};
    ferry_status status = rival->backend ? time_on_device(rig, &work, &result.ns)
                                         : time_on_host(rig, &work, &result.ns);
    judge(rig, &call, status, &result);
    return result;
}
