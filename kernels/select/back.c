/* Copies the kept elements from scratch, for a selection in place. */
#include "../common.h"

FERRY_KERNEL void ferry_select_back(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(kept),
                                    ferry_u32x2 p)
{
    /* p is the bytes of an element, and those of a group. The two sides have the same skew. */
    uint64_t bytes = ferry_load(uint64_t, RANGE(kept)) * p.x, skew = ferry_skew(RANGE(dst), 16);
    uint64_t first = (uint64_t)GROUP * p.y, end = ferry_min(first + p.y, skew + bytes);
    for (uint64_t at = first + 16 * RANK; at < end; at += 16 * ITEMS) {
        ferry_u32x4 chunk = ferry_load(ferry_u32x4, RANGE(src) - skew + at);
        if (at >= skew && at + 16 <= end)
            ferry_store(ferry_u32x4, RANGE(dst) - skew + at, chunk);
        else
            ferry_store16_part(RANGE(dst) - skew + at, chunk, (uint32_t)(at < skew ? skew : 0),
                               (uint32_t)ferry_min(end - at, 16));
    }
}
