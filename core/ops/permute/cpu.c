#include "permute.h"

enum {
    STAGED_BYTES = 512 << 10, /* a staged tile stays in the second cache */
    DIRECT_BYTES = 4 << 10,   /* and a direct one in the first, between its passes */
    COLUMN_LINES = 512,       /* as do the lines that a staged column lies in */
    SHORT_SIDE = 8,           /* a loop along a shorter side costs more than it moves */
    CACHE_SETS = 64,
    STREAM_ROWS = 64, /* the least that a streamed tile has */
};

static size_t matrices_in_piece(const cpu_permute_params *params, size_t elem)
{
    return ferry_max(FERRY_CPU_PIECE_BYTES / (params->middle.count * params->inner.count * elem),
                     1);
}

/* A tile is square, unless the matrix is too narrow for that, and has many matrices if they are
 * small. Returns its local memory, of which up to half is padding. */
static size_t plan_staged(cpu_permute_params *params, size_t elem, size_t room)
{
    cpu_axis *cols = &params->inner, *rows = &params->middle;
    size_t budget = ferry_min(STAGED_BYTES, room / 2), word_rows = CPU_WORD_ROWS(elem);
    size_t side = (size_t)1 << ferry_log2(budget / elem) / 2;
    size_t whole_rows = budget / (cols->count * elem + 2 * FERRY_CPU_LINE_BYTES);
    size_t most_rows = ferry_min(ferry_max(side, whole_rows), COLUMN_LINES * word_rows);
    rows->tile = ferry_round_up(ferry_even_piece(rows->count, most_rows, 1), word_rows);
    cols->tile = ferry_even_piece(cols->count, budget / (rows->tile * elem), 1);
    params->outer.tile = matrices_in_piece(params, elem);
    /* An odd number of lines spreads a column over all the sets of the cache. */
    size_t lines = ferry_div_up(cols->tile * CPU_WORD_BYTES(elem), FERRY_CPU_LINE_BYTES) | 1;
    params->staged_pitch = lines * FERRY_CPU_LINE_BYTES;
    return rows->tile / word_rows * params->staged_pitch + FERRY_MAX_ELEM_BYTES;
}

static void swap_axes(cpu_axis *a, cpu_axis *b)
{
    cpu_axis first = *a;
    *a = *b;
    *b = first;
}

/* The innermost loop runs along the long side, or through the batch if both sides are short. */
static void plan_direct(cpu_permute_params *params, size_t elem)
{
    cpu_axis *inner = &params->inner, *middle = &params->middle, *outer = &params->outer;
    if (inner->count < middle->count)
        swap_axes(inner, middle);
    size_t least_outer = 1;
    if (inner->count < SHORT_SIDE && outer->count > inner->count) {
        swap_axes(inner, outer);
        least_outer = outer->count;
    }
    size_t across = middle->count * elem;
    size_t length = ferry_div_up(DIRECT_BYTES, across * least_outer);
    middle->tile = middle->count;
    inner->tile = ferry_min(ferry_round_up(length, FERRY_CPU_LINE_BYTES), inner->count);
    outer->tile = ferry_max(DIRECT_BYTES / (inner->tile * across), least_outer);
}

/* Large elements gain less from staging than its second pass costs. They are moved as they are
 * read, if the lines being written, one for each column, spread over the first cache's sets. */
static bool suits_streaming(cpu_axis rows, cpu_axis cols, size_t elem)
{
    size_t most_cols = elem > 4 ? 4 * COLUMN_LINES : 4 * SHORT_SIDE;
    if (elem % 4 != 0 || cols.count > most_cols || rows.count < STREAM_ROWS)
        return false;
    size_t lines = ferry_min(cols.count, COLUMN_LINES), in_set[CACHE_SETS] = {0};
    for (size_t x = 0; x < lines; x++)
        if (++in_set[x * cols.dst_step / FERRY_CPU_LINE_BYTES % CACHE_SETS] >
            6 + 2 * lines / CACHE_SETS)
            return false;
    return true;
}

static void plan_streamed(cpu_permute_params *params, size_t elem)
{
    cpu_axis *cols = &params->inner, *rows = &params->middle;
    cols->tile = ferry_even_piece(cols->count, COLUMN_LINES, 1);
    rows->tile = ferry_max(FERRY_CPU_PIECE_BYTES / (cols->tile * elem), STREAM_ROWS);
    params->outer.tile = matrices_in_piece(params, elem);
}

/* The inner axis is a run of bytes. Tiles of short ones are about square. */
static void plan_runs(cpu_permute_params *params)
{
    cpu_axis *run = &params->inner, *middle = &params->middle, *outer = &params->outer;
    run->tile = ferry_even_piece(run->count, FERRY_CPU_PIECE_BYTES, 1);
    size_t runs = ferry_max(FERRY_CPU_PIECE_BYTES / run->tile, 1);
    middle->tile =
        ferry_min(ferry_max((size_t)1 << ferry_log2(runs) / 2, runs / outer->count), middle->count);
    outer->tile = runs / ferry_max(middle->tile, 1);
}

/* Takes the axis with the least step on one side out of the layout, or gives one of one element. */
static cpu_axis take_axis(ferry_layout *layout, bool by_src, size_t elem)
{
    if (layout->dims == 0)
        return (cpu_axis){1, 1, elem, elem};
    permute_axis *axes = layout->axes;
    size_t best = 0;
    for (size_t k = 1; by_src && k < layout->dims; k++)
        best = ferry_magnitude(axes[k].src_step) < ferry_magnitude(axes[best].src_step) ? k : best;
    cpu_axis taken = {axes[best].count, 1, (size_t)axes[best].dst_step,
                      (size_t)axes[best].src_step};
    for (layout->dims--; best < layout->dims; best++)
        axes[best] = axes[best + 1];
    return taken;
}

static size_t tiles_on(cpu_axis axis)
{
    return ferry_div_up(axis.count, axis.tile);
}

ferry_status ferry_permute_cpu(ferry_queue *queue, const ferry_layout *layout)
{
    bool has_runs = layout->run_bytes > FERRY_MAX_ELEM_BYTES;
    size_t elem = has_runs ? 1 : layout->run_bytes, bytes = layout->run_bytes;
    for (size_t k = 0; k < layout->dims; k++)
        bytes *= layout->axes[k].count;
    ferry_layout rest = *layout;
    cpu_permute_params params = {.middle = take_axis(&rest, false, elem)};
    params.inner = has_runs ? (cpu_axis){layout->run_bytes, 1, 1, 1} : take_axis(&rest, true, elem);
    params.outer = take_axis(&rest, has_runs, elem);
    ferry_pass pass = {.items = 1,
                       .ranges = {ferry_range_at(layout->dst, layout->dst_origin),
                                  ferry_range_at(layout->src, layout->src_origin)},
                       .range_count = 2,
                       FERRY_PARAMS(params),
                       .local_bytes = 1};
    bool is_narrow = ferry_min(params.middle.count, params.inner.count) < SHORT_SIDE;
    bool is_staged = !has_runs && !is_narrow && params.middle.dst_step == elem &&
                     params.inner.src_step == elem &&
                     !suits_streaming(params.middle, params.inner, elem);
    FERRY_TRY(ferry_variant_get(
        queue->device, "permute/cpu",
        FERRY_SETTINGS({"ELEM", .number = elem}, {"STAGED", .number = is_staged}), &pass.kernel));
    if (has_runs)
        plan_runs(&params);
    else if (is_staged)
        pass.local_bytes = plan_staged(&params, elem, ferry_local_room(pass.kernel));
    else if (is_narrow)
        plan_direct(&params, elem);
    else
        plan_streamed(&params, elem);
    size_t tiles = tiles_on(params.inner) * tiles_on(params.middle) * tiles_on(params.outer);
    for (size_t k = 0; k < rest.dims; k++) {
        params.further[k] = rest.axes[k];
        tiles *= rest.axes[k].count;
    }
    size_t tile_bytes = bytes / tiles;
    params.group_tiles = ferry_cpu_share(queue, tiles, FERRY_CPU_PIECE_BYTES / tile_bytes);
    pass.groups = ferry_div_up(tiles, params.group_tiles);
    return ferry_pass_run(queue, &pass);
}
