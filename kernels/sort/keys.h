/* Keys of KEY bytes, and values that move in units of VALUE bytes, or 0 for none. */
#ifndef FERRY_KERNELS_SORT_KEYS_H
#define FERRY_KERNELS_SORT_KEYS_H

#include "../common.h"
#include "params.h"

#define UINT_OF(bytes) JOIN(uint_of_, bytes)
#define uint_of_0 uint8_t
#define uint_of_1 uint8_t
#define uint_of_2 uint16_t
#define uint_of_4 uint32_t
#define uint_of_8 uint64_t
typedef UINT_OF(KEY) key_bits;
typedef UINT_OF(VALUE) unit;

#if KEY == 8
typedef uint64_t ordinal;
#define ORDINAL_OP(name) name##_u64
#else
typedef uint32_t ordinal;
#define ORDINAL_OP(name) name##_u32
#endif
#define LAST_ORDINAL ((ordinal)UINT64_MAX)

/* All the sort's kernels take these, and most then take local memory. */
#define SORT_PARAMS                                                                            \
    FIRST_GROUP, RANGE_OUT(dst), RANGE_OUT(dst_values), RANGE_OUT(src), RANGE_OUT(src_values), \
        RANGE_OUT(scratch), RANGE_IN(offsets), sort_params p

#define LOCAL_AT(type, array) \
    ((FERRY_LOCAL_PTR(type))(ferry_local_ptr(uint8_t, space) + p.local_at[array]))

/* Of signed numbers. For unsigned ones, compilers have an intrinsic that Oclgrind lacks. */
#define excess(a, b) ferry_max((a) - (b), 0)

typedef struct {
    FERRY_GLOBAL key_bits *keys;
    FERRY_GLOBAL unit *values;
} arrays;

typedef struct {
    arrays dst, src;
    ferry_global_bytes scratch;
} memory;

#define ARRAYS_AT(keys, values)                                        \
    {                                                                  \
        (FERRY_GLOBAL key_bits *)(keys), (FERRY_GLOBAL unit *)(values) \
    }
#define MEMORY                                                                              \
    {                                                                                       \
        ARRAYS_AT(RANGE(dst), RANGE(dst_values)), ARRAYS_AT(RANGE(src), RANGE(src_values)), \
            RANGE(scratch)                                                                  \
    }

FERRY_INLINE arrays arrays_from(arrays all, const sort_params *p, uint64_t first)
{
    arrays later = {all.keys + first, all.values + first * p->columns};
    return later;
}

FERRY_INLINE arrays arrays_on(memory m, const sort_params *p, uint32_t side, uint64_t first)
{
    uint64_t keys = side == SORT_FIRST ? p->at.first_keys : p->at.second_keys;
    uint64_t values = side == SORT_FIRST ? p->at.first_values : p->at.second_values;
    arrays found = {
        side == SORT_SOURCE   ? m.src.keys
        : keys == SORT_IN_DST ? m.dst.keys
                              : (FERRY_GLOBAL key_bits *)(m.scratch + keys),
        side == SORT_SOURCE     ? m.src.values
        : values == SORT_IN_DST ? m.dst.values
                                : (FERRY_GLOBAL unit *)(m.scratch + values),
    };
    return arrays_from(found, p, first);
}

FERRY_INLINE unit unit_of_index(uint64_t index, uint32_t column)
{
    return (unit)(index >> 8 * VALUE * column);
}

FERRY_INLINE ordinal flipped(const sort_order *order, ordinal bits)
{
    return bits ^ ((0 - (bits >> (8 * KEY - 1))) & (ordinal)order->flips);
}

/* The key's ordinal, less `low`. With no values, no two keys have the same, which is less work. */
FERRY_INLINE ordinal ordinal_of(const sort_order *order, ordinal bits, ordinal low)
{
    ordinal size = bits & (ordinal)order->magnitude, largest = (ordinal)order->largest;
    ordinal merged = size > largest ? largest + 1 : size != bits ? 0 - size : size;
    return (key_bits)((VALUE ? merged : flipped(order, bits)) * (ordinal)order->direction +
                      ((ordinal)order->bias - low));
}

/* The reverse, but for floats with values. */
FERRY_INLINE key_bits key_of(const sort_order *order, ordinal above, ordinal low)
{
    return (key_bits)flipped(
        order, (key_bits)((above + (low - (ordinal)order->bias)) * (ordinal)order->direction));
}

/* Whether key `a` comes before `b`, with their places to break a tie. */
FERRY_INLINE bool precedes(ordinal a, uint32_t a_place, ordinal b, uint32_t b_place)
{
    return KEY == 8 ? (a < b) | ((a == b) & (a_place < b_place))
                    : ((uint64_t)a << 32 | a_place) < ((uint64_t)b << 32 | b_place);
}

FERRY_INLINE uint32_t width_of(uint64_t number)
{
    return number >> 32 ? 64 - ferry_clz((uint32_t)(number >> 32))
                        : 32 - ferry_clz((uint32_t)number);
}

#endif
