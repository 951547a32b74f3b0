#ifndef FERRY_KERNELS_STAGE_COPY_PARAMS_H
#define FERRY_KERNELS_STAGE_COPY_PARAMS_H

#include <ferry/device.h>

/* Whether a group may take several tiles. PoCL 5.0's compiler crashes on the scalar and the
 * asynchronous method in a loop. */
#define STAGE_COPY_TAKES_TURNS(method) ((method) != 1 && (method) != 3)

typedef struct stage_copy_params {
    uint64_t bytes;
    uint64_t group_bytes; /* whole tiles */
    uint32_t tile_bytes;
    uint32_t lead;      /* the first tile is this much shorter, which aligns the others in dst */
    uint32_t skew_mask; /* 15 when there is room to give a tile src's alignment, else 0 */
    uint32_t padding;
} stage_copy_params;

#endif
