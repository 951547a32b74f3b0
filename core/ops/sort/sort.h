/* A sort is planned whole, with its kernels and its scratch, before its first pass is queued. */
#ifndef FERRY_CORE_OPS_SORT_SORT_H
#define FERRY_CORE_OPS_SORT_SORT_H

#include "kernels/sort/params.h"
#include "ops/ops.h"

enum {
    SORT_DST,
    SORT_DST_VALUES,
    SORT_SRC,
    SORT_SRC_VALUES,
    SORT_SCRATCH,
    SORT_OFFSETS,
    SORT_RANGES
};

typedef struct ferry_sort_request {
    ferry_range ranges[SORT_RANGES];
    size_t count, segments, length, keep; /* a ragged segment's length is `count` at most */
    size_t key_bytes, value_bytes, unit_bytes, offset_bytes;
    sort_order order;
    bool has_dst, has_indices;
} ferry_sort_request;

typedef struct ferry_sort_plan {
    sort_params params;
    ferry_pass passes[SORT_MERGE + 1]; /* one with no kernel is left out */
    uint8_t bits[SORT_MAX_LEVELS];     /* of each level's digit */
    uint32_t local_at[SORT_MERGE + 1][SORT_LOCAL_ARRAYS];
    sort_tally most[SORT_MAX_LEVELS];
    uint32_t levels, merges, finish_bits;
    size_t scratch_bytes;
} ferry_sort_plan;

#define SORT_UNSIGNED ((sort_order){.magnitude = UINT64_MAX, .largest = UINT64_MAX, .direction = 1})

/* The request's ranges need to be set only for the run (passes.c). */
ferry_status ferry_sort_prepare(ferry_queue *queue, const ferry_sort_request *request,
                                ferry_sort_plan *plan);
ferry_status ferry_sort_run(ferry_queue *queue, const ferry_sort_request *request,
                            ferry_sort_plan *plan);

/* Gives the pass the request's ranges, and runs it. */
ferry_status ferry_sort_pass_run(ferry_queue *queue, const ferry_range *ranges, ferry_pass pass,
                                 sort_params params);

/* For a `keep` that is a small part of long rows (keep.c). */
bool ferry_sort_keeps_few(const ferry_sort_request *request);
ferry_status ferry_sort_few(ferry_queue *queue, const ferry_sort_request *request);

/* Returns the offset of so many more bytes of scratch. */
static inline size_t ferry_sort_reserve(size_t *total, size_t bytes)
{
    size_t offset = *total;
    *total = ferry_add_sat(offset, ferry_round_up(bytes, FERRY_LINE_BYTES));
    return offset;
}

#endif
