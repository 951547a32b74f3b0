/* A case's input and the check of its output, both on the device. */
#include "algorithm.h"

#include <stdlib.h>

ferry_status bench_launch_each(bench_rig *rig, const bench_algorithm *of, const char *name,
                               const bench_job *job)
{
    return bench_rig_launch(rig, of, name, job, bench_divide_up(job->count, BENCH_PER_ITEM));
}

/* Fills the gaps between rows too. Untyped data is written as words from the arena's start. */
static ferry_status fill_source(bench_rig *rig, bench_job job)
{
    if (job.kind == BENCH_RAW) {
        job.src_span += job.src_offset + 7;
        job.src_offset = 0;
        job.src_elem = 8;
    }
    job.count = job.src_span / job.src_elem;
    TRY(bench_rig_reserve(rig, &rig->src, job.src_offset + job.src_span));
    return bench_launch_each(rig, NULL, "fill", &job);
}

ferry_status bench_prepare(bench_rig *rig, const bench_case *c, bench_call *call)
{
    bench_job job = bench_case_job(c);
    TRY(bench_rig_reserve(rig, &rig->dst, job.dst_offset + job.dst_span + 3));
    TRY(fill_source(rig, job));
    TRY(c->algorithm->fill ? c->algorithm->fill(rig, &job) : FERRY_OK);
    if (job.aux_bytes) {
        TRY(bench_rig_reserve(rig, &rig->aux, job.aux_bytes));
        rig->host_aux = must_have(realloc(rig->host_aux, job.aux_bytes));
        c->algorithm->make_aux(c, rig->host_aux);
        TRY(ferry_copy(rig->queue, rig->aux.base, rig->host_aux, job.aux_bytes));
    }
    *call = (bench_call){c,
                         job,
                         rig->dst.base + job.dst_offset,
                         rig->src.base + job.src_offset,
                         rig->aux.base,
                         rig->host_aux};
    return FERRY_OK;
}

ferry_status bench_poison(bench_rig *rig, const bench_call *call)
{
    const uint32_t poison = 0xc5d7e9fb;
    size_t words = (call->job.dst_offset + call->job.dst_span + 3) / sizeof poison;
    return ferry_fill(rig->queue, rig->dst.base, &poison, sizeof poison, words);
}

ferry_status bench_fold_chunks(bench_rig *rig, const bench_job *job, uint64_t *total)
{
    size_t chunks = bench_divide_up(job->count, BENCH_CHUNK), bytes = chunks * sizeof(bench_fold);
    TRY(bench_rig_reserve(rig, &rig->aux, bytes));
    TRY(bench_rig_launch(rig, NULL, "fold_chunks", job, chunks));
    bench_fold *folds = must_have(malloc(bytes)), all = {0, job->identity, UINT64_MAX};
    ferry_status status = ferry_copy(rig->queue, folds, rig->aux.base, bytes);
    for (size_t i = 0; i < chunks && status == FERRY_OK; i++) {
        bench_fold before = all;
        all = bench_combine(job, before, folds[i]);
        folds[i] = before;
    }
    *total = all.value;
    if (status == FERRY_OK)
        status = ferry_copy(rig->queue, rig->aux.base, folds, bytes);
    free(folds);
    return status;
}

ferry_status bench_count_wrong(bench_rig *rig, const bench_call *call, uint64_t *wrong)
{
    *wrong = 0;
    TRY(ferry_copy(rig->queue, rig->wrong.base, wrong, sizeof *wrong));
    const bench_algorithm *algorithm = call->c->algorithm;
    TRY(algorithm->check ? algorithm->check(rig, call)
                         : bench_launch_each(rig, algorithm, "check", &call->job));
    return ferry_copy(rig->queue, wrong, rig->wrong.base, sizeof *wrong);
}
