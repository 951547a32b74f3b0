/* What reductions and scans share. */
#include "algorithm.h"

#include <math.h>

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

bool bench_has_fold_loop(const bench_case *c)
{
    return (!c->dst_type || c->dst_type == c->type) && !c->formula && !bench_has_segments(c) &&
           c->op < FERRY_OP_ARGMIN && c->type < FERRY_F16;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define FOLD_LOOP(type, total_type, start, combined) \
    do {                                             \
        total_type total = (start);                  \
        if (call->c->algorithm == &bench_reduce) {   \
            for (size_t i = 0; i < count; i++)       \
                total = (total_type)(combined);      \
            *dst = (type)total;                      \
        } else if (call->job.exclusive) {            \
            for (size_t i = 0; i < count; i++) {     \
                dst[i] = (type)total;                \
                total = (total_type)(combined);      \
            }                                        \
        } else {                                     \
            for (size_t i = 0; i < count; i++) {     \
                total = (total_type)(combined);      \
                dst[i] = (type)total;                \
            }                                        \
        }                                            \
    } while (0)

/* Floats are summed in double, since a float total stops growing at 2^24. */
#define SUM_UNSIGNED(type) type
#define SUM_SIGNED(type) uint64_t
#define SUM_FLOAT(type) double
#define MOST_UNSIGNED(type) ((type)UINT64_MAX)
#define MOST_SIGNED(type) ((type)(UINT64_MAX >> (65 - 8 * sizeof(type))))
#define MOST_FLOAT(type) ((type)HUGE_VAL)
#define LEAST_UNSIGNED(type) 0
#define LEAST_SIGNED(type) (-MOST_SIGNED(type) - 1)
#define LEAST_FLOAT(type) ((type)-HUGE_VAL)

#define DEFINE_FOLD(enumerator, value, name, type, bytes, kind, wide)                   \
    static void fold_##name(const bench_call *call)                                     \
    {                                                                                   \
        const type *src = call->src;                                                    \
        type *dst = call->dst;                                                          \
        size_t count = call->job.count;                                                 \
        if (call->job.op == FERRY_OP_SUM)                                               \
            FOLD_LOOP(type, SUM_##kind(type), 0, total + (SUM_##kind(type))src[i]);     \
        else if (call->job.op == FERRY_OP_MIN)                                          \
            FOLD_LOOP(type, type, MOST_##kind(type), src[i] < total ? src[i] : total);  \
        else                                                                            \
            FOLD_LOOP(type, type, LEAST_##kind(type), src[i] > total ? src[i] : total); \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
FERRY_TYPES(DEFINE_FOLD)

void bench_fold_loop(const bench_call *call)
{
#define LIST_FOLD(enumerator, value, name, ...) [enumerator] = fold_##name,
    static void (*const typed[])(const bench_call *) = { FERRY_TYPES(LIST_FOLD) };
    typed[call->c->type](call);
}
