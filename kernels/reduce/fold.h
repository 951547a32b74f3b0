/* What reduce and scan share: folding elements of TYPE into a total of DST by OP. */
#ifndef FERRY_KERNELS_REDUCE_FOLD_H
#define FERRY_KERNELS_REDUCE_FOLD_H

#include "../types.h"

/* The values of OP, which are ferry_op's. */
#define SUM 0
#define MIN 1
#define MAX 2

typedef TYPE_OF(TYPE) src_t;
typedef TYPE_OF(DST) dst_t;
typedef WIDE_TYPE_OF(DST) total_t;

#define FOR_TOTAL(function) JOIN(function##_, WIDE_OF(DST))
#define IDENTITY FOR_TOTAL(ferry_identity)(OP)
#define COMBINE(a, b) FOR_TOTAL(ferry_combine)(OP, a, b)

/* A few elements need no more than their own width, unless they are summed and could overflow it.
 */
#if OP != SUM || SIZE_OF(TYPE) < 4
#define SHORT_TOTAL TYPE
#else
#define SHORT_TOTAL DST
#endif

FERRY_INLINE total_t fold_words(const uint32_t *words, uint32_t count)
{
    WIDE_TYPE_OF(SHORT_TOTAL) total = ELEMENT(TYPE, words, 0);
    FERRY_UNROLL
    for (uint32_t i = 1; i < count; i++)
        total = JOIN(ferry_combine_, WIDE_OF(SHORT_TOTAL))(OP, total, ELEMENT(TYPE, words, i));
    return total;
}

#endif
