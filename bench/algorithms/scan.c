#include "../algorithm.h"

static void add_table(bench_cases *cases, size_t size)
{
    ROW("scan u32", 0.85, .type = FERRY_U32, .count = size / 4);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.type = FERRY_U32, .count = bytes / 4};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    bench_pick_fold(dice, c, bytes);
    c->exclusive = bench_below(dice, 2);
    c->dst_offset = bench_pick_offset(dice, bench_case_job(c).dst_elem);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    return ferry_scan(queue, &(ferry_scan_desc){.dst = call->dst,
                                                .src = call->src,
                                                .count = c->count,
                                                .type = (ferry_type)c->type,
                                                .op = (ferry_op)c->op,
                                                .dst_type = (ferry_type)c->dst_type,
                                                .exclusive = c->exclusive != 0});
}

static ferry_status check(bench_rig *rig, const bench_call *call)
{
    TRY(bench_fold_chunks(rig, &call->job, &(uint64_t){0}));
    return bench_rig_launch(rig, NULL, "check_scan", &call->job,
                            bench_divide_up(call->job.count, BENCH_CHUNK));
}

const bench_algorithm bench_scan = {
    .name = "scan",
    .settings = "type count [op] [dst_type] [exclusive]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .check = check,
    .loop = bench_fold_loop,
};
