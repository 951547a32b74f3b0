/* Reduces a piece of src in each group, to one element of dst. */
#include "params.h"
#include "totals.h"

#if IS_FLOAT(TYPE)

/* A compiler may not reorder floats, so the lanes of its vectors are spelt out. */
#define LANES 32
#define BLOCK (64 * LANES)

FERRY_INLINE total_t fold_block(FERRY_GLOBAL const src_t *from, uint64_t count)
{
    total_t lanes[LANES], total = IDENTITY;
    for (uint32_t lane = 0; lane < LANES; lane++)
        lanes[lane] = IDENTITY;
    for (; count > 0; from += LANES) {
        uint64_t used = ferry_min(count, LANES);
        if (used == LANES)
            for (uint64_t lane = 0; lane < LANES; lane++)
                lanes[lane] = add_to(lanes[lane], from[lane]);
        else
            for (uint64_t lane = 0; lane < used; lane++)
                lanes[lane] = add_to(lanes[lane], from[lane]);
        count -= used;
    }
    for (uint32_t lane = 0; lane < LANES; lane++)
        total = add_to(total, lanes[lane]);
    return total;
}

#else

/* So many of the narrowest elements can be summed in 32 bits. */
#define BLOCK 65536

/* The narrower the total, the more of them a vector holds. */
#if OP != SUM || SIZE_OF(TYPE) == SIZE_OF(DST)
typedef src_t block_t;
#else
typedef WIDE_TYPE_OF(SHORT_TOTAL) block_t;
#endif

FERRY_INLINE total_t fold_block(FERRY_GLOBAL const src_t *from, uint64_t count)
{
    block_t total = OP == SUM ? 0 : from[0];
    for (uint64_t i = 0; i < count; i++)
        total = (block_t)add_to(total, from[i]);
    return total;
}

#endif

FERRY_KERNEL void ferry_reduce_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), reduce_params p)
{
    uint64_t first = (uint64_t)GROUP * p.group_share;
    uint64_t end = ferry_min(first + p.group_share, p.count);
    cascade totals;
    cascade_begin(&totals, IDENTITY);
    for (uint64_t at = first; at < end; at += BLOCK)
        cascade_add(&totals, fold_block((FERRY_GLOBAL const src_t *)RANGE(src) + at,
                                        ferry_min(end - at, BLOCK)));
    ((FERRY_GLOBAL dst_t *)RANGE(dst))[GROUP] = (dst_t)cascade_total(&totals);
}
