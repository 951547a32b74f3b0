/* The lists of jobs and batches, and the tables that a level's passes hand each other. */
#ifndef FERRY_KERNELS_SORT_LISTS_H
#define FERRY_KERNELS_SORT_LISTS_H

#include "keys.h"

#define TABLE(type, name) ((FERRY_GLOBAL type *)(m.scratch + p->at.name))
#define STATE ((FERRY_GLOBAL sort_state *)m.scratch)

/* Bad offsets may make segments overlap, so then nothing more is done. */
#define LISTED(count) (STATE->has_bad_offsets ? 0 : STATE->count)

FERRY_INLINE FERRY_GLOBAL sort_job *jobs_of(memory m, const sort_params *p, uint32_t level)
{
    return TABLE(sort_job, jobs) + level % 2 * p->room.jobs;
}

FERRY_INLINE uint32_t shift_of(const sort_params *p, sort_job job)
{
    return (uint32_t)excess((int32_t)job.width, (int32_t)p->bits);
}

FERRY_INLINE uint32_t side_after(uint32_t side)
{
    return side == SORT_FIRST ? SORT_SECOND : SORT_FIRST;
}

/* A batch is listed as its first key, its count in 16 bits, and its side in 2. */
FERRY_INLINE void add_batches(memory m, const sort_params *p, sort_job job)
{
    uint32_t count = job.count <= p->batch ? 1 : (uint32_t)((job.count - 1) / p->batch) + 1;
    uint64_t at = ferry_atomic_add(&STATE->batches, count);
    FERRY_GLOBAL uint64_t *list = TABLE(uint64_t, batches);
    for (uint64_t done = 0; done < job.count && at < p->batch_room; done += p->batch)
        list[at++] =
            (job.first + done) << 18 | ferry_min(job.count - done, p->batch) << 2 | job.side;
}

FERRY_INLINE void add_job(memory m, const sort_params *p, uint32_t level, sort_job job)
{
    job.tiles = (uint32_t)((job.count - 1) / p->tile) + 1;
    uint32_t chunks = (job.tiles - 1) / p->chunk_tiles + 1;
    uint32_t at = ferry_atomic_add(&STATE->levels[level].jobs, 1U);
    job.first_tile = ferry_atomic_add(&STATE->levels[level].tiles, job.tiles);
    job.first_chunk = ferry_atomic_add(&STATE->levels[level].chunks, chunks);
    if (at >= p->room.jobs || (uint64_t)job.first_chunk + chunks > p->room.chunks)
        return;
    jobs_of(m, p, level)[at] = job;
    for (uint32_t chunk = 0; chunk < chunks; chunk++)
        TABLE(uint32_t, job_of_chunk)[job.first_chunk + chunk] = at;
}

/* Lists what is left to do for these keys. A width of 0 says that they are in order. */
FERRY_INLINE void hand_on(memory m, const sort_params *p, uint32_t level, sort_job job)
{
    uint64_t wanted =
        p->keep ? (uint64_t)excess((int64_t)p->keep, (int64_t)(job.first % p->length)) : job.count;
    if (job.count == 0 || wanted == 0 || (job.width == 0 && job.side == SORT_SECOND && !p->keep))
        return;
    if (job.width == 0)
        job.count = ferry_min(job.count, wanted);
    if (job.width == 0 || job.count <= p->batch)
        add_batches(m, p, job);
    else
        add_job(m, p, level, job);
}

typedef struct {
    arrays from, to;
    uint32_t count, wanted; /* the first so many are written */
    uint32_t first_index;
    bool has_indices;
} batch;

FERRY_INLINE uint64_t batch_count(memory m, const sort_params *p)
{
    return p->batch_room ? LISTED(batches) : p->segments;
}

FERRY_INLINE batch batch_at(memory m, const sort_params *p, uint64_t index)
{
    uint64_t entry = index * p->length << 18 | ferry_min(p->length, p->count - index * p->length)
                                                   << 2,
             row = index;
    if (p->batch_room)
        entry = TABLE(uint64_t, batches)[index];
    uint64_t first = entry >> 18;
    uint32_t side = (uint32_t)entry & 3, count = (uint32_t)entry >> 2 & 0xffff;
    if (p->batch_room && p->keep)
        row = first / p->length;
    uint64_t place = first - row * p->length;
    batch found = {arrays_on(m, p, side, first),
                   arrays_from(m.dst, p, p->keep ? row * p->keep + place : first),
                   count,
                   p->keep ? (uint32_t)ferry_min(p->keep - place, count) : count,
                   p->makes_runs ? (uint32_t)first : 0,
                   p->has_indices && side == SORT_SOURCE};
    return found;
}

typedef struct {
    sort_job job;
    uint64_t first; /* in the job */
    uint32_t index, count, chunk;
    bool begins_chunk;
} tile;

FERRY_INLINE tile tile_of(const sort_params *p, sort_job job, uint32_t index)
{
    uint32_t own = index - job.first_tile;
    uint64_t first = (uint64_t)own * p->tile;
    tile found = {job,
                  first,
                  index,
                  (uint32_t)ferry_min(job.count - first, p->tile),
                  job.first_chunk + own / p->chunk_tiles,
                  own % p->chunk_tiles == 0};
    return found;
}

FERRY_INLINE tile tile_at(memory m, const sort_params *p, uint32_t index)
{
    return tile_of(p, jobs_of(m, p, p->level)[TABLE(uint32_t, job_of_tile)[index]], index);
}

FERRY_INLINE FERRY_GLOBAL uint32_t *counts_of(memory m, const sort_params *p, uint32_t tile_index)
{
    return TABLE(uint32_t, counts) + ((uint64_t)tile_index << p->bits);
}

/* Where in the job the tile's keys of a digit go, and how many it has. */
FERRY_INLINE uint64_t place_of_digit(memory m, const sort_params *p, tile t, uint32_t digit,
                                     uint32_t *count)
{
    uint64_t cell = ((uint64_t)t.chunk << p->bits) + digit;
    uint32_t earlier = counts_of(m, p, t.index - !t.begins_chunk)[digit];
    uint32_t before = t.begins_chunk ? 0 : earlier;
    uint64_t high = p->length >> 32 ? TABLE(uint32_t, high_bases)[cell] : 0;
    *count = counts_of(m, p, t.index)[digit] - before;
    return (high << 32) + TABLE(uint32_t, bases)[cell] + before;
}

#endif
