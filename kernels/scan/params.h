#ifndef FERRY_KERNELS_SCAN_PARAMS_H
#define FERRY_KERNELS_SCAN_PARAMS_H

#include "../reduce/params.h"

/* A tile that widens is written in several rounds, so that what waits in local memory is mostly
 * the smaller input. */
#define SCAN_ROUNDS(src_bytes, dst_bytes) ((dst_bytes) / (src_bytes))

typedef struct scan_params {
    uint64_t count;
    chain_params chain;
    uint32_t is_exclusive;
    uint32_t stretch; /* elements for each item and round: an odd number of dst's chunks of 16
                         bytes, or of structs, which spreads the items over the banks */
    uint32_t lead;    /* the first tile is this many elements shorter, which aligns the others */
    /* In local memory, after the scratch. They are equal when the types have one size. */
    uint32_t input_offset, output_offset;
    uint32_t padding;
} scan_params;

#endif
