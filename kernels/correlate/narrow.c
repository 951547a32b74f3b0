/* A stencil of RADIUS on an image of TYPE so narrow that the borders are much of each row. Whole
 * rows are staged as one range with no halo beside them. An item works down a strip of WIDTH
 * columns, so it resolves the border once for all its rows. */
#include "tile.h"

/* Where each column of a strip has got to, and its pitch. A column of zeros stays in one place. */
typedef struct source {
    ferry_local_const_bytes at[REACH];
    uint32_t step[REACH];
} source;

FERRY_INLINE void load_next_row(sum_t *values, source *from)
{
    FERRY_UNROLL
    for (uint32_t i = 0; i < REACH; i++) {
        values[i] = load_as_sum(from->at[i]);
        from->at[i] += from->step[i];
    }
}

#include "strip.h"

/* Row 0 of `staged` is the one at `top`, and those in [above, below) lie inside the image. */
FERRY_INLINE void fill_borders(ferry_local_bytes staged, uint32_t rows, uint32_t above,
                               uint32_t below, ferry_global_const_bytes image, int64_t top,
                               stencil_shape p)
{
    FERRY_EACH_CELL (cell, rows - (below - above), p.tile_cols) {
        uint32_t row = cell.row < above ? cell.row : cell.row + (below - above);
        int64_t y = ferry_border_index(top + row, (int64_t)p.rows, p.border);
        ferry_store_local(elem_t, staged + (row * p.local_pitch + cell.col * ELEM),
                          y < 0 ? (elem_t)0
                                : ferry_load(elem_t, image + y * p.local_pitch + cell.col * ELEM));
    }
}

/* Local memory begins with a chunk of zeros. The table has the offset in a row of each column,
 * halo included, or a negative number for a zero. */
FERRY_KERNEL void ferry_correlate_narrow(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                         RANGE_IN(stored_weights), stencil_params params,
                                         ferry_local_arg space)
{
    stencil_shape p = params.shape;
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile t = begin_tile(GROUP, RANGE(dst), 1, p);
    int64_t top = (int64_t)t.top - RADIUS;
    uint32_t pitch = p.local_pitch, rows = t.rows + 2 * RADIUS;
    uint32_t above = top < 0 ? (uint32_t)-top : 0;
    uint32_t below = RADIUS + (uint32_t)ferry_min(p.rows - t.top, t.rows + RADIUS);

    DECLARE_WEIGHTS(weights);
    ferry_global_const_bytes from = RANGE(src) + (top + above) * pitch;
    ferry_local_bytes staged = memory + 16 + (ferry_skew(from, 16) - above * pitch) % 16;
    ferry_ticket ticket = ferry_stage_begin(staged + above * pitch, from,
                                            (below - above - 1) * pitch + t.cols * ELEM);
    if (below - above < rows)
        fill_borders(staged, rows, above, below, RANGE(src), top, p);

    FERRY_LOCAL_PTR(int32_t) table = (FERRY_LOCAL_PTR(int32_t))(memory + p.table_offset);
    FERRY_NO_UNROLL
    for (uint32_t col = RANK; col < (t.cols + WIDTH - 1) / WIDTH * WIDTH + 2 * RADIUS; col += ITEMS)
        table[col] = (int32_t)ferry_border_index((int64_t)col - RADIUS, t.cols, p.border) * ELEM;
    if (RANK == 0)
        ferry_store_local(ferry_u32x4, memory, ferry_make_u32x4(0, 0, 0, 0));
    ferry_stage_wait(ticket);
    ferry_barrier();

    FERRY_NO_UNROLL
    for (ferry_cell cell = first_strip(t); is_strip(cell, t, p); ferry_next_cell(&cell)) {
        source columns;
        FERRY_UNROLL
        for (uint32_t i = 0; i < REACH; i++) {
            int32_t at = table[cell.col * WIDTH + i];
            columns.at[i] =
                at < 0 ? memory : staged + (cell.row * p.strip_rows * pitch + (uint32_t)at);
            columns.step[i] = at < 0 ? 0 : pitch;
        }
        sum_strip(find_strip(t, memory, cell, p), &columns, weights);
    }
    put_tile(t, memory, p);
}
