/* The values that a skeleton works on: an array of TYPE, or a formula. For a formula the host has
 * defined ferry_formula(i, ...), and OPERANDS as a list of each one's kind, place and type.
 *
 * The preprocessor keeps a skeleton's names apart from the user's. So it cannot use C's library. */
#ifndef FERRY_KERNELS_VALUES_H
#define FERRY_KERNELS_VALUES_H

#include "types.h"

#ifdef OPERANDS
#define IS_PLAIN 0
#else
#define IS_PLAIN 1
#define OPERANDS(EACH, TABLE, SCALAR) EACH(0, TYPE)
#endif

typedef WIDE_TYPE_OF(TYPE) value_t;

#define NOTHING(k, row)
#define ONE_MORE(k, row) +1
#define ALL_OPERANDS(each) OPERANDS(each, each, each)
#define ARRAYS(each) OPERANDS(each, NOTHING, NOTHING)

/* An array arrives as a range, and a number as the offset of one. */
#define OPERAND_PARAM(k, row) , ferry_global_const_bytes base##k, uint64_t word##k
#define OPERAND_PARAMS ALL_OPERANDS(OPERAND_PARAM)

typedef struct {
    ferry_global_const_bytes at[1 ALL_OPERANDS(ONE_MORE)];
    uint64_t number[1 ALL_OPERANDS(ONE_MORE)];
} operands;

#define GATHER_RANGE(k, row) from.at[k] = base##k + word##k;
#define GATHER_NUMBER(k, row) from.number[k] = word##k;
#define DECLARE_OPERANDS \
    operands from;       \
    OPERANDS(GATHER_RANGE, GATHER_RANGE, GATHER_NUMBER)

#define PASS_TABLE(k, row) , from->at[k]
#define PASS_NUMBER(k, row) , FROM_BITS(row, from->number[k])

#if IS_STRUCT(TYPE)

/* The host does not know a struct's alignment, so these need none. */
typedef union {
    value_t whole;
    uint32_t words[(SIZE_OF(TYPE) + 3) / 4];
    uint8_t bytes[SIZE_OF(TYPE)];
} struct_parts;

FERRY_INLINE value_t load_struct(ferry_global_const_bytes at)
{
    struct_parts parts;
    if ((ferry_skew(at, 4) | SIZE_OF(TYPE) % 4) == 0)
        for (uint32_t w = 0; w < SIZE_OF(TYPE) / 4; w++)
            parts.words[w] = ferry_load(uint32_t, at + 4 * w);
    else
        for (uint32_t b = 0; b < SIZE_OF(TYPE); b++)
            parts.bytes[b] = at[b];
    return parts.whole;
}

FERRY_INLINE void store_struct(ferry_global_bytes at, value_t value)
{
    struct_parts parts;
    parts.whole = value;
    if ((ferry_skew(at, 4) | SIZE_OF(TYPE) % 4) == 0)
        for (uint32_t w = 0; w < SIZE_OF(TYPE) / 4; w++)
            ferry_store(uint32_t, at + 4 * w, parts.words[w]);
    else
        for (uint32_t b = 0; b < SIZE_OF(TYPE); b++)
            at[b] = parts.bytes[b];
}

#define STORED(value) (value)
#else
#define STORED(value) NARROWED(TYPE, value)
#endif

#define LOAD_ELEMENT(k, row) WIDENED(row, ((FERRY_GLOBAL const TYPE_OF(row) *)from->at[k])[i])
#define PASS_ELEMENT(k, row) , LOAD_ELEMENT(k, row)

FERRY_INLINE value_t value_at(const operands *from, uint64_t i)
{
#if IS_PLAIN && IS_STRUCT(TYPE)
    return load_struct(from->at[0] + i * SIZE_OF(TYPE));
#elif IS_PLAIN
    return LOAD_ELEMENT(0, TYPE);
#else
    return ferry_formula(i OPERANDS(PASS_ELEMENT, PASS_TABLE, PASS_NUMBER));
#endif
}

#endif
