#include "number.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "error.h"

typedef union any_number {
    int64_t as_signed;
    uint64_t as_unsigned;
    double as_double;
    float as_float;
} any_number;

const char *ferry_number_name(uint32_t number)
{
    static const char *const names[][4] = {
        {"uint8_t", "uint16_t", "uint32_t", "uint64_t"},
        {"int8_t", "int16_t", "int32_t", "int64_t"},
        {"8-bit integer", "16-bit integer", "32-bit integer", "64-bit integer"},
        {NULL, "ferry_f16", "float", "double"},
        {NULL, "ferry_bf16"},
    };
    uint32_t class = number / FERRY_NUMBER_UNSIGNED - 1, bytes = FERRY_NUMBER_BYTES(number);
    if (number == FERRY_NUMBER_FLOAT + sizeof(long double))
        return "long double";
    if (class >= FERRY_COUNT(names) || bytes == 0 || bytes > 8 || bytes & (bytes - 1))
        return NULL;
    return names[class][__builtin_ctz(bytes)];
}

static bool is_integer(uint32_t type)
{
    return type < FERRY_NUMBER_FLOAT;
}

bool ferry_numbers_agree(uint32_t a, uint32_t b)
{
    /* Halves are kept in 16-bit integers on the host. */
    bool are_short = FERRY_NUMBER_BYTES(a) == 2;
    return a == b || (is_integer(a) && (is_integer(b) || are_short) &&
                      FERRY_NUMBER_BYTES(a) == FERRY_NUMBER_BYTES(b));
}

static bool holds(uint32_t to, any_number given, bool is_signed)
{
    uint64_t most = UINT64_MAX >> (64 - 8 * FERRY_NUMBER_BYTES(to));
    if (is_signed && given.as_signed < 0)
        return FERRY_NUMBER_CLASS(to) != FERRY_NUMBER_UNSIGNED && ~given.as_unsigned <= most / 2;
    return given.as_unsigned <= (FERRY_NUMBER_CLASS(to) == FERRY_NUMBER_SIGNED ? most / 2 : most);
}

FERRY_OUT_OF_LINE uint16_t ferry_half_bits(long double value, bool is_bf16)
{
    int fraction_bits = is_bf16 ? 7 : 10, least_exponent = is_bf16 ? -126 : -14;
    unsigned sign = signbit(value) ? 0x8000 : 0, infinity = is_bf16 ? 0x7f80 : 0x7c00;
    if (!isfinite(value))
        return (uint16_t)(sign | (isnan(value) ? 0x7fff : infinity));
    int exponent = ilogbl(value) > least_exponent ? ilogbl(value) : least_exponent;
    unsigned bits = ((unsigned)(exponent - least_exponent) << fraction_bits) +
                    (unsigned)roundevenl(ldexpl(fabsl(value), fraction_bits - exponent));
    return (uint16_t)(sign | (bits < infinity ? bits : infinity));
}

#define ROUNDED(type, given, class)                             \
    ((class) == FERRY_NUMBER_FLOAT    ? (type)(given).as_double \
     : (class) == FERRY_NUMBER_SIGNED ? (type)(given).as_signed \
                                      : (type)(given).as_unsigned)

bool ferry_number_convert(const ferry_arg *arg, uint32_t to, uint64_t *word)
{
    any_number given, made = {0};
    uint32_t class = FERRY_NUMBER_CLASS(arg->reserved);
    memcpy(&given, arg->value, sizeof given);
    if (to == FERRY_NUMBER_FLOAT + sizeof(float))
        made.as_float = ROUNDED(float, given, class);
    else if (to == FERRY_NUMBER_FLOAT + sizeof(double))
        made.as_double = ROUNDED(double, given, class);
    else if (to == FERRY_NUMBER_FLOAT + 2 || to == FERRY_NUMBER_BFLOAT + 2)
        made.as_unsigned =
            ferry_half_bits(ROUNDED(long double, given, class), to != FERRY_NUMBER_FLOAT + 2);
    else if (to && is_integer(to) && is_integer(class) &&
             holds(to, given, class == FERRY_NUMBER_SIGNED))
        made = given;
    else
        return false;
    *word = made.as_unsigned;
    return true;
}

void ferry_number_spell(const ferry_arg *arg, char *text, size_t capacity)
{
    any_number given;
    memcpy(&given, arg->value, sizeof given);
    if (FERRY_NUMBER_CLASS(arg->reserved) == FERRY_NUMBER_FLOAT)
        snprintf(text, capacity, "the float %g", given.as_double);
    else if (FERRY_NUMBER_CLASS(arg->reserved) == FERRY_NUMBER_SIGNED)
        snprintf(text, capacity, "%" PRId64, given.as_signed);
    else
        snprintf(text, capacity, "%" PRIu64, given.as_unsigned);
}
