/* Staging a tile of an image with the cells around it, under the rules of <ferry/device/stage.h>.
 *
 *   ferry_stage_halo(local, local_pitch, image, pitch, rows, cols, top, left, tile_rows, tile_cols,
 *                    border)
 *
 * `image` is a typed pointer to rows x cols elements, and pitches are in bytes. The tile, halo
 * included, is tile_rows x tile_cols elements from (top, left). These are signed, and the tile may
 * reach any distance outside the image, where `border` says what it holds: FERRY_BORDER_ZERO,
 * _CLAMP, _WRAP, _REFLECT or _MIRROR. No byte outside the image's rows is read. It begins and ends
 * with a barrier, and is fastest when `local`, local_pitch and the tile's row are multiples of 16
 * bytes.
 *
 *   ferry_stage_halo_3d(local, local_pitch, local_plane_pitch, volume, pitch, plane_pitch, planes,
 *                       rows, cols, front, top, left, tile_planes, tile_rows, tile_cols, border)
 *
 * This stages tile_planes such tiles of a volume, from plane `front` on, under the same border.
 *
 *   ferry_fetch_halo(local, local_pitch, image, pitch, rows, cols, channels, top, left, tile_rows,
 *                    tile_cols, border)
 *
 * This is the first with no barrier, for a double buffer: the tile is there after
 * ferry_fetch_wait() and a barrier. A row of the image is `cols` pixels of `channels` elements, and
 * the border repeats whole pixels; `left` and tile_cols count elements.
 *
 *   ferry_border_index(index, size, border)   the index that it stands for, or -1 for a zero
 *   ferry_border_element(index, pixels, channels, border)   the same in a row of pixels */
#ifndef FERRY_DEVICE_HALO_H
#define FERRY_DEVICE_HALO_H

#define ferry_stage_halo(to, to_pitch, image, pitch, rows, cols, top, left, tile_rows, tile_cols, \
                         border)                                                                  \
    ferry_stage_halo_bytes((ferry_local_bytes)(to), (uint32_t)(to_pitch),                         \
                           (ferry_global_const_bytes)(image), (uint64_t)(pitch),                  \
                           (uint32_t)sizeof(*(image)), (int64_t)(rows), (int64_t)(cols),          \
                           (int64_t)(top), (int64_t)(left), (uint32_t)(tile_rows),                \
                           (uint32_t)(tile_cols), (uint32_t)(border))

#define ferry_stage_halo_3d(to, to_pitch, to_plane_pitch, volume, pitch, plane_pitch, planes, \
                            rows, cols, front, top, left, tile_planes, tile_rows, tile_cols,  \
                            border)                                                           \
    ferry_stage_halo_planes(                                                                  \
        (ferry_local_bytes)(to), (uint32_t)(to_pitch), (uint32_t)(to_plane_pitch),            \
        (ferry_global_const_bytes)(volume), (uint64_t)(pitch), (uint64_t)(plane_pitch),       \
        (uint32_t)sizeof(*(volume)), (int64_t)(planes), (int64_t)(rows), (int64_t)(cols),     \
        (int64_t)(front), (int64_t)(top), (int64_t)(left), (uint32_t)(tile_planes),           \
        (uint32_t)(tile_rows), (uint32_t)(tile_cols), (uint32_t)(border))

#define ferry_fetch_halo(to, to_pitch, image, pitch, rows, cols, channels, top, left, tile_rows, \
                         tile_cols, border)                                                      \
    ferry_fetch_halo_bytes((ferry_local_bytes)(to), (uint32_t)(to_pitch),                        \
                           (ferry_global_const_bytes)(image), (uint64_t)(pitch),                 \
                           (uint32_t)sizeof(*(image)), (int64_t)(rows), (int64_t)(cols),         \
                           (uint32_t)(channels), (int64_t)(top), (int64_t)(left),                \
                           (uint32_t)(tile_rows), (uint32_t)(tile_cols), (uint32_t)(border))

FERRY_INLINE int64_t ferry_border_index(int64_t index, int64_t size, uint32_t border)
{
    if ((uint64_t)index < (uint64_t)size)
        return index;
    if (border == FERRY_BORDER_ZERO || size == 0)
        return -1;
    if (border == FERRY_BORDER_CLAMP || size == 1)
        return index < 0 ? 0 : size - 1;
    int64_t period =
        border == FERRY_BORDER_WRAP ? size : 2 * (size - (border == FERRY_BORDER_MIRROR));
    /* A 64-bit division is slow, and one step is nearly always enough. */
    index += index < 0 ? period : index >= period ? -period : 0;
    if ((uint64_t)index >= (uint64_t)period) {
        index %= period;
        index += index < 0 ? period : 0;
    }
    return index < size ? index : period - index - (border == FERRY_BORDER_REFLECT);
}

FERRY_INLINE int64_t ferry_border_element(int64_t index, int64_t pixels, uint32_t channels,
                                          uint32_t border)
{
    if (channels == 1)
        return ferry_border_index(index, pixels, border);
    int64_t pixel = (index < 0 ? index + 1 - channels : index) / channels;
    int64_t found = ferry_border_index(pixel, pixels, border);
    return found < 0 ? -1 : index + (found - pixel) * channels;
}

#define FERRY_HALO_BATCH 3

/* Item `index` of `count` does its share of a row of that many aligned chunks, from an address that
 * is aligned to a word. */
FERRY_INLINE void ferry_fetch_word_share(ferry_local_bytes to, ferry_global_const_bytes from,
                                         uint32_t index, uint32_t count)
{
#ifdef FERRY_HAS_ASYNC_FETCH
    /* Neighbouring items take neighbouring words, which lie in different banks. */
    to += 4 * index;
    from += 4 * index;
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++, to += 4 * count, from += 4 * count)
        ferry_fetch4(to, from);
#else
    (void)count;
    ferry_store_local(ferry_u32x4, to + 16 * index, ferry_load16_unaligned(from + 16 * index));
#endif
}

/* The same from an address with 3 readable bytes on each side. */
FERRY_INLINE void ferry_fetch_row_share(ferry_local_bytes to, ferry_global_const_bytes from,
                                        uint32_t index, uint32_t count)
{
    if (ferry_skew(from, 16) == 0)
        ferry_fetch16_wide(to + 16 * index, from + 16 * index);
    else if (ferry_skew(from, 4) == 0)
        ferry_fetch_word_share(to, from, index, count);
    else
        ferry_store_local(ferry_u32x4, to + 16 * index, ferry_load16_unaligned(from + 16 * index));
}

/* One element, or zeros for NULL. `in_words` says that both ends and the size allow whole words. */
FERRY_INLINE void ferry_fetch_element(ferry_local_bytes to, ferry_global_const_bytes from,
                                      uint32_t bytes, bool in_words)
{
    if (in_words) {
        for (uint32_t at = 0; at < bytes; at += 4)
            if (from)
                ferry_fetch4(to + at, from + at);
            else
                ferry_store_local(uint32_t, to + at, 0);
    } else {
        for (uint32_t at = 0; at < bytes; at++)
            to[at] = from ? from[at] : (uint8_t)0;
    }
}

/* Rows of such chunks that cannot be fetched: each item has several in flight in registers. */
FERRY_INLINE void ferry_get_unaligned_rows(ferry_local_bytes to, uint32_t to_pitch,
                                           ferry_global_const_bytes from, uint64_t pitch,
                                           uint32_t rows, uint32_t chunks)
{
    FERRY_NO_UNROLL
    for (ferry_cell cell = ferry_first_cell(chunks); cell.row < rows;) {
        ferry_u32x4 loaded[FERRY_HALO_BATCH];
        uint32_t places[FERRY_HALO_BATCH];
        FERRY_UNROLL
        for (uint32_t i = 0; i < FERRY_HALO_BATCH; i++) {
            /* Past the end it loads the last row again, since a branch would keep the loads apart.
             */
            loaded[i] = ferry_load16_unaligned(from + ferry_min(cell.row, rows - 1) * pitch +
                                               16 * cell.col);
            places[i] = cell.row * to_pitch + 16 * cell.col;
            ferry_next_cell(&cell);
        }
        FERRY_UNROLL
        for (uint32_t i = 0; i < FERRY_HALO_BATCH; i++)
            if (places[i] < rows * to_pitch)
                ferry_store_local(ferry_u32x4, to + places[i], loaded[i]);
    }
}

/* Rows of whole chunks that all lie inside the image. */
FERRY_INLINE void ferry_fetch_inner_rows(ferry_local_bytes to, uint32_t to_pitch,
                                         ferry_global_const_bytes from, uint64_t pitch,
                                         uint32_t rows, uint32_t chunks, bool in_words)
{
    if ((ferry_skew(from, 16) | (uint32_t)pitch) % 16 == 0) {
        FERRY_EACH_CELL (cell, rows, chunks)
            ferry_fetch16_wide(to + (cell.row * to_pitch + 16 * cell.col),
                               from + cell.row * pitch + 16 * cell.col);
    } else if (in_words) {
        FERRY_EACH_CELL (cell, rows, chunks)
            ferry_fetch_word_share(to + cell.row * to_pitch, from + cell.row * pitch, cell.col,
                                   cell.cols);
    } else {
        ferry_get_unaligned_rows(to, to_pitch, from, pitch, rows, chunks);
    }
}

FERRY_INLINE void ferry_fetch_halo_bytes(ferry_local_bytes to, uint32_t to_pitch,
                                         ferry_global_const_bytes image, uint64_t pitch,
                                         uint32_t elem, int64_t rows, int64_t cols,
                                         uint32_t channels, int64_t top, int64_t left,
                                         uint32_t tile_rows, uint32_t tile_cols, uint32_t border)
{
    /* Each row of the tile has whole chunks from byte `lead` on. Those in [first, end) lie inside
     * the image's columns, with room to be read in whole words. The other cells go one by one. */
    uint32_t lead = (0 - ferry_skew_local(to, 16)) & 15, row_bytes = tile_cols * elem;
    uint32_t image_skews = ferry_skew(image, 4) | (uint32_t)pitch;
    bool in_words = (lead | to_pitch | image_skews | elem) % 4 == 0;
    int64_t start = left * elem + lead, margin = (image_skews | (uint32_t)start) % 4 == 0 ? 0 : 3;
    int64_t before = (margin - start + 15) >> 4,
            upto = (cols * channels * elem - margin - start) >> 4;
    uint32_t chunks = row_bytes < lead ? 0 : (row_bytes - lead) / 16;
    if (to_pitch % 16 != 0 || 16 % elem != 0 || lead % elem != 0)
        chunks = 0;
    uint32_t first = (uint32_t)ferry_clamp(before, 0, (int64_t)chunks);
    uint32_t end = (uint32_t)ferry_clamp(upto, (int64_t)first, (int64_t)chunks);

    ferry_local_bytes inner = to + lead + 16 * first;
    ferry_global_const_bytes from = image + start + 16 * first;
    /* Rows [above, below) lie inside the image. */
    uint32_t above = (uint32_t)ferry_clamp(-top, 0, (int64_t)tile_rows);
    uint32_t below = (uint32_t)ferry_clamp(rows - top, (int64_t)above, (int64_t)tile_rows);
    ferry_fetch_inner_rows(inner + above * to_pitch, to_pitch,
                           from + (top + above) * (int64_t)pitch, pitch, below - above, end - first,
                           margin == 0);
    if (below - above < tile_rows) {
        FERRY_EACH_CELL (cell, tile_rows - (below - above), end - first) {
            uint32_t row = cell.row < above ? cell.row : cell.row + (below - above);
            int64_t y = ferry_border_index(top + row, rows, border);
            if (y < 0)
                ferry_store_local(ferry_u32x4, inner + (row * to_pitch + 16 * cell.col),
                                  ferry_make_u32x4(0, 0, 0, 0));
            else
                ferry_fetch_row_share(inner + row * to_pitch, from + y * pitch, cell.col,
                                      cell.cols);
        }
    }
    uint32_t skip_from = (lead + 16 * first) / elem, skipped = 16 * (end - first) / elem;
    if (skipped < tile_cols) {
        FERRY_EACH_CELL (cell, tile_rows, tile_cols - skipped) {
            uint32_t col = cell.col < skip_from ? cell.col : cell.col + skipped;
            int64_t y = ferry_border_index(top + cell.row, rows, border);
            int64_t x = ferry_border_element(left + col, cols, channels, border);
            ferry_fetch_element(to + (cell.row * to_pitch + col * elem),
                                (x | y) < 0 ? (ferry_global_const_bytes)0
                                            : image + y * pitch + x * elem,
                                elem, in_words);
        }
    }
}

FERRY_INLINE void ferry_stage_halo_bytes(ferry_local_bytes to, uint32_t to_pitch,
                                         ferry_global_const_bytes image, uint64_t pitch,
                                         uint32_t elem, int64_t rows, int64_t cols, int64_t top,
                                         int64_t left, uint32_t tile_rows, uint32_t tile_cols,
                                         uint32_t border)
{
    ferry_barrier();
    ferry_fetch_halo_bytes(to, to_pitch, image, pitch, elem, rows, cols, 1, top, left, tile_rows,
                           tile_cols, border);
    ferry_fetch_wait();
    ferry_barrier();
}

FERRY_INLINE void ferry_stage_halo_planes(ferry_local_bytes to, uint32_t to_pitch,
                                          uint32_t to_plane_pitch, ferry_global_const_bytes volume,
                                          uint64_t pitch, uint64_t plane_pitch, uint32_t elem,
                                          int64_t planes, int64_t rows, int64_t cols, int64_t front,
                                          int64_t top, int64_t left, uint32_t tile_planes,
                                          uint32_t tile_rows, uint32_t tile_cols, uint32_t border)
{
    ferry_barrier();
    FERRY_NO_UNROLL
    for (uint32_t plane = 0; plane < tile_planes; plane++) {
        /* A plane of zeros is an image of no rows. */
        int64_t z = ferry_border_index(front + plane, planes, border);
        ferry_fetch_halo_bytes(to + plane * to_plane_pitch, to_pitch,
                               volume + (z < 0 ? 0 : z) * plane_pitch, pitch, elem,
                               z < 0 ? 0 : rows, cols, 1, top, left, tile_rows, tile_cols, border);
    }
    ferry_fetch_wait();
    ferry_barrier();
}

#endif
