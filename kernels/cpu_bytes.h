/* Copies at any alignment. On a CPU, a memcpy of a constant size is as fast as an integer's move.
 */
#ifndef FERRY_KERNELS_CPU_BYTES_H
#define FERRY_KERNELS_CPU_BYTES_H

#include "common.h"

#define BLOCK_BYTES 32

/* The last block overlaps the one before it, so that only short runs go byte by byte. */
#define DEFINE_COPY(name, to_type)                                                    \
    FERRY_INLINE void name(to_type to, ferry_global_const_bytes from, uint64_t bytes) \
    {                                                                                 \
        if (bytes < BLOCK_BYTES) {                                                    \
            FERRY_PLAIN_LOOP                                                          \
            for (uint64_t at = 0; at < bytes; at++)                                   \
                to[at] = from[at];                                                    \
            return;                                                                   \
        }                                                                             \
        uint64_t last = bytes - BLOCK_BYTES;                                          \
        for (uint64_t at = 0; at < last; at += BLOCK_BYTES)                           \
            memcpy(to + at, from + at, BLOCK_BYTES);                                  \
        memcpy(to + last, from + last, BLOCK_BYTES);                                  \
    }
DEFINE_COPY(copy_to_global, ferry_global_bytes)
DEFINE_COPY(copy_to_local, ferry_local_bytes)

#endif
