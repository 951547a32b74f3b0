/* Any window, from elements of TYPE to those of DST. Rows are staged with their halo, aligned
 * whatever the image's alignment, and each item computes blocks from them. WAY says what a group
 * takes:
 *
 *   STENCIL_TILES     A tile. If the window spans planes, the group goes through them.
 *   STENCIL_FEW_ROWS  A tile with all the image's rows and no halo above or below, which would be
 *                     most of it. A table says which of its rows each row of the halo stands for.
 *   STENCIL_DOWN      A band, which it goes down a few rows at a time.
 *
 * A group that moves stages its next step while it sums, and sums each row or plane only once. */
#include "block.h"
#include "tile.h"

#define MOVES (LAYERS > 1)
#define BLOCK_BYTES (WIDTH * DST_ELEM) /* of one row */

/* Fewer lanes are not named at all, which leaves their number to the compiler. */
#if FERRY_LANES >= 32
#define SHIFTS STENCIL_SHIFTS(FERRY_LANES, BLOCK_BYTES)
#define LANES (SHIFTS ? FERRY_LANES : 1)
#define FROM_LANE_BEFORE(word) ferry_lane_shuffle_up_u32(word, 1)
#else
#define SHIFTS 0
#define LANES 1
#endif

#if SHIFTS

/* The vector moved up by `bytes`, below 16, with the last bytes of the lane before shifted in. This
 * turns the lanes' neighbouring chunks into chunks that are aligned where they are to be stored. */
FERRY_INLINE ferry_u32x4 shift_by_lanes(ferry_u32x4 vector, uint32_t bytes)
{
    uint32_t words[8], skip = 15 - bytes;
    ferry_split_u32x4(words + 4, vector);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        words[i] = FROM_LANE_BEFORE(words[4 + i]);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 6; i++)
        words[i] = skip & 8 ? words[i + 2] : words[i];
    FERRY_UNROLL
    for (uint32_t i = 0; i < 5; i++)
        words[i] = skip & 4 ? words[i + 1] : words[i];
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        words[i] = ferry_pick_bytes(words[i], words[i + 1], 0x7654 - 0x1111 * (bytes % 4));
    return ferry_join_u32x4(words);
}

/* The same by whole words, where all lanes shift by the same. */
FERRY_INLINE ferry_u32x4 shift_together(ferry_u32x4 v, uint32_t bytes)
{
    if (bytes == 0)
        return v;
    uint32_t w = FROM_LANE_BEFORE(v.w);
    if (bytes == 4)
        return ferry_make_u32x4(w, v.x, v.y, v.z);
    uint32_t z = FROM_LANE_BEFORE(v.z);
    if (bytes == 8)
        return ferry_make_u32x4(z, w, v.x, v.y);
    return ferry_make_u32x4(FROM_LANE_BEFORE(v.y), z, w, v.x);
}

/* The chunk is `at` bytes into a row that ends `end` bytes from `to`. */
FERRY_INLINE void put_shifted(ferry_global_bytes to, ferry_u32x4 chunk, int32_t at, int32_t end,
                              bool is_wanted)
{
    /* The mask tells the compiler which shifts cannot occur. */
    uint32_t skew = ferry_skew(to, 16) & (16 - DST_ELEM);
    bool rows_match = DST_ELEM >= 4 && (GOES_DOWN || HEIGHT * DST_ELEM % 16 == 0);
    chunk = rows_match ? shift_together(chunk, skew) : shift_by_lanes(chunk, skew);
    at -= (int32_t)skew;
    if (is_wanted && at >= 0 && at + 16 <= end)
        ferry_store(ferry_u32x4, to + at, chunk);
    else if (is_wanted && at < end)
        ferry_store16_part(to + at, chunk, at < 0 ? skew : 0,
                           (uint32_t)ferry_min(end - at, 16) & (32 - DST_ELEM));
}

#endif

/* What a step finishes: the rows from `first` to before `end`. */
typedef struct output {
    ferry_global_bytes to;
    ferry_local_bytes packed; /* the output tile, if there is one */
    uint32_t first, end, row_bytes;
    bool is_leftmost;
} output;

/* `to` is the block's row in dst. */
FERRY_INLINE void put_row(output out, ferry_global_bytes to, uint32_t row, uint32_t col,
                          const uint32_t *words, bool is_wanted, stencil_shape p)
{
    uint32_t at = BLOCK_BYTES * col;
    is_wanted = is_wanted && (!MOVES || row >= out.first) && row < out.end;
#if SHIFTS
    if (p.overlap) {
        put_shifted(to, ferry_join_u32x4(words), (int32_t)at, (int32_t)out.row_bytes, is_wanted);
        return;
    }
#endif
    if (!SHIFTS && p.output_offset) {
        if (is_wanted)
            store_words(out.packed + (row * p.output_pitch + at), words, BLOCK_BYTES);
        return;
    }
    FERRY_UNROLL
    for (uint32_t part = 0; part < BLOCK_BYTES; part += 16)
        if (is_wanted && (part == 0 || at + part < out.row_bytes))
            store_global_words(to + at + part, words + part / 4, ferry_min(BLOCK_BYTES, 16));
}

/* Sums the block whose first row is `top`, and writes it. */
FERRY_INLINE void put_block(output out, sum_t *sums, window w, uint32_t top, uint32_t col,
                            bool is_wanted, weights_t weights, stencil_shape p)
{
    w.from += WIDTH * ELEM * col;
    w.top = top;
    add_step(sums, w, weights);
    uint32_t words[HEIGHT][(BLOCK_BYTES + 3) / 4];
    FERRY_UNROLL
    for (uint32_t y = 0; y < HEIGHT; y++)
        pack_row(words[y], sums, y, weights);
    ferry_global_bytes to = out.to + top * p.dst_pitch;
    FERRY_UNROLL
    for (uint32_t y = 0; y < HEIGHT; y++, to += p.dst_pitch)
        put_row(out, to, top + y, col, words[y], is_wanted, p);
}

/* All lanes of a sub-group stay together, since they shift chunks to each other. */
FERRY_INLINE void put_blocks(output out, sum_t *sums, window w, weights_t weights, stencil_shape p)
{
    uint32_t reach = out.row_bytes + (BLOCK_BYTES - DST_ELEM) * p.overlap;
    uint32_t across = ferry_min((reach + BLOCK_BYTES - 1) / BLOCK_BYTES, p.tile_cols / WIDTH);
    uint32_t blocks = GOES_DOWN ? across : (out.end + HEIGHT - 1) / HEIGHT * across;
    /* Where the first lane can land inside a row, it repeats a block to feed the second. */
    uint32_t spare = SHIFTS && p.overlap && (across > LANES || (across & (across - 1)));
    uint32_t lane = RANK % LANES;
    float inverse = 1.0F / (float)across;
    FERRY_NO_UNROLL
    for (uint32_t first = RANK / LANES * (LANES - spare); first < blocks;
         first += ITEMS / LANES * (LANES - spare)) {
        uint32_t block = ferry_min(first + lane - spare, blocks - 1);
        uint32_t down = GOES_DOWN ? 0 : (uint32_t)(((float)block + 0.5F) * inverse);
        uint32_t col = block - down * across;
        bool is_wanted =
            lane >= spare && block == first + lane - spare && (col >= p.overlap || out.is_leftmost);
        FERRY_NO_UNROLL
        for (uint32_t row = 0; row < (GOES_DOWN ? out.end : 1); row++)
            put_block(out, sums, w, down * HEIGHT + row, col, is_wanted, weights, p);
        if (MOVES)
            break;
    }
}

FERRY_INLINE void end_step(output out, stencil_shape p)
{
    if (!SHIFTS)
        ferry_barrier();
    if (!SHIFTS && p.output_offset && out.first < out.end)
        ferry_unstage_2d_unsynced(out.to + out.first * p.dst_pitch, p.dst_pitch,
                                  out.packed + out.first * p.output_pitch, p.output_pitch,
                                  out.row_bytes, out.end - out.first);
}

/* Begins to stage what step `step` reads. `front` is the group's first plane. */
FERRY_INLINE void fetch_step(ferry_local_bytes to, ferry_global_const_bytes src, tile t,
                             uint64_t front, uint32_t step, stencil_shape p)
{
    int64_t plane = (int64_t)front, top = FEW_ROWS ? 0 : (int64_t)t.top - RADIUS_Y;
    uint32_t rows = t.rows + STENCIL_HALO_ROWS(FEW_ROWS, RADIUS_Y, p.border);
    if (GOES_DOWN) {
        top += step * p.step_rows;
        rows = ferry_min(rows - step * p.step_rows, p.step_rows);
    } else if (MOVES) {
        plane = ferry_border_index(plane + step - RADIUS_Z, (int64_t)p.planes, p.border);
    }
    bool is_zero = RADIUS_Z > 0 && plane < 0;
    src += is_zero ? 0 : (uint64_t)plane * p.src_plane_pitch;
    /* The pitch is whole chunks already, and this tells the compiler. */
    uint32_t pitch = p.local_pitch / 16 * 16;
    /* Most steps are aligned and far from the borders, and need not find that out the long way. */
    ferry_global_const_bytes from =
        src + top * (int64_t)p.src_pitch + ((int64_t)t.left - HALO) * ELEM;
    if (t.left >= HALO && t.left - HALO + pitch / ELEM <= p.cols && top >= 0 &&
        top + rows <= p.rows && !is_zero &&
        (ferry_skew(from, 16) | (uint32_t)p.src_pitch) % 16 == 0) {
        FERRY_EACH_CELL (cell, rows, pitch / 16)
            ferry_fetch16_wide(to + (cell.row * pitch + 16 * cell.col),
                               from + cell.row * p.src_pitch + 16 * cell.col);
        return;
    }
    /* Beyond the image cells go one by one, so there the halo is not rounded out. */
    uint32_t before = t.left > 0 ? HALO : NEAR,
             after = t.left + t.cols + HALO <= p.cols ? HALO : NEAR;
    ferry_fetch_halo(to + (HALO - before) * ELEM, pitch, (FERRY_GLOBAL const elem_t *)src,
                     p.src_pitch, is_zero ? 0 : p.rows, p.pixels, CHANNELS, top,
                     (int64_t)t.left - before, rows, before + t.cols + after, p.border);
}

FERRY_KERNEL void ferry_correlate_blocks(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                         RANGE_IN(stored_weights), stencil_params params,
                                         ferry_local_arg space)
{
    stencil_shape p = params.shape;
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    uint32_t layer = p.planes > 1 ? GROUP / p.plane_groups : 0;
    uint64_t front = (uint64_t)layer * p.tile_planes;
    tile t = begin_tile(GROUP - layer * p.plane_groups, RANGE(dst) + front * p.dst_plane_pitch,
                        p.tiles_across, p);
    uint32_t pitch = p.local_pitch / 16 * 16, read_rows = t.rows + 2 * RADIUS_Y;

    DECLARE_WEIGHTS(weights);
    FERRY_LOCAL_PTR(uint32_t) row_offsets = (FERRY_LOCAL_PTR(uint32_t))(memory + p.table_offset);
    for (uint32_t row = RANK; FEW_ROWS && row < read_rows; row += ITEMS) {
        int64_t source = ferry_border_index((int64_t)row - RADIUS_Y, t.rows, p.border);
        row_offsets[row] = (source < 0 ? t.rows : (uint32_t)source) * pitch;
    }
    sum_t sums[LAYERS * BLOCK] = {0};
    window w = {memory, 0, pitch, row_offsets};
    output out = {t.to,       memory + p.output_offset, 0, MOVES ? 0 : t.rows, t.cols * DST_ELEM,
                  t.left == 0};
#if MOVES
    uint32_t steps = GOES_DOWN
                         ? (read_rows + p.step_rows - 1) / p.step_rows
                         : (uint32_t)ferry_min(p.planes - front, p.tile_planes) + 2 * RADIUS_Z;
    /* Each turn begins to stage one step, and sums the one before it. */
    FERRY_NO_UNROLL
    for (uint32_t next = 0; next <= steps; next++) {
        if (next < steps)
            fetch_step(memory + next % 2 * p.buffer_bytes, RANGE(src), t, front, next, p);
        if (next > 0) {
            int32_t done = (int32_t)((next - 1) * (GOES_DOWN ? p.step_rows : 1)) - (LAYERS - 1);
            out.to = t.to + done * (int64_t)(GOES_DOWN ? p.dst_pitch : p.dst_plane_pitch);
            out.end = GOES_DOWN ? ferry_min(t.rows - (uint32_t)done, p.step_rows) : t.rows;
            out.first = done >= 0 ? 0 : GOES_DOWN ? (uint32_t)-done : t.rows;
            w.from = memory + (next - 1) % 2 * p.buffer_bytes;
            put_blocks(out, sums, w, weights, p);
        }
        end_step(out, p);
        ferry_fetch_wait();
        ferry_barrier();
    }
#else
    fetch_step(memory, RANGE(src), t, front, 0, p);
    ferry_fetch_wait();
    ferry_barrier();
    put_blocks(out, sums, w, weights, p);
    end_step(out, p);
#endif
}
