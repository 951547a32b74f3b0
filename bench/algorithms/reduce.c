#include <math.h>

#include "../algorithm.h"

static void add_table(bench_cases *cases, size_t size)
{
    ROW("reduce f32", 1.01, .type = FERRY_F32, .count = size / 4);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_F32, .count = bytes / 4};
}

void bench_pick_fold(uint64_t *dice, bench_case *c, size_t bytes)
{
    c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes);
    c->op = bench_one_in(dice, 2) ? FERRY_OP_SUM : FERRY_OP_MIN + bench_below(dice, 2);
    for (size_t tries = bench_one_in(dice, 3) ? 16 : 0; tries > 0 && !c->dst_type; tries--) {
        ferry_type other = bench_pick_type(dice);
        if (bench_kind_of(other) == bench_kind_of(c->type) && ferry_type_bytes(other) >= 4 &&
            ferry_type_bytes(other) > ferry_type_bytes((ferry_type)c->type))
            c->dst_type = other;
    }
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    (void)c, (void)why;
    job->dst_span = job->dst_elem;
    return true;
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    return ferry_reduce(queue, &(ferry_reduce_desc){.dst = call->dst,
                                                    .src = call->src,
                                                    .count = c->count,
                                                    .type = (ferry_type)c->type,
                                                    .op = (ferry_op)c->op,
                                                    .dst_type = (ferry_type)c->dst_type});
}

/* A reduction is what an exclusive scan would write after the last element. */
static ferry_status check(bench_rig *rig, const bench_call *call)
{
    bench_job job = call->job;
    uint64_t total;
    TRY(bench_fold_chunks(rig, &job, &total));
    TRY(ferry_copy(rig->queue, rig->aux.base, &total, sizeof total));
    job.count = job.exclusive = 1;
    return bench_rig_launch(rig, NULL, "check_scan", &job, 1);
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

const bench_algorithm bench_reduce = {
    .name = "reduce",
    .settings = "type count [op] [dst_type]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = bench_pick_fold,
    .run = run,
    .lay_out = lay_out,
    .check = check,
    .loop = bench_fold_loop,
};
