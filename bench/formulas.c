/* A case's formula. value_at in reference.h gives the same values. */
#include "algorithm.h"

enum { MAX_FACTOR = 1 << 12 }; /* so that no product of integers overflows */

bool bench_lay_out_formula(const bench_case *c, bench_job *job, bench_text *why)
{
    if (!c->formula)
        return true;
    if (job->kind != BENCH_FLOAT)
        job->range = bench_key_range(job) < MAX_FACTOR ? bench_key_range(job) : MAX_FACTOR;
    if (c->formula != BENCH_CSR) {
        job->second_at = bench_add_array(job, job->count * job->src_elem);
        return true;
    }
    job->second_at = bench_add_array(job, job->segments * job->src_elem);
    job->columns_at = bench_add_array(job, job->count * sizeof(int32_t));
    return (c->ragged && job->src_elem >= 4 && job->segments <= INT32_MAX) ||
           bench_say(why, "formula=csr needs ragged segments, under 2^31 of them, and a type of 4 "
                          "or 8 bytes");
}

const ferry_formula *bench_formula(const bench_call *call, bench_formula_room *room)
{
    static const char *const texts[] = {NULL, "2 * a + b", "(a - b) * (a - b)", "a * x[col]"};
    const bench_job *job = &call->job;
    if (!job->formula)
        return NULL;
    ferry_type type = (ferry_type)job->type;
    const void *second = bench_array(call, job->second_at);
    bool is_csr = job->formula == BENCH_CSR;
    room->operands[0] = ferry_each("a", type, call->src);
    room->operands[1] =
        is_csr ? ferry_table("x", type, second, job->segments) : ferry_each("b", type, second);
    room->operands[2] = ferry_each("col", FERRY_I32, bench_array(call, job->columns_at));
    room->formula = (ferry_formula){
        .text = texts[job->formula], .operands = room->operands, .operand_count = is_csr ? 3 : 2};
    return &room->formula;
}
