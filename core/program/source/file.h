/* The texts that a source is made of, and which one an #include means. */
#ifndef FERRY_CORE_SOURCE_FILE_H
#define FERRY_CORE_SOURCE_FILE_H

#include "unit.h"

typedef enum ferry_origin {
    FERRY_FROM_DESCRIPTOR,
    FERRY_FROM_DISK,
    FERRY_FROM_LIBRARY,
} ferry_origin;

typedef struct ferry_file {
    const ferry_word *name; /* as diagnostics show it */
    ferry_origin origin;
    const char *given;
    size_t given_bytes;

    /* What ferry_file_prepare finds. `text` has no byte-order mark, ends each line with a newline,
     * and has joined the lines that ended in a backslash, at the offsets in `joins`. */
    const char *text;
    const uint32_t *joins;
    size_t bytes, join_count;

    /* What ferry_file_find_guard finds. */
    const ferry_word *guard; /* the macro that empties the whole file */
    bool is_once;            /* it has said #pragma once */
    bool has_been_surveyed;
    bool is_open, is_spliced; /* splice.c's */
} ferry_file;

/* Each of these that gives a file gives NULL after a failure. */
ferry_file *ferry_file_make(ferry_unit *unit, const char *name, ferry_origin origin,
                            const char *text, size_t bytes);
bool ferry_file_prepare(ferry_unit *unit, ferry_file *file);

/* Sets the unit's main file, and lists the descriptor's headers. */
void ferry_files_open(ferry_unit *unit, size_t code_bytes);

/* Lists the library's headers, up to a NULL name. */
void ferry_files_add_library(ferry_unit *unit, const ferry_header *headers);

/* The descriptor's defines, as the directives of one file. */
ferry_file *ferry_file_of_defines(ferry_unit *unit);

/* NULL if there is none. */
ferry_file *ferry_file_find(ferry_unit *unit, const ferry_file *includer, const char *name,
                            bool is_quoted);

/* The user's file that diagnostics call by this name, or NULL. */
const ferry_file *ferry_file_named(const ferry_unit *unit, const char *name, size_t length);

#endif
