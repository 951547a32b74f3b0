/* The total of the tiles before this one, from the groups that hold them.
 *
 * In base SCAN_FAN, each digit of a tile's number says how many signals of that level lie before
 * it, and a lane reads each. The last tile of a block also publishes the block's total, before it
 * waits on any higher level. So no wait is part of a chain longer than the tree is deep, and the
 * order of the sums is fixed. */
#ifndef FERRY_KERNELS_SCAN_SIGNALS_H
#define FERRY_KERNELS_SCAN_SIGNALS_H

#define SIGNAL_WORDS (sizeof(total_t) / 4)
#define SIGNAL_IS_SET (1UL << 32)

FERRY_INLINE void publish(FERRY_GLOBAL uint64_t *level, uint32_t index, total_t total)
{
    if (RANK < SIGNAL_WORDS)
        ferry_signal_store(level + index * SIGNAL_WORDS + RANK,
                           SIGNAL_IS_SET | (uint32_t)(TO_BITS(DST, total) >> 32 * RANK));
}

typedef struct signal {
    uint64_t low, high;
} signal;

FERRY_INLINE bool is_set(signal read)
{
    return (read.low & read.high & SIGNAL_IS_SET) != 0;
}

FERRY_INLINE signal read_signal(FERRY_GLOBAL const uint64_t *level, uint32_t index)
{
    signal read = {ferry_signal_load(level + index * SIGNAL_WORDS), SIGNAL_IS_SET};
    if (SIGNAL_WORDS == 2)
        read.high = ferry_signal_load(level + index * SIGNAL_WORDS + 1);
    return read;
}

FERRY_INLINE total_t total_of_lanes(total_t value)
{
    uint64_t bits = TO_BITS(DST, FOR_TOTAL(ferry_lane_scan)(OP, value));
    uint64_t last = ferry_lane_shuffle((uint32_t)bits, SCAN_FAN - 1);
    if (SIGNAL_WORDS == 2)
        last |= (uint64_t)ferry_lane_shuffle((uint32_t)(bits >> 32), SCAN_FAN - 1) << 32;
    return FROM_BITS(DST, last);
}

/* The group's first SCAN_FAN items call this. */
FERRY_INLINE total_t look_back(FERRY_GLOBAL uint64_t *signals, uint32_t tile, uint32_t tiles,
                               total_t own)
{
    FERRY_GLOBAL uint64_t *levels[SCAN_LEVELS];
    signal seen[SCAN_LEVELS];
    publish(signals, tile, own);
    FERRY_UNROLL
    for (uint32_t l = 0, index = tile; l < SCAN_LEVELS; l++, index /= SCAN_FAN) {
        levels[l] = signals;
        seen[l].low = seen[l].high = RANK < index % SCAN_FAN ? 0 : SIGNAL_IS_SET;
        tiles = (tiles + SCAN_FAN - 1) / SCAN_FAN;
        signals += tiles * SCAN_FAN * SIGNAL_WORDS;
    }

    total_t before = IDENTITY;
    bool ends_block = true;
    FERRY_UNROLL
    for (uint32_t l = 0, index = tile; l < SCAN_LEVELS; l++, index /= SCAN_FAN) {
        if (index == 0)
            break;
        /* A trip to memory is slow while it is this busy, so each asks the higher levels too. */
        while (ferry_lane_any(!is_set(seen[l]))) {
            FERRY_UNROLL
            for (uint32_t k = l, at = index; k < SCAN_LEVELS; k++, at /= SCAN_FAN)
                if (!is_set(seen[k]))
                    seen[k] = read_signal(levels[k], at - at % SCAN_FAN + RANK);
        }
        total_t value = RANK < index % SCAN_FAN
                            ? FROM_BITS(DST, seen[l].high << 32 | (uint32_t)seen[l].low)
                            : IDENTITY;
        before = COMBINE(total_of_lanes(value), before);
        ends_block = ends_block && index % SCAN_FAN == SCAN_FAN - 1;
        if (ends_block && l + 1 < SCAN_LEVELS)
            publish(levels[l + 1], index / SCAN_FAN, COMBINE(before, own));
    }
    return before;
}

#endif
