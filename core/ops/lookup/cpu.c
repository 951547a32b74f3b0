#include "lookup.h"

/* A group stages the table only if it looks up this many indices for each entry. */
enum { INDICES_PER_ENTRY = 8 };

ferry_status ferry_lookup_cpu(ferry_queue *queue, const ferry_lookup_request *request)
{
    size_t least = FERRY_CPU_PIECE_BYTES / (request->index_bytes + request->entry_bytes);
    cpu_lookup_params params = {
        .count = request->count,
        .group_count = ferry_min(ferry_cpu_share(queue, request->count, least), request->count),
        .entries = request->entries,
    };
    ferry_pass pass = {
        .groups = ferry_div_up(request->count, params.group_count),
        .items = 1,
        .ranges = {request->dst, request->src, request->table},
        .range_count = 3,
        FERRY_PARAMS(params),
        .local_bytes = 1,
    };
    FERRY_TRY(ferry_variant_get(queue->device, "lookup/cpu",
                                FERRY_SETTINGS({"ENTRY", .number = request->entry_bytes},
                                               {"INDEX", .number = request->index_bytes}),
                                &pass.kernel));
    /* With an entry for every byte, such indices need no test at all. */
    size_t entries = request->index_bytes == 1 ? UINT8_MAX + 1 : request->entries + 1;
    size_t bytes = entries * CPU_PADDED_BYTES(request->entry_bytes);
    if (bytes <= ferry_local_room(pass.kernel) &&
        entries * INDICES_PER_ENTRY <= params.group_count) {
        params.staged_entries = entries;
        pass.local_bytes = bytes;
    }
    return ferry_pass_run(queue, &pass);
}
