/* Adding a vector's values to a total. */
#ifndef FERRY_KERNELS_REDUCE_FOLD_VECTOR_H
#define FERRY_KERNELS_REDUCE_FOLD_VECTOR_H

#include "../vectors.h"
#include "fold.h"

FERRY_INLINE void fold_vector(total_t *total, const operands *from, const vector *loaded,
                              uint32_t at)
{
    value_t values[WIDTH];
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        values[v] = value_in(loaded, from, v);
    WIDE_TYPE_OF(SHORT_TOTAL) own = values[0];
    FERRY_UNROLL
    for (uint32_t v = 1; v < WIDTH; v++)
        own = SHORT_COMBINE(own, values[v]);
#if IS_ARG
    /* An item's vectors come in order, and few of them hold a new record. */
    if (own == own && (total->index == NO_INDEX || BEATS(own, total->value))) {
        uint32_t place = WIDTH - 1;
        FERRY_UNROLL
        for (uint32_t v = WIDTH - 1; v-- > 0;)
            place = ORDER_OF(values[v]) == ORDER_OF(own) ? v : place;
        *total = total_of(own, loaded->first + place);
    }
#else
    *total = combine(*total, own);
#endif
}

#endif
