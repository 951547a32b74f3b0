/* For the kernels that make the benchmark's data and check results where they lie. Those are naive
 * on purpose, and use none of the code that they judge. */
#ifndef BENCH_REFERENCE_H
#define BENCH_REFERENCE_H

#include "job.h"

/* Every kernel takes the same arguments. `aux` holds weights, a table or the folds of chunks. */
#define KERNEL(name)                                                             \
    FERRY_KERNEL void name(FERRY_GLOBAL uint8_t *dst, FERRY_GLOBAL uint8_t *src, \
                           FERRY_GLOBAL uint8_t *aux, FERRY_GLOBAL uint64_t *wrong, bench_job job)

#define AT(type, address) (*(FERRY_GLOBAL type *)(address))
#define FLOAT_STEP (1.0f / BENCH_FLOAT_RANGE)

FERRY_FUNC uint64_t nth_index(uint32_t n)
{
    return (ferry_group_id(0) * BENCH_PER_ITEM + n) * ferry_group_size(0) + ferry_local_id(0);
}

#define EACH_INDEX(i) \
    for (uint64_t n = 0, i = nth_index(0); n < BENCH_PER_ITEM && i < job.count; i = nth_index(++n))

FERRY_FUNC void report(FERRY_GLOBAL uint64_t *wrong, uint32_t count)
{
    if (count != 0)
        ferry_counter_add(wrong, count);
}

FERRY_FUNC uint64_t load_bits(FERRY_GLOBAL const uint8_t *at, uint64_t bytes)
{
    switch (bytes) {
    case 1: return AT(const uint8_t, at);
    case 2: return AT(const uint16_t, at);
    case 4: return AT(const uint32_t, at);
    default: return AT(const uint64_t, at);
    }
}

FERRY_FUNC uint32_t differ(FERRY_GLOBAL const uint8_t *a, FERRY_GLOBAL const uint8_t *b,
                           uint64_t bytes)
{
    uint32_t different = 0;
    for (uint32_t i = 0; i < bytes; i++)
        different |= a[i] != b[i];
    return different;
}

#endif
