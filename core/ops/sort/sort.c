#include "sort.h"

#include <ferry/host/sort.h>

static uint64_t infinity_of(ferry_type type)
{
    return type == FERRY_F64   ? 0x7ff0000000000000
           : type == FERRY_F32 ? 0x7f800000
           : type == FERRY_F16 ? 0x7c00
                               : 0x7f80;
}

/* Minus infinity becomes 0. With no values, a negative NaN is below that, and wraps to the top. */
static sort_order order_of(ferry_type type, bool descending)
{
    uint64_t all = UINT64_MAX >> (64 - 8 * ferry_type_bytes(type));
    sort_order order = SORT_UNSIGNED;
    if (ferry_type_is_float(type)) {
        order.magnitude = order.flips = all / 2;
        order.largest = infinity_of(type);
        order.bias = order.largest + 1;
    } else if (ferry_type_kind(type) == FERRY_KIND_SIGNED) {
        order.bias = all / 2 + 1;
    }
    if (descending) {
        order.direction = UINT64_MAX;
        order.bias = ~order.bias;
    }
    return order;
}

static ferry_status check_values(const ferry_sort_desc *desc, size_t length)
{
    if (!desc->dst_values && desc->count > 0 && (desc->src_values || desc->value_bytes))
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_sort: %s is given, but dst_values is NULL. Give that too.",
                          desc->src_values ? "src_values" : "value_bytes");
    if (!desc->dst_values)
        return FERRY_OK;
    FERRY_TRY(ferry_require_elem_bytes("ferry_sort: value_bytes", desc->value_bytes));
    if (!desc->src_values && desc->count > 0 && desc->value_bytes != 8 &&
        (desc->value_bytes != 4 || length - 1 > UINT32_MAX))
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_sort: src_values is NULL, which gives indices among %zu keys, and "
                          "value_bytes is %zu. Indices have 8 bytes, or 4 for up to 2^32 keys.",
                          length, desc->value_bytes);
    return FERRY_OK;
}

static ferry_status take_shape(const ferry_sort_desc *desc, ferry_sort_request *request)
{
    const ferry_segments whole = {.count = 1, .length = desc->count};
    const ferry_segments *segments = desc->segments ? desc->segments : &whole;
    FERRY_TRY(ferry_require_segments("ferry_sort", segments, desc->count));
    if (segments->inner > 1)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_sort: the segments' inner is %zu, and a sort's is 1. Bring the "
                          "axis to the end first.",
                          segments->inner);
    request->count = desc->count;
    request->segments = segments->count;
    request->length = segments->offsets ? desc->count : segments->length;
    request->offset_bytes = ferry_type_bytes(segments->offset_type);
    if (desc->keep && segments->offsets)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_sort: keep is %zu, and must be 0 for ragged segments.",
                          desc->keep);
    if (desc->keep > request->length)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_sort: keep is %zu, and the length only %zu.",
                          desc->keep, request->length);
    request->keep = desc->keep < request->length ? desc->keep : 0;
    return FERRY_OK;
}

/* An input that is sorted in place is checked as its output. */
static ferry_status describe(const ferry_sort_desc *desc, const ferry_sort_request *r,
                             ferry_array *arrays)
{
    size_t results = desc->keep ? r->segments * desc->keep : r->count;
    if (desc->dst || !desc->dst_values)
        FERRY_TRY(ferry_array_describe("ferry_sort: dst", desc->dst, results, r->key_bytes,
                                       r->key_bytes, &arrays[SORT_DST]));
    if (!desc->src || desc->src != desc->dst || desc->keep)
        FERRY_TRY(ferry_array_describe("ferry_sort: src", desc->src, r->count, r->key_bytes,
                                       r->key_bytes, &arrays[SORT_SRC]));
    if (desc->dst_values)
        FERRY_TRY(ferry_array_describe("ferry_sort: dst_values", desc->dst_values, results,
                                       r->value_bytes, 1, &arrays[SORT_DST_VALUES]));
    if (desc->src_values && (desc->src_values != desc->dst_values || desc->keep))
        FERRY_TRY(ferry_array_describe("ferry_sort: src_values", desc->src_values, r->count,
                                       r->value_bytes, 1, &arrays[SORT_SRC_VALUES]));
    arrays[SORT_DST_VALUES].is_output = true;
    return r->offset_bytes ? ferry_array_describe("the segments' offsets", desc->segments->offsets,
                                                  ferry_add_sat(r->segments, 1), r->offset_bytes,
                                                  r->offset_bytes, &arrays[SORT_OFFSETS])
                           : FERRY_OK;
}

static ferry_status run(ferry_queue *queue, ferry_sort_request *request)
{
    if (ferry_sort_keeps_few(request))
        return ferry_sort_few(queue, request);
    ferry_sort_plan plan;
    FERRY_TRY(ferry_sort_prepare(queue, request, &plan));
    if (plan.scratch_bytes == 0)
        return ferry_sort_run(queue, request, &plan);
    FERRY_TRY(ferry_scratch_begin(queue, plan.scratch_bytes, &request->ranges[SORT_SCRATCH]));
    return ferry_scratch_end(queue, ferry_sort_run(queue, request, &plan));
}

ferry_status ferry_sort(ferry_queue *queue, const ferry_sort_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(ferry_require_type(queue, "ferry_sort", desc->type));
    ferry_sort_request request = {.key_bytes = ferry_type_bytes(desc->type),
                                  .value_bytes = desc->value_bytes,
                                  .order = order_of(desc->type, desc->descending),
                                  .has_dst = desc->dst != NULL,
                                  .has_indices = desc->dst_values && !desc->src_values};
    FERRY_TRY(take_shape(desc, &request));
    FERRY_TRY(check_values(desc, request.length));
    if (request.count == 0 || request.segments == 0)
        return FERRY_OK;
    size_t sizes = desc->value_bytes | (uintptr_t)desc->dst_values | (uintptr_t)desc->src_values;
    request.unit_bytes = ferry_min(ferry_low_bit(sizes), sizeof(uint64_t));

    ferry_array arrays[SORT_RANGES] = {0};
    FERRY_TRY(describe(desc, &request, arrays));
    FERRY_TRY(ferry_arrays_find(queue, arrays, SORT_RANGES));
    for (size_t i = 0; i < SORT_RANGES; i++)
        request.ranges[i] = arrays[i].range;
    if (!arrays[SORT_SRC].what)
        request.ranges[SORT_SRC] = request.ranges[SORT_DST];
    if (!arrays[SORT_SRC_VALUES].what)
        request.ranges[SORT_SRC_VALUES] = request.ranges[SORT_DST_VALUES];
    return ferry_arrays_release(arrays, SORT_RANGES, run(queue, &request));
}
