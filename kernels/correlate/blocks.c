/* Any window, from elements of TYPE to those of DST. Rows are staged with their halo, and each item
 * computes blocks from them. WAY says what a group takes:
 *
 *   STENCIL_TILES     A tile. If the window spans planes, the group goes through them.
 *   STENCIL_FEW_ROWS  A tile with all the image's rows and no halo above or below, which would be
 *                     most of it. A table says which of its rows each row of the halo stands for.
 *   STENCIL_DOWN      A band, which it goes down a few rows at a time.
 *
 * A group that moves stages its next step while it sums, and sums each row or plane only once. */
#include "output.h"

#define MOVES (LAYERS > 1)

/* How a tile's blocks are dealt out. All lanes of a run stay together, since they shift rows to
 * each other. Where the first can land inside a row, it is spare: it repeats a block to feed the
 * second. */
typedef struct deal {
    uint32_t across, blocks, spare;
    bool is_leftmost;
} deal;

FERRY_INLINE deal plan_deal(tile t, stencil_shape p)
{
    deal d;
    d.across = ferry_min(t.cols + (WIDTH - 1) * (1 + p.overlap), p.tile_cols) / WIDTH;
    d.blocks = GOES_DOWN ? d.across : (t.rows + HEIGHT - 1) / HEIGHT * d.across;
    d.spare = SHIFTS && p.overlap && (d.across > LANES || (d.across & (d.across - 1)));
    d.is_leftmost = t.left == 0;
    return d;
}

/* The item's block, where that of its run's first working lane is `first`. */
FERRY_INLINE block find_block(deal d, uint32_t first, stencil_shape p)
{
    uint32_t lane = RANK % LANES, own = first + lane - d.spare,
             index = ferry_min(own, d.blocks - 1);
    uint32_t down = GOES_DOWN ? 0 : small_quotient(index, d.across);
    block b = {down * HEIGHT, index - down * d.across, false};
    b.is_wanted = lane >= d.spare && index == own && (b.col >= p.overlap || d.is_leftmost);
    return b;
}

FERRY_INLINE void make_block(output out, block b, sum_t *sums, window w, weights_t weights,
                             stencil_shape p)
{
    uint32_t words[HEIGHT * ROW_WORDS];
    w.top = b.top;
    w.col = b.col * WIDTH;
    sum_block(words, sums, w, weights, p);
    put_block(out, b, words, p);
}

/* What step `step` reads, of the `rows` in the table. */
FERRY_INLINE band band_at(staging s, uint32_t rows, uint32_t step, stencil_shape p)
{
    int64_t plane = RADIUS_Z > 0 ? s.planes[step] : 0;
    band b = {ferry_max(plane, (int64_t)0), GOES_DOWN ? step * p.step_rows : 0, rows, plane < 0};
    b.rows = GOES_DOWN ? ferry_min(rows - b.top, p.step_rows) : rows;
    return b;
}

FERRY_KERNEL void ferry_correlate_blocks(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                         RANGE_IN(stored_weights), stencil_params params,
                                         ferry_local_arg space)
{
#if !WEIGHTS_ARE_STAGED
    DECLARE_WEIGHTS(weights); /* first, which frees AMD's scalar registers of them */
#endif
    stencil_shape p = params.shape;
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    uint32_t layer = divide(GROUP, p.by_plane_groups);
    uint64_t front = (uint64_t)layer * p.tile_planes;
    tile t = begin_tile(GROUP - layer * p.plane_groups, RANGE(dst) + front * p.dst_plane_pitch,
                        p.tiles_across, p);
    uint32_t rows = t.rows + STENCIL_HALO_ROWS(FEW_ROWS, RADIUS_Y, p.border);
    uint32_t planes =
        RADIUS_Z > 0 ? (uint32_t)ferry_min(p.planes - front, p.tile_planes) + 2 * RADIUS_Z : 0;
    ferry_global_const_bytes src = RANGE(src) + (RADIUS_Z > 0 ? 0 : front * p.src_plane_pitch);
    staging s =
        plan_staging(memory + p.table_offset, src, t, FEW_ROWS ? 0 : (int64_t)t.top - RADIUS_Y,
                     rows, (int64_t)front - RADIUS_Z, planes, p);
    FERRY_LOCAL_PTR(uint16_t) staged_rows = (FERRY_LOCAL_PTR(uint16_t))s.sides + 2 * NEAR;
    for (uint32_t row = RANK; FEW_ROWS && row < t.rows + 2 * RADIUS_Y; row += ITEMS) {
        int64_t source = ferry_border_index((int64_t)row - RADIUS_Y, t.rows, p.border);
        staged_rows[row] = (uint16_t)(source < 0 ? t.rows : source);
    }
#if WEIGHTS_ARE_STAGED
    DECLARE_WEIGHTS(weights);
#endif
    ferry_barrier();
    sum_t sums[LAYERS * LAYER] = {0};
    window w = {memory + p.across_offset, 0, 0, staged_rows};
    output out = {t.to, memory + p.output_offset, 0, MOVES ? 0 : t.rows, t.cols * DST_ELEM};
#if MOVES
    uint32_t steps = GOES_DOWN ? (rows + p.step_rows - 1) / p.step_rows : planes;
    deal d = plan_deal(t, p);
    uint32_t first = RANK / LANES * (LANES - d.spare);
    block own = find_block(d, first, p);
    /* Each turn begins to stage one step, and sums the one before it. Sums along the rows free the
     * buffer, so with those there is only one. */
    FERRY_NO_UNROLL
    for (uint32_t next = 0; next <= steps; next++) {
        ferry_local_bytes staged = memory + (ACROSS ? 0 : next % 2 * p.buffer_bytes);
        band coming = band_at(s, rows, ferry_min(next, steps - 1), p);
        coming.rows = next < steps ? coming.rows : 0;
        fetch_band(staged, coming, s, p);
        if (next > 0) {
            int32_t done = (int32_t)((next - 1) * (GOES_DOWN ? p.step_rows : 1)) - (LAYERS - 1);
            out.to = t.to + done * (int64_t)(GOES_DOWN ? p.dst_pitch : p.dst_plane_pitch);
            out.end = GOES_DOWN ? ferry_min(t.rows - (uint32_t)done, p.step_rows) : t.rows;
            out.first = done >= 0 ? 0 : GOES_DOWN ? ferry_min((uint32_t)-done, out.end) : t.rows;
            block b = own;
            FERRY_NO_UNROLL
            for (; first < d.blocks && (!GOES_DOWN || b.top < out.end); b.top += HEIGHT) {
                make_block(out, b, sums, w, weights, p);
                if (!GOES_DOWN)
                    break;
            }
        }
        end_step(out, p);
        await_band(staged, coming, s, p);
#if ACROSS
        sum_across(memory + p.across_offset, staged, coming.rows, t.cols, weights, p);
        ferry_barrier();
#else
        w.from = staged;
#endif
    }
#else
    band all = band_at(s, rows, 0, p);
    fetch_band(memory, all, s, p);
    deal d = plan_deal(t, p);
    await_band(memory, all, s, p);
    FERRY_NO_UNROLL
    for (uint32_t first = RANK / LANES * (LANES - d.spare); first < d.blocks;
         first += ITEMS / LANES * (LANES - d.spare))
        make_block(out, find_block(d, first, p), sums, w, weights, p);
    end_step(out, p);
#endif
}
