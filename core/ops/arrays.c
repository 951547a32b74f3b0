#include "arrays.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/types.h"
#include "device/queue.h"

ferry_status ferry_matrix_describe(const char *what, const void *address, size_t rows, size_t cols,
                                   size_t elem_bytes, size_t pitch, size_t align, ferry_array *out)
{
    size_t row_bytes;
    *out = (ferry_array){.what = what, .align = align};
    FERRY_TRY(ferry_multiply(what, cols, elem_bytes, &row_bytes));
    return ferry_rows_describe(what, address, rows, row_bytes, pitch, &out->rows);
}

ferry_status ferry_array_describe(const char *what, const void *address, size_t count,
                                  size_t elem_bytes, size_t align, ferry_array *out)
{
    return ferry_matrix_describe(what, address, 1, count, elem_bytes, 0, align, out);
}

static ferry_status find(const ferry_queue *queue, ferry_array *array)
{
    const ferry_rows *rows = &array->rows;
    if (!array->what)
        return FERRY_OK;
    FERRY_TRY(ferry_range_find_on(queue->device, array->what, rows->address, rows->extent,
                                  &array->range));
    if (rows->extent > 0 && (uintptr_t)rows->address % array->align != 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s is %p, which is not aligned: it must be a multiple of %zu.",
                          array->what, rows->address, array->align);
    if (rows->extent > 0 && rows->pitch % array->align != 0)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s has a pitch of %zu bytes, which is not aligned: it must be a multiple of %zu.",
            array->what, rows->pitch, array->align);
    return FERRY_OK;
}

static ferry_status check_apart(const ferry_array *arrays, size_t count, size_t output)
{
    for (size_t i = 1; i < count; i++) {
        if (i == output ||
            (output == 0 && arrays[i].may_be_first && ferry_arrays_are_same(arrays, &arrays[i])))
            continue;
        if (ferry_rows_check_apart("they", arrays[output].rows, arrays[i].rows) != FERRY_OK)
            return ferry_fail(FERRY_ERR_INVALID, "%s shares memory with %s: %s",
                              arrays[output].what, arrays[i].what, ferry_last_error());
    }
    return FERRY_OK;
}

ferry_status ferry_arrays_find(const ferry_queue *queue, ferry_array *arrays, size_t count)
{
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = find(queue, &arrays[i]);
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = i == 0 || arrays[i].is_output ? check_apart(arrays, count, i) : FERRY_OK;
    return status == FERRY_OK ? FERRY_OK : ferry_arrays_release(arrays, count, status);
}

ferry_status ferry_arrays_release(ferry_array *arrays, size_t count, ferry_status status)
{
    for (size_t i = 0; i < count; i++)
        ferry_range_release(&arrays[i].range);
    return status;
}

ferry_status ferry_require_type(const ferry_queue *queue, const char *call, ferry_type type)
{
    if (ferry_type_bytes(type) == 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: %u is not a type. Give a ferry_type, such as FERRY_F32.", call,
                          (unsigned)type);
    if (type == FERRY_F64 && !queue->device->info->has_f64)
        return ferry_fail(FERRY_ERR_UNSUPPORTED, "%s: %s has no f64.", call,
                          queue->device->info->selector);
    return FERRY_OK;
}

ferry_status ferry_require_elem_bytes(const char *what, size_t bytes)
{
    if (bytes == 0 || bytes > FERRY_MAX_ELEM_BYTES)
        return ferry_fail(bytes ? FERRY_ERR_LIMIT : FERRY_ERR_INVALID,
                          "%s is %zu, and must be from 1 to %d.", what, bytes,
                          FERRY_MAX_ELEM_BYTES);
    return FERRY_OK;
}

ferry_status ferry_require_segments(const char *call, const ferry_segments *segments, size_t count)
{
    FERRY_TRY(
        ferry_require_zeros("the segments", segments->reserved, FERRY_COUNT(segments->reserved)));
    size_t inner = ferry_max(segments->inner, 1);
    if (segments->offsets ? segments->length || segments->inner > 1 : segments->offset_type != 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: ragged segments have offsets and their type, and regular ones a "
                          "length and an inner. These have some of each.",
                          call);
    if (segments->offsets && !ferry_type_is_index(segments->offset_type))
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: offset_type is %s, and must be an integer of 32 or 64 bits.", call,
                          ferry_type_name(segments->offset_type));
    if (!segments->offsets &&
        ferry_mul_sat(ferry_mul_sat(segments->count, segments->length), inner) != count)
        return ferry_fail(FERRY_ERR_INVALID,
                          "%s: the segments are %zu x %zu x %zu elements, and count is %zu.", call,
                          segments->count, segments->length, inner, count);
    return FERRY_OK;
}
