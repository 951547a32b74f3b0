/* What follows from a case's settings: its layout in memory, its data and its traffic. */
#include "algorithm.h"

#define MAX_FOOTPRINT 0x1p46

#define LIST_ALGORITHM(name) &bench_##name,
const bench_algorithm *const bench_algorithms[] = {BENCH_ALGORITHMS(LIST_ALGORITHM) NULL};

static size_t bytes_of(size_t type)
{
    return ferry_type_bytes((ferry_type)type);
}

uint64_t bench_kind_of(size_t type)
{
#define LIST_KIND(enumerator, value, name, c_type, bytes, kind, wide) [enumerator] = BENCH_##kind,
    static const uint64_t kinds[] = { BENCH_RAW, FERRY_TYPES(LIST_KIND) };
    return kinds[type];
}

static size_t or_else(size_t value, size_t fallback)
{
    return value ? value : fallback;
}

uint64_t bench_key_range(const bench_job *job)
{
    return job->src_elem < 4 && job->kind != BENCH_FLOAT
               ? 1UL << (8 * job->src_elem - (job->kind == BENCH_SIGNED))
               : BENCH_FLOAT_RANGE;
}

/* An operand of a formula gets half of its type's digits, so that products are exact. */
static uint64_t grain_of(const bench_case *c)
{
    unsigned digits = c->type == FERRY_BF16 ? 8 : c->type == FERRY_F16 ? 11 : 24;
    return bench_kind_of(c->type) != BENCH_FLOAT
               ? 1
               : (uint64_t)BENCH_FLOAT_RANGE >> (c->formula ? digits / 2 : digits);
}

size_t bench_add_array(bench_job *job, size_t bytes)
{
    size_t at = bench_round_up(job->src_offset + job->src_span, 256) - job->src_offset;
    job->src_span = at + bench_round_up(bytes, job->src_elem);
    job->traffic += bytes;
    return at;
}

/* For floats, the extremes of int64_t stand for the infinities. */
static uint64_t identity_key(const bench_job *job)
{
    size_t bytes = job->kind == BENCH_FLOAT ? 8 : job->dst_elem;
    uint64_t largest = UINT64_MAX >> (64 - 8 * bytes + (job->kind != BENCH_UNSIGNED));
    if (job->op == FERRY_OP_MIN)
        return largest;
    return job->kind == BENCH_UNSIGNED ? 0 : ~largest;
}

bool bench_lay_out_matrices(const bench_case *c, size_t dst_rows, size_t dst_cols, bench_job *job,
                            bench_text *why)
{
    size_t batch = or_else(c->batch, 1);
    double matrix = (double)c->rows * (double)(c->cols + c->src_pitch) +
                    (double)dst_rows * (double)c->dst_pitch;
    if (matrix * (double)batch > MAX_FOOTPRINT)
        return bench_say(why, "no device holds that much");
    job->count = batch * c->rows * c->cols;
    job->src_pitch = or_else(c->src_pitch, c->cols * job->src_elem);
    job->dst_pitch = or_else(c->dst_pitch, dst_cols * job->dst_elem);
    job->src_span = (batch * c->rows - 1) * job->src_pitch + c->cols * job->src_elem;
    job->dst_span = (batch * dst_rows - 1) * job->dst_pitch + dst_cols * job->dst_elem;
    job->traffic = job->count * (job->src_elem + job->dst_elem);
    return (job->src_pitch >= c->cols * job->src_elem &&
            job->dst_pitch >= dst_cols * job->dst_elem) ||
           bench_say(why, "a pitch is shorter than its row");
}

static bool lay_out(const bench_case *c, bench_job *job, bench_text *why)
{
#define COPY_SETTING(name, words) .name = c->name,
    *job = (bench_job)
    {
        BENCH_SETTINGS(COPY_SETTING)
    };
    job->count = or_else(c->count, c->bytes);
    job->kind = bench_kind_of(c->type);
    job->src_elem = or_else(bytes_of(c->type), or_else(c->elem, 1));
    job->dst_elem = or_else(c->elem, or_else(bytes_of(c->dst_type), job->src_elem));
    job->range = job->kind == BENCH_FLOAT ? bench_key_range(job) : 0;
    job->grain = grain_of(c);
    job->is_bf16 = c->type == FERRY_BF16;
    job->segments = 1;
    job->inner = or_else(c->inner, 1);
    job->length = or_else(c->length, job->count / job->inner);
    job->identity = c->op == FERRY_OP_SUM ? 0 : identity_key(job);
    job->src_span = job->count * job->src_elem;
    job->dst_span = job->count * job->dst_elem;
    bool is_valid = !c->algorithm->lay_out || c->algorithm->lay_out(c, job, why);
    job->traffic = or_else(job->traffic, job->src_span + job->dst_span);
    return is_valid;
}

bench_job bench_case_job(const bench_case *c)
{
    bench_job job;
    lay_out(c, &job, &(bench_text){""});
    return job;
}

/* The reference kernels run before and after Ferry's own checks, so they need these to hold too. */
bool bench_case_validate(const bench_case *c, bench_text *why)
{
    if (c->elem > FERRY_MAX_ELEM_BYTES)
        return bench_say(why, "the limit is elem=%d", FERRY_MAX_ELEM_BYTES);
    bench_job job;
    if (!lay_out(c, &job, why))
        return false;
    size_t src_align = c->type ? job.src_elem : 1,
           dst_align = c->elem || !c->type ? 1 : job.dst_elem;
    if ((c->src_offset | c->src_pitch) % src_align || (c->dst_offset | c->dst_pitch) % dst_align)
        return bench_say(why, "offsets and pitches must be multiples of the type's size");
    return true;
}
