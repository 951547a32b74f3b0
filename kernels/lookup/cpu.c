/* Looks up entries of ENTRY bytes. A staged table has each entry padded to what one instruction
 * moves, and zeros after the last, so that no index needs a branch. */
#include "../common.h"
#include "params.h"

#define PADDED CPU_PADDED_BYTES(ENTRY)

FERRY_INLINE uint64_t index_at(ferry_global_const_bytes src, uint64_t i, uint32_t bytes)
{
    ferry_global_const_bytes at = src + i * bytes;
    return bytes == 1   ? *at
           : bytes == 2 ? ferry_load(uint16_t, at)
           : bytes == 4 ? ferry_load(uint32_t, at)
                        : ferry_load(uint64_t, at);
}

FERRY_INLINE void stage_table(ferry_local_bytes staged, ferry_global_const_bytes table,
                              cpu_lookup_params p)
{
    FERRY_PLAIN_LOOP
    for (uint64_t i = 0; i < p.staged_entries; i++) {
        memset(staged + i * PADDED, 0, PADDED);
        if (i < p.entries)
            memcpy(staged + i * PADDED, table + i * ENTRY, ENTRY);
    }
}

/* An entry's padding is covered by the next entry, so there must be one. */
FERRY_INLINE void look_up_staged(ferry_global_bytes to, ferry_global_const_bytes from,
                                 uint64_t count, uint32_t index_bytes, ferry_local_bytes staged,
                                 uint64_t entries)
{
    FERRY_SCALAR_LOOP
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index = index_at(from, i, index_bytes);
        memcpy(to + i * ENTRY,
               staged + (index_bytes == 1 ? index : ferry_min(index, entries)) * PADDED, PADDED);
    }
}

FERRY_KERNEL void ferry_lookup_cpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(table),
                                   cpu_lookup_params p, ferry_local_arg space)
{
    uint64_t first = (uint64_t)GROUP * p.group_count;
    uint64_t count = ferry_min(p.group_count, p.count - first), done = 0;
    ferry_global_bytes to = RANGE(dst) + first * ENTRY;
    ferry_global_const_bytes from = RANGE(src) + first * INDEX;
    if (p.staged_entries > 0) {
        ferry_local_bytes staged = ferry_local_ptr(uint8_t, space);
        stage_table(staged, RANGE(table), p);
        done = count - 1;
        look_up_staged(to, from, done, INDEX, staged, p.entries);
    }
    FERRY_PLAIN_LOOP
    for (uint64_t i = done; i < count; i++) {
        uint64_t index = index_at(from, i, INDEX);
        if (index < p.entries)
            memcpy(to + i * ENTRY, RANGE(table) + index * ENTRY, ENTRY);
        else
            memset(to + i * ENTRY, 0, ENTRY);
    }
}
