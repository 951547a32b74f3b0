/* A stencil kernel's weights. They are readable after the next barrier. */
#ifndef FERRY_KERNELS_CORRELATE_WEIGHTS_H
#define FERRY_KERNELS_CORRELATE_WEIGHTS_H

#include "sums.h"

#define TAPS_Z (2 * RADIUS_Z + 1)
#define TAPS_Y (2 * RADIUS_Y + 1)
#define TAPS_X (2 * RADIUS_X + 1)

/* So many neighbouring sums are made along a row at a time, from so many cells. */
#define SPAN (ACROSS ? ACROSS : WIDTH)
#define REACH (SPAN + 2 * RADIUS_X * CHANNELS)

/* A separable window's weights are one row. */
#define IS_SEPARABLE (WINDOW >= STENCIL_SEPARABLE)
#define WEIGHT_COLS (IS_SEPARABLE ? TAPS_X + TAPS_Z + TAPS_Y : TAPS_X)
#define WEIGHT_ROWS (IS_SEPARABLE ? 1 : TAPS_Z * TAPS_Y)
#define WEIGHTS (WEIGHT_ROWS * WEIGHT_COLS)

#define LOOPS_OVER_ROWS STENCIL_LOOPS_OVER_ROWS(WAY, RADIUS_Y)
#ifdef FERRY_ARGS_ARE_CONSTANTS
#define WEIGHTS_ARE_STAGED STENCIL_STAGES_WEIGHTS(WEIGHTS, LOOPS_OVER_ROWS, 1)
#else
#define WEIGHTS_ARE_STAGED STENCIL_STAGES_WEIGHTS(WEIGHTS, LOOPS_OVER_ROWS, 0)
#endif
/* NOLINTNEXTLINE(bugprone-branch-clone): there may be one weight. */
typedef STENCIL_PARAMS(sum_t, WEIGHTS_ARE_STAGED ? 1 : WEIGHTS) stencil_params;

#if WEIGHTS_ARE_STAGED

#define WEIGHTS_ROW_BYTES (WEIGHT_COLS * sizeof(sum_t))
#define WEIGHTS_PITCH STENCIL_WEIGHTS_PITCH(WEIGHTS_ROW_BYTES)

typedef ferry_local_bytes weights_t;
#define DECLARE_WEIGHTS(weights)                                                       \
    weights_t weights = ferry_local_ptr(uint8_t, space) + params.shape.weights_offset; \
    ferry_stage_2d(weights, WEIGHTS_PITCH, RANGE(stored_weights), WEIGHTS_ROW_BYTES,   \
                   WEIGHTS_ROW_BYTES, WEIGHT_ROWS)

#elif defined(FERRY_ARGS_ARE_REGISTERS)

/* Intel's compiler leaves the loop over rows rolled, and would spill arguments that it indexes. */
typedef FERRY_LOCAL_PTR(const sum_t) weights_t;
#define DECLARE_WEIGHTS(weights)                \
    FERRY_LOCAL_ARRAY(sum_t, weights, WEIGHTS); \
    FERRY_UNROLL                                \
    for (uint32_t i = 0; i < WEIGHTS; i++)      \
        if (RANK == 0)                          \
    weights[i] = params.weights[i]

#else

typedef const sum_t *weights_t;
#define DECLARE_WEIGHTS(weights) weights_t weights = params.weights

#endif

/* In the first row. */
FERRY_INLINE sum_t weight_at(weights_t weights, uint32_t i)
{
#if WEIGHTS_ARE_STAGED
    return ferry_load_local(sum_t, weights + i * SUM_BYTES);
#else
    return weights[i];
#endif
}

FERRY_INLINE void add_tap(sum_t *sums, const sum_t *values, sum_t weight, uint32_t count)
{
    if (SKIPS && weight == 0)
        return;
    FERRY_UNROLL
    for (uint32_t x = 0; x < count; x++)
        sums[x] = fma(weight, values[x], sums[x]);
}

/* Adds a row of the input, with its halo, to SPAN sums, by row `j` of the weights. */
FERRY_INLINE void add_taps(sum_t *sums, const sum_t *values, weights_t weights, uint32_t j)
{
#if WEIGHTS_ARE_STAGED
    uint32_t words[STENCIL_WEIGHTS_PITCH(TAPS_X * SUM_BYTES) / 4];
    load_words(words, weights + j * (uint32_t)WEIGHTS_PITCH, sizeof words);
#endif
    uint32_t off_centre = (j / TAPS_Y != RADIUS_Z) + (j % TAPS_Y != RADIUS_Y);
    FERRY_UNROLL
    for (uint32_t i = 0; i < TAPS_X; i++) {
#if WEIGHTS_ARE_STAGED
        sum_t weight = SUM_FROM_BITS(get_bits(words, i, sizeof(sum_t)));
#else
        sum_t weight = weights[j * TAPS_X + i];
#endif
        if (WINDOW != STENCIL_STAR || off_centre + (i != RADIUS_X) <= 1)
            add_tap(sums, values + i * CHANNELS, weight, SPAN);
    }
}

#endif
