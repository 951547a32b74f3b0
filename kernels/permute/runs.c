/* Moves long runs that lie together on both sides, in chunks that are aligned in dst. Addresses and
 * lengths are multiples of UNIT. A table has the offsets of each run of the box. */
#include "box.h"

#define IN_FLIGHT 4

typedef struct run {
    ferry_global_bytes to;
    ferry_global_const_bytes from;
    ferry_range_cut cut;
} run;

FERRY_INLINE run find_run(run corner, FERRY_LOCAL_PTR(const int64_t) offsets, uint32_t bytes)
{
    run r = {corner.to + offsets[0], corner.from + offsets[1], {0, bytes / 16}};
    if (UNIT < 16)
        r.cut =
            ferry_cut_range(ferry_skew(r.to, 16), ferry_skew(UNIT < 4 ? r.from : r.to, 16), bytes);
    return r;
}

FERRY_INLINE ferry_u32x4 load_chunk(ferry_global_const_bytes from)
{
    if (UNIT != 4)
        return UNIT == 16 ? ferry_load(ferry_u32x4, from) : ferry_load16_unaligned(from);
    return ferry_make_u32x4(ferry_load(uint32_t, from), ferry_load(uint32_t, from + 4),
                            ferry_load(uint32_t, from + 8), ferry_load(uint32_t, from + 12));
}

FERRY_KERNEL void ferry_permute_runs(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), box_params p,
                                     ferry_local_arg space)
{
    FERRY_LOCAL_PTR(int64_t) table = ferry_local_ptr(int64_t, space);
    box b = find_box(GROUP, &p);
    uint32_t runs = b.sizes.lines, bytes = b.sizes.line_bytes;
    FERRY_NO_UNROLL
    for (uint32_t i = RANK; i < runs; i += ITEMS) {
        table[2 * i] = locate(p.lines, i) >> PERMUTE_LOCAL_BITS;
        table[2 * i + 1] = locate(p.rows, i) >> PERMUTE_LOCAL_BITS;
    }
    ferry_barrier();

    run corner = {RANGE(dst) + b.dst, RANGE(src) + b.src, {0, 0}};
    FERRY_NO_UNROLL
    for (ferry_cell cell = ferry_first_cell(bytes / 16); cell.row < runs;) {
        ferry_u32x4 chunks[IN_FLIGHT];
        ferry_global_bytes to[IN_FLIGHT];
        bool is_wanted[IN_FLIGHT];
        FERRY_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            run r = find_run(corner, table + 2 * ferry_min(cell.row, runs - 1), bytes);
            uint32_t at = r.cut.head + 16 * cell.col;
            is_wanted[i] = cell.row < runs && cell.col < r.cut.chunks;
            to[i] = r.to + at;
            /* A branch would keep the loads apart, so one that is not wanted goes somewhere safe.
             */
            chunks[i] = load_chunk(is_wanted[i] ? r.from + at : RANGE(src) + 16);
            ferry_next_cell(&cell);
        }
        FERRY_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; i++)
            if (is_wanted[i])
                ferry_store(ferry_u32x4, to[i], chunks[i]);
    }
    /* Beside a run's chunks are up to 18 bytes on each side, or 3 words. */
    FERRY_EACH_CELL (cell, UNIT < 16 ? runs : 0, UNIT < 4 ? 36 : 6) {
        run r = find_run(corner, table + 2 * cell.row, bytes);
        uint32_t at = UNIT * cell.col + (UNIT * cell.col < r.cut.head ? 0 : 16 * r.cut.chunks);
        if (at < bytes)
            ferry_store(BITS_OF(UNIT), r.to + at, ferry_load(BITS_OF(UNIT), r.from + at));
    }
}
