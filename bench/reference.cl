/* The reference kernels that several algorithms share. */
#include "reference.h"

KERNEL(fill)
{
    EACH_INDEX (i) {
        FERRY_GLOBAL uint8_t *at = src + job.src_offset + i * job.src_elem;
        uint64_t bits = bench_key(&job, i);
        if (job.kind == BENCH_FLOAT && job.src_elem == 4)
            bits = ferry_f32_bits((float)bits * FLOAT_STEP);
        if (job.kind == BENCH_FLOAT && job.src_elem == 2)
            bits = half_bits(&job, (float)bits * FLOAT_STEP);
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

/* Where a segment begins, if all lay one after another. Along an axis each column is one. */
FERRY_FUNC uint64_t offset_of(const bench_job *job, uint64_t segment)
{
    if (segment == 0 || segment >= job->segments)
        return segment ? job->count : 0;
    uint64_t offset = segment * job->length;
    if (job->ragged == BENCH_RANDOM)
        offset += bench_hash(~segment) % (job->length + 1) - job->length / 2;
    if (job->ragged == BENCH_POWER)
        offset = bench_power_sum(job, segment) * job->power_scale >> BENCH_SCALE_BITS;
    return offset < job->count ? offset : job->count;
}

/* A walk through the segments in that order. */
typedef struct place {
    uint64_t segment, begin, end;
    uint64_t first; /* the index of the segment's first element */
} place;

FERRY_FUNC place enter(const bench_job *job, uint64_t segment, uint64_t begin)
{
    place at = {segment, begin, offset_of(job, segment + 1), begin};
    if (job->inner > 1)
        at.first = begin - segment % job->inner * (job->length - 1);
    return at;
}

FERRY_FUNC place find_place(const bench_job *job, uint64_t position)
{
    uint64_t low = 0, high = job->segments;
    while (high - low > 1) {
        uint64_t middle = (low + high) / 2;
        if (offset_of(job, middle) <= position)
            low = middle;
        else
            high = middle;
    }
    return enter(job, low, offset_of(job, low));
}

/* The matrix is square, and a row's entries run from its diagonal to the right, and round. */
FERRY_FUNC uint64_t column_of(const bench_job *job, place at, uint64_t position)
{
    return job->formula == BENCH_CSR ? (at.segment + position - at.begin) % job->segments : 0;
}

/* For a histogram this is a hash of the key's bin: the right counts, weighted with the same hashes,
 * give the same total. For a selection it counts. */
FERRY_FUNC bench_fold fold_of_one(const bench_job *job, place at, uint64_t position)
{
    bench_fold one = {at.segment, 0, position - at.begin};
    uint64_t i = at.first + one.index * job->inner;
    one.value =
        job->percent ? (uint64_t)is_kept(job, i) : value_at(job, i, column_of(job, at, position));
    if (job->bins)
        one.value = bench_hash(one.value * job->bins >> (31 - ferry_clz((uint32_t)job->range)));
    return one;
}

KERNEL(fill_offsets)
{
    uint64_t segment = ferry_global_id(0), offset = offset_of(&job, segment);
    FERRY_GLOBAL uint8_t *offsets = src + job.src_offset + job.offsets_at;
    if (segment <= job.segments && job.offset_bytes == 4)
        AT(uint32_t, offsets + 4 * segment) = (uint32_t)offset;
    else if (segment <= job.segments)
        AT(uint64_t, offsets + 8 * segment) = offset;
}

KERNEL(fill_columns)
{
    place at = find_place(&job, ferry_global_id(0) * BENCH_CHUNK);
    EACH_OF_CHUNK (p) {
        while (p >= at.end)
            at = enter(&job, at.segment + 1, at.end);
        AT(uint32_t, src + job.src_offset + job.columns_at + 4 * p) =
            (uint32_t)column_of(&job, at, p);
    }
}

KERNEL(fold_chunks)
{
    place at = find_place(&job, ferry_global_id(0) * BENCH_CHUNK);
    bench_fold fold = {at.segment, job.identity, UINT64_MAX};
    EACH_OF_CHUNK (p) {
        while (p >= at.end)
            at = enter(&job, at.segment + 1, at.end);
        fold = bench_combine(&job, fold, fold_of_one(&job, at, p));
    }
    if (fold.index != UINT64_MAX)
        FOLD_OF_CHUNK = fold;
}

FERRY_FUNC int is_fold_right(const bench_job *job, FERRY_GLOBAL const uint8_t *dst, uint64_t i,
                             bench_fold fold)
{
    FERRY_GLOBAL const uint8_t *got = dst + job->dst_offset + i * job->dst_elem;
    if (job->op >= BENCH_ARGMIN)
        return is_integer_right(job, got, fold.index);
    return is_right(job, got, fold.value, job->op != FERRY_OP_SUM ? 0 : job->loose ? 8192 : 256);
}

/* Goes on from the fold before the chunk. A reduction is checked as the walk leaves its segment,
 * and the last chunk walks past the end. */
KERNEL(check_folds)
{
    uint64_t first = ferry_global_id(0) * BENCH_CHUNK;
    if (first >= job.count)
        return;
    uint64_t end = first + BENCH_CHUNK < job.count ? first + BENCH_CHUNK : job.count + 1;
    bench_fold fold = FOLD_OF_CHUNK;
    place at = enter(&job, fold.segment, offset_of(&job, fold.segment));
    uint32_t bad = 0;
    for (uint64_t p = first; p < end; p++) {
        while (p >= at.end && at.segment < job.segments) {
            bad += !job.is_scan && !is_fold_right(&job, dst, at.segment, fold);
            at = enter(&job, at.segment + 1, at.end);
            fold.segment = at.segment, fold.value = job.identity, fold.index = UINT64_MAX;
        }
        if (p == job.count)
            break;
        bench_fold before = fold;
        fold = bench_combine(&job, fold, fold_of_one(&job, at, p));
        bad += job.is_scan && !is_fold_right(&job, dst, at.first + (p - at.begin) * job.inner,
                                             job.exclusive ? before : fold);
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
