#include "copy.h"

#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/queue.h"

enum { RELAY_BYTES = 16 << 20 };

ferry_queue *ferry_queue_for(ferry_queue *queue, ferry_range range)
{
    if (!range.block)
        return NULL;
    if (range.block->device == queue->device)
        return queue;
    return range.block->memory.kind == FERRY_MEM_DEVICE ? range.block->device->own_queue : NULL;
}

static ferry_plugin_span span_on(const ferry_queue *queue, ferry_range range)
{
    if (range.block && range.block->device == queue->device)
        return ferry_block_span(range.block, range.offset);
    return (ferry_plugin_span){.address = range.address};
}

/* At least one side is the queue's device's, and the other is that or within the host's reach. */
static ferry_status copy_on(ferry_queue *queue, ferry_range dst, ferry_range src, size_t bytes)
{
    ferry_command command = {.kind = FERRY_COMMAND_COPY,
                             .copy = {span_on(queue, dst), span_on(queue, src), bytes}};
    FERRY_TRY(ferry_device_check(queue->device));
    if (queue->device->hooks && !src.block)
        queue->device->hooks->upload(queue->device, src.address, bytes);
    FERRY_TRY(ferry_queue_submit(queue, &command));
    return command.copy.dst.memory && command.copy.src.memory ? FERRY_OK
                                                              : ferry_queue_finish(queue);
}

static ferry_status relay(ferry_queue *to, ferry_range dst, ferry_queue *from, ferry_range src,
                          size_t bytes)
{
    ferry_range host = {.address = malloc(ferry_min(bytes, RELAY_BYTES))};
    ferry_status status = host.address ? FERRY_OK : ferry_fail_no_memory();
    for (size_t done = 0; done < bytes && status == FERRY_OK; done += RELAY_BYTES) {
        size_t part = ferry_min(bytes - done, RELAY_BYTES);
        status = copy_on(from, host, ferry_range_at(src, done), part);
        if (status == FERRY_OK)
            status = copy_on(to, ferry_range_at(dst, done), host, part);
    }
    free(host.address);
    return status;
}

ferry_status ferry_copy_await_owners(ferry_queue *queue, ferry_range dst, ferry_range src)
{
    const ferry_block *sides[] = {dst.block, src.block};
    for (size_t i = 0; i < FERRY_COUNT(sides); i++) {
        if (sides[i] && sides[i]->device != queue->device) {
            FERRY_TRY(
                ferry_queue_check_runs(queue, "a copy with ordinary memory or another device's"));
            FERRY_TRY(ferry_device_settle(sides[i]->device));
        }
    }
    return FERRY_OK;
}

ferry_status ferry_copy_ranges(ferry_queue *queue, ferry_range dst, ferry_range src, size_t bytes)
{
    FERRY_TRY(ferry_copy_await_owners(queue, dst, src));
    ferry_queue *to = ferry_queue_for(queue, dst), *from = ferry_queue_for(queue, src);
    if ((to == queue && (!from || from == queue)) || (!to && from == queue))
        return copy_on(queue, dst, src, bytes);
    FERRY_TRY(ferry_queue_finish(queue));
    if (to && from)
        return relay(to, dst, from, src, bytes);
    if (to || from)
        return copy_on(to ? to : from, dst, src, bytes);
    memcpy(dst.address, src.address, bytes);
    return FERRY_OK;
}

ferry_status ferry_copy(ferry_queue *queue, void *dst, const void *src, size_t bytes)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_TRY(ferry_device_check(queue->device));
    if (bytes == 0)
        return FERRY_OK;
    ferry_range to, from;
    FERRY_TRY(ferry_range_find("ferry_copy: dst", dst, bytes, &to));
    ferry_status status = ferry_range_find("ferry_copy: src", src, bytes, &from);
    if (status == FERRY_OK)
        status = ferry_rows_check_apart("ferry_copy: dst and src", ferry_one_row(dst, bytes),
                                        ferry_one_row(src, bytes));
    if (status == FERRY_OK)
        status = ferry_copy_ranges(queue, to, from, bytes);
    ferry_range_release(&from);
    ferry_range_release(&to);
    return status;
}
