/* <ferry/native.h> for Level Zero: OpenCL C, compiled to SPIR-V, and the sub-group block reads of
 * SPV_INTEL_subgroups, which every Level Zero driver must take. */
#ifndef FERRY_NATIVE_LEVEL_ZERO_H
#define FERRY_NATIVE_LEVEL_ZERO_H

#ifdef FERRY_USES_LANES
#define FERRY_HAS_INTEL_LANES 1
#endif
#include <ferry/native/opencl.h>

/* An index into a by-value argument that is not a constant makes every item spill all of it. */
#define FERRY_ARGS_ARE_REGISTERS 1
#define FERRY_HAS_BLOCK_READ 1

/* The whole group copies the first of `chunks` 16-byte chunks from a source that is aligned to 4,
 * and gives how many. One read brings a sub-group four runs of a word for each lane, so the stores
 * fall on adjacent banks. It is undefined in a partial sub-group; such a group copies nothing. */
FERRY_INLINE uint32_t ferry_block_read_chunks(__local uint8_t *to, __global const uint8_t *from,
                                              uint32_t chunks)
{
    uint32_t lanes = get_max_sub_group_size(), items = lanes * get_num_sub_groups();
    if (items != get_local_size(0) * get_local_size(1) * get_local_size(2))
        return 0;
    uint32_t whole = chunks / lanes * lanes;
    FERRY_NO_UNROLL
    for (uint32_t first = lanes * get_sub_group_id(); first < whole; first += items) {
        uint4 words = intel_sub_group_block_read4((__global const uint32_t *)from + 4 * first);
        __local uint32_t *mine = (__local uint32_t *)to + 4 * first + get_sub_group_local_id();
        mine[0] = words.x;
        mine[lanes] = words.y;
        mine[2 * lanes] = words.z;
        mine[3 * lanes] = words.w;
    }
    return whole;
}

#endif
