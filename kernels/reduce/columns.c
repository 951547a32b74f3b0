/* Reduces or, with SCANS, scans down columns. An item takes WIDTH neighbouring ones through a chunk
 * of the rows, DEPTH rows at a time. A scan of several chunks starts from the totals of those
 * before, and keeps its levels apart as runs.h says. */
#include "fold.h"
#include "params.h"

/* Without DEPTH it is for a processor, whose compiler makes vectors of long loops. */
#if DEPTH
#include "../vectors.h"
#define EACH_COLUMN \
    FERRY_UNROLL    \
    for (uint32_t v = 0; v < WIDTH; v++)
#else
#define EACH_COLUMN for (uint64_t v = 0; v < s->cols; v++)
#endif

#define HAS_LEVELS (SCANS && IS_ROUNDED)
#define BLOCK_ROWS (32 * COLUMN_FAN)

typedef struct {
    /* A float scan has the totals of up to COLUMN_FAN rows, of up to BLOCK_ROWS, of the chunk, and
     * of each level of chunks. The others have only the first. */
    total_t levels[HAS_LEVELS ? 3 + COLUMN_LEVELS : 1][WIDTH];
    uint64_t cols, first_row, rows[WIDTH]; /* the last is what turns a row into the user's */
    uint64_t rows_in_one;
    uint32_t rows_ahead;
    ferry_global_bytes dst;
    bool stores, is_exclusive;
} column_state;

FERRY_INLINE total_t running_total(const column_state *s, uint64_t v, uint32_t levels)
{
    total_t total = s->levels[0][v];
    FERRY_UNROLL
    for (uint32_t l = 1; HAS_LEVELS && l < levels; l++)
        total = combine(s->levels[l % (HAS_LEVELS ? 3 + COLUMN_LEVELS : 1)][v], total);
    return total;
}

FERRY_INLINE total_t total_in_row(const column_state *s, value_t value, uint64_t row, uint64_t v)
{
    return total_of(value, IS_ARG ? (s->first_row + row) * s->rows_in_one + s->rows[v] : 0);
}

/* Adds to a column, and gives what a scan stores there. */
FERRY_INLINE total_t take(column_state *s, uint64_t v, total_t total, bool is_first)
{
    total_t before = s->levels[0][v], after = combine(before, total);
    s->levels[0][v] = SCANS && s->is_exclusive ? before : after;
    total = SCANS && s->is_exclusive && is_first ? EMPTY : running_total(s, v, 3 + COLUMN_LEVELS);
    s->levels[0][v] = after;
    return total;
}

FERRY_INLINE void end_rows(column_state *s, uint64_t done)
{
#if HAS_LEVELS
    FERRY_UNROLL
    for (uint32_t l = 0; l < 2; l++) {
        if (done % (l ? BLOCK_ROWS : COLUMN_FAN) != 0)
            break;
        EACH_COLUMN
        {
            s->levels[l + 1][v] = combine(s->levels[l + 1][v], s->levels[l][v]);
            s->levels[l][v] = NEUTRAL;
        }
    }
#endif
}

FERRY_INLINE void take_row(column_state *s, const operands *from, uint64_t i, uint64_t row)
{
    bool is_first = s->first_row + row == 0;
    if (SCANS && s->stores) {
        EACH_COLUMN
        store_result(s->dst, i + v,
                     take(s, v, total_in_row(s, value_at(from, i + v), row, v), is_first), 0);
    } else {
        EACH_COLUMN
        take(s, v, total_in_row(s, value_at(from, i + v), row, v), false);
    }
    end_rows(s, row + 1);
}

#if DEPTH
#define PREFETCH_AT(k, row) ferry_prefetch(from->at[k] + i * SIZE_OF(row));

FERRY_INLINE void prefetch_at(const operands *from, uint64_t i){ARRAYS(PREFETCH_AT)}

/* Gives how many of the rows it took. */
FERRY_INLINE uint64_t take_batches(column_state *s, const operands *from, uint64_t i,
                                   uint64_t width, uint64_t rows, bool is_aligned)
{
    uint64_t row = 0;
    FERRY_NO_UNROLL
    for (; row + DEPTH <= rows; row += DEPTH) {
        vector loaded[DEPTH];
        if (SCANS && s->rows_ahead && row + s->rows_ahead + DEPTH <= rows) {
            FERRY_UNROLL
            for (uint32_t d = 0; d < DEPTH; d += 8)
                prefetch_at(from, i + (s->rows_ahead + d + RANK % 8) * width);
        }
        FERRY_UNROLL
        for (uint32_t d = 0; d < DEPTH; d++)
            load_vector(&loaded[d], from, i + d * width, is_aligned);
        FERRY_UNROLL
        for (uint32_t d = 0; d < DEPTH; d++, i += width) {
            total_t results[WIDTH];
            loaded[d].first = i;
            EACH_COLUMN
            results[v] = take(s, v, total_in_row(s, value_in(&loaded[d], from, v), row + d, v),
                              d == 0 && s->first_row + row == 0);
            if (SCANS && s->stores) {
                EACH_COLUMN
                store_result(s->dst, i + v, results[v], 0);
            }
            if ((d + 1) % COLUMN_FAN == 0 || d + 1 == DEPTH)
                end_rows(s, row + d + 1);
        }
    }
    return row;
}
#endif

FERRY_INLINE void begin_chunk(column_state *s, FERRY_GLOBAL const total_t *totals, uint64_t batch,
                              uint64_t chunk, uint64_t col, columns_params p)
{
    FERRY_UNROLL
    for (uint32_t l = 0; l < (HAS_LEVELS ? 3 + COLUMN_LEVELS : 1); l++) {
        EACH_COLUMN
        s->levels[l][v] = NEUTRAL;
    }
    uint64_t count = p.chunks;
    FERRY_UNROLL
    for (uint32_t l = 0; SCANS && l < COLUMN_LEVELS; l++) {
        FERRY_GLOBAL const total_t *level =
            totals + p.level_starts[l] + batch * count * p.width + col;
        EACH_COLUMN
        {
            total_t carry = NEUTRAL;
            FERRY_NO_UNROLL
            for (uint64_t at = chunk - chunk % COLUMN_FAN; l < p.levels && at < chunk; at++)
                carry = combine(carry, level[at * p.width + v]);
            s->levels[HAS_LEVELS ? 3 + l : 0][v] =
                HAS_LEVELS ? carry : combine(carry, s->levels[0][v]);
        }
        chunk /= COLUMN_FAN;
        count = (count + COLUMN_FAN - 1) / COLUMN_FAN;
    }
}

/* Most numbers here have 32 bits, which divide several times as fast. */
FERRY_INLINE uint64_t quotient(uint64_t a, uint64_t b)
{
    return (a | b) >> 32 ? a / b : (uint32_t)a / (uint32_t)b;
}

FERRY_KERNEL void ferry_reduce_columns(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(totals) OPERAND_PARAMS,
                                       columns_params p)
{
    DECLARE_OPERANDS
    uint64_t item = (uint64_t)GROUP * ITEMS + RANK, line = quotient(item, p.across);
    if (item >= p.items)
        return;
    uint64_t batch = quotient(line, p.chunks), chunk = line - batch * p.chunks;
    uint64_t col = (item - line * p.across) * WIDTH;
    /* A row's last vector overlaps the one before. */
    col = DEPTH ? ferry_min(col, p.width - WIDTH) : col;
    column_state state, *s = &state;
    s->cols = ferry_min(p.width - col, WIDTH);
    s->first_row = chunk * p.chunk_rows;
    s->rows_in_one = IS_ARG && p.width > p.inner ? quotient(p.width, p.inner) : 1;
    s->rows_ahead = p.rows_ahead;
    s->dst = RANGE(dst);
    s->stores = !p.stores_totals;
    s->is_exclusive = p.is_exclusive;
    EACH_COLUMN
    s->rows[v] = s->rows_in_one > 1 ? quotient(col + v, p.inner) : 0;
    FERRY_GLOBAL const total_t *totals = (FERRY_GLOBAL const total_t *)RANGE(totals);
    begin_chunk(s, totals, batch, chunk, col, p);

    uint64_t rows = chunk + 1 == p.chunks ? p.rows - s->first_row : p.chunk_rows, row = 0;
    uint64_t i = batch * (p.rows * p.width + p.last_width) + s->first_row * p.width + col;
    if (p.reads_totals) {
        for (; row < rows; row++) {
            EACH_COLUMN
            s->levels[0][v] = merge(s->levels[0][v], totals[i + row * p.width + v]);
        }
    }
#if DEPTH
    else if (is_aligned_at(&from, i) && p.width % WIDTH == 0)
        row = take_batches(s, &from, i, p.width, rows, true);
    else
        row = take_batches(s, &from, i, p.width, rows, false);
#endif
    FERRY_NO_UNROLL
    for (; row < rows; row++)
        take_row(s, &from, i + row * p.width, row);

    EACH_COLUMN
    {
        uint64_t last = i + rows * p.width + v, at = line * p.width + col + v;
        if (!SCANS && chunk + 1 == p.chunks && col + v < p.last_width)
            take(s, v, total_in_row(s, value_at(&from, last), rows, v), false);
        if (p.stores_totals)
            ((FERRY_GLOBAL total_t *)RANGE(dst))[at] = running_total(s, v, 3);
        else if (!SCANS)
            store_result(RANGE(dst), at, s->levels[0][v], 0);
    }
}
