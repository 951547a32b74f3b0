/* For the kernels that make the benchmark's data and check results where they lie. Those are naive
 * on purpose, and use none of the code that they judge. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "job.h"

/* Every kernel takes the same arguments. `aux` holds weights, a table or the folds of chunks. */
#define KERNEL(name)                                                             \
    FERRY_KERNEL void name(FERRY_GLOBAL uint8_t *dst, FERRY_GLOBAL uint8_t *src, \
                           FERRY_GLOBAL uint8_t *aux, FERRY_GLOBAL uint64_t *wrong, bench_job job)

#define AT(type, address) (*(FERRY_GLOBAL type *)(address))
#define FLOAT_STEP (1.0f / BENCH_FLOAT_RANGE)

FERRY_FUNC uint64_t nth_index(uint32_t n)
{
    return (ferry_group_id(0) * BENCH_PER_ITEM + n) * ferry_group_size(0) + ferry_local_id(0);
}

#define EACH_INDEX(i) \
    for (uint64_t n = 0, i = nth_index(0); n < BENCH_PER_ITEM && i < job.count; i = nth_index(++n))

#define EACH_OF_CHUNK(i)                                \
    for (uint64_t i = ferry_global_id(0) * BENCH_CHUNK; \
         i < (ferry_global_id(0) + 1) * BENCH_CHUNK && i < job.count; i++)
#define FOLD_OF_CHUNK AT(bench_fold, aux + sizeof(bench_fold) * ferry_global_id(0))

FERRY_FUNC void report(FERRY_GLOBAL uint64_t *wrong, uint32_t count)
{
    if (count != 0)
        ferry_counter_add(wrong, count);
}

FERRY_FUNC uint64_t load_bits(FERRY_GLOBAL const uint8_t *at, uint64_t bytes)
{
    switch (bytes) {
    case 1: return AT(const uint8_t, at);
    case 2: return AT(const uint16_t, at);
    case 4: return AT(const uint32_t, at);
    default: return AT(const uint64_t, at);
    }
}

FERRY_FUNC uint64_t half_bits(const bench_job *job, float value)
{
    ferry_f32x2 pair;
    pair.x = value, pair.y = 0;
    return job->is_bf16 ? ferry_pack_bf16(pair) : ferry_pack_f16(pair);
}

/* The value of the formula, or the element, as a key. `col` is for a sparse product. */
FERRY_FUNC uint64_t value_at(const bench_job *job, uint64_t i, uint64_t col)
{
    uint64_t a = bench_key(job, i);
    if (!job->formula)
        return a;
    uint64_t first = job->second_at >> (31 - ferry_clz((uint32_t)job->src_elem));
    uint64_t b = bench_key(job, first + (job->formula == BENCH_CSR ? col : i));
    uint64_t product = job->formula == BENCH_CSR ? a * b : (a - b) * (a - b);
    if (job->kind == BENCH_FLOAT)
        return job->formula == BENCH_AXPY ? 2 * a + b : product / BENCH_FLOAT_RANGE;
    uint64_t spare = 64 - 8 * job->src_elem;
    uint64_t raised = (job->formula == BENCH_AXPY ? 2 * a + b : product) << spare;
    return job->kind == BENCH_SIGNED ? (uint64_t)((int64_t)raised >> spare) : raised >> spare;
}

FERRY_FUNC int is_integer_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got, uint64_t key)
{
    return (load_bits(got, job->dst_elem) ^ key) << (64 - 8 * job->dst_elem) == 0;
}

#define REAL_OF(real, key)                     \
    ((int64_t)(key) == INT64_MAX   ? INFINITY  \
     : (int64_t)(key) == INT64_MIN ? -INFINITY \
                                   : (real)(key)*FLOAT_STEP)

/* Whether a result is the key, or for floats within so many epsilons. A half is such a float,
 * rounded. */
FERRY_FUNC int is_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got, uint64_t key,
                        float epsilons)
{
    if (job->kind != BENCH_FLOAT)
        return is_integer_right(job, got, key);
#ifdef FERRY_HAS_F64
    if (job->dst_elem == 8)
        return AT(const double, got) >= REAL_OF(double, key) * (1 - epsilons * 0x1p-52) &&
               AT(const double, got) <= REAL_OF(double, key) * (1 + epsilons * 0x1p-52);
#endif
    float low = REAL_OF(float, key) * (1 - epsilons * FLT_EPSILON);
    float high = REAL_OF(float, key) * (1 + epsilons * FLT_EPSILON);
    if (job->dst_elem == 4)
        return AT(const float, got) >= low && AT(const float, got) <= high;
    return AT(const uint16_t, got) >= half_bits(job, low) &&
           AT(const uint16_t, got) <= half_bits(job, high);
}

FERRY_FUNC int is_kept(const bench_job *job, uint64_t i)
{
    if (job->type)
        return bench_key(job, i) < job->limit;
    return (bench_hash(~i) >> 32) * 100 >> 32 < job->percent;
}

FERRY_FUNC uint32_t differ(FERRY_GLOBAL const uint8_t *a, FERRY_GLOBAL const uint8_t *b,
                           uint64_t bytes)
{
    uint32_t different = 0;
    for (uint32_t i = 0; i < bytes; i++)
        different |= a[i] != b[i];
    return different;
}

#endif
