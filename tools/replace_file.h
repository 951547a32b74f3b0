#ifndef EXAMPLES_REPLACE_FILE_H
#define EXAMPLES_REPLACE_FILE_H

#include <stdbool.h>
#include <stddef.h>

/* Gives `path` these contents, or leaves it as it was and sets errno. A symbolic link is followed,
 * and an existing file keeps its permissions. */
bool replace_file(const char *path, const void *bytes, size_t count);

#endif
