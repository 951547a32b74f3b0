/* Writing blocks to dst, in aligned stores whatever its alignment. */
#ifndef FERRY_KERNELS_CORRELATE_OUTPUT_H
#define FERRY_KERNELS_CORRELATE_OUTPUT_H

#include "block.h"

#define ROW_BYTES (WIDTH * DST_ELEM) /* of a block */

/* Fewer lanes are not named at all, which leaves their number to the compiler. */
#if FERRY_LANES >= 32
#define SHIFTS STENCIL_SHIFTS(FERRY_LANES, WIDTH, ELEM, DST_ELEM)
#define LANES (SHIFTS ? FERRY_LANES : 1)

/* Moves a row up by `bytes`, below ROW_BYTES, with the last bytes of the lane before shifted in. */
FERRY_INLINE void shift_row(uint32_t *words, uint32_t bytes)
{
    uint32_t both[2 * ROW_WORDS];
    FERRY_UNROLL
    for (uint32_t i = 0; i < ROW_WORDS; i++) {
        both[i] = i < DST_ELEM / 4 ? 0 : ferry_lane_shuffle_up_u32(words[i], 1);
        both[ROW_WORDS + i] = words[i];
    }
    FERRY_UNROLL
    for (uint32_t step = ROW_WORDS / 2; step > 0; step /= 2) {
        FERRY_UNROLL
        for (uint32_t i = 0; i < ROW_WORDS + step; i++)
            both[i] = 4 * step < DST_ELEM || !(bytes & 4 * step) ? both[i + step] : both[i];
    }
    FERRY_UNROLL
    for (uint32_t i = 0; i < ROW_WORDS; i++)
        words[i] = DST_ELEM >= 4
                       ? both[i + 1]
                       : ferry_pick_bytes(both[i], both[i + 1], 0x7654 - 0x1111 * (bytes % 4));
}

#else
#define SHIFTS 0
#define LANES 1
#endif

/* What a step finishes: the rows from `first` to before `end`. */
typedef struct output {
    ferry_global_bytes to;
    ferry_local_bytes packed; /* the output tile, if there is one */
    uint32_t first, end, row_bytes;
} output;

typedef struct block {
    uint32_t top, col; /* the second counts blocks */
    bool is_wanted;
} block;

/* The elements of a block's row that are among the `end` bytes of dst's, where it begins at `at`.
 */
FERRY_INLINE void put_part(ferry_global_bytes to, const uint32_t *words, int32_t at, int32_t end)
{
    uint32_t first = (uint32_t)ferry_max(-at, 0) / DST_ELEM;
    uint32_t last = (uint32_t)ferry_clamp(end - at, 0, ROW_BYTES) / DST_ELEM;
    uint32_t inside = ((1U << last) - 1) >> first << first;
    FERRY_UNROLL
    for (uint32_t x = 0; x < WIDTH; x++) {
        uint32_t element[2] = {words[x * DST_ELEM / 4] >> x * DST_ELEM % 4 * 8,
                               words[(x * DST_ELEM + DST_ELEM - 1) / 4]};
        if (inside >> x & 1)
            store_global_words(to + x * DST_ELEM, element, DST_ELEM);
    }
}

/* All of a run's lanes call this together. */
FERRY_INLINE void put_block(output out, block b, uint32_t *words, stencil_shape p)
{
    uint32_t at = ROW_BYTES * b.col, skews[HEIGHT] = {0};
    ferry_global_bytes to = out.to + b.top * p.dst_pitch + at;
#if SHIFTS
    if (p.overlap) {
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++) {
            skews[y] = ferry_skew(to + y * p.dst_pitch, ROW_BYTES);
            shift_row(words + y * ROW_WORDS, skews[y]);
        }
    }
#endif
    uint32_t row = b.top - out.first, rows = b.is_wanted ? out.end - out.first : 0;
    if (!SHIFTS && p.output_offset) {
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++)
            if (row + y < rows)
                store_words(out.packed + ((b.top + y) * p.output_pitch + at), words + y * ROW_WORDS,
                            ROW_BYTES);
    } else if (b.col >= p.overlap && at + ROW_BYTES <= out.row_bytes) {
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++, to += p.dst_pitch) {
            FERRY_UNROLL
            for (uint32_t part = 0; part < ROW_BYTES; part += 16)
                if (row + y < rows)
                    store_global_words(to - skews[y] + part, words + y * ROW_WORDS + part / 4,
                                       ferry_min(ROW_BYTES, 16));
        }
    } else if (b.is_wanted) {
        FERRY_UNROLL
        for (uint32_t y = 0; y < HEIGHT; y++, to += p.dst_pitch)
            if (row + y < rows)
                put_part(to - skews[y], words + y * ROW_WORDS, (int32_t)(at - skews[y]),
                         (int32_t)out.row_bytes);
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

#endif
