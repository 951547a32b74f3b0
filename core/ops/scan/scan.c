#include "scan.h"

ferry_status ferry_scan(ferry_queue *queue, const ferry_scan_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    ferry_fold_request request = {.count = desc->count,
                                  .type = desc->type,
                                  .dst_type = desc->dst_type,
                                  .op = desc->op,
                                  .exclusive = desc->exclusive};
    return ferry_fold(queue, true, request, desc->dst, desc->src,
                      ferry_takes_cpu_form(queue) ? ferry_scan_cpu : ferry_scan_gpu);
}
