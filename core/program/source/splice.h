/* Text that its own compiler preprocesses, since it tests that compiler's macros: native source,
 * and the layer under portable source. Only its includes are resolved here. */
#ifndef FERRY_CORE_SOURCE_SPLICE_H
#define FERRY_CORE_SOURCE_SPLICE_H

#include "file.h"

/* Writes the files with their headers in place. Returns false if an #include is left to the
 * compiler, which may then read any file. */
bool ferry_splice(ferry_unit *unit, ferry_file *const *files, size_t count, FILE *out);

/* A line that tells a compiler which line of which file comes next. */
void ferry_write_line_mark(FILE *out, const ferry_word *file, uint32_t line);

#endif
