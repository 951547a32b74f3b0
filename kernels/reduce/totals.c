/* Folds columns of totals, [batches][rows][inner], a chunk of rows at a time. So many items share
 * each chunk, in parts below each other. For a scan there is one part, which leaves each total's
 * place with the total of those before it. */
#include "runs.h"

#define DEPTH (TOTAL_BYTES <= 16 ? 8 : 1)

FERRY_KERNEL void ferry_reduce_totals(FIRST_GROUP, RANGE_OUT(dst), RANGE_OUT(totals) OPERAND_PARAMS,
                                      totals_params p, ferry_local_arg space)
{
    uint32_t across = ITEMS >> p.part_bits, part = small_quotient(RANK, across);
    uint64_t result = (uint64_t)GROUP * across + (RANK - part * across);
    uint64_t line = quotient(result, p.inner), batch = quotient(line, p.chunks);
    uint64_t top = (((line - batch * p.chunks) << p.part_bits) + part) * p.part_rows;
    uint32_t rows = result < p.results && top < p.rows ? ferry_min(p.rows - top, p.part_rows) : 0;
    FERRY_GLOBAL total_t *at = (FERRY_GLOBAL total_t *)RANGE(totals) +
                               ((batch * p.rows + top) * p.inner + (result - line * p.inner));
    total_t total = NEUTRAL;
    FERRY_NO_UNROLL
    for (uint32_t row = 0; row < rows; row += DEPTH) {
        total_t loaded[DEPTH];
        FERRY_UNROLL
        for (uint32_t d = 0; d < DEPTH; d++)
            loaded[d] = at[ferry_min(row + d, rows - 1) * p.inner];
        FERRY_UNROLL
        for (uint32_t d = 0; d < DEPTH && row + d < rows; d++) {
            if (p.is_scan)
                at[(row + d) * p.inner] = total;
            total = merge(total, loaded[d]);
        }
    }
    local_totals parts = ferry_local_ptr(total_t, space);
    parts[RANK] = total;
    ferry_barrier();
    if (part > 0 || result >= p.results)
        return;
    for (uint32_t other = RANK + across; other < ITEMS; other += across)
        total = merge(total, parts[other]);
    if (p.stores_totals)
        ((FERRY_GLOBAL total_t *)RANGE(dst))[result] = total;
    else
        store_result(RANGE(dst), result, total, 0);
}
