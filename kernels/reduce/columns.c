/* Reduces or, with SCANS, scans down columns. An item takes WIDTH neighbouring ones through a chunk
 * of the rows, DEPTH rows at a time. A scan of several chunks has SCANS at IN_CHUNKS. It starts
 * from the totals of those before, and keeps its levels apart as runs.h says. */
#include "levels.h"

/* Without DEPTH it is for a processor, whose compiler makes vectors of long loops. */
#if DEPTH
#include "../vectors.h"
#define EACH_COLUMN \
    FERRY_UNROLL    \
    for (uint32_t v = 0; v < WIDTH; v++)
#else
#define EACH_COLUMN for (uint64_t v = 0; v < s->cols; v++)
#endif

/* A float scan has the totals of up to COLUMN_FAN rows, of up to BLOCK_ROWS, of the chunk, and of
 * each level of chunks. The other scans have only the first. */
#define HAS_LEVELS (SCANS && IS_ROUNDED)
#define LEVELS_ABOVE (SCANS == IN_CHUNKS ? COLUMN_LEVELS : 0)
#define LEVELS (HAS_LEVELS ? 3 + LEVELS_ABOVE : 1)
#define BLOCK_ROWS (32 * COLUMN_FAN)

typedef struct {
#if SCANS
    total_t levels[LEVELS][WIDTH];
#else
    part_t parts[WIDTH];
#endif
    uint64_t cols;
    ferry_global_bytes dst;
    uint32_t rows_ahead;
    bool stores, is_exclusive, is_top;
} column_state;

#if SCANS

FERRY_INLINE total_t running_total(const column_state *s, uint64_t v, uint32_t levels)
{
    total_t total = s->levels[0][v];
    FERRY_UNROLL
    for (uint32_t l = 1; HAS_LEVELS && l < levels; l++)
        total = combine(s->levels[l % LEVELS][v], total);
    return total;
}

/* Adds to a column, and gives what is stored there. */
FERRY_INLINE total_t take(column_state *s, uint64_t v, value_t value, uint32_t row)
{
    total_t before = s->levels[0][v], after = combine(before, value);
    s->levels[0][v] = s->is_exclusive ? before : after;
    total_t result = IS_ROUNDED && s->is_exclusive && s->is_top && row == 0
                         ? EMPTY
                         : running_total(s, v, LEVELS);
    s->levels[0][v] = after;
    return result;
}

#else
#define take(s, v, value, row) ((s)->parts[v] = add_to_part((s)->parts[v], value, row))
#endif

FERRY_INLINE void end_rows(column_state *s, uint32_t done)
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

#if DEPTH

#define PREFETCH_AT(k, row) ferry_prefetch(from->at[k] + i * SIZE_OF(row));

FERRY_INLINE void take_vector(column_state *s, const operands *from, const vector *loaded,
                              uint32_t row)
{
#if SCANS
    total_t results[WIDTH];
    EACH_COLUMN
    results[v] = take(s, v, value_in(loaded, from, v), row);
#if WIDTH > 1 && WIDTH * SIZE_OF(DST) <= 16 && !IS_STRUCT(DST)
    if (s->stores && ferry_skew(s->dst, WIDTH * SIZE_OF(DST)) == 0) {
        uint32_t words[4];
        pack_totals(words, results, WIDTH);
        store_global_words(s->dst + loaded->first * SIZE_OF(DST), words, WIDTH * SIZE_OF(DST));
        return;
    }
#endif
    EACH_COLUMN
    if (s->stores)
        store_result(s->dst, loaded->first + v, results[v], 0);
#else
    EACH_COLUMN
    take(s, v, value_in(loaded, from, v), row);
#endif
}

/* Takes `depth` rows from `row` on, which is a multiple of it; or for a last batch, those of them
 * that are among the `rows`. */
FERRY_INLINE void take_batch(column_state *s, const operands *from, uint64_t i, uint64_t width,
                             uint32_t row, uint32_t depth, uint32_t rows, bool is_last,
                             bool is_aligned)
{
    vector loaded[DEPTH];
    FERRY_UNROLL
    for (uint32_t d = 0; d < depth; d++)
        load_vector(&loaded[d], from, i + (is_last ? ferry_min(d, rows - row - 1) : d) * width,
                    is_aligned);
    FERRY_UNROLL
    for (uint32_t d = 0; d < depth && (!is_last || row + d < rows); d++, i += width) {
        loaded[d].first = i;
        take_vector(s, from, &loaded[d], row + d);
        if ((d + 1) % COLUMN_FAN == 0 || d + 1 == depth)
            end_rows(s, row + d + 1);
    }
}

/* Gives how many of the rows it took. */
FERRY_INLINE uint32_t take_batches(column_state *s, const operands *from, uint64_t first,
                                   uint64_t width, uint32_t rows, bool is_aligned)
{
    uint32_t row = 0;
    FERRY_NO_UNROLL
    for (; row + DEPTH <= rows; row += DEPTH, first += DEPTH * width) {
        /* A line holds the vectors of 8 items or more, and each asks for another row. */
        if (SCANS && s->rows_ahead && row + s->rows_ahead + DEPTH <= rows) {
            FERRY_UNROLL
            for (uint32_t d = 0; d < DEPTH; d += 8) {
                uint64_t i = first + (s->rows_ahead + d + RANK % 8) * width;
                ARRAYS(PREFETCH_AT)
            }
        }
        take_batch(s, from, first, width, row, DEPTH, rows, false, is_aligned);
    }
    return row;
}

#define LAST_DEPTH (DEPTH >= 16 ? 8 : (DEPTH + 1) / 2)

FERRY_INLINE void take_rows(column_state *s, const operands *from, uint64_t i, uint64_t width,
                            uint32_t rows)
{
    uint32_t row = is_aligned_at(from, i) && width % WIDTH == 0
                       ? take_batches(s, from, i, width, rows, true)
                       : take_batches(s, from, i, width, rows, false);
    FERRY_NO_UNROLL
    for (; DEPTH > 1 && row < rows; row += LAST_DEPTH)
        take_batch(s, from, i + row * width, width, row, LAST_DEPTH, rows, true, false);
}

#else

FERRY_INLINE void take_rows(column_state *s, const operands *from, uint64_t i, uint64_t width,
                            uint32_t rows)
{
    FERRY_NO_UNROLL
    for (uint32_t row = 0; row < rows; row++, i += width) {
#if SCANS
        if (s->stores) {
            EACH_COLUMN
            store_result(s->dst, i + v, take(s, v, value_at(from, i + v), row), 0);
        } else
#endif
        {
            EACH_COLUMN
            take(s, v, value_at(from, i + v), row);
        }
        end_rows(s, row + 1);
    }
}

#endif

FERRY_INLINE void begin_chunk(column_state *s, FERRY_GLOBAL const total_t *totals, uint64_t batch,
                              uint64_t chunk, uint64_t col, columns_shape p)
{
    EACH_COLUMN
    {
#if SCANS
        FERRY_UNROLL
        for (uint32_t l = 0; l < LEVELS; l++)
            s->levels[l][v] = NEUTRAL;
        FERRY_UNROLL
        for (uint32_t l = 0; l < LEVELS_ABOVE; l++)
            s->levels[HAS_LEVELS ? 3 + l : 0][v] =
                combine(total_above(totals, l, batch, chunk, col + v, p),
                        s->levels[HAS_LEVELS ? 3 + l : 0][v]);
#else
        s->parts[v] = begin_part(0);
#endif
    }
}

/* Left to itself, NVIDIA's compiler saves registers by keeping few of a batch's loads in flight. */
#if DEPTH && !SCANS && WIDTH >= 8
#define RESIDENCY FERRY_RESIDENT_GROUPS(COLUMN_ITEMS, 3)
#elif DEPTH >= 64
#define RESIDENCY FERRY_RESIDENT_GROUPS(COLUMN_ITEMS, 1)
#else
#define RESIDENCY
#endif

FERRY_KERNEL RESIDENCY void ferry_reduce_columns(FIRST_GROUP, RANGE_OUT(dst),
                                                 RANGE_IN(totals) OPERAND_PARAMS, columns_params p)
{
    DECLARE_OPERANDS
    uint64_t item = (uint64_t)GROUP * ITEMS + RANK, line = quotient(item, p.across);
    if (item >= p.items)
        return;
    uint64_t batch = quotient(line, p.shape.chunks), chunk = line - batch * p.shape.chunks;
    uint64_t col = (item - line * p.across) * WIDTH, top = chunk * p.shape.chunk_rows;
    /* A row's last vector overlaps the one before. */
    col = DEPTH ? ferry_min(col, p.width - WIDTH) : col;
    column_state state, *s = &state;
    s->cols = ferry_min(p.width - col, WIDTH);
    s->rows_ahead = p.rows_ahead;
    s->dst = RANGE(dst);
    s->stores = SCANS != IN_CHUNKS || !p.shape.stores_totals;
    s->is_exclusive = p.shape.is_exclusive;
    s->is_top = chunk == 0;
    begin_chunk(s, (FERRY_GLOBAL const total_t *)RANGE(totals), batch, chunk, col, p.shape);

    uint32_t rows = (uint32_t)ferry_min(p.shape.rows - top, p.shape.chunk_rows);
    uint64_t i = batch * (p.shape.rows * p.width + p.last_width) + top * p.width + col;
    take_rows(s, &from, i, p.width, rows);

    FERRY_GLOBAL total_t *totals = (FERRY_GLOBAL total_t *)RANGE(dst) + (line * p.width + col);
#if SCANS
    EACH_COLUMN
    if (!s->stores)
        totals[v] = running_total(s, v, 3);
#else
    /* These turn a row into the user's. */
    uint64_t rows_in_one = IS_ARG ? quotient(p.width, p.shape.inner) : 1;
    uint64_t row_in_one = IS_ARG ? quotient(col, p.shape.inner) : 0;
    EACH_COLUMN
    {
        row_in_one += col + v == (row_in_one + 1) * p.shape.inner;
        if (chunk + 1 == p.shape.chunks && col + v < p.last_width)
            take(s, v, value_at(&from, i + rows * p.width + v), rows);
        total_t total = total_of_part(s->parts[v], top * rows_in_one + row_in_one, rows_in_one);
        if (p.shape.stores_totals)
            totals[v] = total;
        else
            store_result(RANGE(dst), line * p.width + col + v, total, 0);
    }
#endif
}
