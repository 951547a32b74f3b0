#include "../algorithm.h"

static void add_table(bench_cases *cases, size_t size)
{
    size_t count = size / 4, side = bench_square_side(count);
    size_t tall = (size_t)(8e6 * (double)size / 0x1p30) * 33;
#define SUM(title, share, ...) ROW(title, share, .type = FERRY_F32, __VA_ARGS__)
#define RAGGED(title, mean, spread) \
    SUM(title, 0.80, .count = count, .length = (mean), .ragged = (spread))
#define CSR(title, share, mean, spread)                                           \
    SUM(title, share, .count = count / 2, .formula = BENCH_CSR, .length = (mean), \
        .ragged = (spread))
    SUM("reduce f32", 1.01, .count = count);
    SUM("reduce f32, (a - b) * (a - b)", 1.00, .count = count / 2, .formula = BENCH_DISTANCE);
    SUM("argmax f32", 1.00, .count = count, .op = FERRY_OP_ARGMAX);
    SUM("reduce f32, rows of 33", 0.90, .count = tall, .length = 33);
    SUM("reduce f32, 33 columns", 0.90, .count = tall, .inner = 33);
    SUM("reduce f32, columns of a square, odd width", 0.90, .count = side * (side - 1),
        .inner = side - 1);
    RAGGED("reduce f32, ragged, mean length 4", 4, BENCH_RANDOM);
    RAGGED("reduce f32, ragged, mean length 32", 32, BENCH_RANDOM);
    RAGGED("reduce f32, ragged, mean length 300", 300, BENCH_RANDOM);
    RAGGED("reduce f32, ragged, 16 segments", count / 16, BENCH_RANDOM);
    RAGGED("reduce f32, ragged, a power law", 32, BENCH_POWER);
    CSR("CSR product f32, 7 a row", 0.80, 7, BENCH_EQUAL);
    CSR("CSR product f32, 100 a row", 0.90, 100, BENCH_EQUAL);
    CSR("CSR product f32, a power law", 0.83, 32, BENCH_POWER);
#undef CSR
#undef RAGGED
#undef SUM
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_F32, .count = bytes / 4};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    bench_pick_fold(dice, c, bytes, FERRY_OP_ARGMAX);
    size_t dst_elem = bench_case_job(c).dst_elem;
    if (c->formula && c->ragged && c->op == FERRY_OP_SUM && bench_case_job(c).src_elem >= 4)
        c->formula = BENCH_CSR;
    c->dst_offset = bench_pick_offset(dice, dst_elem);
    c->target = 0.75;
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    bench_formula_room formula;
    ferry_segments segments;
    const ferry_reduce_desc desc = {.dst = call->dst,
                                    .src = c->formula ? NULL : call->src,
                                    .count = call->job.count,
                                    .type = (ferry_type)c->type,
                                    .op = (ferry_op)c->op,
                                    .dst_type = (ferry_type)c->dst_type,
                                    .formula = bench_formula(call, &formula),
                                    .segments = bench_segments(call, &segments)};
    return ferry_reduce(queue, &desc);
}

const bench_algorithm bench_reduce = {
    .name = "reduce",
    .settings = "type count [op] [dst_type] [formula] [length] [inner] [ragged]",
    .turns = 3,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = bench_lay_out_fold,
    .fill = bench_fill_segments,
    .check = bench_check_fold,
    .loop = bench_fold_loop,
};
