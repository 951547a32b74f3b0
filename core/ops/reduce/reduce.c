#include "reduce.h"

static ferry_status check_choices(const ferry_queue *queue, const char *call,
                                  ferry_fold_request *request)
{
    static const char *const kinds[] = {"unsigned", "signed", "float"};
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_type(queue, call, request->type));
    if (!request->dst_type && request->op == FERRY_OP_SUM && ferry_type_bytes(request->type) < 4)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: a sum of %s soon outgrows its type, so name a dst_type: a wider "
                          "one, or %s itself if that is meant.",
                          call, ferry_type_name(request->type), ferry_type_name(request->type));
    request->dst_type = request->dst_type ? request->dst_type : request->type;
    FERRY_TRY(ferry_require_type(queue, call, request->dst_type));
    if (ferry_type_kind(request->dst_type) != ferry_type_kind(request->type) ||
        ferry_type_bytes(request->dst_type) < ferry_type_bytes(request->type))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: dst_type is %s, and must be %s or a wider %s type.", call,
                          ferry_type_name(request->dst_type), ferry_type_name(request->type),
                          kinds[ferry_type_kind(request->type)]);
    if ((unsigned)request->op > FERRY_OP_MAX)
        return ferry_fail(FERRY_ERR_INVALID, "%s: %u is not an op (ferry_op).", call,
                          (unsigned)request->op);
    return FERRY_OK;
}

ferry_status ferry_fold(ferry_queue *queue, bool is_scan, ferry_fold_request request, void *dst,
                        const void *src, ferry_fold_form *form)
{
    FERRY_TRY(check_choices(queue, is_scan ? "ferry_scan" : "ferry_reduce", &request));
    size_t dst_bytes = ferry_type_bytes(request.dst_type),
           src_bytes = ferry_type_bytes(request.type);
    ferry_array sides[2];
    FERRY_TRY(ferry_array_describe(is_scan ? "ferry_scan: dst" : "ferry_reduce: dst", dst,
                                   is_scan ? request.count : 1, dst_bytes, dst_bytes, &sides[0]));
    FERRY_TRY(ferry_array_describe(is_scan ? "ferry_scan: src" : "ferry_reduce: src", src,
                                   request.count, src_bytes, src_bytes, &sides[1]));
    if (sides[0].rows.extent == 0)
        return FERRY_OK;
    FERRY_TRY(ferry_arrays_find(queue, sides, 2, is_scan));
    request.dst = sides[0].range;
    request.src = sides[1].range;
    return ferry_arrays_release(sides, 2, form(queue, &request));
}

ferry_status ferry_fold_variant(ferry_queue *queue, const char *kernel,
                                const ferry_fold_request *request, ferry_kernel **out)
{
    static const char *const ops[] = {"SUM", "MIN", "MAX"};
    return ferry_variant_get(queue->device, kernel,
                             FERRY_SETTINGS({"TYPE", .type = request->type},
                                            {"DST", .type = request->dst_type},
                                            {"OP", .text = ops[request->op]}),
                             out);
}

ferry_status ferry_reduce(ferry_queue *queue, const ferry_reduce_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    ferry_fold_request request = {
        .count = desc->count, .type = desc->type, .dst_type = desc->dst_type, .op = desc->op};
    return ferry_fold(queue, false, request, desc->dst, desc->src,
                      ferry_takes_cpu_form(queue) ? ferry_reduce_cpu : ferry_reduce_gpu);
}
