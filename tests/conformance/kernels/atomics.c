/* Atomics and the fence. */
#include "shared.h"

/* `old` gets what the exchange and the ticket returned. */
#define EACH_ATOMIC(type, words)                                                           \
    type value = in[ferry_global_id(0)], bit = (type)(1U << (uint32_t)value % 23);         \
    ferry_atomic_add(words + AT_ADD, value);                                               \
    ferry_atomic_sub(words + AT_SUB, value);                                               \
    ferry_atomic_min(words + AT_MIN, value);                                               \
    ferry_atomic_max(words + AT_MAX, value);                                               \
    ferry_atomic_and(words + AT_AND, ~bit);                                                \
    ferry_atomic_or(words + AT_OR, bit);                                                   \
    ferry_atomic_xor(words + AT_XOR, value);                                               \
    old[2 * ferry_global_id(0)] = ferry_atomic_exchange(words + AT_EXCHANGE, value);       \
    old[2 * ferry_global_id(0) + 1] = ferry_atomic_add(words + AT_TICKET, (type)1);        \
    for (type seen = 0, expected = 1; seen != expected;) {                                 \
        expected = seen;                                                                   \
        seen = ferry_atomic_cas(words + AT_CAS, expected, (type)scramble((uint32_t)seen)); \
    }

#define GLOBAL_ATOMICS(T, type)                                                            \
    FERRY_KERNEL void global_atomics_##T(FERRY_GLOBAL type *words, FERRY_GLOBAL type *old, \
                                         FERRY_GLOBAL const type *in)                      \
    {                                                                                      \
        EACH_ATOMIC(type, words)                                                           \
    }

#define LOCAL_ATOMICS(T, type)                                                            \
    FERRY_KERNEL void local_atomics_##T(FERRY_GLOBAL type *words, FERRY_GLOBAL type *old, \
                                        FERRY_GLOBAL const type *in)                      \
    {                                                                                     \
        FERRY_LOCAL_ARRAY(type, nearby, ATOMIC_WORDS);                                    \
        if (ferry_item_rank() < ATOMIC_WORDS)                                             \
            nearby[ferry_item_rank()] = words[ferry_item_rank()];                         \
        ferry_barrier();                                                                  \
        EACH_ATOMIC(type, nearby)                                                         \
        ferry_barrier();                                                                  \
        if (ferry_item_rank() < ATOMIC_WORDS)                                             \
            words[ferry_item_rank()] = nearby[ferry_item_rank()];                         \
    }

GLOBAL_ATOMICS(i32, int32_t)
GLOBAL_ATOMICS(u32, uint32_t)
LOCAL_ATOMICS(i32, int32_t)
LOCAL_ATOMICS(u32, uint32_t)

/* Each item adds `step` to both sums, the second of which passes through local memory. */
FERRY_KERNEL void float_atomics(FERRY_GLOBAL float *sums, FERRY_GLOBAL float *old, float step)
{
    FERRY_LOCAL_ARRAY(float, nearby, 1);
    if (ferry_global_id(0) == 0)
        nearby[0] = sums[1];
    ferry_barrier();
    old[ferry_global_id(0)] = ferry_atomic_add_f32(sums, step);
    if (ferry_group_id(0) == 0)
        old[ferry_global_size(0) + ferry_global_id(0)] = ferry_atomic_add_local_f32(nearby, step);
    ferry_barrier();
    if (ferry_global_id(0) == 0)
        sums[1] = nearby[0];
}

#if !FLT_HAS_SUBNORM
FERRY_KERNEL void flushes_denormals(void)
{
}
#endif

#ifdef FERRY_HAS_I64_ATOMICS
/* `old` gets what the exchange, the ticket and the sum of doubles returned. */
FERRY_KERNEL void wide_atomics(FERRY_GLOBAL uint64_t *words, FERRY_GLOBAL uint64_t *old,
                               FERRY_GLOBAL const uint64_t *in)
{
    uint64_t id = ferry_global_id(0), count = ferry_global_size(0), value = in[id];
    ferry_atomic_add_u64(words + WIDE_ADD, value);
    ferry_atomic_min_u64(words + WIDE_MIN, value);
    ferry_atomic_max_u64(words + WIDE_MAX, value);
    old[id] = ferry_atomic_exchange_u64(words + WIDE_EXCHANGE, value);
    old[count + id] = ferry_atomic_add_u64(words + WIDE_TICKET, 1);
    uint64_t seen = ferry_atomic_load_u64(words + WIDE_CAS), expected;
    do {
        expected = seen;
        seen = ferry_atomic_cas_u64(words + WIDE_CAS, expected, 3 * expected + 1);
    } while (seen != expected);
    ferry_atomic_store_u64(words + WIDE_STORE, in[0]);
#ifdef FERRY_HAS_F64
    FERRY_GLOBAL double *sum = (FERRY_GLOBAL double *)(words + WIDE_F64);
    old[2 * count + id] = ferry_f64_bits(ferry_atomic_add_f64(sum, ferry_bits_f64(1)));
#endif
}
#endif

/* The last group to arrive adds up what all the items wrote. */
FERRY_KERNEL void last_group_adds(FERRY_GLOBAL uint64_t *total, FERRY_GLOBAL uint32_t *arrivals,
                                  volatile FERRY_GLOBAL uint32_t *words)
{
    FERRY_LOCAL_ARRAY(uint32_t, ticket, 1);
    words[ferry_global_id(0)] = scramble(words[ferry_global_id(0)]);
    ferry_fence();
    ferry_barrier();
    if (ferry_item_rank() == 0)
        ticket[0] = ferry_atomic_add(arrivals, 1U);
    ferry_barrier();
    ferry_fence();
    if (ticket[0] == ferry_group_count(0) - 1)
        for (uint64_t i = ferry_item_rank(); i < ferry_global_size(0); i += ferry_group_items())
            ferry_counter_add(total, words[i]);
}
