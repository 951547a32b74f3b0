/* Global -> local -> global, by the ferry_stage_method METHOD. */
#include "../common.h"
#include "params.h"

#define AUTO 0
#define SCALAR 1
#define VECTOR 2
#define ASYNC 3
#define BULK 4

#define COPY_SCALARS(to, to_skew, store, from, from_skew, load)                       \
    if (((to_skew) ^ (from_skew)) & 3) {                                              \
        FERRY_COPY_BATCHED(uint8_t, store, to, load, from, bytes)                     \
    } else {                                                                          \
        ferry_range_cut cut = ferry_cut_range(to_skew, from_skew, bytes);             \
        FERRY_COPY_BATCHED(uint32_t, store, (to) + cut.head, load, (from) + cut.head, \
                           16 * cut.chunks)                                           \
        FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)                                   \
    }

FERRY_INLINE void copy_tile(ferry_global_bytes dst, ferry_local_bytes tile,
                            ferry_global_const_bytes src, uint32_t bytes)
{
#if METHOD == BULK && defined(FERRY_HAS_BULK_COPY)
    ferry_stage_bulk(tile, src, bytes);
    ferry_unstage_bulk(dst, tile, bytes);
#elif METHOD == SCALAR
    COPY_SCALARS(tile, ferry_skew_local(tile, 16), ferry_store_local, src, ferry_skew(src, 16),
                 ferry_load)
    ferry_barrier();
    COPY_SCALARS(dst, ferry_skew(dst, 16), ferry_store, tile, ferry_skew_local(tile, 16),
                 ferry_load_local)
    ferry_barrier();
#elif METHOD == VECTOR
    ferry_range_cut cut = ferry_cut_range(ferry_skew_local(tile, 16), ferry_skew(src, 16), bytes);
    ferry_get_chunks(tile + cut.head, src + cut.head, cut.chunks);
    FERRY_COPY_RANGE_ENDS(tile, src, bytes, cut)
    ferry_unstage(dst, tile, bytes);
#elif METHOD == ASYNC
    ferry_stage_wait(ferry_stage_begin(tile, src, bytes));
    ferry_unstage(dst, tile, bytes);
#else
    ferry_stage(tile, src, bytes);
    ferry_unstage_unsynced(dst, tile, bytes);
#endif
}

FERRY_KERNEL void FERRY_GROUP_LIMIT(1024)
    ferry_stage_copy_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), stage_copy_params p,
                         ferry_local_arg space)
{
    uint64_t first = (uint64_t)GROUP * p.group_bytes;
    uint64_t last = ferry_min(first + p.group_bytes, p.lead + p.bytes);
    FERRY_NO_UNROLL
    for (uint64_t at = first; at < last; at += p.tile_bytes) {
        uint64_t begin = at ? at - p.lead : 0, end = ferry_min(at + p.tile_bytes, last) - p.lead;
        ferry_global_const_bytes from = RANGE(src) + begin;
        ferry_local_bytes tile =
            ferry_local_ptr(uint8_t, space) + (ferry_skew(from, 16) & p.skew_mask);
        copy_tile(RANGE(dst) + begin, tile, from, (uint32_t)(end - begin));
        if (!STAGE_COPY_TAKES_TURNS(METHOD))
            break;
    }
}
