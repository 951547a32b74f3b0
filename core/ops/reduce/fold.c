#include "reduce.h"

static ferry_status check_operator(const char *call, const ferry_scan_desc *desc)
{
    const ferry_operator *custom = desc->custom;
    FERRY_TRY(ferry_require_zeros("the operator", custom->reserved, FERRY_COUNT(custom->reserved)));
    if (desc->op)
        return ferry_fail(FERRY_ERR_INVALID, "%s: op and custom are both given. Give one of them.",
                          call);
    if (!custom->identity || !custom->combine)
        return ferry_fail(FERRY_ERR_INVALID, "%s: the operator has NULL for its %s.", call,
                          custom->identity ? "combine" : "identity");
    if (!custom->type != !custom->bytes)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s: an operator on a struct has a type and its bytes, and one on numbers has neither.",
            call);
    if (custom->bytes > FERRY_MAX_OPERATOR_BYTES)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "%s: the operator's struct has %zu bytes, and the limit is %d.", call,
                          custom->bytes, FERRY_MAX_OPERATOR_BYTES);
    if (custom->type && (desc->type || desc->dst_type))
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s: the operator's struct takes the place of type and dst_type, so leave those 0.",
            call);
    return FERRY_OK;
}

static ferry_status check_index_type(ferry_type type, size_t length)
{
    if (!ferry_type_is_index(type))
        return ferry_fail(
            FERRY_ERR_INVALID,
            "ferry_reduce: dst_type is %s, and an index is an integer of 32 or 64 bits.",
            ferry_type_name(type));
    if (ferry_type_bytes(type) == 4 &&
        length > (type == FERRY_I32 ? (size_t)INT32_MAX + 1 : UINT32_MAX))
        return ferry_fail(
            FERRY_ERR_INVALID,
            "ferry_reduce: dst_type is %s, which is too narrow for an index among %zu elements.",
            ferry_type_name(type), length);
    return FERRY_OK;
}

static ferry_status check_total_type(const char *call, const ferry_scan_desc *desc,
                                     ferry_type total)
{
    static const char *const kinds[] = {"unsigned", "signed", "float"};
    const char *name = ferry_type_name(desc->type);
    if (!desc->dst_type && !desc->custom && desc->op == FERRY_OP_SUM &&
        ferry_type_bytes(total) < 4 && !ferry_type_is_float(total))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: a sum of %s soon outgrows its type, so name a dst_type: a wider "
                          "one, or %s itself if that is meant.",
                          call, name, name);
    if (total != desc->type && (ferry_type_kind(total) != ferry_type_kind(desc->type) ||
                                ferry_type_bytes(total) <= ferry_type_bytes(desc->type)))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: dst_type is %s, and must be %s or a wider %s type.", call,
                          ferry_type_name(total), name, kinds[ferry_type_kind(desc->type)]);
    return FERRY_OK;
}

static ferry_status take_types(const ferry_queue *queue, const char *call,
                               const ferry_scan_desc *desc, ferry_fold_request *request)
{
    bool gives_index = desc->op >= FERRY_OP_ARGMIN;
    if ((unsigned)desc->op > FERRY_OP_ARGMAX || (gives_index && request->is_scan))
        return ferry_fail(FERRY_ERR_INVALID, "%s: %u is not an op (ferry_op) that it has.", call,
                          (unsigned)desc->op);
    FERRY_TRY(desc->custom ? check_operator(call, desc) : FERRY_OK);
    request->op = desc->custom ? FERRY_OP_CUSTOM : (unsigned)desc->op;
    ferry_type total = desc->dst_type ? desc->dst_type : gives_index ? FERRY_U64 : desc->type;
    request->values.user =
        (ferry_user_code){desc->formula, desc->custom, desc->type, .dst_type = total};
    if (desc->custom && desc->custom->type) {
        request->src_bytes = request->dst_bytes = request->total_bytes = desc->custom->bytes;
        return FERRY_OK;
    }
    FERRY_TRY(ferry_require_type(queue, call, desc->type));
    FERRY_TRY(ferry_require_type(queue, call, total));
    request->src_bytes = ferry_type_bytes(desc->type);
    request->dst_bytes = ferry_type_bytes(total);
    size_t index_bytes = request->src_bytes <= 4 && request->count < UINT32_MAX ? 4 : 8;
    request->total_bytes = gives_index ? 2 * index_bytes : ferry_max(request->dst_bytes, 4);
    return gives_index ? check_index_type(total, request->length)
                       : check_total_type(call, desc, total);
}

static ferry_status take_segments(const char *call, const ferry_segments *segments,
                                  ferry_fold_request *request)
{
    FERRY_TRY(ferry_require_segments(call, segments, request->count));
    request->segments = segments->count;
    request->inner = ferry_max(segments->inner, 1);
    request->offset_type = segments->offset_type;
    request->length = segments->offsets ? request->count : segments->length;
    return FERRY_OK;
}

static ferry_status describe(const ferry_queue *queue, const ferry_scan_desc *desc,
                             ferry_fold_request *request)
{
    ferry_values *values = &request->values;
    bool is_scan = request->is_scan;
    size_t results = is_scan ? request->count : ferry_mul_sat(request->segments, request->inner);
    size_t offset_bytes = ferry_type_bytes(request->offset_type);
    FERRY_TRY(ferry_array_describe(is_scan ? "ferry_scan: dst" : "ferry_reduce: dst", desc->dst,
                                   results, request->dst_bytes,
                                   values->user.type ? request->dst_bytes : 1, &values->arrays[0]));
    FERRY_TRY(ferry_values_describe(queue, values, 2,
                                    is_scan ? "ferry_scan: src" : "ferry_reduce: src", desc->src,
                                    request->count));
    for (size_t k = 0; k < values->operand_count; k++)
        values->operands[k].may_be_first &= is_scan;
    values->arrays[1] = (ferry_array){0};
    return offset_bytes ? ferry_array_describe("the segments' offsets", desc->segments->offsets,
                                               ferry_add_sat(request->segments, 1), offset_bytes,
                                               offset_bytes, &values->arrays[1])
                        : FERRY_OK;
}

enum { SHORT_ROW_BYTES = 256 };

/* Such a row is best one item's, as a column is; unless neighbouring ones lie in the same banks. */
static bool has_short_rows(const ferry_fold_request *request)
{
    size_t bytes = ferry_mul_sat(request->length, request->src_bytes);
    return request->segments > 1 && bytes > 0 && bytes <= SHORT_ROW_BYTES &&
           (bytes % CHUNK != 0 || bytes == CHUNK);
}

ferry_status ferry_fold(ferry_queue *queue, bool is_scan, const ferry_scan_desc *desc,
                        ferry_fold_form *of_rows)
{
    const char *call = is_scan ? "ferry_scan" : "ferry_reduce";
    const ferry_segments whole = {.count = 1, .length = desc->count};
    ferry_fold_request request;
    request.count = desc->count;
    request.is_scan = is_scan;
    request.is_exclusive = desc->exclusive;
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(take_segments(call, desc->segments ? desc->segments : &whole, &request));
    FERRY_TRY(take_types(queue, call, desc, &request));
    FERRY_TRY(describe(queue, desc, &request));
    if (request.values.arrays[0].rows.extent == 0 || request.segments == 0)
        return FERRY_OK;
    if (request.length <= 1 && !request.offset_type) {
        request.segments *= request.inner;
        request.inner = 1;
    }
    ferry_fold_form *form = request.inner > 1             ? ferry_fold_columns
                            : ferry_takes_cpu_form(queue) ? ferry_fold_cpu
                            : request.offset_type         ? ferry_fold_segments
                            : has_short_rows(&request)    ? ferry_fold_columns
                                                          : of_rows;
    FERRY_TRY(ferry_values_find(queue, &request.values));
    return ferry_values_release(&request.values, form(queue, &request));
}

ferry_status ferry_fold_pass(ferry_queue *queue, const char *kernel,
                             const ferry_fold_request *request, const ferry_setting *more,
                             ferry_pass *pass)
{
    static const char *const ops[] = {"SUM", "MIN", "MAX", "ARGMIN", "ARGMAX", "CUSTOM"};
    const ferry_user_code *user = &request->values.user;
    char row[64] = "";
    if (!user->type)
        snprintf(row, sizeof row, "(custom,ferry_custom,%zu,STRUCT,custom)", request->total_bytes);
    const char *text = user->type ? NULL : row;
    ferry_setting settings[8] = {{"TYPE", user->type, .text = text},
                                 {"DST", user->dst_type, .text = text},
                                 {"OP", .text = ops[request->op]}};
    size_t count = 3;
    if (request->op == FERRY_OP_ARGMIN || request->op == FERRY_OP_ARGMAX)
        settings[count++] = (ferry_setting){"INDEX_BYTES", .number = request->total_bytes / 2};
    while (more && more->name)
        settings[count++] = *more++;
    pass->ranges[0] = request->values.arrays[0].range;
    pass->values = &request->values;
    return ferry_skeleton_get(queue->device, kernel, settings, user, &pass->kernel);
}
