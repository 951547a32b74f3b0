/* The reference kernels that several algorithms share. */
#include "reference.h"

KERNEL(fill)
{
    EACH_INDEX (i) {
        FERRY_GLOBAL uint8_t *at = src + job.src_offset + i * job.src_elem;
        uint64_t bits = bench_key(&job, i);
        if (job.kind == BENCH_FLOAT && job.src_elem == 4)
            bits = ferry_f32_bits((float)bits * FLOAT_STEP);
#ifdef FERRY_HAS_F64
        if (job.kind == BENCH_FLOAT && job.src_elem == 8)
            bits = ferry_f64_bits((double)bits * FLOAT_STEP);
#endif
        switch (job.src_elem) {
        case 1: AT(uint8_t, at) = (uint8_t)bits; break;
        case 2: AT(uint16_t, at) = (uint16_t)bits; break;
        case 4: AT(uint32_t, at) = (uint32_t)bits; break;
        default: AT(uint64_t, at) = bits; break;
        }
    }
}

KERNEL(check_copy)
{
    uint32_t bad = 0;
    EACH_INDEX (i)
        bad += dst[job.dst_offset + i] != src[job.src_offset + i];
    report(wrong, bad);
}

/* Folds a chunk of keys into aux. For a histogram it adds up a hash of each key's bin instead: the
 * right counts, weighted with the same hashes, give the same total. */
KERNEL(fold_chunks)
{
    uint64_t first = ferry_global_id(0) * BENCH_CHUNK, fold = job.identity;
    uint32_t range_bits = 31 - ferry_clz(job.range | 1);
    for (uint64_t i = first; i < first + BENCH_CHUNK && i < job.count; i++) {
        uint64_t key = bench_key(&job, i);
        fold = bench_combine(&job, fold, job.bins ? bench_hash(key * job.bins >> range_bits) : key);
    }
    if (first < job.count)
        AT(uint64_t, aux + 8 * ferry_global_id(0)) = fold;
}

#define IS_FLOAT_RIGHT(real, epsilon)                                        \
    (fold == job->identity && job->op != FERRY_OP_SUM                        \
         ? AT(const real, got) == ((int64_t)fold < 0 ? -INFINITY : INFINITY) \
         : fabs(AT(const real, got) * BENCH_FLOAT_RANGE - (real)fold) <=     \
               epsilons * (epsilon) * (real)fold)

FERRY_FUNC int is_fold_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got, uint64_t fold)
{
    float epsilons = job->op != FERRY_OP_SUM ? 0.0f : job->loose ? 8192.0f : 256.0f;
    if (job->kind != BENCH_FLOAT)
        return (load_bits(got, job->dst_elem) ^ fold) << (64 - 8 * job->dst_elem) == 0;
#ifdef FERRY_HAS_F64
    if (job->dst_elem == 8)
        return IS_FLOAT_RIGHT(double, 2.220446049250313e-16);
#endif
    return IS_FLOAT_RIGHT(float, FLT_EPSILON);
}

/* aux holds the fold of all that comes before each chunk. */
KERNEL(check_scan)
{
    uint64_t first = ferry_global_id(0) * BENCH_CHUNK;
    if (first >= job.count)
        return;
    uint64_t before = AT(uint64_t, aux + 8 * ferry_global_id(0));
    uint32_t bad = 0;
    for (uint64_t i = first; i < first + BENCH_CHUNK && i < job.count; i++) {
        uint64_t after = bench_combine(&job, before, bench_key(&job, i));
        bad += !is_fold_right(&job, dst + job.dst_offset + i * job.dst_elem,
                              job.exclusive ? before : after);
        before = after;
    }
    report(wrong, bad);
}

/* Each item does job.count rounds of BENCH_CHAINS multiply-adds. The sum is never negative, but the
 * compiler cannot know. */
#define DEFINE_MULTIPLY_ADD(name, real)                                                        \
    KERNEL(name)                                                                               \
    {                                                                                          \
        real chains[BENCH_CHAINS], sum = 0, weight = (real)1 / (real)job.count;                \
        real value = (real)(uint32_t)ferry_local_id(0);                                        \
        FERRY_UNROLL                                                                           \
        for (int c = 0; c < BENCH_CHAINS; c++)                                                 \
            chains[c] = (real)c;                                                               \
        for (uint32_t left = (uint32_t)job.count / 16; left > 0; left--) {                     \
            FERRY_UNROLL                                                                       \
            for (int step = 0; step < 16 * BENCH_CHAINS; step++)                               \
                chains[step % BENCH_CHAINS] = fma(weight, value, chains[step % BENCH_CHAINS]); \
        }                                                                                      \
        FERRY_UNROLL                                                                           \
        for (int c = 0; c < BENCH_CHAINS; c++)                                                 \
            sum += chains[c];                                                                  \
        report(wrong, sum < 0);                                                                \
    }
DEFINE_MULTIPLY_ADD(multiply_add_f32, float)
#ifdef FERRY_HAS_F64
DEFINE_MULTIPLY_ADD(multiply_add_f64, double)
#endif
