/* Reading what people type, the same in every locale. */
#ifndef FERRY_CORE_BASE_TEXT_H
#define FERRY_CORE_BASE_TEXT_H

#include <ferry/host/status.h>

#define FERRY_NAME_CAPACITY 48

/* Cuts white space from both ends in place, and returns the new start. */
char *ferry_text_trim(char *text);

/* Writes a name or keyword in its one spelling: lower case, with `_` for `-`. False when it is
 * empty, too long, or has anything but letters, digits and those two. */
bool ferry_text_name(const char *text, char name[FERRY_NAME_CAPACITY]);

/* The edits that turn one such name into the other. */
size_t ferry_text_distance(const char *a, const char *b);

/* The length of the UTF-8 byte-order mark that the text begins with, or 0. */
size_t ferry_text_bom(const char *text, size_t bytes);

/* Refuses what has NUL bytes, or is UTF-16. */
ferry_status ferry_text_check(const char *name, const char *text, size_t bytes);

/* The path in a variable of the environment, or NULL if that is unset or empty. One that no shell
 * has expanded is refused. */
ferry_status ferry_text_path_variable(const char *variable, const char **path);

/* The length of the LF, CR or CRLF at `at`, or 0. */
static inline size_t ferry_text_line_end(const char *at, const char *end)
{
    if (at == end || (*at != '\n' && *at != '\r'))
        return 0;
    return at[0] == '\r' && at + 1 < end && at[1] == '\n' ? 2 : 1;
}

#endif
