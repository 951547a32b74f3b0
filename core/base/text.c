#include "text.h"

#include <stdlib.h>
#include <string.h>

#include "arith.h"
#include "error.h"

char *ferry_text_trim(char *text)
{
    static const char blanks[] = " \t\r\n\v\f";
    text += strspn(text, blanks);
    size_t length = strlen(text);
    while (length > 0 && strchr(blanks, text[length - 1]))
        length--;
    text[length] = '\0';
    return text;
}

bool ferry_text_name(const char *text, char name[FERRY_NAME_CAPACITY])
{
    static const char typed[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    static const char meant[] = "abcdefghijklmnopqrstuvwxyzabcdefghijklmnopqrstuvwxyz0123456789__";
    size_t length = strspn(text, typed);
    if (length == 0 || length >= FERRY_NAME_CAPACITY || text[length] != '\0')
        return false;
    for (size_t i = 0; i < length; i++)
        name[i] = meant[strchr(typed, text[i]) - typed];
    name[length] = '\0';
    return true;
}

size_t ferry_text_distance(const char *a, const char *b)
{
    size_t row[FERRY_NAME_CAPACITY], length = strnlen(b, FERRY_NAME_CAPACITY - 1);
    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= length; j++) {
            size_t replaced = diagonal + (*a != b[j - 1]);
            diagonal = row[j];
            row[j] = ferry_min(replaced, ferry_min(row[j], row[j - 1]) + 1);
        }
    }
    return row[length];
}

size_t ferry_text_bom(const char *text, size_t bytes)
{
    return bytes >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
}

ferry_status ferry_text_check(const char *name, const char *text, size_t bytes)
{
    bool is_utf16 =
        bytes >= 2 && (memcmp(text, "\xff\xfe", 2) == 0 || memcmp(text, "\xfe\xff", 2) == 0);
    if (is_utf16 || memchr(text, '\0', bytes))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s has NUL bytes, so it is UTF-16 or not text at all. Save it as UTF-8, "
                          "or give its format.",
                          name);
    return FERRY_OK;
}

ferry_status ferry_text_path_variable(const char *variable, const char **path)
{
    const char *text = secure_getenv(variable);
    *path = text && *text ? text : NULL;
    if (*path && strchr("~$\"'", *text))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s is %s, and only a shell knows what its first character, %c, means. "
                          "Write the path in full, with no quotes in it.",
                          variable, text, *text);
    return FERRY_OK;
}
