/* Staging the rows of a tile with the halo beside them, so that each block's elements are aligned.
 * All of it is fetches: whole chunks if the image allows, and else words. A row of small elements
 * then lies up to 3 bytes late, and a byte after the rows says by how many bits.
 *
 * The borders are resolved once, into tables. Zeros, and the cells beyond the image's sides, are
 * filled in when the rows have landed. */
#ifndef FERRY_KERNELS_CORRELATE_STAGE_H
#define FERRY_KERNELS_CORRELATE_STAGE_H

#include "tile.h"

#define NEAR (RADIUS_X * CHANNELS) /* the cells that are needed on each side */
#define HALO_BYTES STENCIL_HALO_BYTES(ELEM, NEAR)
#define MAY_LIE_LATE (ELEM < 4)

/* The pitch is whole chunks already, and this tells the compiler. */
#define LOCAL_PITCH(p) ((p).local_pitch / 16 * 16)

/* An item fetches so many words of a row, each this far after the one before. */
#define ITEM_WORDS 5
#define WORD_STEP 128

typedef struct staging {
    /* Each row that the group reads, in its first plane, and the offset of each plane from src's
     * first. Rows of zeros are read from the first row, and a plane of zeros has -1. */
    FERRY_LOCAL_PTR(ferry_global_const_bytes) rows;
    FERRY_LOCAL_PTR(int64_t) planes;
    /* The column that each one beyond the sides stands for. Negative ones count from the end. */
    FERRY_LOCAL_PTR(int16_t) sides;
    int64_t start;         /* in an image's row, of a staged row's first byte */
    uint32_t first, end;   /* the bytes of a staged row that the image has and the tile needs */
    uint32_t above, below; /* the rows outside these are zeros */
    uint32_t side_cols;
    bool in_chunks;
    /* The items lie over so many columns of fetches, and each keeps its own all the way down. */
    uint32_t cols, own_col, own_row, row_step;
} staging;

#define SIDE_OF_ZEROS INT16_MIN

/* The tables are readable after the next barrier. */
FERRY_INLINE staging plan_staging(ferry_local_bytes tables, ferry_global_const_bytes image, tile t, int64_t top, uint32_t rows,
                                  int64_t front, uint32_t planes, stencil_shape p)
{
    staging s;
    s.rows = (FERRY_LOCAL_PTR(ferry_global_const_bytes))tables;
    s.planes = (FERRY_LOCAL_PTR(int64_t))tables + rows;
    s.sides = (FERRY_LOCAL_PTR(int16_t))(s.planes + planes);
    FERRY_NO_UNROLL
    for (uint32_t at = RANK; at < rows + planes; at += ITEMS) {
        bool is_row = RADIUS_Z == 0 || at < rows;
        int64_t index = ferry_border_index(is_row ? top + at : front + (at - rows),
                                           (int64_t)(is_row ? p.rows : p.planes), p.border);
        if (is_row)
            s.rows[at] = image + (uint64_t)ferry_max(index, (int64_t)0) * p.src_pitch;
        else
            s.planes[at - rows] = index < 0 ? -1 : index * (int64_t)p.src_plane_pitch;
    }
    bool has_zeros = p.border == FERRY_BORDER_ZERO;
    s.above = has_zeros && top < 0 ? (uint32_t)-top : 0;
    s.below = has_zeros ? (uint32_t)ferry_min((int64_t)p.rows - top, (int64_t)rows) : rows;

    uint32_t before = NEAR - (uint32_t)ferry_min(t.left, NEAR);
    uint32_t inside = (uint32_t)ferry_min(p.cols - t.left, t.cols + NEAR);
    s.side_cols = before + t.cols + NEAR - inside;
    FERRY_NO_UNROLL
    for (uint32_t col = ITEMS - 1 - RANK; NEAR > 0 && col < s.side_cols; col += ITEMS) {
        int64_t x = (col < before ? 0 : (int64_t)p.cols) + (int32_t)(col - before);
        x = ferry_border_element(x, (int64_t)p.pixels, CHANNELS, p.border);
        s.sides[col] = (int16_t)(x < 0 ? SIDE_OF_ZEROS : x <= INT16_MAX / 2 ? x : x - (int64_t)p.cols);
    }

    s.start = (int64_t)(t.left * ELEM) - HALO_BYTES;
    s.first = HALO_BYTES - (NEAR - before) * ELEM;
    s.end = HALO_BYTES + inside * ELEM;
    s.in_chunks = p.has_whole_chunks && s.start + (s.end + 15) / 16 * 16 <= (int64_t)p.cols * ELEM;
    uint32_t last = s.end + 3 * MAY_LIE_LATE - 1 - s.first / 4 * 4;
    s.cols = s.in_chunks ? (s.end + 15) / 16 - s.first / 16
                         : (last / (ITEM_WORDS * WORD_STEP) + 1) * (WORD_STEP / 4);
    uint32_t sharing = ferry_min(s.cols, ITEMS);
    s.own_row = small_quotient(RANK, sharing);
    s.row_step = small_quotient(ITEMS, sharing);
    s.own_col = s.own_row < s.row_step ? RANK - s.own_row * sharing : s.cols;
    return s;
}

/* What a step stages: `rows` of the table's, from `top` on. */
typedef struct band {
    int64_t plane;
    uint32_t top, rows;
    bool is_zero;
} band;

FERRY_INLINE void fetch_chunks(ferry_local_bytes staged, band b, uint32_t at, staging s,
                               stencil_shape p)
{
    FERRY_NO_UNROLL
    for (uint32_t row = s.own_row; row < b.rows; row += s.row_step)
        ferry_fetch16_wide(staged + at + row * LOCAL_PITCH(p),
                           (s.rows + b.top)[row] + (b.plane + s.start + at));
}

/* Fetches that have no test between them share an address. */
FERRY_INLINE void fetch_words(ferry_local_bytes staged, band b, uint32_t at, staging s,
                              stencil_shape p)
{
    FERRY_NO_UNROLL
    for (uint32_t row = s.own_row; row < b.rows; row += s.row_step) {
        ferry_local_bytes to = staged + at + row * LOCAL_PITCH(p);
        ferry_global_const_bytes from = (s.rows + b.top)[row] + (b.plane + s.start + at);
        uint32_t late = MAY_LIE_LATE ? ferry_skew(from, 4) : 0;
        int32_t bytes = (int32_t)(s.end - at + late);
        from -= late;
        if (bytes > (ITEM_WORDS - 2) * WORD_STEP) {
            FERRY_UNROLL
            for (int32_t next = 0; next < ITEM_WORDS * WORD_STEP; next += WORD_STEP)
                if (next < (ITEM_WORDS - 1) * WORD_STEP || next < bytes)
                    ferry_fetch4(to + next, from + next);
        } else {
            FERRY_UNROLL
            for (int32_t next = 0; next < (ITEM_WORDS - 2) * WORD_STEP; next += WORD_STEP)
                if (next < bytes)
                    ferry_fetch4(to + next, from + next);
        }
    }
}

FERRY_INLINE void fetch_band(ferry_local_bytes staged, band b, staging s, stencil_shape p)
{
    FERRY_NO_UNROLL
    for (uint32_t col = s.own_col; col < s.cols; col += ITEMS) {
        uint32_t spans = col / (WORD_STEP / 4);
        if (s.in_chunks)
            fetch_chunks(staged, b, 16 * (s.first / 16 + col), s, p);
        else
            fetch_words(staged, b, 4 * (s.first / 4 + col) + spans * (ITEM_WORDS - 1) * WORD_STEP, s, p);
    }
    FERRY_NO_UNROLL
    for (uint32_t row = RANK; MAY_LIE_LATE && row < b.rows; row += ITEMS)
        staged[p.lateness_offset + row] = (uint8_t)(8 * ferry_skew(s.rows[b.top + row] + b.plane, 4));
}

FERRY_INLINE uint32_t late_bits(ferry_local_const_bytes staged, uint32_t row, stencil_shape p)
{
    return MAY_LIE_LATE ? (staged + p.lateness_offset)[row] : 0;
}

/* A column comes from the tile itself, if that has it. */
FERRY_INLINE void fill_side(ferry_local_bytes staged, band b, uint32_t row, uint32_t col, staging s,
                            stencil_shape p)
{
    ferry_local_bytes to = staged + (row * LOCAL_PITCH(p) + late_bits(staged, row, p) / 8);
    int32_t side = s.sides[col];
    int64_t x = (side + (side < 0 ? (int64_t)p.cols : 0)) * ELEM;
    elem_t value = 0;
    if (side != SIDE_OF_ZEROS && (uint64_t)(x - s.start - s.first) < s.end - s.first)
        value = ferry_load_local(elem_t, to + (uint32_t)(x - s.start));
    else if (side != SIDE_OF_ZEROS)
        value = ferry_load(elem_t, s.rows[b.top + row] + b.plane + x);
    uint32_t at = HALO_BYTES + (col - NEAR) * ELEM;
    ferry_store_local(elem_t, to + (at < s.first ? at : at + s.end - s.first), value);
}

/* It ends with a barrier. */
FERRY_INLINE void await_band(ferry_local_bytes staged, band b, staging s, stencil_shape p)
{
    ferry_fetch_wait();
    ferry_barrier();
    if (s.side_cols > 0 || p.border == FERRY_BORDER_ZERO) {
        uint32_t above = ferry_clamp(s.above, b.top, b.top + b.rows) - b.top;
        uint32_t below = b.is_zero ? above : ferry_clamp(s.below, b.top, b.top + b.rows) - b.top;
        uint32_t gap = (below - above) * LOCAL_PITCH(p);
        FERRY_NO_UNROLL
        for (uint32_t at = 16 * RANK; at + gap < b.rows * LOCAL_PITCH(p); at += 16 * ITEMS)
            ferry_store_local(ferry_u32x4, staged + (at < above * LOCAL_PITCH(p) ? at : at + gap),
                              ferry_make_u32x4(0, 0, 0, 0));
        FERRY_NO_UNROLL
        for (uint32_t at = RANK; NEAR > 0 && at < (below - above) * s.side_cols; at += ITEMS) {
            uint32_t row = small_quotient(at, s.side_cols);
            fill_side(staged, b, above + row, at - row * s.side_cols, s, p);
        }
    }
    ferry_barrier();
}

#endif
