#ifdef FERRY_DEVICE_CODE
#include "reference.h"

KERNEL(check)
{
    uint32_t bad = 0;
    EACH_INDEX (i) {
        uint64_t dst_row = i / job.rows, y = i % job.rows;
        uint64_t matrix = dst_row / job.cols, x = dst_row % job.cols;
        uint64_t from = (matrix * job.rows + y) * job.src_pitch + x * job.src_elem;
        uint64_t to = dst_row * job.dst_pitch + y * job.src_elem;
        bad += differ(dst + job.dst_offset + to, src + job.src_offset + from, job.src_elem);
    }
    report(wrong, bad);
}

#else
#include <string.h>

#include "../algorithm.h"
#include "transpose.c.h"

static void add_table(bench_cases *cases, size_t size)
{
    size_t side = bench_square_side(size / 4), byte_side = bench_square_side(size);
    size_t structs = (size_t)(80e6 * (double)size / 0x1p30);
    ROW("transpose f32, square", 0.95, .fast_target = 0.94, .rows = side, .cols = side, .elem = 4);
    ROW("transpose f32, odd sides", 0.90, .fast_target = 0.88, .rows = side - 1, .cols = side - 3,
        .elem = 4);
    ROW("transpose f32, 3 columns", 0.92, .fast_target = 0.95, .rows = structs, .cols = 3,
        .elem = 4);
    ROW("transpose f32, 3 rows", 0.92, .rows = 3, .cols = structs, .elem = 4);
    ROW("transpose u8, square", 0.85, .rows = byte_side, .cols = byte_side, .elem = 1);
}

static bench_case plain(size_t bytes)
{
    size_t side = bench_square_side(bytes / 4);
    return (bench_case){.rows = side, .cols = side, .elem = 4};
}

static void pick(uint64_t *dice, bench_case *c, size_t bytes)
{
    static const size_t usual[] = {1, 2, 3, 4, 8, 12, 16};
    c->elem =
        bench_one_in(dice, 8) ? 1 + bench_below(dice, FERRY_MAX_ELEM_BYTES) : PICK(dice, usual);
    size_t elements = bench_divide_up(bytes, c->elem);
    if (bench_one_in(dice, 5)) {
        bench_pick_shape(dice, c, bench_log_uniform(dice, 16, elements / 2));
        c->batch = bench_divide_up(elements, c->rows * c->cols);
    } else {
        bench_pick_shape(dice, c, elements);
    }
    size_t align = bench_one_in(dice, 8) ? 1 : c->elem & (~c->elem + 1);
    c->src_pitch = bench_pick_pitch(dice, c->cols * c->elem, align);
    c->dst_pitch = bench_pick_pitch(dice, c->rows * c->elem, align);
    c->src_offset = bench_pick_offset(dice, align);
    c->dst_offset = bench_pick_offset(dice, align);
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
    return bench_lay_out_matrices(c, c->cols, c->rows, job, why);
}

static ferry_status run(ferry_queue *queue, const bench_call *call, const bench_case *c)
{
    const ferry_transpose_desc desc = {.dst = call->dst,
                                       .src = call->src,
                                       .rows = c->rows,
                                       .cols = c->cols,
                                       .dst_pitch = c->dst_pitch,
                                       .src_pitch = c->src_pitch,
                                       .elem_bytes = c->elem};
    if (c->batch)
        return ferry_transpose_batched(queue, &desc, &(ferry_batch_desc){.count = c->batch});
    return ferry_transpose(queue, &desc);
}

BENCH_INLINE void transpose(const bench_call *call, size_t elem)
{
    const bench_job job = call->job;
    char *dst = call->dst;
    const char *src = call->src;
    for (size_t matrix = 0; matrix < job.count / job.rows / job.cols; matrix++)
        for (size_t y = 0; y < job.rows; y++)
            for (size_t x = 0; x < job.cols; x++)
                memcpy(dst + (matrix * job.cols + x) * job.dst_pitch + y * elem,
                       src + (matrix * job.rows + y) * job.src_pitch + x * elem, elem);
}

static void loop(const bench_call *call)
{
    BENCH_WITH_CONSTANT(call->c->elem, transpose, call)
}

const bench_algorithm bench_transpose = {
    .name = "transpose",
    .settings = "rows cols elem [batch] [src_pitch] [dst_pitch]",
    .turns = 3,
    .add_table = add_table,
    .plain = plain,
    .pick = pick,
    .run = run,
    .lay_out = lay_out,
    .loop = loop,
    .reference = transpose_c,
};
#endif
