#include "../algorithm.h"

static void add_table(bench_cases *cases, size_t size)
{
    size_t count = size / 4, side = bench_square_side(count);
    ROW("scan u32", 0.85, .fast_target = 0.86, .type = FERRY_U32, .count = count);
    ROW("scan f32, rows of 1000", 0.85, .type = FERRY_F32, .count = count, .length = 1000);
    ROW("scan f32, columns of a square", 0.80, .type = FERRY_F32, .count = count, .inner = side);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U32, .count = bytes / 4};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    bench_pick_fold(dice, c, bytes, FERRY_OP_MAX);
    c->exclusive = bench_below(dice, 2);
    c->dst_offset = bench_pick_offset(dice, bench_case_job(c).dst_elem);
    if (c->formula || bench_has_segments(c))
        c->target = 0.55;
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    bench_formula_room formula;
    ferry_segments segments;
    const ferry_scan_desc desc = {.dst = call->dst,
                                  .src = c->formula ? NULL : call->src,
                                  .count = call->job.count,
                                  .type = (ferry_type)c->type,
                                  .op = (ferry_op)c->op,
                                  .dst_type = (ferry_type)c->dst_type,
                                  .exclusive = c->exclusive != 0,
                                  .formula = bench_formula(call, &formula),
                                  .segments = bench_segments(call, &segments)};
    return ferry_scan(queue, &desc);
}

const bench_algorithm bench_scan = {
    .name = "scan",
    .settings = "type count [op] [dst_type] [exclusive] [formula] [length] [inner] [ragged]",
    .turns = 2,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = bench_lay_out_fold,
    .fill = bench_fill_segments,
    .check = bench_check_fold,
    .loop = bench_fold_loop,
};
