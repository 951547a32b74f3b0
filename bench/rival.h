/* Something else that does a case's work: a vendor's library, or a plain loop. */
#ifndef BENCH_RIVAL_H
#define BENCH_RIVAL_H

#include "rig.h"

FERRY_BEGIN_DECLS

typedef struct bench_native { /* as <ferry/host/interop.h> describes them */
    void *context, *device, *queue;
    bool has_usm;
} bench_native;

/* A rival runs on one device at most, so it keeps its state to itself. A function that fails
 * returns false and says why. */
typedef struct bench_rival {
    const char *name;
    const char *backend; /* NULL: it runs on the host, in ordinary memory, beside CPU devices */
    size_t bin_bytes;    /* of a histogram's counters */
    bool (*takes)(const bench_call *call);
    /* Runs before each case, untimed: handles and temporary storage. May be NULL. */
    bool (*prepare)(const bench_native *native, const bench_call *call, bench_text *why);
    bool (*run)(const bench_call *call, bench_text *why);
    void (*close)(void); /* may be NULL */
} bench_rival;

extern const bench_rival bench_loop, bench_cub, bench_cublas, bench_cusparse, bench_npp,
    bench_clblast;

/* Whether a call is a transpose that a BLAS can do, on elements of 4, 8 or 16 bytes. */
static inline bool bench_is_blas_transpose(const bench_call *call)
{
    const bench_job *job = &call->job;
    size_t elem = job->src_elem;
    return call->c->algorithm == &bench_transpose && call->c->batch <= 1 &&
           (elem == 4 || elem == 8 || elem == 16) && job->count <= INT32_MAX &&
           (job->src_offset | job->dst_offset | job->src_pitch | job->dst_pitch) % elem == 0 &&
           (job->src_pitch | job->dst_pitch) / elem <= INT32_MAX;
}

FERRY_END_DECLS
#endif
