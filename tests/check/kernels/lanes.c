/* The test names the lines of the calls. */
FERRY_KERNEL void leave_early(FERRY_GLOBAL uint32_t *out, uint32_t count)
{
    if (ferry_global_id(0) >= count)
        return;
    out[ferry_global_id(0)] = ferry_lane_reduce_u32(FERRY_OP_SUM, 1);
}

FERRY_KERNEL void shuffle(FERRY_GLOBAL uint32_t *out, uint32_t lane, uint32_t mask, uint32_t up,
                          uint32_t down)
{
    uint32_t word = ferry_lane_shuffle(ferry_item_rank(), ferry_min(lane, 99U));
    word += ferry_lane_shuffle_xor_u32(word, mask);
    word += ferry_lane_shuffle_up_u32(word, up);
    out[ferry_item_rank()] = ferry_lane_shuffle_down_u32(word, down);
}
