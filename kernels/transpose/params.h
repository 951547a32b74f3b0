/* A "line" is a row of dst. */
#ifndef FERRY_KERNELS_TRANSPOSE_PARAMS_H
#define FERRY_KERNELS_TRANSPOSE_PARAMS_H

#include "../shared.h"

/* What a tile's output is. */
#define TRANSPOSE_RUNS 0     /* a run of each of its lines */
#define TRANSPOSE_LINES 1    /* whole lines */
#define TRANSPOSE_MATRICES 2 /* whole matrices */

typedef struct transpose_params {
    uint64_t rows, cols, count;
    uint64_t src_pitch, dst_pitch, src_stride, dst_stride;
    uint64_t src_extent, piece_pitch;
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
    uint32_t padding;

    /* 2^31 over each of these, rounded up: elem_bytes, tile_cols, rows and cols. */
    uint32_t by_elem, by_tile_cols, by_rows, by_cols;
} transpose_params;

/* ---- The CPU form ---- */

/* Rows, columns or matrices: how many, how many of them a tile has, and the bytes between two. */
typedef struct cpu_axis {
    uint64_t count, tile, dst_step, src_step;
} cpu_axis;

/* The rows whose elements cpu.c joins into one word, and the size of that word. */
#define CPU_WORD_ROWS(elem_bytes) (8 % (elem_bytes) == 0 ? 8 / (elem_bytes) : 1)
#define CPU_WORD_BYTES(elem_bytes) (CPU_WORD_ROWS(elem_bytes) * (elem_bytes))

typedef struct cpu_transpose_params {
    /* From the innermost loop out. Staged tiles have src's columns, its rows, then matrices. */
    cpu_axis inner, middle, outer;
    uint64_t group_tiles;
    uint64_t staged_pitch;
} cpu_transpose_params;

#endif
