/* The one table of allocations, for all devices. */
#ifndef FERRY_CORE_MEMORY_TABLE_H
#define FERRY_CORE_MEMORY_TABLE_H

#include "block.h"

/* A block that overlaps another is FERRY_ERR_INVALID. */
ferry_status ferry_table_insert(ferry_block *block);
void ferry_table_remove(ferry_block *block);

typedef enum ferry_found { FERRY_FOUND_NOTHING, FERRY_FOUND_FREED, FERRY_FOUND_LIVE } ferry_found;

/* Looks for a block that overlaps [start, end). A live one is pinned and returned in `*out`. */
ferry_found ferry_table_pin(uintptr_t start, uintptr_t end, ferry_block **out);

/* Whether any block, live or not, overlaps [start, end). */
bool ferry_table_covers(uintptr_t start, uintptr_t end);

#endif
