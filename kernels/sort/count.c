/* Counts the digits of each chunk, tile by tile, and finds its least and greatest ordinal. */
#define EACH SORT_TILE_EACH(KEY, VALUE, FERRY_LANES)
#include "lists.h"
#include "ranks.h"

typedef struct {
    local_words counters;
    ordinal low, least, greatest;
    uint32_t shift;
} census;

FERRY_INLINE void count_key(census *c, const sort_order *order, ordinal bits)
{
    ordinal key = ordinal_of(order, bits, c->low);
    c->least = ferry_min(c->least, key);
    c->greatest = ferry_max(c->greatest, key);
    ferry_atomic_add(c->counters + (uint32_t)(key >> c->shift), 1U);
}

FERRY_INLINE void count_chunk(memory m, const sort_params *p, uint32_t chunk, local_words counters)
{
    uint32_t at = TABLE(uint32_t, job_of_chunk)[chunk], radix = 1U << p->bits;
    sort_job job = jobs_of(m, p, p->level)[at];
    census c = {counters, (ordinal)job.low, LAST_ORDINAL, 0, shift_of(p, job)};
    uint32_t first = (chunk - job.first_chunk) * p->chunk_tiles;
    FERRY_GLOBAL const key_bits *keys = arrays_on(m, p, job.side, job.first).keys;
    if (RANK < radix)
        counters[RANK] = 0;
    for (uint32_t t = first; t < ferry_min(first + p->chunk_tiles, job.tiles); t++) {
        uint64_t start = (uint64_t)t * p->tile;
        holding h = hold((uint32_t)ferry_min(job.count - start, p->tile), EACH);
        ordinal held[EACH] = {0};
        FOR_HELD(h, held[k] = HELD(keys + start, h, k));
        ferry_barrier();
        FOR_HELD(h, count_key(&c, &p->order, held[k]));
        ferry_barrier();
        if (RANK < radix)
            counts_of(m, p, job.first_tile + t)[RANK] = counters[RANK];
        if (RANK == 0)
            TABLE(uint32_t, job_of_tile)[job.first_tile + t] = at;
    }
    if (RANK < radix)
        TABLE(uint32_t, bases)[((uint64_t)chunk << p->bits) + RANK] = counters[RANK];
    FERRY_LOCAL_PTR(ordinal) scratch = (FERRY_LOCAL_PTR(ordinal))counters;
    c.least = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MIN, c.least, scratch);
    c.greatest = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MAX, c.greatest, scratch);
    if (RANK < 2)
        TABLE(uint64_t, extremes)[2 * chunk + RANK] = RANK ? c.greatest : c.least;
}

FERRY_KERNEL
FERRY_RESIDENT_GROUPS(512, EACH *KEY > 72 ? 2 : 3)
void ferry_sort_count(SORT_PARAMS, ferry_local_arg space)
{
    memory m = MEMORY;
    uint32_t chunks = LISTED(levels[p.level].chunks);
    for (uint32_t chunk = GROUP; chunk < chunks; chunk += p.groups)
        count_chunk(m, &p, chunk, ferry_local_ptr(uint32_t, space));
}
