/* `payload` is the bytes of each key's value, which begins with its index in the array. With
 * `indices`, Ferry makes those itself, and counts in the segment. */
#ifdef FERRY_DEVICE_CODE
#include "reference.h"

/* The sum of twelve even numbers, from -6 to 6. */
FERRY_FUNC float bell_at(uint64_t i)
{
    int32_t sum = 0;
    for (uint64_t k = 0; k < 12; k++)
        sum += (int32_t)(bench_hash(12 * i + k) >> 37) - (1 << 26);
    return (float)sum * 0x1p-27F;
}

/* Three bits of each byte are free in a sixteenth of the keys, so every level meets long buckets
 * whose keys crowd into two digits. */
FERRY_FUNC uint64_t crowded_at(uint64_t any)
{
    return any & (bench_hash(any) % 16 ? 0x8080808080808080UL : 0x9191919191919191UL);
}

/* In the top bits of 64. */
FERRY_FUNC uint64_t drawn_at(const bench_job *job, uint64_t i)
{
    uint64_t any = bench_hash(i), fixed = bench_hash(job->count);
    uint32_t spare = 64 - 8 * (uint32_t)job->src_elem;
    uint64_t rank = (any >> 36 | 1U << 27) >> bench_hash(any) % 28;
    switch (job->keys) {
    case BENCH_SORTED: return i * (UINT64_MAX / job->count);
    case BENCH_REVERSED: return ~(i * (UINT64_MAX / job->count));
    case BENCH_SAME: return fixed;
    case BENCH_TWO: return bench_hash(any % 2);
    case BENCH_HEAVY: return any % 2 ? fixed : any;
    case BENCH_ZIPF: return rank << spare;
    case BENCH_HASHED_ZIPF: return bench_hash(rank);
    case BENCH_BELL:
        return (uint64_t)(int64_t)(bell_at(i) * 0x1p60F) +
               (job->kind == BENCH_SIGNED ? 0 : 1UL << 63);
    case BENCH_LOW: return fixed ^ any >> 4 * job->src_elem;
    case BENCH_HIGH: return fixed ^ any << (64 - 4 * job->src_elem);
    case BENCH_CROWDED: return crowded_at(any);
    case BENCH_SPARSE: return any & bench_hash(any) & bench_hash(~any);
    default: return any;
    }
}

FERRY_FUNC uint64_t key_at(const bench_job *job, uint64_t i)
{
    uint64_t drawn = drawn_at(job, i);
    if (job->kind != BENCH_FLOAT)
        return drawn >> (64 - 8 * job->src_elem);
    float real = job->keys == BENCH_BELL ? bell_at(i) : (float)(uint32_t)(drawn >> 32) * 0x1p-32F;
#ifdef FERRY_HAS_F64
    if (job->src_elem == 8)
        return ferry_f64_bits(job->keys == BENCH_BELL
                                  ? real + real * ((double)bench_hash(i) * 0x1p-88)
                                  : (double)drawn * 0x1p-64);
#endif
    return job->src_elem == 4 ? ferry_f32_bits(real) : half_bits(job, real) & 0xffff;
}

FERRY_FUNC uint8_t payload_byte(uint64_t index, uint32_t byte)
{
    return (uint8_t)((byte < 8 ? index : bench_hash(index)) >> byte % 8 * 8);
}

KERNEL(fill_keys)
{
    EACH_INDEX (i) {
        uint64_t key = key_at(&job, i);
        for (uint32_t byte = 0; byte < job.src_elem; byte++)
            src[job.src_offset + i * job.src_elem + byte] = (uint8_t)(key >> 8 * byte);
        for (uint32_t byte = 0; byte < job.payload; byte++)
            src[job.src_offset + job.second_at + i * job.payload + byte] = payload_byte(i, byte);
    }
}

typedef struct {
    uint64_t bits, order, index, hash;
} record;

FERRY_FUNC record record_of(const bench_job *job, FERRY_GLOBAL const uint8_t *keys, uint64_t at)
{
    uint64_t bits = load_bits(keys + at * job->src_elem, job->src_elem);
    uint64_t top = bits << (64 - 8 * job->src_elem), sign = 1UL << 63;
    record made = {bits, job->kind == BENCH_UNSIGNED               ? top
                         : job->kind == BENCH_FLOAT && top >= sign ? 0 - top
                                                                   : top ^ sign};
    return made;
}

FERRY_FUNC record result_at(const bench_job *job, FERRY_GLOBAL const uint8_t *dst, uint64_t at)
{
    record made = record_of(job, dst + job->dst_offset, at);
    for (uint32_t byte = 0; byte < job->payload; byte++) {
        uint64_t value = dst[job->dst_offset + job->kept_at + at * job->payload + byte];
        made.index |= job->payload >= 4 && byte < 4 ? value << 8 * byte : 0;
        made.hash = made.hash * 257 + value;
    }
    return made;
}

FERRY_FUNC int is_before(record a, record b)
{
    return a.order < b.order || (a.order == b.order && a.index < b.index);
}

FERRY_FUNC uint32_t hash_of(record r, uint64_t first)
{
    return (uint32_t)bench_hash(bench_hash(bench_hash(r.bits) + r.hash) + first);
}

FERRY_FUNC uint64_t first_of_segment(const bench_job *job, FERRY_GLOBAL const uint8_t *src,
                                     uint64_t i)
{
    FERRY_GLOBAL const uint8_t *offsets = src + job->src_offset + job->offsets_at;
    uint64_t low = 0, high = job->ragged ? job->segments : 0;
    while (high > low + 1) {
        uint64_t middle = (low + high) / 2;
        if (load_bits(offsets + middle * job->offset_bytes, job->offset_bytes) <= i)
            low = middle;
        else
            high = middle;
    }
    return job->ragged ? load_bits(offsets + low * job->offset_bytes, job->offset_bytes)
                       : i - i % job->length;
}

/* The results are in order, and their hashes cancel the input's in the high word of `wrong`. With
 * `keep`, that goes for all that come before the last result. */
KERNEL(check)
{
    uint32_t bad = 0, balance = 0;
    EACH_INDEX (i) {
        uint64_t first = first_of_segment(&job, src, i), index = job.indices ? i - first : i;
        uint64_t start = job.keep ? first / job.length * job.keep : first;
        record given = record_of(&job, src + job.src_offset, i), last = given;
        given.index = job.payload >= 4 ? (uint32_t)index : 0;
        for (uint32_t byte = 0; byte < job.payload; byte++)
            given.hash = given.hash * 257 + payload_byte(index, byte);
        if (job.keep)
            last = result_at(&job, dst, start + job.keep - 1);
        balance += !job.keep || is_before(given, last) ? hash_of(given, first) : 0;
        if (job.keep && i - first >= job.keep)
            continue;
        record got = result_at(&job, dst, start + i - first);
        bad += i > first && is_before(got, result_at(&job, dst, start + i - first - 1));
        balance -= !job.keep || is_before(got, last) ? hash_of(got, first) : 0;
    }
    report(wrong, bad);
    ferry_atomic_add((FERRY_GLOBAL uint32_t *)wrong + 1, balance);
}

#else
#include "../algorithm.h"
#include "sort.c.h"

#include <stdlib.h>
#include <string.h>

/* The targets are rates, and so a smaller share of an H200's copy. */
#define SORT(title, share, ...) ROW(title, share, .fast_target = 0.7 * (share), __VA_ARGS__)

static void add_table(bench_cases *cases, size_t size)
{
    static const char *const spreads[] = {
        [BENCH_SORTED] = "sort u32, sorted",
        [BENCH_REVERSED] = "sort u32, reversed",
        [BENCH_SAME] = "sort u32, all equal",
        [BENCH_TWO] = "sort u32, two values",
        [BENCH_HEAVY] = "sort u32, one heavy key",
        [BENCH_ZIPF] = "sort u32, Zipf",
        [BENCH_HASHED_ZIPF] = "sort u32, hashed Zipf",
        [BENCH_LOW] = "sort u32, only low bits differ",
        [BENCH_HIGH] = "sort u32, only high bits differ",
        [BENCH_CROWDED] = "sort u32, crowded at every level",
        [BENCH_SPARSE] = "sort u32, few bits set",
    };
    static const char *const rows[] = {"sort rows of 32, indices", "sort rows of 1000, indices",
                                       "sort rows of 4096, indices",
                                       "sort rows of 131072, indices"};
    static const size_t lengths[] = {32, 1000, 4096, 131072};
    size_t count = size / 4;
    SORT("sort u32", 0.19, .type = FERRY_U32, .count = count);
    SORT("sort f32, bell curve", 0.146, .type = FERRY_F32, .count = count, .keys = BENCH_BELL);
    SORT("sort u64", 0.171, .type = FERRY_U64, .count = size / 8);
    SORT("sort u32 with u32 values", 0.19, .type = FERRY_U32, .count = count, .payload = 4);
    SORT("sort u32 with indices", 0.143, .type = FERRY_U32, .count = count, .payload = 4,
         .indices = 1);
    for (size_t keys = 0; keys < sizeof spreads / sizeof *spreads; keys++)
        if (spreads[keys])
            SORT(spreads[keys], 0.1, .type = FERRY_U32, .count = count, .keys = keys);
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths && lengths[i] <= count; i++)
        SORT(rows[i], lengths[i] > 4096 ? 0.13 : 0.33, .type = FERRY_F32, .count = count,
             .length = lengths[i], .keys = BENCH_BELL, .payload = 8, .indices = 1);
    bench_case top = {
        .type = FERRY_F32, .count = count, .keys = BENCH_BELL, .payload = 8, .indices = 1};
    static const struct {
        const char *name;
        double target;
        size_t keep, length;
    } tops[] = {{"top 100", 0.6, 100, 0},
                {"top 50 in rows of 131072", 0.5, 50, 131072},
                {"top 8 in rows of 256", 0.3, 8, 256}};
    for (size_t i = 0; i < sizeof tops / sizeof *tops; i++) {
        top.name = tops[i].name, top.target = tops[i].target;
        top.keep = tops[i].keep, top.length = tops[i].length;
        if (top.length <= count)
            bench_cases_add(cases, top);
    }
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U32, .count = bytes / 4};
}

/* No one share suits all sorts, so these have no target. */
static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes);
    c->keys = bench_below(dice, BENCH_SPARSE + 1);
    c->indices = bench_one_in(dice, 3);
    if (c->indices || bench_one_in(dice, 2))
        c->payload = c->indices || bench_one_in(dice, 2)
                         ? 4UL << bench_below(dice, 2)
                         : 1 + bench_below(dice, FERRY_MAX_ELEM_BYTES);
    if (bench_one_in(dice, 2))
        bench_pick_segments(dice, c, false);
    if (!c->ragged && bench_one_in(dice, 4))
        c->keep = bench_log_uniform(dice, 1, c->length ? c->length : c->count);
    c->target = 0;
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    if (!bench_lay_out_segments(c, job, why))
        return false;
    if (c->payload > FERRY_MAX_ELEM_BYTES || (c->indices && c->payload != 4 && c->payload != 8))
        return bench_say(why, "a payload has up to %d bytes, and 4 or 8 for indices",
                         FERRY_MAX_ELEM_BYTES);
    if (c->keep && (c->ragged || c->keep > job->length))
        return bench_say(why, "keep is at most the length of regular segments");
    size_t results = c->keep ? job->segments * c->keep : job->count;
    job->second_at = bench_add_array(job, job->count * c->payload);
    job->traffic += results * (job->src_elem + c->payload);
    job->traffic -= c->indices ? job->count * c->payload : 0;
    job->kept_at = bench_round_up(job->dst_offset + results * job->src_elem, 256) - job->dst_offset;
    job->dst_span = job->kept_at + results * c->payload;
    return true;
}

static ferry_status fill(bench_rig *rig, const bench_job *job)
{
    TRY(bench_fill_segments(rig, job));
    return bench_launch_each(rig, &bench_sort, "fill_keys", job);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    ferry_segments segments;
    const ferry_sort_desc desc = {
        .dst = call->dst,
        .src = call->src,
        .count = call->job.count,
        .type = (ferry_type)c->type,
        .dst_values = c->payload ? bench_kept(call) : NULL,
        .src_values = c->payload && !c->indices ? bench_array(call, call->job.second_at) : NULL,
        .value_bytes = c->payload,
        .keep = c->keep,
        .segments = bench_segments(call, &segments),
    };
    return ferry_sort(queue, &desc);
}

#define DEFINE_COMPARE(name, type)                              \
    static int name(const void *left, const void *right)        \
    {                                                           \
        type a = *(const type *)left, b = *(const type *)right; \
        return (a > b) - (a < b);                               \
    }
DEFINE_COMPARE(compare_u32, uint32_t)
DEFINE_COMPARE(compare_u64, uint64_t)
DEFINE_COMPARE(compare_f32, float)

static bool has_loop(const bench_case *c)
{
    return (c->type == FERRY_U32 || c->type == FERRY_U64 || c->type == FERRY_F32) && !c->payload &&
           !c->keep && !c->ragged;
}

static void loop(const bench_call *call)
{
    const bench_job *job = &call->job;
    char *keys = memcpy(call->dst, call->src, job->count * job->src_elem);
    for (size_t row = 0; row < job->segments; row++)
        qsort(keys + row * job->length * job->src_elem, job->length, job->src_elem,
              job->type == FERRY_U32   ? compare_u32
              : job->type == FERRY_U64 ? compare_u64
                                       : compare_f32);
}

const bench_algorithm bench_sort = {
    .name = "sort",
    .settings = "type count [keys] [payload] [indices] [keep] [length] [ragged]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .fill = fill,
    .loop = loop,
    .has_loop = has_loop,
    .reference = sort_c,
};
#endif
