/* The loop that one would write first: one thread, -O2, no intrinsics and no tiling. */
#include "../algorithm.h"
#include "../rival.h"

static bool takes(const bench_call *call)
{
    const bench_case *c = call->c;
    return c->algorithm->loop && (!c->algorithm->has_loop || c->algorithm->has_loop(c));
}

static bool run(const bench_call *call, bench_text *why)
{
    (void)why;
    call->c->algorithm->loop(call);
    return true;
}

const bench_rival bench_loop = {.name = "loop", .bin_bytes = 8, .takes = takes, .run = run};
