/* A tile under an access pattern: its worst access, and the pitch that makes that cheapest. */
#include "base/arith.h"
#include "plan.h"

static size_t with_halo(const ferry_tile_desc *tile, size_t extent)
{
    return ferry_add_sat(extent, ferry_mul_sat(tile->halo, 2));
}

static size_t packed_pitch(const ferry_tile_desc *tile)
{
    return ferry_mul_sat(with_halo(tile, tile->cols), tile->elem_bytes);
}

static ferry_status check_pattern(const ferry_tile_desc *tile)
{
    bool is_line = tile->pattern == FERRY_PATTERN_ROW || tile->pattern == FERRY_PATTERN_COLUMN;
    if ((unsigned)tile->pattern > FERRY_PATTERN_RECORD)
        return ferry_fail(FERRY_ERR_INVALID, "the pattern is %d, which is not a ferry_pattern.",
                          (int)tile->pattern);
    if (tile->stride && tile->pattern != FERRY_PATTERN_STRIDE)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the stride is %zu, and the pattern is not FERRY_PATTERN_STRIDE.",
                          tile->stride);
    if (tile->group_width && !is_line)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the group's width is %zu, and only a pattern by row or column has one.",
                          tile->group_width);
    return FERRY_OK;
}

static ferry_status check_shape(const ferry_tile_desc *tile)
{
    size_t packed = packed_pitch(tile);
    if (!tile->rows || !tile->cols)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the tile has %zu rows and %zu columns, and needs at least 1 of each.",
                          tile->rows, tile->cols);
    if (ferry_mul_sat(with_halo(tile, tile->rows), ferry_max(packed, tile->pitch)) >
        FERRY_MAX_TILE_BYTES)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "a tile of %zu x %zu with its halo and pitch is over the planner's limit "
                          "of %zu bytes. Describe the part that one group holds.",
                          tile->rows, tile->cols, FERRY_MAX_TILE_BYTES);
    if (tile->pitch && (tile->pitch < packed || tile->pitch % tile->elem_bytes != 0))
        return ferry_fail(FERRY_ERR_INVALID,
                          "the pitch is %zu bytes, and must be a multiple of the element's %zu, "
                          "and at least the %zu of a row with its halo.",
                          tile->pitch, tile->elem_bytes, packed);
    if (tile->pitch_align % tile->elem_bytes != 0 || tile->pitch_align > FERRY_LOCAL_ALIGN)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the pitch's alignment is %zu bytes, and must be a multiple of the "
                          "element's %zu, up to %d.",
                          tile->pitch_align, tile->elem_bytes, FERRY_LOCAL_ALIGN);
    return FERRY_OK;
}

/* A pattern as the items go through it: strips of `width` items abreast, each across the tile. */
typedef struct walk {
    const ferry_tile_desc *tile;
    size_t along, across; /* the tile's extents, the first in the direction of neighbouring items */
    size_t width;
    size_t strip_turns, turns; /* one item's access is a turn; strips begin on a first lane */
} walk;

static bool goes_down(const ferry_tile_desc *tile)
{
    return tile->pattern == FERRY_PATTERN_COLUMN || tile->pattern == FERRY_PATTERN_RECORD;
}

static walk start_walk(const ferry_tile_desc *tile, size_t lanes)
{
    walk w = {.tile = tile,
              .along = goes_down(tile) ? tile->rows : tile->cols,
              .across = goes_down(tile) ? tile->cols : tile->rows};
    size_t whole_lanes = ferry_round_up(w.along, lanes);
    if (tile->pattern == FERRY_PATTERN_RECORD)
        w.width = whole_lanes;
    else
        w.width = tile->group_width ? ferry_min(tile->group_width, whole_lanes) : w.along;
    w.strip_turns = ferry_round_up(w.width * w.across, lanes);
    w.turns = w.strip_turns * ferry_div_up(w.along, w.width);
    return w;
}

static size_t offset_of_turn(const walk *w, size_t turn, size_t pitch)
{
    const ferry_tile_desc *tile = w->tile;
    if (tile->pattern == FERRY_PATTERN_STRIDE) {
        size_t cells = tile->rows * tile->cols;
        turn = turn * (tile->stride % cells) % cells;
    }
    size_t strip = turn / w->strip_turns, place = turn % w->strip_turns;
    size_t along = strip * w->width + place % w->width, across = place / w->width;
    if (along >= w->along || across >= w->across)
        return FERRY_IDLE_LANE;
    size_t row = goes_down(tile) ? along : across, col = goes_down(tile) ? across : along;
    return (row + tile->halo) * pitch + (col + tile->halo) * tile->elem_bytes;
}

static size_t wasted_passes(const ferry_access_plan *cost)
{
    return cost->passes - cost->least_passes;
}

/* Gives up at the first access that wastes `enough` passes. */
static ferry_tile_layout find_worst(const ferry_model *model, const walk *w, size_t pitch,
                                    size_t enough)
{
    ferry_tile_layout layout = {.pitch = pitch};
    ferry_access_desc access = {.elem_bytes = w->tile->elem_bytes, .is_write = w->tile->is_write};
    for (size_t lane = model->lanes; lane < FERRY_MAX_LANES; lane++)
        access.offsets[lane] = FERRY_IDLE_LANE;
    for (size_t first = 0; first < w->turns && wasted_passes(&layout.cost) < enough;
         first += model->lanes) {
        for (size_t lane = 0; lane < model->lanes; lane++)
            access.offsets[lane] = offset_of_turn(w, first + lane, pitch);
        ferry_access_plan cost = ferry_banks_serve(model, &access);
        if (first == 0 || wasted_passes(&cost) > wasted_passes(&layout.cost)) {
            layout.worst = access;
            layout.cost = cost;
        }
    }
    return layout;
}

/* Pitches that differ by one round of the banks behave alike, so the search is short. */
static ferry_tile_layout find_best(const ferry_model *model, const walk *w, ferry_tile_layout best)
{
    const ferry_tile_desc *tile = w->tile;
    size_t step =
        tile->pitch_align ? tile->pitch_align : ferry_max(tile->elem_bytes, FERRY_BANK_BYTES);
    size_t pitch = ferry_round_up(packed_pitch(tile), step),
           round = model->banks * FERRY_BANK_BYTES;
    for (size_t padding = 0; wasted_passes(&best.cost) > 0;) {
        ferry_tile_layout tried = find_worst(model, w, pitch + padding, wasted_passes(&best.cost));
        if (wasted_passes(&tried.cost) < wasted_passes(&best.cost))
            best = tried;
        padding += step;
        if (padding % round == 0)
            break;
    }
    return best;
}

static void measure_room(const ferry_model *model, const ferry_tile_desc *tile,
                         ferry_tile_layout *layout)
{
    size_t room = ferry_budget_spare(model->local_bytes, tile->used_bytes);
    size_t border = 2 * tile->halo, padding = layout->pitch - packed_pitch(tile);
    layout->bytes = with_halo(tile, tile->rows) * layout->pitch;
    layout->fits = layout->bytes <= room;
    layout->max_rows = ferry_max(room / layout->pitch, border) - border;
    size_t side = 0;
    for (size_t bit = (size_t)1 << 31; bit > 0; bit /= 2)
        if ((side + bit) * tile->elem_bytes + padding <= room / (side + bit))
            side += bit;
    layout->max_side = ferry_max(side, border) - border;
}

ferry_status ferry_plan_tile(const ferry_model *model, const ferry_tile_desc *desc,
                             ferry_tile_plan *out)
{
    FERRY_REQUIRE_RESULT(out);
    FERRY_REQUIRE_DESC(model);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_banks_check(model, desc->elem_bytes));
    FERRY_TRY(check_pattern(desc));
    FERRY_TRY(check_shape(desc));
    walk w = start_walk(desc, model->lanes);
    out->given = find_worst(model, &w, desc->pitch ? desc->pitch : packed_pitch(desc), SIZE_MAX);
    out->best = find_best(model, &w, out->given);
    measure_room(model, desc, &out->given);
    measure_room(model, desc, &out->best);
    return FERRY_OK;
}
