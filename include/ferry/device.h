/* The kernel language: C, with this layer over what OpenCL C 1.2 and CUDA have in common. The
 * library puts it in front of portable source. On the host it gives only what a header shared with
 * kernels needs, and such a header can test FERRY_DEVICE_CODE, which only kernels have.
 *
 * Declarations
 *   FERRY_KERNEL void name(...)           a kernel
 *   FERRY_GROUP_LIMIT(items)              after FERRY_KERNEL: no group is larger, or is launched
 *   FERRY_RESIDENT_GROUPS(items, groups)  the same, with registers for that many on a compute unit
 *   FERRY_FUNC, FERRY_CONSTANT            a helper function; a file-scope table
 *   FERRY_INLINE                          a helper function that is always inlined
 *   FERRY_GLOBAL T *p, FERRY_RESTRICT     a pointer to global memory; one that aliases no other
 *   FERRY_LOCAL_PTR(T) p                  a pointer to local memory
 *   FERRY_CONSTANT_PTR(T) p               a pointer into a FERRY_CONSTANT table
 *   FERRY_LOCAL_ARRAY(T, name, count);    static local memory, aligned to 16; at the top level
 *   ferry_local_arg space                 a parameter for ferry_arg_local, aligned to 128
 *   ferry_local_ptr(T, space)             its memory
 *   FERRY_UNROLL, FERRY_NO_UNROLL         before a loop
 *
 * Hints before a loop for a CPU's compiler, which other devices ignore
 *   FERRY_WIDE_LOOP     its turns do not depend on each other through memory; not for a float sum
 *   FERRY_SCALAR_LOOP   its accesses are scattered, so it is unrolled and not vectorised
 *   FERRY_PLAIN_LOOP    it is short or seldom runs, so it is left as it is
 *
 * Defined only where they hold, for #ifdef
 *   FERRY_FLUSHES_DENORMALS    float arithmetic and comparisons take a denormal for 0
 *   FERRY_ARGS_ARE_CONSTANTS   4 KiB of arguments fit, and are cheap to read at fixed places
 *   FERRY_ARGS_ARE_REGISTERS   a run-time index into a by-value argument is costly
 *
 * Items and groups. `d` is 0, 1 or 2, and the results are uint64_t.
 *   ferry_local_id(d), ferry_group_id(d), ferry_global_id(d)
 *   ferry_group_size(d), ferry_group_count(d), ferry_global_size(d)
 *   ferry_barrier()       the whole group meets, and sees each other's local and global writes
 *
 * C's standard macros, types and functions are in device/standard.h and device/library.h; double
 * needs FERRY_HAS_F64. And on 32-bit words:
 *   ferry_popcount(x), ferry_clz(x), ferry_mul_hi(a, b)
 *   ferry_round_u8(x), ferry_round_u16(x)   a float to nearest even, saturated; NaN gives 0
 *   ferry_f32_bits(x), ferry_bits_f32(x), ferry_f64_bits(x), ferry_bits_f64(x)
 *
 * ferry_expect(condition, "text") has the checked mode report the text if the condition is false.
 * Otherwise it is not evaluated.
 *
 * printf(format, ...) has no result, and takes C's conversions but *, %n and the wide ones, with
 * only literals for the format and for %s. Its output has appeared when ferry_queue_finish returns.
 *
 * The headers below build the rest on those, and each describes its own part in its first comment.
 * The names in these comments are the language. Any other that begins with ferry_ or FERRY_ is the
 * library's own and may change: do not use it, and do not define one. */
#ifndef FERRY_DEVICE_H
#define FERRY_DEVICE_H

#ifdef FERRY_DEVICE_CODE

#include <ferry/native.h>

#include <ferry/device/dialect.h>
#include <ferry/device/integers.h>

#include <ferry/device/basics.h>
#include <ferry/device/combine.h>
#include <ferry/device/vector.h>

#include <ferry/device/arithmetic.h>
#include <ferry/device/atomics.h>
#include <ferry/device/half.h>
#include <ferry/device/lanes.h>

#include <ferry/device/group.h>
#include <ferry/device/image.h>
#include <ferry/device/library.h>
#include <ferry/device/record.h>
#include <ferry/device/stage.h>

#include <ferry/device/stage_2d.h>
#include <ferry/device/stage_tile.h>

#include <ferry/device/halo.h>

#ifdef FERRY_CHECK_REPORT
#include <ferry/device/check.h>
#include <ferry/device/check_calls.h>
#else
#define ferry_expect(condition, text) ((void)0)
#endif

#else

#include <stdint.h>

typedef struct ferry_f16 {
    uint16_t bits;
} ferry_f16;

typedef struct ferry_bf16 {
    uint16_t bits;
} ferry_bf16;

#define FERRY_GLOBAL
#define FERRY_FUNC static inline
#define FERRY_CONSTANT static const
#define FERRY_CONSTANT_PTR(type) const type *

#endif
#endif
