/* Sorts each batch in local memory. Its keys are dealt into about as many bins, spread evenly from
 * the least to the greatest, and then put in order within each. Where they crowd into few bins,
 * they are sorted digit by digit instead, from the lowest.
 *
 * Few barriers here are under a condition: for each, PoCL compiles all that follows once more. */
#define EACH SORT_EACH(KEY, VALUE, FERRY_LANES)
#include "lists.h"
#include "ranks.h"

#define SOURCE_BITS (VALUE ? 14 : 0)
#define COMPARES_PER_PASS 14 /* cost as much as one digit's pass */

#if VALUE == 8
typedef uint64_t slot;
#else
typedef ordinal slot;
#endif
typedef FERRY_LOCAL_PTR(uint16_t) local_halves;

enum { COMPARES, LOW_BITS, HIGH_BITS, TOTALS };
enum { BY_BINS_ALONE, BY_WINDOWS, BY_RANKS, BY_DIGITS };

/* Bin b is word b + 1, which comes to have its end in the low half. The high halves get the sorted
 * keys' sources, which are their places in the batch as it was. */
typedef struct {
    FERRY_LOCAL_PTR(ordinal) keys; /* above `low`. Also scratch, and then each column in turn */
    local_words bins, totals;
    local_halves sources; /* of the keys as they lie */
    ordinal low;
    uint32_t width, scale;
} workspace;

FERRY_INLINE uint32_t top_of(const workspace *w, ordinal key)
{
    return (uint32_t)(key << (8 * sizeof key - w->width) >> (8 * sizeof key - 32));
}

FERRY_INLINE uint32_t bin_of(const workspace *w, ordinal key)
{
    return ferry_mul_hi(top_of(w, key), w->scale);
}

FERRY_INLINE void count_bins(workspace *w, ordinal *keys, holding h)
{
    ordinal least = LAST_ORDINAL, greatest = 0;
    FOR_HELD(h, least = ferry_min(least, keys[k]), greatest = ferry_max(greatest, keys[k]));
    w->low = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MIN, least, w->keys);
    clear_counters(w->bins, h.rounds);
    if (RANK < TOTALS)
        w->totals[RANK] = 0;
    ordinal span = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MAX, greatest, w->keys) - w->low;
    w->width = width_of(span | 1);
    w->scale = ((h.rounds * ITEMS - 1) << 16) / ((top_of(w, span) >> 16) + 1);
    FOR_ROUNDS(h.rounds, keys[k] -= w->low);
    FOR_HELD(h, ferry_atomic_add(w->bins + 1 + bin_of(w, keys[k]), 1U));
}

FERRY_INLINE uint32_t keys_before(const workspace *w, batch b, holding h, uint32_t bin)
{
    uint32_t last = h.rounds * ITEMS - 1, start = w->bins[ferry_min(bin + 1, last)];
    return bin < last ? start : b.count;
}

/* How many bins hold the keys that are wanted. */
FERRY_INLINE uint32_t wanted_bins(const workspace *w, batch b, holding h)
{
    uint32_t bins = h.rounds * ITEMS - 1;
    for (uint32_t left = b.wanted < b.count ? bins : 0; left > 1; left -= left / 2)
        bins -= keys_before(w, b, h, bins - left / 2) >= b.wanted ? left / 2 : 0;
    return bins;
}

/* `count` keys are in the wanted bins, and the fullest bin of all has `fullest`. */
FERRY_INLINE uint32_t choose_way(const workspace *w, const sort_params *p, const ordinal *keys,
                                 batch b, holding h, uint32_t count, uint32_t fullest)
{
    uint32_t affordable = b.count * ((w->width + p->bits - 1) / p->bits) * COMPARES_PER_PASS;
    uint32_t way = fullest == b.count                                            ? BY_DIGITS
                   : !VALUE && w->width < 32 && w->scale >> w->width             ? BY_BINS_ALONE
                   : KEY <= 4 && w->width + SOURCE_BITS <= 32 && fullest <= HALF ? BY_WINDOWS
                   : count * ferry_min(fullest, count) <= affordable             ? BY_RANKS
                                                                                 : BY_DIGITS;
    if (way == BY_DIGITS) {
        uint32_t compares = 0;
        ordinal set = 0;
        FERRY_NO_UNROLL
        for (uint32_t bin = RANK; bin < h.rounds * ITEMS - 1; bin += ITEMS) {
            uint32_t size = keys_before(w, b, h, bin + 1) - w->bins[bin + 1];
            compares += size * size;
        }
        FOR_ROUNDS(h.rounds, set |= k < h.count ? keys[k] : 0);
        ferry_atomic_add(w->totals + COMPARES, compares);
        ferry_atomic_or(w->totals + LOW_BITS, (uint32_t)set);
        if (KEY == 8)
            ferry_atomic_or(w->totals + HIGH_BITS, (uint32_t)((uint64_t)set >> 32));
    }
    ferry_barrier();
    return way == BY_DIGITS && w->totals[COMPARES] <= affordable ? BY_RANKS : way;
}

FERRY_INLINE void put(const workspace *w, uint32_t place, ordinal key, uint32_t source)
{
    w->keys[place] = key;
    if (VALUE)
        w->sources[place] = (uint16_t)source;
}

/* Windows have the source in the key's word, below it. */
FERRY_INLINE void deal(const workspace *w, ordinal key, uint32_t source, uint32_t way)
{
    uint32_t place = ferry_atomic_add(w->bins + 1 + bin_of(w, key), 1U);
    w->keys[place] = VALUE && way == BY_WINDOWS ? key << SOURCE_BITS | source : key;
    if (VALUE && way != BY_WINDOWS)
        w->sources[place] = (uint16_t)source;
}

/* Only the digits with a bit of `differing` are sorted. */
FERRY_INLINE void sort_by_digits(const workspace *w, holding h, uint32_t bits, ordinal differing)
{
    while (differing) {
        uint32_t shift = width_of(differing & (0 - differing)) - 1, places[EACH] = {0};
        ordinal keys[EACH] = {0};
        differing &= ~((((ordinal)1 << bits) - 1) << shift);
        FOR_ROUNDS(h.rounds, keys[k] = HELD(w->keys, h, k),
                   places[k] = (uint32_t)(keys[k] >> shift) & ((1U << bits) - 1));
        rank_stably(places, h, bits, w->bins, (local_words)w->keys);
        if (VALUE)
            FOR_ROUNDS(h.rounds, places[k] |= (uint32_t)HELD(w->sources, h, k) << 16);
        ferry_barrier();
        if (h.is_busy)
            FOR_ROUNDS(h.rounds, put(w, places[k] & 0xffff, keys[k], places[k] >> 16));
        ferry_barrier();
    }
}

FERRY_INLINE void exchange(ordinal *pair)
{
    ordinal lesser = ferry_min(pair[0], pair[1]);
    pair[1] = ferry_max(pair[0], pair[1]);
    pair[0] = lesser;
}

/* An item sorts a window of EACH words in its registers, by exchanges between neighbours: as many
 * steps as the fullest bin has keys. A bin of up to HALF lies whole in one of two sets of windows.
 */
FERRY_INLINE void sort_window(const workspace *w, uint32_t first, uint32_t count, uint32_t fullest)
{
    if (KEY > 4 || first >= count)
        return;
    ordinal held[EACH];
    FOR_SOME(0, EACH, held[k] = (w->keys + first)[k])
    FERRY_NO_UNROLL
    for (uint32_t step = 0; step < fullest; step += 2) {
        FOR_SOME(0, EACH / 2, exchange(held + 2 * k))
        FOR_SOME(0, EACH / 2, exchange(held + 2 * k + 1))
    }
    FOR_SOME(0, EACH, (w->keys + first)[k] = held[k])
}

/* It may look past the bin's end, where all keys are greater. */
FERRY_INLINE uint32_t rank_in_bin(const workspace *w, ordinal key, uint32_t tie)
{
    local_halves ends = (local_halves)(w->bins + bin_of(w, key));
    uint32_t other = ends[0], end = ends[2], place = other;
    FERRY_NO_UNROLL
    for (; other < end; other += 4) {
        FOR_SOME(0, 4,
                 place += precedes((w->keys + other)[k],
                                   VALUE ? (w->sources + other)[k] : other + k, key, tie))
    }
    return place;
}

/* Equal floats may differ in their bits, which an ordinal does not hold, so they move as values. */
FERRY_INLINE void write_key(const workspace *w, const sort_params *p, batch b, uint32_t place,
                            ordinal key, uint32_t source)
{
    if (!VALUE || (p->has_dst && !p->order.flips))
        b.to.keys[place] = key_of(&p->order, key, w->low);
    if (VALUE)
        ((local_halves)w->bins)[2 * place + 1] = (uint16_t)source;
}

FERRY_INLINE void write_keys(const workspace *w, const sort_params *p, batch b, uint32_t count,
                             uint32_t way)
{
    for (uint32_t at = RANK; at < (way == BY_RANKS ? count : 0); at += ITEMS) {
        uint32_t tie = VALUE ? w->sources[at] : at, place = rank_in_bin(w, w->keys[at], tie);
        if (place < b.wanted)
            write_key(w, p, b, place, w->keys[at], tie);
    }
    uint32_t below = way == BY_WINDOWS ? SOURCE_BITS : 0;
#pragma unroll 4
    for (uint32_t at = RANK; at < (way == BY_RANKS ? 0 : b.wanted); at += ITEMS) {
        ordinal word = w->keys[at];
        write_key(w, p, b, at, word >> below,
                  VALUE && !below ? w->sources[at] : (uint32_t)word & ((1U << below) - 1));
    }
}

/* The column after the values' last is the keys. */
FERRY_INLINE void move_column(const workspace *w, const sort_params *p, batch b, holding h,
                              uint32_t column)
{
    FERRY_LOCAL_PTR(slot) slots = (FERRY_LOCAL_PTR(slot))w->keys;
    FERRY_GLOBAL const unit *own = b.from.values + h.first * p->columns + column;
    bool is_keys = column == p->columns;
    slot held[EACH] = {0};
    if (is_keys)
        FOR_HELD(h, held[k] = HELD(b.from.keys, h, k));
    else
        FOR_HELD(h, held[k] = *own, own += FERRY_LANES * p->columns);
    ferry_barrier();
    FOR_ROUNDS(h.rounds, HELD(slots, h, k) = held[k]);
    ferry_barrier();
#pragma unroll 4
    for (uint32_t i = RANK; i < (is_keys ? b.wanted : 0); i += ITEMS)
        b.to.keys[i] = (key_bits)slots[w->bins[i] >> 16];
#pragma unroll 4
    for (uint32_t i = RANK; i < (is_keys ? 0 : b.wanted); i += ITEMS)
        b.to.values[i * p->columns + column] = (unit)slots[w->bins[i] >> 16];
}

FERRY_INLINE void write_values(const workspace *w, const sort_params *p, batch b, holding h)
{
    uint32_t column = 0;
    ferry_barrier();
    for (; b.has_indices && column < p->columns; column++)
        for (uint32_t i = RANK; i < b.wanted; i += ITEMS)
            b.to.values[i * p->columns + column] =
                unit_of_index(b.first_index + (w->bins[i] >> 16), column);
    for (; column < p->columns + (p->order.flips && p->has_dst); column++)
        move_column(w, p, b, h, column);
}

/* Unused places hold the last ordinal, and so stay at the end. */
FERRY_INLINE void lay_out(const workspace *w, const ordinal *keys, batch b, holding h, uint32_t way,
                          uint32_t bins, uint32_t count)
{
    if (way == BY_DIGITS)
        FOR_ROUNDS(h.rounds, put(w, h.first + k * FERRY_LANES, k < h.count ? keys[k] : LAST_ORDINAL,
                                 h.first + k * FERRY_LANES));
    else if (UNROLLS && count == b.count && h.count == h.rounds)
        FOR_ROUNDS(h.rounds, deal(w, keys[k], h.first + k * FERRY_LANES, way));
    else if (h.count > 0)
        FOR_ROUNDS(h.rounds, if (k < h.count && bin_of(w, keys[k]) < bins)
                                 deal(w, keys[k], h.first + k * FERRY_LANES, way));
    for (uint32_t at = RANK; at < (way == BY_DIGITS ? 0 : EACH); at += ITEMS)
        put(w, count + at, LAST_ORDINAL, UINT16_MAX);
}

FERRY_INLINE void sort_batch(workspace *w, const sort_params *p, batch b)
{
    holding h = hold(b.count, b.count <= HALF * ITEMS ? HALF : EACH);
    ordinal keys[EACH] = {0};
    FOR_HELD(h, keys[k] = HELD(b.from.keys, h, k));
    if (VALUE && !b.has_indices)
        prefetch_values(p, b.from, b.count);
    FOR_ROUNDS(h.rounds, keys[k] = ordinal_of(&p->order, keys[k], 0));
    count_bins(w, keys, h);
    uint32_t fullest = scan_counters(w->bins, h.rounds, (local_words)w->keys);
    uint32_t bins = wanted_bins(w, b, h), count = keys_before(w, b, h, bins);
    fullest = ferry_group_reduce_u32(FERRY_OP_MAX, fullest, (local_words)w->keys);
    uint32_t way = choose_way(w, p, keys, b, h, count, fullest);
    lay_out(w, keys, b, h, way, bins, count);
    sort_by_digits(w, h, p->bits,
                   way == BY_DIGITS
                       ? (ordinal)((uint64_t)w->totals[HIGH_BITS] << 32 | w->totals[LOW_BITS])
                       : 0);
    ferry_barrier();
    sort_window(w, RANK * EACH, way == BY_WINDOWS ? count : 0, fullest);
    ferry_barrier();
    sort_window(w, RANK * EACH + EACH / 2, way == BY_WINDOWS ? count : 0, fullest);
    ferry_barrier();
    write_keys(w, p, b, count, way);
    if (VALUE)
        write_values(w, p, b, h);
}

FERRY_KERNEL FERRY_RESIDENT_GROUPS(512, VALUE ? 2 : 3) void ferry_sort_finish(SORT_PARAMS,
                                                                              ferry_local_arg space)
{
    memory m = MEMORY;
    workspace w = {ferry_local_ptr(ordinal, space), LOCAL_AT(uint32_t, 0), LOCAL_AT(uint32_t, 2),
                   LOCAL_AT(uint16_t, 1)};
    uint64_t batches = batch_count(m, &p);
    for (uint64_t index = GROUP; index < batches; index += p.groups)
        sort_batch(&w, &p, batch_at(m, &p, index));
}
