/* Sorts each batch in local memory. Its keys are dealt into about as many bins, spread evenly from
 * the least to the greatest, and each key then finds its rank in its bin. Where they crowd into few
 * bins, they are sorted digit by digit instead, from the lowest. */
#include "lists.h"
#include "ranks.h"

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

FERRY_INLINE void deal(const workspace *w, ordinal key, uint32_t source)
{
    put(w, ferry_atomic_add(w->bins + 1 + bin_of(w, key), 1U), key, source);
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
        rank_stably(places, h.rounds, bits, w->bins, shared);
        if (VALUE)
            FOR_ROUNDS(h.rounds, places[k] |= (uint32_t)HELD(w->sources, h, k) << 16);
        ferry_barrier();
        FOR_ROUNDS(h.rounds, put(w, places[k] & 0xffff, keys[k], places[k] >> 16));
        ferry_barrier();
    }
}

/* It may look past the bin's end, where all keys are greater. */
FERRY_INLINE uint32_t rank_in_bin(const workspace *w, ordinal key, uint32_t at)
{
    local_halves ends = (local_halves)(w->bins + bin_of(w, key));
    uint32_t other = ends[0], end = ends[2], place = other, tie = VALUE ? w->sources[at] : at;
    FERRY_NO_UNROLL
    do {
        FERRY_UNROLL
        for (uint32_t k = 0; k < SORT_PADDING; k++) {
            ordinal other_key = (w->keys + other)[k];
            uint32_t other_tie = VALUE ? (w->sources + other)[k] : other + k;
            place += KEY == 8
                         ? (other_key < key) | ((other_key == key) & (other_tie < tie))
                         : ((uint64_t)other_key << 32 | other_tie) < ((uint64_t)key << 32 | tie);
        }
        other += SORT_PADDING;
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

FERRY_INLINE void write_sorted(const workspace *w, const sort_params *p, batch b, holding h,
                               uint32_t count, bool is_in_order)
{
    /* Equal floats may differ in their bits, which an ordinal does not hold. */
    bool moves_keys = VALUE && p->order.flips && p->has_dst;
    for (uint32_t at = RANK; at < count; at += ITEMS) {
        ordinal key = w->keys[at];
        uint32_t place = is_in_order ? at : rank_in_bin(w, key, at);
        if (place < b.wanted && (!VALUE || (p->has_dst && !moves_keys)))
            b.to.keys[place] = key_of(&p->order, key, w->low);
        if (VALUE)
            ((local_halves)w->bins)[2 * place + 1] = w->sources[at];
    }
#if VALUE
    ferry_barrier();
    if (moves_keys)
        permute_keys(w, b, h, b.to.keys, b.from.keys, 1);
    for (uint32_t column = 0; column < (b.has_indices ? 0 : p->columns); column++)
        permute_units(w, b, h, b.to.values + column, b.from.values + column, p->columns);
    for (uint32_t column = 0; column < (b.has_indices ? p->columns : 0); column++)
        for (uint32_t i = RANK; i < b.wanted; i += ITEMS)
            b.to.values[i * p->columns + column] = unit_of_index(w->bins[i] >> 16, column);
#endif
}

FERRY_INLINE void sort_batch(workspace *w, const sort_params *p, batch b)
{
    holding h = hold(b.count, b.count <= HALF * ITEMS ? HALF : EACH);
    uint32_t bins = h.rounds * ITEMS, last_bin;
    ordinal keys[EACH] = {0}, least = LAST_ORDINAL, greatest = 0;
    FOR_HELD(h, keys[k] = HELD(b.from.keys, h, k));
    FOR_ROUNDS(h.rounds, keys[k] = ordinal_of(&p->order, keys[k], 0));
    FOR_HELD(h, least = ferry_min(least, keys[k]), greatest = ferry_max(greatest, keys[k]));
    w->low = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MIN, least, w->keys);
    clear_counters(w->bins, h.rounds);
    ordinal span = ORDINAL_OP(ferry_group_reduce)(FERRY_OP_MAX, greatest, w->keys) - w->low;
    uint32_t width = width_of(span | 1);
    w->lift = 8 * sizeof span - width;
    w->scale = ((bins - 1) << 16) / ((uint32_t)(span << w->lift >> (8 * sizeof span - 16)) + 1);
    FOR_ROUNDS(h.rounds, keys[k] -= w->low);
    FOR_HELD(h, ferry_atomic_add(w->bins + 1 + bin_of(w, keys[k]), 1U));
    uint32_t compares = scan_counters(w->bins, h.rounds, (local_words)w->keys);
    uint32_t count = find_last_bin(w, b, bins, &last_bin);
    compares = ferry_group_reduce_u32(FERRY_OP_SUM, compares, (local_words)w->keys);

    bool bins_suffice = !VALUE && width < 32 && w->scale >> width;
    uint32_t affordable = b.count * p->tune * ((width + p->bits - 1) / p->bits);
    bool deals = span > 0 && (bins_suffice || ferry_min(compares, count * count) <= affordable);
    if (deals) {
        if (count == b.count)
            FOR_HELD(h, deal(w, keys[k], h.first + k * FERRY_LANES));
        else
            FOR_ROUNDS(h.rounds, if (k < h.count && bin_of(w, keys[k]) < last_bin)
                                     deal(w, keys[k], h.first + k * FERRY_LANES));
        if (RANK < SORT_PADDING)
            put(w, count + RANK, LAST_ORDINAL, UINT16_MAX);
    } else {
        sort_by_digits(w, keys, h, p->bits);
    }
    ferry_barrier();
    write_sorted(w, p, b, h, count, !deals || bins_suffice);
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
