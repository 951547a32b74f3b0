/* The sizes that decide the staging kernels' speed on a GPU. Each is a wish: where a device has
 * less local memory or smaller groups, the launch shrinks to fit. */
#ifndef FERRY_CORE_OPS_GPU_TUNING_H
#define FERRY_CORE_OPS_GPU_TUNING_H

#include <stddef.h>

typedef struct ferry_copy_tuning {
    size_t tile_bytes;
    size_t item_bytes, bulk_item_bytes,
        most_items;     /* a group has an item for so many bytes of its tile */
    size_t group_bytes; /* small tiles are taken in turn up to this */
} ferry_copy_tuning;

typedef struct ferry_transpose_tuning {
    size_t items, tile_bytes;
    size_t run_items;            /* for tiles of runs with whole elements */
    size_t large_tile_bytes;     /* for tiles of runs with elements under 4 bytes */
    size_t row_bytes, run_bytes; /* the least that a tile reads of a row and writes of a line */
    size_t run_lanes;            /* neighbouring items that share a run */
    size_t few_rows, short_line_bytes; /* up to either, a tile takes whole lines */
    size_t gapped_line_bytes;          /* the same where dst has gaps between them */
    size_t band;                       /* groups go down this many tiles before they go across */
    size_t few_across, narrow_band;    /* and this many in a matrix of fewer tiles across */
} ferry_transpose_tuning;

typedef struct ferry_stencil_tile {
    size_t items, bytes, row_bytes;
} ferry_stencil_tile;

typedef struct ferry_stencil_strips {
    size_t items, item_bytes; /* the second is best a power of two */
} ferry_stencil_strips;

typedef struct ferry_stencil_tuning {
    ferry_stencil_tile light; /* floats up to light_radius, which wait for memory */
    ferry_stencil_tile heavy; /* other floats, which need more to do for each item */
    ferry_stencil_tile small; /* u8 and u16 */
    ferry_stencil_strips light_strips, strips;
    size_t light_radius;
    /* Up to this pitch, whole rows are staged as one range. Unaligned rows of a small radius have
     * the second limit, or as u8 or u16 past light_radius the third. */
    size_t narrow_bytes, unaligned_narrow_bytes, small_narrow_bytes;
    size_t wide_narrow_cols;                 /* the first limit past the small radii, in elements */
    size_t least_strip_rows;                 /* of a wide image */
    size_t least_low_rows, low_column_bytes; /* between these, an image is low */
    size_t few_rows;                         /* up to this, a block is one row */
    size_t wide_few_rows;                    /* the same past the small radii */
} ferry_stencil_tuning;

typedef struct ferry_reduce_tuning {
    size_t items, item_chunks;
} ferry_reduce_tuning;

typedef struct ferry_scan_tuning {
    size_t items;
    size_t item_chunks, widening_chunks; /* odd */
} ferry_scan_tuning;

typedef struct ferry_histogram_tuning {
    size_t items, unit_items; /* of a group, and of all the groups on a compute unit */
    size_t copies_bytes;      /* the bins are copied until they fill this */
} ferry_histogram_tuning;

typedef struct ferry_lookup_tuning {
    size_t items, tile_bytes; /* for a small table; both grow with a large one */
    size_t table_item_bytes;  /* a group has another item for so many bytes of its table */
    size_t table_share;       /* a group moves at least this many times its table's size */
} ferry_lookup_tuning;

typedef struct ferry_tuning {
    size_t sector_bytes;   /* the least that the memory writes without reading it first */
    size_t modelled_bytes; /* from here on, a job takes far longer than choosing its layout */
    ferry_copy_tuning copy;
    ferry_transpose_tuning transpose;
    ferry_stencil_tuning stencil;
    ferry_reduce_tuning reduce;
    ferry_scan_tuning scan;
    ferry_histogram_tuning histogram;
    ferry_lookup_tuning lookup;
} ferry_tuning;

extern const ferry_tuning ferry_gpu_tuning;

#endif
