/* A stencil is checked as a correlation. */
#include "../algorithm.h"
#include "correlate.c.h"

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
    c->border = bench_below(dice, FERRY_BORDER_MIRROR + 1);
    c->src_pitch = bench_pick_pitch(dice, c->cols * elem, elem);
    c->dst_pitch = bench_pick_pitch(dice, c->cols * elem, elem);
    c->dst_offset = bench_pick_offset(dice, elem);
    if (c->radius > 3)
        c->target = 0; /* unless arithmetic is the ceiling, which the device decides */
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

const bench_algorithm bench_stencil = {
    .name = "stencil",
    .settings = "type rows cols [radius] [border] [src_pitch] [dst_pitch]",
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
