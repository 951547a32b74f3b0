/* Any permutation, of units of UNIT bytes. A box is staged as the "rows" that lie together in src,
 * in aligned chunks, and written as the "lines" that lie together in dst, in aligned words. Either
 * may span several axes, so tables say where each row, each line and each unit of a line is. */
#include "box.h"

#define WORD PERMUTE_WORD_BYTES(UNIT)

/* An entry for a row or a line has its offset in global memory, above 16 bits of the local one.
 * Local offsets wrap, so that they may be negative. */
typedef FERRY_LOCAL_PTR(int64_t) entries;
typedef FERRY_LOCAL_PTR(uint16_t) local_offsets;

FERRY_INLINE void list_places(entries table, const box *b, uint32_t axes, bool of_dst,
                              const box_params *p)
{
    FERRY_NO_UNROLL
    for (uint32_t i = RANK, count = count_units(b, axes); i < count; i += ITEMS) {
        place at = locate(b, i, axes, p);
        table[i] = (of_dst ? at.dst : at.src) * 65536 + (uint16_t)at.local;
    }
}

FERRY_INLINE void stage_rows(tile t, ferry_global_const_bytes from, uint32_t rows, uint32_t bytes,
                             entries table, readable bounds, uint32_t sharing)
{
    FERRY_EACH_CELL (cell, rows, sharing) {
        int64_t entry = table[cell.row];
        ferry_global_const_bytes row = from + (entry >> 16);
        uint32_t start = t.origin + (uint16_t)entry, at = (start & ~15U) + 16 * cell.col;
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

/* The table has a period of a line's units, and a word more. Each period lies a step further. */
typedef struct line {
    tile staged; /* from the line's first unit */
    local_offsets units;
    uint32_t period, by_period, period_step;
} line;

FERRY_INLINE void put_units(ferry_global_bytes to, line from, uint32_t at, uint32_t bytes)
{
    uint32_t periods = divide(at / UNIT, from.by_period), words[4];
    uint32_t start = from.staged.origin + periods * from.period_step;
    local_offsets units = from.units + (at / UNIT - periods * from.period);
    FERRY_UNROLL
    for (uint32_t i = 0; i < bytes / UNIT; i++) {
        uint32_t unit[4];
        load_words(UNIT < 4 ? unit : words, padded(from.staged, (uint16_t)(start + units[i])),
                   UNIT);
        if (UNIT < 4)
            set_bits(words, i, UNIT, unit[0]);
    }
    store_global_words(to + at, words, bytes);
}

/* Neighbouring items take neighbouring words, from the start of a sector on. */
FERRY_INLINE void put_line(ferry_global_bytes to, uint32_t bytes, line from, uint32_t rank,
                           const box_params *p)
{
    int32_t step = (int32_t)(WORD * p->line_items);
    int32_t at = (int32_t)(WORD * rank - (ferry_skew(to, 128) & p->line_mask));
    FERRY_NO_UNROLL
    for (; at < (int32_t)bytes; at += step) {
        if (at >= 0 && (UNIT >= 4 || at + WORD <= (int32_t)bytes)) {
            put_units(to, from, (uint32_t)at, WORD);
        } else if (UNIT < 4) {
            FERRY_NO_UNROLL
            for (int32_t i = ferry_max(at, 0); i < ferry_min(at + WORD, (int32_t)bytes); i += UNIT)
                put_units(to, from, (uint32_t)i, UNIT);
        }
    }
}

FERRY_KERNEL void ferry_permute_boxes(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), box_params p,
                                      ferry_local_arg space)
{
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    entries lines = (entries)memory, rows = (entries)(memory + p.rows_offset);
    local_offsets units = (local_offsets)(memory + p.units_offset);
    box b;
    find_box(&b, GROUP, &p);
    list_places(rows, &b, p.row_axes ^ PERMUTE_ALL_AXES, false, &p);

    /* A row begins `back` bytes before its first unit. */
    uint32_t back = 0, row_bytes = UNIT, period_step = 0;
    EACH_AXIS(k)
    {
        int32_t reach = p.row_axes >> k & 1 ? (int32_t)(b.sides[k] - 1) * p.axes[k].local_step : 0;
        back += (uint32_t)ferry_max(-reach, 0);
        row_bytes += (uint32_t)ferry_max(reach, -reach);
        period_step = p.line_axes >> k & 1 ? (uint32_t)p.axes[k].local_step : period_step;
    }
    ferry_global_const_bytes from = RANGE(src) + p.src_origin + b.corner.src - back;
    tile t = {memory + p.staged_offset, ferry_skew(from, 16), p.pad_shift};
    readable bounds = {RANGE(src), RANGE(src) + p.src_extent};
    ferry_barrier();
    stage_rows(t, from, count_units(&b, ~p.row_axes), row_bytes, rows, bounds, p.row_items);

    list_places(lines, &b, p.line_axes ^ PERMUTE_ALL_AXES, true, &p);
    FERRY_NO_UNROLL
    for (uint32_t i = ITEMS - 1 - RANK; i < PERMUTE_TABLE_UNITS(p.period); i += ITEMS)
        units[i] = (uint16_t)locate(&b, i, p.line_axes, &p).local;
    ferry_fetch_wait();
    ferry_barrier();

    uint32_t line_count = count_units(&b, ~p.line_axes),
             bytes = UNIT * count_units(&b, p.line_axes);
    ferry_global_bytes to = RANGE(dst) + b.corner.dst;
    FERRY_EACH_CELL (cell, line_count, p.line_items) {
        int64_t entry = lines[cell.row];
        line source = {t, units, p.period, p.by_period, period_step};
        source.staged.origin += back + (uint32_t)entry;
        put_line(to + (entry >> 16), bytes, source, cell.col, &p);
    }
}
