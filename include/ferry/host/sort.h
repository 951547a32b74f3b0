/* Sorting, by the rules at the top of <ferry/host/staging.h>. */
#ifndef FERRY_HOST_SORT_H
#define FERRY_HOST_SORT_H

#include <ferry/host/staging.h>

FERRY_BEGIN_DECLS

typedef struct ferry_sort_desc {
    void *dst; /* may be src, when `keep` is 0; or NULL, for the values alone */
    const void *src;
    size_t count;
    ferry_type type;
    bool descending;
    void *dst_values;       /* or NULL. May be src_values, when `keep` is 0 */
    const void *src_values; /* NULL with dst_values: each key's index in its segment */
    size_t value_bytes;     /* 1 to 16, at any alignment; 4 or 8 for indices; 0 with no values */
    size_t keep; /* not 0: only the first `keep` of the array or of each regular segment, packed */
    const ferry_segments *segments; /* or NULL; `inner` is 0 or 1 */
    uint64_t reserved[4];
} ferry_sort_desc;

/* -0 equals +0, and all NaNs are equal and larger than every number; each key keeps its bits. With
 * values, equal keys keep their order, ascending or descending; without, those that differ in their
 * bits come in a fixed order. A `keep` past the length, and indices too narrow for it, are
 * FERRY_ERR_INVALID. Without room for its scratch memory, which is about one copy of the keys and
 * values, the call is FERRY_ERR_NO_MEMORY and has changed nothing. */
FERRY_API ferry_status ferry_sort(ferry_queue *queue, const ferry_sort_desc *desc);

FERRY_END_DECLS
#endif
