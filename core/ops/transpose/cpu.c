#include "transpose.h"

enum {
    STAGED_BYTES = 512 << 10, /* a staged tile stays in the second cache */
    DIRECT_BYTES = 4 << 10,   /* and a direct one in the first, between its passes */
    COLUMN_LINES = 512,       /* as do the lines that a staged column lies in */
    SHORT_SIDE = 8,           /* a loop along a shorter side costs more than it moves */
    CACHE_SETS = 64,
    STREAM_ROWS = 64, /* the least that a streamed tile has */
};

static size_t matrices_in_piece(const cpu_transpose_params *params, size_t elem)
{
    return ferry_max(FERRY_CPU_PIECE_BYTES / (params->middle.count * params->inner.count * elem),
                     1);
}

/* A tile is square, unless the matrix is too narrow for that, and has many matrices if they are
 * small. Returns its local memory, of which up to half is padding. */
static size_t plan_staged(cpu_transpose_params *params, size_t elem, size_t room)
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
static void plan_direct(cpu_transpose_params *params, size_t elem)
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
static bool suits_streaming(const ferry_transpose_request *request)
{
    size_t most_cols = request->elem_bytes > 4 ? 4 * COLUMN_LINES : 4 * SHORT_SIDE;
    if (request->elem_bytes % 4 != 0 || request->cols > most_cols || request->rows < STREAM_ROWS)
        return false;
    size_t lines = ferry_min(request->cols, COLUMN_LINES), in_set[CACHE_SETS] = {0};
    for (size_t x = 0; x < lines; x++)
        if (++in_set[x * request->dst_pitch / FERRY_CPU_LINE_BYTES % CACHE_SETS] >
            6 + 2 * lines / CACHE_SETS)
            return false;
    return true;
}

static void plan_streamed(cpu_transpose_params *params, size_t elem)
{
    cpu_axis *cols = &params->inner, *rows = &params->middle;
    cols->tile = ferry_even_piece(cols->count, COLUMN_LINES, 1);
    rows->tile = ferry_max(FERRY_CPU_PIECE_BYTES / (cols->tile * elem), STREAM_ROWS);
    params->outer.tile = matrices_in_piece(params, elem);
}

static size_t tiles_on(cpu_axis axis)
{
    return ferry_div_up(axis.count, axis.tile);
}

ferry_status ferry_transpose_cpu(ferry_queue *queue, const ferry_transpose_request *request)
{
    size_t elem = request->elem_bytes;
    cpu_transpose_params params = {
        .inner = {.count = request->cols, .dst_step = request->dst_pitch, .src_step = elem},
        .middle = {.count = request->rows, .dst_step = elem, .src_step = request->src_pitch},
        .outer = {.count = request->count,
                  .dst_step = request->dst_stride,
                  .src_step = request->src_stride},
    };
    ferry_pass pass = {.items = 1,
                       .ranges = {request->dst, request->src},
                       .range_count = 2,
                       FERRY_PARAMS(params),
                       .local_bytes = 1};
    bool is_narrow = ferry_min(request->rows, request->cols) < SHORT_SIDE;
    bool is_staged = !is_narrow && !suits_streaming(request);
    FERRY_TRY(ferry_variant_get(
        queue->device, "transpose/cpu",
        FERRY_SETTINGS({"ELEM", .number = elem}, {"STAGED", .number = is_staged}), &pass.kernel));
    if (is_staged)
        pass.local_bytes = plan_staged(&params, elem, ferry_local_room(pass.kernel));
    else if (is_narrow)
        plan_direct(&params, elem);
    else
        plan_streamed(&params, elem);
    size_t tiles = tiles_on(params.inner) * tiles_on(params.middle) * tiles_on(params.outer);
    size_t tile_bytes = request->rows * request->cols * request->count * elem / tiles;
    params.group_tiles = ferry_cpu_share(queue, tiles, FERRY_CPU_PIECE_BYTES / tile_bytes);
    pass.groups = ferry_div_up(tiles, params.group_tiles);
    return ferry_pass_run(queue, &pass);
}
