/* Atomics. They are relaxed, are seen by the whole device, and return the old value.
 *
 * On int32_t and uint32_t, local or global:
 *   ferry_atomic_add, _sub, _min, _max, _and, _or, _xor, _exchange (pointer, value)
 *   ferry_atomic_cas(pointer, expected, value)
 * On floats. NVIDIA's GPUs take a denormal for 0 in the first, as a value and as a result; the
 * others keep denormals wherever FLT_HAS_SUBNORM is 1.
 *   ferry_atomic_add_f32(global, value), ferry_atomic_add_local_f32(local, value)
 * On global memory, with FERRY_HAS_I64_ATOMICS:
 *   ferry_atomic_add_u64, _min_u64, _max_u64, _exchange_u64 (global, value)
 *   ferry_atomic_cas_u64(global, expected, value)
 *   ferry_atomic_load_u64(global), ferry_atomic_store_u64(global, value)   the second has no result
 *   ferry_atomic_add_f64(global, value)   with FERRY_HAS_F64 too. It keeps denormals.
 *
 * ferry_fence() orders this item's accesses before it with those after it, for the whole device. To
 * pass data between groups, write it, fence, and set a flag with an atomic; the reader finds the
 * flag with an atomic, fences, and reads through a volatile pointer. A group must never wait for
 * another without limit, since that one may not have started. */
#ifndef FERRY_DEVICE_ATOMICS_H
#define FERRY_DEVICE_ATOMICS_H

/* The native header has the 32-bit ones and ferry_atomic_add_u64, and may have these. */
#if defined(FERRY_HAS_I64_ATOMICS) && !defined(FERRY_HAS_WIDE_ATOMICS)

#ifdef __cplusplus
#define ferry_atomic_cas_u64(pointer, expected, value) \
    ((uint64_t)atomicCAS((unsigned long long *)(pointer), expected, value))
#else
#define ferry_atomic_cas_u64(pointer, expected, value) \
    atom_cmpxchg(pointer, (ulong)(expected), (ulong)(value))
#endif

#define FERRY_DEFINE_BY_SWAPS(name, type, from_bits, next_bits)                            \
    FERRY_INLINE type ferry_atomic_##name(FERRY_GLOBAL type *pointer, type value)          \
    {                                                                                      \
        uint64_t seen = 0, old;                                                            \
        do {                                                                               \
            old = seen;                                                                    \
            seen = ferry_atomic_cas_u64((FERRY_GLOBAL uint64_t *)pointer, old, next_bits); \
        } while (seen != old);                                                             \
        return from_bits(seen);                                                            \
    }
FERRY_WITH_F64(FERRY_DEFINE_BY_SWAPS(add_f64, double, ferry_bits_f64,
                                     ferry_f64_bits(ferry_bits_f64(old) + value)))

#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define ferry_atomic_min_u64(pointer, value) atom_min(pointer, (ulong)(value))
#define ferry_atomic_max_u64(pointer, value) atom_max(pointer, (ulong)(value))
#define ferry_atomic_exchange_u64(pointer, value) atom_xchg(pointer, (ulong)(value))
#else
FERRY_DEFINE_BY_SWAPS(min_u64, uint64_t, (uint64_t), ferry_min(old, value))
FERRY_DEFINE_BY_SWAPS(max_u64, uint64_t, (uint64_t), ferry_max(old, value))
FERRY_DEFINE_BY_SWAPS(exchange_u64, uint64_t, (uint64_t), value)
#endif

#define ferry_atomic_load_u64(pointer) ferry_atomic_add_u64((FERRY_GLOBAL uint64_t *)(pointer), 0)
#define ferry_atomic_store_u64(pointer, value) ((void)ferry_atomic_exchange_u64(pointer, value))

#endif

#if !defined(ferry_fence) && defined(__cplusplus)
#define ferry_fence() __threadfence()
#elif !defined(ferry_fence)
#define ferry_fence() mem_fence(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)
#endif

#endif
