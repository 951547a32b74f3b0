/* Text that is written through stdio. open_memstream drops what it has no memory for, unnoticed. */
#ifndef FERRY_CORE_BASE_WRITER_H
#define FERRY_CORE_BASE_WRITER_H

#include <stdio.h>

typedef struct ferry_writer {
    FILE *out;
    char *text;
    size_t bytes, capacity;
} ferry_writer;

/* The stream, or NULL for lack of memory. The writer must not move until its end. */
FILE *ferry_writer_begin(ferry_writer *writer);

/* All that was written so far, or NULL if some was lost. */
const char *ferry_writer_text(ferry_writer *writer);

/* The same, for the caller to free. It closes the stream, if there is one. */
char *ferry_writer_end(ferry_writer *writer);

#endif
