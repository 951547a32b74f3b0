/* Small things that are the same on every backend. Each is described where it is defined.
 *
 *   ferry_min(a, b), ferry_max(a, b), ferry_clamp(x, low, high)
 *   ferry_item_rank(), ferry_group_items()
 *   ferry_divisor, ferry_make_divisor(divisor), ferry_divide(n, divisor)
 *   ferry_counter_add(counter, amount) */
#ifndef FERRY_DEVICE_BASICS_H
#define FERRY_DEVICE_BASICS_H

/* The host's ferry_op and ferry_border, with the same values. */
enum { FERRY_OP_SUM, FERRY_OP_MIN, FERRY_OP_MAX };
enum {
    FERRY_BORDER_ZERO,
    FERRY_BORDER_CLAMP,
    FERRY_BORDER_WRAP,
    FERRY_BORDER_REFLECT,
    FERRY_BORDER_MIRROR
};

/* Each argument is evaluated once, and constants give a constant expression. Mixed types are
 * converted as C does: ids are unsigned, so cast one before it meets a negative number. The
 * library chooses the second form of each where repeating an argument could show. */
#define ferry_min(a, b) FERRY_ARITHMETIC((b) < (a) ? (b) : (a))
#define ferry_max(a, b) FERRY_ARITHMETIC((a) < (b) ? (b) : (a))
#define ferry_clamp(x, low, high) \
    FERRY_ARITHMETIC((x) < (low) ? (low) : (high) < (x) ? (high) : (x))
#define ferry_min_once(a, b) FERRY_WITH(a, b, 0, ferry_min(ferry_a, ferry_b))
#define ferry_max_once(a, b) FERRY_WITH(a, b, 0, ferry_max(ferry_a, ferry_b))
#define ferry_clamp_once(x, low, high) \
    FERRY_WITH(x, low, high, ferry_clamp(ferry_a, ferry_b, ferry_c))

/* The checked mode has a form of its own. */
#define FERRY_LOCAL_ARRAY(type, name, count) FERRY_DECLARE_LOCAL_ARRAY(type, name, count)

FERRY_INLINE uint64_t ferry_global_id(uint32_t d)
{
    return ferry_group_id(d) * ferry_group_size(d) + ferry_local_id(d);
}

FERRY_INLINE uint64_t ferry_global_size(uint32_t d)
{
    return ferry_group_count(d) * ferry_group_size(d);
}

/* The item's number in a group of any shape, and the number of items in it. */
FERRY_INLINE uint32_t ferry_item_rank(void)
{
    return (uint32_t)ferry_local_id(0) +
           (uint32_t)ferry_group_size(0) *
               ((uint32_t)ferry_local_id(1) +
                (uint32_t)ferry_group_size(1) * (uint32_t)ferry_local_id(2));
}

FERRY_INLINE uint32_t ferry_group_items(void)
{
    return (uint32_t)ferry_group_size(0) * (uint32_t)ferry_group_size(1) *
           (uint32_t)ferry_group_size(2);
}

/* Exact division of 32-bit numbers by one that is not 0 and is known only at run time, at the cost
 * of a multiplication. The magic is the low word of 2^(32 + shift) / divisor, rounded up. */
typedef struct ferry_divisor {
    uint32_t magic, shift;
} ferry_divisor;

FERRY_INLINE ferry_divisor ferry_make_divisor(uint32_t divisor)
{
    uint32_t shift = 32 - ferry_clz(divisor - 1);
    ferry_divisor made = {(uint32_t)((((1UL << shift) - divisor) << 32) / divisor) + 1, shift};
    return made;
}

FERRY_INLINE uint32_t ferry_divide(uint32_t n, ferry_divisor divisor)
{
    return (uint32_t)(((uint64_t)ferry_mul_hi(n, divisor.magic) + n) >> divisor.shift);
}

/* Adds to a 64-bit counter in global memory, on any device. The counter is right once the kernel
 * has ended. */
FERRY_INLINE void ferry_counter_add(FERRY_GLOBAL uint64_t *counter, uint32_t amount)
{
#ifdef FERRY_HAS_I64_ATOMICS
    ferry_atomic_add_u64(counter, (uint64_t)amount);
#else
    FERRY_GLOBAL uint32_t *words = (FERRY_GLOBAL uint32_t *)counter;
    if (ferry_atomic_add(words, amount) + amount < amount)
        ferry_atomic_add(words + 1, 1U);
#endif
}

#endif
