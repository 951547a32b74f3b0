#include "reduce.h"

ferry_status ferry_reduce(ferry_queue *queue, const ferry_reduce_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    ferry_scan_desc fields = {desc->dst,
                              desc->src,
                              desc->count,
                              desc->type,
                              desc->op,
                              desc->dst_type,
                              .formula = desc->formula,
                              .custom = desc->custom,
                              .segments = desc->segments};
    return ferry_fold(queue, false, &fields, ferry_reduce_gpu);
}
