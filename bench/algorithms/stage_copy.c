#include "../algorithm.h"

static void add_table(bench_cases *cases, size_t size)
{
    ROW("staged copy", 0.98, .bytes = size);
    ROW("staged copy, 1 KiB tiles", 0.98, .bytes = size, .tile = 1 << 10);
    ROW("staged copy, 4 KiB tiles", 0.98, .bytes = size, .tile = 4 << 10);
    ROW("staged copy, 16 KiB tiles", 0.98, .bytes = size, .tile = 16 << 10);
    ROW("staged copy, 32 KiB tiles", 0.98, .bytes = size, .tile = 32 << 10);
    ROW("staged copy, 64 KiB tiles", 0.98, .bytes = size, .tile = 64 << 10);
    ROW("staged copy, odd offsets", 0.90, .bytes = size, .src_offset = 1, .dst_offset = 7);
    ROW("staged copy, scalar", 0, .bytes = size, .method = FERRY_STAGE_SCALAR);
    ROW("staged copy, vector", 0, .bytes = size, .method = FERRY_STAGE_VECTOR);
    ROW("staged copy, async", 0, .bytes = size, .method = FERRY_STAGE_ASYNC);
    ROW("staged copy, bulk", 0, .bytes = size, .method = FERRY_STAGE_BULK);
}

static bench_case plain(size_t bytes)
{
    return (bench_case){.bytes = bytes};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    c->bytes = bytes;
    c->tile = bench_one_in(dice, 2) ? 0 : bench_log_uniform(dice, 1 << 10, 32 << 10);
    c->src_offset = bench_pick_offset(dice, 1);
    c->dst_offset = bench_pick_offset(dice, 1);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const ferry_stage_copy_desc desc = {.dst = call->dst,
                                        .src = call->src,
                                        .bytes = c->bytes,
                                        .method = (ferry_stage_method)c->method,
                                        .tile_bytes = c->tile,
                                        .group_items = c->group};
    return ferry_stage_copy(queue, &desc);
}

const bench_algorithm bench_stage_copy = {
    .name = "stage",
    .settings = "bytes [method] [tile] [group]",
    .turns = 1,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .check = bench_check_copy,
    .loop = bench_copy_loop,
};
