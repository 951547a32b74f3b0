#include <string.h>

#include "copies.h"

static ferry_status move_short_pattern(ferry_queue *queue, ferry_range dst, const void *pattern,
                                       size_t pattern_bytes, size_t bytes)
{
    move_pattern_params params = {
        .bytes = bytes, .period = (uint32_t)pattern_bytes, .steps = MOVE_STEPS};
    for (size_t at = 0; at < sizeof params.words; at += pattern_bytes)
        memcpy((char *)params.words + at, pattern,
               ferry_min(pattern_bytes, sizeof params.words - at));
    if (ferry_takes_cpu_form(queue))
        params.steps = FERRY_CPU_PIECE_BYTES / 16;
    ferry_pass pass = {.ranges = {dst},
                       .range_count = 1,
                       FERRY_PARAMS(params),
                       .local_bytes = sizeof params.words};
    FERRY_TRY(ferry_variant_get(queue->device, "copies/pattern", NULL, &pass.kernel));
    pass.items = ferry_takes_cpu_form(queue) ? 1 : ferry_fitting_items(pass.kernel, MOVE_ITEMS);
    pass.groups = ferry_div_up(ferry_div_up(bytes, CHUNK) + 1, pass.items * params.steps);
    return ferry_pass_run(queue, &pass);
}

/* The pattern travels as a kernel argument, and so needs no wait. It may be as long as `bytes`
 * itself, which uploads it. */
static ferry_status move_pattern(ferry_queue *queue, ferry_range dst, const void *pattern,
                                 size_t pattern_bytes, size_t bytes)
{
    if (pattern_bytes <= MOVE_PATTERN_BYTES)
        return move_short_pattern(queue, dst, pattern, pattern_bytes, bytes);
    for (size_t at = 0; at < bytes; at += MOVE_PATTERN_BYTES) {
        size_t part = ferry_min(bytes - at, MOVE_PATTERN_BYTES);
        FERRY_TRY(move_short_pattern(queue, ferry_range_at(dst, at), (const char *)pattern + at,
                                     part, part));
    }
    return FERRY_OK;
}

ferry_status ferry_upload(ferry_queue *queue, ferry_range dst, const void *data, size_t bytes)
{
    return move_pattern(queue, dst, data, bytes, bytes);
}

/* The least length that the pattern is a repetition of. */
static size_t shortest_period(const unsigned char *pattern, size_t bytes)
{
    size_t period = 1;
    while (bytes % period != 0 || memcmp(pattern, pattern + period, bytes - period) != 0)
        period++;
    return period;
}

ferry_status ferry_fill_range(ferry_queue *queue, ferry_range dst, const void *pattern,
                              size_t pattern_bytes, size_t count)
{
    size_t bytes = pattern_bytes * count, period = shortest_period(pattern, pattern_bytes);
    /* NVIDIA's OpenCL fill silently stops short past 32 bits, so no driver's is trusted near that.
     */
    bool driver_can = queue->device->plugin->fill && dst.offset + bytes <= INT32_MAX;
    if (!driver_can || 4 % period != 0 || ((uintptr_t)dst.address % period) != 0)
        return move_pattern(queue, dst, pattern, period, bytes);
    /* Drivers fill faster by words. */
    size_t unit = ((uintptr_t)dst.address | bytes) % 4 == 0 ? 4 : period;
    ferry_command command = {
        .kind = FERRY_COMMAND_FILL,
        .fill = {.dst = ferry_block_span(dst.block, dst.offset),
                 .pattern_bytes = unit,
                 .count = bytes / unit},
    };
    for (size_t at = 0; at < unit; at += period)
        memcpy(command.fill.pattern + at, pattern, period);
    return ferry_queue_submit(queue, &command);
}

ferry_status ferry_fill(ferry_queue *queue, void *dst, const void *pattern, size_t pattern_bytes,
                        size_t count)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_TRY(ferry_device_check(queue->device));
    if (count == 0)
        return FERRY_OK;
    if (pattern_bytes == 0)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_fill: the pattern is empty, and count is %zu.",
                          count);
    if (pattern_bytes > FERRY_MAX_PATTERN_BYTES)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "ferry_fill: the pattern has %zu bytes, and the limit is %d.",
                          pattern_bytes, FERRY_MAX_PATTERN_BYTES);
    size_t bytes;
    ferry_range range;
    FERRY_TRY(ferry_multiply("ferry_fill", count, pattern_bytes, &bytes));
    FERRY_TRY(ferry_range_check_host("ferry_fill: pattern", pattern, pattern_bytes));
    FERRY_TRY(ferry_range_find_on(queue->device, "ferry_fill: dst", dst, bytes, &range));
    ferry_status status = ferry_fill_range(queue, range, pattern, pattern_bytes, count);
    ferry_range_release(&range);
    return status;
}
