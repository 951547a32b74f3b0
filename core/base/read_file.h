#ifndef FERRY_CORE_BASE_READ_FILE_H
#define FERRY_CORE_BASE_READ_FILE_H

#include <ferry/host/status.h>

/* A user's file or pipe, whole and with a NUL after it, for the caller to free. One of over `limit`
 * bytes is FERRY_ERR_LIMIT. */
ferry_status ferry_read_file(const char *path, size_t limit, char **out, size_t *bytes);

#endif
