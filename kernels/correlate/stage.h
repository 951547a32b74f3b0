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
    ferry_global_const_bytes top_row; /* in place of the table, if no row lies beyond the image */
    /* A row's body is the whole chunks from the tile's first column on. The items lie over those,
     * and each keeps its own all the way down. On both sides of it is its rim, in pieces of
     * 2^rim_bits bytes: chunks if the image has them whole, and else words. */
    uint32_t chunks, own_chunk, own_row, row_step, rim_pieces, rim_bits;
} staging;

#define SIDE_OF_ZEROS INT16_MIN

/* The tables are readable after the next barrier. */
FERRY_INLINE staging plan_staging(ferry_local_bytes tables, ferry_global_const_bytes image, tile t,
                                  int64_t top, uint32_t rows, int64_t front, uint32_t planes,
                                  stencil_shape p)
{
    staging s;
    s.rows = (FERRY_LOCAL_PTR(ferry_global_const_bytes))tables;
    s.planes = (FERRY_LOCAL_PTR(int64_t))tables + rows;
    s.sides = (FERRY_LOCAL_PTR(int16_t))(s.planes + planes);
    bool is_inside = top >= 0 && (uint64_t)top + rows <= p.rows;
    s.top_row = is_inside ? image + (uint64_t)top * p.src_pitch : 0;
    FERRY_NO_UNROLL
    for (uint32_t at = RANK + (is_inside ? rows : 0); at < rows + planes; at += ITEMS) {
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
        s.sides[col] = (int16_t)(x < 0                ? SIDE_OF_ZEROS
                                 : x <= INT16_MAX / 2 ? x
                                                      : x - (int64_t)p.cols);
    }

    s.start = (int64_t)(t.left * ELEM) - HALO_BYTES;
    s.first = HALO_BYTES - (NEAR - before) * ELEM;
    s.end = HALO_BYTES + inside * ELEM;
    s.chunks = ferry_min(inside, p.tile_cols) * ELEM / 16;
    bool has_chunks =
        p.has_whole_chunks && (inside * ELEM + 15) / 16 * 16 <= (p.cols - t.left) * ELEM;
    s.rim_bits = has_chunks ? 4 : 2;
    s.rim_pieces = has_chunks ? (s.end + 15) / 16 - s.first / 16 - s.chunks
                              : (s.end + 3 * MAY_LIE_LATE + 3) / 4 - s.first / 4 - 4 * s.chunks;
    uint32_t sharing = ferry_clamp(s.chunks, 1U, ITEMS);
    s.own_row = small_quotient(RANK, sharing);
    s.row_step = small_quotient(ITEMS, sharing);
    s.own_chunk = s.own_row < s.row_step ? RANK - s.own_row * sharing : s.chunks;
    return s;
}

/* What a step stages: `rows` of the table's, from `top` on. */
typedef struct band {
    int64_t plane;
    uint32_t top, rows;
    bool is_zero;
} band;

FERRY_INLINE ferry_global_const_bytes row_in_image(band b, uint32_t row, staging s, stencil_shape p)
{
    return (s.top_row ? s.top_row + (b.top + row) * p.src_pitch : s.rows[b.top + row]) + b.plane;
}

/* The item's column of the body: a chunk, or four words that lie a quarter of the body apart. */
FERRY_INLINE void fetch_column(ferry_local_bytes staged, band b, uint32_t chunk, bool in_chunks,
                               staging s, stencil_shape p)
{
    uint32_t row = s.own_row, at = HALO_BYTES + (in_chunks ? 16 : 4) * chunk;
    uint32_t to_step = s.row_step * LOCAL_PITCH(p);
    uint64_t from_step = s.row_step * p.src_pitch;
    ferry_local_bytes to = staged + (row * LOCAL_PITCH(p) + at);
    ferry_global_const_bytes from = row_in_image(b, row, s, p) + (s.start + at);
    FERRY_NO_UNROLL
    for (; in_chunks && s.top_row && row + 3 * s.row_step < b.rows; row += 4 * s.row_step) {
        FERRY_UNROLL
        for (uint32_t i = 0; i < 4; i++, to += to_step, from += from_step)
            ferry_fetch16_wide(to, from);
    }
    FERRY_NO_UNROLL
    for (; row < b.rows; row += s.row_step, to += to_step, from += from_step) {
        if (!s.top_row)
            from = s.rows[b.top + row] + (b.plane + s.start + at);
        ferry_global_const_bytes word = from - (MAY_LIE_LATE ? ferry_skew(from, 4) : 0);
        if (in_chunks)
            ferry_fetch16_wide(to, from);
        FERRY_UNROLL
        for (uint32_t w = 0; !in_chunks && w < 4; w++, word += 4 * s.chunks)
            ferry_fetch4(to + 4 * s.chunks * w, word);
    }
}

FERRY_INLINE void fetch_band(ferry_local_bytes staged, band b, staging s, stencil_shape p)
{
    FERRY_NO_UNROLL
    for (uint32_t chunk = s.own_chunk; chunk < s.chunks && s.own_row < b.rows; chunk += ITEMS) {
        if (p.has_whole_chunks)
            fetch_column(staged, b, chunk, true, s, p);
        else
            fetch_column(staged, b, chunk, false, s, p);
    }
    FERRY_NO_UNROLL
    for (uint32_t cell = ITEMS - 1 - RANK; cell < b.rows * s.rim_pieces; cell += ITEMS) {
        uint32_t row = small_quotient(cell, s.rim_pieces);
        uint32_t at = ((s.first >> s.rim_bits) + cell - row * s.rim_pieces) << s.rim_bits;
        at += at < HALO_BYTES ? 0 : 16 * s.chunks;
        ferry_global_const_bytes from = row_in_image(b, row, s, p) + (s.start + at);
        uint32_t late = MAY_LIE_LATE ? ferry_skew(from, 4) : 0;
        if (s.rim_bits == 4)
            ferry_fetch16_wide(staged + (row * LOCAL_PITCH(p) + at), from);
        else if (!MAY_LIE_LATE || at < s.end + late)
            ferry_fetch4(staged + (row * LOCAL_PITCH(p) + at), from - late);
    }
    FERRY_NO_UNROLL
    for (uint32_t row = RANK; MAY_LIE_LATE && row < b.rows; row += ITEMS)
        staged[p.lateness_offset + row] = (uint8_t)(8 * ferry_skew(row_in_image(b, row, s, p), 4));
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
        value = ferry_load(elem_t, row_in_image(b, row, s, p) + x);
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
