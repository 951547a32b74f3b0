/* Primitives for AMD's compiler. The plugin defines FERRY_AMD_LANES as the width of a wave. A float
 * add to global memory stays a loop of swaps: the instruction does nothing on the host's memory. */
#ifndef FERRY_NATIVE_AMD_H
#define FERRY_NATIVE_AMD_H

#define FERRY_LANES FERRY_AMD_LANES
#if defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != FERRY_LANES
#error "the compiler's waves are not as wide as the driver says"
#endif

FERRY_INLINE uint32_t ferry_lane_shuffle(uint32_t word, uint32_t lane)
{
    return (uint32_t)__builtin_amdgcn_ds_bpermute((int)(lane % FERRY_LANES * 4), (int)word);
}

FERRY_INLINE uint32_t ferry_lane_shuffle_up(uint32_t word, uint32_t distance)
{
    uint32_t own = __builtin_amdgcn_mbcnt_hi(~0U, __builtin_amdgcn_mbcnt_lo(~0U, 0));
    return ferry_lane_shuffle(word, own >= distance ? own - distance : own);
}

#define FERRY_AMD_NOT_EQUAL 33
FERRY_INLINE uint64_t ferry_amd_ballot(bool condition)
{
    return __builtin_amdgcn_uicmp(condition, 0U, FERRY_AMD_NOT_EQUAL);
}
#define ferry_lane_ballot ferry_amd_ballot
#define ferry_lane_any(condition) (ferry_lane_ballot(condition) != 0)

#define ferry_fence() __builtin_amdgcn_fence(__ATOMIC_ACQ_REL, "agent")
#define ferry_atomic_add_local_f32(pointer, value) \
    __builtin_amdgcn_ds_faddf(pointer, value, 0, 0, false)

#define FERRY_HAS_FAST_MATH 1
#define ferry_fast_exp2(x) native_exp2((float)(x))
#define ferry_fast_log2(x) native_log2((float)(x))
#define ferry_fast_sin(x) sin((float)(x))
#define ferry_fast_cos(x) cos((float)(x))
#define ferry_fast_rsqrt(x) native_rsqrt((float)(x))
#define ferry_fast_divide(a, b) ((float)(a)*native_recip((float)(b)))

#endif
