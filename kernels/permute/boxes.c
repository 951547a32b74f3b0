/* Any permutation, of units of UNIT bytes. A box is staged as the "rows" that lie together in src,
 * in aligned chunks, and written as the "lines" that lie together in dst, also in aligned chunks.
 * Either may span several axes, so tables say where each row, each line and each unit of a line is.
 */
#include "box.h"

typedef FERRY_LOCAL_PTR(int64_t) places;
typedef FERRY_LOCAL_PTR(uint16_t) local_offsets;

FERRY_INLINE void stage_rows(tile t, ferry_global_const_bytes from, uint32_t rows, uint32_t bytes,
                             places table, readable bounds, uint32_t sharing)
{
    FERRY_EACH_CELL (cell, rows, sharing) {
        int64_t place = table[cell.row];
        ferry_global_const_bytes row = from + (place >> PERMUTE_LOCAL_BITS);
        uint32_t start = t.origin + (uint16_t)place, at = (start & ~15U) + 16 * cell.col;
        ferry_global_const_bytes chunk = row + (int32_t)(at - start);
        if (has_whole_chunks(bounds, row, bytes)) {
            FERRY_NO_UNROLL
            for (; at < start + bytes; at += 16 * sharing, chunk += 16 * sharing)
                ferry_fetch16_wide(padded(t, at), chunk);
        } else {
            FERRY_NO_UNROLL
            for (; at < start + bytes; at += 16 * sharing, chunk += 16 * sharing)
                fetch_readable(padded(t, at), chunk, bounds);
        }
    }
}

/* The tables' local offsets count from where a row begins, so that none is negative. */
typedef struct staged_box {
    tile t;
    ferry_global_bytes to;
    places lines;
    local_offsets units;
    box_sizes sizes;
} staged_box;

/* Writes `bytes` of a line, from `at` on. The line's first unit is staged at `start`. */
FERRY_INLINE void put_units(ferry_global_bytes line, staged_box b, uint32_t start, uint32_t at,
                            uint32_t bytes, const box_params *p)
{
    uint32_t periods = divide(at / UNIT, p->by_period), words[4];
    local_offsets units = b.units + (at / UNIT - periods * p->period);
    start += periods * p->period_step;
    FERRY_UNROLL
    for (uint32_t i = 0; i < 16 / UNIT; i++) {
        if (i * UNIT >= bytes)
            break;
        uint32_t unit[4], from = start + units[i];
        load_words(UNIT < 4 ? unit : words + i * UNIT / 4,
                   b.t.pad_shift == PERMUTE_NO_PADDING ? b.t.memory + from : padded(b.t, from),
                   UNIT);
        if (UNIT < 4)
            set_bits(words, i, UNIT, unit[0]);
    }
    store_global_words(line + at, words, bytes);
}

/* A few neighbouring items share a line, from the start of a sector on. */
FERRY_INLINE void put_chunks(staged_box b, uint32_t pad_shift, const box_params *p)
{
    b.t.pad_shift = pad_shift;
    int32_t step = (int32_t)(16 * p->line_items), last = (int32_t)b.sizes.line_bytes - 16;
    FERRY_EACH_CELL (cell, b.sizes.lines, p->line_items) {
        int64_t place = b.lines[cell.row];
        ferry_global_bytes line = b.to + (place >> PERMUTE_LOCAL_BITS);
        int32_t at = (int32_t)(16 * cell.col - (ferry_skew(line, 128) & p->line_mask));
        FERRY_NO_UNROLL
        for (; at <= last; at += step)
            if (at >= 0)
                put_units(line, b, b.t.origin + (uint16_t)place, (uint32_t)at, 16, p);
    }
}

FERRY_INLINE void put_ends(staged_box b, const box_params *p)
{
    FERRY_EACH_CELL (cell, b.sizes.lines, p->end_units) {
        int64_t place = b.lines[cell.row];
        ferry_global_bytes line = b.to + (place >> PERMUTE_LOCAL_BITS);
        uint32_t skew = ferry_skew(line, 16), at = UNIT * cell.col;
        ferry_range_cut cut = ferry_cut_range(skew, skew, b.sizes.line_bytes);
        at += at < cut.head ? 0 : 16 * cut.chunks;
        if (at < b.sizes.line_bytes)
            put_units(line, b, b.t.origin + (uint16_t)place, at, UNIT, p);
    }
}

FERRY_KERNEL void ferry_permute_boxes(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), box_params p,
                                      ferry_local_arg space)
{
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    box found = find_box(GROUP, &p);
    uint32_t back = found.sizes.back;
    ferry_global_const_bytes from = RANGE(src) + found.src - back;
    staged_box b = {{memory + p.staged_offset, ferry_skew(from, 16), p.pad_shift},
                    RANGE(dst) + found.dst,
                    (places)memory,
                    (local_offsets)(memory + p.units_offset),
                    found.sizes};
    places rows = (places)(memory + p.rows_offset);
    FERRY_NO_UNROLL
    for (uint32_t i = RANK; i < b.sizes.rows; i += ITEMS)
        rows[i] = locate(p.rows, i);
    ferry_barrier();
    readable bounds = {RANGE(src), RANGE(src) + p.src_extent};
    stage_rows(b.t, from, b.sizes.rows, b.sizes.row_bytes, rows, bounds, p.row_items);

    FERRY_NO_UNROLL
    for (uint32_t i = RANK; i < b.sizes.lines; i += ITEMS)
        b.lines[i] = locate(p.lines, i) + back;
    FERRY_NO_UNROLL
    for (uint32_t i = ITEMS - 1 - RANK; i < PERMUTE_TABLE_UNITS(p.period); i += ITEMS)
        b.units[i] = (uint16_t)(locate(p.units, i) + back);
    b.t.origin -= back;
    ferry_fetch_wait();
    ferry_barrier();

    if (p.pad_shift == PERMUTE_NO_PADDING)
        put_chunks(b, PERMUTE_NO_PADDING, &p);
    else
        put_chunks(b, p.pad_shift, &p);
    if (UNIT < 16 && p.end_units > 0)
        put_ends(b, &p);
}
