#include "suite.h"

#include <math.h>

static void add_size(size_list *list, size_t size)
{
    assert_between(list->count, 0, COUNT_OF(list->at) - 1);
    list->at[list->count++] = size;
}

void add_sizes_around(size_list *list, size_t boundary)
{
    for (size_t size = boundary - 1; size <= boundary + 1; size++)
        add_size(list, size);
}

size_list sizes_up_to(size_t limit)
{
    size_list list = {2, {0, 1}};
    if (level == LEVEL_SMALL) {
        add_size(&list, random_between(2, smaller_of(limit, 100)));
        add_size(&list, limit + 1);
        return list;
    }
    add_size(&list, 2);
    for (size_t power = 4; power <= limit; power *= 2) {
        add_sizes_around(&list, power);
        add_size(&list, random_between(power / 2, power));
    }
    return list;
}

size_t random_skew(size_t unit)
{
    return random_below(2) ? 0 : random_below(32) * unit;
}

size_t random_pitch(size_t row_bytes, size_t unit)
{
    switch (random_below(3)) {
    case 0: return row_bytes;
    case 1: return (row_bytes / 16 + 1) * 16;
    default: return row_bytes + random_between(1, 9) * unit;
    }
}

bool is_float(ferry_type type)
{
    return type == FERRY_F32 || type == FERRY_F64;
}

bool is_signed(ferry_type type)
{
    return type == FERRY_I32 || type == FERRY_I64;
}

number highest_of(ferry_type type)
{
    if (is_float(type))
        return (number)INFINITY;
    return (number)(UINT64_MAX >> (64 - 8 * ferry_type_bytes(type) + is_signed(type)));
}

number lowest_of(ferry_type type)
{
    return is_float(type) || is_signed(type) ? -highest_of(type) - 1 : 0;
}

uint64_t load_integer(ferry_type type, const void *array, size_t index)
{
    switch (type) {
    case FERRY_U8: return ((const uint8_t *)array)[index];
    case FERRY_U16: return ((const uint16_t *)array)[index];
    case FERRY_U32: return ((const uint32_t *)array)[index];
    case FERRY_I32: return (uint64_t)(int64_t)((const int32_t *)array)[index];
    default: return ((const uint64_t *)array)[index];
    }
}

void store_integer(ferry_type type, void *array, size_t index, uint64_t value)
{
    switch (type) {
    case FERRY_U8: ((uint8_t *)array)[index] = (uint8_t)value; break;
    case FERRY_U16: ((uint16_t *)array)[index] = (uint16_t)value; break;
    case FERRY_U32:
    case FERRY_I32: ((uint32_t *)array)[index] = (uint32_t)value; break;
    default: ((uint64_t *)array)[index] = value;
    }
}

number load_number(ferry_type type, const void *array, size_t index)
{
    if (type == FERRY_F32)
        return (number)((const float *)array)[index];
    if (type == FERRY_F64)
        return (number)((const double *)array)[index];
    uint64_t bits = load_integer(type, array, index);
    return is_signed(type) ? (number)(int64_t)bits : (number)bits;
}

void store_number(ferry_type type, void *array, size_t index, number value)
{
    if (type == FERRY_F32)
        ((float *)array)[index] = (float)value;
    else if (type == FERRY_F64)
        ((double *)array)[index] = (double)value;
    else
        store_integer(type, array, index, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}
