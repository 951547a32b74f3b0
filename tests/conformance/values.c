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

#define LIST_KIND(enumerator, value, name, type, bytes, kind, wide) [enumerator] = (kind),
static const enum { UNSIGNED, SIGNED, FLOAT } kinds[] = {FERRY_TYPES(LIST_KIND)};

bool is_float(ferry_type type)
{
    return kinds[type] == FLOAT;
}

bool is_half(ferry_type type)
{
    return is_float(type) && ferry_type_bytes(type) == 2;
}

bool is_signed(ferry_type type)
{
    return kinds[type] == SIGNED;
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
    size_t bytes = ferry_type_bytes(type), spare = 64 - 8 * bytes;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)array + index * bytes, bytes);
    return is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits;
}

void store_integer(ferry_type type, void *array, size_t index, uint64_t value)
{
    memcpy((char *)array + index * ferry_type_bytes(type), &value, ferry_type_bytes(type));
}

/* The halves are worked out from their fields, so that they share no code with Ferry's. */
typedef struct half_format {
    int fraction_bits, bias;
} half_format;

static half_format format_of(ferry_type type)
{
    return type == FERRY_F16 ? (half_format){10, 15} : (half_format){7, 127};
}

static number from_half(half_format format, unsigned bits)
{
    unsigned one = 1U << format.fraction_bits, fraction = bits % one;
    int exponent = (int)(bits % 0x8000 / one);
    number size = exponent > 2 * format.bias
                      ? (number)(fraction ? NAN : INFINITY)
                      : ldexpl(fraction + (exponent ? one : 0),
                               (exponent ? exponent : 1) - format.bias - format.fraction_bits);
    return bits & 0x8000 ? -size : size;
}

static unsigned to_half(half_format format, number value)
{
    unsigned sign = signbit(value) ? 0x8000 : 0;
    if (isnan(value))
        return 0x7fff;
    number size = fminl(fabsl(value), ldexpl(2, format.bias));
    int exponent = ilogbl(fmaxl(size, ldexpl(1, 1 - format.bias)));
    /* The leading 1 of the significand carries into the exponent's field. */
    return sign + ((unsigned)(exponent + format.bias - 1) << format.fraction_bits) +
           (unsigned)rintl(ldexpl(size, format.fraction_bits - exponent));
}

number load_number(ferry_type type, const void *array, size_t index)
{
    if (is_half(type))
        return from_half(format_of(type), ((const uint16_t *)array)[index]);
    if (type == FERRY_F32)
        return (number)((const float *)array)[index];
    if (type == FERRY_F64)
        return (number)((const double *)array)[index];
    uint64_t bits = load_integer(type, array, index);
    return is_signed(type) ? (number)(int64_t)bits : (number)bits;
}

void store_number(ferry_type type, void *array, size_t index, number value)
{
    if (is_half(type))
        ((uint16_t *)array)[index] = (uint16_t)to_half(format_of(type), value);
    else if (type == FERRY_F32)
        ((float *)array)[index] = (float)value;
    else if (type == FERRY_F64)
        ((double *)array)[index] = (double)value;
    else
        store_integer(type, array, index, value < 0 ? (uint64_t)(int64_t)value : (uint64_t)value);
}
