/* An item's sums for a block of WIDTH x HEIGHT outputs, from staged rows. Where a group moves along
 * an axis, the item has a layer of sums for each tap along it: layer m has had the taps up to m,
 * and takes over from the layer before at each step. Down the rows, a layer is one row.
 *
 * With ACROSS, the group first sums the staged rows along themselves, that many cells to an item,
 * and blocks are made from those sums. Long spans share more conversions than a block could, and no
 * row is summed for two blocks. */
#ifndef FERRY_KERNELS_CORRELATE_BLOCK_H
#define FERRY_KERNELS_CORRELATE_BLOCK_H

#include "stage.h"

#define GOES_DOWN (WAY == STENCIL_DOWN)
#define FEW_ROWS (WAY == STENCIL_FEW_ROWS)
#if GOES_DOWN
#define LAYERS TAPS_Y
#define LAYER_ROWS 1
#define ROW_TAPS 1 /* within a step */
#else
#define LAYERS TAPS_Z
#define LAYER_ROWS HEIGHT
#define ROW_TAPS TAPS_Y
#endif
#define LAYER (WIDTH * LAYER_ROWS)
#define ROW_WORDS ((WIDTH * DST_ELEM + 3) / 4)

/* The halo that is read, in the widest accesses that a span's place allows. */
#define ACCESS_BYTES (SPAN * ELEM < 16 ? SPAN * ELEM : 16)
#define READ_BYTES ((NEAR * ELEM + ACCESS_BYTES - 1) / ACCESS_BYTES * ACCESS_BYTES)

/* The cells that SPAN sums need of a staged row, from column `col` of the tile on. */
FERRY_INLINE void load_row(sum_t *values, ferry_local_const_bytes staged, uint32_t row,
                           uint32_t col, stencil_shape p)
{
    ferry_local_const_bytes from = staged + col * ELEM + row * LOCAL_PITCH(p) + HALO_BYTES;
    uint32_t late = late_bits(staged, row, p);
#if ACCESS_BYTES >= 4
    uint32_t words[(SPAN * ELEM + 2 * READ_BYTES + ACCESS_BYTES) / 4];
    FERRY_UNROLL
    for (uint32_t at = 0; at < sizeof words - !MAY_LIE_LATE * ACCESS_BYTES; at += ACCESS_BYTES)
        load_words(words + at / 4, from - READ_BYTES + at, ACCESS_BYTES);
    FERRY_UNROLL
    for (uint32_t w = 0; MAY_LIE_LATE && w < (SPAN * ELEM + 2 * READ_BYTES) / 4; w++)
        words[w] = ferry_funnel_shift(words[w], words[w + 1], late);
    FERRY_UNROLL
    for (uint32_t x = 0; x < REACH; x++)
        values[x] = element_as_sum(words, READ_BYTES / ELEM - NEAR + x);
#else
    /* The mask keeps the accesses aligned in rows that were not staged. */
    from += late / 8 & (4 - ELEM);
    FERRY_UNROLL
    for (uint32_t x = 0; x < REACH; x++)
        values[x] = load_as_sum(from - NEAR * ELEM + x * ELEM);
#endif
}

/* Where a block's cells are. */
typedef struct window {
    ferry_local_const_bytes from; /* the staged rows, or with ACROSS their sums */
    uint32_t top, col;
    FERRY_LOCAL_PTR(const uint16_t) staged_rows; /* for FEW_ROWS */
} window;

FERRY_INLINE uint32_t row_of(window w, uint32_t row)
{
    return FEW_ROWS ? w.staged_rows[w.top + row] : w.top + row;
}

/* Unrolled over its rows, a wide stencil would outgrow the instruction cache; and AMD's compiler
 * would keep 49 weights in registers beside doubles or a row of bytes, and spill. */
#if LOOPS_OVER_ROWS || (defined(FERRY_ARGS_ARE_REGISTERS) && RADIUS_Y == 3 && \
                        WINDOW == STENCIL_DENSE && (SUM_BYTES == 8 || ELEM == 1))
#define UNROLL_IF_SMALL FERRY_NO_UNROLL
#else
#define UNROLL_IF_SMALL FERRY_UNROLL
#endif

FERRY_INLINE void move_layers(sum_t *sums)
{
    FERRY_UNROLL
    for (int32_t at = LAYERS * LAYER - 1; at >= 0; at--)
        sums[at] = at < LAYER ? 0 : sums[at - LAYER];
}

#if ACROSS

/* Neighbouring items take rows below each other. Both pitches are an odd number of chunks, which
 * spreads those over the banks. */
FERRY_INLINE void sum_across(ferry_local_bytes to, ferry_local_const_bytes staged, uint32_t rows,
                             uint32_t cols, weights_t weights, stencil_shape p)
{
    FERRY_NO_UNROLL
    for (uint32_t at = RANK; at < (cols + ACROSS - 1) / ACROSS * rows; at += ITEMS) {
        uint32_t span = small_quotient(at, rows), row = at - span * rows;
        sum_t values[REACH], line[ACROSS] = {0};
        uint32_t words[ACROSS * SUM_BYTES / 4];
        load_row(values, staged, row, span * ACROSS, p);
        add_taps(line, values, weights, 0);
        FERRY_UNROLL
        for (uint32_t x = 0; x < ACROSS; x++)
            set_bits(words, x, SUM_BYTES, SUM_TO_BITS(line[x]));
        store_words(to + (row * (p.across_pitch / 16 * 16) + span * (uint32_t)sizeof words), words,
                    sizeof words);
    }
}

#endif

#if IS_SEPARABLE

/* A block's sums along a row. */
FERRY_INLINE void find_line(sum_t *line, window w, uint32_t row, weights_t weights, stencil_shape p)
{
#if ACROSS
    uint32_t words[WIDTH * SUM_BYTES / 4];
    load_words(words, w.from + w.col * SUM_BYTES + (w.top + row) * (p.across_pitch / 16 * 16),
               sizeof words);
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++)
        line[x] = SUM_FROM_BITS(get_bits(words, x, SUM_BYTES));
#else
    sum_t values[REACH];
    load_row(values, w.from, row_of(w, row), w.col, p);
    add_taps(line, values, weights, 0);
#endif
}

/* The weights are those along the row, then those across planes, then those across rows. */
FERRY_INLINE void add_step(sum_t *sums, window w, weights_t weights, stencil_shape p)
{
    sum_t layer[LAYER] = {0};
    UNROLL_IF_SMALL
    for (uint32_t row = 0; row < LAYER_ROWS + ROW_TAPS - 1; row++) {
        sum_t line[WIDTH] = {0};
        find_line(GOES_DOWN ? layer : line, w, row, weights, p);
        FERRY_UNROLL
        for (uint32_t y = 0; y < LAYER_ROWS; y++)
            if (!GOES_DOWN && row - y < ROW_TAPS)
                add_tap(layer + y * WIDTH, line, weight_at(weights, TAPS_X + TAPS_Z + row - y),
                        WIDTH);
    }
    move_layers(sums);
    FERRY_UNROLL
    for (int32_t m = LAYERS - 1; LAYERS > 1 && m >= 0; m--)
        add_tap(sums + m * LAYER, layer, weight_at(weights, TAPS_X + GOES_DOWN * TAPS_Z + m),
                LAYER);
    FERRY_UNROLL
    for (uint32_t at = 0; LAYERS == 1 && at < LAYER; at++)
        sums[at] = layer[at];
}

#else

/* Row `y` of layer `m` takes the staged row `row`, if that reaches it. */
FERRY_INLINE void add_row(sum_t *sums, const sum_t *values, weights_t weights, int32_t m,
                          uint32_t row, uint32_t y)
{
    if (y < LAYER_ROWS && row - y < ROW_TAPS)
        add_taps(sums + m * LAYER + y * WIDTH, values, weights, m * ROW_TAPS + row - y);
}

#if LAYER_ROWS > 4
#error "add_step has four rows"
#endif

/* Each staged row is read once, and added to every row of the block that it reaches. */
FERRY_INLINE void add_step(sum_t *sums, window w, weights_t weights, stencil_shape p)
{
    sum_t values[REACH];
    move_layers(sums);
    UNROLL_IF_SMALL
    for (uint32_t row = 0; row < LAYER_ROWS + ROW_TAPS - 1; row++) {
        /* In the lowest images, most rows of the halo stand for the same row. */
        if (!FEW_ROWS || row == 0 || row_of(w, row) != row_of(w, row - 1))
            load_row(values, w.from, row_of(w, row), w.col, p);
        FERRY_UNROLL
        for (int32_t m = LAYERS - 1; m >= 0; m--) {
#ifdef FERRY_ARGS_ARE_REGISTERS
            /* Intel's compiler would leave a loop of these rolled, and the sums in memory. */
            add_row(sums, values, weights, m, row, 0);
            add_row(sums, values, weights, m, row, 1);
            add_row(sums, values, weights, m, row, 2);
            add_row(sums, values, weights, m, row, 3);
#else
            FERRY_UNROLL
            for (uint32_t y = 0; y < LAYER_ROWS; y++)
                add_row(sums, values, weights, m, row, y);
#endif
        }
    }
}

#endif

/* A finished row of sums, as dst's elements. */
FERRY_INLINE void pack_row(uint32_t *words, const sum_t *row, weights_t weights)
{
    sum_t scaled[WIDTH] = {0};
    if (WINDOW == STENCIL_SCALED) {
        add_tap(scaled, row, weight_at(weights, TAPS_X), WIDTH);
        row = scaled;
    }
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++) {
#if IS_HALF(DST) && WIDTH > 1
        if (x % 2)
            words[x / 2] = PACKED(DST, sum_as_float(row[x - 1]), sum_as_float(row[x]));
#elif DST_ELEM == 2 && IS_SIGNED(DST) && WIDTH > 1
        if (x % 2)
            words[x / 2] = ferry_round_i16x2(sum_as_float(row[x - 1]), sum_as_float(row[x]));
#elif DST_ELEM == 1 && !IS_SIGNED(DST) && WIDTH >= 4
        if (x % 4 == 0)
            words[x / 4] = ferry_round_u8x4(sum_as_float(row[x]), sum_as_float(row[x + 1]),
                                            sum_as_float(row[x + 2]), sum_as_float(row[x + 3]));
#else
        set_bits(words, x, DST_ELEM, sum_as_bits(row[x]));
#endif
    }
}

/* `words` gets the ROW_WORDS of each of the block's rows. */
FERRY_INLINE void sum_block(uint32_t *words, sum_t *sums, window w, weights_t weights,
                            stencil_shape p)
{
    /* Intel's compiler leaves a large loop rolled, and what that indexes in memory. */
    if (!GOES_DOWN)
        add_step(sums, w, weights, p);
    FERRY_UNROLL
    for (uint32_t y = 0; y < HEIGHT; y++, w.top++) {
        if (GOES_DOWN)
            add_step(sums, w, weights, p);
        pack_row(words + y * ROW_WORDS, sums + (LAYERS - 1) * LAYER + y % LAYER_ROWS * WIDTH,
                 weights);
    }
}

#endif
