/* Looks up entries of ENTRY bytes. A staged table has each entry padded to what one instruction
 * moves, and zeros after the last, so that no index needs a branch. */
#include "bytes.h"
#include "params.h"

DEFINE_BYTES(entry_bytes, ENTRY);
DEFINE_BYTES(padded_bytes, CPU_PADDED_BYTES(ENTRY));

typedef FERRY_GLOBAL entry_bytes *entries_out;
typedef FERRY_GLOBAL const entry_bytes *entries_in;
typedef FERRY_LOCAL_PTR(padded_bytes) staged_ptr;

FERRY_INLINE uint64_t index_at(ferry_global_const_bytes src, uint64_t i, uint32_t bytes)
{
    ferry_global_const_bytes at = src + i * bytes;
    return bytes == 1   ? *at
           : bytes == 2 ? ferry_load(uint16_t, at)
           : bytes == 4 ? ferry_load(uint32_t, at)
                        : ferry_load(uint64_t, at);
}

FERRY_INLINE void stage_table(staged_ptr staged, entries_in table, cpu_lookup_params p)
{
    padded_bytes zeros = {{0}};
    PLAIN_LOOP
    for (uint64_t i = 0; i < p.staged_entries; i++) {
        staged[i] = zeros;
        if (i < p.entries)
            ferry_store_local(entry_bytes, staged + i, table[i]);
    }
}

/* An entry's padding is covered by the next entry, so there must be one. */
FERRY_INLINE void look_up_staged(entries_out to, ferry_global_const_bytes from, uint64_t count,
                                 uint32_t index_bytes, staged_ptr staged, uint64_t entries)
{
    SCALAR_LOOP
    for (uint64_t i = 0; i < count; i++) {
        uint64_t index = index_at(from, i, index_bytes);
        ferry_store(padded_bytes, to + i,
                    staged[index_bytes == 1 ? index : ferry_min(index, entries)]);
    }
}

FERRY_KERNEL void ferry_cpu_lookup(RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(table),
                                   cpu_lookup_params p, ferry_local_arg space)
{
    LONE_ITEM();
    uint64_t first = ferry_group_id(0) * p.group_count;
    uint64_t count = ferry_min(p.group_count, p.count - first), done = 0;
    entries_out to = (entries_out)RANGE(dst) + first;
    entries_in table = (entries_in)RANGE(table);
    ferry_global_const_bytes from = RANGE(src) + first * INDEX;
    if (p.staged_entries > 0) {
        staged_ptr staged = ferry_local_ptr(padded_bytes, space);
        stage_table(staged, table, p);
        done = count - 1;
        look_up_staged(to, from, done, INDEX, staged, p.entries);
    }
    entry_bytes zeros = {{0}};
    PLAIN_LOOP
    for (uint64_t i = done; i < count; i++) {
        uint64_t index = index_at(from, i, INDEX);
        if (index < p.entries)
            to[i] = table[index];
        else
            to[i] = zeros;
    }
}
