/* Primitives in PTX, which CUDA and NVIDIA's OpenCL both take inline. The including header defines
 * FERRY_PTX_ARCH (900 for sm_90), FERRY_PTX_GLOBAL(pointer) and ferry_local_address(pointer). */
#ifndef FERRY_NATIVE_PTX_H
#define FERRY_NATIVE_PTX_H

#define FERRY_ARGS_ARE_CONSTANTS 1

#define FERRY_HAS_BYTE_OPS 1
FERRY_INLINE uint32_t ferry_funnel_shift(uint32_t low, uint32_t high, uint32_t bits)
{
    uint32_t word;
    asm("shf.r.wrap.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(bits));
    return word;
}

FERRY_INLINE uint32_t ferry_pick_bytes(uint32_t low, uint32_t high, uint32_t picks)
{
    uint32_t word;
    asm("prmt.b32 %0, %1, %2, %3;" : "=r"(word) : "r"(low), "r"(high), "r"(picks));
    return word;
}

#define FERRY_HAS_PREFETCH 1
FERRY_INLINE void ferry_prefetch(FERRY_GLOBAL const void *from)
{
    asm volatile("prefetch.global.L2 [%0];" ::"l"(FERRY_PTX_GLOBAL(from)));
}

#if FERRY_PTX_ARCH >= 700

/* The full mask is right for a last, partial warp too: lanes that do not exist are not awaited. */
#define FERRY_LANES 32
FERRY_INLINE uint32_t ferry_lane_shuffle(uint32_t word, uint32_t lane)
{
    asm volatile("shfl.sync.idx.b32 %0, %0, %1, 31, 0xffffffff;" : "+r"(word) : "r"(lane));
    return word;
}

FERRY_INLINE uint32_t ferry_lane_shuffle_up(uint32_t word, uint32_t distance)
{
    asm volatile("shfl.sync.up.b32 %0, %0, %1, 0, 0xffffffff;" : "+r"(word) : "r"(distance));
    return word;
}

FERRY_INLINE bool ferry_lane_any(bool condition)
{
    uint32_t lanes = condition;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "+r"(lanes));
    return lanes != 0;
}

/* A word that one group stores whole and another, running at the same time, polls. */
#define FERRY_HAS_GROUP_SIGNALS 1
FERRY_INLINE void ferry_signal_store(FERRY_GLOBAL uint64_t *signal, uint64_t word)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(FERRY_PTX_GLOBAL(signal)), "l"(word)
                 : "memory");
}

FERRY_INLINE uint64_t ferry_signal_load(FERRY_GLOBAL const uint64_t *signal)
{
    uint64_t word;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(word)
                 : "l"(FERRY_PTX_GLOBAL(signal))
                 : "memory");
    return word;
}

#endif

#if FERRY_PTX_ARCH >= 800

#define FERRY_HAS_ASYNC_FETCH 1
#define ferry_fetch16(to, from) ferry_ptx_fetch16(ferry_local_address(to), FERRY_PTX_GLOBAL(from))
#define ferry_fetch16_wide(to, from) \
    ferry_ptx_fetch16_wide(ferry_local_address(to), FERRY_PTX_GLOBAL(from))
#define ferry_fetch4(to, from) ferry_ptx_fetch4(ferry_local_address(to), FERRY_PTX_GLOBAL(from))

FERRY_INLINE void ferry_ptx_fetch16(uint32_t to, uint64_t from)
{
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(to), "l"(from) : "memory");
}

FERRY_INLINE void ferry_ptx_fetch16_wide(uint32_t to, uint64_t from)
{
    asm volatile("cp.async.cg.shared.global.L2::256B [%0], [%1], 16;" ::"r"(to), "l"(from)
                 : "memory");
}

FERRY_INLINE void ferry_ptx_fetch4(uint32_t to, uint64_t from)
{
    asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(from) : "memory");
}

FERRY_INLINE void ferry_fetch_wait(void)
{
    asm volatile("cp.async.wait_all;" ::: "memory");
}

#endif
#endif
