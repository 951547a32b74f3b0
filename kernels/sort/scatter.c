/* Moves each tile's keys to their buckets. They are first put in order in local memory, so that
 * those of a digit are written together. */
#define EACH SORT_TILE_EACH(KEY, VALUE, FERRY_LANES)
#include "lists.h"
#include "ranks.h"

typedef struct {
    FERRY_LOCAL_PTR(uint64_t) moves; /* by digit: from a place in the tile to that in the job */
    local_words next, scratch;
    FERRY_LOCAL_PTR(ordinal) keys;
    FERRY_LOCAL_PTR(unit) units;
    ordinal low;
    uint32_t shift;
} workspace;

FERRY_INLINE uint32_t digit_of(const workspace *w, const sort_params *p, ordinal bits)
{
    return (uint32_t)(ordinal_of(&p->order, bits, w->low) >> w->shift);
}

FERRY_INLINE void write_column(const workspace *w, const sort_params *p, arrays to, uint32_t count,
                               uint32_t column, uint32_t columns)
{
    ferry_barrier();
#pragma unroll 4
    for (uint32_t i = RANK; i < count; i += ITEMS) {
        ordinal bits = w->keys[i];
        uint64_t place = w->moves[digit_of(w, p, bits)] + i;
        if (column == 0)
            to.keys[place] = (key_bits)bits;
        if (VALUE)
            to.values[place * columns + column] = w->units[i];
    }
}

#if VALUE

FERRY_INLINE void move_column(const workspace *w, const sort_params *p, const uint32_t *places,
                              holding h, tile t, arrays from, arrays to, uint32_t column,
                              uint32_t columns)
{
    unit units[EACH] = {0};
    FERRY_GLOBAL const unit *own = from.values + h.first * columns + column;
    if (p->has_indices && t.job.side == SORT_SOURCE)
        FOR_ROUNDS(EACH, units[k] = unit_of_index(t.first + h.first + k * FERRY_LANES, column));
    else
        FOR_HELD(h, units[k] = own[k * FERRY_LANES * columns]);
    if (h.is_busy)
        FOR_ROUNDS(EACH, w->units[places[k]] = units[k]);
    write_column(w, p, to, t.count, column, columns);
    ferry_barrier();
}

/* The tile's unused places have the last digit, and so stay at its end. */
FERRY_INLINE void move_tile(const workspace *w, const sort_params *p, const ordinal *keys,
                            holding h, uint32_t digit_count, tile t, arrays from, arrays to)
{
    uint32_t places[EACH];
    if (!p->has_indices || t.job.side != SORT_SOURCE)
        prefetch_values(p, from, t.count);
    FOR_ROUNDS(EACH, places[k] = (1U << p->bits) - 1);
    FOR_HELD(h, places[k] = digit_of(w, p, keys[k]));
    rank_stably(places, h, p->bits, (local_words)w->keys, w->scratch);
    ferry_barrier();
    if (h.is_busy)
        FOR_ROUNDS(EACH, w->keys[places[k]] = keys[k]);
    if (UNROLLS && p->columns == 1) {
        move_column(w, p, places, h, t, from, to, 0, 1);
        return;
    }
    FERRY_NO_UNROLL
    for (uint32_t column = 0; column < p->columns; column++)
        move_column(w, p, places, h, t, from, to, column, p->columns);
}

#else

FERRY_INLINE void place_key(const workspace *w, const sort_params *p, ordinal bits, uint32_t heavy,
                            uint32_t *next)
{
    uint32_t digit = digit_of(w, p, bits);
    w->keys[digit == heavy ? (*next)++ : ferry_atomic_add(w->next + digit, 1U)] = bits;
}

/* Atomics on one word take turns, so an item reserves room for all its keys of a heavy digit. */
FERRY_INLINE void move_tile(const workspace *w, const sort_params *p, const ordinal *keys,
                            holding h, uint32_t digit_count, tile t, arrays from, arrays to)
{
    uint32_t most = ferry_group_reduce_u32(FERRY_OP_MAX, digit_count << 16 | RANK, w->scratch);
    if (most >> 16 <= t.count / 8) {
        FOR_HELD(h, w->keys[ferry_atomic_add(w->next + digit_of(w, p, keys[k]), 1U)] = keys[k]);
    } else {
        uint32_t heavy = most & 0xffff, next = 0;
        FOR_HELD(h, next += digit_of(w, p, keys[k]) == heavy);
        next = ferry_atomic_add(w->next + heavy, next);
        FOR_HELD(h, place_key(w, p, keys[k], heavy, &next));
    }
    write_column(w, p, to, t.count, 0, 0);
}

#endif

FERRY_INLINE void scatter_tile(memory m, const sort_params *p, tile t, workspace *w)
{
    arrays from = arrays_on(m, p, t.job.side, t.job.first + t.first);
    holding h = hold(t.count, EACH);
    ordinal keys[EACH] = {0};
    FOR_HELD(h, keys[k] = HELD(from.keys, h, k));
    w->low = (ordinal)t.job.low;
    w->shift = shift_of(p, t.job);
    uint32_t count = 0, total;
    uint64_t place = RANK < 1U << p->bits ? place_of_digit(m, p, t, RANK, &count) : 0;
    arrays to = arrays_on(m, p, side_after(t.job.side), t.job.first);
    uint32_t start = ferry_group_scan_before_u32(FERRY_OP_SUM, count, w->scratch, &total);
    if (RANK < 1U << p->bits) {
        w->moves[RANK] = place - start;
        w->next[RANK] = start;
    }
    move_tile(w, p, keys, h, count, t, from, to);
}

FERRY_KERNEL FERRY_RESIDENT_GROUPS(512, 2) void ferry_sort_scatter(SORT_PARAMS,
                                                                   ferry_local_arg space)
{
    memory m = MEMORY;
    workspace w;
    w.keys = ferry_local_ptr(ordinal, space);
    w.units = LOCAL_AT(unit, 0);
    w.moves = LOCAL_AT(uint64_t, 1);
    w.next = LOCAL_AT(uint32_t, 2);
    w.scratch = LOCAL_AT(uint32_t, 3);
    uint32_t tiles = LISTED(levels[p.level].tiles);
    /* Tiles are taken in order, so that the sectors which neighbouring runs share meet in the
     * cache. PoCL loops for ever if the first item also acts alone at the end of a turn. */
    FERRY_GLOBAL uint32_t *taken = &STATE->tiles_taken[p.level];
    for (uint32_t skipped_to = 0; GROUP < tiles;) {
        if (RANK == 0) {
            if (skipped_to)
                ferry_atomic_max(taken, skipped_to);
            *w.scratch = ferry_atomic_add(taken, 1U);
        }
        ferry_barrier();
        uint32_t index = *w.scratch;
        ferry_barrier();
        if (index >= tiles)
            break;
        tile t = tile_at(m, &p, index);
        skipped_to = t.job.stays ? t.job.first_tile + t.job.tiles : 0;
        if (!t.job.stays)
            scatter_tile(m, &p, t, &w);
    }
}
