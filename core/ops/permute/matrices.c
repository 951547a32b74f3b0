/* Plans the kernel that transposes matrices. */
#include "permute.h"

enum { LEAST_TILE_BYTES = 1024 };

enum {
    ITEMS = 256,
    FEW_ITEMS = 128, /* for batches of small matrices, and elements that are gathered in parts */
    TILE_BYTES = 16 << 10,
    /* Runs that begin before their tile waste less in a larger one. If the elements are whole
     * words, it is a large one, which more items share. */
    SKEWED_TILE_BYTES = 24 << 10,
    SKEWED_ITEMS = 512,
    LARGE_TILE_BYTES = 32 << 10, /* for elements under 4 bytes: 0.96 for u8; 0.93 at 16 KiB */
    ROW_BYTES = 256,             /* the least that a tile reads of a row */
    RUN_BYTES = 128,             /* and writes of a line */
    RUN_LANES = 8,               /* neighbouring items that share a run; */
    WORD_RUN_LANES = 32,         /* of whole words: 0.96 for square f32 on an H200; 0.94 at 8 */

    /* A tile takes whole lines up to either of the first two, or with gaps in dst the third. */
    FEW_ROWS = 128,
    SHORT_LINE_BYTES = 1024, /* 0.90 for 300 rows of u8; 0.63 at 0 */
    GAPPED_LINE_BYTES = 160, /* 0.50 for 49 rows of u8; 0.23 at 0 */

    /* Groups go down a band of tiles before they go across; a lower one with few tiles across. */
    BAND = 512, /* 0.93 for odd f32; 0.87 at 64 */
    FEW_ACROSS = 32,
    NARROW_BAND = 64, /* 0.82 for 618 columns of u8; 0.78 at 256 */
};

typedef struct tiling {
    const ferry_matrices *request;
    const ferry_model *model; /* NULL if it is not worth consulting */
    size_t unit;
    size_t tile_bytes;
    uintptr_t dst_address;
    size_t dst_steps;            /* its pitch and strides, or-ed together */
    size_t src_skews, dst_skews; /* every address, pitch and stride of a side, or-ed together */
    int shape;
    transpose_params p;
} tiling;

/* The fewest elements that make a multiple of `bytes`, a power of two. */
static size_t elems_per(size_t bytes, size_t elem_bytes)
{
    return bytes / ferry_low_bit(bytes | elem_bytes);
}

/* Rows with little between them are staged as one range, gaps and all. */
static bool rows_are_dense(const ferry_matrices *request)
{
    return request->src_pitch - request->cols * request->elem_bytes <= 2 * CHUNK;
}

static void lay_out_rows(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    transpose_params *p = &plan->p;
    size_t row_bytes = p->tile_cols * request->elem_bytes;
    if (plan->shape == TRANSPOSE_MATRICES ||
        (p->tile_cols == request->cols && rows_are_dense(request))) {
        p->local_pitch = (uint32_t)request->src_pitch;
        return;
    }
    bool is_aligned =
        (plan->src_skews | (p->tile_cols < request->cols ? row_bytes : 0)) % CHUNK == 0;
    size_t reach = row_bytes + (is_aligned ? 0 : CHUNK - 1);
    p->row_chunks = (uint32_t)ferry_div_up(reach, CHUNK);
    p->local_pitch = (uint32_t)(reach + (request->src_pitch - reach) % CHUNK);
}

/* Neighbouring items read the tile a chunk's worth of rows apart. Padding makes that distance an
 * odd number of chunks, which spreads eight of them over all the banks. Where rows are staged apart
 * the tile is larger already, and two items to a bank cost less than the densest padding would. */
static uint32_t usual_pad_shift(const tiling *plan)
{
    size_t distance = elems_per(CHUNK, plan->request->elem_bytes) * plan->p.local_pitch;
    size_t chunks = ferry_low_bit(distance) / CHUNK, sharing = plan->p.row_chunks ? 2 : 1;
    return chunks <= sharing ? NO_PADDING : ferry_log2(ferry_max(chunks, 8 * sharing) * CHUNK);
}

/* Where, before padding, an item finds the unit that is `byte` bytes into its first chunk. */
static size_t unit_offset(const tiling *plan, size_t rank, size_t byte)
{
    const transpose_params *p = &plan->p;
    size_t elem = p->elem_bytes, at = rank * CHUNK + byte, row, col;
    if (plan->shape == TRANSPOSE_RUNS) {
        size_t lanes = (size_t)1 << p->lane_bits;
        col = rank / lanes % p->tile_cols;
        size_t shift = (plan->dst_address + col * p->dst_pitch) & p->sector_mask;
        at = p->extra_rows * elem - shift +
             (rank / lanes / p->tile_cols * lanes + rank % lanes) * CHUNK + byte;
        row = at / elem;
    } else {
        col = at / elem / p->rows;
        row = at / elem % p->rows;
    }
    return col / p->cols * p->src_stride + row * p->local_pitch + col % p->cols * elem + at % elem;
}

/* That fails for some distances with a large odd factor, so the model tries the other choices. */
static uint32_t pad_shift(const tiling *plan)
{
    if (!plan->model)
        return usual_pad_shift(plan);
    size_t lanes = plan->model->lanes;
    ferry_samples samples = {.unit = plan->unit};
    for (size_t sample = 0; sample < PADDING_SAMPLES; sample++)
        for (size_t lane = 0; lane < lanes; lane++)
            samples.offsets[sample][lane] =
                unit_offset(plan, sample * 3 * lanes + lane,
                            ferry_round_down(sample * CHUNK / PADDING_SAMPLES, plan->unit));
    return ferry_best_padding(plan->model, &samples, usual_pad_shift(plan));
}

static size_t staged_bytes(const tiling *plan)
{
    const transpose_params *p = &plan->p;
    size_t rows = ferry_min(p->tile_rows + p->extra_rows, p->rows);
    size_t bytes = (p->tile_matrices - 1) * p->src_stride + (rows - 1) * p->local_pitch +
                   (size_t)p->tile_cols * p->elem_bytes + 2 * CHUNK;
    return ferry_padded(bytes, p->pad_shift);
}

static size_t local_bytes(const tiling *plan)
{
    const transpose_params *p = &plan->p;
    size_t output_bytes = (size_t)p->tile_matrices * p->tile_cols * p->tile_rows * p->elem_bytes;
    return p->output_offset ? p->output_offset + output_bytes : staged_bytes(plan);
}

static bool has_gaps(const ferry_matrices *request)
{
    return request->dst_pitch != request->rows * request->elem_bytes;
}

/* Other sizes shrink with the usual one. */
static size_t shrunk(const tiling *plan, size_t tile_bytes)
{
    return plan->tile_bytes * tile_bytes / TILE_BYTES;
}

static bool plan_matrices(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    size_t bytes = request->rows * request->cols * request->elem_bytes;
    if (request->count == 1 ||
        (has_gaps(request) && request->dst_stride != request->cols * request->dst_pitch) ||
        request->src_stride < bytes || request->src_stride > ferry_min(plan->tile_bytes, 4 * bytes))
        return false;
    plan->shape = TRANSPOSE_MATRICES;
    plan->p.tile_matrices = (uint32_t)(plan->tile_bytes / request->src_stride);
    plan->p.tile_rows = (uint32_t)request->rows;
    plan->p.tile_cols = (uint32_t)request->cols;
    lay_out_rows(plan);
    return true;
}

static bool plan_lines(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    size_t line_bytes = request->rows * request->elem_bytes,
           step = elems_per(2 * CHUNK, request->elem_bytes);
    size_t tile_bytes =
        request->rows > FEW_ROWS ? shrunk(plan, LARGE_TILE_BYTES) : plan->tile_bytes;
    bool is_short = has_gaps(request) ? line_bytes <= GAPPED_LINE_BYTES
                                      : request->rows <= FEW_ROWS || line_bytes <= SHORT_LINE_BYTES;
    if (!is_short || line_bytes * step > tile_bytes)
        return false;
    plan->shape = TRANSPOSE_LINES;
    plan->p.tile_rows = (uint32_t)request->rows;
    plan->p.tile_cols = (uint32_t)ferry_min(
        ferry_even_piece(request->cols, tile_bytes / line_bytes, step), request->cols);
    lay_out_rows(plan);
    return true;
}

static bool has_whole_words(const tiling *plan)
{
    return plan->unit == plan->request->elem_bytes && plan->unit >= sizeof(uint32_t);
}

static void plan_runs(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    transpose_params *p = &plan->p;
    size_t elem = request->elem_bytes, sector = FERRY_SECTOR_BYTES;
    /* The furthest that a line's start is past a sector's. */
    size_t pitches = plan->dst_steps | sector;
    size_t shift = sector - ferry_low_bit(pitches) + plan->dst_address % ferry_low_bit(pitches);
    plan->shape = TRANSPOSE_RUNS;
    bool is_large = elem < 4 || (shift > 0 && has_whole_words(plan));
    size_t tile_bytes = shrunk(plan, is_large                          ? LARGE_TILE_BYTES
                                     : shift > 0 || elem != plan->unit ? SKEWED_TILE_BYTES
                                                                       : TILE_BYTES);
    p->sector_mask = (uint32_t)sector - 1;
    p->extra_rows = (uint32_t)ferry_div_up(shift, elem);
    p->has_ends = (plan->dst_skews | request->rows * elem) % CHUNK != 0;

    size_t reach = request->rows + p->extra_rows, row_step = elems_per(sector, elem);
    size_t least_rows = ferry_min(ferry_round_up(ferry_div_up(RUN_BYTES, elem), row_step), reach);
    size_t most_cols = ferry_max(tile_bytes / (least_rows * elem), 1);
    size_t col_step = plan->tile_bytes > LEAST_TILE_BYTES ? elems_per(2 * CHUNK, elem) : 1;
    size_t cols = reach > least_rows ? ferry_min(ROW_BYTES / elem, most_cols) : most_cols;
    p->tile_cols = (uint32_t)(request->cols <= ferry_min(cols + cols / 2, most_cols)
                                  ? request->cols
                                  : ferry_even_piece(request->cols, cols, col_step));
    lay_out_rows(plan);

    /* What alignment or a small gap adds to a row is not counted, up to half of the row. */
    size_t row_bytes =
        ferry_max(p->tile_cols * elem, p->local_pitch - ferry_min(p->local_pitch / 2, 2 * CHUNK));
    size_t rows = ferry_max(tile_bytes / row_bytes, least_rows),
           wide_step = elems_per(8 * CHUNK, elem);
    p->tile_rows = (uint32_t)ferry_even_piece(
        reach, rows, rows >= wide_step && reach > 4 * rows ? wide_step : row_step);
    /* Many lanes leave some idle unless they divide a run evenly. */
    size_t chunks = p->tile_rows * elem / CHUNK;
    size_t lanes = has_whole_words(plan) ? ferry_low_bit(chunks | WORD_RUN_LANES) : 1;
    p->lane_bits = (uint32_t)ferry_log2(ferry_max(lanes, ferry_min(chunks, RUN_LANES)));
}

/* A tile of whole lines or matrices writes them as pieces, if dst has gaps between them. */
static void plan_gaps(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    transpose_params *p = &plan->p;
    bool by_matrices = plan->shape == TRANSPOSE_MATRICES && !has_gaps(request);
    size_t bytes = request->rows * request->elem_bytes * (by_matrices ? request->cols : 1);
    p->piece_pitch = by_matrices ? request->dst_stride : request->dst_pitch;
    if (p->piece_pitch == bytes)
        return;
    p->has_part_sectors = (plan->dst_skews | bytes) % FERRY_SECTOR_BYTES != 0;
    if (plan->shape != TRANSPOSE_RUNS) {
        p->by_matrices = by_matrices;
        p->output_offset = (uint32_t)ferry_round_up(staged_bytes(plan), CHUNK);
    }
}

static uint32_t part_of(size_t size)
{
    return (uint32_t)((1 << 16) / ferry_min(size, CHUNK) + 1);
}

static void make_plan(tiling *plan)
{
    const ferry_matrices *request = plan->request;
    transpose_params *p = &plan->p;
    *p = (transpose_params){
        .rows = request->rows,
        .cols = request->cols,
        .count = request->count,
        .src_pitch = request->src_pitch,
        .dst_pitch = request->dst_pitch,
        .src_stride = request->src_stride,
        .dst_stride = request->dst_stride,
        .src_extent = request->layout->src_extent,
        .src_origin = request->layout->src_origin,
        .elem_bytes = (uint32_t)request->elem_bytes,
        .tile_matrices = 1,
    };
    if (!plan_matrices(plan) && !plan_lines(plan))
        plan_runs(plan);
    p->pad_shift = pad_shift(plan);
    plan_gaps(plan);
    p->by_elem = ferry_divisor_magic(request->elem_bytes);
    p->by_tile_cols = ferry_divisor_magic(p->tile_cols);
    p->by_rows = ferry_divisor_magic(request->rows);
    p->by_cols = ferry_divisor_magic(request->cols);
    p->byte_part = part_of(request->elem_bytes);
    p->row_part = part_of(request->rows);
    p->col_part = part_of(request->cols);
}

static tiling begin_plan(const ferry_matrices *request)
{
    const ferry_layout *layout = request->layout;
    tiling plan = {
        .request = request,
        .tile_bytes = TILE_BYTES,
        .dst_address = (uintptr_t)layout->dst.address + layout->dst_origin,
        .dst_steps = request->dst_pitch | request->dst_stride,
        .src_skews = ((uintptr_t)layout->src.address + layout->src_origin) | request->src_pitch |
                     request->src_stride,
    };
    for (size_t k = 0; k < request->outer_dims; k++) {
        plan.dst_steps |= (size_t)request->outer[k].dst_step;
        plan.src_skews |= (size_t)request->outer[k].src_step;
    }
    plan.dst_skews = plan.dst_address | plan.dst_steps;
    plan.unit = ferry_low_bit(plan.src_skews | plan.dst_skews | request->elem_bytes);
    return plan;
}

ferry_status ferry_permute_matrices(ferry_queue *queue, const ferry_matrices *request)
{
    static const char *const shapes[] = {"TRANSPOSE_RUNS", "TRANSPOSE_LINES", "TRANSPOSE_MATRICES"};
    const ferry_layout *layout = request->layout;
    tiling plan = begin_plan(request);
    /* Only narrow units are read often enough for the banks to set the pace. */
    ferry_model model;
    if (plan.unit < sizeof(uint32_t) &&
        ferry_worth_modelling(queue->device, layout->src_extent, &model))
        plan.model = &model;
    size_t room = queue->device->info->local_bytes - 2 * FERRY_LOCAL_ALIGN;
    for (make_plan(&plan); local_bytes(&plan) > room && plan.tile_bytes > LEAST_TILE_BYTES;
         make_plan(&plan))
        plan.tile_bytes = plan.tile_bytes * 3 / 4;

    transpose_params *p = &plan.p;
    size_t down = ferry_div_up(request->rows + p->extra_rows, p->tile_rows),
           across = ferry_div_up(request->cols, p->tile_cols);
    p->tiles_down = (uint32_t)down;
    p->tiles_across = (uint32_t)across;
    size_t band = across < FEW_ACROSS ? NARROW_BAND : BAND;
    p->band = (uint32_t)ferry_even_piece(down, band, 1);
    size_t batches = ferry_div_up(request->count, p->tile_matrices);
    p->batches = request->outer_dims ? (uint32_t)batches : 0;
    for (size_t k = 0; k < request->outer_dims; k++) {
        p->outer[k] = request->outer[k];
        batches *= p->outer[k].count;
    }

    ferry_pass pass = {
        .groups = down * across * batches,
        .ranges = {ferry_range_at(layout->dst, layout->dst_origin), layout->src},
        .range_count = 2,
        FERRY_PARAMS(*p),
        .local_bytes = local_bytes(&plan),
    };
    FERRY_TRY(
        ferry_variant_get(queue->device, "permute/matrices",
                          FERRY_SETTINGS({"UNIT", .number = plan.unit},
                                         {"WHOLE", .number = plan.unit == request->elem_bytes},
                                         {"SHAPE", .text = shapes[plan.shape]}),
                          &pass.kernel));
    size_t items = p->extra_rows > 0 && has_whole_words(&plan) ? SKEWED_ITEMS
                   : plan.shape == TRANSPOSE_MATRICES || plan.unit < request->elem_bytes ? FEW_ITEMS
                                                                                         : ITEMS;
    /* A small matrix of a batch is a small tile, with no work for so many. */
    items = ferry_min(
        items, ferry_round_up(pass.local_bytes / (2 * CHUNK) + 1, queue->device->info->lanes));
    pass.items = ferry_fitting_items(pass.kernel, items);
    return ferry_pass_run(queue, &pass);
}
