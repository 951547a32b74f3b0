/* What the table of element types says of each. */
#ifndef FERRY_CORE_BASE_TYPES_H
#define FERRY_CORE_BASE_TYPES_H

#include <ferry/host/base.h>

typedef enum ferry_kind { FERRY_KIND_UNSIGNED, FERRY_KIND_SIGNED, FERRY_KIND_FLOAT } ferry_kind;

ferry_kind ferry_type_kind(ferry_type type);

/* The type as kernels/types.h takes it: its row from the name on, in parentheses. */
const char *ferry_type_row(ferry_type type);

#endif
