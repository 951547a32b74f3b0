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

#define FERRY_HAS_F16_CONVERSIONS 1
FERRY_INLINE float ferry_widen_f16(uint16_t bits)
{
    float x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(bits));
    return x;
}

FERRY_INLINE uint16_t ferry_narrow_f16(float x)
{
    uint16_t bits;
    asm("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(x));
    return bits;
}

#define FERRY_HAS_FAST_MATH 1
#define FERRY_DEFINE_APPROXIMATION(name, instruction)         \
    FERRY_INLINE float ferry_fast_##name(float x)             \
    {                                                         \
        asm(instruction ".approx.ftz.f32 %0, %0;" : "+f"(x)); \
        return x;                                             \
    }
FERRY_DEFINE_APPROXIMATION(exp2, "ex2")
FERRY_DEFINE_APPROXIMATION(log2, "lg2")
FERRY_DEFINE_APPROXIMATION(sin, "sin")
FERRY_DEFINE_APPROXIMATION(cos, "cos")
FERRY_DEFINE_APPROXIMATION(rsqrt, "rsqrt")
FERRY_DEFINE_APPROXIMATION(reciprocal, "rcp")
#define ferry_fast_divide(a, b) ((float)(a)*ferry_fast_reciprocal(b))

#define FERRY_DEFINE_ATOMIC(name, type, instruction, place)        \
    FERRY_INLINE type name(FERRY_GLOBAL type *pointer, type value) \
    {                                                              \
        asm volatile("atom.global." instruction " %0, [%1], %0;"   \
                     : place(value)                                \
                     : "l"(FERRY_PTX_GLOBAL(pointer))              \
                     : "memory");                                  \
        return value;                                              \
    }
FERRY_DEFINE_ATOMIC(ferry_ptx_add_f32, float, "add.f32", "+f")

FERRY_INLINE float ferry_ptx_add_local_f32(FERRY_LOCAL_PTR(float) pointer, float value)
{
    asm volatile("atom.shared.add.f32 %0, [%1], %0;"
                 : "+f"(value)
                 : "r"(ferry_local_address(pointer))
                 : "memory");
    return value;
}
#define ferry_atomic_add_f32 ferry_ptx_add_f32
#define ferry_atomic_add_local_f32 ferry_ptx_add_local_f32

#if FERRY_PTX_ARCH >= 700

#define FERRY_HAS_DOT4 1
#define FERRY_DEFINE_DOT4(T, type, operands)                                  \
    FERRY_INLINE type ferry_dot4_##T(uint32_t a, uint32_t b, type sum)        \
    {                                                                         \
        asm("dp4a" operands " %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b)); \
        return sum;                                                           \
    }
FERRY_DEFINE_DOT4(i8, int32_t, ".s32.s32")
FERRY_DEFINE_DOT4(u8, uint32_t, ".u32.u32")

/* The full mask is right for a last, partial warp too: lanes that do not exist are not awaited. */
#define FERRY_LANES 32
#define FERRY_DEFINE_WORD_SHUFFLE(name, way, bound)                             \
    FERRY_INLINE uint32_t name(uint32_t word, uint32_t by)                      \
    {                                                                           \
        asm volatile("shfl.sync." way ".b32 %0, %0, %1, " bound ", 0xffffffff;" \
                     : "+r"(word)                                               \
                     : "r"(by));                                                \
        return word;                                                            \
    }
FERRY_DEFINE_WORD_SHUFFLE(ferry_lane_shuffle, "idx", "31")
FERRY_DEFINE_WORD_SHUFFLE(ferry_lane_shuffle_up, "up", "0")
FERRY_DEFINE_WORD_SHUFFLE(ferry_ptx_down, "down", "31")
FERRY_DEFINE_WORD_SHUFFLE(ferry_ptx_xor, "bfly", "31")
#define ferry_word_down ferry_ptx_down
#define ferry_word_xor ferry_ptx_xor

FERRY_INLINE uint64_t ferry_ptx_ballot(bool condition)
{
    uint32_t lanes = condition;
    asm volatile("{ .reg .pred p; setp.ne.u32 p, %0, 0; vote.sync.ballot.b32 %0, p, 0xffffffff; }"
                 : "+r"(lanes));
    return lanes;
}
#define ferry_lane_ballot ferry_ptx_ballot
#define ferry_lane_any(condition) (ferry_ptx_ballot(condition) != 0)

#define FERRY_HAS_WIDE_ATOMICS 1
FERRY_DEFINE_ATOMIC(ferry_atomic_add_f64, double, "add.f64", "+d")
FERRY_DEFINE_ATOMIC(ferry_atomic_min_u64, uint64_t, "min.u64", "+l")
FERRY_DEFINE_ATOMIC(ferry_atomic_max_u64, uint64_t, "max.u64", "+l")
FERRY_DEFINE_ATOMIC(ferry_atomic_exchange_u64, uint64_t, "exch.b64", "+l")

FERRY_INLINE uint64_t ferry_atomic_cas_u64(FERRY_GLOBAL uint64_t *pointer, uint64_t expected,
                                           uint64_t value)
{
    asm volatile("atom.global.cas.b64 %0, [%1], %2, %0;"
                 : "+l"(value)
                 : "l"(FERRY_PTX_GLOBAL(pointer)), "l"(expected)
                 : "memory");
    return value;
}

FERRY_INLINE void ferry_atomic_store_u64(FERRY_GLOBAL uint64_t *pointer, uint64_t value)
{
    asm volatile("st.relaxed.gpu.global.u64 [%0], %1;" ::"l"(FERRY_PTX_GLOBAL(pointer)), "l"(value)
                 : "memory");
}

FERRY_INLINE uint64_t ferry_atomic_load_u64(FERRY_GLOBAL const uint64_t *pointer)
{
    uint64_t value;
    asm volatile("ld.relaxed.gpu.global.u64 %0, [%1];"
                 : "=l"(value)
                 : "l"(FERRY_PTX_GLOBAL(pointer))
                 : "memory");
    return value;
}

FERRY_INLINE void ferry_ptx_fence(void)
{
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}
#define ferry_fence ferry_ptx_fence

#endif

#if FERRY_PTX_ARCH >= 800

#define FERRY_HAS_WORD_REDUCE 1
#define FERRY_REDUX(how) asm volatile("redux.sync." how " %0, %0, 0xffffffff;" : "+r"(word))
/* `op` is a ferry_op. */
FERRY_INLINE uint32_t ferry_word_reduce(uint32_t op, uint32_t word, bool is_signed)
{
    if (op == 0)
        FERRY_REDUX("add.u32");
    else if (op == 1 && is_signed)
        FERRY_REDUX("min.s32");
    else if (op == 1)
        FERRY_REDUX("min.u32");
    else if (is_signed)
        FERRY_REDUX("max.s32");
    else
        FERRY_REDUX("max.u32");
    return word;
}

/* The assembler merges some of these conversions. */
#define FERRY_HAS_PACKED_ROUNDING 1
FERRY_INLINE uint32_t ferry_round_u8x4(float x, float y, float z, float w)
{
    uint32_t word;
    asm("{ .reg .s32 x, y, z, w; cvt.rni.s32.f32 x, %1; cvt.rni.s32.f32 y, %2;"
        "cvt.rni.s32.f32 z, %3; cvt.rni.s32.f32 w, %4;"
        "cvt.pack.sat.u8.s32.b32 %0, w, z, 0; cvt.pack.sat.u8.s32.b32 %0, y, x, %0; }"
        : "=r"(word)
        : "f"(x), "f"(y), "f"(z), "f"(w));
    return word;
}

FERRY_INLINE uint32_t ferry_round_i16x2(float x, float y)
{
    uint32_t word;
    asm("{ .reg .s32 x, y; cvt.rni.s32.f32 x, %1; cvt.rni.s32.f32 y, %2;"
        "cvt.pack.sat.s16.s32 %0, y, x; }"
        : "=r"(word)
        : "f"(x), "f"(y));
    return word;
}

#define FERRY_HAS_PACKED_HALVES 1
#define FERRY_DEFINE_NARROW_PAIR(T)                                                \
    FERRY_INLINE uint32_t ferry_ptx_narrow_##T(float low, float high)              \
    {                                                                              \
        uint32_t word;                                                             \
        asm("cvt.rn." #T "x2.f32 %0, %1, %2;" : "=r"(word) : "f"(high), "f"(low)); \
        return word;                                                               \
    }
FERRY_DEFINE_NARROW_PAIR(f16)
FERRY_DEFINE_NARROW_PAIR(bf16)
#define ferry_narrow_pair(T, low, high) ferry_ptx_narrow_##T(low, high)
#define ferry_narrow_bf16(x) ((uint16_t)ferry_ptx_narrow_bf16(x, 0))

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
