/* A compiler's options as one line. */
#ifndef FERRY_BACKENDS_COMMON_OPTIONS_H
#define FERRY_BACKENDS_COMMON_OPTIONS_H

#include <string.h>

#include "plugin_util.h"

/* The plugin's own options, and the most that a user has. */
enum { OPTIONS_CAPACITY = 512 + FERRY_MAX_OPTIONS * (FERRY_MAX_OPTION_BYTES + 1) };

static inline void options_append(char *line, const char *const *options, size_t count)
{
    line += strlen(line);
    for (size_t i = 0; i < count; i++)
        line = stpcpy(stpcpy(line, " "), options[i]);
}

/* Whether the user has an option of this name, which is what `own` has before any '='. */
static inline bool options_have(const ferry_plugin_source *source, const char *own)
{
    own += strspn(own, "-");
    for (size_t i = 0; i < source->option_count; i++) {
        const char *given = source->options[i] + strspn(source->options[i], "-");
        if (strcspn(given, "=") == strcspn(own, "=") && strncmp(given, own, strcspn(own, "=")) == 0)
            return true;
    }
    return false;
}

#endif
