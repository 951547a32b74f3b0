#ifdef FERRY_DEVICE_CODE
#include "reference.h"

/* The first adds a row of the window to `sum`, and the second gives the whole window's. */
#define DEFINE_WEIGHTED_SUM(real)                                                                  \
    FERRY_FUNC real row_sum_##real(const bench_job *job, FERRY_GLOBAL const uint8_t *src,          \
                                   FERRY_GLOBAL const real *weights, int64_t z, int64_t y,         \
                                   int64_t x, real sum)                                            \
    {                                                                                              \
        int64_t channels = job->channels, pixel = x / channels;                                    \
        z = bench_border(z, job->batch, job->border);                                              \
        y = bench_border(y, job->rows, job->border);                                               \
        src += job->src_offset + (z * job->rows + y) * job->src_pitch;                             \
        for (int64_t i = pixel - job->radius; (z | y) >= 0 && i <= pixel + (int64_t)job->radius;   \
             i++, weights++) {                                                                     \
            int64_t col = bench_border(i, job->cols, job->border);                                 \
            FERRY_GLOBAL const uint8_t *at = src + (x + (col - pixel) * channels) * job->src_elem; \
            if (col >= 0)                                                                          \
                sum = fma(*weights,                                                                \
                          job->src_elem == 8 ? AT(const real, at) : (real)pixel_at(job, at), sum); \
        }                                                                                          \
        return sum;                                                                                \
    }                                                                                              \
    FERRY_FUNC real sum_##real(const bench_job *job, FERRY_GLOBAL const uint8_t *src,              \
                               FERRY_GLOBAL const uint8_t *aux, int64_t z, int64_t y, int64_t x)   \
    {                                                                                              \
        FERRY_GLOBAL const real *weights = (FERRY_GLOBAL const real *)aux;                         \
        int64_t deep = 2 * job->depth + 1, side = 2 * job->radius + 1;                             \
        bool is_separable = job->window == BENCH_SEPARABLE;                                        \
        real sum = 0;                                                                              \
        for (int64_t k = 0; k < deep; k++) {                                                       \
            real plane = 0;                                                                        \
            for (int64_t j = 0; j < side; j++) {                                                   \
                real row = row_sum_##real(                                                         \
                    job, src, weights + (is_separable ? deep + side : (k * side + j) * side),      \
                    z + k - job->depth, y + j - job->radius, x, is_separable ? 0 : sum);           \
                if (is_separable)                                                                  \
                    plane = fma(weights[deep + j], row, plane);                                    \
                else                                                                               \
                    sum = row;                                                                     \
            }                                                                                      \
            sum = is_separable ? fma(weights[k], plane, sum) : sum;                                \
        }                                                                                          \
        return sum;                                                                                \
    }

FERRY_FUNC float pixel_at(const bench_job *job, FERRY_GLOBAL const uint8_t *at)
{
    uint32_t bits = (uint32_t)load_bits(at, job->src_elem);
    if (job->kind != BENCH_FLOAT)
        return job->kind == BENCH_UNSIGNED ? (float)bits
               : job->src_elem == 1        ? (float)(int8_t)bits
                                           : (float)(int16_t)bits;
    if (job->src_elem == 4)
        return ferry_bits_f32(bits);
    return job->is_bf16 ? ferry_unpack_bf16(bits).x : ferry_unpack_f16(bits).x;
}

DEFINE_WEIGHTED_SUM(float)
#ifdef FERRY_HAS_F64
DEFINE_WEIGHTED_SUM(double)
#endif

/* The weights are positive and add up to less than 1, so no integer saturates. */
FERRY_FUNC int is_pixel_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got,
                              FERRY_GLOBAL const uint8_t *src, FERRY_GLOBAL const uint8_t *aux,
                              int64_t z, int64_t y, int64_t x)
{
#ifdef FERRY_HAS_F64
    if (job->src_elem == 8)
        return fabs(sum_double(job, src, aux, z, y, x) - AT(const double, got)) <=
               job->loose * 1e-13;
#endif
    float sum = sum_float(job, src, aux, z, y, x), slack = (float)job->loose;
    if (job->dst_elem == 4)
        return fabsf(sum - AT(const float, got)) <= slack * 1e-5f;
    if (job->kind != BENCH_FLOAT)
        return fabsf(rintf(sum) - pixel_at(job, got)) <= slack;
    return AT(const uint16_t, got) == half_bits(job, sum);
}

KERNEL(check)
{
    /* A separable window is summed cell by cell here, so a large one is checked on a sample. */
    uint64_t cells = (2 * job.depth + 1) * (2 * job.radius + 1) * (2 * job.radius + 1);
    uint32_t bad = 0, one_in = job.window == BENCH_SEPARABLE ? (uint32_t)cells / 128 + 1 : 1;
    EACH_INDEX (i) {
        if ((uint32_t)bench_hash(i / 64) % one_in != 0)
            continue;
        uint64_t row = i / (job.cols * job.channels), x = i % (job.cols * job.channels);
        uint64_t to = job.dst_offset + row * job.dst_pitch + x * job.dst_elem;
        bad += !is_pixel_right(&job, dst + to, src, aux, row / job.rows, row % job.rows, x);
    }
    report(wrong, bad);
}

#else
#include <math.h>

#include "../algorithm.h"
#include "correlate.c.h"

enum { MOST_WEIGHTS = 3 * (2 * FERRY_MAX_SEPARABLE_RADIUS + 1) };

static void add_table(bench_cases *cases, size_t size)
{
    size_t side = bench_square_side(size / 4),
           edge = 16 * (size_t)round(cbrt((double)size / 4) / 16.1 + 0.2);
#define VOLUME(title, share, cells)                                                              \
    ROW(title, share, .type = FERRY_F32, .batch = edge, .rows = edge, .cols = edge, .radius = 1, \
        .depth = 1, .window = (cells), .border = FERRY_BORDER_CLAMP)
#define SEPARABLE(title, share, reach)                                                  \
    ROW(title, share, .type = FERRY_F32, .rows = side, .cols = side, .radius = (reach), \
        .window = BENCH_SEPARABLE, .border = FERRY_BORDER_REFLECT)
    VOLUME("correlate f32, 3D, 7 points", 0.88, BENCH_STAR);
    VOLUME("correlate f32, 3D, 27 points", 0.80, BENCH_DENSE);
    SEPARABLE("correlate f32, separable, radius 4", 0.88, 4);
    SEPARABLE("correlate f32, separable, radius 8", 0.80, 8);
    SEPARABLE("correlate f32, separable, radius 16", 0.55, 16);
    ROW("correlate RGB u8, 3 x 3", 0.70, .type = FERRY_U8, .rows = side, .cols = side,
        .channels = 3, .radius = 1, .border = FERRY_BORDER_REFLECT);
#undef VOLUME
#undef SEPARABLE
}

static bench_case plain(size_t bytes)
{
    size_t side = bench_square_side(bytes / 4);
    return (bench_case){
        .type = FERRY_F32, .rows = side, .cols = side, .radius = 4, .window = BENCH_SEPARABLE};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    static const size_t types[] = {FERRY_U8,   FERRY_U8,  FERRY_U16, FERRY_I16, FERRY_F16,
                                   FERRY_BF16, FERRY_F32, FERRY_F32, FERRY_F64};
    size_t elements = bench_use_type(dice, c, PICK(dice, types), bytes);
    size_t elem = ferry_type_bytes((ferry_type)c->type);
    c->dst_type = elem < 4 && bench_one_in(dice, 5) ? FERRY_F32 : 0;
    c->channels = bench_one_in(dice, 2) ? 1 : 1 + bench_below(dice, FERRY_MAX_CHANNELS);
    c->window = bench_below(dice, BENCH_SEPARABLE + 1);
    c->border = bench_below(dice, FERRY_BORDER_MIRROR + 1);
    bool is_volume = bench_one_in(dice, 3), is_separable = c->window == BENCH_SEPARABLE;
    c->radius = bench_log_uniform(dice, 1, is_separable ? is_volume ? 8 : 32 : is_volume ? 2 : 5);
    c->depth = is_volume ? c->radius : 0;
    c->batch = is_volume || bench_one_in(dice, 2) ? bench_log_uniform(dice, 16, 2048) : 1;
    size_t pixels = bench_divide_up(elements, c->batch * c->channels),
           side = bench_square_side(pixels);
    c->cols = bench_log_uniform(dice, side / 4 + 1, 4 * side);
    c->cols = bench_one_in(dice, 2) ? bench_round_up(c->cols, 16) : c->cols;
    c->rows = bench_divide_up(pixels, c->cols);
    c->src_offset = c->cols % 16 ? c->src_offset : 0;
    c->src_pitch = c->cols % 16 ? bench_pick_pitch(dice, c->cols * c->channels * elem, elem) : 0;
    c->target = 0.65;
}

static bool is_on_axis(const bench_case *c, size_t index)
{
    size_t side = bench_case_side(c);
    return (index % side != c->radius) + (index / side % side != c->radius) +
               (index / side / side != c->depth) <=
           1;
}

static size_t count_weights(const bench_case *c)
{
    size_t side = bench_case_side(c), deep = 2 * c->depth + 1;
    return c->window == BENCH_SEPARABLE ? deep + 2 * side : deep * side * side;
}

bool bench_lay_out_window(const bench_case *c, bench_job *job, bench_text *why)
{
    size_t limit = c->window == BENCH_SEPARABLE ? FERRY_MAX_SEPARABLE_RADIUS
                   : c->depth                   ? FERRY_MAX_RADIUS_3D
                                                : FERRY_MAX_RADIUS;
    if (c->radius > limit || c->depth > limit)
        return bench_say(why, "the limit is radius=%zu", limit);
    if (c->channels > FERRY_MAX_CHANNELS)
        return bench_say(why, "the limit is channels=%d", FERRY_MAX_CHANNELS);
    if (c->dst_type && (c->dst_type != FERRY_F32 || c->type == FERRY_F64))
        return bench_say(why, "dst_type can only be f32, from a smaller type");
    job->channels = c->channels ? c->channels : 1;
    job->batch = c->batch ? c->batch : 1;
    bench_case flat = *c;
    flat.cols *= job->channels;
    job->aux_bytes = count_weights(c) * (c->type == FERRY_F64 ? sizeof(double) : sizeof(float));
    bool fits = bench_lay_out_matrices(&flat, flat.rows, flat.cols, job, why);
    size_t taps = c->window == BENCH_STAR ? 4 * c->radius + 2 * c->depth + 1 : count_weights(c);
    job->multiply_adds = job->count * (taps - (c->window == BENCH_SEPARABLE && c->depth == 0));
    return fits;
}

/* They read the same backwards, since NPP convolves where Ferry correlates. */
static double weight_at(const bench_case *c, size_t index)
{
    size_t count = count_weights(c), deep = 2 * c->depth + 1;
    if (c->window == BENCH_STAR && !is_on_axis(c, index))
        return 0;
    if (c->window == BENCH_SEPARABLE && index == 0 && deep == 1)
        return 1;
    uint64_t bits = bench_hash(index < count / 2 ? index : count - 1 - index);
    if (c->window == BENCH_SEPARABLE)
        count = index < deep ? deep : bench_case_side(c);
    return (double)(500 + bits % 499) / 1000 / (double)count;
}

void bench_make_weights(const bench_case *c, void *weights)
{
    for (size_t i = 0; i < count_weights(c); i++)
        if (c->type == FERRY_F64)
            ((double *)weights)[i] = weight_at(c, i);
        else
            ((float *)weights)[i] = (float)weight_at(c, i);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    double weights[MOST_WEIGHTS];
    for (size_t i = 0; i < count_weights(c); i++)
        weights[i] = weight_at(c, i);
    const ferry_correlate_desc desc = {
        .dst = call->dst,
        .src = call->src,
        .type = (ferry_type)c->type,
        .dst_type = (ferry_type)c->dst_type,
        .dims = 3,
        .shape = {call->job.batch, c->rows, c->cols},
        .channels = c->channels,
        .dst_pitches = {0, c->dst_pitch},
        .src_pitches = {0, c->src_pitch},
        .radius = {(unsigned)c->depth, (unsigned)c->radius, (unsigned)c->radius},
        .separable = c->window == BENCH_SEPARABLE,
        .border = (ferry_border)c->border,
        .weights = weights};
    return ferry_correlate(queue, &desc);
}

/* A dense window, whose rows are found once for each row of dst. */
/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define DEFINE_LOOP(name, pixel, real, rounding)                                               \
    static void name(const bench_call *call, const char *const *rows, size_t count, char *dst) \
    {                                                                                          \
        const bench_job *job = &call->job;                                                     \
        ptrdiff_t cols = (ptrdiff_t)job->cols, r = (ptrdiff_t)job->radius,                     \
                  step = (ptrdiff_t)job->channels;                                             \
        for (ptrdiff_t x = 0; x < cols; x++)                                                   \
            for (ptrdiff_t c = 0; c < step; c++) {                                             \
                const real *weight = call->aux;                                                \
                real sum = 0;                                                                  \
                for (size_t j = 0; j < count; j++, weight += 2 * r + 1) {                      \
                    const pixel *row = (const pixel *)rows[j];                                 \
                    if (row && x >= r && x < cols - r) {                                       \
                        for (ptrdiff_t i = 0; i <= 2 * r; i++)                                 \
                            sum += weight[i] * (real)row[(x - r + i) * step + c];              \
                    } else if (row) {                                                          \
                        for (ptrdiff_t i = 0; i <= 2 * r; i++) {                               \
                            ptrdiff_t col = bench_border(x - r + i, cols, job->border);        \
                            sum += col < 0 ? 0 : weight[i] * (real)row[col * step + c];        \
                        }                                                                      \
                    }                                                                          \
                }                                                                              \
                ((pixel *)dst)[x * step + c] = (pixel)(sum + (rounding));                      \
            }                                                                                  \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_LOOP(loop_u8, uint8_t, float, 0.5F)
DEFINE_LOOP(loop_u16, uint16_t, float, 0.5F)
DEFINE_LOOP(loop_f32, float, float, 0.0F)
DEFINE_LOOP(loop_f64, double, double, 0.0)

static __typeof__(loop_u8) *const typed_loops[FERRY_BF16 + 1] = {
    [FERRY_U8] = loop_u8, [FERRY_U16] = loop_u16, [FERRY_F32] = loop_f32, [FERRY_F64] = loop_f64};

bool bench_has_window_loop(const bench_case *c)
{
    return typed_loops[c->type] && !c->dst_type && c->window != BENCH_SEPARABLE;
}

void bench_window_loop(const bench_call *call)
{
    const bench_job *job = &call->job;
    int64_t rows = (int64_t)job->rows, side = 2 * (int64_t)job->radius + 1;
    int64_t count = (2 * (int64_t)job->depth + 1) * side;
    for (int64_t row = 0; row < (int64_t)job->batch * rows; row++) {
        const char *sources[MOST_WEIGHTS];
        for (int64_t j = 0; j < count; j++) {
            int64_t z = bench_border(row / rows + j / side - (int64_t)job->depth,
                                     (int64_t)job->batch, job->border);
            int64_t y = bench_border(row % rows + j % side - side / 2, rows, job->border);
            sources[j] = (z | y) < 0
                             ? NULL
                             : (const char *)call->src + (size_t)(z * rows + y) * job->src_pitch;
        }
        typed_loops[job->type](call, sources, (size_t)count,
                               (char *)call->dst + (size_t)row * job->dst_pitch);
    }
}

const bench_algorithm bench_correlate = {
    .name = "correlate",
    .settings = "type rows cols [batch] [channels] [radius] [depth] [window] [border] [dst_type] "
                "[src_pitch] [dst_pitch]",
    .turns = 2,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = bench_lay_out_window,
    .make_aux = bench_make_weights,
    .loop = bench_window_loop,
    .has_loop = bench_has_window_loop,
    .reference = correlate_c,
};
#endif
