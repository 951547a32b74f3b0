/* Element types. A setting such as TYPE holds a row of FERRY_TYPES, from the name on. */
#ifndef FERRY_KERNELS_TYPES_H
#define FERRY_KERNELS_TYPES_H

#include "common.h"

#define NAME_OF(row) ROW_NAME row
#define TYPE_OF(row) ROW_TYPE row
#define SIZE_OF(row) ROW_SIZE row
#define KIND_OF(row) ROW_KIND row
#define WIDE_OF(row) ROW_WIDE row /* the suffix of the group operations that hold it */
#define ROW_NAME(name, type, size, kind, wide) name
#define ROW_TYPE(name, type, size, kind, wide) type
#define ROW_SIZE(name, type, size, kind, wide) size
#define ROW_KIND(name, type, size, kind, wide) kind
#define ROW_WIDE(name, type, size, kind, wide) wide

#define KIND_UNSIGNED 1
#define KIND_SIGNED 2
#define KIND_FLOAT 3
#define KIND_STRUCT 4 /* the type of a user's operator */
#define IS_STRUCT(row) (JOIN(KIND_, KIND_OF(row)) == KIND_STRUCT)
#define IS_SIGNED(row) (JOIN(KIND_, KIND_OF(row)) == KIND_SIGNED)
#define IS_FLOAT(row) (JOIN(KIND_, KIND_OF(row)) == KIND_FLOAT)

#define WIDE_TYPE_OF(row) JOIN(wide_, WIDE_OF(row))
#define wide_i32 int32_t
#define wide_u32 uint32_t
#define wide_i64 int64_t
#define wide_u64 uint64_t
#define wide_f32 float
#define wide_f64 double
#define wide_custom ferry_custom

/* Between an element's bits, with zeros above them, and its value in the wide type. */
#define FROM_BITS(row, bits) JOIN(FROM_, KIND_OF(row))(row, bits)
#define TO_BITS(row, value) JOIN(TO_, KIND_OF(row))(row, value)
#define FROM_UNSIGNED(row, bits) ((WIDE_TYPE_OF(row))(bits))
#define FROM_SIGNED(row, bits) ((WIDE_TYPE_OF(row))(TYPE_OF(row))(bits))
#define FROM_FLOAT(row, bits) JOIN(FROM_BITS_, NAME_OF(row))(bits)
#define TO_UNSIGNED(row, value) ((uint64_t)(value))
#define TO_SIGNED(row, value) (SIZE_OF(row) == 8 ? (uint64_t)(value) : (uint32_t)(value))
#define TO_FLOAT(row, value) ((uint64_t)JOIN(TO_BITS_, NAME_OF(row))(value))

/* Each float type's own conversions. */
#define FROM_BITS_f32(bits) ferry_bits_f32((uint32_t)(bits))
#define TO_BITS_f32 ferry_f32_bits
#define FROM_BITS_f64 ferry_bits_f64
#define TO_BITS_f64 ferry_f64_bits
#define FROM_BITS_f16(bits) ferry_unpack_f16((uint32_t)(bits)).x
#define TO_BITS_f16(value) ferry_to_f16(value).bits
#define FROM_BITS_bf16(bits) ferry_unpack_bf16((uint32_t)(bits)).x
#define TO_BITS_bf16(value) ferry_to_bf16(value).bits

/* The same for an element in the C type that stores it, which for a half is its bits. */
#define IS_HALF(row) (IS_FLOAT(row) && SIZE_OF(row) == 2)
#define WIDENED(row, stored) \
    (IS_HALF(row) ? FROM_BITS(row, (uint64_t)(stored)) : (WIDE_TYPE_OF(row))(stored))
#define NARROWED(row, value) \
    (IS_HALF(row) ? (TYPE_OF(row))TO_BITS(row, value) : (TYPE_OF(row))(value))

/* Element `index` of an array of words. */
#define ELEMENT(row, words, index) JOIN(ELEMENT_, KIND_OF(row))(row, words, index)
#define ELEMENT_UNSIGNED(row, words, index) FROM_BITS(row, get_bits(words, index, SIZE_OF(row)))
#define ELEMENT_SIGNED(row, words, index)          \
    FROM_BITS(row, SIZE_OF(row) == 8               \
                       ? get_bits(words, index, 8) \
                       : (words)[(index)*SIZE_OF(row) / 4] >> (index)*SIZE_OF(row) % 4 * 8)
#define ELEMENT_FLOAT(row, words, index) JOIN(ELEMENT_, NAME_OF(row))(row, words, index)
#define ELEMENT_f32 ELEMENT_UNSIGNED
#define ELEMENT_f64 ELEMENT_UNSIGNED
#define ELEMENT_f16(row, words, index) half_of(ferry_unpack_f16((words)[(index) / 2]), index)
#define ELEMENT_bf16(row, words, index) half_of(ferry_unpack_bf16((words)[(index) / 2]), index)

FERRY_INLINE float half_of(ferry_f32x2 pair, uint32_t index)
{
    return index % 2 ? pair.y : pair.x;
}

/* The word of two halves. */
#define PACKED(row, low, high) JOIN(ferry_pack_, NAME_OF(row))(ferry_make_f32x2(low, high))

#endif
