/* The cache's files. Processes share them without a lock: a file is written under a temporary name
 * and renamed, and one that vanishes was only a cache entry. */
#ifndef FERRY_CORE_PROGRAM_CACHE_FOLDER_H
#define FERRY_CORE_PROGRAM_CACHE_FOLDER_H

#include "entry.h"

/* The path of the key's entry, for the caller to free. NULL for `folder` is the default one, and
 * the result is NULL if there is none. */
char *ferry_cache_path(const char *folder, const ferry_cache_key *key);

/* The bytes of a file that this user or root wrote, for the caller to free; else NULL. */
void *ferry_cache_file_read(const char *path, size_t *size);

/* Makes the folders too. False, with errno, on a failure. */
bool ferry_cache_file_write(char *path, const void *bytes, size_t size);

/* Removes the entries beside `path` that were used longest ago, until `limit` bytes are left. */
void ferry_cache_evict(const char *path, size_t limit);

#endif
