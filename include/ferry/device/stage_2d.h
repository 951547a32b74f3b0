/* Staging rows, under the rules of <ferry/device/stage.h>. Pitches are in bytes, and the bytes
 * between rows are left alone. Rows whose addresses, pitches and length are all multiples of 16
 * are fastest.
 *
 *   ferry_stage_2d(local, local_pitch, global, global_pitch, row_bytes, rows)
 *   ferry_unstage_2d(global, global_pitch, local, local_pitch, row_bytes, rows)
 *   ferry_stage_2d_begin(...), ferry_unstage_2d_unsynced(...)      the same, with no barrier
 *
 * For loops of your own over a tile, described where they are defined:
 *   ferry_cell, ferry_first_cell(cols), ferry_next_cell(&cell), FERRY_EACH_CELL(cell, rows, cols)
 */
#ifndef FERRY_DEVICE_STAGE_2D_H
#define FERRY_DEVICE_STAGE_2D_H

#define FERRY_ROWS_IN(function, to, to_pitch, from, from_pitch, row_bytes, rows)              \
    function((ferry_local_bytes)(to), (uint32_t)(to_pitch), (ferry_global_const_bytes)(from), \
             (uint64_t)(from_pitch), (uint32_t)(row_bytes), (uint32_t)(rows))
#define FERRY_ROWS_OUT(function, to, to_pitch, from, from_pitch, row_bytes, rows)             \
    function((ferry_global_bytes)(to), (uint64_t)(to_pitch), (ferry_local_const_bytes)(from), \
             (uint32_t)(from_pitch), (uint32_t)(row_bytes), (uint32_t)(rows))

#define ferry_stage_2d(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_ROWS_IN(ferry_stage_rows, to, to_pitch, from, from_pitch, row_bytes, rows)
#define ferry_stage_2d_begin(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_ROWS_IN(ferry_begin_rows, to, to_pitch, from, from_pitch, row_bytes, rows)
#define ferry_unstage_2d(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_ROWS_OUT(ferry_unstage_rows, to, to_pitch, from, from_pitch, row_bytes, rows)
#define ferry_unstage_2d_unsynced(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_ROWS_OUT(ferry_put_rows, to, to_pitch, from, from_pitch, row_bytes, rows)

/* Deals the cells of a grid out to the group in row-major order, with no division in the loop:
 *   for (ferry_cell cell = ferry_first_cell(cols); cell.row < rows; ferry_next_cell(&cell))
 * A grid without columns has no cells. */
typedef struct ferry_cell {
    uint32_t row, col;
    uint32_t cols, row_step, col_step;
} ferry_cell;

FERRY_INLINE ferry_cell ferry_first_cell(uint32_t cols)
{
    uint32_t rank = ferry_item_rank(), items = ferry_group_items(), width = ferry_max(cols, 1U);
    /* Exact for numbers this small, and a fraction of the cost of two integer divisions. */
    float inverse = 1.0F / (float)width;
    uint32_t row = (uint32_t)(((float)rank + 0.5F) * inverse),
             row_step = (uint32_t)(((float)items + 0.5F) * inverse);
    ferry_cell cell = {cols ? row : UINT32_MAX, rank - row * width, width, row_step,
                       items - row_step * width};
    return cell;
}

FERRY_INLINE void ferry_next_cell(ferry_cell *cell)
{
    cell->row += cell->row_step;
    cell->col += cell->col_step;
    if (cell->col >= cell->cols) {
        cell->col -= cell->cols;
        cell->row++;
    }
}

#define FERRY_EACH_CELL(cell, rows, cols) \
    FERRY_NO_UNROLL                       \
    for (ferry_cell cell = ferry_first_cell(cols); cell.row < (rows); ferry_next_cell(&cell))

FERRY_INLINE void ferry_fetch_rows(ferry_local_bytes to, uint32_t to_pitch,
                                   ferry_global_const_bytes from, uint64_t from_pitch,
                                   uint32_t row_bytes, uint32_t rows)
{
    uint32_t skews = ferry_skew_local(to, 16) | ferry_skew(from, 16) | to_pitch |
                     (uint32_t)from_pitch | row_bytes;
    if (skews % 16 == 0) {
        FERRY_EACH_CELL (cell, rows, row_bytes / 16)
            ferry_fetch16(to + (cell.row * to_pitch + 16 * cell.col),
                          from + cell.row * from_pitch + 16 * cell.col);
    } else if (skews % 4 == 0) {
        FERRY_EACH_CELL (cell, rows, row_bytes / 4)
            ferry_fetch4(to + (cell.row * to_pitch + 4 * cell.col),
                         from + cell.row * from_pitch + 4 * cell.col);
    } else {
        FERRY_EACH_CELL (cell, rows, row_bytes)
            to[cell.row * to_pitch + cell.col] = from[cell.row * from_pitch + cell.col];
    }
}

/* A row shorter than this has too few whole chunks to be worth a pass for them. */
#define FERRY_LONG_ROW_BYTES 64

FERRY_INLINE uint32_t ferry_load4_unaligned_local(ferry_local_const_bytes from)
{
    return from[0] | (uint32_t)from[1] << 8 | (uint32_t)from[2] << 16 | (uint32_t)from[3] << 24;
}

/* Cell `index` of a row stores one of the aligned words outside its chunks, and one of the bytes
 * outside those. So a row's pieces leave together, in few requests to each sector. */
FERRY_INLINE void ferry_put_row_ends(ferry_global_bytes to, ferry_local_const_bytes from,
                                     uint32_t bytes, ferry_range_cut cut, uint32_t index,
                                     bool words_match)
{
    uint32_t head = ferry_min((0 - ferry_skew(to, 4)) & 3, bytes), at = head + 4 * index;
    if (at >= cut.head)
        at += 16 * cut.chunks;
    if (at + 4 <= bytes)
        ferry_store(uint32_t, to + at,
                    words_match ? ferry_load_local(uint32_t, from + at)
                                : ferry_load4_unaligned_local(from + at));
    at = index < head ? index : index + ((bytes - head) & ~3U);
    if (at < bytes)
        to[at] = from[at];
}

FERRY_INLINE void ferry_put_rows(ferry_global_bytes to, uint64_t to_pitch,
                                 ferry_local_const_bytes from, uint32_t from_pitch,
                                 uint32_t row_bytes, uint32_t rows)
{
    uint32_t skews = ferry_skew(to, 16) | (uint32_t)to_pitch | row_bytes;
    uint32_t differ =
        ((ferry_skew(to, 16) ^ ferry_skew_local(from, 16)) | ((uint32_t)to_pitch ^ from_pitch)) %
        16;
    if (skews % 16 == 0 && differ == 0) {
        FERRY_EACH_CELL (cell, rows, row_bytes / 16)
            ferry_store(
                ferry_u32x4, to + cell.row * to_pitch + 16 * cell.col,
                ferry_load_local(ferry_u32x4, from + (cell.row * from_pitch + 16 * cell.col)));
        return;
    }
    /* Each row has its own alignment, so each is cut for itself, by cells that then share it. */
    bool is_long = row_bytes >= FERRY_LONG_ROW_BYTES;
    /* Outside a long row's chunks are up to 8 words, and outside any row's words 6 bytes. */
    uint32_t cells =
        is_long ? 8 : ferry_max(row_bytes / 4, skews % 4 ? ferry_min(row_bytes, 6U) : 0);
    while (is_long && 2 * cells * rows <= ferry_group_items() && 32 * cells <= row_bytes)
        cells *= 2;
    FERRY_EACH_CELL (cell, rows, cells) {
        ferry_global_bytes row_to = to + cell.row * to_pitch;
        ferry_local_const_bytes row_from = from + cell.row * from_pitch;
        ferry_range_cut cut = {0, 0};
        if (is_long) {
            cut =
                ferry_cut_range(ferry_skew(row_to, 16), ferry_skew_local(row_from, 16), row_bytes);
            ferry_put_chunks(row_to, row_from, cut.head + 16 * cell.col, cut.head + 16 * cut.chunks,
                             16 * cells, differ == 0);
        }
        ferry_put_row_ends(row_to, row_from, row_bytes, cut, cell.col, differ % 4 == 0);
    }
}

FERRY_INLINE void ferry_stage_rows(ferry_local_bytes to, uint32_t to_pitch,
                                   ferry_global_const_bytes from, uint64_t from_pitch,
                                   uint32_t row_bytes, uint32_t rows)
{
    ferry_barrier();
    ferry_fetch_rows(to, to_pitch, from, from_pitch, row_bytes, rows);
    ferry_fetch_wait();
    ferry_barrier();
}

FERRY_INLINE void ferry_unstage_rows(ferry_global_bytes to, uint64_t to_pitch,
                                     ferry_local_const_bytes from, uint32_t from_pitch,
                                     uint32_t row_bytes, uint32_t rows)
{
    ferry_barrier();
    ferry_put_rows(to, to_pitch, from, from_pitch, row_bytes, rows);
    ferry_barrier();
}

FERRY_INLINE ferry_ticket ferry_begin_rows(ferry_local_bytes to, uint32_t to_pitch,
                                           ferry_global_const_bytes from, uint64_t from_pitch,
                                           uint32_t row_bytes, uint32_t rows)
{
#ifdef FERRY_HAS_GROUP_COPY
    ferry_ticket ticket = ferry_begin_range(to, from, rows ? row_bytes : 0);
    for (uint32_t row = 1; row < rows; row++)
        ticket =
            ferry_group_copy_range(to + row * to_pitch, from + row * from_pitch, row_bytes, ticket);
    return ticket;
#else
    ferry_fetch_rows(to, to_pitch, from, from_pitch, row_bytes, rows);
    return 0;
#endif
}

#endif
