/* An item's sums for a block of WIDTH x HEIGHT outputs, from staged rows. Where a group moves along
 * an axis, the item has a layer of sums for each tap along it: layer m has had the taps up to m,
 * and takes over from the layer before at each step. */
#ifndef FERRY_KERNELS_CORRELATE_BLOCK_H
#define FERRY_KERNELS_CORRELATE_BLOCK_H

#include "weights.h"

#define GOES_DOWN (WAY == STENCIL_DOWN)
#define FEW_ROWS (WAY == STENCIL_FEW_ROWS)
#if GOES_DOWN
#define LAYERS TAPS_Y
#define ROW_TAPS 1 /* within a step */
#else
#define LAYERS TAPS_Z
#define ROW_TAPS TAPS_Y
#endif
#define BLOCK (WIDTH * HEIGHT)

/* The cells on each side of a staged row: those that are needed, rounded out to whole blocks, and
 * to whole chunks. */
#define NEAR (RADIUS_X * CHANNELS)
#define READ_HALO ((NEAR + WIDTH - 1) / WIDTH * WIDTH)
#define HALO (STENCIL_HALO_BYTES(ELEM, NEAR) / ELEM)

typedef struct window {
    ferry_local_const_bytes from; /* the block's column, in the first staged row */
    uint32_t top, pitch;
    FERRY_LOCAL_PTR(const uint32_t) row_offsets;
} window;

FERRY_INLINE void load_row(sum_t *values, window w, uint32_t row)
{
    ferry_local_const_bytes from =
        w.from + (FEW_ROWS ? w.row_offsets[w.top + row] : (w.top + row) * w.pitch);
#if WIDTH * ELEM >= 4
    uint32_t words[(WIDTH + 2 * READ_HALO) * ELEM / 4];
    FERRY_UNROLL
    for (uint32_t at = 0; at < sizeof words; at += WIDTH * ELEM)
        load_words(words + at / 4, from + (HALO - READ_HALO) * ELEM + at, WIDTH * ELEM);
    FERRY_UNROLL
    for (uint32_t x = 0; x < REACH; x++)
        values[x] = element_as_sum(words, READ_HALO - NEAR + x);
#else
    FERRY_UNROLL
    for (uint32_t x = 0; x < REACH; x++)
        values[x] = load_as_sum(from + (HALO - NEAR + x) * ELEM);
#endif
}

/* Unrolled over its rows, a wide stencil would outgrow the instruction cache; and AMD's compiler
 * would keep 49 weights in registers beside doubles or a row of bytes, and spill. */
#if STENCIL_LOOPS_OVER_ROWS(WAY, RADIUS_Y) ||                                         \
    (defined(FERRY_ARGS_ARE_REGISTERS) && RADIUS_Y == 3 && WINDOW == STENCIL_DENSE && \
     (SUM_BYTES == 8 || (FEW_ROWS && ELEM == 1)))
#define UNROLL_IF_SMALL FERRY_NO_UNROLL
#else
#define UNROLL_IF_SMALL FERRY_UNROLL
#endif

FERRY_INLINE void move_layers(sum_t *sums)
{
    FERRY_UNROLL
    for (int32_t at = LAYERS * BLOCK - 1; at >= 0; at--)
        sums[at] = at < BLOCK ? 0 : sums[at - BLOCK];
}

#if IS_SEPARABLE

/* The weights are those along the row, then those across planes, then those across rows. */
FERRY_INLINE void add_step(sum_t *sums, window w, weights_t weights)
{
    sum_t values[REACH], block[BLOCK] = {0};
    UNROLL_IF_SMALL
    for (uint32_t row = 0; row < HEIGHT + ROW_TAPS - 1; row++) {
        sum_t line[WIDTH] = {0};
        load_row(values, w, row);
        add_taps(GOES_DOWN ? block : line, values, weights, 0);
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++)
            if (!GOES_DOWN && row - y < ROW_TAPS)
                add_tap(block + y * WIDTH, line, weight_at(weights, TAPS_X + TAPS_Z + row - y));
    }
    move_layers(sums);
    FERRY_UNROLL
    for (int32_t at = LAYERS * BLOCK - WIDTH; at >= 0; at -= WIDTH)
        add_tap(sums + at, block + at % BLOCK,
                weight_at(weights, TAPS_X + GOES_DOWN * TAPS_Z + at / BLOCK));
}

#else

/* Each staged row is read once, and added to every row of the block that it reaches. */
FERRY_INLINE void add_step(sum_t *sums, window w, weights_t weights)
{
    sum_t values[REACH];
    move_layers(sums);
    UNROLL_IF_SMALL
    for (uint32_t row = 0; row < HEIGHT + ROW_TAPS - 1; row++) {
        /* In the lowest images, most rows of the halo stand for the same row. */
        if (!FEW_ROWS || row == 0 || w.row_offsets[w.top + row] != w.row_offsets[w.top + row - 1])
            load_row(values, w, row);
        FERRY_UNROLL
        for (int32_t m = LAYERS - 1; m >= 0; m--) {
            FERRY_UNROLL
            for (uint32_t y = 0; y < HEIGHT; y++)
                if (row - y < ROW_TAPS)
                    add_taps(sums + m * BLOCK + y * WIDTH, values, weights, m * ROW_TAPS + row - y);
        }
    }
}

#endif

/* Row `y` of the block that the last step finished, as dst's elements. */
FERRY_INLINE void pack_row(uint32_t *words, const sum_t *sums, uint32_t y, weights_t weights)
{
    const sum_t *row = sums + (LAYERS - 1) * BLOCK + y * WIDTH;
    sum_t scaled[WIDTH] = {0};
    bool is_scaled = GOES_DOWN ? IS_SEPARABLE : false; /* by the plane's one weight */
    if (is_scaled)
        add_tap(scaled, row, weight_at(weights, TAPS_X));
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++)
        set_bits(words, x, DST_ELEM, sum_as_bits(is_scaled ? scaled[x] : row[x]));
}

#endif
