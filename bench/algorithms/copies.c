#include <string.h>

#include "../algorithm.h"

static bench_case plain(size_t bytes)
{
    return (bench_case){.bytes = bytes};
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    return ferry_copy(queue, call->dst, call->src, c->bytes);
}

/* A compiler turns a plain copying loop into memcpy. */
void bench_copy_loop(const bench_call *call)
{
    memcpy(call->dst, call->src, call->c->bytes);
}

ferry_status bench_check_copy(bench_rig *rig, const bench_call *call)
{
    return bench_launch_each(rig, NULL, "check_copy", &call->job);
}

const bench_algorithm bench_copies = {
    .name = "copy",
    .settings = "bytes",
    .plain = plain,
    .run = run,
    .check = bench_check_copy,
    .loop = bench_copy_loop,
};
