/* Transposes matrices. A tile is staged as it lies in memory, in aligned chunks. Each item then
 * gathers aligned chunks of dst from it, UNIT bytes at a time, so no shape or offset makes a narrow
 * access to global memory. WHOLE says that a unit is a whole element, and SHAPE is a TRANSPOSE_
 * value. */
#include "tile.h"

#define ELEM (WHOLE ? UNIT : p.elem_bytes)

/* Rows that all have the same skew, or one range. Each item keeps a chunk of them, and moves it on.
 */
FERRY_INLINE void fetch_evenly(tile t, ferry_global_const_bytes from, uint32_t rows,
                               uint32_t row_chunks, transpose_params p)
{
    uint32_t sharing = ferry_min(row_chunks, ITEMS), row = small_quotient(RANK, sharing);
    uint32_t step = small_quotient(ITEMS, sharing), col = RANK - row * sharing;
    uint32_t at = row * p.local_pitch + 16 * col,
             to_step = rows > 1 ? step * p.local_pitch : 16 * ITEMS;
    uint32_t end = row < ferry_min(step, rows) ? (rows - 1) * p.local_pitch + 16 * row_chunks : 0;
    uint64_t from_step = rows > 1 ? step * p.src_pitch : to_step;
    from += row * p.src_pitch + 16 * col - t.origin;
    FERRY_NO_UNROLL
    for (; at < end; at += to_step, from += from_step)
        ferry_fetch16_wide(padded(t, at), from);
}

/* Stages every chunk that holds a byte of the rows, but nothing outside src, which begins at `low`.
 */
FERRY_INLINE void stage_tile(tile t, ferry_global_const_bytes from, uint32_t rows,
                             uint32_t row_bytes, ferry_global_const_bytes low, transpose_params p)
{
    readable bounds = {low, low + p.src_extent};
    if (p.row_chunks == 0) {
        row_bytes += (rows - 1) * p.local_pitch;
        rows = 1;
    }
    bool is_inside = has_whole_chunks(bounds, from, (rows - 1) * p.src_pitch + row_bytes);
    if (is_inside && (p.row_chunks == 0 || (p.local_pitch % 16 == 0 && p.row_chunks <= ITEMS))) {
        fetch_evenly(t, from, rows, (t.origin + row_bytes + 15) / 16, p);
    } else {
        FERRY_EACH_CELL (cell, rows,
                         p.row_chunks ? p.row_chunks : (t.origin + row_bytes + 15) / 16) {
            uint32_t start = t.origin + cell.row * p.local_pitch,
                     at = (start & ~15U) + 16 * cell.col;
            ferry_global_const_bytes chunk = from + cell.row * p.src_pitch + (int32_t)(at - start);
            if (at >= start + row_bytes)
                continue;
            if (is_inside)
                ferry_fetch16_wide(padded(t, at), chunk);
            else
                fetch_readable(padded(t, at), chunk, bounds);
        }
    }
    ferry_fetch_wait();
    ferry_barrier();
}

/* A place in the tile. */
typedef struct cursor {
    uint32_t at, byte, row, col;
} cursor;

/* At byte `offset` of the output that begins with the tile's column `col`. */
FERRY_INLINE cursor seek(tile t, uint32_t col, uint32_t offset, transpose_params p)
{
    cursor c = {t.origin, 0, WHOLE ? offset / UNIT : divide(offset, p.by_elem), col};
    c.byte = offset - c.row * ELEM;
    if (SHAPE != TRANSPOSE_RUNS) {
        c.col = divide(c.row, p.by_rows);
        c.row -= c.col * (uint32_t)p.rows;
    }
    if (SHAPE == TRANSPOSE_MATRICES) {
        uint32_t matrix = divide(c.col, p.by_cols);
        c.col -= matrix * (uint32_t)p.cols;
        c.at += matrix * (uint32_t)p.src_stride;
    }
    c.at += c.row * p.local_pitch + c.col * ELEM + (WHOLE ? 0 : c.byte);
    return c;
}

/* A count that comes round after `size` steps, in 16 bits of fraction, for fewer than 16 steps. A
 * multiplication then gives its turns, where comparing and selecting would take far longer. */
FERRY_INLINE uint32_t as_fraction(uint32_t count, uint32_t size, uint32_t step)
{
    return (uint32_t)ferry_max((int32_t)(count + ferry_min(size, 16U) - size), 0) * step | 1;
}

FERRY_INLINE ferry_u32x4 gather_chunk(tile t, cursor c, transpose_params p)
{
    uint32_t words[4], rows = (uint32_t)p.rows, cols = (uint32_t)p.cols;
    uint32_t next_row = p.local_pitch - ELEM, next_col = ELEM - rows * p.local_pitch;
    uint32_t next_matrix = (uint32_t)p.src_stride - cols * ELEM;
    uint32_t byte = as_fraction(c.byte, 16, p.byte_part),
             row = as_fraction(c.row, rows, p.row_part);
    uint32_t col = as_fraction(c.col, cols, p.col_part);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 16 / UNIT; i++) {
        uint32_t elems = WHOLE || i == 0 ? i : (byte + i * UNIT * p.byte_part) >> 16;
        uint32_t lines = SHAPE == TRANSPOSE_RUNS || i == 0 ? 0 : (row + elems * p.row_part) >> 16;
        uint32_t matrices =
            SHAPE != TRANSPOSE_MATRICES || i == 0 ? 0 : (col + lines * p.col_part) >> 16;
        uint32_t unit[4],
            at = c.at + (WHOLE ? 0 : elems * next_row) + lines * next_col + matrices * next_matrix;
        c.at += WHOLE ? p.local_pitch : UNIT;
        load_words(UNIT < 4 ? unit : words + i * UNIT / 4, padded(t, at), UNIT);
        if (UNIT < 4)
            set_bits(words, i, UNIT, unit[0]);
    }
    return ferry_join_u32x4(words);
}

FERRY_INLINE BITS_OF(UNIT) gather_unit(tile t, cursor c)
{
    return ferry_load_local(BITS_OF(UNIT), padded(t, c.at));
}

/* Unit `slot` of those before the first whole chunk of [to, to + bytes) and after the last. */
FERRY_INLINE void put_end(ferry_global_bytes to, uint32_t bytes, uint32_t slot, tile t,
                          uint32_t col, uint32_t offset, transpose_params p)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew(to, 16), ferry_skew(to, 16), bytes);
    uint32_t at = slot * UNIT + (slot * UNIT < cut.head ? 0 : 16 * cut.chunks);
    if (at < bytes)
        ferry_store(BITS_OF(UNIT), to + at, gather_unit(t, seek(t, col, offset + at, p)));
}

FERRY_INLINE void put_range(ferry_global_bytes to, uint32_t bytes, tile t, transpose_params p)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew(to, 16), ferry_skew(to, 16), bytes);
    FERRY_NO_UNROLL
    for (uint32_t at = cut.head + 16 * RANK; at < cut.head + 16 * cut.chunks; at += 16 * ITEMS)
        ferry_store(ferry_u32x4, to + at, gather_chunk(t, seek(t, 0, at, p), p));
    FERRY_NO_UNROLL
    for (uint32_t slot = RANK; slot * UNIT < bytes - 16 * cut.chunks; slot += ITEMS)
        put_end(to, bytes, slot, t, 0, 0, p);
}

FERRY_INLINE void put_pieces(ferry_global_bytes to, uint32_t pieces, uint32_t piece_bytes, tile t,
                             transpose_params p)
{
    ferry_local_bytes packed = t.memory + p.output_offset;
    uint32_t bytes = pieces * piece_bytes;
    FERRY_NO_UNROLL
    for (uint32_t at = 16 * RANK; at + 16 <= bytes; at += 16 * ITEMS)
        ferry_store_local(ferry_u32x4, packed + at, gather_chunk(t, seek(t, 0, at, p), p));
    FERRY_NO_UNROLL
    for (uint32_t at = (bytes & ~15U) + UNIT * RANK; at < bytes; at += UNIT * ITEMS)
        ferry_store_local(BITS_OF(UNIT), packed + at, gather_unit(t, seek(t, 0, at, p)));
    ferry_barrier();
    ferry_unstage_2d_unsynced(to, p.piece_pitch, packed, piece_bytes, piece_bytes, pieces);
}

/* `to` is the first line at the tile's first staged row, `lead` bytes before its own rows; and the
 * lines go on for `bytes` from there. Runs end on sector boundaries, since a sector that two groups
 * share costs the memory a read. */
FERRY_INLINE void put_runs(ferry_global_bytes to, uint32_t lead, uint32_t bytes, uint32_t cols,
                           tile t, transpose_params p)
{
    uint32_t run = p.tile_rows * ELEM, lanes = 1U << p.lane_bits;
    uint32_t slots = (run / 16 + lanes - 1) / lanes * lanes * p.tile_cols;
    FERRY_NO_UNROLL
    for (uint32_t slot = RANK; slot < slots; slot += ITEMS) {
        uint32_t step = divide(slot >> p.lane_bits, p.by_tile_cols);
        uint32_t col = (slot >> p.lane_bits) - step * p.tile_cols;
        uint32_t in_run = 16 * ((step << p.lane_bits) + (slot & (lanes - 1)));
        ferry_global_bytes line = to + col * p.dst_pitch;
        int32_t at = (int32_t)(lead + in_run - (ferry_skew(line + lead, 128) & p.sector_mask));
        if (col < cols && in_run < run && at >= 0 && at + 16 <= (int32_t)bytes)
            ferry_store(ferry_u32x4, line + at, gather_chunk(t, seek(t, col, (uint32_t)at, p), p));
    }
    uint32_t ends = (lead == 0) + (bytes < lead + run);
    if (!p.has_ends || ends == 0)
        return;
    FERRY_EACH_CELL (cell, cols, ends * (16 / UNIT - 1)) {
        ferry_global_bytes line = to + cell.row * p.dst_pitch;
        uint32_t shift = ferry_skew(line + lead, 128) & p.sector_mask;
        uint32_t first = lead ? lead - shift : 0, end = ferry_min(lead + run - shift, bytes);
        if (first < end)
            put_end(line + first, end - first, cell.col, t, cell.row, first, p);
    }
}

typedef struct place {
    uint64_t matrix, row, col;
    int64_t dst_offset, src_offset; /* along the outer axes */
} place;

/* Returns what is left of the number of a group of matrices. */
FERRY_INLINE uint32_t find_batch(place *at, uint32_t number, transpose_params p)
{
    uint32_t outer = number / p.batches, left = number - outer * p.batches;
    FERRY_UNROLL
    for (uint32_t k = 0; k < PERMUTE_OUTER_AXES; k++) {
        uint32_t count = (uint32_t)p.outer[k].count;
        if (count == 0)
            break;
        at->dst_offset += outer % count * p.outer[k].dst_step;
        at->src_offset += outer % count * p.outer[k].src_step;
        outer /= count;
    }
    return left;
}

FERRY_INLINE place find_place(FIRST_GROUP, transpose_params p)
{
    uint32_t id = GROUP, per_matrix = p.tiles_down * p.tiles_across;
    uint32_t matrix = p.count > 1 ? id / per_matrix : 0, down = 0,
             across = id - matrix * per_matrix;
    /* Memory takes scattered reads better than scattered writes, so groups go down first. But they
     * go across while the sectors that neighbouring tiles share are still in the cache. */
    if (SHAPE == TRANSPOSE_RUNS) {
        uint32_t per_band = p.band * p.tiles_across;
        uint32_t band_top = across < per_band ? 0 : across / per_band * p.band;
        uint32_t height = ferry_min(p.band, p.tiles_down - band_top);
        uint32_t in_band = across - band_top * p.tiles_across;
        across = in_band / height;
        down = band_top + in_band - across * height;
    }
    place found = {0, (uint64_t)down * p.tile_rows, (uint64_t)across * p.tile_cols, 0, 0};
    found.matrix = (uint64_t)(p.batches ? find_batch(&found, matrix, p) : matrix) * p.tile_matrices;
    return found;
}

FERRY_KERNEL void ferry_permute_matrices(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                         transpose_params p, ferry_local_arg space)
{
    place at = find_place(first_group, p);
    uint64_t top = at.row ? at.row - p.extra_rows : 0;
    uint32_t rows = (uint32_t)(ferry_min(at.row + p.tile_rows, p.rows) - top);
    uint32_t cols = (uint32_t)ferry_min(p.cols - at.col, p.tile_cols);
    uint32_t matrices =
        SHAPE == TRANSPOSE_MATRICES ? (uint32_t)ferry_min(p.count - at.matrix, p.tile_matrices) : 1;
    ferry_global_const_bytes from = RANGE(src) + p.src_origin + at.src_offset +
                                    at.matrix * p.src_stride + top * p.src_pitch + at.col * ELEM;
    ferry_global_bytes to =
        RANGE(dst) + at.dst_offset + at.matrix * p.dst_stride + at.col * p.dst_pitch + top * ELEM;
    tile t = {ferry_local_ptr(uint8_t, space), ferry_skew(from, 16), p.pad_shift};
    bool by_matrices = SHAPE == TRANSPOSE_MATRICES && p.by_matrices;
    uint32_t pieces = matrices * (by_matrices ? 1 : cols),
             piece_bytes = rows * ELEM * (by_matrices ? cols : 1);

    if (p.has_part_sectors && at.row == 0)
        prefetch_column(to, p.piece_pitch, pieces);
    if (p.has_part_sectors && top + rows == p.rows)
        prefetch_column(to + piece_bytes - 1, p.piece_pitch, pieces);
    stage_tile(t, from, rows, cols * ELEM + (matrices - 1) * (uint32_t)p.src_stride, RANGE(src), p);
    if (SHAPE == TRANSPOSE_RUNS) {
        uint32_t lead = (uint32_t)(at.row - top) * ELEM;
        uint32_t bytes = (uint32_t)ferry_min(p.rows - top, 2 * p.tile_rows + p.extra_rows) * ELEM;
        put_runs(to, lead, bytes, cols, t, p);
    } else if (p.output_offset) {
        put_pieces(to, pieces, piece_bytes, t, p);
    } else {
        put_range(to, pieces * piece_bytes, t, p);
    }
}
