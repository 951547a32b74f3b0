#ifndef FERRY_CORE_OPS_HISTOGRAM_HISTOGRAM_H
#define FERRY_CORE_OPS_HISTOGRAM_HISTOGRAM_H

#include "kernels/histogram/params.h"
#include "ops/ops.h"

/* Checked, and not empty. dst is already cleared, and `edges` made. */
typedef struct ferry_histogram_request {
    ferry_range dst, src, edges;
    size_t count;
    ferry_type type;
    histogram_rule rule;
} ferry_histogram_request;

ferry_status ferry_histogram_gpu(ferry_queue *queue, const ferry_histogram_request *request);
ferry_status ferry_histogram_cpu(ferry_queue *queue, const ferry_histogram_request *request);

/* The numbers with which the kernels find a bin. The second is false when the type has no value in
 * the range (rule.c). */
histogram_edges_params ferry_histogram_edges(const ferry_histogram_desc *desc);
bool ferry_histogram_rule(const ferry_histogram_desc *desc, histogram_rule *rule);

#endif
