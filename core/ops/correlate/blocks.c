/* The variants and the tiles of the kernel that computes blocks. */
#include "correlate.h"

typedef struct tile_sizes {
    size_t items, bytes, row_bytes;
} tile_sizes;

/* Heavy floats need more to do for each item: 0.82 for odd f32 of radius 3; 0.79 at 16 KiB. */
static const tile_sizes light_floats = {256, 16 << 10, 1024}, heavy_floats = {128, 32 << 10, 512},
                        integers = {128, 16 << 10, 512};

/* Floats that are shifted, or of radius 2: 0.89 for odd f32 of radius 1 on an H200; 0.84 if light.
 */
static const tile_sizes middling_floats = {256, 24 << 10, 1024};

/* Integers with channels, whose halo is wider: 0.71 for RGB of radius 1 there; 0.68 at 16 KiB. */
static const tile_sizes pixels = {128, 24 << 10, 512};

/* For a group that goes down rows or through planes, `bytes` is what it stages at a time. */
static const tile_sizes bands = {64, 20 << 10, 1024}, layers = {128, 32 << 10, 512};

enum {
    USUAL_SUM_WORDS = 72, /* that an item holds, if it can do with so few */
    RUN_WINDOWS = 16,     /* a group's way is this much longer than what it reads to get going */
    LEAST_BAND_ROWS = 64,
    UNIT_GROUPS = 8, /* the ways are shorter, if a compute unit would get fewer groups */
};

/* And the most, which takes NVIDIA's large register file. */
static const size_t most_sum_words[] = {[FERRY_CLASS_GPU] = 72, [FERRY_CLASS_NVIDIA] = 136};

typedef struct blocks {
    ferry_stencil_plan plan;
    size_t elem, dst_elem;
    size_t width, height; /* of a block */
    size_t rolled;        /* the taps along the axis that a group goes along; 1 if it stays */
    size_t lanes;         /* that shift chunks to each other; 1 if none do */
} blocks;

static void choose_block(blocks *b)
{
    const ferry_stencil_request *request = b->plan.request;
    const size_t *radius = request->radius;
    bool goes_down = b->plan.kind == FERRY_STENCIL_DOWN;
    bool is_long_row = radius[AXIS_X] > STENCIL_SMALL_RADIUS && radius[AXIS_Y] == 0;
    size_t widest = ferry_max(radius[AXIS_X], radius[AXIS_Y]);
    b->rolled = ferry_taps(request, goes_down ? AXIS_Y : AXIS_Z);
    /* Along a long row, a wide block shares more conversions. */
    b->width = CHUNK / ferry_max(b->elem, is_long_row && b->dst_elem < 8 ? 1 : b->dst_elem);
    b->height = b->plan.kind != FERRY_STENCIL_TILES || is_long_row ? 1
                : b->width == CHUNK && widest > 1                  ? 2
                                                                   : 4;
    size_t words = b->rolled * ferry_sum_bytes(request) / sizeof(uint32_t);
    while (b->rolled > 1 && b->height > 1 && words * b->width * b->height > USUAL_SUM_WORDS)
        b->height /= 2;
    while (b->rolled > 1 && b->width > 1 &&
           words * b->width >
               (b->width > 4 ? USUAL_SUM_WORDS : most_sum_words[b->plan.device->variants->class]))
        b->width /= 2;
    size_t lanes = b->plan.device->info->lanes;
    b->lanes = STENCIL_SHIFTS(lanes, b->width * b->dst_elem) ? lanes : 1;
}

static ferry_status get_variant(const blocks *b)
{
    static const char *const ways[] = {"STENCIL_TILES", "STENCIL_FEW_ROWS", "STENCIL_DOWN"};
    const ferry_stencil_request *request = b->plan.request;
    bool is_star = b->plan.zeros.is_star, has_zeros = b->plan.zeros.has_others;
    /* An integer times 0 is 0, so there a skip would only cost time. */
    bool may_be_nan = ferry_type_is_float(request->type) || request->is_separable;
    bool has_fixed_rows = !STENCIL_LOOPS_OVER_ROWS(b->plan.kind, request->radius[AXIS_Y]);
    bool skips = may_be_nan && (has_zeros || (is_star && !has_fixed_rows));
    const char *window = request->is_separable       ? "STENCIL_SEPARABLE"
                         : is_star && has_fixed_rows ? "STENCIL_STAR"
                                                     : "STENCIL_DENSE";
    return ferry_variant_get(
        b->plan.device, "correlate/blocks",
        FERRY_SETTINGS({"TYPE", .type = request->type}, {"DST", .type = request->dst_type},
                       {"WIDTH", .number = b->width}, {"CHANNELS", .number = request->channels},
                       {"RADIUS_Z", .number = request->radius[AXIS_Z]},
                       {"RADIUS_Y", .number = request->radius[AXIS_Y]},
                       {"RADIUS_X", .number = request->radius[AXIS_X]}, {"WINDOW", .text = window},
                       {"SKIPS", .number = skips}, {"WAY", .text = ways[b->plan.kind]},
                       {"HEIGHT", .number = b->height}),
        &b->plan.pass->kernel);
}

static size_t halo_bytes(const blocks *b)
{
    const ferry_stencil_request *request = b->plan.request;
    return 2 * STENCIL_HALO_BYTES(b->elem, request->radius[AXIS_X] * request->channels);
}

static size_t halo_rows(const blocks *b)
{
    const ferry_stencil_request *request = b->plan.request;
    if (b->plan.kind == FERRY_STENCIL_DOWN)
        return 0;
    return STENCIL_HALO_ROWS(b->plan.kind == FERRY_STENCIL_FEW_ROWS, request->radius[AXIS_Y],
                             request->border);
}

/* Cuts a row into tiles of about `usual` blocks, or one of up to `most`. Returns a tile's blocks.
 */
static size_t cut_row(const blocks *b, size_t usual, size_t most)
{
    stencil_shape *shape = b->plan.shape;
    size_t overlap = shape->overlap;
    /* Shifted, a row reaches into one more block; and the first tile has no overlap. */
    size_t in_row =
        ferry_max(ferry_div_up(shape->cols + overlap * (b->width - 1), b->width) - overlap, 1);
    size_t step =
        overlap ? 1 : ferry_max(ferry_min(FERRY_LINE_BYTES / (b->width * b->elem), usual / 2), 1);
    size_t own =
        in_row + overlap <= most ? in_row : ferry_even_piece(in_row, usual - overlap, step);
    shape->tile_cols = (uint32_t)((own + overlap) * b->width);
    shape->tiles_across = (uint32_t)ferry_div_up(in_row, own);
    shape->local_pitch =
        (uint32_t)(ferry_round_up(shape->tile_cols * b->elem, CHUNK) + halo_bytes(b));
    return own + overlap;
}

/* A group that stays takes one tile, and each item any number of its blocks. */
static void plan_tile(const blocks *b, tile_sizes tile)
{
    stencil_shape *shape = b->plan.shape;
    size_t block_bytes = b->width * b->elem, overlap = shape->overlap;
    /* An image of few rows gets long tiles, and one of few columns tall ones. */
    size_t usual = ferry_max(ferry_max(tile.row_bytes, halo_bytes(b)),
                             tile.bytes / (ferry_round_up(shape->rows, b->height) + halo_rows(b))) /
                   block_bytes;
    size_t row_bytes = block_bytes * cut_row(b, usual, (usual - overlap) * 3 / 2 + overlap);
    size_t row_share = ferry_max(row_bytes, (row_bytes + halo_bytes(b)) * 3 / 4);
    shape->tile_rows =
        (uint32_t)(b->plan.kind == FERRY_STENCIL_FEW_ROWS
                       ? shape->rows
                       : ferry_even_piece(shape->rows, tile.bytes / row_share, b->height));
    shape->step_rows = shape->tile_rows;
    b->plan.pass->items = tile.items;
    if (shape->planes > 1)
        b->plan.pass->items = ferry_min(
            tile.items, ferry_round_up(shape->tile_rows / b->height * row_bytes / block_bytes,
                                       b->plan.device->info->lanes));
}

/* The rows or planes that a group goes through, if there are `across` such ways side by side. */
static size_t way_length(const blocks *b, size_t total, size_t least, size_t across)
{
    size_t groups = UNIT_GROUPS * b->plan.device->info->compute_units;
    size_t wanted = ferry_max(RUN_WINDOWS * (b->rolled - 1), least);
    size_t shared = ferry_max(ferry_div_up(total * across, groups), b->rolled - 1);
    return ferry_even_piece(total, ferry_min(wanted, shared), 1);
}

/* In a group that moves, each item keeps one block, and its sums. */
static void plan_way(const blocks *b, tile_sizes tile)
{
    stencil_shape *shape = b->plan.shape;
    size_t block_bytes = b->width * b->elem, lanes = b->plan.device->info->lanes;
    size_t working = b->lanes - shape->overlap, most = tile.items / b->lanes * working, count;
    if (b->plan.kind == FERRY_STENCIL_DOWN) {
        size_t usual = ferry_min(most, tile.row_bytes / CHUNK);
        count = cut_row(b, usual, usual);
        shape->tile_rows = (uint32_t)way_length(b, shape->rows, LEAST_BAND_ROWS,
                                                shape->tiles_across * shape->planes);
        shape->step_rows = (uint32_t)ferry_even_piece(shape->tile_rows + b->rolled - 1,
                                                      tile.bytes / (count * CHUNK), 1);
    } else {
        size_t usual = ferry_min(most, tile.row_bytes / CHUNK);
        size_t across = cut_row(b, usual, ferry_min(most, usual * 3 / 2));
        size_t rows = ferry_min(most / across * b->height, tile.bytes / (across * block_bytes));
        shape->tile_rows = (uint32_t)ferry_even_piece(shape->rows, rows, b->height);
        shape->step_rows = shape->tile_rows;
        shape->tile_planes = (uint32_t)way_length(
            b, shape->planes, 1, shape->tiles_across * ferry_div_up(shape->rows, shape->tile_rows));
        count = across * shape->tile_rows / b->height;
    }
    b->plan.pass->items =
        ferry_min(ferry_round_up(ferry_div_up(count, working) * b->lanes, lanes), tile.items);
}

static bool fit_tiles(const blocks *b, tile_sizes tile, bool has_output_tile)
{
    ferry_stencil_plan plan = b->plan;
    stencil_shape *shape = plan.shape;
    for (; tile.bytes > 0; tile.bytes = tile.bytes * 3 / 4) {
        (b->rolled > 1 ? plan_way : plan_tile)(b, tile);
        shape->buffer_bytes = (uint32_t)((shape->step_rows + halo_rows(b)) * shape->local_pitch);
        size_t bytes = (size_t)shape->buffer_bytes * (b->rolled > 1 ? 2 : 1);
        if (has_output_tile) {
            shape->output_offset = (uint32_t)bytes;
            shape->output_pitch = (uint32_t)ferry_round_up(shape->tile_cols * b->dst_elem, CHUNK);
            bytes += (size_t)shape->step_rows * shape->output_pitch;
        }
        size_t table_words = shape->rows + 2 * plan.request->radius[AXIS_Y];
        ferry_finish_stencil_plan(plan, bytes,
                                  plan.kind == FERRY_STENCIL_FEW_ROWS ? table_words : 0);
        if (plan.pass->local_bytes <= ferry_local_room(plan.pass->kernel))
            return true;
    }
    return false;
}

static tile_sizes wished_tile(const blocks *b)
{
    const size_t *radius = b->plan.request->radius;
    if (b->rolled > 1)
        return b->plan.kind == FERRY_STENCIL_DOWN ? bands : layers;
    if (b->elem < sizeof(float))
        return b->plan.request->channels > 1 ? pixels : integers;
    size_t widest = ferry_max(radius[AXIS_X], radius[AXIS_Y]);
    bool is_shifted = b->plan.shape->overlap && b->elem == sizeof(float);
    if (widest + (is_shifted && widest > 0) <= STENCIL_LIGHT_RADIUS)
        return light_floats;
    return widest < STENCIL_SMALL_RADIUS && b->elem == sizeof(float) ? middling_floats
                                                                     : heavy_floats;
}

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan)
{
    const ferry_stencil_request *request = plan.request;
    stencil_shape *shape = plan.shape;
    blocks b = {plan, ferry_type_bytes(request->type),
                .dst_elem = ferry_type_bytes(request->dst_type)};
    choose_block(&b);
    FERRY_TRY(get_variant(&b));
    bool is_aligned =
        ferry_stencil_dst_skews(request) % ferry_min(b.width * b.dst_elem, CHUNK) == 0;
    shape->overlap = !is_aligned && b.lanes > 1;
    tile_sizes tile = wished_tile(&b);
    tile.items = ferry_fitting_items(plan.pass->kernel, tile.items);
    shape->tile_planes = 1;
    while (!fit_tiles(&b, tile, !is_aligned && b.lanes == 1) && tile.row_bytes > 2 * CHUNK)
        tile.row_bytes /= 2;
    shape->plane_groups = (uint32_t)plan.pass->groups;
    plan.pass->groups *= ferry_div_up(shape->planes, shape->tile_planes);
    return FERRY_OK;
}
