#ifndef FERRY_CORE_OPS_LOOKUP_LOOKUP_H
#define FERRY_CORE_OPS_LOOKUP_LOOKUP_H

#include "kernels/lookup/params.h"
#include "ops/ops.h"

/* Checked, and not empty. */
typedef struct ferry_lookup_request {
    ferry_range dst, src, table;
    size_t count, index_bytes, entry_bytes;
    size_t entries; /* that an index can reach, so that one unsigned comparison is the whole test */
} ferry_lookup_request;

ferry_status ferry_lookup_gpu(ferry_queue *queue, const ferry_lookup_request *request);
ferry_status ferry_lookup_cpu(ferry_queue *queue, const ferry_lookup_request *request);

#endif
