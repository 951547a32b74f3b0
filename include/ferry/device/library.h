/* The types and functions of C's standard headers.
 *
 * Types: those of <stdint.h> and <stddef.h>, float_t and double_t.
 * Math: all of C99's real functions but those of long double, and rsqrt, exp10, sinpi and cospi.
 * A name with the suffix f works on floats. One without is as in <tgmath.h>: it works on floats if
 * all its real arguments are floats, and else on doubles, or on floats without FERRY_HAS_F64.
 * Also abs, labs, llabs, imaxabs, memcpy and memset; min and max, which pass over a NaN; and the
 * vectors char2 to double4, which have only fields.
 *
 * A source's name that it does not declare at file scope reaches a compiler behind ferry_c_, so
 * that is how each of these is spelt here. */
#ifndef FERRY_DEVICE_LIBRARY_H
#define FERRY_DEVICE_LIBRARY_H

#define ferry_c_size_t uint64_t
#define ferry_c_ptrdiff_t int64_t
#define ferry_c_intptr_t int64_t
#define ferry_c_uintptr_t uint64_t
#define ferry_c_intmax_t int64_t
#define ferry_c_uintmax_t uint64_t
#define ferry_c_wchar_t int32_t
#define FERRY_DEFINE_WIDTH(bits, fast_bits)                \
    typedef int##bits##_t ferry_c_int_least##bits##_t;     \
    typedef uint##bits##_t ferry_c_uint_least##bits##_t;   \
    typedef int##fast_bits##_t ferry_c_int_fast##bits##_t; \
    typedef uint##fast_bits##_t ferry_c_uint_fast##bits##_t;
FERRY_DEFINE_WIDTH(8, 8)
FERRY_DEFINE_WIDTH(16, 64)
FERRY_DEFINE_WIDTH(32, 64)
FERRY_DEFINE_WIDTH(64, 64)
typedef struct {
    ferry_u32x4 ferry_words[2];
} ferry_c_max_align_t;
typedef float ferry_c_float_t;

/* A compiler's own vector of 3, or of over 16 bytes, has a layout of its own. */
#define FERRY_DEFINE_VECTORS(name, type) \
    typedef name##2 ferry_c_##name##2;   \
    typedef struct {                     \
        type x, y, z;                    \
    } ferry_c_##name##3;
#define FERRY_DEFINE_NARROW_VECTORS(name, type) \
    FERRY_DEFINE_VECTORS(name, type)            \
    typedef name##4 ferry_c_##name##4;
#define FERRY_DEFINE_WIDE_VECTORS(name, type)     \
    FERRY_DEFINE_VECTORS(name, type)              \
    typedef struct __attribute__((aligned(16))) { \
        type x, y, z, w;                          \
    } ferry_c_##name##4;
FERRY_DEFINE_NARROW_VECTORS(char, int8_t)
FERRY_DEFINE_NARROW_VECTORS(uchar, uint8_t)
FERRY_DEFINE_NARROW_VECTORS(short, int16_t)
FERRY_DEFINE_NARROW_VECTORS(ushort, uint16_t)
FERRY_DEFINE_NARROW_VECTORS(int, int32_t)
FERRY_DEFINE_NARROW_VECTORS(uint, uint32_t)
FERRY_DEFINE_NARROW_VECTORS(float, float)
FERRY_DEFINE_WIDE_VECTORS(long, int64_t)
FERRY_DEFINE_WIDE_VECTORS(ulong, uint64_t)

#ifdef FERRY_HAS_F64
FERRY_DEFINE_WIDE_VECTORS(double, double)
typedef double ferry_c_double_t, ferry_widest;
#define FERRY_EACH_REAL(define) define(float) define(double)
#else
typedef float ferry_widest;
#define FERRY_EACH_REAL(define) define(float)
#endif

/* An argument of a function without a suffix, in the type that the function is to work on. */
#define FERRY_DEFINE_REAL(type, real)      \
    FERRY_OVERLOAD real ferry_real(type x) \
    {                                      \
        return (real)x;                    \
    }
FERRY_DEFINE_REAL(int32_t, ferry_widest)
FERRY_DEFINE_REAL(uint32_t, ferry_widest)
FERRY_DEFINE_REAL(int64_t, ferry_widest)
FERRY_DEFINE_REAL(uint64_t, ferry_widest)
FERRY_DEFINE_REAL(float, float)
#ifdef FERRY_HAS_F64
FERRY_DEFINE_REAL(double, double)
#endif

/* `result` has the three as ferry_a, ferry_b and ferry_c, each evaluated once. */
#define FERRY_WITH_REALS(x, y, z, result) \
    FERRY_WITH(ferry_real(x), ferry_real(y), ferry_real(z), result)
#define FERRY_COMMON(value) ((FERRY_TYPE_OF(ferry_a + ferry_b + ferry_c))(value))
#define FERRY_ON_REALS(function, x, y) \
    FERRY_WITH_REALS(x, y, 0.0F, function(FERRY_COMMON(ferry_a), FERRY_COMMON(ferry_b)))

#define ferry_c_acos(x) acos(ferry_real(x))
#define ferry_c_acosf(x) acos((float)(x))
#define ferry_c_acosh(x) acosh(ferry_real(x))
#define ferry_c_acoshf(x) acosh((float)(x))
#define ferry_c_asin(x) asin(ferry_real(x))
#define ferry_c_asinf(x) asin((float)(x))
#define ferry_c_asinh(x) asinh(ferry_real(x))
#define ferry_c_asinhf(x) asinh((float)(x))
#define ferry_c_atan(x) atan(ferry_real(x))
#define ferry_c_atanf(x) atan((float)(x))
#define ferry_c_atanh(x) atanh(ferry_real(x))
#define ferry_c_atanhf(x) atanh((float)(x))
#define ferry_c_cbrt(x) cbrt(ferry_real(x))
#define ferry_c_cbrtf(x) cbrt((float)(x))
#define ferry_c_ceil(x) ceil(ferry_real(x))
#define ferry_c_ceilf(x) ceil((float)(x))
#define ferry_c_cos(x) cos(ferry_real(x))
#define ferry_c_cosf(x) cos((float)(x))
#define ferry_c_cosh(x) cosh(ferry_real(x))
#define ferry_c_coshf(x) cosh((float)(x))
#define ferry_c_cospi(x) cospi(ferry_real(x))
#define ferry_c_cospif(x) cospi((float)(x))
#define ferry_c_erf(x) erf(ferry_real(x))
#define ferry_c_erff(x) erf((float)(x))
#define ferry_c_erfc(x) erfc(ferry_real(x))
#define ferry_c_erfcf(x) erfc((float)(x))
#define ferry_c_exp(x) exp(ferry_real(x))
#define ferry_c_expf(x) exp((float)(x))
#define ferry_c_exp10(x) exp10(ferry_real(x))
#define ferry_c_exp10f(x) exp10((float)(x))
#define ferry_c_exp2(x) exp2(ferry_real(x))
#define ferry_c_exp2f(x) exp2((float)(x))
#define ferry_c_expm1(x) expm1(ferry_real(x))
#define ferry_c_expm1f(x) expm1((float)(x))
#define ferry_c_fabs(x) fabs(ferry_real(x))
#define ferry_c_fabsf(x) fabs((float)(x))
#define ferry_c_floor(x) floor(ferry_real(x))
#define ferry_c_floorf(x) floor((float)(x))
#define ferry_c_lgamma(x) lgamma(ferry_real(x))
#define ferry_c_lgammaf(x) lgamma((float)(x))
#define ferry_c_log(x) log(ferry_real(x))
#define ferry_c_logf(x) log((float)(x))
#define ferry_c_log10(x) log10(ferry_real(x))
#define ferry_c_log10f(x) log10((float)(x))
#define ferry_c_log1p(x) log1p(ferry_real(x))
#define ferry_c_log1pf(x) log1p((float)(x))
#define ferry_c_log2(x) log2(ferry_real(x))
#define ferry_c_log2f(x) log2((float)(x))
#define ferry_c_logb(x) logb(ferry_real(x))
#define ferry_c_logbf(x) logb((float)(x))
#define ferry_c_rint(x) rint(ferry_real(x))
#define ferry_c_rintf(x) rint((float)(x))
#define ferry_c_round(x) round(ferry_real(x))
#define ferry_c_roundf(x) round((float)(x))
#define ferry_c_rsqrt(x) rsqrt(ferry_real(x))
#define ferry_c_rsqrtf(x) rsqrt((float)(x))
#define ferry_c_sin(x) sin(ferry_real(x))
#define ferry_c_sinf(x) sin((float)(x))
#define ferry_c_sinh(x) sinh(ferry_real(x))
#define ferry_c_sinhf(x) sinh((float)(x))
#define ferry_c_sinpi(x) sinpi(ferry_real(x))
#define ferry_c_sinpif(x) sinpi((float)(x))
#define ferry_c_sqrt(x) sqrt(ferry_real(x))
#define ferry_c_sqrtf(x) sqrt((float)(x))
#define ferry_c_tan(x) tan(ferry_real(x))
#define ferry_c_tanf(x) tan((float)(x))
#define ferry_c_tanh(x) tanh(ferry_real(x))
#define ferry_c_tanhf(x) tanh((float)(x))
#define ferry_c_tgamma(x) tgamma(ferry_real(x))
#define ferry_c_tgammaf(x) tgamma((float)(x))
#define ferry_c_trunc(x) trunc(ferry_real(x))
#define ferry_c_truncf(x) trunc((float)(x))

#define ferry_c_atan2(x, y) FERRY_ON_REALS(atan2, x, y)
#define ferry_c_atan2f(x, y) atan2((float)(x), (float)(y))
#define ferry_c_copysign(x, y) FERRY_ON_REALS(copysign, x, y)
#define ferry_c_copysignf(x, y) copysign((float)(x), (float)(y))
#define ferry_c_fdim(x, y) FERRY_ON_REALS(fdim, x, y)
#define ferry_c_fdimf(x, y) fdim((float)(x), (float)(y))
#define ferry_c_fmax(x, y) FERRY_ON_REALS(fmax, x, y)
#define ferry_c_fmaxf(x, y) fmax((float)(x), (float)(y))
#define ferry_c_fmin(x, y) FERRY_ON_REALS(fmin, x, y)
#define ferry_c_fminf(x, y) fmin((float)(x), (float)(y))
#define ferry_c_fmod(x, y) FERRY_ON_REALS(fmod, x, y)
#define ferry_c_fmodf(x, y) fmod((float)(x), (float)(y))
#define ferry_c_hypot(x, y) FERRY_ON_REALS(hypot, x, y)
#define ferry_c_hypotf(x, y) hypot((float)(x), (float)(y))
#define ferry_c_nextafter(x, y) FERRY_ON_REALS(nextafter, x, y)
#define ferry_c_nextafterf(x, y) nextafter((float)(x), (float)(y))
#define ferry_c_pow(x, y) FERRY_ON_REALS(pow, x, y)
#define ferry_c_powf(x, y) pow((float)(x), (float)(y))
#define ferry_c_remainder(x, y) FERRY_ON_REALS(remainder, x, y)
#define ferry_c_remainderf(x, y) remainder((float)(x), (float)(y))

#define ferry_c_fma(x, y, z)  \
    FERRY_WITH_REALS(x, y, z, \
                     fma(FERRY_COMMON(ferry_a), FERRY_COMMON(ferry_b), FERRY_COMMON(ferry_c)))
#define ferry_c_fmaf(x, y, z) fma((float)(x), (float)(y), (float)(z))
#define ferry_c_frexp(x, exponent) frexp(ferry_real(x), exponent)
#define ferry_c_frexpf(x, exponent) frexp((float)(x), exponent)
#define ferry_c_modf(x, whole) modf((FERRY_TYPE_OF(*(whole) + 0))(x), whole)
#define ferry_c_modff(x, whole) modf((float)(x), whole)
#define ferry_c_ldexp(x, exponent) ldexp(ferry_real(x), (int)(exponent))
#define ferry_c_ldexpf(x, exponent) ldexp((float)(x), (int)(exponent))
#define ferry_c_scalbn ferry_c_ldexp
#define ferry_c_scalbnf ferry_c_ldexpf
#define ferry_c_scalbln(x, exponent) ldexp(ferry_real(x), ferry_exponent(exponent))
#define ferry_c_scalblnf(x, exponent) ldexp((float)(x), ferry_exponent(exponent))
#define ferry_c_nearbyint ferry_c_rint
#define ferry_c_nearbyintf ferry_c_rintf
#define ferry_c_lrint(x) ((int64_t)ferry_c_rint(x))
#define ferry_c_lrintf(x) ((int64_t)ferry_c_rintf(x))
#define ferry_c_llrint ferry_c_lrint
#define ferry_c_llrintf ferry_c_lrintf
#define ferry_c_lround(x) ((int64_t)ferry_c_round(x))
#define ferry_c_lroundf(x) ((int64_t)ferry_c_roundf(x))
#define ferry_c_llround ferry_c_lround
#define ferry_c_llroundf ferry_c_lroundf
#define ferry_c_nan(text) ((ferry_widest)ferry_c_nanf(text))
#define ferry_c_nanf(text) FERRY_NAN
#define ferry_c_ilogb(x) ferry_ilogb(ferry_real(x))
#define ferry_c_ilogbf(x) ferry_ilogb((float)(x))
#define ferry_c_nexttoward(x, y) ferry_next_toward(ferry_real(x), (ferry_widest)(y))
#define ferry_c_nexttowardf(x, y) ferry_next_toward((float)(x), (ferry_widest)(y))
#define ferry_c_remquo(x, y, quotient) \
    FERRY_WITH_REALS(x, y, 0.0F,       \
                     ferry_remquo(FERRY_COMMON(ferry_a), FERRY_COMMON(ferry_b), quotient))
#define ferry_c_remquof(x, y, quotient) ferry_remquo((float)(x), (float)(y), quotient)

#define ferry_c_fpclassify(x) ferry_classify(ferry_real(x))
#define ferry_c_isnormal(x) ((int)(ferry_classify(ferry_real(x)) == 4))
#define ferry_c_isfinite(x) ((int)(isfinite(ferry_real(x)) != 0))
#define ferry_c_isinf(x) ((int)(isinf(ferry_real(x)) != 0))
#define ferry_c_isnan(x) ((int)(isnan(ferry_real(x)) != 0))
#define ferry_c_signbit(x) ((int)(signbit(ferry_real(x)) != 0))
#define ferry_c_isgreater(x, y) ((int)((x) > (y)))
#define ferry_c_isgreaterequal(x, y) ((int)((x) >= (y)))
#define ferry_c_isless(x, y) ((int)((x) < (y)))
#define ferry_c_islessequal(x, y) ((int)((x) <= (y)))
#define ferry_c_islessgreater(x, y) \
    FERRY_WITH(x, y, 0, (int)(ferry_a < ferry_b || ferry_a > ferry_b))
#define ferry_c_isunordered(x, y) (ferry_c_isnan(x) | ferry_c_isnan(y))

FERRY_INLINE int ferry_exponent(int64_t exponent)
{
    return (int)ferry_clamp(exponent, -9999, 9999);
}

/* By the bits, since a device may take a denormal for 0. The results are FP_NAN to FP_NORMAL. */
FERRY_INLINE int ferry_classify_bits(uint64_t magnitude, uint64_t least_normal, uint64_t infinity)
{
    if (magnitude >= infinity)
        return magnitude == infinity;
    return magnitude == 0 ? 2 : magnitude < least_normal ? 3 : 4;
}

FERRY_OVERLOAD int ferry_classify(float x)
{
    return ferry_classify_bits(ferry_f32_bits(x) & INT32_MAX, 1U << 23, 0xffU << 23);
}

#ifdef FERRY_HAS_F64
FERRY_OVERLOAD int ferry_classify(double x)
{
    return ferry_classify_bits(ferry_f64_bits(x) & INT64_MAX, 1UL << 52, 0x7ffUL << 52);
}
#endif

/* Compilers differ on what ilogb gives for 0 and NaN, and on how many bits remquo keeps past 3. */
#define FERRY_DEFINE_REAL_FUNCTIONS(type)                                    \
    FERRY_OVERLOAD int ferry_ilogb(type x)                                   \
    {                                                                        \
        return isnan(x) || x == 0 ? INT32_MIN : ilogb(x);                    \
    }                                                                        \
    FERRY_OVERLOAD type ferry_next_toward(type x, ferry_widest y)            \
    {                                                                        \
        type infinity = FERRY_INFINITY;                                      \
        return nextafter(x, x < y ? infinity : x > y ? -infinity : (type)y); \
    }                                                                        \
    FERRY_OVERLOAD type ferry_lesser(type a, type b)                         \
    {                                                                        \
        return fmin(a, b);                                                   \
    }                                                                        \
    FERRY_OVERLOAD type ferry_greater(type a, type b)                        \
    {                                                                        \
        return fmax(a, b);                                                   \
    }                                                                        \
    FERRY_EACH_SPACE(FERRY_DEFINE_REMQUO, type)
#define FERRY_DEFINE_REMQUO(type, space)                                  \
    FERRY_OVERLOAD type ferry_remquo(type x, type y, space int *quotient) \
    {                                                                     \
        int bits;                                                         \
        type rest = remquo(x, y, &bits);                                  \
        *quotient = bits % 8;                                             \
        return rest;                                                      \
    }
FERRY_EACH_REAL(FERRY_DEFINE_REAL_FUNCTIONS)

#define FERRY_DEFINE_ORDER(type)                      \
    FERRY_OVERLOAD type ferry_lesser(type a, type b)  \
    {                                                 \
        return ferry_min(a, b);                       \
    }                                                 \
    FERRY_OVERLOAD type ferry_greater(type a, type b) \
    {                                                 \
        return ferry_max(a, b);                       \
    }
FERRY_DEFINE_ORDER(int32_t)
FERRY_DEFINE_ORDER(uint32_t)
FERRY_DEFINE_ORDER(int64_t)
FERRY_DEFINE_ORDER(uint64_t)
#define ferry_c_min(a, b) \
    FERRY_WITH(a, b, 0, ferry_lesser(FERRY_COMMON(ferry_a), FERRY_COMMON(ferry_b)))
#define ferry_c_max(a, b) \
    FERRY_WITH(a, b, 0, ferry_greater(FERRY_COMMON(ferry_a), FERRY_COMMON(ferry_b)))

/* C's abs takes an int, and C's compilers warn where that cuts a value. */
#define FERRY_DEFINE_ABS(type, remark)                \
    remark FERRY_OVERLOAD int32_t ferry_c_abs(type x) \
    {                                                 \
        return (int32_t)abs((int32_t)x);              \
    }
#define FERRY_DEFINE_CUTTING_ABS(type) \
    FERRY_DEFINE_ABS(                  \
        type, __attribute__((deprecated("abs cuts its argument to an int: use llabs or fabs"))))
FERRY_DEFINE_ABS(int32_t, )
FERRY_DEFINE_ABS(uint32_t, )
FERRY_DEFINE_CUTTING_ABS(int64_t)
FERRY_DEFINE_CUTTING_ABS(uint64_t)
FERRY_EACH_REAL(FERRY_DEFINE_CUTTING_ABS)

FERRY_INLINE int64_t ferry_c_labs(int64_t x)
{
    return (int64_t)abs(x);
}
#define ferry_c_llabs(x) ferry_c_labs(x)
#define ferry_c_imaxabs(x) ferry_c_labs(x)

#ifdef __cplusplus
#define ferry_c_memcpy(to, from, bytes) memcpy(to, from, bytes)
#define ferry_c_memset(to, byte, bytes) memset(to, byte, bytes)
#elif defined(FERRY_COPIES_BYTES)
/* Mesa turns its own into loads and stores of words, whatever the addresses. */
#define FERRY_DEFINE_COPY(from_space, to_space)                                                  \
    FERRY_OVERLOAD to_space void *ferry_c_memcpy(to_space void *to, from_space const void *from, \
                                                 uint64_t bytes)                                 \
    {                                                                                            \
        for (uint64_t i = 0; i < bytes; i++)                                                     \
            ((to_space uint8_t *)to)[i] = ((from_space const uint8_t *)from)[i];                 \
        return to;                                                                               \
    }
#define FERRY_DEFINE_FILL(unused, space)                                                \
    FERRY_OVERLOAD space void *ferry_c_memset(space void *to, int byte, uint64_t bytes) \
    {                                                                                   \
        for (uint64_t i = 0; i < bytes; i++)                                            \
            ((space uint8_t *)to)[i] = (uint8_t)byte;                                   \
        return to;                                                                      \
    }
FERRY_EACH_SPACE(FERRY_DEFINE_COPY, )
FERRY_EACH_SPACE(FERRY_DEFINE_COPY, __global)
FERRY_EACH_SPACE(FERRY_DEFINE_COPY, __local)
FERRY_EACH_SPACE(FERRY_DEFINE_COPY, __constant)
FERRY_EACH_SPACE(FERRY_DEFINE_FILL, )
#else
#define ferry_c_memcpy(to, from, bytes) __builtin_memcpy(to, from, bytes)
#define ferry_c_memset(to, byte, bytes) __builtin_memset(to, byte, bytes)
#endif

#endif
