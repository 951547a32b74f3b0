/* Intel's sub-groups. The library defines FERRY_USES_LANES as their width, for a source that needs
 * them; for any other the compiler chooses. */
#ifndef FERRY_NATIVE_INTEL_H
#define FERRY_NATIVE_INTEL_H

#define FERRY_LANES FERRY_USES_LANES

#undef FERRY_KERNEL
#define FERRY_KERNEL __kernel __attribute__((intel_reqd_sub_group_size(FERRY_LANES)))

/* On a processor a sub-group ends with each row of the group. So the plugin launches one row, and
 * gives the group's shape as the launch's offset. */
#ifdef FERRY_GROUP_IS_ONE_ROW
FERRY_INLINE uint64_t ferry_id_in_shape(uint32_t d)
{
    uint32_t rank = (uint32_t)get_local_id(0);
    uint32_t width = (uint32_t)get_global_offset(0), height = (uint32_t)get_global_offset(1);
    if (width == get_local_size(0))
        return d == 0 ? rank : 0;
    return d == 0 ? rank % width : d == 1 ? rank / width % height : rank / width / height;
}
#undef ferry_local_id
#undef ferry_group_size
#define ferry_local_id(d) ferry_id_in_shape(d)
#define ferry_group_size(d) ((uint64_t)get_global_offset(d))
#endif

FERRY_INLINE uint32_t ferry_lane_shuffle(uint32_t word, uint32_t lane)
{
    return intel_sub_group_shuffle(word, lane % FERRY_LANES);
}

FERRY_INLINE uint32_t ferry_lane_shuffle_up(uint32_t word, uint32_t distance)
{
    uint32_t own = get_sub_group_local_id();
    return intel_sub_group_shuffle(word, own >= distance ? own - distance : own);
}

FERRY_INLINE uint64_t ferry_intel_ballot(bool condition)
{
#if FERRY_LANES > 32
    return sub_group_reduce_add((uint64_t)condition << get_sub_group_local_id());
#else
    return sub_group_reduce_add((uint32_t)condition << get_sub_group_local_id());
#endif
}
#define ferry_lane_ballot ferry_intel_ballot
#define ferry_lane_any(condition) (sub_group_any((condition) ? 1 : 0) != 0)

#endif
