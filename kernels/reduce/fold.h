/* What reduce and scan share: folding values of TYPE into a total of DST by OP. */
#ifndef FERRY_KERNELS_REDUCE_FOLD_H
#define FERRY_KERNELS_REDUCE_FOLD_H

#include "../values.h"

/* The values of OP. For CUSTOM, the host has defined ferry_identity and ferry_combine. */
#define SUM 0
#define MIN 1
#define MAX 2
#define ARGMIN 3
#define ARGMAX 4
#define CUSTOM 5

#define IS_ARG (OP == ARGMIN || OP == ARGMAX)
#define IS_ROUNDED (IS_FLOAT(DST) && OP == SUM)

/* The OpenCL plugin looks for this name, and then keeps Mesa from spoiling such copies in loops. */
#if IS_STRUCT(DST) || IS_ARG
typedef int ferry_copies_structs;
#endif

typedef TYPE_OF(DST) dst_t;

/* The value of a type that the op passes over. */
#define VALUE_OP (IS_ARG ? OP - ARGMIN + MIN : OP)
#define WIDE_IDENTITY_OF(row) JOIN(ferry_identity_, WIDE_OF(row))(VALUE_OP)
#define IDENTITY_OF(row) JOIN(IDENTITY_, KIND_OF(row))(row)
#define IDENTITY_FLOAT WIDE_IDENTITY_OF
#define IDENTITY_SIGNED(row) \
    (WIDE_IDENTITY_OF(row) >> (SIZE_OF(row) < 4 ? 32 - 8 * SIZE_OF(row) : 0))
#define IDENTITY_UNSIGNED IDENTITY_SIGNED

/* NEUTRAL changes no total that it is combined with. EMPTY is the result for no values. */
#if IS_ARG

/* The host chooses 4 bytes where the value has no more, and the indices allow. */
#if INDEX_BYTES == 4
typedef uint32_t index_t;
#else
typedef uint64_t index_t;
#endif

typedef struct {
    _Alignas(2 * INDEX_BYTES) value_t value;
    index_t index;
} total_t;
#define TOTAL_BYTES (2 * INDEX_BYTES)
#define NO_INDEX (~(index_t)0)

/* A NaN has no index. A total without one has the value that beats nothing. */
FERRY_INLINE total_t total_of(value_t value, uint64_t index)
{
    total_t made = {value == value ? value : WIDE_IDENTITY_OF(TYPE),
                    value == value ? (index_t)index : NO_INDEX};
    return made;
}

#if IS_FLOAT(TYPE) && SIZE_OF(TYPE) < 8 && defined(FERRY_FLUSHES_DENORMALS)
#define ORDER_OF(value) ferry_order_f32(value)
#else
#define ORDER_OF(value) (value)
#endif
#define BEATS(a, b) (OP == ARGMIN ? ORDER_OF(a) < ORDER_OF(b) : ORDER_OF(a) > ORDER_OF(b))

FERRY_INLINE total_t combine(total_t a, total_t b)
{
    bool takes_b = a.index == NO_INDEX || BEATS(b.value, a.value);
    total_t made = {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
    return made;
}

/* For totals whose elements may be interleaved. */
FERRY_INLINE total_t merge(total_t a, total_t b)
{
    bool takes_b = BEATS(b.value, a.value) || (!BEATS(a.value, b.value) && b.index < a.index);
    total_t made = {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
    return made;
}

#define NEUTRAL total_of(WIDE_IDENTITY_OF(TYPE), NO_INDEX)
#define EMPTY NEUTRAL
#define RESULT_OF(total, start) \
    ((total).index == NO_INDEX ? (dst_t)-1 : (dst_t)((total).index - (index_t)(start)))

#else

typedef WIDE_TYPE_OF(DST) total_t;
#define TOTAL_BYTES (SIZE_OF(DST) + (SIZE_OF(DST) < 4 && !IS_STRUCT(DST)) * (4 - SIZE_OF(DST)))
#define RESULT_OF(total, start) NARROWED(DST, total)
#define merge combine

FERRY_INLINE total_t total_of(value_t value, uint64_t index)
{
    return value;
}

FERRY_INLINE total_t combine(total_t a, total_t b)
{
#if OP == CUSTOM
    return ferry_combine(a, b);
#else
    return JOIN(ferry_combine_, WIDE_OF(DST))(OP, a, b);
#endif
}

#if OP == CUSTOM
#define EMPTY ferry_identity()
#else
#define EMPTY IDENTITY_OF(DST)
#endif

#if IS_ROUNDED
#define NEUTRAL ((total_t)-0.0F)
#else
#define NEUTRAL EMPTY
#endif

#endif

/* `start` is the segment's first index. */
FERRY_INLINE void store_result(ferry_global_bytes dst, uint64_t at, total_t total, uint64_t start)
{
#if IS_STRUCT(DST)
    store_struct(dst + at * SIZE_OF(DST), total);
#else
    ((FERRY_GLOBAL dst_t *)dst)[at] = RESULT_OF(total, start);
#endif
}

FERRY_INLINE total_t total_at(const operands *from, uint64_t i)
{
    return total_of(value_at(from, i), i);
}

/* A few values need no more than their own width, unless they are summed and could overflow it. */
#if (OP != SUM && OP != CUSTOM) || (OP == SUM && SIZE_OF(TYPE) < 4 && !IS_FLOAT(TYPE))
#define SHORT_TOTAL TYPE
#else
#define SHORT_TOTAL DST
#endif
#if OP == CUSTOM
#define SHORT_COMBINE combine
#else
#define SHORT_COMBINE(a, b) JOIN(ferry_combine_, WIDE_OF(SHORT_TOTAL))(VALUE_OP, a, b)
#endif

/* A constant number of values, from element `first` on. An index is only that of the first. */
FERRY_INLINE total_t fold_values(const value_t *values, uint32_t count, uint64_t first)
{
    WIDE_TYPE_OF(SHORT_TOTAL) own = values[0];
    FERRY_UNROLL
    for (uint32_t i = 1; i < count; i++)
        own = SHORT_COMBINE(own, values[i]);
#if IS_ARG
    return total_of(own, first);
#else
    return own;
#endif
}

/* A part is up to 2^15 values in their order, and not none. It knows them by a place, which
 * total_of_part turns into the index `first + step * place`. */
#if IS_ARG

typedef struct {
    value_t value;
    uint32_t place;
} part_t;

/* `place` is that of the first value. An integer that beats nothing is the first. */
FERRY_INLINE part_t begin_part(uint32_t place)
{
    part_t part = {WIDE_IDENTITY_OF(TYPE), IS_FLOAT(TYPE) ? UINT32_MAX : place};
    return part;
}

FERRY_INLINE part_t add_to_part(part_t part, value_t value, uint32_t place)
{
    bool takes = value == value &&
                 (BEATS(value, part.value) || (IS_FLOAT(TYPE) && part.place == UINT32_MAX));
    part_t made = {takes ? value : part.value, takes ? place : part.place};
    return made;
}

FERRY_INLINE total_t total_of_part(part_t part, uint64_t first, uint64_t step)
{
    return total_of(part.value, IS_FLOAT(TYPE) && part.place == UINT32_MAX
                                    ? NO_INDEX
                                    : first + step * part.place);
}

#else

typedef WIDE_TYPE_OF(SHORT_TOTAL) part_t;
#if IS_ROUNDED || OP == CUSTOM
#define begin_part(place) NEUTRAL
#else
#define begin_part(place) WIDE_IDENTITY_OF(SHORT_TOTAL)
#endif
#define add_to_part(part, value, place) SHORT_COMBINE(part, value)
#define total_of_part(part, first, step) (part)

#if !IS_STRUCT(DST)
/* The bits of a constant number of results. */
FERRY_INLINE void pack_totals(uint32_t *words, const total_t *totals, uint32_t count)
{
    FERRY_UNROLL
    for (uint32_t i = 0; i < count; i++) {
#if IS_HALF(DST)
        if (count > 1 && i % 2)
            words[i / 2] = PACKED(DST, totals[i - 1], totals[i]);
        else if (count == 1)
#endif
            set_bits(words, i, SIZE_OF(DST), TO_BITS(DST, totals[i]));
    }
}
#endif

#endif

/* Most numbers have 32 bits, which divide several times as fast. */
FERRY_INLINE uint64_t quotient(uint64_t a, uint64_t b)
{
    return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

#endif
