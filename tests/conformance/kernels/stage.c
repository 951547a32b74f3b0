/* Each group takes one case. It fills its window of local memory, stages into it, writes the whole
 * window out, then unstages from it. Neighbouring steps give a byte to different items, so a
 * missing barrier is a race. */
#include "shared.h"

FERRY_FUNC void fill_window(ferry_local_bytes window, uint32_t bytes)
{
    for (uint32_t i = ferry_item_rank(); i < bytes; i += ferry_group_items())
        window[bytes - 1 - i] = (uint8_t)(scramble(bytes - 1 - i) >> 24);
}

FERRY_FUNC void show_window(ferry_global_bytes windows, ferry_local_bytes window, uint32_t bytes)
{
    for (uint32_t i = ferry_item_rank(); i < bytes; i += ferry_group_items())
        windows[ferry_group_id(0) * bytes + bytes - 1 - i] = window[bytes - 1 - i];
}

#define ROUND_TRIP(name, stage, unstage)                                                       \
    FERRY_KERNEL void name(FERRY_GLOBAL uint8_t *windows, FERRY_GLOBAL uint8_t *out,           \
                           FERRY_GLOBAL const uint8_t *in, FERRY_GLOBAL const transfer *cases, \
                           uint32_t bytes, ferry_local_arg space)                              \
    {                                                                                          \
        ferry_local_bytes window = ferry_local_ptr(uint8_t, space);                            \
        transfer t = cases[ferry_group_id(0)];                                                 \
        ferry_local_bytes tile = window + t.local_at;                                          \
        in += t.global_at;                                                                     \
        out += ferry_group_id(0) * bytes + t.global_at;                                        \
        fill_window(window, bytes);                                                            \
        stage;                                                                                 \
        show_window(windows, window, bytes);                                                   \
        unstage;                                                                               \
        fill_window(window, bytes);                                                            \
    }

#define WAIT_FOR(begin)          \
    ferry_barrier();             \
    ferry_ticket ticket = begin; \
    ferry_stage_wait(ticket);    \
    ferry_barrier()

#define THEN_BARRIER(step) \
    step;                  \
    ferry_barrier()

ROUND_TRIP(range, ferry_stage(tile, in, t.row_bytes), ferry_unstage(out, tile, t.row_bytes))
ROUND_TRIP(range_unsynced, WAIT_FOR(ferry_stage_begin(tile, in, t.row_bytes)),
           THEN_BARRIER(ferry_unstage_unsynced(out, tile, t.row_bytes)))
ROUND_TRIP(rows, ferry_stage_2d(tile, t.local_pitch, in, t.global_pitch, t.row_bytes, t.rows),
           ferry_unstage_2d(out, t.global_pitch, tile, t.local_pitch, t.row_bytes, t.rows))
ROUND_TRIP(rows_unsynced,
           WAIT_FOR(ferry_stage_2d_begin(tile, t.local_pitch, in, t.global_pitch, t.row_bytes,
                                         t.rows)),
           THEN_BARRIER(ferry_unstage_2d_unsynced(out, t.global_pitch, tile, t.local_pitch,
                                                  t.row_bytes, t.rows)))
ROUND_TRIP(tile_unsynced,
           WAIT_FOR(ferry_stage_tile_begin(tile, t.local_pitch, in, t.global_pitch, t.row_bytes,
                                           t.rows, ferry_group_items())),
           ferry_unstage_2d(out, t.global_pitch, tile, t.local_pitch, t.row_bytes, t.rows))
#ifdef FERRY_HAS_BULK_COPY
ROUND_TRIP(range_bulk, ferry_stage_bulk(tile, in, t.row_bytes),
           ferry_unstage_bulk(out, tile, t.row_bytes))
#endif

/* Reverses each of `tiles` tiles, while the next is on its way. */
FERRY_KERNEL void double_buffer(FERRY_GLOBAL uint32_t *out, FERRY_GLOBAL const uint32_t *in,
                                uint32_t words, uint32_t tiles, ferry_local_arg space)
{
    FERRY_LOCAL_PTR(uint32_t) both = ferry_local_ptr(uint32_t, space);
    ferry_ticket ticket = ferry_stage_begin(both, in, 4 * words);
    for (uint32_t tile = 0; tile < tiles; tile++) {
        ferry_stage_wait(ticket);
        ferry_barrier();
        uint32_t next = (tile + 1) % tiles;
        ticket = ferry_stage_begin(both + (tile + 1) % 2 * words, in + next * words, 4 * words);
        for (uint32_t i = ferry_item_rank(); i < words; i += ferry_group_items())
            out[tile * words + i] = both[tile % 2 * words + words - 1 - i];
    }
    ferry_stage_wait(ticket);
}

/* The items write the tile themselves, and leave the barriers to ferry_unstage. */
FERRY_KERNEL void reverse_tiles(FERRY_GLOBAL uint32_t *data, uint32_t words, uint32_t tiles,
                                ferry_local_arg space)
{
    FERRY_LOCAL_PTR(uint32_t) tile = ferry_local_ptr(uint32_t, space);
    for (; tiles > 0; tiles--, data += words) {
        for (uint32_t i = ferry_item_rank(); i < words; i += ferry_group_items())
            tile[words - 1 - i] = data[i];
        ferry_unstage(data, tile, 4 * words);
    }
}

#define HALO(elem)                                                                                \
    typedef struct {                                                                              \
        uint8_t bytes[elem];                                                                      \
    } element_##elem;                                                                             \
    FERRY_KERNEL void halo_##elem(FERRY_GLOBAL uint8_t *windows, FERRY_GLOBAL const uint8_t *in,  \
                                  FERRY_GLOBAL const halo_case *cases, uint32_t bytes,            \
                                  ferry_local_arg space)                                          \
    {                                                                                             \
        ferry_local_bytes window = ferry_local_ptr(uint8_t, space);                               \
        halo_case c = cases[ferry_group_id(0)];                                                   \
        fill_window(window, bytes);                                                               \
        ferry_stage_halo(window + c.local_at, c.local_pitch,                                      \
                         (FERRY_GLOBAL const element_##elem *)(in + c.image_at), c.pitch, c.rows, \
                         c.cols, c.top, c.left, c.tile_rows, c.tile_cols, c.border);              \
        show_window(windows, window, bytes);                                                      \
    }

HALO(1)
HALO(2)
HALO(3)
HALO(4)
HALO(8)
HALO(12)
HALO(16)

FERRY_KERNEL void halo_3d(FERRY_GLOBAL uint8_t *windows, FERRY_GLOBAL const uint8_t *in,
                          FERRY_GLOBAL const volume_case *cases, uint32_t bytes,
                          ferry_local_arg space)
{
    ferry_local_bytes window = ferry_local_ptr(uint8_t, space);
    volume_case v = cases[ferry_group_id(0)];
    halo_case c = v.plane;
    fill_window(window, bytes);
    ferry_stage_halo_3d(window + c.local_at, c.local_pitch, v.local_plane_pitch,
                        (FERRY_GLOBAL const element_4 *)(in + c.image_at), c.pitch, v.plane_pitch,
                        v.planes, c.rows, c.cols, v.front, c.top, c.left, v.tile_planes,
                        c.tile_rows, c.tile_cols, c.border);
    show_window(windows, window, bytes);
}
