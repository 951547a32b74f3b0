/* Stores a formula's values as TYPE. */
#include "../values.h"
#include "params.h"

FERRY_KERNEL void ferry_map_cpu(FIRST_GROUP, RANGE_OUT(dst) OPERAND_PARAMS, map_params p)
{
    DECLARE_OPERANDS
    uint64_t first = GROUP * p.group_count, end = ferry_min(first + p.group_count, p.count);
    FERRY_WIDE_LOOP
    for (uint64_t i = first; i < end; i++) {
        value_t value = value_at(&from, i);
        ((FERRY_GLOBAL TYPE_OF(TYPE) *)RANGE(dst))[i] = NARROWED(TYPE, value);
    }
}
