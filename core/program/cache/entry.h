/* A cache entry's bytes. docs/cache.md has the layout. Nothing here touches a file. */
#ifndef FERRY_CORE_PROGRAM_CACHE_ENTRY_H
#define FERRY_CORE_PROGRAM_CACHE_ENTRY_H

#include "backend/binary.h"

typedef struct ferry_cache_key {
    uint64_t low, high;
} ferry_cache_key;

/* The entry, for the caller to free, or NULL for lack of memory. */
void *ferry_cache_entry_write(const ferry_cache_key *key, const ferry_binary *binary, size_t *size);

/* Takes any bytes, and fills an empty `binary`. */
ferry_status ferry_cache_entry_read(const void *bytes, size_t size, const ferry_cache_key *key,
                                    ferry_binary *binary);

#endif
