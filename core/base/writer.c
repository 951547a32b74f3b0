#include "writer.h"

#include <stdlib.h>
#include <string.h>

static ssize_t append(void *cookie, const char *bytes, size_t count)
{
    ferry_writer *writer = cookie;
    if (writer->bytes + count >= writer->capacity) {
        size_t capacity = 2 * (writer->bytes + count) + 1;
        char *larger = realloc(writer->text, capacity);
        if (!larger)
            return 0;
        writer->text = larger;
        writer->capacity = capacity;
    }
    *(char *)mempcpy(writer->text + writer->bytes, bytes, count) = '\0';
    writer->bytes += count;
    return (ssize_t)count;
}

FILE *ferry_writer_begin(ferry_writer *writer)
{
    *writer = (ferry_writer){0};
    append(writer, "", 0);
    if (writer->text)
        writer->out = fopencookie(writer, "w", (cookie_io_functions_t){.write = append});
    return writer->out;
}

const char *ferry_writer_text(ferry_writer *writer)
{
    return writer->out && fflush(writer->out) == 0 && !ferror(writer->out) ? writer->text : NULL;
}

char *ferry_writer_end(ferry_writer *writer)
{
    char *text = ferry_writer_text(writer) ? writer->text : NULL;
    if (writer->out)
        fclose(writer->out);
    if (!text)
        free(writer->text);
    return text;
}
