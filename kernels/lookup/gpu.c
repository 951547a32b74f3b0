/* Lookup of entries of ENTRY bytes, in a table that is STAGED in local memory or not. A group works
 * through its tiles, and stages the next one's indices while it looks up the current one's. */
#include "../common.h"
#include "params.h"

#define ENTRY_WORDS ((ENTRY + 3) / 4)

#if STAGED
typedef uint32_t index_t;
typedef ferry_local_const_bytes table_t;

FERRY_INLINE void load_entry(uint32_t *words, table_t table, index_t index, index_t entries)
{
    uint32_t at = index * ENTRY;
    if (ENTRY <= 2 || ENTRY % 4 == 0) {
        load_words(words, table + at, ENTRY);
        return;
    }
    uint32_t around[ENTRY_WORDS + 1] = {0};
    FERRY_UNROLL
    for (uint32_t w = 0; w < (ENTRY + (ENTRY % 2 ? 6 : 5)) / 4; w++)
        around[w] = ferry_load_local(uint32_t, table + (at & ~3U) + 4 * w);
    FERRY_UNROLL
    for (uint32_t w = 0; w < ENTRY_WORDS; w++)
        words[w] = ferry_funnel_shift(around[w], around[w + 1], 8 * (at & 3));
}
#else
typedef uint64_t index_t;
typedef ferry_global_const_bytes table_t;

FERRY_INLINE void load_entry(uint32_t *words, table_t table, index_t index, index_t entries)
{
    table_t entry = table + index * ENTRY;
    FERRY_UNROLL
    for (uint32_t w = 0; w < ENTRY_WORDS; w++)
        words[w] = 0;
    if (index == entries)
        return;
    if (ENTRY == 16 && ferry_skew(table, 16) == 0) {
        ferry_split_u32x4(words, ferry_load(ferry_u32x4, entry));
    } else if (ENTRY % 4 == 0 && ferry_skew(table, 4) == 0) {
        FERRY_UNROLL
        for (uint32_t w = 0; w < ENTRY_WORDS; w++)
            words[w] = ferry_load(uint32_t, entry + 4 * w);
    } else {
        FERRY_UNROLL
        for (uint32_t b = 0; b < ENTRY; b++)
            words[b / 4] |= (uint32_t)entry[b] << 8 * (b % 4);
    }
}
#endif

/* Puts entry `slot` of four after those before it. */
FERRY_INLINE void append_entry(uint32_t *results, const uint32_t *entry, uint32_t slot)
{
    uint32_t first = slot * ENTRY / 4, skew = slot * ENTRY % 4;
    uint32_t join = skew == 1 ? 0x6540 : skew == 2 ? 0x5410 : 0x4210;
    FERRY_UNROLL
    for (uint32_t w = 0; w < (skew + ENTRY + 3) / 4; w++) {
        if (skew == 0)
            results[first + w] = entry[w];
        else if (w == 0)
            results[first] = ferry_pick_bytes(results[first], entry[0], join);
        else
            results[first + w] = ferry_funnel_shift(entry[w - 1], entry[w], 32 - 8 * skew);
    }
}

/* Four entries at a time make whole words. Wide ones go singly, so that neighbours store together.
 */
#define TOGETHER (ENTRY == 8 || ENTRY == 16 ? 1 : 4)

FERRY_INLINE void look_up(ferry_global_bytes to, ferry_local_bytes output,
                          ferry_local_const_bytes indices, uint32_t count, table_t table,
                          lookup_params p, uint32_t index_bytes)
{
    index_t entries = (index_t)p.entries;
    FERRY_NO_UNROLL
    for (uint32_t at = TOGETHER * RANK; at < count; at += TOGETHER * ITEMS) {
        uint32_t words[8], results[ENTRY];
        load_words(words, indices + at * index_bytes, TOGETHER * index_bytes);
        FERRY_UNROLL
        for (uint32_t slot = 0; slot < TOGETHER; slot++) {
            uint32_t entry[5] = {0};
            uint64_t index = get_bits(words, slot, index_bytes);
            index_t limited = index_bytes == 8 ? (index_t)ferry_min(index, entries)
                                               : ferry_min((index_t)index, entries);
            load_entry(entry, table, limited, entries);
            append_entry(results, entry, slot);
        }
        if (TOGETHER == 1 && p.is_direct)
            store_global_words(to + at * ENTRY, results, ENTRY);
        else
            store_words(output + at * ENTRY, results, TOGETHER * ENTRY);
    }
}

FERRY_KERNEL void FERRY_GROUP_LIMIT(1024)
    ferry_lookup_gpu(FIRST_GROUP, RANGE_OUT(dst), RANGE_IN(src), RANGE_IN(entries), lookup_params p,
                     ferry_local_arg space)
{
    ferry_local_bytes memory = ferry_local_ptr(uint8_t, space), output = memory + p.output_offset;
    uint64_t first = (uint64_t)GROUP * p.group_tiles * p.tile_count;
    uint64_t end = ferry_min(first + (uint64_t)p.group_tiles * p.tile_count, p.count);
    uint32_t count = (uint32_t)ferry_min(end - first, p.tile_count), half_offset = 0;
    ferry_ticket ticket = ferry_stage_begin(
        memory + p.indices_offset, RANGE(src) + first * p.index_bytes, count * p.index_bytes);
#if STAGED
    table_t table = memory;
    for (uint32_t i = RANK; i < LOOKUP_TABLE_TAIL; i += ITEMS)
        memory[p.entries * ENTRY + i] = 0;
    ferry_stage(memory, RANGE(entries), p.entries * ENTRY);
#else
    table_t table = RANGE(entries);
#endif

    while (count > 0) {
        ferry_stage_wait(ticket);
        ferry_barrier();
        ferry_local_const_bytes indices = memory + p.indices_offset + half_offset;
        uint64_t next = first + count;
        uint32_t next_count = (uint32_t)ferry_min(end - next, p.tile_count);
        half_offset = p.tile_count * p.index_bytes - half_offset;
        ticket = ferry_stage_begin(memory + p.indices_offset + half_offset,
                                   RANGE(src) + next * p.index_bytes, next_count * p.index_bytes);
        ferry_global_bytes to = RANGE(dst) + first * ENTRY;
        switch (p.index_bytes) {
        case 1: look_up(to, output, indices, count, table, p, 1); break;
        case 2: look_up(to, output, indices, count, table, p, 2); break;
        case 4: look_up(to, output, indices, count, table, p, 4); break;
        default: look_up(to, output, indices, count, table, p, 8); break;
        }
        ferry_barrier();
        ferry_unstage_unsynced(to, output, TOGETHER == 1 && p.is_direct ? 0 : count * ENTRY);
        first = next;
        count = next_count;
    }
    ferry_stage_wait(ticket);
}
