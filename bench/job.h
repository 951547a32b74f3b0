/* What the host and the reference kernels both know of a case: its layout, and its data. The data
 * is a function of the index, so every device and every rival gets the same. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <ferry/device.h>
#ifndef FERRY_DEVICE_CODE
#include <ferry/ferry.h>
#endif

enum { BENCH_RAW, BENCH_UNSIGNED, BENCH_SIGNED, BENCH_FLOAT };

enum {
    BENCH_PER_ITEM = 16, /* elements that an item of a reference kernel visits */
    BENCH_CHUNK = 1024,  /* elements that an item folds */
    BENCH_CHAINS = 16,   /* independent multiply-adds of an item */
    BENCH_FLOAT_RANGE = 1 << 24,
};

/* What a case can set, with the words that stand for a setting's values, or NULL for a number. */
#define BENCH_SETTINGS(SETTING) \
    SETTING(type, types)        \
    SETTING(bytes, NULL)        \
    SETTING(count, NULL)        \
    SETTING(rows, NULL)         \
    SETTING(cols, NULL)         \
    SETTING(elem, NULL)         \
    SETTING(entries, NULL)      \
    SETTING(bins, NULL)         \
    SETTING(values, NULL)       \
    SETTING(batch, NULL)        \
    SETTING(method, methods)    \
    SETTING(tile, NULL)         \
    SETTING(group, NULL)        \
    SETTING(radius, NULL)       \
    SETTING(border, borders)    \
    SETTING(op, ops)            \
    SETTING(dst_type, types)    \
    SETTING(exclusive, NULL)    \
    SETTING(src_pitch, NULL)    \
    SETTING(dst_pitch, NULL)    \
    SETTING(src_offset, NULL)   \
    SETTING(dst_offset, NULL)
#define BENCH_FIELD(name, words) uint64_t name;

typedef struct bench_job {
    /* The case's, with the pitches filled in, and `count` as the elements of all matrices. */
    BENCH_SETTINGS(BENCH_FIELD)
    uint64_t kind;               /* BENCH_RAW and so on */
    uint64_t src_elem, dst_elem; /* in bytes */
    uint64_t src_span, dst_span; /* bytes from the offset to the end of the last element */
    uint64_t aux_bytes;          /* of weights or a table */
    uint64_t traffic;            /* bytes read plus bytes written, once each */
    uint64_t multiply_adds;
    uint64_t range; /* keys are below this; 0 for any value of the type */
    uint64_t identity;
    uint64_t loose; /* a rival's result: it may add floats in any order, and round its own way */
} bench_job;

FERRY_FUNC uint64_t bench_hash(uint64_t index)
{
    uint64_t x = (index + 1) * 0x9e3779b97f4a7c15UL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL;
    x = (x ^ (x >> 32)) * 0xd6e8feb86659fd93UL;
    return x ^ (x >> 32);
}

/* Element `index` as a 64-bit integer. A float is its key over BENCH_FLOAT_RANGE, so that the
 * reference can add floats exactly. */
FERRY_FUNC uint64_t bench_key(const bench_job *job, uint64_t index)
{
    uint64_t bits = bench_hash(index);
    /* BLAS libraries transpose by multiplying with 1, which only normal floats survive. */
    if (job->kind == BENCH_RAW)
        return (bits & ~0x4000000040000000UL) | 0x2000000020000000UL;
    if (job->values != 0)
        return (((bits >> 32) * job->values >> 32) * 0x9e3779b1UL + 17) & (job->range - 1);
    if (job->range != 0)
        return (bits >> 32) * job->range >> 32;
    if (job->kind == BENCH_SIGNED)
        return (uint64_t)((int64_t)bits >> (64 - 8 * job->src_elem));
    return bits >> (64 - 8 * job->src_elem);
}

FERRY_FUNC uint64_t bench_combine(const bench_job *job, uint64_t a, uint64_t b)
{
    if (job->op == FERRY_OP_SUM)
        return a + b;
    int less = job->kind == BENCH_UNSIGNED ? a < b : (int64_t)a < (int64_t)b;
    return less == (job->op == FERRY_OP_MIN) ? a : b;
}

#endif
