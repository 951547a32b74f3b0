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
#if IS_STRUCT(DST) || IS_ARG || defined(HAS_PACKS)
typedef int ferry_copies_structs;
#endif

typedef TYPE_OF(DST) dst_t;

/* NEUTRAL changes no total that it is combined with. EMPTY is the result for no values. */
#if IS_ARG

typedef struct {
    value_t value;
    uint64_t index;
} total_t;
#define TOTAL_BYTES 16
#define NO_INDEX (~(uint64_t)0)

/* A NaN has no index. */
FERRY_INLINE total_t total_of(value_t value, uint64_t index)
{
    total_t made = {value, value == value ? index : NO_INDEX};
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
    bool takes_b = a.index == NO_INDEX || (b.index != NO_INDEX && BEATS(b.value, a.value));
    total_t made = {takes_b ? b.value : a.value, takes_b ? b.index : a.index};
    return made;
}

/* For totals whose elements may be interleaved. */
FERRY_INLINE total_t merge(total_t a, total_t b)
{
    return a.index < b.index ? combine(a, b) : combine(b, a);
}

#define NEUTRAL total_of(0, NO_INDEX)
#define EMPTY NEUTRAL
#define RESULT_OF(total, start) \
    ((dst_t)((total).index == NO_INDEX ? NO_INDEX : (total).index - (start)))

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
#elif IS_FLOAT(DST) || SIZE_OF(DST) >= 4
#define EMPTY JOIN(ferry_identity_, WIDE_OF(DST))(OP)
#else
#define EMPTY (JOIN(ferry_identity_, WIDE_OF(DST))(OP) >> (32 - 8 * SIZE_OF(DST)))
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
#define SHORT_COMBINE(a, b) \
    JOIN(ferry_combine_, WIDE_OF(SHORT_TOTAL))(IS_ARG ? OP - ARGMIN + MIN : OP, a, b)
#endif

#endif
