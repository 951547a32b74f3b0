/* A 2D copy in units of UNIT bytes. */
#include "../common.h"
#include "params.h"

FERRY_KERNEL void ferry_copies_rows(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), move_rows_params p)
{
    uint64_t first = (uint64_t)GROUP * p.steps * ITEMS + RANK;
    uint64_t row = first / p.row_units, col = first % p.row_units;
    uint64_t row_step = ITEMS / p.row_units, col_step = ITEMS % p.row_units;
    for (uint64_t step = 0; step < p.steps && row < p.rows; step++) {
        ferry_store(BITS_OF(UNIT), RANGE(dst) + row * p.dst_pitch + col * UNIT,
                    ferry_load(BITS_OF(UNIT), RANGE(src) + row * p.src_pitch + col * UNIT));
        row += row_step;
        col += col_step;
        if (col >= p.row_units) {
            col -= p.row_units;
            row++;
        }
    }
}
