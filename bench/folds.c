/* What reductions and scans share. */
#include "algorithm.h"

static size_t pick_wider(uint64_t *dice, size_t type)
{
    for (size_t tries = 0; tries < 1000; tries++) {
        ferry_type other = bench_pick_type(dice);
        if (bench_kind_of(other) == bench_kind_of(type) && ferry_type_bytes(other) >= 4 &&
            ferry_type_bytes(other) > ferry_type_bytes((ferry_type)type))
            return other;
    }
    return 0;
}

/* Sums of small integers must widen, and long ones of f16 would only give infinity. */
void bench_pick_fold(uint64_t *dice, bench_case *c, size_t bytes, size_t last_op)
{
    c->formula = bench_one_in(dice, 4) ? BENCH_AXPY + bench_below(dice, 2) : 0;
    c->count = bench_use_type(dice, c, bench_pick_type(dice), c->formula ? bytes / 2 : bytes);
    c->op = bench_one_in(dice, 2) ? FERRY_OP_SUM : 1 + bench_below(dice, last_op);
    if (!bench_one_in(dice, 3))
        bench_pick_segments(dice, c, true);
    bool is_small = ferry_type_bytes((ferry_type)c->type) < 4;
    bool is_short = c->length && c->length < 1 << 14 && c->ragged != BENCH_POWER;
    bool must_widen =
        c->op == FERRY_OP_SUM && is_small && !(bench_kind_of(c->type) == BENCH_FLOAT && is_short);
    if (c->op >= FERRY_OP_ARGMIN)
        c->dst_type = bench_one_in(dice, 2) && c->count <= UINT32_MAX ? FERRY_U32 : 0;
    else if (must_widen || bench_one_in(dice, 3))
        c->dst_type = pick_wider(dice, c->type);
}

bool bench_lay_out_fold(const bench_case *c, bench_job *job, bench_text *why)
{
    if (!bench_lay_out_segments(c, job, why) || !bench_lay_out_formula(c, job, why))
        return false;
    job->is_scan = c->algorithm == &bench_scan;
    if (c->op >= FERRY_OP_ARGMIN && !c->dst_type)
        job->dst_elem = sizeof(uint64_t);
    job->dst_span = (job->is_scan ? job->count : job->segments) * job->dst_elem;
    job->traffic += job->dst_span;
    return true;
}

ferry_status bench_check_fold(bench_rig *rig, const bench_call *call)
{
    TRY(bench_fold_chunks(rig, &call->job, &(uint64_t){0}));
    return bench_rig_launch(rig, NULL, "check_folds", &call->job,
                            bench_divide_up(call->job.count, BENCH_CHUNK));
}
