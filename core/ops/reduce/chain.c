#include "ops/copies/copies.h"
#include "reduce.h"

/* Some milliseconds: far longer than a group that has started takes. */
enum { PATIENCE = 4096 };

/* Local memory holds too few tiles to cover both the memory's delay and a wait for other tiles, so
 * the cache covers the first. Four times as far ahead, lines are evicted before they are read. */
enum { UNIT_AHEAD_BYTES = 16 << 10 };

chain_params ferry_chain_of(const ferry_queue *queue, size_t tiles, size_t read_bytes)
{
    chain_params chain = {.tiles = (uint32_t)ferry_min(tiles, UINT32_MAX), .patience = PATIENCE};
    for (size_t reach = 1; reach < chain.tiles; reach *= CHAIN_FAN)
        chain.levels++;
    chain.ahead = (uint32_t)ferry_round_down(
        queue->device->info->compute_units * (size_t)UNIT_AHEAD_BYTES / ferry_max(read_bytes, 1),
        FERRY_LINE_BYTES);
    return chain;
}

size_t ferry_chain_bytes(const chain_params *chain, size_t total_bytes)
{
    size_t signals = 0;
    for (uint32_t level = 0; level < ferry_min(chain->levels, CHAIN_LEVELS); level++)
        signals += (chain->tiles >> CHAIN_FAN_BITS * level) + CHAIN_FAN;
    return ferry_round_up(signals * 2 * ferry_round_up(total_bytes, 4), FERRY_LINE_BYTES);
}

/* In place, a tile's values may be gone by the time another would work out its total. */
ferry_status ferry_chain_run(ferry_queue *queue, const ferry_pass *pass, chain_params *chain,
                             size_t bytes_to_clear, bool is_in_place)
{
    if (chain->levels == 0)
        return ferry_pass_run(queue, pass);
    if (chain->levels > CHAIN_LEVELS)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "the elements make %zu tiles on %s, and the limit is %d. Take them in parts.",
            pass->groups, queue->device->info->selector, 1 << CHAIN_FAN_BITS * CHAIN_LEVELS);
    if (bytes_to_clear > 0)
        FERRY_TRY(ferry_fill_range(queue, pass->ranges[pass->range_count - 1], &(char){0}, 1,
                                   bytes_to_clear));
    if (is_in_place && queue->device->traits->groups_may_wait) {
        chain->patience = CHAIN_WAITS_FOR_EVER;
    } else if (is_in_place) {
        chain->only_publishes = true;
        FERRY_TRY(ferry_pass_run(queue, pass));
        chain->only_publishes = false;
    }
    return ferry_pass_run(queue, pass);
}
