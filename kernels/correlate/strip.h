/* An item's way down a strip of a stencil, WIDTH columns wide, into an output tile that has dst's
 * alignment. The including kernel defines `source` and load_next_row(values, source), which gives
 * a row of the strip with its halo. */
#ifndef FERRY_KERNELS_CORRELATE_STRIP_H
#define FERRY_KERNELS_CORRELATE_STRIP_H

#include "tile.h"

FERRY_INLINE ferry_cell first_strip(tile t)
{
    return ferry_first_cell((t.cols + WIDTH - 1) / WIDTH);
}

FERRY_INLINE bool is_strip(ferry_cell cell, tile t, stencil_shape p)
{
    return cell.row * p.strip_rows < t.rows;
}

FERRY_INLINE ferry_local_bytes output_tile(tile t, ferry_local_bytes memory, stencil_shape p)
{
    return memory + p.output_offset + ferry_skew(t.to, 16);
}

FERRY_INLINE void put_tile(tile t, ferry_local_bytes memory, stencil_shape p)
{
    ferry_barrier();
    if (p.dst_pitch == t.cols * ELEM)
        ferry_unstage_unsynced(t.to, output_tile(t, memory, p), t.rows * t.cols * ELEM);
    else
        ferry_unstage_2d_unsynced(t.to, p.dst_pitch, output_tile(t, memory, p), p.output_pitch,
                                  t.cols * ELEM, t.rows);
}

typedef struct strip {
    ferry_local_bytes to; /* its next row */
    uint32_t pitch, rows, cols;
} strip;

FERRY_INLINE strip find_strip(tile t, ferry_local_bytes memory, ferry_cell cell, stencil_shape p)
{
    uint32_t row = cell.row * p.strip_rows, col = cell.col * WIDTH;
    strip s = {output_tile(t, memory, p) + (row * p.output_pitch + col * ELEM), p.output_pitch,
               ferry_min(t.rows - row, p.strip_rows), t.cols - col};
    return s;
}

FERRY_INLINE void put_row(strip *s, const sum_t *sums)
{
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++) {
        elem_t result = sum_as_element(sums[x]);
        if (x == 0 || x < s->cols)
            ferry_store_local(elem_t, s->to + x * ELEM, result);
    }
    s->to += s->pitch;
}

#if WEIGHTS_ARE_STAGED

#define HEIGHT STENCIL_WIDE_STRIP_ROWS(ELEM, WIDTH)

/* Each row is loaded once, and added to every row of the strip that it reaches. */
FERRY_INLINE void sum_strip(strip s, source *from, weights_t weights)
{
    sum_t sums[HEIGHT * WIDTH] = {0}, values[REACH];
    FERRY_NO_UNROLL
    for (uint32_t row = 0; row < s.rows + 2 * RADIUS; row++) {
        load_next_row(values, from);
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++)
            if (y < s.rows && row - y < TAPS) /* Intel's CPU compiler may load before it tests */
                add_taps(sums + y * WIDTH, values, weights - y * WEIGHTS_PITCH, row);
    }
    FERRY_UNROLL
    for (uint32_t y = 0; y < HEIGHT; y++)
        if (y < s.rows)
            put_row(&s, sums + y * WIDTH);
}

#else

/* Row j of `sums` has had the weights' rows up to j. It takes over from the row before it. */
FERRY_INLINE void move_on(sum_t *sums, int32_t j, const sum_t *values, weights_t weights)
{
    FERRY_UNROLL
    for (int32_t x = 0; x < WIDTH; x++)
        sums[j * WIDTH + x] = j ? sums[(j - 1) * WIDTH + x] : 0;
    add_taps(sums + j * WIDTH, values, weights, (uint32_t)j);
}

/* The rows of sums that are skipped or taken together. Where a branch decides that, it needs a few
 * independent sums behind it. */
#define BRANCH_ROWS (RADIUS > STENCIL_SMALL_RADIUS ? (WIDTH + 2) / WIDTH : 1)

/* Adds the next row of the input by the weights' rows from `first` to `last`, which moves each of
 * those sums on by one. The other sums are of outputs beyond the strip's ends. */
FERRY_INLINE void add_next_row(sum_t *sums, source *from, int32_t first, int32_t last,
                               weights_t weights)
{
    sum_t values[REACH];
    load_next_row(values, from);
    FERRY_UNROLL
    for (int32_t high = TAPS - 1; high >= 0; high -= BRANCH_ROWS) {
        if (high < first || high - BRANCH_ROWS >= last)
            continue;
        FERRY_UNROLL
        for (int32_t j = high; j > high - BRANCH_ROWS; j--)
            if (j >= 0)
                move_on(sums, j, values, weights);
    }
}

#if RADIUS > STENCIL_SMALL_RADIUS

/* Unrolled over the strip's ends as below, this would outgrow the instruction cache. */
FERRY_INLINE void sum_strip(strip s, source *from, weights_t weights)
{
    sum_t sums[TAPS * WIDTH] = {0};
    int32_t rows = (int32_t)s.rows;
    FERRY_NO_UNROLL
    for (int32_t row = 0; row < rows + 2 * RADIUS; row++) {
        add_next_row(sums, from, row + 1 - rows, row, weights);
        if (row >= 2 * RADIUS)
            put_row(&s, sums + 2 * RADIUS * WIDTH);
    }
}

#else

/* The rows of a turn of the loop share its loads of the weights. */
#define TURN_ROWS (TAPS * TAPS * WIDTH <= 50 ? 4 : 2)

/* Each row is loaded once, and nothing is summed for rows beyond the strip's ends. */
FERRY_INLINE void sum_strip(strip s, source *from, weights_t weights)
{
    sum_t sums[TAPS * WIDTH] = {0};
    int32_t rows = (int32_t)s.rows;
    FERRY_UNROLL
    for (int32_t row = 0; row < 2 * RADIUS; row++)
        add_next_row(sums, from, row + 1 - rows, row, weights);
    int32_t whole = rows - 2 * RADIUS;
    FERRY_NO_UNROLL
    for (; whole >= TURN_ROWS; whole -= TURN_ROWS) {
        FERRY_UNROLL
        for (int32_t row = 0; row < TURN_ROWS; row++) {
            add_next_row(sums, from, 0, TAPS, weights);
            put_row(&s, sums + 2 * RADIUS * WIDTH);
        }
    }
    FERRY_NO_UNROLL
    for (; whole > 0; whole--) {
        add_next_row(sums, from, 0, TAPS, weights);
        put_row(&s, sums + 2 * RADIUS * WIDTH);
    }
    FERRY_UNROLL
    for (int32_t past = 0; past < 2 * RADIUS; past++) {
        if (rows + past < 2 * RADIUS)
            continue;
        add_next_row(sums, from, past + 1, TAPS, weights);
        put_row(&s, sums + 2 * RADIUS * WIDTH);
    }
}

#endif
#endif
#endif
