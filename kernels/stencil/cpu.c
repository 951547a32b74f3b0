/* A stencil of RADIUS on TYPE. A group stages its tile and halo as sums, with the border applied.
 * The sums then run over the tile as over one long row, which vectorises at any width; those that
 * fall in the halo are dropped. */
#include "sums.h"

/* Weights stay in registers for one pass over the sums. */
#define PASS_ROWS (RADIUS == 1 ? TAPS : 1)
/* Fewer columns than this are walked downwards, since a row would not fill a vector. */
#define FEW_COLS 16
#define NOWHERE (-1)

typedef FERRY_LOCAL_PTR(sum_t) sums_ptr;

/* The row or column that the border rule reads for `at`. */
FERRY_INLINE int64_t source_of(int64_t at, int64_t size, uint32_t border)
{
    if (at >= 0 && at < size)
        return at;
    if (border == FERRY_BORDER_ZERO)
        return NOWHERE;
    return border == FERRY_BORDER_CLAMP ? ferry_clamp(at, 0, size - 1)
                                        : (at + RADIUS * size) % size;
}

/* Stages `width` columns from `left` on, of rows that are all in the image. */
FERRY_INLINE void stage_rows(sums_ptr to, ferry_global_const_bytes from, int64_t rows, int64_t left,
                             int64_t width, cpu_stencil_params p)
{
    int64_t first = ferry_max(-left, 0), end = ferry_min(width, (int64_t)p.cols - left);
    if (end - first < FEW_COLS)
        first = end = width;
    for (int64_t y = 0; first < end && y < rows; y++)
        FERRY_WIDE_LOOP
    for (int64_t x = first; x < end; x++)
        to[y * width + x] =
            WIDENED(TYPE, ferry_load(elem_t, from + y * p.src_pitch + (left + x) * ELEM));
    for (int64_t x = first ? 0 : end; x < width; x = x + 1 == first ? end : x + 1) {
        int64_t col = source_of(left + x, p.cols, p.border);
        FERRY_PLAIN_LOOP
        for (int64_t y = 0; y < rows; y++)
            to[y * width + x] =
                col == NOWHERE
                    ? 0
                    : WIDENED(TYPE, ferry_load(elem_t, from + y * p.src_pitch + col * ELEM));
    }
}

FERRY_INLINE void stage_tile(sums_ptr to, ferry_global_const_bytes src, int64_t top, int64_t height,
                             int64_t left, int64_t width, cpu_stencil_params p)
{
    for (int64_t y = 0, run; y < height; y += run) {
        int64_t row = source_of(top + y, p.rows, p.border);
        run = row == top + y && row >= 0 ? ferry_min(height - y, (int64_t)p.rows - row) : 1;
        if (row != NOWHERE)
            stage_rows(to + y * width, src + row * p.src_pitch, run, left, width, p);
        else
            for (int64_t x = 0; x < width; x++)
                to[y * width + x] = 0;
    }
}

FERRY_INLINE void add_pass(sums_ptr sums, sums_ptr from, int64_t width, int64_t step, int64_t count,
                           const sum_t *weights, bool is_first)
{
    FERRY_WIDE_LOOP
    for (int64_t at = 0; at < count; at++) {
        sum_t sum = is_first ? 0 : sums[at];
        FERRY_UNROLL
        for (int32_t tap = 0; tap < PASS_ROWS * TAPS; tap++)
            sum = fma(weights[tap], from[at + tap / TAPS * width + tap % TAPS * step], sum);
        sums[at] = sum;
    }
}

FERRY_INLINE void write_rows(ferry_global_bytes to, uint64_t pitch, sums_ptr sums, int64_t rows,
                             int64_t cols)
{
    int64_t width = cols + 2 * RADIUS;
    for (int64_t y = 0; cols >= FEW_COLS && y < rows; y++)
        FERRY_WIDE_LOOP
    for (int64_t x = 0; x < cols; x++)
        ferry_store(elem_t, to + y * pitch + x * ELEM, sum_as_element(sums[y * width + x]));
    for (int64_t x = 0; cols < FEW_COLS && x < cols; x++) {
        FERRY_PLAIN_LOOP
        for (int64_t y = 0; y < rows; y++)
            ferry_store(elem_t, to + y * pitch + x * ELEM, sum_as_element(sums[y * width + x]));
    }
}

FERRY_KERNEL void ferry_stencil_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(weights),
                                    cpu_stencil_params p, ferry_local_arg space)
{
    sum_t weights[TAPS * TAPS];
    for (uint32_t i = 0; i < TAPS * TAPS; i++) {
#if RADIUS > STENCIL_SMALL_RADIUS
        weights[i] = ferry_load(sum_t, RANGE(weights) + i * sizeof(sum_t));
#elif ELEM == 8
        weights[i] = ferry_bits_f64(p.weights[i]);
#else
        weights[i] = ferry_bits_f32(p.weights[i / 2] >> i % 2 * 32);
#endif
    }
    uint64_t across = (p.cols + p.tile_cols - 1) / p.tile_cols;
    int64_t top = (uint64_t)GROUP / across * p.tile_rows;
    int64_t left = (uint64_t)GROUP % across * p.tile_cols;
    int64_t rows = ferry_min(p.tile_rows, p.rows - top),
            cols = ferry_min(p.tile_cols, p.cols - left);
    int64_t width = cols + 2 * RADIUS;
    sums_ptr sums = ferry_local_ptr(sum_t, space);
    sums_ptr tile = sums + p.band_rows * width;

    /* Each band stages only the rows that it is the first to need, while they are wanted in cache.
     */
    for (int64_t y = 0, staged = 0; y < rows; y += p.band_rows) {
        int64_t band = ferry_min(p.band_rows, rows - y), needed = y + band + 2 * RADIUS;
        stage_tile(tile + staged * width, RANGE(src), top - RADIUS + staged, needed - staged,
                   left - RADIUS, width, p);
        staged = needed;
        int64_t count = band * width - 2 * RADIUS;
        add_pass(sums, tile + y * width, width, p.tap_step, count, weights, true);
        FERRY_PLAIN_LOOP
        for (int64_t j = PASS_ROWS; j < TAPS; j += PASS_ROWS)
            add_pass(sums, tile + (y + j) * width, width, p.tap_step, count, weights + j * TAPS,
                     false);
        write_rows(RANGE(dst) + (top + y) * p.dst_pitch + left * ELEM, p.dst_pitch, sums, band,
                   cols);
    }
}
