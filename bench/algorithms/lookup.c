#ifdef FERRY_DEVICE_CODE
#include "reference.h"

KERNEL(check)
{
    uint32_t bad = 0;
    EACH_INDEX (i)
        bad += differ(dst + job.dst_offset + i * job.dst_elem,
                      aux + bench_key(&job, i) * job.dst_elem, job.dst_elem);
    report(wrong, bad);
}

#else
#include <string.h>

#include "../algorithm.h"
#include "lookup.c.h"

enum { MAX_TABLE_BYTES = 32 << 10 }; /* fits in the local memory of every GPU */

static void add_table(bench_cases *cases, size_t size)
{
    ROW("lookup u8, 1-byte entries", 0.90, .type = FERRY_U8, .count = size, .entries = 256,
        .elem = 1);
    ROW("lookup u8, 4-byte entries", 0.90, .type = FERRY_U8, .count = size, .entries = 256,
        .elem = 4);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U8, .count = bytes, .entries = 256, .elem = 1};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    do
        c->count = bench_use_type(dice, c, bench_pick_type(dice), bytes);
    while (bench_kind_of(c->type) == BENCH_FLOAT);
    c->elem = bench_one_in(dice, 3) ? 1 + bench_below(dice, FERRY_MAX_ELEM_BYTES)
                                    : 1UL << bench_below(dice, 5);
    bool is_byte = ferry_type_bytes((ferry_type)c->type) == 1;
    c->entries = bench_log_uniform(dice, 2, is_byte ? 256 : MAX_TABLE_BYTES / c->elem);
    c->dst_offset = bench_pick_offset(dice, bench_one_in(dice, 8) ? 1 : c->elem & (~c->elem + 1));
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    (void)why;
    job->range = c->entries < bench_key_range(job) ? c->entries : bench_key_range(job);
    job->aux_bytes = c->entries * c->elem;
    return true;
}

static void make_aux(const bench_case *c, void *table)
{
    for (size_t i = 0; i < c->entries * c->elem; i++)
        ((uint8_t *)table)[i] = (uint8_t)bench_hash(~i);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const ferry_lookup_desc desc = {.dst = call->dst,
                                    .src = call->src,
                                    .count = c->count,
                                    .type = (ferry_type)c->type,
                                    .table = call->aux,
                                    .entries = c->entries,
                                    .entry_bytes = c->elem};
    return ferry_lookup(queue, &desc);
}

BENCH_INLINE uint64_t load_key(const void *src, size_t i, size_t elem)
{
    switch (elem) {
    case 1: return ((const uint8_t *)src)[i];
    case 2: return ((const uint16_t *)src)[i];
    case 4: return ((const uint32_t *)src)[i];
    default: return ((const uint64_t *)src)[i];
    }
}

/* The compiler hoists or predicts the choice of index type. */
BENCH_INLINE void lookup(const bench_call *call, size_t elem)
{
    static const char zeros[FERRY_MAX_ELEM_BYTES];
    const bench_job job = call->job;
    size_t entries = call->c->entries;
    char *dst = call->dst;
    const char *src = call->src, *table = call->aux;
    if (job.src_elem == 1 && entries >= 256) {
        for (size_t i = 0; i < job.count; i++)
            memcpy(dst + i * elem, table + load_key(src, i, 1) * elem, elem);
        return;
    }
    for (size_t i = 0; i < job.count; i++) {
        uint64_t index = load_key(src, i, job.src_elem);
        memcpy(dst + i * elem, index < entries ? table + index * elem : zeros, elem);
    }
}

static void loop(const bench_call *call)
{
    BENCH_WITH_CONSTANT(call->c->elem, lookup, call)
}

const bench_algorithm bench_lookup = {
    .name = "lookup",
    .settings = "type count elem entries",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .make_aux = make_aux,
    .loop = loop,
    .reference = lookup_c,
};
#endif
