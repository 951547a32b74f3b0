/* Blocks that do not overlap, in the order of their addresses: a sorted array of sorted arrays.
 * Among 100,000 blocks a search touches a few cache lines, where a binary tree touches dozens:
 * the host benchmark's lookup takes under half the time that it does with tsearch. */
#ifndef FERRY_CORE_MEMORY_BLOCK_INDEX_H
#define FERRY_CORE_MEMORY_BLOCK_INDEX_H

#include "block.h"

typedef struct ferry_index_entry {
    uintptr_t start; /* of the block, or of a leaf's first */
    void *item;
} ferry_index_entry;

typedef struct ferry_block_index {
    ferry_index_entry *leaves; /* none is empty */
    size_t count, capacity;
} ferry_block_index;

/* The last block that overlaps [start, end), or NULL. */
ferry_block *ferry_block_index_find(const ferry_block_index *index, uintptr_t start, uintptr_t end);

/* False for lack of memory. */
bool ferry_block_index_add(ferry_block_index *index, ferry_block *block);
void ferry_block_index_remove(ferry_block_index *index, const ferry_block *block);

#endif
