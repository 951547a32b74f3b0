/* The tiles of the kernels that go down strips. */
#include "correlate.h"

enum { ROW_ITEMS = 8, HEIGHTS_TRIED = 8 };

typedef struct strip_sizes {
    size_t items, item_bytes; /* the second is best a power of two */
} strip_sizes;

static const strip_sizes light = {128, 64};  /* 0.73 for 33 columns of f64; 0.68 at 128 bytes */
static const strip_sizes usual = {128, 128}; /* 0.80 for odd u8 of radius 1; 0.74 at 256 items */

/* A strip is a word wide, or one element, so neighbouring items read neighbouring banks. Wider
 * strips share loads and conversions, which are most of the work on integers and on a low image.
 * They pay unless much of a row's last one is wasted. */
static size_t strip_cols(ferry_stencil_plan plan)
{
    size_t cols = ferry_div_up(sizeof(uint32_t), ferry_type_bytes(plan.request->type));
    if (plan.kind == FERRY_STENCIL_NARROW)
        return 2 * ferry_round_up(plan.request->cols, cols) <= 3 * plan.request->cols ? cols : 1;
    return plan.kind == FERRY_STENCIL_LOW ? cols + 2 : cols;
}

/* How many strips lie below each other in a tile: about one an item, with few lanes idle. */
static size_t strips_down(size_t across, size_t items, size_t lanes)
{
    size_t down = ferry_max(items / across, 1);
    while (down * across < 2 * items &&
           8 * down * across < 7 * ferry_round_up(down * across, lanes))
        down++;
    return down;
}

/* The output tile's rows keep their distance past a chunk's start. */
static size_t output_pitch(const ferry_stencil_request *request, size_t cols)
{
    size_t row_bytes = cols * ferry_type_bytes(request->type);
    return row_bytes + (request->dst_pitch - row_bytes) % CHUNK;
}

/* Adds the output tile to `bytes` of input. */
static size_t add_output(ferry_stencil_plan plan, size_t bytes)
{
    size_t pitch = output_pitch(plan.request, plan.shape->tile_cols);
    plan.shape->output_offset = (uint32_t)ferry_round_up(bytes, CHUNK);
    plan.shape->output_pitch = (uint32_t)pitch;
    return plan.shape->output_offset + ferry_round_up(plan.shape->tile_rows * pitch + CHUNK, CHUNK);
}

/* The passes through the banks when the first lanes each take an element of their strip. */
static size_t count_passes(const ferry_model *model, size_t elem, size_t width, size_t across,
                           size_t down_bytes)
{
    ferry_access_desc access = {.elem_bytes = elem};
    for (size_t lane = 0, col = 0, start = 0; lane < model->lanes; lane++) {
        access.offsets[lane] = start + col * width * elem;
        if (++col == across) {
            col = 0;
            start += down_bytes;
        }
    }
    return ferry_banks_serve(model, &access).passes;
}

/* Strips below each other share the banks, and their height decides how well. One row more than a
 * power of two suits every pitch that is a whole number of words. */
static size_t narrow_strip_rows(ferry_stencil_plan plan, size_t width, size_t item_bytes)
{
    const ferry_stencil_request *request = plan.request;
    size_t elem = ferry_type_bytes(request->type), across = ferry_div_up(request->cols, width);
    size_t most = item_bytes / (width * elem) + 1;
    if (plan.stages_weights)
        most = ferry_min(most, STENCIL_WIDE_STRIP_ROWS(elem, width));
    size_t best = most, least_passes = SIZE_MAX;
    ferry_model model;
    if (!ferry_worth_modelling(plan.device, request->rows * request->src_pitch, &model))
        return most;
    for (size_t rows = most; rows > most * 3 / 4 && rows + HEIGHTS_TRIED > most; rows--) {
        size_t passes = (width + 2 * request->radius[AXIS_X]) *
                            count_passes(&model, elem, width, across, rows * request->src_pitch) +
                        width * count_passes(&model, elem, width, across,
                                             rows * output_pitch(request, request->cols));
        if (passes < least_passes) {
            least_passes = passes;
            best = rows;
        }
    }
    return best;
}

static void plan_narrow(ferry_stencil_plan plan, strip_sizes wish)
{
    const ferry_stencil_request *request = plan.request;
    stencil_shape *shape = plan.shape;
    size_t halo = 2 * request->radius[AXIS_X], width = strip_cols(plan);
    size_t across = ferry_div_up(request->cols, width), lanes = plan.device->info->lanes;
    size_t height = narrow_strip_rows(plan, width, wish.item_bytes);
    size_t rows = ferry_min(strips_down(across, wish.items, lanes) * height, request->rows);
    size_t strips = ferry_div_up(rows, height) * across;
    plan.pass->items =
        ferry_round_up(ferry_div_up(strips, ferry_div_up(strips, 3 * wish.items)), lanes);
    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)request->cols;
    shape->tiles_across = 1;
    shape->strip_rows = (uint32_t)height;
    shape->local_pitch = (uint32_t)request->src_pitch;
    ferry_finish_stencil_plan(plan,
                              add_output(plan, (rows + halo) * request->src_pitch + 2 * CHUNK),
                              across * width + halo);
}

static void plan_slots(ferry_stencil_plan plan, strip_sizes wish)
{
    const ferry_stencil_request *request = plan.request;
    stencil_shape *shape = plan.shape;
    size_t elem = ferry_type_bytes(request->type), halo = 2 * request->radius[AXIS_X];
    size_t width = strip_cols(plan), height = ferry_div_up(wish.item_bytes, width * elem);
    /* A low image is one row of tiles, in which an item may take several strips. */
    if (request->rows <= height * 3 / 2)
        height = request->rows;
    size_t turns = ferry_max(wish.item_bytes / (height * width * elem), 1);
    size_t most_cols = turns * wish.items * width, lanes = plan.device->info->lanes;
    size_t cols = request->cols <= most_cols * 3 / 2
                      ? request->cols
                      : ferry_even_piece(request->cols, most_cols, lanes * width);
    size_t across = ferry_div_up(cols, width), down = strips_down(across, wish.items, lanes);
    size_t rows = ferry_even_piece(request->rows, down * height, 1);
    size_t slots =
        rows + STENCIL_HALO_ROWS(rows >= request->rows, request->radius[AXIS_X], request->border);
    plan.pass->items = ferry_round_up(ferry_div_up(down * across, turns), lanes);
    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)cols;
    shape->tiles_across = (uint32_t)ferry_div_up(request->cols, cols);
    shape->strip_rows = (uint32_t)ferry_div_up(rows, down);
    shape->row_items =
        (uint32_t)ferry_max(ferry_round_down(plan.pass->items / slots, ROW_ITEMS), ROW_ITEMS);
    shape->local_pitch =
        (uint32_t)ferry_round_up((across * width + halo) * elem + CHUNK - elem, CHUNK);
    ferry_finish_stencil_plan(plan, add_output(plan, slots * shape->local_pitch), rows + halo);
}

ferry_status ferry_plan_stencil_strips(ferry_stencil_plan plan)
{
    const ferry_stencil_request *request = plan.request;
    ferry_pass *pass = plan.pass;
    bool is_narrow = plan.kind == FERRY_STENCIL_NARROW;
    FERRY_TRY(ferry_variant_get(plan.device, is_narrow ? "correlate/narrow" : "correlate/slots",
                                FERRY_SETTINGS({"TYPE", .type = request->type},
                                               {"WIDTH", .number = strip_cols(plan)},
                                               {"RADIUS", .number = request->radius[AXIS_X]}),
                                &pass->kernel));
    bool is_light = ferry_type_bytes(request->type) >= sizeof(float) &&
                    request->radius[AXIS_X] <= STENCIL_LIGHT_RADIUS;
    strip_sizes wish = is_light ? light : usual;
    for (; wish.item_bytes > 0; wish.item_bytes = wish.item_bytes * 3 / 4) {
        (is_narrow ? plan_narrow : plan_slots)(plan, wish);
        if (pass->local_bytes <= ferry_local_room(pass->kernel))
            break;
    }
    pass->items = ferry_fitting_items(pass->kernel, pass->items);
    return FERRY_OK;
}
