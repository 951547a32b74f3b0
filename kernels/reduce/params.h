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
 * of which each place and each segment's end is one, so that empty segments are work too. A place
 * is an element, or in a coarse reduction a vector of them. */
typedef struct segment_shape {
    uint64_t elements, segments;
    uint64_t length;                           /* of regular ones */
    uint64_t tile_steps;                       /* of regular ones, places */
    uint64_t tile_rows;                        /* not 0: a tile is so many regular ones */
    uint32_t offset_bytes, offsets_are_signed; /* 0 for regular ones */
    uint32_t tiles, is_exclusive;
    uint32_t place_bits, padding; /* log2 of a place's elements */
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

/* segments.c: an item has a stretch of totals. An odd number of chunks spreads it over the banks.
 */
#define STRETCH_TOTALS(total_bytes)                                 \
    ((total_bytes) == 4 || (total_bytes) == 8 ? 112 / (total_bytes) \
     : (total_bytes) < 4                      ? 31                  \
                                              : 112 / (total_bytes) | 1)
#define SEGMENT_ITEMS 128
#define TILE_ALIGN 16 /* a tile's place in local memory is its index, less a multiple of this */

typedef struct segments_params {
    segment_shape shape;
    chain_params chain;
    uint32_t scratch_offset, heads_offset; /* in local memory, after the tile */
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

/* columns.c: [batches][rows][width] values, of which an item folds a chunk of a few columns. A
 * reduction may take several of the user's rows for one, and then has a last row that is short. */
#define COLUMN_FAN 16
#define COLUMN_LEVELS 4

typedef struct columns_params {
    uint64_t items, across, chunks; /* all the items, those of a row, and those of a column */
    uint64_t rows, width, last_width, chunk_rows;
    uint64_t inner;
    uint64_t
        level_starts[COLUMN_LEVELS]; /* in `totals`, of a scan's chunks and of each fan of those */
    uint32_t levels;
    uint32_t reads_totals, stores_totals, is_exclusive;
    uint32_t rows_ahead, padding; /* not 0: a scan with few items prefetches so far down */
} columns_params;

#endif
