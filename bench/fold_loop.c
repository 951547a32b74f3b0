/* The plain loop for reductions and scans. */
#include "numbers.h"

#include <stdlib.h>

/* Floats are summed in double, since a float total stops growing at 2^24. */
typedef struct total {
    bench_number value;
    uint64_t index;
} total;

typedef struct fold {
    size_t type, op, formula, dst_type;
    bool is_scan, is_exclusive;
    bench_operands from;
    void *dst;
    total start;
} fold;

BENCH_INLINE void store(const fold *f, size_t i, total t)
{
    if (f->dst_type == f->type && f->op < FERRY_OP_ARGMIN)
        bench_store(f->type, f->dst, i, t.value);
    else
        bench_store(f->dst_type, f->dst, i,
                    f->op < FERRY_OP_ARGMIN ? t.value : (bench_number){.whole = t.index});
}

/* Takes in element i, which is the k-th of its segment. */
BENCH_INLINE total take(const fold *f, total before, size_t i, size_t k)
{
    bench_number value = bench_value(f->type, f->formula, f->from, i);
    total after = before;
    if (f->op == FERRY_OP_SUM && bench_is_float(f->type))
        after.value.real += value.real;
    else if (f->op == FERRY_OP_SUM)
        after.value.whole += value.whole;
    else if (k == 0 || (f->op == FERRY_OP_MIN || f->op == FERRY_OP_ARGMIN
                            ? bench_is_less(f->type, value, before.value)
                            : bench_is_less(f->type, before.value, value)))
        after = (total){value, k};
    if (f->is_scan)
        store(f, i, f->is_exclusive ? before : after);
    return after;
}

BENCH_INLINE void fold_rows(const fold *f, const bench_call *call)
{
    const bench_job job = call->job;
    const void *offsets = bench_array(call, job.offsets_at);
    for (size_t segment = 0, begin = 0, end; segment < job.segments; segment++, begin = end) {
        end = !job.ragged
                  ? begin + job.length
                  : bench_load(job.offset_bytes == 4 ? FERRY_U32 : FERRY_U64, offsets, segment + 1)
                        .whole;
        total t = f->start;
        for (size_t i = begin; i < end; i++)
            t = take(f, t, i, i - begin);
        if (!f->is_scan)
            store(f, segment, t);
    }
}

/* In the order of memory, with a total for each column. */
BENCH_INLINE void fold_columns(const fold *f, const bench_call *call)
{
    const bench_job job = call->job;
    total *totals = must_have(calloc(job.inner, sizeof *totals));
    for (size_t first = 0, i = 0; first < job.segments; first += job.inner) {
        for (size_t k = 0; k < job.length; k++)
            for (size_t column = 0; column < job.inner; column++)
                totals[column] = take(f, k ? totals[column] : f->start, i++, k);
        for (size_t column = 0; !f->is_scan && column < job.inner; column++)
            store(f, first + column, totals[column]);
    }
    free(totals);
}

/* The usual calls get loops of their own, with more constants than the type. */
BENCH_INLINE void typed_loop(const bench_call *call, size_t type)
{
    const bench_job *job = &call->job;
    double extreme = (int64_t)job->identity < 0 ? -HUGE_VAL : HUGE_VAL;
    size_t dst_type = job->dst_type ? job->dst_type : job->op < FERRY_OP_ARGMIN ? type : FERRY_U64;
    const total start = {{job->identity, job->op == FERRY_OP_SUM ? 0 : extreme}, UINT64_MAX};
#define FOLD(op, formula, is_scan)                                                          \
    &(const fold)                                                                           \
    {                                                                                       \
        type, op, formula, dst_type, is_scan, job->exclusive != 0, bench_operands_of(call), \
            call->dst, start                                                                \
    }
    bool is_plain_sum = job->op == FERRY_OP_SUM && !job->formula;
    if (job->inner > 1 && is_plain_sum)
        fold_columns(FOLD(FERRY_OP_SUM, 0, job->is_scan), call);
    else if (job->inner > 1)
        fold_columns(FOLD(job->op, job->formula, job->is_scan), call);
    else if (is_plain_sum && job->is_scan)
        fold_rows(FOLD(FERRY_OP_SUM, 0, true), call);
    else if (is_plain_sum)
        fold_rows(FOLD(FERRY_OP_SUM, 0, false), call);
    else if (job->op == FERRY_OP_SUM && !job->is_scan)
        fold_rows(FOLD(FERRY_OP_SUM, job->formula, false), call);
    else if (!job->formula && !job->is_scan)
        fold_rows(FOLD(job->op, 0, false), call);
    else
        fold_rows(FOLD(job->op, job->formula, job->is_scan), call);
#undef FOLD
}

BENCH_DEFINE_TYPED_LOOPS;

void bench_fold_loop(const bench_call *call)
{
    typed_loops[call->job.type](call);
}
