/* The box that a group moves. Each loop over the axes is unrolled, which keeps them in registers.
 */
#ifndef FERRY_KERNELS_PERMUTE_BOX_H
#define FERRY_KERNELS_PERMUTE_BOX_H

#include "tile.h"

typedef struct box {
    int64_t dst, src; /* the offsets of its first unit */
    box_sizes sizes;
} box;

FERRY_INLINE box find_box(uint32_t group, const box_params *p)
{
    box b = {0, (int64_t)p->src_origin, p->sizes};
    FERRY_UNROLL
    for (uint32_t k = 0; k < PERMUTE_BOX_AXES; k++) {
        box_axis axis = p->axes[k];
        if (axis.count == 0)
            break;
        uint32_t rest = ferry_mul_hi(group, axis.inverse);
        rest += group - rest * axis.count >= axis.count;
        uint32_t index = group - rest * axis.count;
        group = rest;
        b.dst += index * axis.dst_step;
        b.src += index * axis.src_step;
        if (index + 1 == axis.count) {
            b.sizes.lines -= axis.lines;
            b.sizes.line_bytes -= axis.line_bytes;
            b.sizes.rows -= axis.rows;
            b.sizes.row_bytes -= axis.row_bytes;
            b.sizes.back -= axis.back;
        }
    }
    return b;
}

/* The place of thing `index` of a list. */
FERRY_INLINE int64_t locate(const box_side *sides, uint32_t index)
{
    int64_t place = 0;
    FERRY_UNROLL
    for (uint32_t k = 0; k < PERMUTE_BOX_AXES; k++) {
        uint32_t rest = divide(index, sides[k].magic);
        place += (index - rest * sides[k].count) * sides[k].step;
        index = rest;
        if (sides[k].magic == 0)
            break;
    }
    return place;
}

#endif
