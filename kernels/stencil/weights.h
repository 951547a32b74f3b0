/* A stencil kernel's weights. They are readable after the next barrier. */
#ifndef FERRY_KERNELS_STENCIL_WEIGHTS_H
#define FERRY_KERNELS_STENCIL_WEIGHTS_H

#include "sums.h"

#ifdef FERRY_ARGS_ARE_CONSTANTS
#define WEIGHTS_ARE_STAGED STENCIL_STAGES_WEIGHTS(RADIUS, BY_STRIPS, 1)
#else
#define WEIGHTS_ARE_STAGED STENCIL_STAGES_WEIGHTS(RADIUS, BY_STRIPS, 0)
#endif
/* NOLINTNEXTLINE(bugprone-branch-clone): the radius may be 0 too. */
typedef STENCIL_PARAMS(sum_t, WEIGHTS_ARE_STAGED ? 0 : RADIUS) stencil_params;

#if WEIGHTS_ARE_STAGED

#define WEIGHTS_ROW_BYTES (TAPS * sizeof(sum_t))
#define WEIGHTS_PITCH STENCIL_WEIGHTS_PITCH(WEIGHTS_ROW_BYTES)

typedef ferry_local_bytes weights_t;
#define DECLARE_WEIGHTS(weights)                                                       \
    weights_t weights = ferry_local_ptr(uint8_t, space) + params.shape.weights_offset; \
    ferry_stage_2d(weights, WEIGHTS_PITCH, RANGE(stored_weights), WEIGHTS_ROW_BYTES,   \
                   WEIGHTS_ROW_BYTES, TAPS)

#elif defined(FERRY_ARGS_ARE_REGISTERS)

/* Intel's compiler leaves the loop over rows rolled, and would spill arguments that it indexes. */
typedef FERRY_LOCAL_PTR(const sum_t) weights_t;
#define DECLARE_WEIGHTS(weights)                   \
    FERRY_LOCAL_ARRAY(sum_t, weights, TAPS *TAPS); \
    FERRY_UNROLL                                   \
    for (uint32_t i = 0; i < TAPS * TAPS; i++)     \
        if (RANK == 0)                             \
    weights[i] = params.weights[i]

#else

typedef const sum_t *weights_t;
#define DECLARE_WEIGHTS(weights) weights_t weights = params.weights

#endif

/* Adds a row of the input, with its halo, to WIDTH sums, by row `j` of the weights. */
FERRY_INLINE void add_taps(sum_t *sums, const sum_t *values, weights_t weights, uint32_t j)
{
#if WEIGHTS_ARE_STAGED
    uint32_t words[WEIGHTS_PITCH / 4];
    load_words(words, weights + j * (uint32_t)WEIGHTS_PITCH, sizeof words);
#endif
    FERRY_UNROLL
    for (uint32_t i = 0; i < TAPS; i++) {
#if WEIGHTS_ARE_STAGED
        sum_t weight = SUM_FROM_BITS(get_bits(words, i, sizeof(sum_t)));
#else
        sum_t weight = weights[j * TAPS + i];
#endif
        FERRY_UNROLL
        for (uint32_t x = 0; x < WIDTH; x++)
            sums[x] = fma(weight, values[i + x], sums[x]);
    }
}

#endif
