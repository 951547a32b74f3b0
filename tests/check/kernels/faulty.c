/* Kernels that are right or wrong as their arguments make them. A test finds a call's line by the
 * comment on it. */
#include "shared.h"

/* Each group moves `bytes` from its own `step` of `in` to the same place in `out`. `lean` makes
 * item 5 pass another size. */
FERRY_KERNEL void pass_through(FERRY_GLOBAL uint8_t *out, FERRY_GLOBAL const uint8_t *in,
                               int64_t step, int64_t bytes, uint32_t local_at, uint32_t lean,
                               ferry_local_arg /* a { in a comment */ other, ferry_local_arg space)
{
    FERRY_LOCAL_PTR(uint8_t) tile = ferry_local_ptr(uint8_t, space) + local_at;
    int64_t at = (int64_t)ferry_group_id(0) * step;
    ferry_stage(tile, in + at, bytes - (ferry_item_rank() == 5 ? lean : 0)); /* at: in */
    ferry_unstage(out + at, tile, bytes);                                    /* at: out */
}

FERRY_KERNEL void into_array(FERRY_GLOBAL const uint8_t *in, uint32_t pitch, uint32_t rows,
                             uint32_t image_rows, uint32_t begun)
{
    FERRY_LOCAL_ARRAY(uint8_t, tile, 64);
    stage_rows(tile, in, pitch, rows);
    ferry_stage_halo(tile, 8, in, 16, image_rows, 16, -1, -1, 8, 8, 0); /* at: halo */
    ferry_stage_wait(ferry_stage_begin(tile, in, begun));               /* at: begin */
}

FERRY_KERNEL void of_volume(FERRY_GLOBAL const uint8_t *in, uint32_t planes, uint32_t tile_planes,
                            uint32_t pixels)
{
    FERRY_LOCAL_ARRAY(uint8_t, tile, 64);
    ferry_stage_halo_3d(tile, 4, 16, in, 8, 32, planes, 4, 8, -1, -1, -1, tile_planes, 4, 4, 0);
    ferry_fetch_halo(tile, 8, in, 0, 1, pixels, 4, 0, -4, 1, 8, 0);
    ferry_fetch_wait();
}

FERRY_KERNEL void promise(FERRY_GLOBAL const uint8_t *in, uint32_t pitch, uint32_t rows,
                          uint32_t items)
{
    FERRY_LOCAL_ARRAY(uint8_t, tile, 64);
    ferry_stage_wait(ferry_stage_tile_begin(tile, 16, in, pitch, 16, rows, items)); /* at: tile */
}

FERRY_KERNEL void follow(FERRY_GLOBAL const uint64_t *address, uint32_t callers)
{
    FERRY_LOCAL_ARRAY(uint8_t, tile, 16);
    if (ferry_item_rank() >= callers)
        return;
    ferry_stage(tile, (FERRY_GLOBAL const uint8_t *)*address, 16); /* at: follow */
}

#define DEFINE_READER(name)                                                            \
    FERRY_KERNEL void read_##name(FERRY_GLOBAL uint32_t *out, ferry_local_arg space)   \
    {                                                                                  \
        out[ferry_global_id(0)] = ferry_local_ptr(uint32_t, space)[ferry_item_rank()]; \
    }
DEFINE_READER(unwritten)

FERRY_KERNEL void wait_for(FERRY_GLOBAL const uint8_t *in, uint32_t waits, ferry_local_arg space)
{
    ferry_local_bytes tile = ferry_local_ptr(uint8_t, space);
    ferry_stage_wait(ferry_stage_begin(tile, in, 16));
    ferry_ticket ticket = ferry_stage_2d_begin(tile + 16, 16, in, 16, 16, 1); /* at: unwaited */
    for (uint32_t i = 0; i < waits; i++)
        ferry_stage_wait(ticket);
}
