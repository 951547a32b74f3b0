#include "diagnostics.h"

#include <stdlib.h>

#include "base/text.h"
#include "file.h"
#include "names.h"

enum { MOST_QUOTED_LINES = 100, MOST_QUOTED_BYTES = 200, LONGEST_NAME = 4096 };

static const char digits[] = "0123456789";

typedef struct place {
    const ferry_file *file; /* NULL: the line is not about one of the user's */
    unsigned long line;
    const char *column, *rest;
} place;

/* Compilers write FILE:LINE:COLUMN or FILE(LINE), at the start or after a word and a colon. */
static place find_place(const ferry_unit *unit, const char *text, const char *end)
{
    const char *word_end = text + strcspn(text, " \n");
    const char *starts[] = {text, word_end > text && word_end[-1] == ':' ? word_end + 1 : text};
    for (const char *at = text; at < end && at - text < LONGEST_NAME; at++) {
        if ((*at != ':' && *at != '(') || strspn(at + 1, digits) == 0)
            continue;
        for (size_t i = 0; i < 2 && starts[i] < at; i++) {
            const ferry_file *file = ferry_file_named(unit, starts[i], (size_t)(at - starts[i]));
            char *column;
            unsigned long line = strtoul(at + 1, &column, 10);
            size_t length = *column == ':' ? strspn(column + 1, digits) : 0;
            if (file)
                return (place){file, line, column, column + (length ? length + 1 : 0)};
        }
    }
    return (place){.column = end, .rest = end};
}

static void write_unprefixed(const char *at, const char *end, FILE *out)
{
    while (at < end) {
        size_t prefix = ferry_prefix_length(at);
        if (!prefix)
            fputc(*at, out);
        at += prefix ? prefix : 1;
    }
}

static void quote_line(place of, FILE *out)
{
    const char *at = of.file->given, *end = at + of.file->given_bytes;
    for (unsigned long line = 1; line < of.line && at < end;) {
        size_t ending = ferry_text_line_end(at, end);
        line += ending > 0;
        at += ending ? ending : 1;
    }
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    int length = 0;
    while (length <= MOST_QUOTED_BYTES && at + length < end &&
           !ferry_text_line_end(at + length, end))
        length++;
    if (length > 0 && length <= MOST_QUOTED_BYTES)
        fprintf(out, "    %.*s\n", length, at);
}

static const char *next_line(const char *at)
{
    at = strchrnul(at, '\n');
    return at + (*at == '\n');
}

static bool is_caret_line(const char *at)
{
    size_t length = strspn(at, " \t|~^");
    return at + length == strchrnul(at, '\n') && memchr(at, '^', length);
}

void ferry_diagnostics_write(const ferry_unit *unit, const char *log, FILE *out)
{
    for (unsigned quoted = 0; *log;) {
        const char *end = strchrnul(log, '\n');
        place at = find_place(unit, log, end);
        write_unprefixed(log, at.column, out);
        write_unprefixed(at.rest, end, out);
        fputc('\n', out);
        log = next_line(log);
        if (at.file && quoted++ < MOST_QUOTED_LINES)
            quote_line(at, out);
        if (at.file && is_caret_line(next_line(log)))
            log = next_line(next_line(log));
    }
}
