/* The tiles of stencil_narrow.c and stencil_slots.c. */
#include "stencil_plan.h"

enum { LANES = 32, ROW_ITEMS = 8, HEIGHTS_TRIED = 8 };

/* A strip is a word wide, or one element, so neighbouring items read neighbouring banks. Wider
 * strips share loads and conversions, which are most of the work on integers and on a low image.
 * They pay unless much of a row's last one is wasted. */
static size_t strip_cols(ferry_stencil_plan plan)
{
    size_t cols = ferry_div_up(sizeof(uint32_t), ferry_type_bytes(plan.job->type));
    if (plan.kind == FERRY_STENCIL_NARROW)
        return 2 * ferry_round_up(plan.job->cols, cols) <= 3 * plan.job->cols ? cols : 1;
    return plan.kind == FERRY_STENCIL_LOW ? cols + 2 : cols;
}

/* How many strips lie below each other in a tile: about one an item, with few lanes idle. */
static size_t strips_down(size_t across, size_t items)
{
    size_t down = ferry_max(items / across, 1);
    while (down * across < 2 * items &&
           8 * down * across < 7 * ferry_round_up(down * across, LANES))
        down++;
    return down;
}

/* The output tile's rows keep their distance past a chunk's start. */
static size_t output_pitch(const ferry_stencil_job *job, size_t cols)
{
    size_t row_bytes = cols * ferry_type_bytes(job->type);
    return row_bytes + (job->dst_pitch - row_bytes) % CHUNK;
}

/* Adds the output tile to `bytes` of input. */
static size_t add_output(ferry_stencil_plan plan, size_t bytes)
{
    size_t pitch = output_pitch(plan.job, plan.shape->tile_cols);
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
    const ferry_stencil_job *job = plan.job;
    size_t elem = ferry_type_bytes(job->type), across = ferry_div_up(job->cols, width);
    size_t most = item_bytes / (width * elem) + 1;
    if (plan.stages_weights)
        most = ferry_min(most, STENCIL_WIDE_STRIP_ROWS(elem, width));
    size_t best = most, least_passes = SIZE_MAX;
    ferry_model model;
    if (!ferry_worth_modelling(plan.device, job->rows * job->src_pitch, &model))
        return most;
    for (size_t rows = most; rows > most * 3 / 4 && rows + HEIGHTS_TRIED > most; rows--) {
        size_t passes =
            (width + 2 * (size_t)job->radius) *
                count_passes(&model, elem, width, across, rows * job->src_pitch) +
            width * count_passes(&model, elem, width, across, rows * output_pitch(job, job->cols));
        if (passes < least_passes) {
            least_passes = passes;
            best = rows;
        }
    }
    return best;
}

static void plan_narrow(ferry_stencil_plan plan, ferry_stencil_strips wish)
{
    const ferry_stencil_job *job = plan.job;
    stencil_shape *shape = plan.shape;
    size_t halo = 2 * (size_t)job->radius, width = strip_cols(plan);
    size_t across = ferry_div_up(job->cols, width);
    size_t height = narrow_strip_rows(plan, width, wish.item_bytes);
    size_t rows = ferry_min(strips_down(across, wish.items) * height, job->rows);
    size_t strips = ferry_div_up(rows, height) * across;
    plan.launch->items =
        ferry_round_up(ferry_div_up(strips, ferry_div_up(strips, 3 * wish.items)), LANES);
    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)job->cols;
    shape->tiles_across = 1;
    shape->strip_rows = (uint32_t)height;
    shape->local_pitch = (uint32_t)job->src_pitch;
    ferry_finish_stencil_plan(plan, add_output(plan, (rows + halo) * job->src_pitch + 2 * CHUNK),
                              across * width + halo);
}

static void plan_slots(ferry_stencil_plan plan, ferry_stencil_strips wish)
{
    const ferry_stencil_job *job = plan.job;
    stencil_shape *shape = plan.shape;
    size_t elem = ferry_type_bytes(job->type), halo = 2 * (size_t)job->radius;
    size_t width = strip_cols(plan), height = ferry_div_up(wish.item_bytes, width * elem);
    /* A low image is one row of tiles, in which an item may take several strips. */
    if (job->rows <= height * 3 / 2)
        height = job->rows;
    size_t turns = ferry_max(wish.item_bytes / (height * width * elem), 1);
    size_t most_cols = turns * wish.items * width;
    size_t cols = job->cols <= most_cols * 3 / 2
                      ? job->cols
                      : ferry_even_piece(job->cols, most_cols, LANES * width);
    size_t across = ferry_div_up(cols, width), down = strips_down(across, wish.items);
    size_t rows = ferry_even_piece(job->rows, down * height, 1);
    size_t slots = rows + (rows < job->rows ? halo : job->border == FERRY_BORDER_ZERO);
    plan.launch->items = ferry_round_up(ferry_div_up(down * across, turns), LANES);
    shape->tile_rows = (uint32_t)rows;
    shape->tile_cols = (uint32_t)cols;
    shape->tiles_across = (uint32_t)ferry_div_up(job->cols, cols);
    shape->strip_rows = (uint32_t)ferry_div_up(rows, down);
    shape->row_items =
        (uint32_t)ferry_max(ferry_round_down(plan.launch->items / slots, ROW_ITEMS), ROW_ITEMS);
    shape->local_pitch =
        (uint32_t)ferry_round_up((across * width + halo) * elem + CHUNK - elem, CHUNK);
    ferry_finish_stencil_plan(plan, add_output(plan, slots * shape->local_pitch), rows + halo);
}

ferry_status ferry_plan_stencil_strips(ferry_stencil_plan plan)
{
    const ferry_stencil_tuning *tuning = &ferry_gpu_tuning.stencil;
    const ferry_stencil_job *job = plan.job;
    ferry_builtin_launch *launch = plan.launch;
    bool is_narrow = plan.kind == FERRY_STENCIL_NARROW;
    FERRY_TRY(ferry_builtin_get(
        plan.device, &launch->kernel, "stencil_%s TYPE=%d RADIUS=%u WIDTH=%zu",
        is_narrow ? "narrow" : "slots", job->type, job->radius, strip_cols(plan)));
    bool is_light =
        ferry_type_bytes(job->type) >= sizeof(float) && job->radius <= tuning->light_radius;
    ferry_stencil_strips wish = is_light ? tuning->light_strips : tuning->strips;
    for (; wish.item_bytes > 0; wish.item_bytes = wish.item_bytes * 3 / 4) {
        (is_narrow ? plan_narrow : plan_slots)(plan, wish);
        if (launch->local_bytes <= ferry_builtin_local_room(launch->kernel))
            break;
    }
    launch->items = ferry_builtin_items(launch->kernel, launch->items);
    return FERRY_OK;
}
