/* The checks that all the algorithms make of their memory and types. */
#ifndef FERRY_CORE_OPS_ARRAYS_H
#define FERRY_CORE_OPS_ARRAYS_H

#include <ferry/host/staging.h>

#include "memory/range.h"

typedef struct ferry_array {
    const char *what; /* "ferry_scan: dst" */
    ferry_rows rows;
    size_t align;
    ferry_range range; /* set by ferry_arrays_find */
} ferry_array;

ferry_status ferry_array_describe(const char *what, const void *address, size_t count,
                                  size_t elem_bytes, size_t align, ferry_array *out);
ferry_status ferry_matrix_describe(const char *what, const void *address, size_t rows, size_t cols,
                                   size_t elem_bytes, size_t pitch, size_t align, ferry_array *out);

/* Pins each array. The first is the output, which may share no byte with the others; but with
 * `may_be_in_place` it may be exactly the second. After a failure none is pinned. */
ferry_status ferry_arrays_find(const ferry_queue *queue, ferry_array *arrays, size_t count,
                               bool may_be_in_place);

/* Returns `status`. */
ferry_status ferry_arrays_release(ferry_array *arrays, size_t count, ferry_status status);

/* That it is a type, and that the device has it. */
ferry_status ferry_require_type(const ferry_queue *queue, const char *call, ferry_type type);

/* For a transpose's element or a lookup's entry. `what` names the field. */
ferry_status ferry_require_elem_bytes(const char *what, size_t bytes);

#endif
