/* A cache entry's bytes. docs/cache.md has the layout. Nothing here touches a file. */
#ifndef FERRY_CORE_PROGRAM_CACHE_ENTRY_H
#define FERRY_CORE_PROGRAM_CACHE_ENTRY_H

#include "backend/binary.h"

typedef struct ferry_cache_key {
    unsigned char bytes[16];
} ferry_cache_key;

/* The entry, for the caller to free, or NULL for lack of memory. */
void *ferry_cache_entry_write(const ferry_cache_key *key, const ferry_binary *binary, size_t *size);

/* Takes any bytes. Returns NULL and fills an empty `binary`, or says what is wrong with them. */
const char *ferry_cache_entry_read(const void *bytes, size_t size, const ferry_cache_key *key,
                                   ferry_binary *binary);

/* Sets the checksum, if the bytes are long enough to have one. */
void ferry_cache_entry_seal(void *bytes, size_t size);

#endif
