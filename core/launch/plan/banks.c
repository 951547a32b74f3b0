/* How the banks of local memory serve one instruction. */
#include "base/arith.h"
#include "plan.h"

enum { WIDEST_ACCESS = 16 };

static bool is_power_of_two(size_t n, size_t least, size_t most)
{
    return n >= least && n <= most && (n & (n - 1)) == 0;
}

ferry_status ferry_banks_check(const ferry_model *model, size_t elem_bytes)
{
    if (model->banks == 0)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "the local memory of %s has no banks that Ferry knows of. Plan for a "
                          "named model, such as h100.",
                          ferry_model_label(model));
    if (!is_power_of_two(model->banks, 4, FERRY_MAX_BANKS) ||
        !is_power_of_two(model->lanes, 4, FERRY_MAX_LANES))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s has %zu banks and %zu lanes; each must be a power of two from 4 to "
                          "%d.",
                          ferry_model_label(model), model->banks, model->lanes, FERRY_MAX_LANES);
    if (!is_power_of_two(elem_bytes, 1, WIDEST_ACCESS))
        return ferry_fail(FERRY_ERR_INVALID,
                          "an element has %zu bytes, and one access moves 1, 2, 4, 8 or 16. "
                          "Describe a struct as a record of its fields.",
                          elem_bytes);
    return FERRY_OK;
}

static bool reads_in_pairs(const ferry_access_desc *access, size_t lanes, size_t distance)
{
    for (size_t lane = 0; lane < lanes; lane++) {
        size_t own = access->offsets[lane], other = access->offsets[lane ^ distance];
        if (own != other && own != FERRY_IDLE_LANE && other != FERRY_IDLE_LANE)
            return false;
    }
    return true;
}

static size_t count_phase_lanes(const ferry_model *model, const ferry_access_desc *access)
{
    size_t lanes = model->banks / ferry_div_up(access->elem_bytes, FERRY_BANK_BYTES);
    if (model->merges_pair_reads && !access->is_write &&
        (reads_in_pairs(access, model->lanes, 1) || reads_in_pairs(access, model->lanes, 2)))
        lanes *= 2;
    return ferry_min(lanes, model->lanes);
}

/* Wide elements are aligned, so two that meet in any bank meet in their first. */
static size_t count_passes(const ferry_model *model, const size_t *offsets, size_t lanes,
                           bool shares_words)
{
    size_t words[FERRY_MAX_BANKS][FERRY_MAX_LANES], passes = 0;
    uint8_t counts[FERRY_MAX_BANKS] = {0};
    for (size_t lane = 0; lane < lanes; lane++) {
        if (offsets[lane] == FERRY_IDLE_LANE)
            continue;
        size_t word = offsets[lane] / FERRY_BANK_BYTES, bank = word & (model->banks - 1), seen = 0;
        while (seen < counts[bank] && !(shares_words && words[bank][seen] == word))
            seen++;
        if (seen == counts[bank])
            words[bank][counts[bank]++] = word;
        passes = ferry_max(passes, counts[bank]);
    }
    return passes;
}

ferry_access_plan ferry_banks_serve(const ferry_model *model, const ferry_access_desc *access)
{
    ferry_access_plan plan = {.phase_lanes = count_phase_lanes(model, access)};
    bool shares_words = !(access->is_write && model->serialises_writes);
    for (size_t first = 0; first < model->lanes; first += plan.phase_lanes) {
        size_t passes =
            count_passes(model, access->offsets + first, plan.phase_lanes, shares_words);
        plan.degree = ferry_max(plan.degree, passes);
        plan.passes += passes;
        plan.least_passes += passes > 0;
    }
    return plan;
}

ferry_status ferry_plan_access(const ferry_model *model, const ferry_access_desc *desc,
                               ferry_access_plan *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_REQUIRE_DESC(model);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_banks_check(model, desc->elem_bytes));
    for (size_t lane = 0; lane < model->lanes; lane++)
        if (desc->offsets[lane] != FERRY_IDLE_LANE && desc->offsets[lane] % desc->elem_bytes != 0)
            return ferry_fail(FERRY_ERR_INVALID,
                              "lane %zu has offset %zu, and an access of %zu bytes must be aligned "
                              "to that.",
                              lane, desc->offsets[lane], desc->elem_bytes);
    *out = ferry_banks_serve(model, desc);
    return FERRY_OK;
}
