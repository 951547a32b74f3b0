#ifndef FERRY_KERNELS_REDUCE_PARAMS_H
#define FERRY_KERNELS_REDUCE_PARAMS_H

#include <ferry/device.h>

typedef struct reduce_params {
    uint64_t count;
    uint64_t group_share; /* elements on a CPU, and else chunks of 16 bytes */
} reduce_params;

#endif
