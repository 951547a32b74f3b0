/* A case's segments. reference.cl has the rules for the lengths of ragged ones. */
#include "algorithm.h"

bool bench_lay_out_segments(const bench_case *c, bench_job *job, bench_text *why)
{
    if (c->ragged && (!c->length || c->inner))
        return bench_say(why, "ragged segments need a length, which is their mean, and no inner");
    job->segments = job->length ? job->count / job->inner / job->length * job->inner : 0;
    if (job->segments == 0)
        return bench_say(why, "length times inner is more than count");
    if (c->ragged <= BENCH_EQUAL)
        job->count = job->segments * job->length;
    job->traffic = job->src_span = job->count * job->src_elem;
    if (c->ragged == BENCH_POWER)
        job->power_scale = (job->count << BENCH_SCALE_BITS) / bench_power_sum(job, job->segments);
    if (c->ragged) {
        job->offset_bytes = job->count <= INT32_MAX ? 4 : 8;
        job->offsets_at = bench_add_array(job, (job->segments + 1) * job->offset_bytes);
    }
    return true;
}

/* Short lengths are the hard ones, so half are up to 1024. */
static size_t pick_length(uint64_t *dice, size_t most)
{
    return bench_log_uniform(dice, most > 1 ? 2 : 1,
                             bench_one_in(dice, 2) && most > 1024 ? 1024 : most);
}

void bench_pick_segments(uint64_t *dice, bench_case *c, bool has_axes)
{
    if (bench_one_in(dice, has_axes ? 3 : 2))
        c->ragged = bench_one_in(dice, 3) ? BENCH_POWER : BENCH_RANDOM;
    else if (has_axes && bench_one_in(dice, 2))
        c->inner = pick_length(dice, c->count / 8);
    size_t inner = c->inner ? c->inner : 1, rows = bench_divide_up(c->count, inner);
    size_t segments = c->inner && bench_one_in(dice, 2) ? 1 : rows / pick_length(dice, rows);
    c->length = rows / segments;
    c->count = (rows - rows % c->length) * inner;
}

ferry_status bench_fill_segments(bench_rig *rig, const bench_job *job)
{
    if (job->formula == BENCH_CSR)
        TRY(bench_rig_launch(rig, NULL, "fill_columns", job,
                             bench_divide_up(job->count, BENCH_CHUNK)));
    return job->ragged ? bench_rig_launch(rig, NULL, "fill_offsets", job, job->segments + 1)
                       : FERRY_OK;
}

const ferry_segments *bench_segments(const bench_call *call, ferry_segments *room)
{
    const bench_job *job = &call->job;
    *room = (ferry_segments){.count = job->segments / job->inner};
    if (job->ragged) {
        room->offsets = bench_array(call, job->offsets_at);
        room->offset_type = job->offset_bytes == 4 ? FERRY_I32 : FERRY_I64;
    } else {
        room->length = job->length;
        room->inner = job->inner;
    }
    return bench_has_segments(call->c) ? room : NULL;
}
