/* Turns each job's counts into places, and hands on its buckets. An item has a digit, and a slice
 * of the chunks. The group's size is a power of two. */
#define KEY 8
#define VALUE 0
#include "lists.h"

#define IN_FLIGHT (FERRY_LANES < 32 ? 4 : 16)

typedef FERRY_LOCAL_PTR(uint64_t) local_sums;

FERRY_INLINE uint64_t add_some(memory m, const sort_params *p, uint64_t cell, uint32_t chunks,
                               uint64_t sum, bool records, bool is_wide)
{
    FERRY_GLOBAL uint32_t *bases = TABLE(uint32_t, bases) + cell;
    uint32_t counts[IN_FLIGHT];
    FERRY_UNROLL
    for (uint32_t k = 0; k < IN_FLIGHT; k++)
        counts[k] = k < chunks ? bases[k << p->bits] : 0;
    FERRY_UNROLL
    for (uint32_t k = 0; k < IN_FLIGHT; k++) {
        if (records && k < chunks)
            bases[k << p->bits] = (uint32_t)sum;
        if (records && k < chunks && is_wide)
            TABLE(uint32_t, high_bases)[cell + (k << p->bits)] = (uint32_t)(sum >> 32);
        sum += counts[k];
    }
    return sum;
}

/* Adds the digit's counts in these chunks to `sum`, which it may first record in each one's place.
 */
FERRY_INLINE uint64_t add_chunks(memory m, const sort_params *p, sort_job job, uint32_t first,
                                 uint32_t end, uint64_t sum, bool records)
{
    for (; first < end; first += IN_FLIGHT) {
        uint64_t cell =
            ((uint64_t)(job.first_chunk + first) << p->bits) + (RANK & ((1U << p->bits) - 1));
        sum = FERRY_LANES > 1 && end - first >= IN_FLIGHT && p->length >> 32 == 0
                  ? add_some(m, p, cell, IN_FLIGHT, sum, records, false)
                  : add_some(m, p, cell, end - first, sum, records, p->length >> 32);
    }
    return sum;
}

/* Neighbouring buckets go together: as many, in an aligned power of two, as fit a batch. */
FERRY_INLINE void hand_on_bucket(memory m, const sort_params *p, sort_job job, local_sums starts,
                                 uint32_t slices, bool is_sorted)
{
    uint32_t digits = 1, shift = shift_of(p, job);
    for (uint32_t more = 2; more <= 1U << p->bits; more *= 2) {
        uint32_t first = RANK & (0 - more);
        if (starts[(first + more) * slices] - starts[first * slices] <= p->batch)
            digits = more;
    }
    if (RANK & (digits - 1))
        return;
    sort_job bucket = {
        job.first + starts[RANK * slices], starts[(RANK + digits) * slices] - starts[RANK * slices],
        job.low + ((uint64_t)RANK << shift), is_sorted ? 0 : shift, side_after(job.side)};
    hand_on(m, p, p->level + 1, bucket);
}

FERRY_INLINE void plan_job(memory m, const sort_params *p, FERRY_GLOBAL sort_job *listed,
                           local_sums starts, local_sums scratch)
{
    sort_job job = *listed;
    uint32_t chunks = (job.tiles - 1) / p->chunk_tiles + 1, slices = ITEMS >> p->bits;
    uint64_t least = UINT64_MAX, greatest = 0, total;
    for (uint32_t chunk = job.first_chunk + RANK; chunk < job.first_chunk + chunks;
         chunk += ITEMS) {
        least = ferry_min(least, TABLE(uint64_t, extremes)[2 * chunk]);
        greatest = ferry_max(greatest, TABLE(uint64_t, extremes)[2 * chunk + 1]);
    }
    uint32_t slice = RANK >> p->bits, cell = (RANK - (slice << p->bits)) * slices + slice;
    uint32_t each = (chunks - 1) / slices + 1, end = ferry_min(slice * each + each, chunks);
    uint64_t sum = add_chunks(m, p, job, slice * each, end, 0, false);
    least = ferry_group_reduce_u64(FERRY_OP_MIN, least, scratch);
    starts[cell] = sum;
    greatest = ferry_group_reduce_u64(FERRY_OP_MAX, greatest, scratch);
    starts[RANK] = ferry_group_scan_before_u64(FERRY_OP_SUM, starts[RANK], scratch, &total);
    if (RANK == 0)
        starts[ITEMS] = total;
    ferry_barrier();

    /* Where the keys span far less than was thought, counting again is cheaper than a poor digit.
     * Equal keys still leave the source, where a batch would take its indices for a segment's. */
    uint32_t width = width_of(greatest - least);
    bool stays =
        width <= p->later_bits && (width ? width + 3 <= job.width : job.side != SORT_SOURCE);
    add_chunks(m, p, job, slice * each, stays ? 0 : end, starts[cell], true);
    if (stays && RANK == 0) {
        listed->stays = true;
        job.low += least;
        job.width = width;
        hand_on(m, p, p->level + 1, job);
    } else if (!stays && slice == 0) {
        hand_on_bucket(m, p, job, starts, slices, width == 0 || shift_of(p, job) == 0);
    }
}

FERRY_KERNEL FERRY_GROUP_LIMIT(1024) void ferry_sort_plan(SORT_PARAMS, ferry_local_arg space)
{
    memory m = MEMORY;
    uint32_t jobs = LISTED(levels[p.level].jobs);
    for (uint32_t job = GROUP; job < jobs; job += p.groups)
        plan_job(m, &p, jobs_of(m, &p, p.level) + job, ferry_local_ptr(uint64_t, space),
                 LOCAL_AT(uint64_t, 0));
}
