#ifndef FERRY_KERNELS_LOOKUP_PARAMS_H
#define FERRY_KERNELS_LOOKUP_PARAMS_H

#include "../shared.h"

/* A staged table is followed by a zero entry, for the indices past it, and room to read whole
 * words. */
#define LOOKUP_TABLE_TAIL 20

typedef struct lookup_params {
    uint64_t count;
    uint64_t entries; /* no more than an index can reach without being negative */
    uint32_t index_bytes;
    uint32_t tile_count, group_tiles; /* elements of a tile, a multiple of 16; tiles of a group */
    uint32_t indices_offset, output_offset; /* in local memory, after the table */
    uint32_t is_direct; /* entries of 8 or 16 bytes go to an aligned dst with no output tile */
} lookup_params;

typedef struct cpu_lookup_params {
    uint64_t count, group_count, entries;
    uint64_t staged_entries; /* with zeros after the table's own; 0 to read the table in place */
} cpu_lookup_params;

#endif
