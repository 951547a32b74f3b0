/* Scans a piece of src in each group, from the totals that reduce/cpu.c made of what lies before
 * it. No group waits for another. */
#include "../reduce/totals.h"
#include "params.h"

/* A float operation takes several cycles, so a step's elements are folded among themselves, and the
 * running total waits for only one of them. */
#define STEP (IS_FLOAT(TYPE) ? 4 : 1)
/* A float sum starts again from 0 in each block, which bounds its error. */
#define BLOCK (IS_ROUNDED ? 512 : 1 << 30)

/* Gives `total` with the elements added. A float sum's results have `base` added too. */
FERRY_INLINE total_t scan_steps(FERRY_GLOBAL dst_t *to, FERRY_GLOBAL const src_t *from,
                                uint64_t steps, uint32_t step, total_t base, total_t total,
                                bool is_exclusive)
{
    FERRY_SCALAR_LOOP
    for (uint64_t s = 0; s < steps; s++) {
        total_t start = IS_ROUNDED ? base + total : total, own = IDENTITY;
        FERRY_UNROLL
        for (uint32_t i = 0; i < step; i++) {
            total_t before = own;
            own = add_to(own, from[s * step + i]);
            to[s * step + i] = (dst_t)add_to(start, is_exclusive ? before : own);
        }
        total = add_to(total, own);
    }
    return total;
}

FERRY_INLINE total_t scan_block(FERRY_GLOBAL dst_t *to, FERRY_GLOBAL const src_t *from,
                                uint64_t count, total_t base, bool is_exclusive)
{
    uint64_t whole = count - count % STEP;
    total_t total = IS_ROUNDED ? 0 : base;
    total = scan_steps(to, from, whole / STEP, STEP, base, total, is_exclusive);
    return scan_steps(to + whole, from + whole, count % STEP, 1, base, total, is_exclusive);
}

FERRY_KERNEL void ferry_scan_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(totals),
                                 cpu_scan_params p)
{
    cascade totals;
    cascade_begin(&totals, IDENTITY);
    for (uint64_t i = 0; i < (uint64_t)GROUP * p.group_totals; i++)
        cascade_add(&totals, ((FERRY_GLOBAL const dst_t *)RANGE(totals))[i]);
    total_t base = cascade_total(&totals);
    cascade_begin(&totals, base);

    uint64_t first = (uint64_t)GROUP * p.group_count;
    uint64_t end = ferry_min(first + p.group_count, p.count);
    for (uint64_t at = first; at < end; at += BLOCK) {
        FERRY_GLOBAL dst_t *to = (FERRY_GLOBAL dst_t *)RANGE(dst) + at;
        FERRY_GLOBAL const src_t *from = (FERRY_GLOBAL const src_t *)RANGE(src) + at;
        uint64_t count = ferry_min(end - at, BLOCK);
        base = p.is_exclusive ? scan_block(to, from, count, base, true)
                              : scan_block(to, from, count, base, false);
        if (IS_ROUNDED) {
            cascade_add(&totals, base);
            base = cascade_total(&totals);
        }
    }
}
