/* The variants and the tiles of the kernel that computes blocks. */
#include "correlate.h"

typedef struct tile_sizes {
    size_t items, bytes, row_bytes;
} tile_sizes;

/* Heavy floats need more to do for each item: 0.82 for odd f32 of radius 3; 0.79 at 16 KiB. */
static const tile_sizes light_floats = {256, 16 << 10, 1024}, heavy_floats = {128, 32 << 10, 512},
                        integers = {128, 16 << 10, 512};

/* Floats of radius 2; and those that are shifted: 0.84 for odd f32 of radius 2 on an H200, and 0.81
 * with the first. */
static const tile_sizes middling_floats = {256, 32 << 10, 1024},
                        shifted_floats = {192, 24 << 10, 512};

/* Integers with channels, whose halo is wider: 0.71 for RGB of radius 1 there; 0.68 at 16 KiB. */
static const tile_sizes pixels = {128, 24 << 10, 512};

/* For a group that goes down rows or through planes, `bytes` is what it holds at a time. */
static const tile_sizes bands = {128, 48 << 10, 2048}, layers = {128, 32 << 10, 512},
                        summed_layers = {128, 32 << 10, 256};

enum {
    ACROSS_BYTES = 64, /* of the sums that an item makes along a row, ahead of the blocks */
    BANK_ROWS = 8,     /* whose chunks, an odd number apart, cover the banks */
    DOWN_HEIGHT = 4,
    MOST_STEP_ROWS = 32,
    WAY_SHARE = 8,   /* the table of a way's rows or planes is this much smaller than a step */
    UNIT_GROUPS = 4, /* that a compute unit holds of those that move */
};

/* The words of sums that an item holds if it can do with so few, the same down a band beside sums
 * along the rows, and the most. NVIDIA's register file is large. */
typedef struct sum_words {
    size_t usual, across, most;
} sum_words;

static const sum_words sum_limits[] = {
    [FERRY_CLASS_GPU] = {72, 52, 72}, [FERRY_CLASS_NVIDIA] = {100, 52, 136}};

typedef struct blocks {
    ferry_stencil_plan plan;
    size_t elem, dst_elem, sum_bytes;
    size_t width, height; /* of a block */
    size_t across;        /* ACROSS */
    size_t rolled;        /* the taps along the axis that a group goes along; 1 if it stays */
    size_t lanes;         /* that shift rows to each other; 1 if none do */
} blocks;

/* An item that moves holds the sums of a block for each tap along its way. */
static void shrink_block(blocks *b)
{
    bool goes_down = b->plan.kind == FERRY_STENCIL_DOWN;
    sum_words limits = sum_limits[b->plan.device->variants->class];
    for (;;) {
        size_t rows = goes_down ? 1 : b->height, cells = b->width * rows;
        size_t most = b->across && goes_down && cells > 2 ? limits.across
                      : cells > (goes_down ? 4 : 8)       ? limits.usual
                                                          : limits.most;
        if (b->rolled * cells * b->sum_bytes / sizeof(uint32_t) <= most)
            return;
        *(rows == 1 || b->width > 2 * rows ? &b->width : &b->height) /= 2;
    }
}

static void choose_block(blocks *b)
{
    const ferry_stencil_request *request = b->plan.request;
    const size_t *radius = request->radius;
    bool goes_down = b->plan.kind == FERRY_STENCIL_DOWN;
    bool is_long_row =
        radius[AXIS_X] > STENCIL_SMALL_RADIUS && radius[AXIS_Y] + radius[AXIS_Z] == 0;
    size_t widest = ferry_max(radius[AXIS_X], radius[AXIS_Y]);
    b->rolled = ferry_taps(request, goes_down ? AXIS_Y : AXIS_Z);
    bool sums_across = request->is_separable && b->rolled > 1 &&
                       (goes_down ? radius[AXIS_X] : widest) > STENCIL_LIGHT_RADIUS;
    b->across = sums_across ? ACROSS_BYTES / b->sum_bytes : 0;
    /* Along a long row, a wide block shares more conversions. */
    b->width = CHUNK / (sums_across
                            ? b->sum_bytes
                            : ferry_max(b->elem, is_long_row && b->dst_elem < 8 ? 1 : b->dst_elem));
    b->height = goes_down                                               ? DOWN_HEIGHT
                : b->plan.kind == FERRY_STENCIL_FEW_ROWS || is_long_row ? 1
                : b->width == CHUNK && widest > 1 && b->rolled == 1     ? 2
                                                                        : 4;
    if (b->rolled > 1)
        shrink_block(b);
    /* Unrolled over more rows, a large window would outgrow the instruction cache. */
    size_t weights =
        request->is_separable || b->plan.zeros.is_star ? 0 : ferry_weight_count(request);
    if (goes_down && weights >= STENCIL_FEW_WEIGHTS)
        b->height = weights > STENCIL_FEW_WEIGHTS ? 1 : 2;
    size_t lanes = b->plan.device->info->lanes;
    b->lanes = STENCIL_SHIFTS(lanes, b->width, b->elem, b->dst_elem) ? lanes : 1;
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
    bool is_scaled = request->is_separable && !request->radius[AXIS_Z] && *request->weights != 1;
    const char *window = is_scaled                   ? "STENCIL_SCALED"
                         : request->is_separable     ? "STENCIL_SEPARABLE"
                         : is_star && has_fixed_rows ? "STENCIL_STAR"
                                                     : "STENCIL_DENSE";
    return ferry_variant_get(
        b->plan.device, "correlate/blocks",
        FERRY_SETTINGS({"TYPE", .type = request->type}, {"DST", .type = request->dst_type},
                       {"WIDTH", .number = b->width}, {"CHANNELS", .number = request->channels},
                       {"RADIUS_Z", .number = request->radius[AXIS_Z]},
                       {"RADIUS_Y", .number = request->radius[AXIS_Y]},
                       {"RADIUS_X", .number = request->radius[AXIS_X]}, {"WINDOW", .text = window},
                       {"SKIPS", .number = skips}, {"ACROSS", .number = b->across},
                       {"WAY", .text = ways[b->plan.kind]}, {"HEIGHT", .number = b->height}),
        &b->plan.pass->kernel);
}

/* On both sides. Rows of small elements may lie up to 3 bytes late. */
static size_t halo_bytes(const blocks *b)
{
    size_t cells = b->plan.request->radius[AXIS_X] * b->plan.request->channels;
    return STENCIL_HALO_BYTES(b->elem, cells) +
           ferry_round_up(cells * b->elem + (b->elem < sizeof(uint32_t) ? 3 : 0), CHUNK);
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
    /* Tiles begin on src's lines if they can, and always on its words. */
    size_t block_bytes = b->width * b->elem;
    size_t step = overlap ? 1
                          : ferry_max(ferry_min(FERRY_LINE_BYTES / block_bytes,
                                                (size_t)1 << ferry_log2(usual / 2 | 1)),
                                      ferry_div_up(sizeof(uint32_t), block_bytes));
    size_t own =
        in_row + overlap <= most ? in_row : ferry_even_piece(in_row, usual - overlap, step);
    shape->tile_cols = (uint32_t)((own + overlap) * b->width);
    shape->tiles_across = (uint32_t)ferry_div_up(in_row, own);
    size_t cols = ferry_round_up(shape->tile_cols, ferry_max(b->across, 1));
    shape->local_pitch = (uint32_t)(ferry_round_up(cols * b->elem, CHUNK) + halo_bytes(b));
    if (b->across) {
        shape->local_pitch |= CHUNK;
        shape->across_pitch = (uint32_t)(cols * b->sum_bytes | CHUNK);
    }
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

/* The rows or planes that a group goes through, if there are `across` such ways side by side. Short
 * ways each read more to get going, and long ones leave the device idle at the end. */
static size_t way_length(const blocks *b, size_t total, size_t step, size_t across, tile_sizes tile)
{
    size_t groups = UNIT_GROUPS * b->plan.device->info->compute_units, start = b->rolled - 1 + step;
    size_t length = b->rolled - 1,
           most = ferry_min(total, tile.bytes / WAY_SHARE / sizeof(int64_t));
    while (length < most && length * length < 2 * start * total * across / groups)
        length += length / 8 + 1;
    return ferry_even_piece(total, length, 1);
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
        size_t cell_bytes = b->elem + (b->across ? b->sum_bytes : b->elem);
        size_t rows = ferry_min(tile.bytes / (count * b->width * cell_bytes), MOST_STEP_ROWS);
        size_t step = b->across && rows >= BANK_ROWS ? BANK_ROWS : b->height;
        shape->tile_rows =
            (uint32_t)way_length(b, shape->rows, step, shape->tiles_across * shape->planes, tile);
        shape->step_rows = (uint32_t)ferry_even_piece(shape->tile_rows + b->rolled - 1, rows, step);
    } else {
        size_t usual = ferry_min(most, tile.row_bytes / CHUNK);
        size_t across = cut_row(b, usual, ferry_min(most, usual * 3 / 2));
        size_t rows = ferry_min(most / across * b->height, tile.bytes / (across * block_bytes));
        shape->tile_rows = (uint32_t)ferry_even_piece(shape->rows, rows, b->height);
        shape->step_rows = shape->tile_rows;
        shape->tile_planes = (uint32_t)way_length(
            b, shape->planes, 1, shape->tiles_across * ferry_div_up(shape->rows, shape->tile_rows),
            tile);
        count = across * shape->tile_rows / b->height;
    }
    b->plan.pass->items =
        ferry_min(ferry_round_up(ferry_div_up(count, working) * b->lanes, lanes), tile.items);
}

/* For the offsets of rows and planes, for the columns beyond the sides, and for the staged row of
 * each in a window. */
static size_t table_words(const blocks *b)
{
    const ferry_stencil_request *request = b->plan.request;
    const size_t *radius = request->radius;
    size_t rows = b->plan.shape->tile_rows + 2 * radius[AXIS_Y];
    size_t planes = radius[AXIS_Z] ? b->plan.shape->tile_planes + 2 * radius[AXIS_Z] : 0;
    return 2 * (rows + planes) + radius[AXIS_X] * request->channels +
           (b->plan.kind == FERRY_STENCIL_FEW_ROWS ? rows : 0);
}

static bool fit_tiles(const blocks *b, tile_sizes tile, bool has_output_tile)
{
    ferry_stencil_plan plan = b->plan;
    stencil_shape *shape = plan.shape;
    for (; tile.bytes > 0; tile.bytes = tile.bytes * 3 / 4) {
        (b->rolled > 1 ? plan_way : plan_tile)(b, tile);
        size_t rows = shape->step_rows + halo_rows(b);
        shape->lateness_offset = (uint32_t)(rows * shape->local_pitch);
        shape->buffer_bytes =
            (uint32_t)(shape->lateness_offset +
                       (b->elem < sizeof(uint32_t) ? ferry_round_up(rows, CHUNK) : 0));
        shape->across_offset = b->across ? shape->buffer_bytes : 0;
        size_t bytes = shape->buffer_bytes + (b->across       ? rows * shape->across_pitch
                                              : b->rolled > 1 ? shape->buffer_bytes
                                                              : 0);
        if (has_output_tile) {
            shape->output_offset = (uint32_t)bytes;
            shape->output_pitch = (uint32_t)ferry_round_up(shape->tile_cols * b->dst_elem, CHUNK);
            bytes += (size_t)shape->step_rows * shape->output_pitch;
        }
        ferry_finish_stencil_plan(plan, bytes, table_words(b));
        if (plan.pass->local_bytes <= ferry_local_room(plan.pass->kernel))
            return true;
    }
    return false;
}

static tile_sizes wished_tile(const blocks *b)
{
    const size_t *radius = b->plan.request->radius;
    if (b->rolled > 1)
        return b->plan.kind == FERRY_STENCIL_DOWN ? bands : b->across ? summed_layers : layers;
    if (b->elem < sizeof(float))
        return b->plan.request->channels > 1 ? pixels : integers;
    size_t widest = ferry_max(radius[AXIS_X], radius[AXIS_Y]);
    bool is_f32 = b->elem == sizeof(float);
    if (is_f32 && b->plan.shape->overlap && widest > 0 && widest < STENCIL_SMALL_RADIUS)
        return shifted_floats;
    if (widest <= STENCIL_LIGHT_RADIUS)
        return light_floats;
    return is_f32 && widest < STENCIL_SMALL_RADIUS ? middling_floats : heavy_floats;
}

ferry_status ferry_plan_stencil_blocks(ferry_stencil_plan plan)
{
    const ferry_stencil_request *request = plan.request;
    stencil_shape *shape = plan.shape;
    blocks b = {plan, ferry_type_bytes(request->type), ferry_type_bytes(request->dst_type),
                .sum_bytes = ferry_sum_bytes(request)};
    choose_block(&b);
    FERRY_TRY(get_variant(&b));
    bool is_aligned =
        ((uintptr_t)request->dst.address | request->dst_pitch | request->dst_plane_pitch) %
            ferry_min(b.width * b.dst_elem, CHUNK) ==
        0;
    shape->overlap = !is_aligned && b.lanes > 1;
    tile_sizes tile = wished_tile(&b);
    tile.items = ferry_fitting_items(plan.pass->kernel, tile.items);
    shape->tile_planes = 1;
    while (!fit_tiles(&b, tile, !is_aligned && b.lanes == 1) && tile.row_bytes > 2 * CHUNK)
        tile.row_bytes /= 2;
    size_t tile_step =
        shape->tiles_across > 1 ? (shape->tile_cols - shape->overlap * b.width) * b.elem : 0;
    shape->has_whole_chunks = ((uintptr_t)request->src.address | request->src_pitch |
                               request->src_plane_pitch | tile_step) %
                                  CHUNK ==
                              0;
    shape->plane_groups = (uint32_t)plan.pass->groups;
    shape->by_plane_groups = ferry_stencil_divisor(shape->plane_groups);
    plan.pass->groups *= ferry_div_up(shape->planes, shape->tile_planes);
    return FERRY_OK;
}
