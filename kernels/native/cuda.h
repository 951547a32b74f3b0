/* <ferry/native.h> for CUDA, compiled by NVRTC. <ferry/device.h> describes the names. */
#ifndef FERRY_NATIVE_CUDA_H
#define FERRY_NATIVE_CUDA_H

typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long int64_t;
typedef unsigned long uint64_t;
typedef long intptr_t;
typedef unsigned long uintptr_t;

#define FERRY_HAS_F64 1
#define FERRY_HAS_I64_ATOMICS 1

/* The pass that asks for signatures needs no code, so there a kernel is an unused function. */
#ifdef FERRY_SIGNATURES_ONLY
#define FERRY_KERNEL static __device__ inline
#define FERRY_GROUP_LIMIT(items)
#define FERRY_RESIDENT_GROUPS(items, groups)
#else
#define FERRY_KERNEL extern "C" __global__
#define FERRY_GROUP_LIMIT(items) __launch_bounds__(items)
#define FERRY_RESIDENT_GROUPS(items, groups) __launch_bounds__(items, groups)
#endif
#define FERRY_FUNC static __device__ inline
#define FERRY_INLINE static __device__ __forceinline__
#define FERRY_CONSTANT static __device__ const
#define FERRY_CONSTANT_PTR(type) const type *
#define FERRY_GLOBAL
#define FERRY_RESTRICT __restrict__
#define FERRY_UNROLL _Pragma("unroll")
#define FERRY_NO_UNROLL _Pragma("unroll 1")
#define restrict __restrict__
#define _Static_assert static_assert

/* All local arguments share the launch's one dynamic block, and each is its offset there. */
struct ferry_local_arg {
    uint32_t offset;
    typedef char ferry_param_kind[3]; /* FERRY_PARAM_LOCAL, for the signature pass */
};
extern __shared__ __align__(128) uint8_t ferry_local_block[];
#define FERRY_LOCAL_PTR(type) type *
#define FERRY_DECLARE_LOCAL_ARRAY(type, name, count) __shared__ __align__(16) type name[count]
#define FERRY_OWN_LOCAL_ARRAY(type, name, count) __shared__ type name[count]
#define ferry_local_ptr(type, space) ((type *)(ferry_local_block + ((space).offset & ~127U)))
#define ferry_local_address(pointer) ((uint32_t)__cvta_generic_to_shared(pointer))

FERRY_INLINE uint64_t ferry_axis(uint3 vector, uint32_t d)
{
    return d == 0 ? vector.x : d == 1 ? vector.y : vector.z;
}
#define ferry_local_id(d) ferry_axis(threadIdx, d)
#define ferry_group_id(d) ferry_axis(blockIdx, d)
#define ferry_group_size(d) ferry_axis(blockDim, d)
#define ferry_group_count(d) ferry_axis(gridDim, d)
#define ferry_barrier() __syncthreads()

typedef uint2 ferry_u32x2;
typedef uint4 ferry_u32x4;
typedef float2 ferry_f32x2;
typedef float4 ferry_f32x4;
typedef double2 ferry_f64x2;
#define ferry_make_u32x2 make_uint2
#define ferry_make_u32x4 make_uint4
#define ferry_make_f32x2 make_float2
#define ferry_make_f32x4 make_float4
#define ferry_make_f64x2 make_double2

#define ferry_atomic_add atomicAdd
#define ferry_atomic_sub atomicSub
#define ferry_atomic_min atomicMin
#define ferry_atomic_max atomicMax
#define ferry_atomic_and atomicAnd
#define ferry_atomic_or atomicOr
#define ferry_atomic_xor atomicXor
#define ferry_atomic_exchange atomicExch
#define ferry_atomic_cas atomicCAS
#define ferry_atomic_add_u64(pointer, value) \
    ((uint64_t)atomicAdd((unsigned long long *)(pointer), (unsigned long long)(value)))

#define ferry_popcount(x) ((uint32_t)__popc(x))
#define ferry_clz(x) ((uint32_t)__clz((int)(x)))
#define ferry_mul_hi(a, b) __umulhi(a, b)
#define ferry_f32_bits(x) __float_as_uint(x)
#define ferry_bits_f32(x) __uint_as_float(x)
#define ferry_f64_bits(x) ((uint64_t)__double_as_longlong(x))
#define ferry_bits_f64(x) __longlong_as_double((long long)(x))

#define FERRY_DEFINE_ROUND(type)                                           \
    FERRY_INLINE uint32_t ferry_round_##type(float x)                      \
    {                                                                      \
        uint32_t rounded;                                                  \
        asm("cvt.rni.sat." #type ".f32 %0, %1;" : "=r"(rounded) : "f"(x)); \
        return rounded;                                                    \
    }
FERRY_DEFINE_ROUND(u8)
FERRY_DEFINE_ROUND(u16)

#include <ferry/native/cuda_image.h>

#define FERRY_PTX_ARCH __CUDA_ARCH__
#define FERRY_PTX_GLOBAL(pointer) ((uint64_t)__cvta_generic_to_global(pointer))
#include <ferry/native/ptx.h>

#if __CUDA_ARCH__ >= 900

#define FERRY_HAS_BULK_COPY 1

/* On sm_120 a copy to the cluster's memory is a system call. The other form came with CUDA 12.8. */
#if __CUDACC_VER_MAJOR__ * 100 + __CUDACC_VER_MINOR__ >= 1208
#define FERRY_BULK_SPACE "shared::cta"
#else
#define FERRY_BULK_SPACE "shared::cluster"
#endif

/* A barrier that also orders each item's ordinary accesses before the copy engine's. */
FERRY_INLINE void ferry_bulk_barrier(void)
{
    asm volatile("fence.proxy.async;" ::: "memory");
    __syncthreads();
}

/* One item calls these, with aligned chunks. They return when the bytes have arrived. */
FERRY_INLINE void ferry_bulk_get(uint8_t *to, const uint8_t *from, uint32_t bytes)
{
    __shared__ uint64_t arrival;
    asm volatile("{\n"
                 ".reg .pred done;\n"
                 "mbarrier.init.shared::cta.b64 [%3], 1;\n"
                 "fence.proxy.async.shared::cta;\n"
                 "mbarrier.arrive.expect_tx.shared::cta.b64 _, [%3], %2;\n"
                 "cp.async.bulk." FERRY_BULK_SPACE ".global.mbarrier::complete_tx::bytes"
                 " [%0], [%1], %2, [%3];\n"
                 "waiting:\n"
                 "mbarrier.try_wait.parity.shared::cta.b64 done, [%3], 0;\n"
                 "@!done bra waiting;\n"
                 "mbarrier.inval.shared::cta.b64 [%3];\n"
                 "}" ::"r"(ferry_local_address(to)),
                 "l"(FERRY_PTX_GLOBAL(from)), "r"(bytes), "r"(ferry_local_address(&arrival))
                 : "memory");
}

FERRY_INLINE void ferry_bulk_put(uint8_t *to, const uint8_t *from, uint32_t bytes)
{
    asm volatile("cp.async.bulk.global.shared::cta.bulk_group [%0], [%1], %2;\n"
                 "cp.async.bulk.commit_group;\n"
                 "cp.async.bulk.wait_group 0;" ::"l"(FERRY_PTX_GLOBAL(to)),
                 "r"(ferry_local_address(from)), "r"(bytes)
                 : "memory");
}

#endif
#endif
