/* The box that a group moves. Each loop over the axes is unrolled, which keeps them in registers.
 */
#ifndef FERRY_KERNELS_PERMUTE_BOX_H
#define FERRY_KERNELS_PERMUTE_BOX_H

#include "tile.h"

#define EACH_AXIS(k) \
    FERRY_UNROLL     \
    for (uint32_t k = 0; k < PERMUTE_BOX_AXES; k++)

/* The offsets of a unit from another. */
typedef struct place {
    int64_t dst, src;
    int32_t local;
} place;

typedef struct box {
    place corner;
    uint32_t sides[PERMUTE_BOX_AXES];
} box;

FERRY_INLINE uint32_t quotient(uint32_t n, box_divisor by)
{
    uint32_t estimate = ferry_mul_hi(n, by.inverse);
    return estimate + (n - estimate * by.value >= by.value);
}

FERRY_INLINE void find_box(box *b, uint32_t group, const box_params *p)
{
    place corner = {0, 0, 0};
    EACH_AXIS(k)
    {
        box_axis axis = p->axes[k];
        b->sides[k] = axis.tile;
        if (axis.tiles.value > 1) {
            uint32_t index = quotient(group, axis.apart);
            index -= quotient(index, axis.tiles) * axis.tiles.value;
            uint64_t first = (uint64_t)index * axis.tile;
            b->sides[k] = (uint32_t)ferry_min(axis.count - first, axis.tile);
            corner.dst += (int64_t)first * axis.dst_step;
            corner.src += (int64_t)first * axis.src_step;
        }
    }
    b->corner = corner;
}

/* `axes` has a bit for each axis that counts. */
FERRY_INLINE uint32_t count_units(const box *b, uint32_t axes)
{
    uint32_t units = 1;
    EACH_AXIS(k)
    units *= axes >> k & 1 ? b->sides[k] : 1;
    return units;
}

/* From the corner to unit `index` of those along `axes`. The last of these has no end. */
FERRY_INLINE place locate(const box *b, uint32_t index, uint32_t axes, const box_params *p)
{
    place found = {0, 0, 0};
    EACH_AXIS(k)
    {
        if (!(axes >> k & 1) || (p->axes[k].tile == 1 && axes >> k > 1))
            continue;
        /* Exact for numbers this small. */
        uint32_t rest =
            axes >> k > 1 ? (uint32_t)ferry_fast_divide((float)index + 0.5F, b->sides[k]) : 0;
        uint32_t at = index - rest * b->sides[k];
        found.dst += at * p->axes[k].dst_step;
        found.src += at * p->axes[k].src_step;
        found.local += (int32_t)at * p->axes[k].local_step;
        index = rest;
    }
    return found;
}

#endif
