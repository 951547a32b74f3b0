/* A "line" is a row of dst. */
#ifndef FERRY_KERNELS_PERMUTE_PARAMS_H
#define FERRY_KERNELS_PERMUTE_PARAMS_H

#include "../shared.h"

/* Steps are in bytes. */
typedef struct permute_axis {
    uint64_t count;
    int64_t dst_step, src_step;
} permute_axis;

#define PERMUTE_OUTER_AXES 5 /* FERRY_MAX_DIMS, less rows, columns and matrices */

#define PERMUTE_NO_PADDING 31 /* as a pad_shift */

/* ---- matrices.c ---- */

/* What a tile's output is. */
#define TRANSPOSE_RUNS 0     /* a run of each of its lines */
#define TRANSPOSE_LINES 1    /* whole lines */
#define TRANSPOSE_MATRICES 2 /* whole matrices */

typedef struct transpose_params {
    uint64_t rows, cols, count;
    uint64_t src_pitch, dst_pitch, src_stride, dst_stride;
    uint64_t src_extent, src_origin, piece_pitch;
    uint32_t elem_bytes;
    uint32_t tile_rows, tile_cols, tile_matrices;
    uint32_t tiles_down, tiles_across;
    uint32_t band; /* groups go down this many tiles before they go across */

    /* A tile's place in local memory. Its bytes keep their distance past a multiple of 16, so
     * local_pitch is src_pitch modulo 16; and a chunk of padding follows every 2^pad_shift bytes.
     */
    uint32_t local_pitch, pad_shift;
    uint32_t row_chunks; /* the most that a row touches; 0 when the tile is staged as one range */

    /* A run starts where its line's address is a multiple of sector_mask + 1, which may be up to
     * extra_rows before its tile. 2^lane_bits neighbouring items share a run. */
    uint32_t sector_mask, extra_rows, lane_bits;
    uint32_t has_ends; /* some line begins or ends inside a chunk */

    /* dst's gaps lie between its pieces, which are its lines or else its matrices. A tile of whole
     * pieces packs them at output_offset in local memory. Without gaps that is 0. */
    uint32_t by_matrices, output_offset;
    uint32_t has_part_sectors; /* some gap begins or ends inside a sector */
    uint32_t batches; /* groups of matrices along `count`, if there are outer axes; else 0 */

    /* 2^31 over each of these, rounded up: elem_bytes, tile_cols, rows and cols. */
    uint32_t by_elem, by_tile_cols, by_rows, by_cols;
    /* 2^16 over elem_bytes, rows and cols, or over 16 if that is less, plus 1. */
    uint32_t byte_part, row_part, col_part, padding;

    permute_axis outer[PERMUTE_OUTER_AXES]; /* the count is 0 after the last */
} transpose_params;

/* ---- boxes.c and runs.c ---- */

#define PERMUTE_BOX_AXES 9 /* the units of a run, and FERRY_MAX_DIMS */
#define PERMUTE_TABLE_UNITS(period) ((period) + 15)

/* A place is an offset in global memory, above so many bits of one in local memory. */
#define PERMUTE_LOCAL_BITS 16

/* An axis along which a box's rows, lines or units are listed. The last has a magic of 0. */
typedef struct box_side {
    int64_t step; /* between two places */
    uint32_t count, magic;
} box_side;

typedef struct box_sizes {
    uint32_t lines, line_bytes, rows, row_bytes;
    uint32_t back; /* how far a row begins before its first unit */
} box_sizes;

/* An axis along which there are several boxes. The count is 0 after the last. */
typedef struct box_axis {
    int64_t dst_step, src_step;
    uint32_t count, inverse; /* UINT32_MAX over the count */
    /* What its last box has less. */
    uint16_t lines, line_bytes, rows, row_bytes, back, padding[3];
} box_axis;

typedef struct box_params {
    box_axis axes[PERMUTE_BOX_AXES]; /* in the groups' order */
    box_side lines[PERMUTE_BOX_AXES], rows[PERMUTE_BOX_AXES], units[PERMUTE_BOX_AXES];
    uint64_t src_extent, src_origin;
    box_sizes sizes;
    uint32_t line_items, row_items; /* that share one */
    uint32_t end_units;             /* the most that a line has outside its chunks */
    /* A line's units repeat with a period, that of all its axes but the last. */
    uint32_t period, by_period, period_step;
    uint32_t rows_offset, units_offset, staged_offset, pad_shift;
    uint32_t line_mask; /* a line's chunks count from a multiple of this + 1 */
} box_params;

/* ---- The CPU form ---- */

/* Rows, columns or matrices: how many, how many of them a tile has, and the bytes between two. */
typedef struct cpu_axis {
    uint64_t count, tile, dst_step, src_step;
} cpu_axis;

/* The rows whose elements cpu.c joins into one word, and the size of that word. */
#define CPU_WORD_ROWS(elem_bytes) (8 % (elem_bytes) == 0 ? 8 / (elem_bytes) : 1)
#define CPU_WORD_BYTES(elem_bytes) (CPU_WORD_ROWS(elem_bytes) * (elem_bytes))

typedef struct cpu_permute_params {
    /* From the innermost loop out. Staged tiles have src's columns, its rows, then matrices. */
    cpu_axis inner, middle, outer;
    permute_axis further[PERMUTE_OUTER_AXES + 1]; /* the count is 0 after the last */
    uint64_t group_tiles;
    uint64_t staged_pitch;
} cpu_permute_params;

#endif
