#ifndef FERRY_KERNELS_SCAN_PARAMS_H
#define FERRY_KERNELS_SCAN_PARAMS_H

#include <ferry/device.h>

/* How a tile learns the total of the tiles before it. */
#define SCAN_ALONE 0   /* there are none */
#define SCAN_SIGNALS 1 /* from their groups, as they run; needs FERRY_HAS_GROUP_SIGNALS */
#define SCAN_TOTALS 2  /* it does not: this pass only stores each tile's own total */
#define SCAN_CARRIES 3 /* from the exclusive scan of those totals */

/* Signals form a tree: one for each tile, then one for each SCAN_FAN of those, and so on. Each
 * level is rounded up to a multiple of SCAN_FAN, and all is zero at first. A signal has a 64-bit
 * word for each 32 bits of its total. */
#define SCAN_FAN 32
#define SCAN_LEVELS 5

/* A tile that widens is written in several rounds, so that what waits in local memory is mostly
 * the smaller input. */
#define SCAN_ROUNDS(src_bytes, dst_bytes) ((dst_bytes) / (src_bytes))

typedef struct scan_params {
    uint64_t count;
    uint32_t mode, exclusive, tiles;
    uint32_t item_chunks; /* of dst, for each item and round; odd, which spreads the items over the
                             banks */
    uint32_t lead; /* the first tile is this many elements shorter, which aligns the others */
    /* In local memory, after the scratch. They are equal when the types have one size. */
    uint32_t input_offset, output_offset;
    uint32_t padding;
} scan_params;

typedef struct cpu_scan_params {
    uint64_t count, group_count;
    uint32_t group_totals; /* how many of the totals cover one group's elements */
    uint32_t is_exclusive;
} cpu_scan_params;

#endif
