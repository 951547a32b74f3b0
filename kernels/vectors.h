/* Reading values WIDTH at a time, each operand in the widest accesses that its alignment allows. */
#ifndef FERRY_KERNELS_VECTORS_H
#define FERRY_KERNELS_VECTORS_H

#include "values.h"

/* A plain array of structs is read by value_at. */
#if IS_PLAIN && IS_STRUCT(TYPE)
#define VECTOR_ARRAYS(each)
#else
#define VECTOR_ARRAYS ARRAYS
#endif

/* By default, the widest of the arrays and the values has 16 bytes in a vector. */
#define SIZE_BIT(k, row) | SIZE_OF(row)
#define SIZE_BITS ((IS_STRUCT(TYPE) ? 4 : SIZE_OF(TYPE))VECTOR_ARRAYS(SIZE_BIT))
#ifndef WIDTH
#if IS_PLAIN && IS_STRUCT(TYPE)
#define WIDTH 1
#elif SIZE_BITS >= 8
#define WIDTH 2
#elif SIZE_BITS >= 4
#define WIDTH 4
#elif SIZE_BITS >= 2
#define WIDTH 8
#else
#define WIDTH 16
#endif
#endif

/* So many vectors are in flight for each item. */
#define PLUS_SIZE(k, row) +SIZE_OF(row)
#define VECTOR_BYTES (WIDTH * (0 VECTOR_ARRAYS(PLUS_SIZE)))
#define IN_FLIGHT (VECTOR_BYTES <= 16 ? 4 : VECTOR_BYTES <= 48 ? 2 : 1)

#define VECTOR_FIELD(k, row) uint32_t words##k[(WIDTH * SIZE_OF(row) + 3) / 4];
typedef struct {
    VECTOR_ARRAYS(VECTOR_FIELD)
    uint64_t first;
} vector;

/* Unaligned narrow elements are read as the whole words that they lie in. */
FERRY_INLINE void load_elements(uint32_t *words, ferry_global_const_bytes at, uint32_t elem,
                                bool is_aligned)
{
    uint32_t bytes = WIDTH * elem, skew = ferry_skew(at, 4), around[5];
    if (is_aligned && bytes == 16) {
        ferry_split_u32x4(words, ferry_load(ferry_u32x4, at));
    } else if (elem == 8 || (is_aligned && bytes == 8)) {
        FERRY_UNROLL
        for (uint32_t w = 0; w < bytes / 4; w += 2) {
            ferry_u32x2 pair = ferry_load(ferry_u32x2, at + 4 * w);
            words[w] = pair.x;
            words[w + 1] = pair.y;
        }
    } else if (elem == 4 || (is_aligned && bytes == 4)) {
        FERRY_UNROLL
        for (uint32_t w = 0; w < bytes / 4; w++)
            words[w] = ferry_load(uint32_t, at + 4 * w);
    } else if (bytes < 4) {
        words[0] = elem == 2 ? ferry_load(uint16_t, at) : bytes == 2 ? at[0] | at[1] << 8 : at[0];
    } else {
        FERRY_UNROLL
        for (uint32_t w = 0; w <= bytes / 4; w++)
            around[w] = ferry_load(uint32_t, at - skew + 4 * (w - (w == bytes / 4 && skew == 0)));
        FERRY_UNROLL
        for (uint32_t w = 0; w < bytes / 4; w++)
            words[w] = ferry_funnel_shift(around[w], around[w + 1], 8 * skew);
    }
}

#define OR_SKEW(k, row) | ferry_skew(from->at[k] + i * SIZE_OF(row), WIDTH * SIZE_OF(row))

FERRY_INLINE bool is_aligned_at(const operands *from, uint64_t i)
{
    return WIDTH == 1 || (0 VECTOR_ARRAYS(OR_SKEW)) == 0;
}

#define LOAD_FIELD(k, row) \
    load_elements(to->words##k, from->at[k] + i * SIZE_OF(row), SIZE_OF(row), is_aligned);

FERRY_INLINE void load_vector(vector *to, const operands *from, uint64_t i, bool is_aligned)
{
    VECTOR_ARRAYS(LOAD_FIELD)
    to->first = i;
}

#define PASS_FIELD(k, row) , ELEMENT(row, loaded->words##k, v)

FERRY_INLINE value_t value_in(const vector *loaded, const operands *from, uint32_t v)
{
#if IS_PLAIN && IS_STRUCT(TYPE)
    return value_at(from, loaded->first);
#elif IS_PLAIN
    return ELEMENT(TYPE, loaded->words0, v);
#else
    return ferry_formula(loaded->first + v OPERANDS(PASS_FIELD, PASS_TABLE, PASS_NUMBER));
#endif
}

#if !IS_STRUCT(TYPE)
/* The bits of a vector's values as TYPE. */
FERRY_INLINE void pack_values(uint32_t *words, const vector *loaded, const operands *from)
{
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        set_bits(words, v, SIZE_OF(TYPE), TO_BITS(TYPE, value_in(loaded, from, v)));
}
#endif

#define LINE_BYTES 128

/* The group asks the cache for these elements, if they are among the `all`. */
FERRY_INLINE void prefetch_elements(ferry_global_const_bytes array, uint32_t elem, uint64_t first,
                                    uint32_t count, uint64_t all)
{
    uint32_t bytes = first + count <= all ? count * elem : 0;
    array += first * elem;
    FERRY_NO_UNROLL
    for (uint32_t at = LINE_BYTES * RANK; at < bytes; at += LINE_BYTES * ITEMS)
        ferry_prefetch(array + at);
}

#define PREFETCH_ARRAY(k, row) prefetch_elements(from->at[k], SIZE_OF(row), first, count, all);

FERRY_INLINE void prefetch_values(const operands *from, uint64_t first, uint32_t count,
                                  uint64_t all)
{
    ARRAYS(PREFETCH_ARRAY)
}

/* Defines `name`, with which a group visits `count` vectors from element `first` on. `visit` gets
 * the state, the operands, a vector, and its number among those. */
#define DEFINE_VISITS(name, state_t, visit)                                                     \
    FERRY_INLINE void name##_as(state_t state, const operands *from, uint64_t first,            \
                                uint32_t count, bool is_aligned)                                \
    {                                                                                           \
        vector loaded[IN_FLIGHT];                                                               \
        uint32_t at = RANK;                                                                     \
        FERRY_NO_UNROLL                                                                         \
        for (; at + (IN_FLIGHT - 1) * ITEMS < count; at += IN_FLIGHT * ITEMS) {                 \
            FERRY_UNROLL                                                                        \
            for (uint32_t n = 0; n < IN_FLIGHT; n++)                                            \
                load_vector(&loaded[n], from, first + (at + n * ITEMS) * WIDTH, is_aligned);    \
            FERRY_UNROLL                                                                        \
            for (uint32_t n = 0; n < IN_FLIGHT; n++)                                            \
                visit(state, from, &loaded[n], at + n * ITEMS);                                 \
        }                                                                                       \
        FERRY_UNROLL                                                                            \
        for (uint32_t n = 0; n < IN_FLIGHT - 1; n++)                                            \
            if (at + n * ITEMS < count)                                                         \
                load_vector(&loaded[n], from, first + (at + n * ITEMS) * WIDTH, is_aligned);    \
        FERRY_UNROLL                                                                            \
        for (uint32_t n = 0; n < IN_FLIGHT - 1; n++)                                            \
            if (at + n * ITEMS < count)                                                         \
                visit(state, from, &loaded[n], at + n * ITEMS);                                 \
    }                                                                                           \
    FERRY_INLINE void name(state_t state, const operands *from, uint64_t first, uint32_t count) \
    {                                                                                           \
        if (is_aligned_at(from, first))                                                         \
            name##_as(state, from, first, count, true);                                         \
        else                                                                                    \
            name##_as(state, from, first, count, false);                                        \
    }

#endif
