/* Compiled programs on disk. Whatever goes wrong here costs only a compile. */
#ifndef FERRY_CORE_PROGRAM_CACHE_CACHE_H
#define FERRY_CORE_PROGRAM_CACHE_CACHE_H

#include "entry.h"

/* Where one program's entry is, or would be. */
typedef struct ferry_cache_place {
    char *path; /* NULL: the program is not cached */
    ferry_cache_key key;
    size_t limit_bytes;
} ferry_cache_place;

/* Fails only for a malformed variable. The caller frees the place's path. */
ferry_status ferry_cache_locate(ferry_device *device, const ferry_plugin_source *source,
                                ferry_cache_place *place);

/* Fills an empty `binary`, or returns false. */
bool ferry_cache_read(const ferry_cache_place *place, ferry_binary *binary);

void ferry_cache_write(const ferry_cache_place *place, const ferry_binary *binary);

#endif
