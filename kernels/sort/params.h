/* A sort goes from the top digit down. A job is a stretch of keys too long for one group. Each
 * level counts its jobs' digits, plans where those go, and scatters them; the longer buckets are
 * the next level's jobs. The others are batches, which one last pass finishes in local memory. */
#ifndef FERRY_KERNELS_SORT_PARAMS_H
#define FERRY_KERNELS_SORT_PARAMS_H

#include <ferry/device.h>

#define SORT_SHORT 64 /* segments up to this length share a group */
#define SORT_MAX_LEVELS 32
#define SORT_STABLE_BITS 8 /* of the widest digit that is ranked stably */
#define SORT_WAYS 4
#define SORT_LOCAL_ARRAYS 5
#define SORT_PADDING 18 /* slots after a batch */

/* An item's keys in a batch, and in a tile. They are odd, so that items which each take so many
 * words meet in no bank. Longer tiles write longer runs, but values need the registers, of
 * which Intel's GPUs, with their 16 lanes, have the fewest. */
#define SORT_EACH(key_bytes, unit_bytes, lanes)                                         \
    ((lanes) == 16                                           ? ((unit_bytes) ? 3U : 5U) \
     : (key_bytes) == 8 || (unit_bytes) == 8 || (lanes) < 32 ? 9U                       \
                                                             : 17U)
#define SORT_TILE_EACH(key_bytes, unit_bytes, lanes)                        \
    ((unit_bytes) || (lanes) < 32 ? SORT_EACH(key_bytes, unit_bytes, lanes) \
     : (key_bytes) == 8           ? 17U                                     \
                                  : 33U)

/* Makes a key's bits an unsigned ordinal. A negative float becomes minus its magnitude, and a
 * magnitude past `largest` becomes the next after that; the result is scaled and shifted. */
typedef struct sort_order {
    uint64_t magnitude, largest, direction, bias;
    uint64_t flips; /* a float's magnitude, and 0 for an integer */
} sort_order;

enum {
    SORT_SEGMENTS,
    SORT_COUNT,
    SORT_PLAN,
    SORT_SCATTER,
    SORT_FINISH,
    SORT_FIRSTS,
    SORT_MERGE,
    SORT_LEAST,
    SORT_GATHER
};

/* Where keys lie. They go from the source to the first side, and then between the two. */
#define SORT_SOURCE 0U
#define SORT_FIRST 1U
#define SORT_SECOND 2U
#define SORT_IN_DST UINT64_MAX /* in place of the second side's offset in scratch */

/* A job is cut into tiles, each of which a group scatters. A group counts a chunk of those. */
typedef struct sort_job {
    uint64_t first, count;
    uint64_t low; /* its ordinals are less than 2^width above this */
    uint32_t width, side;
    uint32_t first_tile, tiles, first_chunk;
    uint32_t stays; /* it was handed on as it lies */
} sort_job;

typedef struct sort_tally {
    uint32_t jobs, chunks, tiles;
} sort_tally;

/* At the start of scratch. */
typedef struct sort_state {
    uint32_t batches, has_bad_offsets;
    sort_tally levels[SORT_MAX_LEVELS];
    uint32_t tiles_taken[SORT_MAX_LEVELS];
} sort_state;

/* Offsets in scratch. */
typedef struct sort_tables {
    uint64_t first_keys, first_values, second_keys, second_values;
    uint64_t jobs; /* of the even levels, then of the odd */
    uint64_t batches;
    uint64_t job_of_chunk, job_of_tile;
    uint64_t extremes;          /* each chunk's least and greatest ordinal */
    uint64_t counts;            /* by tile and digit: the keys of its chunk up to the tile's end */
    uint64_t bases, high_bases; /* by chunk and digit: its count, and then its place in the job */
} sort_tables;

typedef struct sort_params {
    sort_order order;
    sort_tables at;
    uint64_t count, segments, length, keep;
    sort_tally room;
    uint32_t batch_room; /* 0: no tables, and each segment is a batch */
    uint32_t offset_bytes, has_indices, has_dst;
    uint32_t makes_runs; /* the segments are pieces of one array, and the last may be shorter */
    uint32_t columns;    /* a value's units */
    uint32_t tile, chunk_tiles, batch;
    uint32_t level, bits, later_bits;     /* of this pass's digit, and of all the levels after it */
    uint32_t local_at[SORT_LOCAL_ARRAYS]; /* where each array in local memory ends */
    uint32_t groups;
    uint32_t share; /* a group's segments; for `keep`, a block's keys */
    uint32_t step;
} sort_params;

#endif
