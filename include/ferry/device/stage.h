/* Staging a range between global and local memory.
 *
 * The whole group calls these, with the same arguments. They take any size, alignment and group
 * shape, and touch no byte outside the range. They are fastest when both addresses are the same
 * distance past a multiple of 16.
 *
 *   ferry_stage(local, global, bytes)     begins and ends with a barrier
 *   ferry_unstage(global, local, bytes)   begins and ends with a barrier
 *
 * The rest have no barrier, and are for kernels that place their own:
 *
 *   ferry_ticket ticket = ferry_stage_begin(local, global, bytes);
 *   ferry_stage_wait(ticket);             then a barrier, before the data is read
 *   ferry_unstage_unsynced(global, local, bytes)
 *
 * Each ticket is waited for once, before the kernel ends. A wait may also wait for tickets that
 * were begun later, so a double buffer overlaps best as: wait, barrier, begin the next, compute.
 *
 * With FERRY_HAS_BULK_COPY, ferry_stage_bulk and ferry_unstage_bulk are the first two on the copy
 * engine. They take a little static local memory.
 *
 * For copies of your own, described where they are defined:
 *   ferry_range_cut, ferry_cut_range(to_skew, from_skew, bytes)
 *   FERRY_COPY_RANGE_ENDS(to, from, bytes, cut), ferry_get_chunks(local, global, chunks)
 *   FERRY_COPY_BATCHED(T, store, to, load, from, bytes) */
#ifndef FERRY_DEVICE_STAGE_H
#define FERRY_DEVICE_STAGE_H

#define ferry_stage(to, from, bytes) \
    ferry_stage_bytes((ferry_local_bytes)(to), (ferry_global_const_bytes)(from), (uint32_t)(bytes))
#define ferry_unstage(to, from, bytes)                                             \
    ferry_unstage_bytes((ferry_global_bytes)(to), (ferry_local_const_bytes)(from), \
                        (uint32_t)(bytes))
#define ferry_stage_begin(to, from, bytes) \
    ferry_begin_range((ferry_local_bytes)(to), (ferry_global_const_bytes)(from), (uint32_t)(bytes))
#define ferry_unstage_unsynced(to, from, bytes) \
    ferry_put_range((ferry_global_bytes)(to), (ferry_local_const_bytes)(from), (uint32_t)(bytes))

/* A range is `head` single bytes, `chunks` of 16 that are aligned at the destination, then single
 * bytes again. The skews are those of ferry_skew(address, 16). */
typedef struct ferry_range_cut {
    uint32_t head, chunks;
} ferry_range_cut;

FERRY_INLINE ferry_range_cut ferry_cut_range(uint32_t to_skew, uint32_t from_skew, uint32_t bytes)
{
    /* A source that is off by part of a word is read in whole words, which must stay in range. */
    uint32_t margin = (to_skew ^ from_skew) & 3 ? 3 : 0;
    uint32_t head = ((0 - to_skew - margin) & 15) + margin;
    ferry_range_cut cut = {ferry_min(head, bytes), 0};
    if (bytes > head + margin)
        cut.chunks = (bytes - head - margin) / 16;
    return cut;
}

/* The group copies the single bytes of a cut range, between pointers to bytes of any memory. */
#define FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)                     \
    FERRY_NO_UNROLL                                                     \
    for (uint32_t i = ferry_item_rank(); i < (bytes)-16 * (cut).chunks; \
         i += ferry_group_items()) {                                    \
        uint32_t at = i < (cut).head ? i : i + 16 * (cut).chunks;       \
        (to)[at] = (from)[at];                                          \
    }

/* The group copies aligned units of a type, by ferry_load, ferry_store or their _local forms. Four
 * loads come before the first store, since the compiler may not reorder them itself. */
#define FERRY_COPY_BATCHED(type, store, to, load, from, end)                                \
    {                                                                                       \
        uint32_t step = (uint32_t)sizeof(type) * ferry_group_items();                       \
        uint32_t at = (uint32_t)sizeof(type) * ferry_item_rank();                           \
        FERRY_NO_UNROLL                                                                     \
        for (; at + 3 * step < (end); at += 4 * step) {                                     \
            type a = load(type, (from) + at), b = load(type, (from) + (at + step));         \
            type c = load(type, (from) + (at + 2 * step)),                                  \
                 d = load(type, (from) + (at + 3 * step));                                  \
            store(type, (to) + at, a);                                                      \
            store(type, (to) + at + step, b);                                               \
            store(type, (to) + at + 2 * step, c);                                           \
            store(type, (to) + at + 3 * step, d);                                           \
        }                                                                                   \
        if (at < (end)) {                                                                   \
            bool has_b = at + step < (end), has_c = at + 2 * step < (end);                  \
            type a = load(type, (from) + at), b = load(type, (from) + (at + has_b * step)); \
            type c = load(type, (from) + (at + has_c * 2 * step));                          \
            store(type, (to) + at, a);                                                      \
            if (has_b)                                                                      \
                store(type, (to) + at + step, b);                                           \
            if (has_c)                                                                      \
                store(type, (to) + at + 2 * step, c);                                       \
        }                                                                                   \
    }
#define FERRY_LOAD_UNALIGNED(type, from) ferry_load16_unaligned(from)

/* Whole chunks to an aligned destination, through registers. */
FERRY_INLINE void ferry_get_chunks(ferry_local_bytes to, ferry_global_const_bytes from,
                                   uint32_t chunks)
{
    if (ferry_skew(from, 16) == 0)
        FERRY_COPY_BATCHED(ferry_u32x4, ferry_store_local, to, ferry_load, from, 16 * chunks)
    else
        FERRY_COPY_BATCHED(ferry_u32x4, ferry_store_local, to, FERRY_LOAD_UNALIGNED, from,
                           16 * chunks)
}

/* The pointers themselves move on. From an index, NVIDIA's compiler would work both out anew in
 * each turn, all the way from the kernel's arguments. */
#define FERRY_FETCH_UNITS(fetch, unit, to, from, count)                                    \
    {                                                                                      \
        uint32_t at = ferry_item_rank(), items = ferry_group_items();                      \
        (to) += (unit)*at;                                                                 \
        (from) += (unit)*at;                                                               \
        FERRY_NO_UNROLL                                                                    \
        for (; at + 3 * items < (count); at += 4 * items) {                                \
            FERRY_UNROLL                                                                   \
            for (uint32_t i = 0; i < 4; i++, (to) += (unit)*items, (from) += (unit)*items) \
                fetch(to, from);                                                           \
        }                                                                                  \
        FERRY_NO_UNROLL                                                                    \
        for (; at < (count); at += items, (to) += (unit)*items, (from) += (unit)*items)    \
            fetch(to, from);                                                               \
    }

/* The same as fetches or block reads, where the device has them and the source's alignment allows.
 */
FERRY_INLINE void ferry_fetch_chunks(ferry_local_bytes to, ferry_global_const_bytes from,
                                     uint32_t chunks)
{
#ifdef FERRY_HAS_ASYNC_FETCH
    if (ferry_skew(from, 16) == 0) {
        FERRY_FETCH_UNITS(ferry_fetch16, 16, to, from, chunks)
        return;
    }
    if (ferry_skew(from, 4) == 0) {
        FERRY_FETCH_UNITS(ferry_fetch4, 4, to, from, 4 * chunks)
        return;
    }
#endif
#ifdef FERRY_HAS_BLOCK_READ
    if (ferry_skew(from, 4) == 0) {
        uint32_t done = ferry_block_read_chunks(to, from, chunks);
        to += 16 * done;
        from += 16 * done;
        chunks -= done;
    }
#endif
    ferry_get_chunks(to, from, chunks);
}

FERRY_INLINE void ferry_fetch_range(ferry_local_bytes to, ferry_global_const_bytes from,
                                    uint32_t bytes)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew_local(to, 16), ferry_skew(from, 16), bytes);
    ferry_fetch_chunks(to + cut.head, from + cut.head, cut.chunks);
    FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)
}

/* This item's chunks, which are aligned at the destination. */
FERRY_INLINE void ferry_put_chunks(ferry_global_bytes to, ferry_local_const_bytes from,
                                   uint32_t first, uint32_t end, uint32_t step, bool is_aligned)
{
    if (is_aligned) {
        FERRY_NO_UNROLL
        for (uint32_t at = first; at < end; at += step)
            ferry_store(ferry_u32x4, to + at, ferry_load_local(ferry_u32x4, from + at));
    } else {
        FERRY_NO_UNROLL
        for (uint32_t at = first; at < end; at += step)
            ferry_store(ferry_u32x4, to + at, ferry_load16_unaligned_local(from + at));
    }
}

FERRY_INLINE void ferry_put_range(ferry_global_bytes to, ferry_local_const_bytes from,
                                  uint32_t bytes)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew(to, 16), ferry_skew_local(from, 16), bytes);
    ferry_put_chunks(to, from, cut.head + 16 * ferry_item_rank(), cut.head + 16 * cut.chunks,
                     16 * ferry_group_items(), ferry_skew_local(from + cut.head, 16) == 0);
    FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)
}

FERRY_INLINE void ferry_stage_bytes(ferry_local_bytes to, ferry_global_const_bytes from,
                                    uint32_t bytes)
{
    ferry_barrier();
    ferry_fetch_range(to, from, bytes);
    ferry_fetch_wait();
    ferry_barrier();
}

FERRY_INLINE void ferry_unstage_bytes(ferry_global_bytes to, ferry_local_const_bytes from,
                                      uint32_t bytes)
{
    ferry_barrier();
    ferry_put_range(to, from, bytes);
    ferry_barrier();
}

#ifdef FERRY_HAS_GROUP_COPY

/* The group's own asynchronous copy, in the widest units that both addresses allow. It joins
 * `ticket`, which may be FERRY_NO_TICKET. */
FERRY_INLINE ferry_ticket ferry_group_copy_range(ferry_local_bytes to,
                                                 ferry_global_const_bytes from, uint32_t bytes,
                                                 ferry_ticket ticket)
{
    uint32_t differ = ferry_skew_local(to, 16) ^ ferry_skew(from, 16);
    ferry_range_cut cut = ferry_cut_range(ferry_skew_local(to, 16), ferry_skew(from, 16), bytes);
    if (differ & 3 || cut.chunks == 0)
        return ferry_group_copy(uint8_t, to, from, bytes, ticket);
    FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)
    if (differ)
        return ferry_group_copy(uint32_t, to + cut.head, from + cut.head, 4 * cut.chunks, ticket);
    return ferry_group_copy(ferry_u32x4, to + cut.head, from + cut.head, cut.chunks, ticket);
}

#define ferry_begin_range(to, from, bytes) ferry_group_copy_range(to, from, bytes, FERRY_NO_TICKET)
#define ferry_stage_wait(ticket) ferry_group_copy_wait(ticket)

#else

typedef int ferry_ticket;

FERRY_INLINE ferry_ticket ferry_begin_range(ferry_local_bytes to, ferry_global_const_bytes from,
                                            uint32_t bytes)
{
    ferry_fetch_range(to, from, bytes);
    return 0;
}

FERRY_INLINE void ferry_stage_wait(ferry_ticket ticket)
{
    (void)ticket;
    ferry_fetch_wait();
}

#endif

#ifdef FERRY_HAS_BULK_COPY

#define ferry_stage_bulk(to, from, bytes)                                             \
    ferry_stage_bulk_bytes((ferry_local_bytes)(to), (ferry_global_const_bytes)(from), \
                           (uint32_t)(bytes))
#define ferry_unstage_bulk(to, from, bytes)                                             \
    ferry_unstage_bulk_bytes((ferry_global_bytes)(to), (ferry_local_const_bytes)(from), \
                             (uint32_t)(bytes))

/* The engine takes only chunks that are aligned at both ends. */
FERRY_INLINE void ferry_stage_bulk_bytes(ferry_local_bytes to, ferry_global_const_bytes from,
                                         uint32_t bytes)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew_local(to, 16), ferry_skew(from, 16), bytes);
    if (ferry_skew_local(to, 16) != ferry_skew(from, 16) || cut.chunks == 0) {
        ferry_stage_bytes(to, from, bytes);
        return;
    }
    ferry_bulk_barrier();
    FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)
    if (ferry_item_rank() == 0)
        ferry_bulk_get(to + cut.head, from + cut.head, 16 * cut.chunks);
    ferry_barrier();
}

FERRY_INLINE void ferry_unstage_bulk_bytes(ferry_global_bytes to, ferry_local_const_bytes from,
                                           uint32_t bytes)
{
    ferry_range_cut cut = ferry_cut_range(ferry_skew(to, 16), ferry_skew_local(from, 16), bytes);
    if (ferry_skew(to, 16) != ferry_skew_local(from, 16) || cut.chunks == 0) {
        ferry_unstage_bytes(to, from, bytes);
        return;
    }
    ferry_bulk_barrier();
    FERRY_COPY_RANGE_ENDS(to, from, bytes, cut)
    if (ferry_item_rank() == 0)
        ferry_bulk_put(to + cut.head, from + cut.head, 16 * cut.chunks);
    ferry_barrier();
}

#endif
#endif
