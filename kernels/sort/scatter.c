/* Moves each tile's keys to their buckets. They are first put in order in local memory, so that
 * those of a digit are written together. */
#include "lists.h"
#include "ranks.h"

#define NO_DIGIT UINT32_MAX

typedef struct {
    FERRY_LOCAL_PTR(uint64_t) moves; /* by digit: from a place in the tile to that in the job */
    local_words scratch, next;
    FERRY_LOCAL_PTR(ordinal) keys;
    FERRY_LOCAL_PTR(unit) units;
    ordinal low;
    uint32_t shift;
} workspace;

FERRY_INLINE uint32_t digit_of(const workspace *w, const sort_params *p, ordinal bits)
{
    return (uint32_t)(ordinal_of(&p->order, bits, w->low) >> w->shift);
}

FERRY_INLINE void write_held(const workspace *w, const sort_params *p, arrays to, holding h,
                             uint32_t column)
{
    FOR_FIRST(k, h.count)
    {
        ordinal bits = HELD(w->keys, h, k);
        uint64_t place = w->moves[digit_of(w, p, bits)] + h.first + k * FERRY_LANES;
        if (column == 0)
            to.keys[place] = (key_bits)bits;
        if (VALUE)
            to.values[place * p->columns + column] = HELD(w->units, h, k);
    }
}

FERRY_INLINE void write_tile(const workspace *w, const sort_params *p, arrays to, holding h,
                             uint32_t column)
{
    holding whole = {EACH, h.first, EACH};
    ferry_barrier();
    if (h.count == EACH && column == 0)
        write_held(w, p, to, whole, 0);
    else
        write_held(w, p, to, h, column);
}

#if VALUE

FERRY_INLINE void move_tile(const workspace *w, const sort_params *p, const ordinal *keys,
                            holding h, uint32_t digit_count, tile t, arrays from, arrays to)
{
    uint32_t places[EACH];
    FOR_FIRST(k, EACH)
    places[k] = k < h.count ? digit_of(w, p, keys[k]) : (1U << p->bits) - 1;
    rank_stably(places, EACH, p->bits, (local_words)w->keys, w->scratch);
    ferry_barrier();
    FOR_FIRST(k, EACH)
    w->keys[places[k]] = keys[k];
    FERRY_NO_UNROLL
    for (uint32_t column = 0; column < p->columns; column++) {
        unit units[EACH];
        FERRY_GLOBAL const unit *own = from.values + h.first * p->columns + column;
        if (p->has_indices && t.job.side == SORT_SOURCE) {
            FOR_FIRST(k, EACH)
            units[k] = unit_of_index(t.first + h.first + k * FERRY_LANES, column);
        } else {
            FOR_FIRST(k, EACH)
            units[k] = k < h.count ? own[k * FERRY_LANES * p->columns] : 0;
        }
        ferry_barrier();
        FOR_FIRST(k, EACH)
        w->units[places[k]] = units[k];
        write_tile(w, p, to, h, column);
    }
}

#else

/* Atomics on one word take turns, so an item reserves room for all its keys of a heavy digit. */
FERRY_INLINE void place_keys(const workspace *w, const sort_params *p, const ordinal *keys,
                             uint32_t count, bool has_heavy, uint32_t heavy)
{
    uint32_t next = 0;
    FOR_FIRST(k, has_heavy ? count : 0)
    next += digit_of(w, p, keys[k]) == heavy;
    if (has_heavy)
        next = ferry_atomic_add(w->next + heavy, next);
    FOR_FIRST(k, count)
    {
        uint32_t digit = digit_of(w, p, keys[k]);
        w->keys[has_heavy && digit == heavy ? next++ : ferry_atomic_add(w->next + digit, 1U)] =
            keys[k];
    }
}

FERRY_INLINE void move_tile(const workspace *w, const sort_params *p, const ordinal *keys,
                            holding h, uint32_t digit_count, tile t, arrays from, arrays to)
{
    uint32_t most = ferry_group_reduce_u32(FERRY_OP_MAX, digit_count << 16 | RANK, w->scratch);
    if (h.count == EACH && most >> 16 <= t.count / 8)
        place_keys(w, p, keys, EACH, false, 0);
    else
        place_keys(w, p, keys, h.count, true, most & 0xffff);
    write_tile(w, p, to, h, 0);
}

#endif

FERRY_INLINE void scatter_tile(memory m, const sort_params *p, tile t, workspace *w)
{
    arrays from = arrays_on(m, p, t.job.side, t.job.first + t.first);
    holding h = hold(t.count, EACH);
    ordinal keys[EACH];
    FOR_FIRST(k, EACH)
    keys[k] = k < h.count ? HELD(from.keys, h, k) : 0;
    w->low = (ordinal)t.job.low;
    w->shift = shift_of(p, t.job);
    uint32_t count = 0, total;
    uint64_t place = RANK < 1U << p->bits ? place_of_digit(m, p, t, RANK, &count) : 0;
    uint32_t start = ferry_group_scan_before_u32(FERRY_OP_SUM, count, w->scratch, &total);
    if (RANK < 1U << p->bits) {
        w->moves[RANK] = place - start;
        w->next[RANK] = start;
    }
    move_tile(w, p, keys, h, count, t, from, arrays_on(m, p, side_after(t.job.side), t.job.first));
}

FERRY_KERNEL FERRY_RESIDENT_GROUPS(512, RESIDENT) void ferry_sort_scatter(SORT_PARAMS,
                                                                   ferry_local_arg space)
{
    memory m = MEMORY;
    workspace w;
    w.moves = ferry_local_ptr(uint64_t, space);
    w.scratch = (local_words)(w.moves + ITEMS);
    w.next = w.scratch + ITEMS;
    w.keys = (FERRY_LOCAL_PTR(ordinal))(w.next + ITEMS);
    w.units = (FERRY_LOCAL_PTR(unit))(w.keys + p.tile);
    uint32_t tiles = LISTED(levels[p.level].tiles);
    for (uint32_t index = GROUP; index < tiles; index += p.groups) {
        tile t = tile_at(m, &p, index);
        if (!t.job.stays)
            scatter_tile(m, &p, t, &w);
    }
}
