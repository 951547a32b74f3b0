/* The parameters of the stencil kernels, and the shape of an item's work. An item of stencil.c
 * computes blocks, and one of stencil_narrow.c or stencil_slots.c goes down strips. */
#ifndef FERRY_KERNELS_STENCIL_H
#define FERRY_KERNELS_STENCIL_H

#include <ferry/device.h>

/* A block is one chunk of 16 bytes in each of a few rows. */
#define STENCIL_BLOCK_ROWS(elem_bytes, radius) ((elem_bytes) == 1 && (radius) > 1 ? 2 : 4)

/* The halo on each side of a row of blocks is rounded out to whole chunks. */
#define STENCIL_HALO_BYTES(elem_bytes, radius) (((elem_bytes) * (radius) + 15) / 16 * 16)

/* Up to this radius the weights travel in the parameters. Wider ones would not fit on every device,
 * and are staged from memory, except for strips with FERRY_ARGS_ARE_CONSTANTS. Blocks choose their
 * row of weights at run time, which is slower among constants than in local memory. */
#define STENCIL_SMALL_RADIUS 3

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

    /* Blocks reach a dst whose rows are not aligned through the output tile; or, with FERRY_LANES,
     * by shifting each chunk into the next lane's. A tile's first column of blocks then only feeds
     * its second, so tiles overlap by that column. */
    uint32_t overlap;

    uint32_t strip_rows;
    uint32_t row_items; /* of stencil_slots.c, that fetch a row together */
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

#endif
