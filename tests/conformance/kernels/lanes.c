/* Lanes. No shuffle here names a lane that does not exist. */
#include "shared.h"

#define LANE_OPS(T, type)                                                                         \
    FERRY_KERNEL void lanes_##T(FERRY_GLOBAL type *out, FERRY_GLOBAL const type *in, uint32_t op, \
                                uint32_t by)                                                      \
    {                                                                                             \
        uint32_t rank = ferry_item_rank(), items = ferry_group_items();                           \
        type value = in[rank];                                                                    \
        out += rank;                                                                              \
        out[LANE_SHUFFLE * items] = ferry_lane_shuffle_##T(                                       \
            value, scramble(rank) % ferry_lanes_present() + by * FERRY_LANES);                    \
        out[LANE_UP * items] = ferry_lane_shuffle_up_##T(value, by);                              \
        out[LANE_REDUCE * items] = ferry_lane_reduce_##T(op, value);                              \
        out[LANE_SCAN * items] = ferry_lane_scan_##T(op, value);                                  \
        if (ferry_lanes_present() < FERRY_LANES)                                                  \
            return;                                                                               \
        out[LANE_XOR * items] = ferry_lane_shuffle_xor_##T(value, by);                            \
        out[LANE_DOWN * items] = ferry_lane_shuffle_down_##T(value, by);                          \
    }

LANE_OPS(u32, uint32_t)
LANE_OPS(i64, int64_t)
#ifndef TWO_TYPES
LANE_OPS(i32, int32_t)
LANE_OPS(u64, uint64_t)
LANE_OPS(f32, float)
#ifdef FERRY_HAS_F64
LANE_OPS(f64, double)
#endif
#endif

FERRY_KERNEL void votes(FERRY_GLOBAL lane_facts *out, FERRY_GLOBAL const uint32_t *in)
{
    uint64_t at = ferry_group_id(0) * ferry_group_items() + ferry_item_rank();
    uint32_t word = in[at];
    out[at].ballot = ferry_lane_ballot(word);
    out[at].lanes = FERRY_LANES;
    out[at].id = ferry_lane_id();
    out[at].present = ferry_lanes_present();
    out[at].any = ferry_lane_any(word);
    out[at].all = ferry_lane_all(word);
    out[at].untyped = ferry_lane_scan(FERRY_OP_SUM, word) + ferry_lane_reduce(FERRY_OP_MAX, word);
}

/* Each run makes as many turns as its number. */
FERRY_KERNEL void rotate_in_loop(FERRY_GLOBAL uint32_t *words)
{
    uint32_t rank = ferry_item_rank(), word = words[rank];
    for (uint32_t turn = 0; turn < rank / FERRY_LANES; turn++)
        word = ferry_lane_shuffle(word, ferry_lane_id() + 1) + 1;
    words[rank] = word;
}
