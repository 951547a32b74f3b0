/* The checked mode's forms of the staging primitives. Only a program that is built under
 * FERRY_CHECK=1 includes this. Each form checks its call, and then makes the plain one: as it was
 * asked for, or with a size of 0. */
#ifndef FERRY_DEVICE_CHECK_H
#define FERRY_DEVICE_CHECK_H

#include <ferry/device/check_rules.h>

/* The library puts a call of this for each local argument, and a barrier, at a kernel's start. */
FERRY_FUNC void ferry_check_local_arg(ferry_local_arg space, uint32_t index)
{
    uint32_t bytes = FERRY_REPORT->launch.local_arg_bytes[index];
    FERRY_NO_UNROLL
    for (uint32_t i = ferry_item_rank(); i < (bytes + 3) / 4; i += ferry_group_items())
        ferry_local_ptr(uint32_t, space)[i] = FERRY_CHECK_POISON;
    ferry_check_add_local(ferry_local_ptr(const uint8_t, space), bytes, 1);
}

#undef FERRY_LOCAL_ARRAY
#define FERRY_LOCAL_ARRAY(type, name, count)      \
    FERRY_DECLARE_LOCAL_ARRAY(type, name, count); \
    ferry_check_add_local(name, sizeof name, 0)

FERRY_INLINE bool ferry_check_rows(ferry_check_text file, uint32_t line, uint32_t which,
                                   ferry_local_const_bytes near, uint64_t near_pitch,
                                   ferry_global_const_bytes far, uint64_t far_pitch,
                                   uint64_t row_bytes, uint64_t rows)
{
    ferry_check_case own = {{line, which, (uintptr_t)near, row_bytes, rows, near_pitch,
                             (uintptr_t)far, row_bytes, rows, far_pitch}};
    return ferry_check_call(&own, file);
}

/* `near` is the local side and `far` the global one. `plain` uses the primitive as it is defined up
 * to here. A plain range is one row. */
#define FERRY_DEFINE_CHECKED(result, name, which, plain)                                         \
    FERRY_INLINE result ferry_checked_##name(                                                    \
        ferry_check_text file, uint32_t line, ferry_local_bytes near, uint64_t near_pitch,       \
        ferry_global_bytes far, uint64_t far_pitch, uint64_t bytes, uint64_t rows)               \
    {                                                                                            \
        if (!ferry_check_rows(file, line, which, near, near_pitch, far, far_pitch, bytes, rows)) \
            bytes = rows = 0;                                                                    \
        plain;                                                                                   \
    }
#define FERRY_CHECKED(name, near, near_pitch, far, far_pitch, bytes, rows)                      \
    ferry_checked_##name(__FILE__, __LINE__, (ferry_local_bytes)(near), (uint64_t)(near_pitch), \
                         (ferry_global_bytes)(far), (uint64_t)(far_pitch), (uint64_t)(bytes),   \
                         (uint64_t)(rows))

FERRY_DEFINE_CHECKED(void, stage, FERRY_CALL_STAGE, ferry_stage(near, far, bytes))
#undef ferry_stage
#define ferry_stage(to, from, bytes) FERRY_CHECKED(stage, to, 0, from, 0, bytes, 1)

/* A copy that begins also ends at once, and its ticket is only counted. */
#define ferry_ticket uint32_t
#undef ferry_stage_wait
#define ferry_stage_wait(ticket) ferry_check_close_ticket(ticket)
#define FERRY_END_BEGUN(which) \
    ferry_fetch_wait();        \
    return ferry_check_open_ticket(file, line, which, ferry_check_group_rank())

FERRY_DEFINE_CHECKED(ferry_ticket, stage_begin, FERRY_CALL_STAGE_BEGIN,
                     ferry_fetch_range(near, far, (uint32_t)bytes);
                     FERRY_END_BEGUN(FERRY_CALL_STAGE_BEGIN))
#undef ferry_stage_begin
#define ferry_stage_begin(to, from, bytes) FERRY_CHECKED(stage_begin, to, 0, from, 0, bytes, 1)

FERRY_DEFINE_CHECKED(void, unstage, FERRY_CALL_UNSTAGE, ferry_unstage(far, near, bytes))
#undef ferry_unstage
#define ferry_unstage(to, from, bytes) FERRY_CHECKED(unstage, from, 0, to, 0, bytes, 1)

FERRY_DEFINE_CHECKED(void, unstage_unsynced, FERRY_CALL_UNSTAGE_UNSYNCED,
                     ferry_unstage_unsynced(far, near, bytes))
#undef ferry_unstage_unsynced
#define ferry_unstage_unsynced(to, from, bytes) \
    FERRY_CHECKED(unstage_unsynced, from, 0, to, 0, bytes, 1)

FERRY_DEFINE_CHECKED(void, stage_2d, FERRY_CALL_STAGE_2D,
                     ferry_stage_2d(near, near_pitch, far, far_pitch, bytes, rows))
#undef ferry_stage_2d
#define ferry_stage_2d(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_CHECKED(stage_2d, to, to_pitch, from, from_pitch, row_bytes, rows)

FERRY_DEFINE_CHECKED(ferry_ticket, stage_2d_begin, FERRY_CALL_STAGE_2D_BEGIN,
                     FERRY_ROWS_IN(ferry_fetch_rows, near, near_pitch, far, far_pitch, bytes, rows);
                     FERRY_END_BEGUN(FERRY_CALL_STAGE_2D_BEGIN))
#undef ferry_stage_2d_begin
#define ferry_stage_2d_begin(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_CHECKED(stage_2d_begin, to, to_pitch, from, from_pitch, row_bytes, rows)

/* A tile's promises are checked too. The copy is then the one that needs none. */
FERRY_INLINE ferry_ticket ferry_checked_stage_tile_begin(ferry_check_text file, uint32_t line,
                                                         ferry_local_bytes to, uint64_t to_pitch,
                                                         ferry_global_const_bytes from,
                                                         uint64_t from_pitch, uint64_t bytes,
                                                         uint64_t rows, uint64_t items)
{
    ferry_check_case own = {{line, FERRY_CALL_STAGE_TILE_BEGIN, (uintptr_t)to, bytes, rows,
                             to_pitch, (uintptr_t)from, bytes, rows, from_pitch}};
    if ((ferry_skew_local(to, 16) | ferry_skew(from, 16) | to_pitch | from_pitch | bytes) % 16 != 0)
        ferry_check_rule(&own, FERRY_FOUND_MISALIGNMENT, 0, 0);
    if (items != ferry_group_items())
        ferry_check_rule(&own, FERRY_FOUND_GROUP_SIZE, items, ferry_group_items());
    if (!ferry_check_call(&own, file))
        bytes = rows = 0;
    FERRY_ROWS_IN(ferry_fetch_rows, to, to_pitch, from, from_pitch, bytes, rows);
    FERRY_END_BEGUN(FERRY_CALL_STAGE_TILE_BEGIN);
}
#undef ferry_stage_tile_begin
#define ferry_stage_tile_begin(to, to_pitch, from, from_pitch, row_bytes, rows, items)     \
    ferry_checked_stage_tile_begin(__FILE__, __LINE__, (ferry_local_bytes)(to),            \
                                   (uint64_t)(to_pitch), (ferry_global_const_bytes)(from), \
                                   (uint64_t)(from_pitch), (uint64_t)(row_bytes),          \
                                   (uint64_t)(rows), (uint64_t)(items))

FERRY_DEFINE_CHECKED(void, unstage_2d, FERRY_CALL_UNSTAGE_2D,
                     ferry_unstage_2d(far, far_pitch, near, near_pitch, bytes, rows))
#undef ferry_unstage_2d
#define ferry_unstage_2d(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_CHECKED(unstage_2d, from, from_pitch, to, to_pitch, row_bytes, rows)

FERRY_DEFINE_CHECKED(void, unstage_2d_unsynced, FERRY_CALL_UNSTAGE_2D_UNSYNCED,
                     ferry_unstage_2d_unsynced(far, far_pitch, near, near_pitch, bytes, rows))
#undef ferry_unstage_2d_unsynced
#define ferry_unstage_2d_unsynced(to, to_pitch, from, from_pitch, row_bytes, rows) \
    FERRY_CHECKED(unstage_2d_unsynced, from, from_pitch, to, to_pitch, row_bytes, rows)

#ifdef FERRY_HAS_BULK_COPY

FERRY_DEFINE_CHECKED(void, stage_bulk, FERRY_CALL_STAGE_BULK, ferry_stage_bulk(near, far, bytes))
#undef ferry_stage_bulk
#define ferry_stage_bulk(to, from, bytes) FERRY_CHECKED(stage_bulk, to, 0, from, 0, bytes, 1)

FERRY_DEFINE_CHECKED(void, unstage_bulk, FERRY_CALL_UNSTAGE_BULK,
                     ferry_unstage_bulk(far, near, bytes))
#undef ferry_unstage_bulk
#define ferry_unstage_bulk(to, from, bytes) FERRY_CHECKED(unstage_bulk, from, 0, to, 0, bytes, 1)

#endif

/* The global side is the whole image, since a border may lead anywhere in it. */
FERRY_INLINE void ferry_checked_halo(ferry_check_text file, uint32_t line, uint32_t call,
                                     ferry_local_bytes to, uint64_t to_pitch,
                                     ferry_global_const_bytes image, uint64_t pitch, uint32_t elem,
                                     uint64_t rows, uint64_t cols, uint32_t channels, int64_t top,
                                     int64_t left, uint64_t tile_rows, uint64_t tile_cols,
                                     uint32_t border)
{
    ferry_check_case own = {{line, call, (uintptr_t)to, tile_cols * elem, tile_rows, to_pitch,
                             (uintptr_t)image, cols * channels * elem, rows, pitch, (uint64_t)top,
                             (uint64_t)left, border}};
    if (!ferry_check_call(&own, file))
        tile_rows = tile_cols = 0;
    ferry_fetch_halo_bytes(to, (uint32_t)to_pitch, image, pitch, elem, (int64_t)rows, (int64_t)cols,
                           channels, top, left, (uint32_t)tile_rows, (uint32_t)tile_cols, border);
    if (call == FERRY_CALL_STAGE_HALO) {
        ferry_fetch_wait();
        ferry_barrier();
    }
}
#define FERRY_CHECKED_HALO(call, to, to_pitch, image, pitch, rows, cols, channels, top, left,   \
                           tile_rows, tile_cols, border)                                        \
    ferry_checked_halo(__FILE__, __LINE__, call, (ferry_local_bytes)(to), (uint64_t)(to_pitch), \
                       (ferry_global_const_bytes)(image), (uint64_t)(pitch),                    \
                       (uint32_t)sizeof(*(image)), (uint64_t)(rows), (uint64_t)(cols),          \
                       (uint32_t)(channels), (int64_t)(top), (int64_t)(left),                   \
                       (uint64_t)(tile_rows), (uint64_t)(tile_cols), (uint32_t)(border))
#undef ferry_stage_halo
#define ferry_stage_halo(to, to_pitch, image, pitch, rows, cols, top, left, tile_rows, tile_cols, \
                         border)                                                                  \
    FERRY_CHECKED_HALO(FERRY_CALL_STAGE_HALO, to, to_pitch, image, pitch, rows, cols, 1, top,     \
                       left, tile_rows, tile_cols, border)
#undef ferry_fetch_halo
#define ferry_fetch_halo(to, to_pitch, image, pitch, rows, cols, channels, top, left, tile_rows, \
                         tile_cols, border)                                                      \
    FERRY_CHECKED_HALO(FERRY_CALL_FETCH_HALO, to, to_pitch, image, pitch, rows, cols, channels,  \
                       top, left, tile_rows, tile_cols, border)

/* Here a whole plane counts as a row. */
FERRY_INLINE void ferry_checked_halo_planes(
    ferry_check_text file, uint32_t line, ferry_local_bytes to, uint32_t to_pitch,
    uint32_t to_plane_pitch, ferry_global_const_bytes volume, uint64_t pitch, uint64_t plane_pitch,
    uint32_t elem, int64_t planes, int64_t rows, int64_t cols, int64_t front, int64_t top,
    int64_t left, uint32_t tile_planes, uint32_t tile_rows, uint32_t tile_cols, uint32_t border)
{
    uint64_t tile_bytes = tile_rows && tile_cols
                              ? (uint64_t)(tile_rows - 1) * to_pitch + (uint64_t)tile_cols * elem
                              : 0;
    uint64_t bytes = rows && cols ? (uint64_t)(rows - 1) * pitch + (uint64_t)cols * elem : 0;
    ferry_check_case own = {{line, FERRY_CALL_STAGE_HALO_3D, (uintptr_t)to, tile_bytes, tile_planes,
                             to_plane_pitch, (uintptr_t)volume, bytes, (uint64_t)planes,
                             plane_pitch, (uint64_t)top, (uint64_t)left, border}};
    ferry_stage_halo_planes(
        to, to_pitch, to_plane_pitch, volume, pitch, plane_pitch, elem, planes, rows, cols, front,
        top, left, ferry_check_call(&own, file) ? tile_planes : 0, tile_rows, tile_cols, border);
}
#define ferry_stage_halo_planes(to, to_pitch, to_plane_pitch, volume, pitch, plane_pitch, elem, \
                                planes, rows, cols, front, top, left, tile_planes, tile_rows,   \
                                tile_cols, border)                                              \
    ferry_checked_halo_planes(__FILE__, __LINE__, to, to_pitch, to_plane_pitch, volume, pitch,  \
                              plane_pitch, elem, planes, rows, cols, front, top, left,          \
                              tile_planes, tile_rows, tile_cols, border)

#endif
