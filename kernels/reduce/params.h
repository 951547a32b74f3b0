#ifndef FERRY_KERNELS_REDUCE_PARAMS_H
#define FERRY_KERNELS_REDUCE_PARAMS_H

#include <ferry/device.h>

#define RUN_ITEMS 16
#define MOST_FOLD_ITEMS (32 * RUN_ITEMS)

/* gpu.c: each group reduces a piece of a row. */
typedef struct reduce_params {
    uint64_t length;
    uint64_t index_step;    /* between the first indices of two rows */
    uint32_t piece, pieces; /* with more than one for a row, dst gets totals and not results */
    uint32_t reads_totals;  /* from `totals`, and not the operands */
    uint32_t padding;
} reduce_params;

/* Segments of neighbouring elements, and how they are cut into tiles. Ragged ones are cut by steps,
 * of which each element and each segment's end is one, so that empty segments are work too. */
typedef struct segment_shape {
    uint64_t elements, segments;
    uint64_t length;                           /* of regular ones */
    uint64_t tile_steps;                       /* of regular ones, elements */
    uint64_t tile_rows;                        /* not 0: a tile is so many regular ones */
    uint32_t offset_bytes, offsets_are_signed; /* 0 for regular ones */
    uint32_t tiles, is_exclusive;
    uint64_t signal_chunks; /* that cuts.c clears */
} segment_shape;

/* A tile learns the total of those before it from a tree of signals: one for each tile, one for
 * each CHAIN_FAN of those, and so on. All are zero at first. Each has twice the bytes of a total.
 */
#define CHAIN_FAN 32
#define CHAIN_FAN_BITS 5
#define CHAIN_LEVELS 5
#define CHAIN_WAITS_FOR_EVER 0xffffffffU

typedef struct chain_params {
    uint32_t tiles;
    uint32_t levels;         /* 0 if no tile needs another */
    uint32_t patience;       /* the looks at a signal before an item works it out itself */
    uint32_t only_publishes; /* the first of two passes, which leaves dst alone */
    uint32_t ahead;          /* a tile may prefetch the elements this far after its own */
    uint32_t padding;
} chain_params;

#define SEGMENT_ITEMS 128
#define TILE_ALIGN 16 /* the elements by which a tile may lie late in local memory */

typedef struct segments_params {
    segment_shape shape;
    chain_params chain;
    /* In local memory, after the tile: a scan's results or a reduction's running totals, which may
     * also take the tile's own place; then totals for the items; then words for the heads. */
    uint32_t output_offset, scratch_offset, heads_offset, head_words;
    uint32_t stretch, padding; /* the elements in a scan's */
    /* A reduction leaves the parts of segments that began in an earlier tile here, after the
     * signals. A second pass then finishes those segments, with an item for each tile. */
    uint64_t parts_offset, finishes;
    uint64_t segments_ahead; /* as chain.ahead, for the offsets */
} segments_params;

typedef struct cpu_fold_params {
    segment_shape shape;
    uint32_t stores_tails; /* the first pass: the total of each tile's last, open segment */
    uint32_t padding;
} cpu_fold_params;

/* Columns are [batches][rows][inner] values, and are folded in chunks of rows. */
#define COLUMN_FAN 16
#define COLUMN_FAN_BITS 4
#define COLUMN_LEVELS 5
#define MOST_CHUNKS (1 << COLUMN_FAN_BITS * COLUMN_LEVELS)

typedef struct columns_shape {
    uint64_t batches, rows, inner;
    uint64_t chunk_rows, chunks;
    uint64_t level_starts[COLUMN_LEVELS]; /* in `totals`: see levels.h */
    uint32_t levels;
    uint32_t stores_totals; /* dst gets each chunk's totals, and no results */
    uint32_t is_exclusive, padding;
} columns_shape;

/* columns.c: an item folds a chunk of a few columns. A reduction may take several of the user's
 * rows for one, and then has a last row that is short. */
#define COLUMN_ITEMS 256
#define IN_CHUNKS 2

typedef struct columns_params {
    columns_shape shape;
    uint64_t items, across; /* all the items, and those of a row */
    uint64_t width, last_width;
    uint32_t rows_ahead, padding; /* not 0: a scan with few items prefetches so far down */
} columns_params;

typedef struct narrow_params {
    columns_shape shape;
    uint32_t tile_batches;
    uint32_t part_rows, parts, runs;      /* of a column in a tile */
    uint32_t output_offset, parts_offset; /* in local memory */
} narrow_params;

typedef struct totals_params {
    uint64_t rows, inner, chunks, results;
    uint32_t part_rows, part_bits; /* 2^part_bits parts make a chunk */
    uint32_t stores_totals, is_scan;
} totals_params;

#endif
