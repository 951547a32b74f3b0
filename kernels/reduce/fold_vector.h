/* The total of a vector's values. An index is only that of the first. */
#ifndef FERRY_KERNELS_REDUCE_FOLD_VECTOR_H
#define FERRY_KERNELS_REDUCE_FOLD_VECTOR_H

#include "../vectors.h"
#include "fold.h"

FERRY_INLINE total_t fold_vector(const vector *loaded, const operands *from)
{
    value_t values[WIDTH];
    FERRY_UNROLL
    for (uint32_t v = 0; v < WIDTH; v++)
        values[v] = value_in(loaded, from, v);
    return fold_values(values, WIDTH, loaded->first);
}

#endif
