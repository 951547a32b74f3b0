/* <ferry/native.h> for OpenCL C 1.2. <ferry/device.h> describes the names. On NVIDIA's driver the
 * plugin defines FERRY_PTX_ARCH, and the primitives that matter for speed become inline PTX. */
#ifndef FERRY_NATIVE_OPENCL_H
#define FERRY_NATIVE_OPENCL_H

/* In place of -w, after which NVIDIA's driver gives later builds no warnings either. */
#ifdef FERRY_IGNORES_WARNINGS
#pragma clang diagnostic ignored "-Weverything"
#endif

typedef char int8_t;
typedef uchar uint8_t;
typedef short int16_t;
typedef ushort uint16_t;
typedef int int32_t;
typedef uint uint32_t;
typedef long int64_t;
typedef ulong uint64_t;

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FERRY_HAS_F64 1
#endif
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#define FERRY_HAS_I64_ATOMICS 1
#endif

#define FERRY_KERNEL __kernel
#define FERRY_GROUP_LIMIT(items)
#define FERRY_RESIDENT_GROUPS(items, groups)
#define FERRY_FUNC static inline
#define FERRY_INLINE static inline __attribute__((always_inline))
#define FERRY_CONSTANT __constant
#define FERRY_CONSTANT_PTR(type) __constant type *
#define FERRY_GLOBAL __global
#define FERRY_RESTRICT restrict
#define FERRY_UNROLL _Pragma("unroll")
#define FERRY_NO_UNROLL _Pragma("unroll 1")

/* A driver aligns a local argument for the type that it points to, and this one has 128 bytes. */
#define ferry_local_arg __local ulong16 *
#define FERRY_LOCAL_PTR(type) __local type *
#define FERRY_DECLARE_LOCAL_ARRAY(type, name, count) \
    __local type name[count] __attribute__((aligned(16)))
#define ferry_local_ptr(type, space) ((__local type *)(space))
#define ferry_local_address(pointer) ((uint32_t)(uintptr_t)(pointer))

#define ferry_local_id(d) ((uint64_t)get_local_id(d))
#define ferry_group_id(d) ((uint64_t)get_group_id(d))
#define ferry_group_size(d) ((uint64_t)get_local_size(d))
#define ferry_group_count(d) ((uint64_t)get_num_groups(d))
#define ferry_barrier() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)

typedef uint2 ferry_u32x2;
typedef uint4 ferry_u32x4;
typedef float2 ferry_f32x2;
typedef float4 ferry_f32x4;
#define ferry_make_u32x2(x, y) ((uint2)((uint)(x), (uint)(y)))
#define ferry_make_u32x4(x, y, z, w) ((uint4)((uint)(x), (uint)(y), (uint)(z), (uint)(w)))
#define ferry_make_f32x2(x, y) ((float2)((float)(x), (float)(y)))
#define ferry_make_f32x4(x, y, z, w) ((float4)((float)(x), (float)(y), (float)(z), (float)(w)))
#ifdef FERRY_HAS_F64
typedef double2 ferry_f64x2;
#define ferry_make_f64x2(x, y) ((double2)((double)(x), (double)(y)))
#endif

#define ferry_atomic_add atomic_add
#define ferry_atomic_sub atomic_sub
#define ferry_atomic_min atomic_min
#define ferry_atomic_max atomic_max
#define ferry_atomic_and atomic_and
#define ferry_atomic_or atomic_or
#define ferry_atomic_xor atomic_xor
#define ferry_atomic_exchange atomic_xchg
#define ferry_atomic_cas atomic_cmpxchg
#define ferry_atomic_add_u64(pointer, value) atom_add(pointer, (ulong)(value))

#define ferry_popcount(x) popcount((uint)(x))
#define ferry_clz(x) clz((uint)(x))
#define ferry_mul_hi(a, b) mul_hi((uint)(a), (uint)(b))
#define ferry_round_u8(x) ((uint)convert_uchar_sat_rte((float)(x)))
#define ferry_round_u16(x) ((uint)convert_ushort_sat_rte((float)(x)))
#define ferry_f32_bits(x) as_uint((float)(x))
#define ferry_bits_f32(x) as_float((uint)(x))
#define ferry_f64_bits(x) as_ulong((double)(x))
#define ferry_bits_f64(x) as_double((ulong)(x))

#ifdef __IMAGE_SUPPORT__
#include <ferry/native/opencl_image.h>
#endif

#ifdef FERRY_PTX_ARCH
#define asm __asm__
#define FERRY_PTX_GLOBAL(pointer) ((uint64_t)(pointer))
#include <ferry/native/ptx.h>
#elif defined(FERRY_AMD_LANES) && defined(__AMDGCN__)
#include <ferry/native/amd.h>
#elif defined(__x86_64__) || defined(__aarch64__)
#define FERRY_HAS_UNALIGNED_LOAD 1
#endif

#if defined(FERRY_HAS_INTEL_LANES) || defined(FERRY_AMD_LANES)
#define FERRY_HAS_F16_CONVERSIONS 1
FERRY_INLINE float ferry_widen_f16(uint16_t bits)
{
    return vload_half(0, (const half *)&bits);
}

FERRY_INLINE uint16_t ferry_narrow_f16(float x)
{
    uint16_t bits;
    vstore_half_rte(x, 0, (half *)&bits);
    return bits;
}
#endif

#if defined(FERRY_HAS_INTEL_LANES) && defined(FERRY_USES_LANES)
#include <ferry/native/intel.h>
#endif

/* The first swap guesses 0, which spares a plain read that would race with the other items. */
#define FERRY_DEFINE_ATOMIC_ADD_F32(name, space)                            \
    FERRY_INLINE float name(space float *pointer, float value)              \
    {                                                                       \
        uint seen = 0, expected;                                            \
        do {                                                                \
            expected = seen;                                                \
            seen = atomic_cmpxchg((volatile space uint *)pointer, expected, \
                                  as_uint(as_float(expected) + value));     \
        } while (seen != expected);                                         \
        return as_float(seen);                                              \
    }
#ifndef ferry_atomic_add_f32
FERRY_DEFINE_ATOMIC_ADD_F32(ferry_atomic_add_f32, __global)
#endif
#ifndef ferry_atomic_add_local_f32
FERRY_DEFINE_ATOMIC_ADD_F32(ferry_atomic_add_local_f32, __local)
#endif

#ifndef FERRY_HAS_ASYNC_FETCH
#define FERRY_HAS_GROUP_COPY 1
typedef event_t ferry_ticket;
#define FERRY_NO_TICKET 0
#define ferry_group_copy(type, to, from, count, ticket) \
    async_work_group_copy((__local type *)(to), (__global const type *)(from), count, ticket)

FERRY_INLINE void ferry_group_copy_wait(ferry_ticket ticket)
{
    wait_group_events(1, &ticket);
}
#endif

#endif
