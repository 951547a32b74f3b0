/* Changing an array's layout, under the rules at the top of <ferry/host/staging.h>. */
#ifndef FERRY_HOST_PERMUTE_H
#define FERRY_HOST_PERMUTE_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

#define FERRY_MAX_DIMS 8

typedef struct ferry_permute_desc {
    void *dst; /* each address is that of the element whose indices are all 0 */
    const void *src;
    size_t elem_bytes;     /* 1 to 16, at any alignment */
    unsigned dims;         /* 0 is one element */
    const size_t *shape;   /* of src */
    const unsigned *order; /* axis k of dst is axis order[k] of src; NULL leaves the order */
    /* In bytes, each by its own side's axes; NULL for packed. They may be negative, and src's 0. */
    const ptrdiff_t *dst_strides, *src_strides;
    uint64_t reserved[4];
} ferry_permute_desc;

/* Any transpose, slice, flip or broadcast, in one pass. Bytes between dst's elements are left
 * alone. Each of dst's strides must step over all that the smaller ones span, as in any slice of a
 * packed array. dst may lie in src's gaps where those repeat at one pitch, as another channel or
 * the other half of an image does. */
FERRY_API ferry_status ferry_permute(ferry_queue *queue, const ferry_permute_desc *desc);

FERRY_END_DECLS
#endif
