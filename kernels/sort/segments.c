/* Hands on the longer segments, and sorts the short ones. An item looks at a segment; then the
 * group goes through those that are short, end to end, and each item finds one key's rank. */
#include "lists.h"

typedef struct {
    FERRY_LOCAL_PTR(uint64_t) firsts;
    FERRY_LOCAL_PTR(uint64_t) keys;   /* with the rank of its item below it, if there is room */
    FERRY_LOCAL_PTR(uint32_t) starts; /* among the short segments' keys */
} workspace;

FERRY_INLINE sort_job segment_at(memory m, const sort_params *p, ferry_global_const_bytes offsets,
                                 uint64_t index)
{
    uint64_t first = index * p->length, end = first + p->length;
    if (p->offset_bytes == 4) {
        first = ferry_load(uint32_t, offsets + 4 * index);
        end = ferry_load(uint32_t, offsets + 4 * index + 4);
    } else if (p->offset_bytes == 8) {
        first = ferry_load(uint64_t, offsets + 8 * index);
        end = ferry_load(uint64_t, offsets + 8 * index + 8);
    }
    bool is_good = first <= end && end <= p->count;
    ferry_expect(is_good, "the segments' offsets fall, or pass the end");
    if (!is_good && p->batch_room)
        ferry_atomic_or(&STATE->has_bad_offsets, 1U);
    sort_job segment = {first, is_good ? end - first : 0, 0, 8 * KEY, SORT_SOURCE};
    return segment;
}

/* Sorts the segments that start in [base, base + step). */
FERRY_INLINE void sort_window(memory m, const sort_params *p, const workspace *w, uint64_t segment,
                              uint32_t base, uint32_t step)
{
    uint32_t own = 0;
    if (!p->offset_bytes)
        own = ferry_min((base + RANK) / (uint32_t)p->length, p->share - 1);
    for (uint32_t left = p->offset_bytes ? p->share : 0; left > 1; left -= left / 2)
        own += w->starts[own + left / 2] <= base + RANK ? left / 2 : 0;
    uint32_t start = w->starts[own] - base, end = w->starts[own + 1] - base, index = RANK - start;
    bool has_key = start < step && RANK < end;
    uint64_t first = w->firsts[own], place = 0;
    key_bits bits = has_key ? m.src.keys[first + index] : 0;
    uint64_t key = ordinal_of(&p->order, bits, 0);
    w->keys[RANK] = key = KEY == 8 ? key : key << 32 | RANK;
    ferry_barrier();
    if (has_key) {
        uint32_t rank = 0;
#pragma unroll 8
        for (uint32_t other = start; other < end; other++)
            rank += KEY == 8 ? precedes((ordinal)w->keys[other], other, (ordinal)key, RANK)
                             : w->keys[other] < key;
        place = (p->keep ? (segment + own) * p->keep : first) + rank;
        has_key = !p->keep || rank < p->keep;
    }
    if (has_key && p->has_dst)
        m.dst.keys[place] = bits;
    for (uint32_t column = 0; column < (VALUE ? p->columns : 0); column++) {
        unit value = has_key && !p->has_indices
                         ? m.src.values[(first + index) * p->columns + column]
                         : unit_of_index(index, column % (8 / sizeof value));
        ferry_barrier();
        if (has_key)
            m.dst.values[place * p->columns + column] = value;
    }
}

FERRY_KERNEL FERRY_GROUP_LIMIT(512) void ferry_sort_segments(SORT_PARAMS, ferry_local_arg space)
{
    memory m = MEMORY;
    workspace w;
    w.firsts = ferry_local_ptr(uint64_t, space);
    w.keys = LOCAL_AT(uint64_t, 0);
    w.starts = LOCAL_AT(uint32_t, 1);
    uint64_t first = (uint64_t)GROUP * p.share;
    uint32_t length = 0, total;
    w.firsts[RANK] = 0;
    if (RANK < p.share && first + RANK < p.segments) {
        sort_job segment = segment_at(m, &p, RANGE(offsets), first + RANK);
        w.firsts[RANK] = segment.first;
        if (segment.count > SORT_SHORT)
            hand_on(m, &p, 0, segment);
        else
            length = (uint32_t)segment.count;
    }
    w.starts[RANK] = ferry_group_scan_before_u32(FERRY_OP_SUM, length, w.starts, &total);
    if (RANK == 0)
        w.starts[ITEMS] = total;
    uint32_t step = p.length > SORT_SHORT || p.offset_bytes ? ITEMS + 1 - SORT_SHORT
                                                            : ITEMS - ITEMS % (uint32_t)p.length;
    for (uint32_t base = 0; base < total; base += step) {
        ferry_barrier();
        sort_window(m, &p, &w, first, base, step);
    }
}
