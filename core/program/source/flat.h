/* Writing the user's part of the text that a compiler gets. */
#ifndef FERRY_CORE_SOURCE_FLAT_H
#define FERRY_CORE_SOURCE_FLAT_H

#include "outline.h"

/* Only a compiler knows the value of FERRY_GROUP_LIMIT's argument. It tells it as the signature of
 * a kernel with this prefix, whose two parameters have 1 + items / FERRY_LIMIT_RADIX bytes and
 * 1 + items % FERRY_LIMIT_RADIX. */
#define FERRY_LIMIT_PREFIX "ferry_limit_of_"
#define FERRY_LIMIT_RADIX 64

/* OpenCL promises no more constant memory than this, and NVIDIA's driver has no more. */
#define FERRY_PORTABLE_TABLE_BYTES 65536

/* The tokens, on their own lines of their own files. */
void ferry_flat_write(const ferry_outline *outline, FILE *out);

/* These follow them. */
void ferry_flat_write_limits(const ferry_outline *outline, FILE *out);
void ferry_flat_write_table_rule(const ferry_outline *outline, FILE *out);

#endif
