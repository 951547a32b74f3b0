#include "types.h"

#include <ferry/host/program.h>

#include "error.h"

#define DESCRIBE(enumerator, value, name, type, bytes, kind, wide)                               \
    [enumerator] = {#name, #type, "(" #name "," #type "," #bytes "," #kind "," #wide ")", bytes, \
                    FERRY_KIND_##kind},

static const struct description {
    const char *name, *stored, *row;
    size_t bytes;
    ferry_kind kind;
} types[] = {{.name = "unknown"}, FERRY_TYPES(DESCRIBE)};

static const struct description *describe(ferry_type type)
{
    return &types[(size_t)type < FERRY_COUNT(types) ? (size_t)type : 0];
}

size_t ferry_type_bytes(ferry_type type)
{
    return describe(type)->bytes;
}

const char *ferry_type_name(ferry_type type)
{
    return describe(type)->name;
}

ferry_kind ferry_type_kind(ferry_type type)
{
    return describe(type)->kind;
}

const char *ferry_type_row(ferry_type type)
{
    return describe(type)->row;
}

const char *ferry_type_in_source(ferry_type type)
{
    return ferry_type_is_half(type) ? "float" : describe(type)->stored;
}

uint32_t ferry_type_number(ferry_type type)
{
    static const uint32_t classes[] = {FERRY_NUMBER_UNSIGNED, FERRY_NUMBER_SIGNED,
                                       FERRY_NUMBER_FLOAT};
    return (type == FERRY_BF16 ? FERRY_NUMBER_BFLOAT : classes[ferry_type_kind(type)]) +
           (uint32_t)ferry_type_bytes(type);
}
