/* The checks that all the algorithms make of their memory and types. */
#ifndef FERRY_CORE_OPS_ARRAYS_H
#define FERRY_CORE_OPS_ARRAYS_H

#include <ferry/host/staging.h>

#include "memory/range.h"

typedef struct ferry_array {
    const char *what; /* "ferry_scan: dst"; NULL for none */
    ferry_rows rows;
    size_t align;
    bool is_output;    /* as the first of a call's arrays always is */
    bool may_be_first; /* exactly: the call then works in place */
    ferry_range range; /* set by ferry_arrays_find */
} ferry_array;

ferry_status ferry_array_describe(const char *what, const void *address, size_t count,
                                  size_t elem_bytes, size_t align, ferry_array *out);
ferry_status ferry_matrix_describe(const char *what, const void *address, size_t rows, size_t cols,
                                   size_t elem_bytes, size_t pitch, size_t align, ferry_array *out);

/* Pins each array. An output may share no byte with the others. After a failure none is pinned. */
ferry_status ferry_arrays_find(const ferry_queue *queue, ferry_array *arrays, size_t count);

static inline bool ferry_arrays_are_same(const ferry_array *a, const ferry_array *b)
{
    return a->rows.address == b->rows.address && a->rows.extent == b->rows.extent;
}

/* Returns `status`. */
ferry_status ferry_arrays_release(ferry_array *arrays, size_t count, ferry_status status);

/* That it is a type, and that the device has it. */
ferry_status ferry_require_type(const ferry_queue *queue, const char *call, ferry_type type);

/* For an element that is only moved. `what` names the field. */
ferry_status ferry_require_elem_bytes(const char *what, size_t bytes);

/* That they are regular or ragged, and if regular have `count` elements. */
ferry_status ferry_require_segments(const char *call, const ferry_segments *segments, size_t count);

#endif
