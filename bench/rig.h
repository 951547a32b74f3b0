/* A device set up for measuring: its memory, the reference kernels and its ceilings. */
#ifndef BENCH_RIG_H
#define BENCH_RIG_H

#include "case.h"

#define BENCH_MAX_REPEATS 1000

#define TRY(call)                    \
    do {                             \
        ferry_status tried = (call); \
        if (tried != FERRY_OK)       \
            return tried;            \
    } while (0)

/* Memory that only grows, so that most cases allocate nothing. */
typedef struct bench_arena {
    char *base;
    size_t bytes;
} bench_arena;

typedef struct bench_rig {
    ferry_device *device;
    const ferry_device_info *info;
    ferry_queue *queue;
    ferry_program *reference;
    const bench_algorithm *checked; /* the one whose own reference kernels `checks` has */
    ferry_program *checks;
    void *host_aux;
    bench_arena src, dst, aux, wrong;
    size_t repeats;
    double copy_rate;             /* bytes read and written in a nanosecond, which is GB/s */
    double multiply_add_rates[2]; /* in a nanosecond, for f32 and f64; 0 until a stencil asks */
} bench_rig;

/* A case with its data in place, for Ferry or a rival to run. */
typedef struct bench_call {
    const bench_case *c;
    bench_job job;
    void *dst;
    const void *src;
    const void *aux, *host_aux; /* weights or a table, beside dst and in ordinary memory */
} bench_call;

/* A further array of the input, such as the one at job.second_at. */
static inline const void *bench_array(const bench_call *call, size_t at)
{
    return (const char *)call->src + at;
}

static inline uint64_t *bench_kept(const bench_call *call)
{
    return (uint64_t *)(void *)((char *)call->dst + call->job.kept_at);
}

/* bench_rig_close cleans up after a failure too. */
ferry_status bench_rig_open(bench_rig *rig, const char *selector, size_t repeats);
void bench_rig_close(bench_rig *rig);

/* The largest input, up to 1 GiB, that suits the device's memory and speed. */
size_t bench_rig_natural_size(const bench_rig *rig);

ferry_status bench_rig_reserve(bench_rig *rig, bench_arena *arena, size_t bytes);

/* Launches a reference kernel of an algorithm's, or with NULL of reference.cl. */
ferry_status bench_rig_launch(bench_rig *rig, const bench_algorithm *of, const char *name,
                              const bench_job *job, size_t items);

/* Gives the median time of work that `enqueue` puts in the rig's queue. */
ferry_status bench_rig_time(bench_rig *rig, ferry_status (*enqueue)(bench_rig *, void *),
                            void *work, double *ns);

ferry_status bench_rig_multiply_add_rate(bench_rig *rig, bool f64, double *rate);

/* Sorts the values. */
double bench_median(double *values, size_t count);

/* data.c */
ferry_status bench_prepare(bench_rig *rig, const bench_case *c, bench_call *call);
ferry_status bench_poison(bench_rig *rig, const bench_call *call);
ferry_status bench_count_wrong(bench_rig *rig, const bench_call *call, uint64_t *wrong);

/* With an item for each BENCH_PER_ITEM of the job's count. */
ferry_status bench_launch_each(bench_rig *rig, const bench_algorithm *of, const char *name,
                               const bench_job *job);

/* Leaves in aux, for each chunk, a bench_fold of what comes before it, and gives the last value. */
ferry_status bench_fold_chunks(bench_rig *rig, const bench_job *job, uint64_t *total);

#endif
