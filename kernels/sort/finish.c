/* Sorts each batch in local memory. Its keys are dealt into about as many bins, spread evenly from
 * the least to the greatest, and each key then finds its rank in its bin. Where they crowd into few
 * bins, they are sorted digit by digit instead, from the lowest. */
#include "lists.h"
#include "ranks.h"

#define SOURCE_BITS (VALUE ? 14 : 0)
#define COMPARES_PER_PASS 12 /* cost as much as one digit's pass */

#if VALUE == 8
typedef uint64_t slot;
#else
typedef ordinal slot;
#endif
typedef FERRY_LOCAL_PTR(uint16_t) local_halves;

/* Bin b is word b + 1, which comes to have its end in the low half. The high halves get the sorted
 * keys' sources. */
typedef struct {
    FERRY_LOCAL_PTR(ordinal) keys; /* also scratch, and then each column in turn */
    local_words bins;
    local_halves sources; /* of the keys as they lie */
    ordinal low;
    uint32_t lift, scale;
} workspace;

FERRY_INLINE uint32_t bin_of(const workspace *w, ordinal key)
{
    return ferry_mul_hi((uint32_t)(key << w->lift >> (8 * sizeof key - 32)), w->scale);
}

/* Returns how many keys lie in the bins up to `*last`, the first with which there are `wanted`. */
FERRY_INLINE uint32_t find_last_bin(const workspace *w, batch b, uint32_t bins, uint32_t *last)
{
    uint32_t low = b.wanted < b.count ? 0 : bins - 1, high = bins;
    while (low + 1 < high) {
        uint32_t middle = (low + high) / 2;
        if (w->bins[middle] < b.wanted)
            low = middle;
        else
            high = middle;
    }
    *last = low;
    return high < bins ? w->bins[ferry_min(high, bins - 1)] : b.count;
}

FERRY_INLINE void put(const workspace *w, uint32_t place, ordinal key, uint32_t source)
{
    w->keys[place] = key;
    if (VALUE)
        w->sources[place] = (uint16_t)source;
}

/* Where there is room, the source goes in the key's word, below it. */
FERRY_INLINE void deal(const workspace *w, ordinal key, uint32_t source, uint32_t packed)
{
    uint32_t place = ferry_atomic_add(w->bins + 1 + bin_of(w, key), 1U);
    w->keys[place] = VALUE && packed ? key << SOURCE_BITS | source : key;
    if (VALUE && !packed)
        w->sources[place] = (uint16_t)source;
}

/* The rounds' unused places hold the last ordinal, and so stay at the end. */
FERRY_INLINE void sort_by_digits(const workspace *w, ordinal *keys, holding h, uint32_t bits)
{
    ordinal differing = 0;
    local_words shared = (local_words)w->keys;
    FOR_ROUNDS(h.rounds, differing |= k < h.count ? keys[k] : 0);
    if (RANK < 2)
        shared[RANK] = 0;
    ferry_barrier();
    for (uint32_t word = 0; word < sizeof differing / 4; word++)
        ferry_atomic_or(shared + word, (uint32_t)((uint64_t)differing >> 32 * word));
    ferry_barrier();
    differing = (ordinal)((uint64_t)shared[1] << 32 | shared[0]);
    ferry_barrier();
    FOR_ROUNDS(h.rounds, put(w, h.first + k * FERRY_LANES, k < h.count ? keys[k] : LAST_ORDINAL,
                             h.first + k * FERRY_LANES));
    while (differing) {
        uint32_t shift = width_of(differing & (0 - differing)) - 1, places[EACH] = {0};
        differing &= ~((((ordinal)1 << bits) - 1) << shift);
        FOR_ROUNDS(h.rounds, keys[k] = HELD(w->keys, h, k),
                   places[k] = (uint32_t)(keys[k] >> shift) & ((1U << bits) - 1));
        rank_stably(places, h, bits, w->bins, shared);
        if (VALUE)
            FOR_ROUNDS(h.rounds, places[k] |= (uint32_t)HELD(w->sources, h, k) << 16);
        ferry_barrier();
        if (h.is_busy)
            FOR_ROUNDS(h.rounds, put(w, places[k] & 0xffff, keys[k], places[k] >> 16));
        ferry_barrier();
    }
}

#define EXCHANGE(k)                                         \
    {                                                       \
        ordinal lesser = ferry_min(held[k], held[(k) + 1]); \
        held[(k) + 1] = ferry_max(held[k], held[(k) + 1]);  \
        held[k] = lesser;                                   \
    }

/* An item sorts a window of EACH words in its registers, by exchanges between neighbours: as many
 * steps as the fullest bin has keys. A bin of up to HALF lies whole in one of two sets of windows.
 */
FERRY_INLINE void sort_windows(const workspace *w, uint32_t count, uint32_t fullest)
{
    FERRY_NO_UNROLL
    for (uint32_t set = 0; set < 2; set++) {
        uint32_t first = RANK * EACH + set * (EACH / 2);
        ferry_barrier();
        if (first >= count)
            continue;
        ordinal held[EACH];
        FOR_SOME(0, EACH, held[k] = (w->keys + first)[k])
        FERRY_NO_UNROLL
        for (uint32_t step = 0; step < fullest; step += 2) {
            FOR_SOME(0, EACH / 2, EXCHANGE(2 * k))
            FOR_SOME(0, EACH / 2, EXCHANGE(2 * k + 1))
        }
        FOR_SOME(0, EACH, (w->keys + first)[k] = held[k])
    }
}

/* It may look past the bin's end, where all keys are greater. */
FERRY_INLINE uint32_t rank_in_bin(const workspace *w, ordinal key, uint32_t at)
{
    local_halves ends = (local_halves)(w->bins + bin_of(w, key));
    uint32_t other = ends[0], end = ends[2], place = other, tie = VALUE ? w->sources[at] : at;
    FERRY_NO_UNROLL
    do {
        FOR_SOME(0, 4,
                 place += precedes((w->keys + other)[k],
                                   VALUE ? (w->sources + other)[k] : other + k, key, tie))
        other += 4;
    } while (other < end);
    return place;
}

/* Defines `name`, which moves every `step`th element into the sorted order. */
#define DEFINE_PERMUTE(name, type)                                                        \
    FERRY_INLINE void name(const workspace *w, batch b, holding h, FERRY_GLOBAL type *to, \
                           FERRY_GLOBAL const type *from, uint32_t step)                  \
    {                                                                                     \
        FERRY_LOCAL_PTR(slot) column = (FERRY_LOCAL_PTR(slot))w->keys;                    \
        type held[EACH] = {0};                                                            \
        from += h.first * step;                                                           \
        FOR_HELD(h, held[k] = *from, from += FERRY_LANES * step);                         \
        ferry_barrier();                                                                  \
        FOR_ROUNDS(h.rounds, HELD(column, h, k) = held[k]);                               \
        ferry_barrier();                                                                  \
        for (uint32_t i = RANK; i < b.wanted; i += ITEMS)                                 \
            to[i * step] = (type)column[w->bins[i] >> 16];                                \
    }
DEFINE_PERMUTE(permute_keys, key_bits)
DEFINE_PERMUTE(permute_units, unit)

FERRY_INLINE void write_key(const workspace *w, const sort_params *p, batch b, uint32_t place,
                            ordinal key, uint32_t source)
{
    if (!VALUE || (p->has_dst && !p->order.flips))
        b.to.keys[place] = key_of(&p->order, key, w->low);
    if (VALUE)
        ((local_halves)w->bins)[2 * place + 1] = (uint16_t)source;
}

/* Equal floats may differ in their bits, which an ordinal does not hold, so they move as values. */
FERRY_INLINE void write_values(const workspace *w, const sort_params *p, batch b, holding h)
{
#if VALUE
    ferry_barrier();
    if (p->order.flips && p->has_dst)
        permute_keys(w, b, h, b.to.keys, b.from.keys, 1);
    for (uint32_t column = 0; column < (b.has_indices ? 0 : p->columns); column++)
        permute_units(w, b, h, b.to.values + column, b.from.values + column, p->columns);
    for (uint32_t column = 0; column < (b.has_indices ? p->columns : 0); column++)
        for (uint32_t i = RANK; i < b.wanted; i += ITEMS)
            b.to.values[i * p->columns + column] =
                unit_of_index(b.first_index + (w->bins[i] >> 16), column);
#endif
}

/* Whether ranking in the bins costs less than a pass for each digit. */
FERRY_INLINE bool is_worth_ranking(const workspace *w, const sort_params *p, batch b,
                                   uint32_t count, uint32_t fullest, uint32_t bins)
{
    uint32_t passes = (8 * sizeof(ordinal) - w->lift + p->bits - 1) / p->bits;
    uint32_t affordable = b.count * passes * p->tune, compares = 0;
    if (count * ferry_min(fullest, count) <= affordable)
        return true;
    for (uint32_t bin = RANK; bin < bins; bin += ITEMS) {
        uint32_t size =
            (bin + 1 < bins ? w->bins[ferry_min(bin + 1, bins - 1)] : b.count) - w->bins[bin];
        compares += size * size;
    }
    return ferry_group_reduce_u32(FERRY_OP_SUM, compares, (local_words)w->keys) <= affordable;
}

/* Spreads the bins over the keys, which it makes relative to the least. Returns their span. */
FERRY_INLINE ordinal spread_bins(workspace *w, ordinal *keys, holding h)
{
    ordinal least = LAST_ORDINAL, greatest = 0;
    FOR_HELD(h, least = ferry_min(least, keys[k]), greatest = ferry_max(greatest, keys[k]));
    w->low = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MIN, least, w->keys);
    clear_counters(w->bins, h.rounds);
    ordinal span = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MAX, greatest, w->keys) - w->low;
    w->lift = 8 * sizeof span - width_of(span | 1);
    w->scale = ((h.rounds * ITEMS - 1) << 16) /
               ((uint32_t)(span << w->lift >> (8 * sizeof span - 16)) + 1);
    FOR_ROUNDS(h.rounds, keys[k] -= w->low);
    return span;
}

FERRY_INLINE void sort_batch(workspace *w, const sort_params *p, batch b)
{
    holding h = hold(b.count, b.count <= HALF * ITEMS ? HALF : EACH);
    ordinal keys[EACH] = {0};
    FOR_HELD(h, keys[k] = HELD(b.from.keys, h, k));
    if (VALUE && !b.has_indices)
        prefetch_values(p, b.from, b.count);
    FOR_ROUNDS(h.rounds, keys[k] = ordinal_of(&p->order, keys[k], 0));
    ordinal span = spread_bins(w, keys, h);
    FOR_HELD(h, ferry_atomic_add(w->bins + 1 + bin_of(w, keys[k]), 1U));
    uint32_t fullest = scan_counters(w->bins, h.rounds, (local_words)w->keys), end_bin;
    uint32_t count = find_last_bin(w, b, h.rounds * ITEMS, &end_bin);
    fullest = ferry_group_reduce_u32(FERRY_OP_MAX, fullest, (local_words)w->keys);

    bool bins_suffice = !VALUE && span > 0 && w->lift > 8 * sizeof span - 32 &&
                        w->scale >> (8 * sizeof span - w->lift);
    bool has_windows = KEY <= 4 && w->lift >= SOURCE_BITS && fullest <= HALF && !(p->flags & 16);
    bool deals = bins_suffice || has_windows ||
                 (span > 0 && is_worth_ranking(w, p, b, count, fullest, h.rounds * ITEMS));
    uint32_t packed = has_windows ? SOURCE_BITS : 0;
    if (!deals)
        sort_by_digits(w, keys, h, p->bits);
    else if (count < b.count)
        FOR_ROUNDS(h.rounds, if (k < h.count && bin_of(w, keys[k]) < end_bin)
                                 deal(w, keys[k], h.first + k * FERRY_LANES, packed));
    else
        FOR_HELD(h, deal(w, keys[k], h.first + k * FERRY_LANES, packed));
    for (uint32_t at = RANK; at < (deals ? EACH : 0); at += ITEMS)
        put(w, count + at, LAST_ORDINAL, UINT16_MAX);
    if (has_windows && !bins_suffice)
        sort_windows(w, count, fullest);
    ferry_barrier();
    if (deals && !bins_suffice && !has_windows) {
        for (uint32_t at = RANK; at < count; at += ITEMS) {
            uint32_t place = rank_in_bin(w, w->keys[at], at);
            if (place < b.wanted)
                write_key(w, p, b, place, w->keys[at], VALUE ? w->sources[at] : 0);
        }
    } else {
#pragma unroll 4
        for (uint32_t at = RANK; at < b.wanted; at += ITEMS)
            write_key(w, p, b, at, w->keys[at] >> packed,
                      !VALUE   ? 0
                      : packed ? (uint32_t)w->keys[at] & ((1U << SOURCE_BITS) - 1)
                               : w->sources[at]);
    }
    write_values(w, p, b, h);
}

FERRY_KERNEL FERRY_RESIDENT_GROUPS(512, RESIDENT) void ferry_sort_finish(SORT_PARAMS,
                                                                         ferry_local_arg space)
{
    memory m = MEMORY;
    workspace w;
    w.keys = ferry_local_ptr(ordinal, space);
    w.bins = LOCAL_AT(uint32_t, 0);
    w.sources = LOCAL_AT(uint16_t, 1);
    uint64_t batches = batch_count(m, &p);
    for (uint64_t index = GROUP; index < batches; index += p.groups)
        sort_batch(&w, &p, batch_at(m, &p, index));
}
