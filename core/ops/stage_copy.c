#include "kernels/stage_copy.h"
#include "../program.h"
#include "gpu/gpu.h"
#include "operands.h"

enum { LINE_BYTES = 128 };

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
    size_t room = ferry_builtin_local_room(kernel),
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
    stage_copy_params params = {.bytes = desc->bytes};
    ferry_builtin_launch launch = {
        .ranges = {dst, src}, .range_count = 2, .params = &params, .params_bytes = sizeof params};
    FERRY_TRY(
        ferry_builtin_get(queue->device, &launch.kernel, "stage_copy METHOD=%d", desc->method));
    FERRY_TRY(check_fit(queue->device->info, launch.kernel, desc));

    static const ferry_copy_tuning for_cpu = {.tile_bytes = 2 << 10,
                                              .item_bytes = 1,
                                              .bulk_item_bytes = 1,
                                              .most_items = 1,
                                              .group_bytes = 256 << 10};
    const ferry_copy_tuning *tuning =
        queue->device->builtins.tuned_for_cpu ? &for_cpu : &ferry_gpu_tuning.copy;
    size_t room = ferry_builtin_local_room(launch.kernel);
    bool takes_turns = STAGE_COPY_TAKES_TURNS(desc->method);
    size_t usual = takes_turns ? tuning->tile_bytes : ferry_gpu_tuning.copy.tile_bytes;
    size_t tile = desc->tile_bytes ? desc->tile_bytes : ferry_min(usual, room);
    /* Whole lines keep every tile as well aligned as the first. */
    tile = tile > 8 * LINE_BYTES ? ferry_round_down(tile, LINE_BYTES) : tile;
    bool needs_skew = ((uintptr_t)src.address | (uintptr_t)dst.address | tile) % 16 != 0;
    params.tile_bytes = (uint32_t)tile;
    params.lead = tile % LINE_BYTES == 0 ? (uintptr_t)dst.address % LINE_BYTES : 0;
    params.skew_mask = needs_skew && tile + 15 <= room ? 15 : 0;
    size_t least_bytes = ferry_div_up(params.lead + desc->bytes, UINT32_MAX);
    params.group_bytes =
        takes_turns ? ferry_round_up(ferry_max(tuning->group_bytes, least_bytes), tile) : tile;
    size_t item_bytes =
        desc->method == FERRY_STAGE_BULK ? tuning->bulk_item_bytes : tuning->item_bytes;
    size_t items =
        ferry_min(ferry_round_up(ferry_div_up(tile, item_bytes), 32), tuning->most_items);
    launch.items =
        desc->group_items ? desc->group_items : ferry_builtin_items(launch.kernel, items);
    launch.groups = ferry_div_up(params.lead + desc->bytes, params.group_bytes);
    launch.local_bytes = tile + params.skew_mask;
    return ferry_builtin_run(queue, &launch);
}

ferry_status ferry_stage_copy(ferry_queue *queue, const ferry_stage_copy_desc *desc)
{
    FERRY_REQUIRE(queue);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_method(queue->device->info, desc->method));
    if (desc->bytes == 0)
        return FERRY_OK;
    ferry_operand sides[2];
    FERRY_TRY(
        ferry_operand_array("ferry_stage_copy: dst", desc->dst, desc->bytes, 1, 1, &sides[0]));
    FERRY_TRY(
        ferry_operand_array("ferry_stage_copy: src", desc->src, desc->bytes, 1, 1, &sides[1]));
    FERRY_TRY(ferry_operands_find(queue, sides, 2, false));
    return ferry_operands_release(sides, 2, run(queue, desc, sides[0].range, sides[1].range));
}
