#include "kernels/stage_copy/params.h"
#include "ops/ops.h"
#include "program/program.h"

typedef struct tuning {
    size_t tile_bytes;
    size_t item_bytes, bulk_item_bytes; /* a group has an item for so many bytes of its tile */
    size_t most_items;
    size_t group_bytes; /* small tiles are taken in turn up to this */
} tuning;

static const tuning for_cpu = {2 << 10, 1, 1, 1, 256 << 10};
static const tuning for_gpu = {
    .tile_bytes = 8 << 10,
    .item_bytes = 32,
    .bulk_item_bytes = 128, /* 1.00; 0.97 at 32 */
    .most_items = 1024,
    .group_bytes = 1, /* 1.00 for tiles of 1 KiB; 0.98 at 8 KiB */
};

static ferry_status check_method(const ferry_device_info *info, ferry_stage_method method)
{
    if ((unsigned)method > FERRY_STAGE_BULK)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_stage_copy: %u is not a method (ferry_stage_method).",
                          (unsigned)method);
    if (method == FERRY_STAGE_BULK && !info->has_bulk_copy)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "ferry_stage_copy: %s has no bulk copy. Use FERRY_STAGE_AUTO.",
                          info->selector);
    return FERRY_OK;
}

static ferry_status check_fit(const ferry_device_info *info, const ferry_kernel *kernel,
                              const ferry_stage_copy_desc *desc)
{
    size_t room = ferry_local_room(kernel),
           items = ferry_min(kernel->info.max_group_items, info->max_group_size[0]);
    if (desc->tile_bytes > room)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "ferry_stage_copy: a tile of %zu bytes does not fit in local memory; %s "
                          "allows %zu. Use a smaller tile.",
                          desc->tile_bytes, info->selector, room);
    if (desc->group_items > items)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "ferry_stage_copy: a group of %zu items is too large; %s allows %zu.",
                          desc->group_items, info->selector, items);
    return FERRY_OK;
}

static ferry_status run(ferry_queue *queue, const ferry_stage_copy_desc *desc, ferry_range dst,
                        ferry_range src)
{
    static const char *const methods[] = {"AUTO", "SCALAR", "VECTOR", "ASYNC", "BULK"};
    stage_copy_params params = {.bytes = desc->bytes};
    ferry_pass pass = {.ranges = {dst, src}, .range_count = 2, FERRY_PARAMS(params)};
    FERRY_TRY(ferry_variant_get(queue->device, "stage_copy/gpu",
                                FERRY_SETTINGS({"METHOD", .text = methods[desc->method]}),
                                &pass.kernel));
    FERRY_TRY(check_fit(queue->device->info, pass.kernel, desc));

    const tuning *sizes = ferry_takes_cpu_form(queue) ? &for_cpu : &for_gpu;
    size_t room = ferry_local_room(pass.kernel);
    bool takes_turns = STAGE_COPY_TAKES_TURNS(desc->method);
    size_t usual = takes_turns ? sizes->tile_bytes : for_gpu.tile_bytes;
    size_t tile = desc->tile_bytes ? desc->tile_bytes : ferry_min(usual, room);
    /* Whole lines keep every tile as well aligned as the first. */
    tile = tile > 8 * FERRY_LINE_BYTES ? ferry_round_down(tile, FERRY_LINE_BYTES) : tile;
    bool needs_skew = ((uintptr_t)src.address | (uintptr_t)dst.address | tile) % 16 != 0;
    params.tile_bytes = (uint32_t)tile;
    params.lead = tile % FERRY_LINE_BYTES == 0 ? (uintptr_t)dst.address % FERRY_LINE_BYTES : 0;
    params.skew_mask = needs_skew && tile + 15 <= room ? 15 : 0;
    size_t least_bytes = ferry_div_up(params.lead + desc->bytes, UINT32_MAX);
    params.group_bytes =
        takes_turns ? ferry_round_up(ferry_max(sizes->group_bytes, least_bytes), tile) : tile;
    size_t item_bytes =
        desc->method == FERRY_STAGE_BULK ? sizes->bulk_item_bytes : sizes->item_bytes;
    size_t items =
        ferry_min(ferry_round_up(ferry_div_up(tile, item_bytes), queue->device->info->lanes),
                  sizes->most_items);
    pass.items = desc->group_items ? desc->group_items : ferry_fitting_items(pass.kernel, items);
    pass.groups = ferry_div_up(params.lead + desc->bytes, params.group_bytes);
    pass.local_bytes = tile + params.skew_mask;
    return ferry_pass_run(queue, &pass);
}

ferry_status ferry_stage_copy(ferry_queue *queue, const ferry_stage_copy_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_method(queue->device->info, desc->method));
    if (desc->bytes == 0)
        return FERRY_OK;
    ferry_array sides[2];
    FERRY_TRY(
        ferry_array_describe("ferry_stage_copy: dst", desc->dst, desc->bytes, 1, 1, &sides[0]));
    FERRY_TRY(
        ferry_array_describe("ferry_stage_copy: src", desc->src, desc->bytes, 1, 1, &sides[1]));
    FERRY_TRY(ferry_arrays_find(queue, sides, 2));
    return ferry_arrays_release(sides, 2, run(queue, desc, sides[0].range, sides[1].range));
}
