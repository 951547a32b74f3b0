#include "gpu.h"

#include "kernels/transpose.h"

enum { NO_PADDING = 31, SAMPLES = 3, LEAST_TILE_BYTES = 1024 };

typedef struct tiling {
    const ferry_transpose_job *job;
    const ferry_transpose_tuning *tuning;
    const ferry_model *model; /* NULL if it is not worth consulting */
    size_t unit;
    size_t tile_bytes;
    size_t src_skews, dst_skews; /* every address, pitch and stride of a side, or-ed together */
    int shape;
    transpose_params p;
} tiling;

static size_t low_bit(size_t n)
{
    return n & -n;
}

/* The fewest elements that make a multiple of `bytes`, a power of two. */
static size_t elems_per(size_t bytes, size_t elem_bytes)
{
    return bytes / low_bit(bytes | elem_bytes);
}

static uint32_t divisor_magic(size_t divisor)
{
    return (uint32_t)(INT32_MAX / divisor + 1);
}

/* Rows with little between them are staged as one range, gaps and all. */
static bool rows_are_dense(const ferry_transpose_job *job)
{
    return job->src_pitch - job->cols * job->elem_bytes <= 2 * CHUNK;
}

static void lay_out_rows(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    transpose_params *p = &plan->p;
    size_t row_bytes = p->tile_cols * job->elem_bytes;
    if (plan->shape == TRANSPOSE_MATRICES || (p->tile_cols == job->cols && rows_are_dense(job))) {
        p->local_pitch = (uint32_t)job->src_pitch;
        return;
    }
    bool is_aligned = (plan->src_skews | (p->tile_cols < job->cols ? row_bytes : 0)) % CHUNK == 0;
    size_t reach = row_bytes + (is_aligned ? 0 : CHUNK - 1);
    p->row_chunks = (uint32_t)ferry_div_up(reach, CHUNK);
    p->local_pitch = (uint32_t)(reach + (job->src_pitch - reach) % CHUNK);
}

/* Neighbouring items read the tile a chunk's worth of rows apart. Padding makes that distance an
 * odd number of chunks, which spreads eight of them over all the banks. Where rows are staged apart
 * the tile is larger already, and two items to a bank cost less than the densest padding would. */
static uint32_t usual_pad_shift(const tiling *plan)
{
    size_t distance = elems_per(CHUNK, plan->job->elem_bytes) * plan->p.local_pitch;
    size_t chunks = low_bit(distance) / CHUNK, sharing = plan->p.row_chunks ? 2 : 1;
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
        size_t shift = ((uintptr_t)plan->job->dst.address + col * p->dst_pitch) & p->sector_mask;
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
    static const uint32_t others[] = {NO_PADDING, 12, 11, 10, 9, 8, 7};
    const ferry_model *model = plan->model;
    uint32_t best = usual_pad_shift(plan);
    if (!model)
        return best;
    size_t offsets[SAMPLES][FERRY_MAX_LANES], least_passes = 0;
    for (size_t sample = 0; sample < SAMPLES; sample++)
        for (size_t lane = 0; lane < model->lanes; lane++)
            offsets[sample][lane] =
                unit_offset(plan, sample * 3 * model->lanes + lane,
                            ferry_round_down(sample * CHUNK / SAMPLES, plan->unit));
    for (size_t i = 0; i <= FERRY_COUNT(others); i++) {
        uint32_t shift = i ? others[i - 1] : best;
        ferry_access_desc access = {.elem_bytes = plan->unit};
        size_t passes = 0;
        for (size_t sample = 0; sample < SAMPLES; sample++) {
            for (size_t lane = 0; lane < model->lanes; lane++)
                access.offsets[lane] =
                    offsets[sample][lane] + (offsets[sample][lane] >> shift) * CHUNK;
            passes += ferry_banks_serve(model, &access).passes;
        }
        /* Only a clear gain is worth another layout. */
        if (i == 0 || 4 * passes <= 3 * least_passes) {
            least_passes = passes;
            best = shift;
        }
    }
    return best;
}

static size_t staged_bytes(const tiling *plan)
{
    const transpose_params *p = &plan->p;
    size_t rows = ferry_min(p->tile_rows + p->extra_rows, p->rows);
    size_t bytes = (p->tile_matrices - 1) * p->src_stride + (rows - 1) * p->local_pitch +
                   (size_t)p->tile_cols * p->elem_bytes + 2 * CHUNK;
    return bytes + (bytes >> p->pad_shift) * CHUNK;
}

static size_t local_bytes(const tiling *plan)
{
    const transpose_params *p = &plan->p;
    size_t output_bytes = (size_t)p->tile_matrices * p->tile_cols * p->tile_rows * p->elem_bytes;
    return p->output_offset ? p->output_offset + output_bytes : staged_bytes(plan);
}

static bool has_gaps(const ferry_transpose_job *job)
{
    return job->dst_pitch != job->rows * job->elem_bytes;
}

/* It shrinks with the usual size. */
static size_t large_tile_bytes(const tiling *plan)
{
    return plan->tile_bytes * plan->tuning->large_tile_bytes / plan->tuning->tile_bytes;
}

static bool plan_matrices(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    size_t bytes = job->rows * job->cols * job->elem_bytes;
    if (job->count == 1 || (has_gaps(job) && job->dst_stride != job->cols * job->dst_pitch) ||
        job->src_stride > ferry_min(plan->tile_bytes, 4 * bytes))
        return false;
    plan->shape = TRANSPOSE_MATRICES;
    plan->p.tile_matrices = (uint32_t)(plan->tile_bytes / job->src_stride);
    plan->p.tile_rows = (uint32_t)job->rows;
    plan->p.tile_cols = (uint32_t)job->cols;
    lay_out_rows(plan);
    return true;
}

static bool plan_lines(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    size_t line_bytes = job->rows * job->elem_bytes, step = elems_per(2 * CHUNK, job->elem_bytes);
    size_t tile_bytes =
        job->rows > plan->tuning->few_rows ? large_tile_bytes(plan) : plan->tile_bytes;
    bool is_short = has_gaps(job) ? line_bytes <= plan->tuning->gapped_line_bytes
                                  : job->rows <= plan->tuning->few_rows ||
                                        line_bytes <= plan->tuning->short_line_bytes;
    if (!is_short || line_bytes * step > tile_bytes)
        return false;
    plan->shape = TRANSPOSE_LINES;
    plan->p.tile_rows = (uint32_t)job->rows;
    plan->p.tile_cols =
        (uint32_t)ferry_min(ferry_even_piece(job->cols, tile_bytes / line_bytes, step), job->cols);
    lay_out_rows(plan);
    return true;
}

static void plan_runs(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    const ferry_transpose_tuning *tuning = plan->tuning;
    transpose_params *p = &plan->p;
    size_t elem = job->elem_bytes, sector = ferry_gpu_tuning.sector_bytes;
    /* The furthest that a line's start is past a sector's. */
    size_t pitches = job->dst_pitch | job->dst_stride | sector;
    size_t shift = sector - low_bit(pitches) + (uintptr_t)job->dst.address % low_bit(pitches);
    plan->shape = TRANSPOSE_RUNS;
    size_t tile_bytes = elem < 4 ? large_tile_bytes(plan) : plan->tile_bytes;
    p->sector_mask = (uint32_t)sector - 1;
    p->extra_rows = (uint32_t)ferry_div_up(shift, elem);
    p->has_ends = (plan->dst_skews | job->rows * elem) % CHUNK != 0;

    size_t reach = job->rows + p->extra_rows, row_step = elems_per(sector, elem);
    size_t least_rows =
        ferry_min(ferry_round_up(ferry_div_up(tuning->run_bytes, elem), row_step), reach);
    size_t most_cols = ferry_max(tile_bytes / (least_rows * elem), 1);
    size_t col_step = plan->tile_bytes > LEAST_TILE_BYTES ? elems_per(2 * CHUNK, elem) : 1;
    size_t cols = reach > least_rows ? ferry_min(tuning->row_bytes / elem, most_cols) : most_cols;
    p->tile_cols = (uint32_t)(job->cols <= ferry_min(cols + cols / 2, most_cols)
                                  ? job->cols
                                  : ferry_even_piece(job->cols, cols, col_step));
    lay_out_rows(plan);

    /* What alignment or a small gap adds to a row is not counted, up to half of the row. */
    size_t row_bytes =
        ferry_max(p->tile_cols * elem, p->local_pitch - ferry_min(p->local_pitch / 2, 2 * CHUNK));
    size_t rows = ferry_max(tile_bytes / row_bytes, least_rows),
           wide_step = elems_per(8 * CHUNK, elem);
    p->tile_rows = (uint32_t)ferry_even_piece(
        reach, rows, rows >= wide_step && reach > 4 * rows ? wide_step : row_step);
    p->lane_bits = (uint32_t)ferry_log2(ferry_min(p->tile_rows * elem / CHUNK, tuning->run_lanes));
}

/* A tile of whole lines or matrices writes them as pieces, if dst has gaps between them. */
static void plan_gaps(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    transpose_params *p = &plan->p;
    bool by_matrices = plan->shape == TRANSPOSE_MATRICES && !has_gaps(job);
    size_t bytes = job->rows * job->elem_bytes * (by_matrices ? job->cols : 1);
    p->piece_pitch = by_matrices ? job->dst_stride : job->dst_pitch;
    if (p->piece_pitch == bytes)
        return;
    p->has_part_sectors = (plan->dst_skews | bytes) % ferry_gpu_tuning.sector_bytes != 0;
    if (plan->shape != TRANSPOSE_RUNS) {
        p->by_matrices = by_matrices;
        p->output_offset = (uint32_t)ferry_round_up(staged_bytes(plan), CHUNK);
    }
}

static void make_plan(tiling *plan)
{
    const ferry_transpose_job *job = plan->job;
    transpose_params *p = &plan->p;
    *p = (transpose_params){
        .rows = job->rows,
        .cols = job->cols,
        .count = job->count,
        .src_pitch = job->src_pitch,
        .dst_pitch = job->dst_pitch,
        .src_stride = job->src_stride,
        .dst_stride = job->dst_stride,
        .src_extent = job->src_extent,
        .elem_bytes = (uint32_t)job->elem_bytes,
        .tile_matrices = 1,
    };
    if (!plan_matrices(plan) && !plan_lines(plan))
        plan_runs(plan);
    p->pad_shift = pad_shift(plan);
    plan_gaps(plan);
    p->by_elem = divisor_magic(job->elem_bytes);
    p->by_tile_cols = divisor_magic(p->tile_cols);
    p->by_rows = divisor_magic(job->rows);
    p->by_cols = divisor_magic(job->cols);
}

ferry_status ferry_gpu_transpose(ferry_queue *queue, const ferry_transpose_job *job)
{
    tiling plan = {
        .job = job,
        .tuning = &ferry_gpu_tuning.transpose,
        .tile_bytes = ferry_gpu_tuning.transpose.tile_bytes,
        .src_skews = (uintptr_t)job->src.address | job->src_pitch | job->src_stride,
        .dst_skews = (uintptr_t)job->dst.address | job->dst_pitch | job->dst_stride,
    };
    plan.unit = low_bit(plan.src_skews | plan.dst_skews | job->elem_bytes);
    /* Only narrow units are read often enough for the banks to set the pace. */
    ferry_model model;
    if (plan.unit < sizeof(uint32_t) &&
        ferry_worth_modelling(queue->device, job->src_extent, &model))
        plan.model = &model;
    size_t room = queue->device->info->local_bytes - 2 * FERRY_LOCAL_ALIGN;
    for (make_plan(&plan); local_bytes(&plan) > room && plan.tile_bytes > LEAST_TILE_BYTES;
         make_plan(&plan))
        plan.tile_bytes = plan.tile_bytes * 3 / 4;

    transpose_params *p = &plan.p;
    size_t down = ferry_div_up(job->rows + p->extra_rows, p->tile_rows),
           across = ferry_div_up(job->cols, p->tile_cols);
    p->tiles_down = (uint32_t)down;
    p->tiles_across = (uint32_t)across;
    size_t band = across < plan.tuning->few_across ? plan.tuning->narrow_band : plan.tuning->band;
    p->band = (uint32_t)ferry_even_piece(down, band, 1);

    ferry_builtin_launch launch = {
        .groups = down * across * ferry_div_up(job->count, p->tile_matrices),
        .ranges = {job->dst, job->src},
        .range_count = 2,
        .params = p,
        .params_bytes = sizeof *p,
        .local_bytes = local_bytes(&plan),
    };
    FERRY_TRY(ferry_builtin_get(queue->device, &launch.kernel,
                                "transpose UNIT=%zu WHOLE=%d SHAPE=%d", plan.unit,
                                plan.unit == job->elem_bytes, plan.shape));
    bool has_whole_runs = plan.shape == TRANSPOSE_RUNS && plan.unit == job->elem_bytes;
    size_t items = has_whole_runs ? plan.tuning->run_items : plan.tuning->items;
    /* A small matrix of a batch is a small tile, with no work for so many. */
    items = ferry_min(items, ferry_round_up(launch.local_bytes / (2 * CHUNK) + 1, 32));
    launch.items = ferry_builtin_items(launch.kernel, items);
    return ferry_builtin_run(queue, &launch);
}
