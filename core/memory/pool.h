/* Idle blocks by kind and size class, so that a warm allocation never reaches the driver. */
#ifndef FERRY_CORE_MEMORY_POOL_H
#define FERRY_CORE_MEMORY_POOL_H

#include "block.h"

/* Eight classes to each doubling, up to 2^28 bytes. Larger blocks are exact, and are not kept. */
#define FERRY_POOL_CLASSES (8 * 28)

typedef struct ferry_pool {
    pthread_mutex_t lock;
    ferry_block *idle[FERRY_MEM_SHARED + 1][FERRY_POOL_CLASSES];
    size_t idle_bytes;
} ferry_pool;

void ferry_pool_init(ferry_pool *pool);

/* A live block of at least 1 byte, of a kind that the device has. */
ferry_status ferry_pool_get(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                            ferry_block_role role, ferry_block **out);

/* Takes a block that no work uses. */
void ferry_pool_put(ferry_block *block);

void ferry_pool_close(ferry_device *device);

#endif
