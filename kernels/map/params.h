#ifndef FERRY_KERNELS_MAP_PARAMS_H
#define FERRY_KERNELS_MAP_PARAMS_H

#include <ferry/device.h>

typedef struct map_params {
    uint64_t count, group_count;
    uint64_t lead; /* the first group has this many more elements, which aligns the others' dst */
} map_params;

#endif
