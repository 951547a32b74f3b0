/* A step of the heat equation, as a stencil of one's own: the place for sources, or for a material
 * that varies. A group stages a block of the cube with the cells around it. */
#include <ferry/device.h>

#define DEEP 4
#define HIGH 8
#define WIDE 30 /* which makes a staged row a multiple of 16 bytes */

#define ROW (WIDE + 2)
#define PLANE ((HIGH + 2) * ROW)

FERRY_KERNEL void heat_step(FERRY_GLOBAL float *next, FERRY_GLOBAL const float *now, uint64_t side,
                            float rate, float keep)
{
    FERRY_LOCAL_ARRAY(float, block, (DEEP + 2) * PLANE);
    uint64_t across = (side + WIDE - 1) / WIDE, down = (side + HIGH - 1) / HIGH;
    uint64_t left = ferry_group_id(0) % across * WIDE,
             top = ferry_group_id(0) / across % down * HIGH;
    uint64_t front = ferry_group_id(0) / across / down * DEEP;
    ferry_stage_halo_3d(block, ROW * sizeof(float), PLANE * sizeof(float), now,
                        side * sizeof(float), side * side * sizeof(float), side, side, side,
                        (int64_t)front - 1, (int64_t)top - 1, (int64_t)left - 1, DEEP + 2, HIGH + 2,
                        ROW, FERRY_BORDER_ZERO);

    for (uint32_t cell = ferry_item_rank(); cell < DEEP * HIGH * WIDE;
         cell += ferry_group_items()) {
        uint32_t z = cell / (HIGH * WIDE), y = cell / WIDE % HIGH, x = cell % WIDE;
        uint32_t at = (z + 1) * PLANE + (y + 1) * ROW + x + 1;
        /* In ferry_correlate's order, so that the two agree to the bit. */
        float sum = fmaf(rate, block[at - PLANE], 0);
        sum = fmaf(rate, block[at - ROW], sum);
        sum = fmaf(rate, block[at - 1], sum);
        sum = fmaf(keep, block[at], sum);
        sum = fmaf(rate, block[at + 1], sum);
        sum = fmaf(rate, block[at + ROW], sum);
        sum = fmaf(rate, block[at + PLANE], sum);
        if (front + z < side && top + y < side && left + x < side)
            next[((front + z) * side + top + y) * side + left + x] = sum;
    }
}
