/* What reduce and scan share: both fold values into totals. */
#ifndef FERRY_CORE_OPS_REDUCE_REDUCE_H
#define FERRY_CORE_OPS_REDUCE_REDUCE_H

#include "kernels/reduce/params.h"
#include "ops/ops.h"

enum { FERRY_OP_CUSTOM = FERRY_OP_ARGMAX + 1 };

typedef struct ferry_fold_request {
    ferry_values values; /* its own arrays are dst and the offsets */
    size_t count;
    size_t segments, length, inner; /* with no segments, one of all the elements */
    ferry_type offset_type;         /* 0 for regular segments */
    unsigned op;
    size_t src_bytes, dst_bytes, total_bytes;
    bool is_scan, is_exclusive;
} ferry_fold_request;

/* Checks a call, and gives it to the form that suits it: `of_rows` is a GPU's for regular segments
 * of neighbouring elements. ferry_reduce passes its fields as a scan's (fold.c). */
typedef ferry_status ferry_fold_form(ferry_queue *queue, const ferry_fold_request *request);
ferry_status ferry_fold(ferry_queue *queue, bool is_scan, const ferry_scan_desc *desc,
                        ferry_fold_form *of_rows);

ferry_fold_form ferry_reduce_gpu, ferry_fold_segments, ferry_fold_columns, ferry_fold_cpu;

/* Begins a pass whose first range is dst. `more` are the settings after TYPE, DST and OP, or NULL.
 */
ferry_status ferry_fold_pass(ferry_queue *queue, const char *kernel,
                             const ferry_fold_request *request, const ferry_setting *more,
                             ferry_pass *pass);

/* Whether a total's bits may depend on the order in which it was folded. */
static inline bool ferry_fold_is_rounded(const ferry_fold_request *request)
{
    return request->op == FERRY_OP_CUSTOM ||
           (request->op == FERRY_OP_SUM && ferry_type_is_float(request->values.user.type));
}

/* Cuts the segments into tiles of at most so many steps (segments.c). */
segment_shape ferry_segments_cut(const ferry_fold_request *request, size_t steps);

static inline size_t ferry_cuts_bytes(const segment_shape *shape)
{
    return shape->offset_bytes
               ? ferry_round_up((shape->tiles + (size_t)1) * sizeof(uint64_t), FERRY_LINE_BYTES)
               : 0;
}

/* Gives the pass the offsets and the cuts as its second and third ranges, and finds those if the
 * segments are ragged. That also clears the shape's chunks of signals, in its fourth. */
ferry_status ferry_segments_locate(ferry_queue *queue, const ferry_fold_request *request,
                                   const segment_shape *shape, ferry_range cuts, ferry_pass *pass);

/* ---- The first pass down columns ---- */

typedef struct ferry_column_pass {
    ferry_pass pass;
    columns_shape *shape;      /* in its parameters */
    size_t total_rows;         /* that it leaves of each column; with 1 it is the only pass */
    size_t totals_local_bytes; /* that it needs while it only leaves those */
} ferry_column_pass;

/* The first leaves `shape` NULL for columns that do not suit it (narrow.c, wide.c). */
ferry_status ferry_plan_narrow_columns(ferry_queue *queue, const ferry_fold_request *request,
                                       narrow_params *p, ferry_column_pass *first);
ferry_status ferry_plan_wide_columns(ferry_queue *queue, const ferry_fold_request *request,
                                     columns_params *p, ferry_column_pass *first);

/* ---- Tiles that need the totals of those before them (chain.c) ---- */

/* `read_bytes` are read for each element. */
chain_params ferry_chain_of(const ferry_queue *queue, size_t tiles, size_t read_bytes);
size_t ferry_chain_bytes(const chain_params *chain, size_t total_bytes);

/* Runs a pass whose parameters hold `chain`, and whose last range is scratch for its signals.
 * It first clears so many bytes of those. */
ferry_status ferry_chain_run(ferry_queue *queue, const ferry_pass *pass, chain_params *chain,
                             size_t bytes_to_clear, bool is_in_place);

#endif
