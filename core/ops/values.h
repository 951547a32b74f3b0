/* The values that a skeleton works on, and the rest of its call's memory: kernels/values.h is the
 * other side. */
#ifndef FERRY_CORE_OPS_VALUES_H
#define FERRY_CORE_OPS_VALUES_H

#include "arrays.h"
#include "user_code.h"

#define FERRY_MOST_OWN_ARRAYS 3

typedef struct ferry_values {
    ferry_user_code user;
    /* The call's own come first, from its output on, and then the operands. A number is an empty
     * one, with its bits as the range's offset. */
    ferry_array arrays[FERRY_MOST_OWN_ARRAYS + FERRY_MAX_OPERANDS];
    ferry_array *operands;
    size_t operand_count;
    size_t widest, read_bytes; /* of what is read for each index: the largest element, and all */
    bool is_in_place;
} ferry_values;

/* Begins with `user`, for a call with so many arrays of its own, which it then describes. The
 * values are those of the user's formula, if there is one; else `plain` is described as the one
 * operand. */
ferry_status ferry_values_describe(const ferry_queue *queue, ferry_values *values,
                                   size_t own_arrays, const char *what, const void *plain,
                                   size_t count);

/* Pins all the arrays, as ferry_arrays_find does. The second returns `status`. */
ferry_status ferry_values_find(const ferry_queue *queue, ferry_values *values);
ferry_status ferry_values_release(ferry_values *values, ferry_status status);

/* WIDTH, as kernels/vectors.h chooses it. */
static inline size_t ferry_values_width(const ferry_values *values)
{
    return 16 / values->widest;
}

#endif
