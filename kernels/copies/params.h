/* Each item makes `steps` moves. */
#ifndef FERRY_KERNELS_COPIES_PARAMS_H
#define FERRY_KERNELS_COPIES_PARAMS_H

#include <ferry/device.h>

typedef struct move_rows_params {
    uint64_t rows, row_units, dst_pitch, src_pitch, steps;
} move_rows_params;

#define MOVE_PATTERN_BYTES 768

typedef struct move_pattern_params {
    uint64_t bytes;
    uint32_t period, steps;
    /* The pattern, repeated so that 16 bytes can be read from anywhere in its first period. */
    uint32_t words[(MOVE_PATTERN_BYTES + 32) / 4];
} move_pattern_params;

typedef struct cpu_move_rows_params {
    uint64_t rows, row_bytes, dst_pitch, src_pitch, tile_rows, tile_bytes;
} cpu_move_rows_params;

#endif
