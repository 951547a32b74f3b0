/* Folding the totals of a group's items: in runs of RUN_ITEMS, and then the runs' totals.
 *
 * A float scan never falls over values that are not negative, and stays level at a 0. That holds if
 * each level of totals is folded in order, if each element adds each level's total separately,
 * innermost first, and if the total of a part is what that gives for its last element. */
#ifndef FERRY_KERNELS_REDUCE_RUNS_H
#define FERRY_KERNELS_REDUCE_RUNS_H

#include "fold.h"
#include "params.h"

typedef FERRY_LOCAL_PTR(total_t) local_totals;

FERRY_INLINE total_t fold_local(local_totals totals, uint32_t first, uint32_t end)
{
    total_t total = NEUTRAL;
    for (uint32_t at = first; at < end; at++)
        total = combine(total, totals[at]);
    return total;
}

#define RUN_START (RANK / RUN_ITEMS * RUN_ITEMS)
#define RUNS ((ITEMS + RUN_ITEMS - 1) / RUN_ITEMS)
#define ENDS_RUN (RANK % RUN_ITEMS == RUN_ITEMS - 1 || RANK == ITEMS - 1)

/* What lies before an item in its run. It leaves each run's total in scratch, after ITEMS others.
 */
FERRY_INLINE total_t fold_runs(local_totals scratch, total_t own)
{
    scratch[RANK] = own;
    ferry_barrier();
    total_t near = fold_local(scratch, RUN_START, RANK);
    if (ENDS_RUN)
        scratch[ITEMS + RANK / RUN_ITEMS] = combine(near, own);
    ferry_barrier();
    return near;
}

#endif
