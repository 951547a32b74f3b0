#ifdef FERRY_DEVICE_CODE
#include "reference.h"

KERNEL(check)
{
    uint32_t bad = 0;
    EACH_INDEX (i) {
        uint64_t rest = i, from = job.src_offset + job.walk_origin;
        for (uint32_t k = 0; k < BENCH_AXES && job.walk[k].count > 0; k++) {
            from += rest % job.walk[k].count * job.walk[k].step;
            rest /= job.walk[k].count;
        }
        bad += differ(dst + job.dst_offset + i * job.src_elem, src + from, job.src_elem);
    }
    report(wrong, bad);
}

#else
#include <math.h>
#include <string.h>

#include "../algorithm.h"
#include "permute.c.h"

/* A case's settings as a descriptor's arrays. They count axes from 1, in decimal digits. */
typedef struct tensor {
    unsigned dims, order[BENCH_AXES];
    size_t shape[BENCH_AXES], origin, span;
    ptrdiff_t strides[BENCH_AXES];
} tensor;

static void set_shape(bench_case *c, const size_t *shape)
{
    uint64_t *sides[] = {&c->n1, &c->n2, &c->n3, &c->n4, &c->n5, &c->n6, &c->n7, &c->n8};
    for (size_t k = 0; k < BENCH_AXES; k++)
        *sides[k] = shape[k];
}

static bool describe(const bench_case *c, tensor *t, bench_text *why)
{
    *t = (tensor){.shape = {c->n1, c->n2, c->n3, c->n4, c->n5, c->n6, c->n7, c->n8}};
    double bytes = (double)(c->elem + c->src_pitch);
    for (; t->dims < BENCH_AXES && t->shape[t->dims] > 0; t->dims++)
        bytes *= (double)t->shape[t->dims];
    if (bytes > 0x1p46)
        return bench_say(why, "no device holds that much");
    size_t step = c->elem, digits = c->order, seen = 0;
    t->span = c->elem;
    for (unsigned k = t->dims; k-- > 0; digits /= 10) {
        t->order[k] = (unsigned)(digits % 10) - 1;
        seen |= (size_t)1 << digits % 10;
        t->strides[k] = c->flip == k + 1 ? -(ptrdiff_t)step : (ptrdiff_t)step;
        t->origin += c->flip == k + 1 ? (t->shape[k] - 1) * step : 0;
        t->span += (t->shape[k] - 1) * step;
        step *= t->shape[k];
        if (k + 1 == t->dims && c->src_pitch && c->src_pitch < step)
            return bench_say(why, "a pitch is shorter than its row");
        step = k + 1 == t->dims && c->src_pitch ? c->src_pitch : step;
    }
    return (digits == 0 && seen == (2U << t->dims) - 2 && c->flip <= t->dims) ||
           bench_say(why, "order has each digit from 1 to %u once, and flip is one of them",
                     t->dims);
}

/* The first sides shrink to fit a smaller size. */
static void add_row(bench_cases *cases, bench_case c, size_t *shape, size_t size)
{
    double scale = (double)size / 0x1p30;
    for (size_t k = 0; k < BENCH_AXES && shape[k] > 0; k++) {
        size_t side = (size_t)fmax(round((double)shape[k] * scale), fmin(2, (double)shape[k]));
        scale *= (double)shape[k] / (double)side;
        shape[k] = side;
        if (side > 2)
            break;
    }
    set_shape(&c, shape);
    bench_cases_add(cases, c);
}

static void add_table(bench_cases *cases, size_t size)
{
#define PERMUTE(title, share, bytes, digits, ...)                                                 \
    add_row(cases,                                                                                \
            (bench_case){.name = (title), .target = (share), .elem = (bytes), .order = (digits)}, \
            (size_t[BENCH_AXES]){__VA_ARGS__}, size)
    PERMUTE("permute f16, channels last", 0.92, 2, 1342, 256, 64, 112, 112);
    PERMUTE("permute u8, channels first", 0.92, 1, 1423, 1024, 480, 640, 3);
    PERMUTE("permute bf16, middle axes", 0.98, 2, 1324, 64, 2048, 32, 128);
    PERMUTE("permute f32, 3 axes reversed", 0.88, 4, 321, 641, 647, 643);
    PERMUTE("permute f32, first axes", 0.88, 4, 213, 641, 647, 643);
    PERMUTE("permute f32, 6 axes", 0.80, 4, 642513, 23, 29, 19, 31, 17, 37);
    PERMUTE("permute f32, 8 axes reversed", 0.80, 4, 87654321, 11, 11, 11, 11, 11, 11, 11, 11);
#undef PERMUTE
}

static bench_case plain(size_t bytes)
{
    size_t side = (size_t)cbrt((double)bytes / 4);
    return (bench_case){.elem = 4, .order = 321, .n1 = side, .n2 = side, .n3 = side};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    static const size_t usual[] = {1, 2, 2, 3, 4, 4, 8, 12, 16};
    c->elem = PICK(dice, usual);
    size_t dims = 3 + bench_below(dice, bench_one_in(dice, 2) ? 3 : BENCH_AXES - 2);
    size_t shape[BENCH_AXES] = {0}, order[BENCH_AXES] = {0}, left = bench_divide_up(bytes, c->elem);
    bool is_round = bench_one_in(dice, 3);
    for (size_t k = 0; k < dims; k++) {
        size_t most = (size_t)pow((double)left, 1.5 / (double)(dims - k)) + 2;
        size_t side = k + 1 < dims ? bench_log_uniform(dice, 2, most) : left;
        side = is_round && k + 1 < dims ? (size_t)1 << ilogb((double)side) : side;
        left = bench_divide_up(left, side);
        size_t at = bench_below(dice, k + 1), place = bench_below(dice, k + 1);
        shape[k] = shape[at];
        shape[at] = side;
        order[k] = order[place];
        order[place] = k + 1;
    }
    set_shape(c, shape);
    for (size_t k = 0; k < dims; k++)
        c->order = 10 * c->order + order[k];
    size_t align = c->elem & (~c->elem + 1);
    c->flip = bench_one_in(dice, 5) ? 1 + bench_below(dice, dims) : 0;
    c->src_pitch = is_round ? 0 : bench_pick_pitch(dice, shape[dims - 1] * c->elem, align);
    c->src_offset = is_round ? 0 : bench_pick_offset(dice, align);
    c->dst_offset = is_round ? 0 : bench_pick_offset(dice, align);
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    tensor t;
    if (!describe(c, &t, why))
        return false;
    job->count = 1;
    for (unsigned k = 0; k < t.dims; k++) {
        unsigned axis = t.order[t.dims - 1 - k];
        job->walk[k] = (bench_axis){t.shape[axis], (uint64_t)t.strides[axis]};
        job->count *= t.shape[axis];
    }
    job->walk_origin = t.origin;
    job->src_span = t.span;
    job->dst_span = job->count * c->elem;
    job->traffic = 2 * job->dst_span;
    return true;
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    tensor t;
    describe(c, &t, &(bench_text){""});
    return ferry_permute(queue, &(ferry_permute_desc){.dst = call->dst,
                                                      .src = (const char *)call->src + t.origin,
                                                      .elem_bytes = c->elem,
                                                      .dims = t.dims,
                                                      .shape = t.shape,
                                                      .order = t.order,
                                                      .src_strides = t.strides});
}

BENCH_INLINE void permute(const bench_call *call, size_t elem)
{
    const bench_job job = call->job;
    char *dst = call->dst;
    size_t index[BENCH_AXES] = {0}, from = job.walk_origin;
    for (size_t line = 0; line < job.count / job.walk[0].count; line++) {
        for (size_t i = 0; i < job.walk[0].count; i++, dst += elem)
            memcpy(dst, (const char *)call->src + (from + i * job.walk[0].step), elem);
        for (size_t k = 1; k < BENCH_AXES && job.walk[k].count > 0; index[k++] = 0) {
            from += job.walk[k].step;
            if (++index[k] < job.walk[k].count)
                break;
            from -= job.walk[k].count * job.walk[k].step;
        }
    }
}

static void loop(const bench_call *call)
{
    BENCH_WITH_CONSTANT(call->c->elem, permute, call)
}

const bench_algorithm bench_permute = {
    .name = "permute",
    .settings = "elem order n1 [n2] [n3] [n4] [n5] [n6] [n7] [n8] [flip] [src_pitch]",
    .turns = 2,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .loop = loop,
    .reference = permute_c,
};
#endif
