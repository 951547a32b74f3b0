/* A fill with a pattern of any length, in aligned chunks of 16 bytes. */
#include "../common.h"
#include "params.h"

FERRY_KERNEL void ferry_copies_pattern(FIRST_GROUP, RANGE_OUT(dst), move_pattern_params p,
                                       ferry_local_arg space)
{
    FERRY_LOCAL_PTR(uint32_t) words = ferry_local_ptr(uint32_t, space);
#ifdef FERRY_ARGS_ARE_REGISTERS
    if (RANK == 0) {
        FERRY_UNROLL
        for (uint32_t i = 0; i < (uint32_t)(sizeof p.words / 4); i++)
            words[i] = p.words[i];
    }
#else
    for (uint32_t i = RANK; i < (p.period + 24) / 4; i += ITEMS)
        words[i] = p.words[i];
#endif
    ferry_barrier();

    uint32_t skew = ferry_skew(RANGE(dst), 16);
    uint64_t at = 16 * ((uint64_t)GROUP * p.steps * ITEMS + RANK), end = skew + p.bytes;
    uint32_t phase = (uint32_t)((at + 16 * p.period - skew) % p.period);
    uint32_t phase_step = 16 * ITEMS % p.period;
    for (uint32_t step = 0; step < p.steps && at < end; step++, at += 16 * ITEMS) {
        ferry_u32x4 chunk = ferry_load16_unaligned_local((ferry_local_const_bytes)words + phase);
        if (at >= skew && at + 16 <= end)
            ferry_store(ferry_u32x4, RANGE(dst) - skew + at, chunk);
        else
            ferry_store16_part(RANGE(dst) - skew + at, chunk, at ? 0 : skew,
                               (uint32_t)ferry_min(end - at, 16));
        phase += phase_step;
        phase -= phase >= p.period ? p.period : 0;
    }
}
