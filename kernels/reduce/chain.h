/* The totals of the tiles before this one, from the groups that hold them.
 *
 * In base CHAIN_FAN, each digit of a tile's number says how many signals of that level lie before
 * it. The last tile of a block publishes the block's total before it waits on any higher level, so
 * no wait is part of a chain longer than the tree is deep. With segments, a signal is the total of
 * the segment that is open at its block's end.
 *
 * A group may not have started. An item that has waited too long works out the signal itself, with
 * the same bits, and publishes it. For that the including kernel defines `job` and
 * total_of_tile(const job *, tile). */
#ifndef FERRY_KERNELS_REDUCE_CHAIN_H
#define FERRY_KERNELS_REDUCE_CHAIN_H

#include "runs.h"

#ifdef FERRY_HAS_I64_ATOMICS
typedef uint64_t signal_word;
typedef uint32_t signal_part;
#define READ_WORD(at) ferry_atomic_load_u64(at)
#define WRITE_WORD(at, word) ferry_atomic_store_u64(at, word)
#else
typedef uint32_t signal_word;
typedef uint16_t signal_part;
#define READ_WORD(at) ferry_atomic_or(at, 0U)
#define WRITE_WORD(at, word) ferry_atomic_exchange(at, word)
#endif
#define SIGNAL_WORDS ((uint32_t)((TOTAL_BYTES + sizeof(signal_part) - 1) / sizeof(signal_part)))
#define IS_SET ((signal_word)1 << 8 * sizeof(signal_part))

typedef union {
    total_t total;
    signal_part parts[SIGNAL_WORDS];
} signal_value;

typedef struct {
    FERRY_GLOBAL signal_word *signals;
    chain_params p;
    uint32_t first_tile; /* of those that matter */
} chain;

FERRY_INLINE FERRY_GLOBAL signal_word *signal_at(chain c, uint32_t level, uint32_t index)
{
    FERRY_UNROLL
    for (uint32_t l = 0; l + 1 < CHAIN_LEVELS; l++)
        index += l < level ? (c.p.tiles >> CHAIN_FAN_BITS * l) + CHAIN_FAN : 0;
    return c.signals + (uint64_t)index * SIGNAL_WORDS;
}

FERRY_INLINE void publish(chain c, uint32_t level, uint32_t index, total_t total)
{
    signal_value value;
    value.parts[SIGNAL_WORDS - 1] = 0;
    value.total = total;
    FERRY_UNROLL
    for (uint32_t w = 0; w < SIGNAL_WORDS; w++)
        WRITE_WORD(signal_at(c, level, index) + w, IS_SET | value.parts[w]);
}

/* A later pass needs no atomics, and so can have several loads in flight. */
FERRY_INLINE bool read_signal(FERRY_GLOBAL signal_word *at, total_t *total, bool is_later)
{
    signal_value value;
    signal_word all = IS_SET;
    FERRY_UNROLL
    for (uint32_t w = 0; w < SIGNAL_WORDS; w++) {
        signal_word word = is_later ? at[w] : READ_WORD(at + w);
        value.parts[w] = (signal_part)word;
        all &= word;
    }
    *total = value.total;
    return all != 0;
}

/* Publishes the signal, or else the first one below it that is missing. */
FERRY_INLINE void work_towards(const job *work, chain c, uint32_t level, uint32_t index)
{
    total_t total = NEUTRAL, part;
    for (uint32_t child = 0; level > 0 && child < CHAIN_FAN;) {
        uint32_t below = index * CHAIN_FAN + child++;
        if (below < c.first_tile >> CHAIN_FAN_BITS * (level - 1))
            continue;
        if (read_signal(signal_at(c, level - 1, below), &part, false)) {
            total = combine(total, part);
        } else {
            level--;
            index = below;
            child = 0;
            total = NEUTRAL;
        }
    }
    if (level == 0)
        total = total_of_tile(work, index);
    publish(c, level, index, total);
}

FERRY_INLINE total_t await_signal(const job *work, chain c, uint32_t level, uint32_t index)
{
    total_t total;
    FERRY_GLOBAL signal_word *at = signal_at(c, level, index);
    for (uint32_t looks = 0; !read_signal(at, &total, false);) {
        if (looks < c.p.patience)
            looks += c.p.patience != CHAIN_WAITS_FOR_EVER;
        else
            work_towards(work, c, level, index);
    }
    return total;
}

/* The first of a level's signals that the tile needs, as a place in its block. */
FERRY_INLINE uint32_t first_needed(chain c, uint32_t tile, uint32_t level)
{
    uint32_t block = (tile >> CHAIN_FAN_BITS * level) / CHAIN_FAN * CHAIN_FAN;
    return ferry_max(c.first_tile >> CHAIN_FAN_BITS * level, block) - block;
}

/* Where look_back leaves a level's total. No tile needs a signal in that place. */
#define CARRY_PLACE(level) (CHAIN_FAN * (level) + CHAIN_FAN - 1)

/* The whole group calls this, and it ends with a barrier. `own` counts in the first item. `seen`
 * has CHAIN_FAN totals for each level. */
FERRY_INLINE void look_back(const job *work, chain c, uint32_t tile, total_t own, bool begins_anew,
                            local_totals seen)
{
    if (RANK == 0 && c.p.levels > 0)
        publish(c, 0, tile, own);
    uint32_t levels = c.p.only_publishes ? 0 : c.p.levels;
    FERRY_NO_UNROLL
    for (uint32_t level = 0, end; level < levels; level = end) {
        bool ends_block =
            level + 1 < levels && (tile >> CHAIN_FAN_BITS * level) % CHAIN_FAN == CHAIN_FAN - 1;
        end = ends_block ? level + 1 : levels;
        FERRY_NO_UNROLL
        for (uint32_t at = CHAIN_FAN * level + RANK; at < CHAIN_FAN * end; at += ITEMS) {
            uint32_t l = at / CHAIN_FAN, place = at % CHAIN_FAN, index = tile >> CHAIN_FAN_BITS * l;
            if (place >= first_needed(c, tile, l) && place < index % CHAIN_FAN)
                seen[at] = await_signal(work, c, l, index - index % CHAIN_FAN + place);
        }
        ferry_barrier();
        FERRY_NO_UNROLL
        for (uint32_t l = level + RANK; l < end; l += ITEMS) {
            uint32_t index = tile >> CHAIN_FAN_BITS * l;
            total_t carry =
                fold_local(seen + CHAIN_FAN * l, first_needed(c, tile, l), index % CHAIN_FAN);
            seen[CARRY_PLACE(l)] = carry;
            if (ends_block) {
                own = begins_anew ? own : combine(carry, own);
                publish(c, l + 1, index / CHAIN_FAN, own);
            }
        }
    }
    ferry_barrier();
}

#define SIGNALS_IN_FLIGHT (TOTAL_BYTES <= 8 ? 32 / TOTAL_BYTES : 1)

/* `total` with those of the tiles before, for one item of a later pass. */
FERRY_INLINE total_t with_published(chain c, uint32_t tile, total_t total)
{
    FERRY_NO_UNROLL
    for (uint32_t level = 0; level < c.p.levels; level++) {
        uint32_t index = tile >> CHAIN_FAN_BITS * level;
        FERRY_GLOBAL signal_word *block = signal_at(c, level, index - index % CHAIN_FAN);
        total_t carry = NEUTRAL, parts[SIGNALS_IN_FLIGHT];
        uint32_t end = index % CHAIN_FAN;
        FERRY_NO_UNROLL
        for (uint32_t at = first_needed(c, tile, level); at < end; at += SIGNALS_IN_FLIGHT) {
            FERRY_UNROLL
            for (uint32_t n = 0; n < SIGNALS_IN_FLIGHT; n++)
                read_signal(block + ferry_min(at + n, end - 1) * SIGNAL_WORDS, &parts[n], true);
            FERRY_UNROLL
            for (uint32_t n = 0; n < SIGNALS_IN_FLIGHT; n++)
                if (at + n < end)
                    carry = combine(carry, parts[n]);
        }
        total = combine(carry, total);
    }
    return total;
}

/* All that lies before a stretch of elements. Only a float sum keeps the levels apart. */
#define CARRY_LEVELS (IS_ROUNDED ? 2 + CHAIN_LEVELS : 1)
typedef struct {
    total_t levels[CARRY_LEVELS];
} carries;

FERRY_INLINE carries gather_carries(total_t near, total_t far, local_totals seen, uint32_t levels)
{
    carries made;
    made.levels[0] = near;
    FERRY_UNROLL
    for (uint32_t l = 0; l <= CHAIN_LEVELS; l++) {
        if (IS_ROUNDED)
            made.levels[(l + 1) % CARRY_LEVELS] = l == 0        ? far
                                                  : l <= levels ? seen[CARRY_PLACE(l - 1)]
                                                                : NEUTRAL;
        else if (l <= levels)
            made.levels[0] = combine(l == 0 ? far : seen[CARRY_PLACE(l - 1)], made.levels[0]);
    }
    return made;
}

FERRY_INLINE total_t with_carries(const carries *before, total_t total)
{
    FERRY_UNROLL
    for (uint32_t l = 0; l < CARRY_LEVELS; l++)
        total = combine(before->levels[l], total);
    return total;
}

#endif
