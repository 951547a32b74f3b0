#ifndef FERRY_KERNELS_SELECT_PARAMS_H
#define FERRY_KERNELS_SELECT_PARAMS_H

#include "../reduce/params.h"

typedef struct select_params {
    uint64_t count, tile; /* in elements; on a GPU a tile is a multiple of 32 */
    chain_params chain;
    uint32_t
        source; /* SELECT_INDICES, SELECT_STAGED, or the place of the operand that is src too */
    uint32_t masks_offset, words_offset, scratch_offset; /* in local memory, after the tile */
    uint32_t only_counts;                                /* the first pass on a processor */
    uint32_t padding;
} select_params;

#define SELECT_INDICES 0xffffffffU
#define SELECT_STAGED 0xfffffffeU

#endif
