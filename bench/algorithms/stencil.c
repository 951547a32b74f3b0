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

FERRY_FUNC float narrow_pixel(const bench_job *job, FERRY_GLOBAL const uint8_t *at)
{
    uint32_t bits = (uint32_t)load_bits(at, job->src_elem),
             spare = 32 - 8 * (uint32_t)job->src_elem;
    if (job->kind != BENCH_FLOAT)
        return (float)(job->kind == BENCH_SIGNED ? (int32_t)(bits << spare) >> spare
                                                 : (int32_t)bits);
    return !spare         ? ferry_bits_f32(bits)
           : job->is_bf16 ? ferry_unpack_bf16(bits).x
                          : ferry_unpack_f16(bits).x;
}

#define WIDE_PIXEL(job, at) AT(const double, at)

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
                uint64_t at = job->src_offset + row * job->src_pitch + col * job->src_elem; \
                if (row >= 0 && col >= 0)                                                   \
                    sum = fma(*weight, pixel(job, src + at), sum);                          \
            }                                                                               \
        }                                                                                   \
        return sum;                                                                         \
    }
DEFINE_WEIGHTED_SUM(weighted_f32, narrow_pixel, float)
#ifdef FERRY_HAS_F64
DEFINE_WEIGHTED_SUM(weighted_f64, WIDE_PIXEL, double)
#endif

/* The weights are positive and add up to less than 1, so no integer saturates. */
FERRY_FUNC int is_pixel_right(const bench_job *job, FERRY_GLOBAL const uint8_t *got,
                              FERRY_GLOBAL const uint8_t *src, FERRY_GLOBAL const uint8_t *aux,
                              int64_t y, int64_t x)
{
    float slack = (float)job->loose;
#ifdef FERRY_HAS_F64
    if (job->src_elem == 8)
        return fabs(weighted_f64(job, src, aux, y, x) - AT(const double, got)) <= slack * 1e-13;
#endif
    float sum = weighted_f32(job, src, aux, y, x);
    if (job->kind != BENCH_FLOAT)
        return fabsf(rintf(sum) - narrow_pixel(job, got)) <= slack;
    if (job->src_elem == 2)
        return fabsf((float)half_bits(job, sum) - AT(const uint16_t, got)) <= slack;
    return fabsf(sum - AT(const float, got)) <= slack * 1e-5f;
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
#include "../numbers.h"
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
    static const size_t types[] = {FERRY_U8, FERRY_U16, FERRY_F32, FERRY_F64,
                                   FERRY_I8, FERRY_I16, FERRY_F16, FERRY_BF16};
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

typedef struct pixel_sum { /* only the one that suits the type is used */
    float narrow;
    double wide;
} pixel_sum;

BENCH_INLINE void add_tap(pixel_sum *sum, size_t type, const bench_call *call, size_t tap,
                          ptrdiff_t at)
{
    bench_number pixel = bench_load(type, call->src, (size_t)at);
    if (type == FERRY_F64)
        sum->wide += ((const double *)call->aux)[tap] * pixel.real;
    else
        sum->narrow += ((const float *)call->aux)[tap] *
                       (bench_is_float(type) ? (float)pixel.real : (float)(int32_t)pixel.whole);
}

BENCH_INLINE pixel_sum sum_at(const bench_call *call, size_t type, ptrdiff_t step, ptrdiff_t y,
                              ptrdiff_t x)
{
    const bench_job *job = &call->job;
    ptrdiff_t rows = (ptrdiff_t)job->rows, cols = (ptrdiff_t)job->cols, r = (ptrdiff_t)job->radius;
    pixel_sum sum = {0};
    size_t tap = 0;
    if (y >= r && y < rows - r && x >= r && x < cols - r) {
        for (ptrdiff_t j = y - r; j <= y + r; j++)
            for (ptrdiff_t i = x - r; i <= x + r; i++)
                add_tap(&sum, type, call, tap++, j * step + i);
        return sum;
    }
    for (ptrdiff_t j = y - r; j <= y + r; j++) {
        for (ptrdiff_t i = x - r; i <= x + r; i++, tap++) {
            ptrdiff_t row = outside(j, rows, job->border), col = outside(i, cols, job->border);
            if (row >= 0 && col >= 0)
                add_tap(&sum, type, call, tap, row * step + col);
        }
    }
    return sum;
}

BENCH_INLINE void typed_loop(const bench_call *given, size_t type)
{
    const bench_call call = *given;
    ptrdiff_t step = (ptrdiff_t)(call.job.src_pitch / call.job.src_elem);
    for (size_t y = 0; y < call.job.rows; y++) {
        for (size_t x = 0; x < call.job.cols; x++) {
            pixel_sum sum = sum_at(&call, type, step, (ptrdiff_t)y, (ptrdiff_t)x);
            bench_number pixel = {.real = type == FERRY_F64 ? sum.wide : (double)sum.narrow};
            if (!bench_is_float(type))
                pixel.whole = (uint64_t)(int64_t)(sum.narrow + copysignf(0.5F, sum.narrow));
            bench_store(type, (char *)call.dst + y * call.job.dst_pitch, x, pixel);
        }
    }
}

BENCH_DEFINE_TYPED_LOOPS;

static void loop(const bench_call *call)
{
    typed_loops[call->job.type](call);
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
