#ifdef FERRY_DEVICE_CODE
#include "reference.h"

/* The position that the border rule reads for `at`, or -1 for a zero. */
FERRY_FUNC int64_t resolve(int64_t at, int64_t size, uint64_t border)
{
    if (at >= 0 && at < size)
        return at;
    if (border == FERRY_BORDER_ZERO)
        return -1;
    if (border == FERRY_BORDER_CLAMP)
        return at < 0 ? 0 : size - 1;
    return (at % size + size) % size;
}

#define DEFINE_WEIGHTED_SUM(name, pixel, real)                                              \
    FERRY_FUNC real name(const bench_job *job, FERRY_GLOBAL const uint8_t *src,             \
                         FERRY_GLOBAL const uint8_t *aux, int64_t y, int64_t x)             \
    {                                                                                       \
        FERRY_GLOBAL const real *weight = (FERRY_GLOBAL const real *)aux;                   \
        int radius = (int)job->radius;                                                      \
        real sum = 0;                                                                       \
        for (int j = -radius; j <= radius; j++) {                                           \
            int64_t row = resolve(y + j, job->rows, job->border);                           \
            for (int i = -radius; i <= radius; i++, weight++) {                             \
                int64_t col = resolve(x + i, job->cols, job->border);                       \
                uint64_t at = job->src_offset + row * job->src_pitch + col * sizeof(pixel); \
                if (row >= 0 && col >= 0)                                                   \
                    sum = fma(*weight, (real)AT(const pixel, src + at), sum);               \
            }                                                                               \
        }                                                                                   \
        return sum;                                                                         \
    }
DEFINE_WEIGHTED_SUM(weighted_u8, uint8_t, float)
DEFINE_WEIGHTED_SUM(weighted_u16, uint16_t, float)
DEFINE_WEIGHTED_SUM(weighted_f32, float, float)
#ifdef FERRY_HAS_F64
DEFINE_WEIGHTED_SUM(weighted_f64, double, double)
#endif

/* The weights are positive and add up to less than 1, so no integer saturates. */
FERRY_FUNC int is_pixel_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got,
                              FERRY_GLOBAL const uint8_t *src, FERRY_GLOBAL const uint8_t *aux,
                              int64_t y, int64_t x)
{
    float slack = (float)job->loose;
    switch (job->src_elem) {
    case 1: return fabsf(rintf(weighted_u8(job, src, aux, y, x)) - *got) <= slack;
    case 2:
        return fabsf(rintf(weighted_u16(job, src, aux, y, x)) - AT(const uint16_t, got)) <= slack;
    case 4: return fabsf(weighted_f32(job, src, aux, y, x) - AT(const float, got)) <= slack * 1e-5f;
#ifdef FERRY_HAS_F64
    case 8: return fabs(weighted_f64(job, src, aux, y, x) - AT(const double, got)) <= slack * 1e-13;
#endif
    default: return 0;
    }
}

KERNEL(check)
{
    uint32_t bad = 0;
    EACH_INDEX (i) {
        uint64_t y = i / job.cols, x = i % job.cols;
        uint64_t to = job.dst_offset + y * job.dst_pitch + x * job.dst_elem;
        bad += !is_pixel_right(&job, dst + to, src, aux, y, x);
    }
    report(wrong, bad);
}

#else
#include "../algorithm.h"
#include "stencil.c.h"

static void add_table(bench_cases *cases, size_t size)
{
    size_t side = bench_square_side(size / 4), odd = (side - 1) | 1;
#define STENCIL(title, share, fast, width, reach)                                              \
    ROW(title, share, .fast_target = (fast), .type = FERRY_F32, .rows = side, .cols = (width), \
        .radius = (reach), .border = FERRY_BORDER_CLAMP)
    STENCIL("stencil f32, radius 1", 0.90, 0.93, side, 1);
    STENCIL("stencil f32, radius 2", 0.90, 0.90, side, 2);
    STENCIL("stencil f32, radius 3", 0.87, 0.82, side, 3);
    STENCIL("stencil f32, radius 1, odd width", 0.80, 0.90, odd, 1);
    STENCIL("stencil f32, radius 2, odd width", 0.80, 0.85, odd, 2);
    STENCIL("stencil f32, radius 3, odd width", 0.80, 0.72, odd, 3);
#undef STENCIL
}

static bench_case plain(size_t bytes)
{
    size_t side = bench_square_side(bytes / 4);
    return (bench_case){
        .type = FERRY_F32, .rows = side, .cols = side, .radius = 1, .border = FERRY_BORDER_CLAMP};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    static const size_t types[] = {FERRY_U8, FERRY_U16, FERRY_F32, FERRY_F64};
    bench_pick_shape(dice, c, bench_use_type(dice, c, PICK(dice, types), bytes));
    size_t elem = ferry_type_bytes((ferry_type)c->type);
    c->radius = bench_below(dice, bench_one_in(dice, 4) ? FERRY_MAX_RADIUS + 1 : 4);
    c->border = bench_below(dice, FERRY_BORDER_WRAP + 1);
    c->src_pitch = bench_pick_pitch(dice, c->cols * elem, elem);
    c->dst_pitch = bench_pick_pitch(dice, c->cols * elem, elem);
    c->dst_offset = bench_pick_offset(dice, elem);
    if (c->radius > 3)
        c->target = 0; /* unless arithmetic is the ceiling, which the device decides */
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    if (c->radius > FERRY_MAX_RADIUS)
        return bench_say(why, "the limit is radius=%d", FERRY_MAX_RADIUS);
    size_t taps = bench_case_side(c) * bench_case_side(c);
    job->multiply_adds = c->rows * c->cols * taps;
    job->aux_bytes = taps * (c->type == FERRY_F64 ? sizeof(double) : sizeof(float));
    return bench_lay_out_matrices(c, c->rows, c->cols, job, why);
}

/* The weights read the same backwards, since NPP convolves where Ferry correlates. */
static void make_aux(const bench_case *c, void *weights)
{
    size_t count = bench_case_side(c) * bench_case_side(c);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = bench_hash(i < count / 2 ? i : count - 1 - i);
        double weight = (double)(500 + bits % 499) / 1000 / (double)count;
        if (c->type == FERRY_F64)
            ((double *)weights)[i] = weight;
        else
            ((float *)weights)[i] = (float)weight;
    }
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const ferry_stencil_desc desc = {.dst = call->dst,
                                     .src = call->src,
                                     .rows = c->rows,
                                     .cols = c->cols,
                                     .dst_pitch = c->dst_pitch,
                                     .src_pitch = c->src_pitch,
                                     .type = (ferry_type)c->type,
                                     .radius = (unsigned)c->radius,
                                     .border = (ferry_border)c->border,
                                     .weights = call->host_aux};
    return ferry_stencil(queue, &desc);
}

/* The position that the border rule reads for `at`, or -1 for a zero. */
static ptrdiff_t outside(ptrdiff_t at, ptrdiff_t size, size_t border)
{
    ptrdiff_t edge = at < 0 ? 0 : size - 1, wrapped = (at % size + size) % size;
    const ptrdiff_t by_rule[] = {-1, edge, wrapped};
    return at >= 0 && at < size ? at : by_rule[border];
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types. */
#define DEFINE_STENCIL(name, pixel, real, rounding)                                             \
    static void name(const bench_call *call)                                                    \
    {                                                                                           \
        const bench_job job = call->job;                                                        \
        ptrdiff_t rows = (ptrdiff_t)job.rows, cols = (ptrdiff_t)job.cols;                       \
        ptrdiff_t r = (ptrdiff_t)job.radius, step = (ptrdiff_t)(job.src_pitch / sizeof(pixel)); \
        const pixel *src = call->src;                                                           \
        pixel *dst = call->dst;                                                                 \
        for (ptrdiff_t y = 0; y < rows;                                                         \
             y++, dst += y < rows ? job.dst_pitch / sizeof(pixel) : 0) {                        \
            for (ptrdiff_t x = 0; x < cols; x++) {                                              \
                const real *weight = call->aux;                                                 \
                real sum = 0;                                                                   \
                if (y >= r && y < rows - r && x >= r && x < cols - r) {                         \
                    for (ptrdiff_t j = y - r; j <= y + r; j++)                                  \
                        for (ptrdiff_t i = x - r; i <= x + r; i++)                              \
                            sum += *weight++ * (real)src[j * step + i];                         \
                } else {                                                                        \
                    for (ptrdiff_t j = y - r; j <= y + r; j++) {                                \
                        for (ptrdiff_t i = x - r; i <= x + r; i++, weight++) {                  \
                            ptrdiff_t row = outside(j, rows, job.border);                       \
                            ptrdiff_t col = outside(i, cols, job.border);                       \
                            if (row >= 0 && col >= 0)                                           \
                                sum += *weight * (real)src[row * step + col];                   \
                        }                                                                       \
                    }                                                                           \
                }                                                                               \
                dst[x] = (pixel)(sum + (rounding));                                             \
            }                                                                                   \
        }                                                                                       \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
DEFINE_STENCIL(stencil_u8, uint8_t, float, 0.5F)
DEFINE_STENCIL(stencil_u16, uint16_t, float, 0.5F)
DEFINE_STENCIL(stencil_f32, float, float, 0.0F)
DEFINE_STENCIL(stencil_f64, double, double, 0.0)

static void loop(const bench_call *call)
{
    static void (*const typed[])(const bench_call *) = {[FERRY_U8] = stencil_u8,
                                                        [FERRY_U16] = stencil_u16,
                                                        [FERRY_F32] = stencil_f32,
                                                        [FERRY_F64] = stencil_f64};
    typed[call->c->type](call);
}

const bench_algorithm bench_stencil = {
    .name = "stencil",
    .settings = "type rows cols [radius] [border] [src_pitch] [dst_pitch]",
    .turns = 2,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .make_aux = make_aux,
    .loop = loop,
    .reference = stencil_c,
};
#endif
