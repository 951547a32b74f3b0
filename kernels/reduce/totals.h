/* Folding a long run of elements in one item, in a fixed order. */
#ifndef FERRY_KERNELS_REDUCE_TOTALS_H
#define FERRY_KERNELS_REDUCE_TOTALS_H

#include "fold.h"

#define IS_ROUNDED (IS_FLOAT(DST) && OP == SUM)

/* COMBINE for a total that is never a NaN minimum or maximum, which one instruction can do. */
FERRY_INLINE total_t add_to(total_t total, total_t value)
{
#ifdef FERRY_FLUSHES_DENORMALS
    return COMBINE(total, value);
#else
    return OP == SUM   ? COMBINE(total, value)
           : OP == MIN ? ferry_min(total, value)
                       : ferry_max(total, value);
#endif
}

/* The totals of a run's blocks, added in pairs as a binary counter carries. A float sum's error
 * then grows with the logarithm of the run's length. */
typedef struct cascade {
    uint64_t blocks;
    uint32_t depth;
    /* A level's own total, and that of all the levels before it. */
    total_t own[64], before[65];
} cascade;

FERRY_INLINE void cascade_begin(cascade *c, total_t start)
{
    c->blocks = 0;
    c->depth = 0;
    c->before[0] = start;
}

FERRY_INLINE total_t cascade_total(const cascade *c)
{
    return c->before[c->depth];
}

FERRY_INLINE void cascade_add(cascade *c, total_t total)
{
    for (uint64_t carry = c->blocks++; carry & 1; carry >>= 1)
        total = add_to(c->own[--c->depth], total);
    c->own[c->depth] = total;
    c->before[c->depth + 1] = add_to(c->before[c->depth], total);
    c->depth++;
}

#endif
