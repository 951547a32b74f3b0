/* Reduces or, with SCANS, scans down columns whose rows are short. A tile is one range of whole
 * rows: a few batches, or a chunk of one. It waits in local memory, and an item goes down a part of
 * one column at a time. The parts' totals are folded in runs, and then the runs', as runs.h says.
 */
#include "levels.h"
#include "runs.h"
#include "staged.h"

#define DEPTH (SIZE_OF(TYPE) <= 8 ? 4 : 1)

typedef struct {
    staged_values s;
    uint64_t batch, chunk;
    uint32_t batches, rows, inner;
    local_totals parts, runs, above;
} tile;

/* A part of a column. */
typedef struct {
    uint32_t batch, part, top, rows, place;
} piece;

FERRY_INLINE piece find_piece(const tile *t, ferry_cell cell, narrow_params p)
{
    piece own;
    own.batch = p.parts > 1 ? small_quotient(cell.row, p.parts) : cell.row;
    own.part = cell.row - own.batch * p.parts;
    own.top = own.part * p.part_rows;
    own.rows = ferry_min(t->rows - ferry_min(own.top, t->rows), p.part_rows);
    own.place = t->s.first + (own.batch * t->rows + own.top) * t->inner + cell.col;
    return own;
}

FERRY_INLINE total_t fold_piece(const tile *t, piece own, narrow_params p)
{
    ferry_local_const_bytes at = t->s.tile + own.place * SIZE_OF(TYPE);
    uint32_t step = t->inner * SIZE_OF(TYPE), row = 0;
    part_t part = begin_part(0);
    FERRY_NO_UNROLL
    for (; row + DEPTH <= own.rows; row += DEPTH) {
        FERRY_UNROLL
        for (uint32_t d = 0; d < DEPTH; d++, at += step)
            part = add_to_part(part, staged_value(at), row + d);
    }
    FERRY_UNROLL
    for (uint32_t d = 0; d + 1 < DEPTH && row + d < own.rows; d++, at += step)
        part = add_to_part(part, staged_value(at), row + d);
    return own.rows ? total_of_part(part, t->chunk * p.shape.chunk_rows + own.top, 1) : NEUTRAL;
}

/* For a scan, it leaves each total's place with the total of those before it. */
FERRY_INLINE total_t fold_down(local_totals at, uint32_t count, uint32_t step)
{
    total_t total = NEUTRAL;
    for (uint32_t n = 0; n < count; n++, at += step) {
        total_t next = combine(total, *at);
        if (SCANS)
            *at = total;
        total = next;
    }
    return total;
}

FERRY_INLINE void store_total(ferry_global_bytes dst, const tile *t, uint32_t at, total_t total,
                              columns_shape p)
{
    uint64_t first = (t->batch * p.chunks + t->chunk) * t->inner;
    if (p.stores_totals)
        ((FERRY_GLOBAL total_t *)dst + first)[at] = total;
    else if (!SCANS)
        store_result(dst + first * SIZE_OF(DST), at, total, 0);
}

#if SCANS

#define LEVELS (2 + COLUMN_LEVELS)

typedef struct {
    total_t before[LEVELS], total, last;
    uint32_t place;
} descent;

/* `count` is a constant. */
FERRY_INLINE void scan_rows(const tile *t, descent *own, uint32_t count, ferry_local_bytes output,
                            bool is_exclusive)
{
    value_t values[DEPTH];
    FERRY_UNROLL
    for (uint32_t d = 0; d < count; d++)
        values[d] = staged_value(t->s.tile + (own->place + d * t->inner) * SIZE_OF(TYPE));
    FERRY_UNROLL
    for (uint32_t d = 0; d < count; d++, own->place += t->inner) {
        total_t exclusive = own->last;
        own->last = own->total = combine(IS_ROUNDED ? own->total : own->last, values[d]);
        FERRY_UNROLL
        for (uint32_t l = 0; IS_ROUNDED && l < LEVELS; l++)
            own->last = combine(own->before[l], own->last);
        total_t result = is_exclusive ? exclusive : own->last;
        store_chunk(output + own->place * SIZE_OF(DST), &result, 1);
    }
}

FERRY_INLINE void scan_piece(const tile *t, ferry_cell cell, ferry_local_bytes output,
                             narrow_params p)
{
    piece at = find_piece(t, cell, p);
    uint32_t run = at.batch * p.runs + at.part / RUN_ITEMS, row = 0;
    descent own;
    own.total = own.last = NEUTRAL;
    own.place = at.place;
    FERRY_UNROLL
    for (uint32_t l = 0; l < LEVELS; l++)
        own.before[l] = NEUTRAL;
    FERRY_UNROLL
    for (uint32_t l = 0; l < LEVELS && (p.parts > 1 || p.shape.levels > 0); l++) {
        if (l < 2 ? p.parts > 1 : l - 2 < p.shape.levels) {
            own.before[l] = l == 0   ? t->parts[cell.row * t->inner + cell.col]
                            : l == 1 ? t->runs[run * t->inner + cell.col]
                                     : t->above[(l - 2) * t->inner + cell.col];
            own.last = combine(own.before[l], own.last);
        }
    }
    if (IS_ROUNDED && t->chunk == 0 && at.top == 0)
        own.last = EMPTY;
    FERRY_NO_UNROLL
    for (; row + DEPTH <= at.rows; row += DEPTH)
        scan_rows(t, &own, DEPTH, output, p.shape.is_exclusive);
    FERRY_NO_UNROLL
    for (; DEPTH > 1 && row < at.rows; row++)
        scan_rows(t, &own, 1, output, p.shape.is_exclusive);
}

#endif

FERRY_KERNEL void ferry_reduce_narrow(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(totals) OPERAND_PARAMS,
                                      narrow_params p, ferry_local_arg space)
{
    DECLARE_OPERANDS
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile t;
    uint32_t line = p.shape.chunks > 1 ? GROUP / (uint32_t)p.shape.chunks : GROUP;
    t.batch = (uint64_t)line * p.tile_batches;
    t.chunk = GROUP - line * (uint32_t)p.shape.chunks;
    t.batches = (uint32_t)ferry_min(p.shape.batches - t.batch, p.tile_batches);
    t.rows = (uint32_t)ferry_min(p.shape.rows - t.chunk * p.shape.chunk_rows, p.shape.chunk_rows);
    t.inner = (uint32_t)p.shape.inner;
    uint64_t first = (t.batch * p.shape.rows + t.chunk * p.shape.chunk_rows) * t.inner;
    t.s.tile = memory;
    t.s.first = first_place(&from, first, false);
    t.s.base = first - t.s.first;
    t.s.end = t.s.first + t.batches * t.rows * t.inner;
    t.parts = (local_totals)(memory + p.parts_offset);
    t.runs = t.parts + (p.parts > 1 ? p.tile_batches * p.parts * t.inner : 0);
    t.above = t.runs + (p.parts > 1 ? p.tile_batches * p.runs * t.inner : 0);
    if (!IS_PLAIN)
        prefetch_values(&from, first, t.s.end - t.s.first, first + (t.s.end - t.s.first));
    begin_staging(t.s, &from);
    FERRY_NO_UNROLL
    for (uint32_t col = RANK; SCANS && p.shape.levels > 0 && col < t.inner; col += ITEMS) {
        total_t above[COLUMN_LEVELS];
        FERRY_UNROLL
        for (uint32_t l = 0; l < COLUMN_LEVELS; l++)
            above[l] = total_above((FERRY_GLOBAL const total_t *)RANGE(totals), l, t.batch, t.chunk,
                                   col, p.shape);
        FERRY_UNROLL
        for (uint32_t l = 0; l < COLUMN_LEVELS; l++)
            if (l < p.shape.levels)
                t.above[l * t.inner + col] = above[l];
    }
    finish_staging(t.s, &from);
    ferry_barrier();

    bool scans = SCANS && !p.shape.stores_totals;
    FERRY_EACH_CELL (cell, scans && p.parts == 1 ? 0 : t.batches * p.parts, t.inner) {
        total_t total = fold_piece(&t, find_piece(&t, cell, p), p);
        if (p.parts > 1)
            t.parts[cell.row * t.inner + cell.col] = total;
        else
            store_total(RANGE(dst), &t, cell.row * t.inner + cell.col, total, p.shape);
    }
    ferry_barrier();
    uint32_t batches = p.parts > 1 ? t.batches : 0;
    FERRY_NO_UNROLL
    for (uint32_t at = RANK; at < batches * p.runs * t.inner; at += ITEMS) {
        uint32_t run = small_quotient(at, t.inner), batch = small_quotient(run, p.runs);
        uint32_t part = (run - batch * p.runs) * RUN_ITEMS;
        t.runs[at] = fold_down(t.parts + (batch * p.parts + part - run) * t.inner + at,
                               ferry_min(p.parts - part, RUN_ITEMS), t.inner);
    }
    ferry_barrier();
    FERRY_NO_UNROLL
    for (uint32_t at = RANK; at < batches * t.inner; at += ITEMS) {
        uint32_t batch = small_quotient(at, t.inner);
        store_total(RANGE(dst), &t, at,
                    fold_down(t.runs + batch * (p.runs - 1) * t.inner + at, p.runs, t.inner),
                    p.shape);
    }
#if SCANS
    ferry_barrier();
    ferry_global_bytes to = RANGE(dst) + (scans ? first * SIZE_OF(DST) : 0);
    /* Results that have room of their own lie as they will in dst. */
    ferry_local_bytes output = memory;
    if (SIZE_OF(DST) != SIZE_OF(TYPE) && scans)
        output += p.output_offset + (ferry_skew(to, 16) - t.s.first * SIZE_OF(DST)) % 16;
    FERRY_EACH_CELL (cell, scans ? t.batches * p.parts : 0, t.inner)
        scan_piece(&t, cell, output, p);
    ferry_barrier();
    ferry_unstage_unsynced(to, output + t.s.first * SIZE_OF(DST),
                           scans ? (t.s.end - t.s.first) * SIZE_OF(DST) : 0);
#endif
}
