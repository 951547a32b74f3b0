/* Arithmetic on sizes. */
#ifndef FERRY_CORE_BASE_ARITH_H
#define FERRY_CORE_BASE_ARITH_H

#include <stddef.h>
#include <stdint.h>

static inline size_t ferry_min(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t ferry_max(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t ferry_div_up(size_t n, size_t divisor)
{
    return n / divisor + (n % divisor != 0);
}

/* The next three stop at SIZE_MAX, which is over every limit. */
static inline size_t ferry_add_sat(size_t a, size_t b)
{
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t ferry_mul_sat(size_t a, size_t b)
{
    size_t product;
    return __builtin_mul_overflow(a, b, &product) ? SIZE_MAX : product;
}

static inline size_t ferry_round_up(size_t n, size_t multiple)
{
    return ferry_mul_sat(ferry_div_up(n, multiple), multiple);
}

static inline size_t ferry_round_down(size_t n, size_t multiple)
{
    return n - n % multiple;
}

static inline size_t ferry_low_bit(size_t n)
{
    return n & -n;
}

/* Rounded down, for n of 1 or more. */
static inline unsigned ferry_log2(size_t n)
{
    return 63U - (unsigned)__builtin_clzll(n);
}

#endif
