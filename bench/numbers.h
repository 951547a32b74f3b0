/* Elements of any type, for the plain loops. With a constant type all of this folds away, and
 * leaves the code that one would write for that type. */
#ifndef BENCH_NUMBERS_H
#define BENCH_NUMBERS_H

#include "algorithm.h"

#include <math.h>
#include <string.h>

/* Defines typed_loops[type](call), each of which calls the file's typed_loop(call, type). */
#define BENCH_DEFINE_TYPED_LOOPS       \
    FERRY_TYPES(BENCH_DEFINE_FOR_TYPE) \
    static void (*const typed_loops[])(const bench_call *) = {FERRY_TYPES(BENCH_LIST_TYPE)}
#define BENCH_DEFINE_FOR_TYPE(enumerator, value, name, ...) \
    static void loop_##name(const bench_call *call)         \
    {                                                       \
        typed_loop(call, enumerator);                       \
    }
#define BENCH_LIST_TYPE(enumerator, value, name, ...) [enumerator] = loop_##name,

typedef struct bench_number { /* only the one of the type's kind is used */
    uint64_t whole;
    double real;
} bench_number;

BENCH_INLINE bool bench_is_float(size_t type)
{
    return type == FERRY_F32 || type == FERRY_F64 || type == FERRY_F16 || type == FERRY_BF16;
}

/* The data has no halves that are negative, NaN or denormal. */
BENCH_INLINE float bench_from_half(size_t type, uint32_t half)
{
    uint32_t bits = type == FERRY_BF16 ? half << 16 : half ? (half << 13) + 0x38000000U : 0;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

BENCH_INLINE uint16_t bench_to_half(size_t type, float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    if (type == FERRY_BF16)
        return (uint16_t)((bits + 0x7fff + (bits >> 16 & 1)) >> 16);
    if (fabsf(value) >= 65520)
        return value > 0 ? 0x7c00 : 0xfc00;
    return bits ? (uint16_t)((bits - 0x38000000U + 0xfff + (bits >> 13 & 1)) >> 13) : 0;
}

BENCH_INLINE bench_number bench_load(size_t type, const void *array, size_t i)
{
#define WHOLE(c_type)                                 \
    (bench_number)                                    \
    {                                                 \
        .whole = (uint64_t)((const c_type *)array)[i] \
    }
    switch (type) {
    case FERRY_U8: return WHOLE(uint8_t);
    case FERRY_I8: return WHOLE(int8_t); /* NOLINT(bugprone-signed-char-misuse): a number */
    case FERRY_U16: return WHOLE(uint16_t);
    case FERRY_I16: return WHOLE(int16_t);
    case FERRY_U32: return WHOLE(uint32_t);
    case FERRY_I32: return WHOLE(int32_t);
    case FERRY_F16:
    case FERRY_BF16:
        return (bench_number){.real = (double)bench_from_half(type, ((const uint16_t *)array)[i])};
    case FERRY_F32: return (bench_number){.real = (double)((const float *)array)[i]};
    case FERRY_F64: return (bench_number){.real = ((const double *)array)[i]};
    default: return WHOLE(uint64_t);
    }
#undef WHOLE
}

BENCH_INLINE void bench_store(size_t type, void *array, size_t i, bench_number number)
{
    switch (type) {
    case FERRY_U8:
    case FERRY_I8: ((uint8_t *)array)[i] = (uint8_t)number.whole; break;
    case FERRY_U16:
    case FERRY_I16: ((uint16_t *)array)[i] = (uint16_t)number.whole; break;
    case FERRY_U32:
    case FERRY_I32: ((uint32_t *)array)[i] = (uint32_t)number.whole; break;
    case FERRY_F16:
    case FERRY_BF16: ((uint16_t *)array)[i] = bench_to_half(type, (float)number.real); break;
    case FERRY_F32: ((float *)array)[i] = (float)number.real; break;
    case FERRY_F64: ((double *)array)[i] = number.real; break;
    default: ((uint64_t *)array)[i] = number.whole; break;
    }
}

BENCH_INLINE bool bench_is_less(size_t type, bench_number a, bench_number b)
{
    if (bench_is_float(type))
        return a.real < b.real;
    return type == FERRY_U64 ? a.whole < b.whole : (int64_t)a.whole < (int64_t)b.whole;
}

typedef struct bench_operands {
    const void *a, *b; /* the second is also `x` */
    const void *col;
} bench_operands;

BENCH_INLINE bench_operands bench_operands_of(const bench_call *call)
{
    return (bench_operands){call->src, bench_array(call, call->job.second_at),
                            bench_array(call, call->job.columns_at)};
}

/* The element, or the formula's value. */
BENCH_INLINE bench_number bench_value(size_t type, size_t formula, bench_operands from, size_t i)
{
    bench_number a = bench_load(type, from.a, i);
    if (!formula)
        return a;
    bench_number b = bench_load(
        type, from.b, formula == BENCH_CSR ? bench_load(FERRY_U32, from.col, i).whole : i);
#define APPLY(a, b)                         \
    (formula == BENCH_AXPY  ? 2 * (a) + (b) \
     : formula == BENCH_CSR ? (a) * (b)     \
                            : ((a) - (b)) * ((a) - (b)))
    if (bench_is_float(type))
        return (bench_number){.real = type == FERRY_F64
                                          ? APPLY(a.real, b.real)
                                          : (double)APPLY((float)a.real, (float)b.real)};
    uint64_t whole = APPLY(a.whole, b.whole);
#undef APPLY
    switch (type) {
    case FERRY_U8: return (bench_number){.whole = (uint8_t)whole};
    case FERRY_I8: return (bench_number){.whole = (uint64_t)(int8_t)whole};
    case FERRY_U16: return (bench_number){.whole = (uint16_t)whole};
    case FERRY_I16: return (bench_number){.whole = (uint64_t)(int16_t)whole};
    default: return (bench_number){.whole = whole};
    }
}

#endif
