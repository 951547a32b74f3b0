/* The parameters of the stencil kernels, and the shape of an item's work. An item of blocks.c
 * computes blocks, and one of narrow.c or slots.c goes down strips. */
#ifndef FERRY_KERNELS_CORRELATE_PARAMS_H
#define FERRY_KERNELS_CORRELATE_PARAMS_H

#include <ferry/device.h>

/* What a group of blocks.c takes. */
#define STENCIL_TILES 0
#define STENCIL_FEW_ROWS 1
#define STENCIL_DOWN 2

/* Windows. A star has only the cells on its axes. */
#define STENCIL_DENSE 0
#define STENCIL_STAR 1
#define STENCIL_SEPARABLE 2
#define STENCIL_SCALED 3 /* separable, and the one weight across planes is not 1 */

/* The halo before a row of blocks is rounded out to whole chunks. */
#define STENCIL_HALO_BYTES(elem_bytes, cells) (((elem_bytes) * (cells) + 15) / 16 * 16)

/* Sums, and so weights, are floats unless one side has doubles. */
#define STENCIL_SUM_BYTES(elem_bytes, dst_bytes) ((elem_bytes) == 8 || (dst_bytes) == 8 ? 8U : 4U)

/* Whether lanes can shift the rows of their blocks to each other. Both sides need whole words. */
#define STENCIL_SHIFTS(lanes, width, elem_bytes, dst_bytes)                        \
    ((lanes) >= 32 && (width) * (elem_bytes) >= 4 && (width) * (dst_bytes) >= 4 && \
     (width) * (dst_bytes) <= 16)

/* A tile with all the image's rows has no halo above or below, but perhaps a row of zeros. */
#define STENCIL_HALO_ROWS(has_all_rows, radius, border) \
    ((has_all_rows) ? (radius) && (border) == FERRY_BORDER_ZERO : 2 * (radius))

/* Past a small radius, a tile's blocks loop over the window's rows. */
#define STENCIL_SMALL_RADIUS 3
#define STENCIL_LOOPS_OVER_ROWS(way, radius) \
    ((way) < STENCIL_DOWN && (radius) > STENCIL_SMALL_RADIUS)

/* Few weights travel in the parameters. More would not fit on every device, and are staged from
 * memory, except where arguments are constants. But a row of weights that is chosen at run time is
 * slower among constants than in local memory. */
#define STENCIL_FEW_WEIGHTS 49
#define STENCIL_STAGES_WEIGHTS(count, loops_over_rows, args_are_constants) \
    ((loops_over_rows) || ((count) > STENCIL_FEW_WEIGHTS && !(args_are_constants)))

/* With staged weights, an item holds the sums of a whole strip, of up to this many rows. More would
 * spill on Intel's GPUs, as would the sums that a longer strip rolls. */
#define STENCIL_WIDE_STRIP_ROWS(elem_bytes, cols) (((elem_bytes) == 8 ? 4 : 8) / (cols) + 1)

/* Staged, each row of the weights begins a chunk, so that it is read in few accesses. */
#define STENCIL_WEIGHTS_PITCH(row_bytes) (((row_bytes) + 15) / 16 * 16)

/* As ferry_divisor. */
typedef struct stencil_divisor {
    uint32_t magic, shift;
} stencil_divisor;

typedef struct stencil_shape {
    uint64_t rows, cols, dst_pitch, src_pitch;
    uint64_t planes, dst_plane_pitch, src_plane_pitch;
    uint64_t pixels; /* of a row, in which each channel is a column */
    uint32_t border;
    uint32_t has_part_sectors; /* dst has gaps, and some row ends inside a sector */
    uint32_t has_whole_chunks; /* each tile's rows begin chunks of src */
    uint32_t tile_rows, tile_cols, tiles_across;
    uint32_t tile_planes, plane_groups;
    stencil_divisor by_across, by_plane_groups;

    /* A group of blocks.c stages so many rows at a time, into a buffer. */
    uint32_t step_rows, buffer_bytes, lateness_offset;

    /* Local memory has the input, and perhaps its sums along the rows, an output tile, staged
     * weights and a table. */
    uint32_t local_pitch, across_offset, across_pitch, output_offset, output_pitch;
    uint32_t weights_offset, table_offset;

    /* Blocks reach a dst whose rows are not aligned through the output tile; or, with 32 lanes or
     * more, by shifting each row into the next lane's. A tile's first column of blocks then only
     * feeds its second, so tiles overlap by that column. */
    uint32_t overlap;

    uint32_t strip_rows;
    uint32_t row_items; /* of slots.c, that fetch a row together */
    uint32_t padding;
} stencil_shape;

/* A count is odd, so one more makes floats fill whole 8-byte words. With staged weights it is 1. */
#define STENCIL_PARAMS(weight_type, count) \
    struct {                               \
        stencil_shape shape;               \
        weight_type weights[(count) + 1];  \
    }

#define CPU_MOST_TAPS 343 /* of a dense window */

typedef struct cpu_stencil_params {
    uint64_t planes, rows, cols, dst_pitch, src_pitch, dst_plane_pitch, src_plane_pitch, pixels;
    uint32_t radius_z, radius_y, radius_x, channels, border, skips_zeros;
    uint32_t tile_planes, tile_rows, tile_cols;
    uint32_t band_rows;                    /* summed at a time */
    uint64_t weights[STENCIL_FEW_WEIGHTS]; /* floats or doubles, packed */
} cpu_stencil_params;

#endif
