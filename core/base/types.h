/* What the table of element types says of each. */
#ifndef FERRY_CORE_BASE_TYPES_H
#define FERRY_CORE_BASE_TYPES_H

#include <ferry/host/base.h>

typedef enum ferry_kind { FERRY_KIND_UNSIGNED, FERRY_KIND_SIGNED, FERRY_KIND_FLOAT } ferry_kind;

ferry_kind ferry_type_kind(ferry_type type);

/* The type as kernels/types.h takes it: its row from the name on, in parentheses. */
const char *ferry_type_row(ferry_type type);

/* The C type that a formula sees it as. */
const char *ferry_type_in_source(ferry_type type);

/* As a FERRY_NUMBER_ constant. */
uint32_t ferry_type_number(ferry_type type);

static inline bool ferry_type_is_float(ferry_type type)
{
    return ferry_type_kind(type) == FERRY_KIND_FLOAT;
}

static inline bool ferry_type_is_half(ferry_type type)
{
    return ferry_type_is_float(type) && ferry_type_bytes(type) == 2;
}

static inline bool ferry_type_is_index(ferry_type type)
{
    return ferry_type_bytes(type) >= 4 && !ferry_type_is_float(type);
}

#endif
