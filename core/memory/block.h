/* A block is one allocation from a driver, or one import. It is in the table of allocations for as
 * long as it exists: live, waiting behind a fence, or idle in the pool. */
#ifndef FERRY_CORE_MEMORY_BLOCK_H
#define FERRY_CORE_MEMORY_BLOCK_H

#include <ferry/plugin.h>
#include <sys/queue.h>

#include "device/retire.h"

typedef enum ferry_block_role {
    FERRY_BLOCK_USER,
    FERRY_BLOCK_BUFFER,
    FERRY_BLOCK_IMPORT,
    FERRY_BLOCK_INTERNAL,
} ferry_block_role;

typedef struct ferry_block {
    uintptr_t start, end; /* all of it, as the table orders it */
    ferry_plugin_memory memory;
    char *address;
    ferry_device *device;
    size_t held_bytes; /* its part of the device's */

    /* Bit 0 says that it is live, and the rest counts pins. Only a live block can be pinned, and
     * the next three fields hold still while it is. */
    atomic_size_t state;
    size_t bytes; /* what was asked for */
    ferry_block_role role;
    uint64_t life; /* differs for each allocation, even at the same address */

    ferry_retiree retiree;
    struct ferry_block *next_idle;

    /* For the checked mode. `memory` lies inside `guarded`, unless that has 0 bytes. */
    ferry_plugin_memory guarded;
    TAILQ_ENTRY(ferry_block) among_checked;
    bool is_pointed_to; /* freed, and its address was seen in memory */
    bool is_freed_late; /* freed too late in the exit for that to be done */
} ferry_block;

/* A block that is not live yet: from the driver, or from `import` when that is not NULL. */
ferry_status ferry_block_create(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                                const ferry_import_desc *import, ferry_block **out);
void ferry_block_destroy(ferry_block *block);

/* While it is live or pinned, a block holds its device, unless its role is internal. A failure
 * frees the block. */
ferry_status ferry_block_start_life(ferry_block *block, ferry_block_role role, size_t bytes);

/* Needs a pin. False when the block was no longer live. */
bool ferry_block_end_life(ferry_block *block);

bool ferry_block_pin(ferry_block *block);

/* The last pin of a block that is not live retires it. NULL does nothing. */
void ferry_block_unpin(ferry_block *block);

/* Ends the life of a block that the caller owns. NULL does nothing. */
void ferry_block_free(ferry_block *block);

static inline ferry_plugin_span ferry_block_span(const ferry_block *block, size_t offset)
{
    return (ferry_plugin_span){&block->memory, offset,
                               block->memory.address ? block->address + offset : NULL};
}

#endif
