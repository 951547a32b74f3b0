/* A stencil of RADIUS on elements of TYPE. A tile is staged with its halo, aligned whatever the
 * image's alignment, and each item computes blocks of it from whole chunks.
 *
 * With FEW_ROWS a tile has all the image's rows and no halo above or below, which would be most of
 * it. A table says which of its rows each row of the halo stands for. */
#define BY_STRIPS 0
#define WIDTH (16 / ELEM)
#include "tile.h"

#define HEIGHT (FEW_ROWS ? 1 : STENCIL_BLOCK_ROWS(ELEM, RADIUS))
#define HALO (STENCIL_HALO_BYTES(ELEM, RADIUS) / ELEM)

typedef struct window {
    ferry_local_const_bytes from;
    uint32_t top, pitch;
    FERRY_LOCAL_PTR(const uint32_t) row_offsets;
} window;

FERRY_INLINE void load_row(sum_t *values, window w, uint32_t row)
{
    ferry_local_const_bytes from =
        w.from + (FEW_ROWS ? w.row_offsets[w.top + row] : (w.top + row) * w.pitch);
    uint32_t words[(WIDTH + 2 * HALO) * ELEM / 4];
    load_words(words, from, sizeof words);
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH + 2 * RADIUS; x++)
        values[x] = element_as_sum(words, HALO - RADIUS + x);
}

/* Unrolled over its rows, a wide stencil would outgrow the instruction cache; and AMD's compiler
 * would keep 49 doubles of weights in registers, and spill. */
#if RADIUS > STENCIL_SMALL_RADIUS || (defined(FERRY_ARGS_ARE_REGISTERS) && ELEM == 8 && RADIUS == 3)
#define UNROLL_IF_SMALL FERRY_NO_UNROLL
#else
#define UNROLL_IF_SMALL FERRY_UNROLL
#endif

/* Each row of the tile is read once, and added to every row of the block that it reaches. */
FERRY_INLINE void sum_block(sum_t *sums, window w, weights_t weights)
{
    sum_t values[REACH];
    UNROLL_IF_SMALL
    for (uint32_t row = 0; row < HEIGHT + 2 * RADIUS; row++) {
        /* In the lowest images, most rows of the halo stand for the same row. */
        if (!FEW_ROWS || row == 0 || w.row_offsets[w.top + row] != w.row_offsets[w.top + row - 1])
            load_row(values, w, row);
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++)
            if (row - y < TAPS)
                add_taps(sums + y * WIDTH, values, weights, row - y);
    }
}

FERRY_INLINE ferry_u32x4 pack_row(const sum_t *sums)
{
    uint32_t words[4];
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++)
        set_bits(words, x, ELEM, sum_as_bits(sums[x]));
    return ferry_join_u32x4(words);
}

FERRY_INLINE void compute_block(ferry_u32x4 *chunks, window w, uint32_t row, uint32_t col,
                                weights_t weights)
{
    sum_t sums[HEIGHT * WIDTH] = {0};
    w.from += 16 * col;
    w.top = row;
    sum_block(sums, w, weights);
    FERRY_UNROLL
    for (uint32_t y = 0; y < HEIGHT; y++)
        chunks[y] = pack_row(sums + y * WIDTH);
}

#if FERRY_LANES >= 32

/* The vector moved up by `bytes`, below 16, with the last bytes of the lane before shifted in. This
 * turns the lanes' neighbouring chunks into chunks that are aligned where they are to be stored. */
FERRY_INLINE ferry_u32x4 shift_by_lanes(ferry_u32x4 vector, uint32_t bytes)
{
    uint32_t words[8], skip = 15 - bytes;
    ferry_split_u32x4(words + 4, vector);
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        words[i] = ferry_lane_shuffle_up_u32(words[4 + i], 1);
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

/* The chunk is `at` bytes into a row that ends `end` bytes from `to`. */
FERRY_INLINE void put_shifted(ferry_global_bytes to, ferry_u32x4 chunk, int32_t at, int32_t end,
                              bool is_wanted)
{
    /* The mask tells the compiler which shifts cannot occur. */
    uint32_t skew = ferry_skew(to, 16) & (16 - ELEM);
    chunk = shift_by_lanes(chunk, skew);
    at -= (int32_t)skew;
    if (is_wanted && at >= 0 && at + 16 <= end)
        ferry_store(ferry_u32x4, to + at, chunk);
    else if (is_wanted && at < end)
        ferry_store16_part(to + at, chunk, at < 0 ? skew : 0,
                           (uint32_t)ferry_min(end - at, 16) & (32 - ELEM));
}

FERRY_INLINE void put_by_lanes(tile t, window w, weights_t weights, stencil_shape p)
{
    uint32_t rows = t.rows, end = t.cols * ELEM;
    uint32_t across = ferry_min((end + (16 - ELEM) * p.overlap + 15) / 16, p.tile_cols / WIDTH);
    uint32_t blocks = (rows + HEIGHT - 1) / HEIGHT * across, lane = RANK % FERRY_LANES;
    /* Where the first lane can land inside a row, it repeats a block to feed the second. */
    uint32_t spare = p.overlap && (across > FERRY_LANES || (across & (across - 1)));
    float inverse = 1.0F / (float)across;
    FERRY_NO_UNROLL
    for (uint32_t first = RANK / FERRY_LANES * (FERRY_LANES - spare); first < blocks;
         first += ITEMS / FERRY_LANES * (FERRY_LANES - spare)) {
        uint32_t block = ferry_min(first + lane - spare, blocks - 1);
        uint32_t down = (uint32_t)(((float)block + 0.5F) * inverse), col = block - down * across;
        bool is_wanted =
            lane >= spare && block == first + lane - spare && (col >= p.overlap || t.left == 0);
        ferry_u32x4 chunks[HEIGHT];
        compute_block(chunks, w, down * HEIGHT, col, weights);
        ferry_global_bytes row_to = t.to + down * HEIGHT * p.dst_pitch;
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++, row_to += p.dst_pitch) {
            if (p.overlap)
                put_shifted(row_to, chunks[y], (int32_t)(16 * col), (int32_t)end,
                            is_wanted && down * HEIGHT + y < rows);
            else if (is_wanted && down * HEIGHT + y < rows)
                ferry_store(ferry_u32x4, row_to + 16 * col, chunks[y]);
        }
    }
}

#else

FERRY_INLINE void put_by_tile(tile t, ferry_local_bytes output, window w, weights_t weights,
                              stencil_shape p)
{
    FERRY_EACH_CELL (block, (t.rows + HEIGHT - 1) / HEIGHT, (t.cols + WIDTH - 1) / WIDTH) {
        ferry_u32x4 chunks[HEIGHT];
        compute_block(chunks, w, block.row * HEIGHT, block.col, weights);
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++) {
            uint32_t row = block.row * HEIGHT + y;
            if (p.output_offset)
                ferry_store_local(ferry_u32x4, output + (row * p.output_pitch + 16 * block.col),
                                  chunks[y]);
            else if (row < t.rows)
                ferry_store(ferry_u32x4, t.to + row * p.dst_pitch + 16 * block.col, chunks[y]);
        }
    }
    ferry_barrier();
    if (p.output_offset)
        ferry_unstage_2d_unsynced(t.to, p.dst_pitch, output, p.output_pitch, t.cols * ELEM, t.rows);
}

#endif

FERRY_KERNEL void ferry_stencil_blocks(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src),
                                       RANGE_IN(stored_weights), stencil_params params,
                                       ferry_local_arg space)
{
    stencil_shape p = params.shape;
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space);
    tile t = begin_tile(first_group, RANGE(dst), p.tiles_across, p);
    /* It is whole chunks already, and this tells the compiler. */
    uint32_t pitch = p.local_pitch / 16 * 16;

    DECLARE_WEIGHTS(weights);
    FERRY_LOCAL_PTR(uint32_t) row_offsets = (FERRY_LOCAL_PTR(uint32_t))(memory + p.table_offset);
    for (uint32_t row = RANK; FEW_ROWS && row < t.rows + 2 * RADIUS; row += ITEMS) {
        int64_t source = ferry_border_index((int64_t)row - RADIUS, t.rows, p.border);
        row_offsets[row] = (source < 0 ? t.rows : (uint32_t)source) * pitch;
    }
    uint32_t staged_rows = t.rows + STENCIL_HALO_ROWS(FEW_ROWS, RADIUS, p.border);
    /* Beyond the image cells go one by one, so there the halo is not rounded out. */
    uint32_t before = t.left > 0 ? HALO : RADIUS,
             after = t.left + t.cols + HALO <= p.cols ? HALO : RADIUS;
    ferry_stage_halo(memory + (HALO - before) * ELEM, pitch,
                     (FERRY_GLOBAL const elem_t *)RANGE(src), p.src_pitch, p.rows, p.cols,
                     FEW_ROWS ? 0 : (int64_t)t.top - RADIUS, (int64_t)t.left - before, staged_rows,
                     before + t.cols + after, p.border);

    window w = {memory, 0, pitch, row_offsets};
#if FERRY_LANES >= 32
    put_by_lanes(t, w, weights, p);
#else
    put_by_tile(t, memory + p.output_offset, w, weights, p);
#endif
}
