/* plugins.conf: finding it (config_path.c) and reading it (config.c). */
#ifndef FERRY_CORE_BACKEND_CONFIG_H
#define FERRY_CORE_BACKEND_CONFIG_H

#include <ferry/host/status.h>

#include "base/text.h"

#define FERRY_MAX_CONFIG_BYTES 65536
#define FERRY_MAX_CONFIG_LINE 4096
#define FERRY_MAX_BACKENDS 64

typedef struct ferry_config_entry {
    char name[FERRY_NAME_CAPACITY];
    char *library; /* as written; NULL for the default */
    bool enabled;
} ferry_config_entry;

typedef struct ferry_config {
    char *path;
    size_t count;
    ferry_config_entry entries[FERRY_MAX_BACKENDS];
} ferry_config;

/* Reads the file that applies now. The config is released whether or not that succeeds. */
ferry_status ferry_config_load(ferry_config *config);
void ferry_config_release(ferry_config *config);

/* Fills the entries of a config that has only its path. */
ferry_status ferry_config_parse(ferry_config *config, const char *text, size_t bytes);

/* The entry of this name, or FERRY_ERR_UNAVAILABLE with the nearest one. */
ferry_status ferry_config_find(const ferry_config *config, const char *name,
                               const ferry_config_entry **out);

/* The absolute path of an entry's plugin, for the caller to free; NULL when out of memory. */
char *ferry_config_library_path(const ferry_config *config, const ferry_config_entry *entry);

/* The folder that an environment variable names, or NULL. The XDG rules ignore a relative one,
 * which also keeps the working directory out. */
const char *ferry_absolute_folder(const char *variable);

#endif
