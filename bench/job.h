/* What the host and the reference kernels both know of a case: its layout, and its data. The data
 * is a function of the index, so every device and every rival gets the same. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include <ferry/device.h>
#ifndef FERRY_DEVICE_CODE
#include <ferry/ferry.h>
#endif

enum { BENCH_RAW, BENCH_UNSIGNED, BENCH_SIGNED, BENCH_FLOAT };
enum { BENCH_AXPY = 1, BENCH_DISTANCE, BENCH_CSR };     /* formulas */
enum { BENCH_EQUAL = 1, BENCH_RANDOM, BENCH_POWER };    /* the lengths of ragged segments */
enum { BENCH_DENSE, BENCH_STAR, BENCH_SEPARABLE };      /* windows */
enum { BENCH_ARGMIN = FERRY_OP_MAX + 1, BENCH_ARGMAX }; /* which kernels have no names for */

/* The keys of a sort. */
enum {
    BENCH_UNIFORM,
    BENCH_SORTED,
    BENCH_REVERSED,
    BENCH_SAME,
    BENCH_TWO,
    BENCH_HEAVY,
    BENCH_ZIPF,
    BENCH_HASHED_ZIPF,
    BENCH_BELL,
    BENCH_LOW,
    BENCH_HIGH,
    BENCH_CROWDED,
    BENCH_SPARSE
};

enum {
    BENCH_PER_ITEM = 16, /* elements that an item of a reference kernel visits */
    BENCH_CHUNK = 1024,  /* elements that an item folds */
    BENCH_CHAINS = 16,   /* independent multiply-adds of an item */
    BENCH_AXES = 8,
    BENCH_SCALE_BITS = 20,
    BENCH_FLOAT_RANGE = 1 << 24,
};

/* What a case can set, with the words that stand for a setting's values, or NULL for a number. */
#define BENCH_SETTINGS(SETTING)  \
    SETTING(type, types)         \
    SETTING(bytes, NULL)         \
    SETTING(count, NULL)         \
    SETTING(formula, formulas)   \
    SETTING(length, NULL)        \
    SETTING(inner, NULL)         \
    SETTING(ragged, spreads)     \
    SETTING(percent, NULL)       \
    SETTING(keys, distributions) \
    SETTING(payload, NULL)       \
    SETTING(indices, NULL)       \
    SETTING(keep, NULL)          \
    SETTING(rows, NULL)          \
    SETTING(cols, NULL)          \
    SETTING(elem, NULL)          \
    SETTING(order, NULL)         \
    SETTING(n1, NULL)            \
    SETTING(n2, NULL)            \
    SETTING(n3, NULL)            \
    SETTING(n4, NULL)            \
    SETTING(n5, NULL)            \
    SETTING(n6, NULL)            \
    SETTING(n7, NULL)            \
    SETTING(n8, NULL)            \
    SETTING(flip, NULL)          \
    SETTING(entries, NULL)       \
    SETTING(bins, NULL)          \
    SETTING(values, NULL)        \
    SETTING(batch, NULL)         \
    SETTING(method, methods)     \
    SETTING(tile, NULL)          \
    SETTING(group, NULL)         \
    SETTING(radius, NULL)        \
    SETTING(depth, NULL)         \
    SETTING(channels, NULL)      \
    SETTING(window, windows)     \
    SETTING(border, borders)     \
    SETTING(op, ops)             \
    SETTING(dst_type, types)     \
    SETTING(exclusive, NULL)     \
    SETTING(src_pitch, NULL)     \
    SETTING(dst_pitch, NULL)     \
    SETTING(src_offset, NULL)    \
    SETTING(dst_offset, NULL)
#define BENCH_FIELD(name, words) uint64_t name;

typedef struct bench_axis {
    uint64_t count, step; /* bytes of src, which wrap if they are negative */
} bench_axis;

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
    uint64_t grain; /* a float's keys are multiples of this, so that its type holds them */
    uint64_t is_bf16;
    uint64_t identity;
    uint64_t segments; /* with `length` and `inner` filled in, a whole array is one */
    uint64_t offset_bytes;
    uint64_t power_scale; /* from bench_power_sum to offsets, with BENCH_SCALE_BITS of fraction */
    /* Further arrays, in bytes from the offset: `b`, `x`, flags or a sort's values; `col`; and in
     * dst, `kept` or the sorted values. */
    uint64_t second_at, columns_at, offsets_at, kept_at;
    uint64_t limit;   /* a selection keeps the keys below it */
    uint64_t is_scan; /* there is a result for each element */
    uint64_t loose;   /* a rival's result: it may add floats in any order, and round its own way */
    /* A permutation's axes in dst's order, the fastest first, up to one with a count of 0. */
    bench_axis walk[BENCH_AXES];
    uint64_t walk_origin;
} bench_job;

/* Part of a segment, folded. */
typedef struct bench_fold {
    uint64_t segment, value;
    uint64_t index; /* of the first minimum or maximum; all bits set if the part is empty */
} bench_fold;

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
        return (((bits >> 32) * job->values >> 32) * 0x9e3779b1UL + 17) * job->grain &
               (job->range - 1);
    if (job->range != 0)
        return (bits >> 32) * job->range >> 32 & ~(job->grain - 1);
    if (job->kind == BENCH_SIGNED)
        return (uint64_t)((int64_t)bits >> (64 - 8 * job->src_elem));
    return bits >> (64 - 8 * job->src_elem);
}

/* The position that the border rule reads for `at`, or -1 for a zero. */
FERRY_FUNC int64_t bench_border(int64_t at, int64_t size, uint64_t border)
{
    if (at >= 0 && at < size)
        return at;
    if (border == FERRY_BORDER_ZERO)
        return -1;
    if (border == FERRY_BORDER_CLAMP || size == 1)
        return at < 0 ? 0 : size - 1;
    if (border == FERRY_BORDER_WRAP)
        return (at % size + size) % size;
    int64_t twice = border == FERRY_BORDER_REFLECT; /* whether the edge is repeated */
    int64_t period = 2 * (size - 1 + twice), past = (at < 0 ? -at - twice : at) % period;
    return past < size ? past : period - twice - past;
}

/* The lengths before a segment, unscaled. Level k adds about 2^k to one of each 2^k segments, so
 * that they follow Zipf's law. */
FERRY_FUNC uint64_t bench_power_sum(const bench_job *job, uint64_t segment)
{
    uint64_t sum = segment; /* level 0 */
    for (uint64_t k = 1; job->segments >> k != 0; k++) {
        uint64_t mask = ((uint64_t)1 << k) - 1, block = segment >> k;
        uint64_t passed = block + ((segment & mask) > (bench_hash(64 * block + k) & mask));
        sum += (passed << k) + (passed ? bench_hash(~(64 * passed + k)) & mask : 0);
    }
    return sum;
}

/* `b` comes after `a`, and forgets it if their segments differ. */
FERRY_FUNC bench_fold bench_combine(const bench_job *job, bench_fold a, bench_fold b)
{
    if (a.segment != b.segment || a.index == UINT64_MAX)
        return b;
    if (job->op == FERRY_OP_SUM) {
        a.value += b.value;
        return a;
    }
    int less =
        job->kind == BENCH_UNSIGNED ? b.value < a.value : (int64_t)b.value < (int64_t)a.value;
    int wants_less = job->op == FERRY_OP_MIN || job->op == BENCH_ARGMIN;
    return b.value != a.value && less == wants_less ? b : a;
}

#endif
