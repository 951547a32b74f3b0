/* Kernels that are nothing but one primitive. */

FERRY_KERNEL void add_floats(FERRY_GLOBAL float *sums, FERRY_GLOBAL const uint32_t *words)
{
    uint32_t word = words[ferry_global_id(0)];
    ferry_atomic_add_f32(sums + (word >> 24), (float)(word & 1));
}

/* Each round's input depends on the result of the round before. */
#define ROUNDS(name, type, call)                                                      \
    FERRY_KERNEL FERRY_GROUP_LIMIT(1024) void name(                                   \
        FERRY_GLOBAL uint32_t *out, FERRY_GLOBAL const uint32_t *in, uint32_t rounds) \
    {                                                                                 \
        FERRY_LOCAL_ARRAY(type, scratch, 1024);                                       \
        type own = (type)(in[ferry_global_id(0)] >> 24), result = 0;                  \
        FERRY_NO_UNROLL                                                               \
        for (uint32_t round = 0; round < rounds; round++)                             \
            result = call(FERRY_OP_SUM, result > 999 ? own + 1 : own, scratch);       \
        out[ferry_global_id(0)] = (uint32_t)result;                                   \
    }

ROUNDS(reduce_u32, uint32_t, ferry_group_reduce_u32)
ROUNDS(reduce_f32, float, ferry_group_reduce_f32)
ROUNDS(scan_u32, uint32_t, ferry_group_scan_u32)
ROUNDS(scan_f32, float, ferry_group_scan_f32)
