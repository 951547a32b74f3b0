/* The parameters of the stencil kernels, and the shape of an item's work. An item of blocks.c
 * computes blocks, and one of narrow.c or slots.c goes down strips. */
#ifndef FERRY_KERNELS_STENCIL_PARAMS_H
#define FERRY_KERNELS_STENCIL_PARAMS_H

#include <ferry/device.h>

/* A block is one chunk of 16 bytes in each of a few rows. */
#define STENCIL_BLOCK_ROWS(elem_bytes, radius) ((elem_bytes) == 1 && (radius) > 1 ? 2 : 4)

/* The halo on each side of a row of blocks is rounded out to whole chunks. */
#define STENCIL_HALO_BYTES(elem_bytes, radius) (((elem_bytes) * (radius) + 15) / 16 * 16)

/* Sums, and so weights, are floats for all but doubles. */
#define STENCIL_SUM_BYTES(elem_bytes) ((elem_bytes) == 8 ? 8U : 4U)

/* A tile with all the image's rows has no halo above or below, but perhaps a row of zeros. */
#define STENCIL_HALO_ROWS(has_all_rows, radius, border) \
    ((has_all_rows) ? (radius) && (border) == FERRY_BORDER_ZERO : 2 * (radius))

/* Up to a small radius the weights travel in the parameters. Wider ones would not fit on every
 * device, and are staged from memory, except for strips where arguments are constants. Blocks
 * choose their row of weights at run time, which is slower among constants than in local memory. */
#define STENCIL_SMALL_RADIUS 3
#define STENCIL_STAGES_WEIGHTS(radius, by_strips, args_are_constants) \
    ((radius) > STENCIL_SMALL_RADIUS && !((by_strips) && (args_are_constants)))

/* With staged weights, an item holds the sums of a whole strip, of up to this many rows. More would
 * spill on Intel's GPUs, as would the sums that a longer strip rolls. */
#define STENCIL_WIDE_STRIP_ROWS(elem_bytes, cols) (((elem_bytes) == 8 ? 4 : 8) / (cols) + 1)

/* Staged, each row of the weights begins a chunk, so that it is read in few accesses. */
#define STENCIL_WEIGHTS_PITCH(row_bytes) (((row_bytes) + 15) / 16 * 16)

typedef struct stencil_shape {
    uint64_t rows, cols, dst_pitch, src_pitch;
    uint32_t border;
    uint32_t has_part_sectors; /* dst has gaps, and some row ends inside a sector */
    uint32_t tile_rows, tile_cols, tiles_across;

    /* Local memory has the input, perhaps an output tile, staged weights and a table. */
    uint32_t local_pitch, output_offset, output_pitch, weights_offset, table_offset;

    /* Blocks reach a dst whose rows are not aligned through the output tile; or, with 32 lanes or
     * more, by shifting each chunk into the next lane's. A tile's first column of blocks then only
     * feeds its second, so tiles overlap by that column. */
    uint32_t overlap;

    uint32_t strip_rows;
    uint32_t row_items; /* of slots.c, that fetch a row together */
    uint32_t padding;
} stencil_shape;

/* One more than a radius has, so that floats fill whole 8-byte words. */
#define STENCIL_WEIGHTS_PASSED(radius) ((2 * (radius) + 1) * (2 * (radius) + 1) + 1)

/* With staged weights, `radius` is 0. */
#define STENCIL_PARAMS(weight_type, radius)                  \
    struct {                                                 \
        stencil_shape shape;                                 \
        weight_type weights[STENCIL_WEIGHTS_PASSED(radius)]; \
    }

typedef struct cpu_stencil_params {
    uint64_t rows, cols, dst_pitch, src_pitch;
    uint32_t tile_rows, tile_cols;
    uint32_t band_rows; /* summed at a time */
    uint32_t border;
    /* Always 1. A compiler that knows it passes each tap's value on to the next sum in a register,
     * and then cannot vectorise the loop. */
    uint64_t tap_step;
    uint64_t weights[STENCIL_WEIGHTS_PASSED(STENCIL_SMALL_RADIUS)]; /* floats or doubles, packed */
} cpu_stencil_params;

#endif
