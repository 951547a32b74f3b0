#include "lookup.h"

static size_t reachable_entries(ferry_type type, size_t entries)
{
    size_t bits = 8 * ferry_type_bytes(type) - (ferry_type_kind(type) == FERRY_KIND_SIGNED);
    return bits < 64 ? ferry_min(entries, (size_t)1 << bits) : entries;
}

ferry_status ferry_lookup(ferry_queue *queue, const ferry_lookup_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    if (ferry_type_kind(desc->type) == FERRY_KIND_FLOAT)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_lookup: the indices are %s, and must have an integer type.",
                          ferry_type_name(desc->type));
    FERRY_TRY(ferry_require_type(queue, "ferry_lookup", desc->type));
    FERRY_TRY(ferry_require_elem_bytes("ferry_lookup: entry_bytes", desc->entry_bytes));
    if (desc->count == 0)
        return FERRY_OK;
    size_t index_bytes = ferry_type_bytes(desc->type);
    ferry_array arrays[3];
    FERRY_TRY(ferry_array_describe("ferry_lookup: dst", desc->dst, desc->count, desc->entry_bytes,
                                   1, &arrays[0]));
    FERRY_TRY(ferry_array_describe("ferry_lookup: src", desc->src, desc->count, index_bytes,
                                   index_bytes, &arrays[1]));
    FERRY_TRY(ferry_array_describe("ferry_lookup: table", desc->table, desc->entries,
                                   desc->entry_bytes, 1, &arrays[2]));
    arrays[1].may_be_first = true;
    FERRY_TRY(ferry_arrays_find(queue, arrays, 3));
    ferry_lookup_request request = {
        .dst = arrays[0].range,
        .src = arrays[1].range,
        .table = arrays[2].range,
        .count = desc->count,
        .index_bytes = index_bytes,
        .entry_bytes = desc->entry_bytes,
        .entries = reachable_entries(desc->type, desc->entries),
    };
    return ferry_arrays_release(
        arrays, 3,
        (ferry_takes_cpu_form(queue) ? ferry_lookup_cpu : ferry_lookup_gpu)(queue, &request));
}
