/* What the layer needs of C and of C++, under one spelling. But for the hints that
 * <ferry/device.h> names, it is the library's own. */
#ifndef FERRY_DEVICE_DIALECT_H
#define FERRY_DEVICE_DIALECT_H

#define FERRY_NULL 0

/* Constant expressions. NVRTC gives the quotient's NaN a sign, and before 13 lacks the other form.
 */
#if defined(__CUDACC_VER_MAJOR__) && __CUDACC_VER_MAJOR__ >= 13
#define FERRY_INFINITY __builtin_bit_cast(float, 0x7f800000U)
#define FERRY_NAN __builtin_bit_cast(float, 0x7fc00000U)
#elif defined(FERRY_PTX_ARCH) && !defined(__CUDACC__)
/* NVIDIA's OpenCL would do an exact division at run time. */
#define FERRY_INFINITY __builtin_inff()
#define FERRY_NAN __builtin_nanf("")
#else
#define FERRY_INFINITY (1.0F / 0.0F)
#define FERRY_NAN (0.0F / 0.0F)
#endif

/* FERRY_WITH gives `result`, in which ferry_a, ferry_b and ferry_c are the three values.
 * FERRY_PROMOTED is a value after C's promotions. FERRY_EACH_SPACE calls a macro with each
 * qualifier that a pointer to writable memory can have. */
#ifdef __cplusplus

#define _Bool bool
#define _Alignas alignas
#define _Alignof alignof
#define FERRY_OFFSET_OF(type, member) ((size_t)__INTADDR__(&((type *)0)->member))
#define FERRY_OVERLOAD FERRY_INLINE
#define FERRY_TYPE_OF(value) decltype(value)
#define FERRY_WITH(a, b, c, result) \
    ([&](auto ferry_a, auto ferry_b, auto ferry_c) { return result; }(a, b, c))
#define FERRY_PROMOTED(value) ferry_promote(value, 0)
#define FERRY_ARITHMETIC(value) (+(value))
#define FERRY_EACH_SPACE(define, type) define(type, )

template <class T> FERRY_INLINE auto ferry_promote(T value, int) -> decltype(+value);
template <class T> FERRY_INLINE T ferry_promote(T value, long);

#else

#define FERRY_OFFSET_OF __builtin_offsetof
#define FERRY_OVERLOAD FERRY_INLINE __attribute__((overloadable))
#define FERRY_TYPE_OF(value) __typeof__(value)
#define FERRY_WITH(a, b, c, result) \
    ({                              \
        __auto_type ferry_a = (a);  \
        __auto_type ferry_b = (b);  \
        __auto_type ferry_c = (c);  \
        result;                     \
    })
#define FERRY_PROMOTED(value) (value)
#define FERRY_ARITHMETIC(value) (value)
#define FERRY_EACH_SPACE(define, type) define(type, ) define(type, __global) define(type, __local)

#endif

/* Hints about the loop that follows, for the compiler inside a CPU's driver. */
#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
/* For scattered accesses: the gathers and scatters of a vector unit are slower than plain moves. */
#define FERRY_SCALAR_LOOP _Pragma("clang loop vectorize(disable) unroll_count(8)")
/* For a loop that is short or seldom runs, and is not worth the compiler's time. */
#define FERRY_PLAIN_LOOP _Pragma("clang loop vectorize(disable) unroll(disable)")
/* For a loop whose turns do not depend on each other through memory. This says what `restrict`
 * would, which Oclgrind cannot run once it is inlined. Not for a float sum, which it may reorder.
 */
#define FERRY_WIDE_LOOP _Pragma("clang loop vectorize(assume_safety) vectorize_width(16)")
#else
#define FERRY_SCALAR_LOOP
#define FERRY_PLAIN_LOOP
#define FERRY_WIDE_LOOP
#endif

/* Warnings of likely mistakes. Those that are off would be of valid C, or of what a macro made,
 * which a compiler can no longer tell from what was typed. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wunknown-warning-option"
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
#pragma clang diagnostic ignored "-Wparentheses-equality"
#pragma clang diagnostic ignored "-Wpass-failed"
#pragma clang diagnostic ignored "-Wpsabi"
#pragma clang diagnostic ignored "-Wtautological-compare"
#pragma clang diagnostic ignored "-Wunused"
#pragma clang diagnostic warning "-Wunused-comparison"
#pragma clang diagnostic warning "-Wuninitialized"
#pragma clang diagnostic error "-Wimplicit"
#elif defined(__CUDACC__)
#pragma nv_diag_suppress 68, 111, 128, 177, 186, 550, 2361
#endif

#endif
