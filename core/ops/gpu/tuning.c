/* Measured on an H100. A figure is a share of the copy speed, as ferry-bench gives it, at this
 * value and then at the one named. */
#include "tuning.h"

const ferry_tuning ferry_gpu_tuning = {
    .sector_bytes = 32,
    .modelled_bytes = 16 << 20,

    .copy.tile_bytes = 8 << 10,
    .copy.item_bytes = 32,
    .copy.bulk_item_bytes = 128, /* 1.00; 0.97 at 32 */
    .copy.most_items = 1024,
    .copy.group_bytes = 1, /* 1.00 for tiles of 1 KiB; 0.98 at 8 KiB */

    .transpose.items = 256,
    .transpose.run_items = 512, /* 0.94 for odd f32; 0.92 at 256 */
    .transpose.tile_bytes = 16 << 10,
    .transpose.large_tile_bytes = 32 << 10, /* 0.96 for square u8; 0.93 at 16 KiB */
    .transpose.row_bytes = 256,
    .transpose.run_bytes = 128,
    .transpose.run_lanes = 8,
    .transpose.few_rows = 128,
    .transpose.short_line_bytes = 1024, /* 0.90 for 300 rows of u8; 0.63 at 0 */
    .transpose.gapped_line_bytes = 160, /* 0.50 for 49 rows of u8; 0.23 at 0 */
    .transpose.band = 512,              /* 0.93 for odd f32; 0.87 at 64 */
    .transpose.few_across = 32,
    .transpose.narrow_band = 64, /* 0.82 for 618 columns of u8; 0.78 at 256 */

    .stencil.light = {256, 16 << 10, 1024},
    .stencil.heavy = {128, 32 << 10, 512}, /* 0.82 for odd f32 of radius 3; 0.79 at 16 KiB */
    .stencil.small = {128, 16 << 10, 512},
    .stencil.light_strips = {128, 64}, /* 0.73 for 33 columns of f64; 0.68 at 128 bytes */
    .stencil.strips = {128, 128},      /* 0.80 for odd u8 of radius 1; 0.74 at 256 items */
    .stencil.light_radius = 1,
    .stencil.narrow_bytes = 128,
    .stencil.unaligned_narrow_bytes = 1024,
    .stencil.small_narrow_bytes = 256,
    .stencil.wide_narrow_cols = 128, /* 0.37 for 21 columns of f64, radius 5; 0.31 at 16 */
    .stencil.least_strip_rows = 4,   /* 0.71 for 5 rows of u8; 0.64 at 6 */
    .stencil.least_low_rows = 3,
    .stencil.low_column_bytes = 64, /* 0.91 for 5 rows of f64, radius 3; 0.52 at 0 */
    .stencil.few_rows = 5,
    .stencil.wide_few_rows = 7,

    .reduce.items = 256,
    .reduce.item_chunks = 16,

    .scan.items = 128,
    .scan.item_chunks = 15,    /* 0.89 for u32; 0.83 at 7 */
    .scan.widening_chunks = 9, /* 0.86 for u16 to u64; 0.75 at 3 */

    .histogram.items = 1024, /* 0.80 for u16; 0.72 at 256 */
    .histogram.unit_items = 2048,
    .histogram.copies_bytes = 64 << 10,

    .lookup.items = 128, /* 0.94 for entries of 9 bytes; 0.58 at 256 */
    .lookup.tile_bytes = 16 << 10,
    .lookup.table_item_bytes = 64, /* 0.76 for a table of 16 KiB; 0.69 at 128 */
    .lookup.table_share = 12,
};
