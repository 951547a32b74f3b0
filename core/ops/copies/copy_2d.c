/* No vendor's 2D copy takes every pitch and kind of memory, so rows move by a kernel within a
 * device, and packed between the device and the host. */
#include <stdlib.h>
#include <string.h>

#include "copies.h"
#include "memory/pool.h"

static bool is_packed(const ferry_rows *rows)
{
    return rows->extent == rows->rows * rows->row_bytes;
}

static void move_on_host(char *dst, size_t dst_pitch, const char *src, size_t src_pitch,
                         const ferry_rows *shape)
{
    for (size_t row = 0; row < shape->rows; row++)
        memcpy(dst + row * dst_pitch, src + row * src_pitch, shape->row_bytes);
}

/* Between rows of the queue's device and packed host memory. */
static ferry_status move_across(ferry_queue *queue, ferry_range range, const ferry_rows *rows,
                                char *packed, bool to_host)
{
    size_t bytes = rows->rows * rows->row_bytes;
    ferry_range host = {.address = packed};
    if (is_packed(rows))
        return ferry_copy_ranges(queue, to_host ? host : range, to_host ? range : host, bytes);
    ferry_block *block;
    FERRY_TRY(ferry_pool_get(queue->device, FERRY_MEM_DEVICE, bytes, FERRY_BLOCK_INTERNAL, &block));
    ferry_range middle = ferry_range_of(block, 0);
    ferry_status status =
        to_host ? ferry_move_rows(queue, middle, rows->row_bytes, range, rows->pitch, rows)
                : ferry_copy_ranges(queue, middle, host, bytes);
    if (status == FERRY_OK)
        status = to_host
                     ? ferry_copy_ranges(queue, host, middle, bytes)
                     : ferry_move_rows(queue, range, rows->pitch, middle, rows->row_bytes, rows);
    if (status == FERRY_OK)
        status = ferry_queue_finish(queue);
    ferry_block_free(block);
    return status;
}

static ferry_status copy_through_host(ferry_queue *to, ferry_range dst, const ferry_rows *dst_rows,
                                      ferry_queue *from, ferry_range src,
                                      const ferry_rows *src_rows)
{
    if (!to && !from) {
        move_on_host(dst.address, dst_rows->pitch, src.address, src_rows->pitch, src_rows);
        return FERRY_OK;
    }
    if (!to && is_packed(dst_rows))
        return move_across(from, src, src_rows, dst.address, true);
    if (!from && is_packed(src_rows))
        return move_across(to, dst, dst_rows, src.address, false);

    char *packed = malloc(src_rows->rows * src_rows->row_bytes);
    if (!packed)
        return ferry_fail_no_memory();
    ferry_status status = FERRY_OK;
    if (from)
        status = move_across(from, src, src_rows, packed, true);
    else
        move_on_host(packed, src_rows->row_bytes, src.address, src_rows->pitch, src_rows);
    if (status == FERRY_OK && to)
        status = move_across(to, dst, dst_rows, packed, false);
    else if (status == FERRY_OK)
        move_on_host(dst.address, dst_rows->pitch, packed, dst_rows->row_bytes, dst_rows);
    free(packed);
    return status;
}

ferry_status ferry_copy_rows(ferry_queue *queue, ferry_range dst, const ferry_rows *dst_rows,
                             ferry_range src, const ferry_rows *src_rows)
{
    if (is_packed(dst_rows) && is_packed(src_rows))
        return ferry_copy_ranges(queue, dst, src, src_rows->extent);
    ferry_queue *to = ferry_queue_for(queue, dst), *from = ferry_queue_for(queue, src);
    if (to == queue && from == queue)
        return ferry_move_rows(queue, dst, dst_rows->pitch, src, src_rows->pitch, src_rows);
    FERRY_TRY(ferry_queue_finish(queue));
    FERRY_TRY(ferry_copy_await_owners(queue, dst, src));
    return copy_through_host(to, dst, dst_rows, from, src, src_rows);
}

ferry_status ferry_copy_2d(ferry_queue *queue, const ferry_copy_2d_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    ferry_rows dst, src;
    FERRY_TRY(ferry_rows_describe("ferry_copy_2d: dst", desc->dst, desc->rows, desc->row_bytes,
                                  desc->dst_pitch, &dst));
    FERRY_TRY(ferry_rows_describe("ferry_copy_2d: src", desc->src, desc->rows, desc->row_bytes,
                                  desc->src_pitch, &src));
    if (src.extent == 0)
        return FERRY_OK;
    ferry_range to, from;
    FERRY_TRY(ferry_range_find("ferry_copy_2d: dst", desc->dst, dst.extent, &to));
    ferry_status status = ferry_range_find("ferry_copy_2d: src", desc->src, src.extent, &from);
    if (status == FERRY_OK)
        status = ferry_rows_check_apart("ferry_copy_2d: dst and src", dst, src);
    if (status == FERRY_OK)
        status = ferry_copy_rows(queue, to, &dst, from, &src);
    ferry_range_release(&from);
    ferry_range_release(&to);
    return status;
}
