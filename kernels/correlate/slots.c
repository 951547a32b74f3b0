/* A stencil of RADIUS on elements of TYPE, in strips of WIDTH columns, where those do better than
 * blocks: on small elements whose rows would cost more to align than to read one by one, on low
 * images, and on doubles of a wide radius. Each row of a tile is staged in a slot of its own, as it
 * lies in memory, and the table says where each begins.
 *
 * A tile with all the image's rows has no slots for the halo above and below, which might be much
 * of it. There the table names the rows that the halo stands for. */
#include "tile.h"

typedef struct source {
    ferry_local_const_bytes column;
    FERRY_LOCAL_PTR(const uint32_t) table;
} source;

FERRY_INLINE void load_next_row(sum_t *values, source *from)
{
    ferry_local_const_bytes at = from->column + *from->table++;
    FERRY_UNROLL
    for (uint32_t i = 0; i < REACH; i++)
        values[i] = load_as_sum(at + i * ELEM);
}

#include "strip.h"

/* Slot s holds the row that `top + s` stands for, from column `left` on. Of its `cols` columns,
 * those in [first, end) lie inside the image. */
typedef struct slots {
    ferry_local_bytes memory;
    ferry_global_const_bytes image;
    int64_t top, left;
    uint32_t count, cols, first, end;
} slots;

typedef struct slot {
    bool is_zero;
    ferry_global_const_bytes row; /* in the image */
    uint32_t start;               /* in local memory */
} slot;

/* `is_inside` promises that no slot has the image's first or last row, or one beyond. Rows are more
 * than a chunk apart, so all of such a slot's chunks are readable. */
FERRY_INLINE slot find_slot(slots in, uint32_t index, bool is_inside, stencil_shape p)
{
    int64_t y = in.top + index;
    if (!is_inside)
        y = ferry_border_index(y, (int64_t)p.rows, p.border);
    slot s = {!is_inside && y < 0, in.image, index * p.local_pitch};
    s.row += s.is_zero ? 0 : (uint64_t)y * p.src_pitch;
    s.start += (ferry_skew(s.row, 16) + (uint32_t)in.left * ELEM) % 16;
    return s;
}

FERRY_INLINE void fetch_slots(slots in, bool is_inside, stencil_shape p)
{
    readable bounds = {in.image, in.image + (p.rows - 1) * p.src_pitch + p.cols * ELEM};
    uint32_t step = 16 * p.row_items;
    FERRY_EACH_CELL (cell, in.count, p.row_items) {
        slot s = find_slot(in, cell.row, is_inside, p);
        uint32_t at = ((s.start + in.first * ELEM) & ~15U) + 16 * cell.col;
        uint32_t end = s.start + in.end * ELEM;
        ferry_global_const_bytes start = s.row + in.left * ELEM,
                                 from = start + (int32_t)(at - s.start);
        if (is_inside || (!s.is_zero && has_whole_chunks(bounds, start, in.end * ELEM))) {
            FERRY_NO_UNROLL
            for (; at < end; at += step, from += step)
                ferry_fetch16_wide(in.memory + at, from);
            continue;
        }
        FERRY_NO_UNROLL
        for (; at < end; at += step, from += step) {
            if (s.is_zero)
                ferry_store_local(ferry_u32x4, in.memory + at, ferry_make_u32x4(0, 0, 0, 0));
            else
                fetch_readable(in.memory + at, from, bounds);
        }
    }
}

/* These overwrite what the chunks brought from beyond the row's ends. */
FERRY_INLINE void fill_borders(slots in, stencil_shape p)
{
    FERRY_EACH_CELL (cell, in.count, in.cols - (in.end - in.first)) {
        slot s = find_slot(in, cell.row, false, p);
        uint32_t col = cell.col < in.first ? cell.col : cell.col + (in.end - in.first);
        int64_t x = ferry_border_index(in.left + col, (int64_t)p.cols, p.border);
        ferry_store_local(elem_t, in.memory + s.start + col * ELEM,
                          s.is_zero || x < 0 ? (elem_t)0 : ferry_load(elem_t, s.row + x * ELEM));
    }
}

FERRY_KERNEL void ferry_correlate_slots(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                        RANGE_IN(stored_weights), stencil_params params,
                                        ferry_local_arg space)
{
    stencil_shape p = params.shape;
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile t = begin_tile(GROUP, RANGE(dst), p.tiles_across, p);
    bool has_all_rows = p.rows <= p.tile_rows;
    slots in = {memory,
                RANGE(src),
                has_all_rows ? 0 : (int64_t)t.top - RADIUS,
                (int64_t)t.left - RADIUS,
                t.rows + STENCIL_HALO_ROWS(has_all_rows, RADIUS, p.border),
                t.cols + 2 * RADIUS,
                t.left == 0 ? RADIUS : 0,
                RADIUS + (uint32_t)ferry_min(p.cols - t.left, t.cols + RADIUS)};

    DECLARE_WEIGHTS(weights);
    if (t.top > RADIUS && t.top + t.rows + RADIUS < p.rows)
        fetch_slots(in, true, p);
    else
        fetch_slots(in, false, p);
    FERRY_LOCAL_PTR(uint32_t) table = (FERRY_LOCAL_PTR(uint32_t))(memory + p.table_offset);
    FERRY_NO_UNROLL
    for (uint32_t row = RANK; row < t.rows + 2 * RADIUS; row += ITEMS) {
        int64_t index =
            has_all_rows ? ferry_border_index((int64_t)row - RADIUS, t.rows, p.border) : row;
        table[row] = find_slot(in, index < 0 ? t.rows : (uint32_t)index, false, p).start;
    }
    ferry_fetch_wait();
    ferry_barrier();
    if (in.end - in.first < in.cols)
        fill_borders(in, p);
    ferry_barrier();

    FERRY_NO_UNROLL
    for (ferry_cell cell = first_strip(t); is_strip(cell, t, p); ferry_next_cell(&cell)) {
        source rows = {memory + cell.col * WIDTH * ELEM, table + cell.row * p.strip_rows};
        sum_strip(find_strip(t, memory, cell, p), &rows, weights);
    }
    put_tile(t, memory, p);
}
