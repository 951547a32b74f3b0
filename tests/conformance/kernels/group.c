/* Operations of a whole group. */
#include "shared.h"

/* The three calls share their scratch space, with no barrier of the caller's between them. */
#define GROUP_OPS(T, type)                                                                        \
    FERRY_KERNEL void group_##T(FERRY_GLOBAL type *out, FERRY_GLOBAL const type *in, uint32_t op, \
                                uint32_t skew, ferry_local_arg space)                             \
    {                                                                                             \
        FERRY_LOCAL_PTR(type) scratch = ferry_local_ptr(type, space) + skew;                      \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items();                           \
        type value = in[ferry_group_id(0) * items + rank], total;                                 \
        out += ferry_group_id(0) * 4 * items + rank;                                              \
        scratch[items - 1 - rank] = value;                                                        \
        out[0] = ferry_group_scan_##T(op, value, scratch);                                        \
        out[items] = ferry_group_scan_before_##T(op, value, scratch, &total);                     \
        out[2 * items] = ferry_combine_##T(op, total, ferry_identity_##T(op));                    \
        out[3 * items] = ferry_group_reduce_##T(op, value, scratch);                              \
        scratch[items - 1 - rank] = value;                                                        \
    }

GROUP_OPS(u32, uint32_t)
GROUP_OPS(i64, int64_t)
#ifndef TWO_TYPES
GROUP_OPS(i32, int32_t)
GROUP_OPS(u64, uint64_t)
GROUP_OPS(f32, float)
#ifdef FERRY_HAS_F64
GROUP_OPS(f64, double)
#endif
#endif
