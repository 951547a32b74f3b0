/* The kinds of device that SPIR-V is compiled for without one. */
#include <string.h>

#include "backend.h"

const target level_zero_targets[] = {
    {"level_zero.1/f64+i64+images+16", true, true, true, 16},
    {"level_zero.1/f64+i64+16", true, true, false, 16},
    {"level_zero.1/i64+images+16", false, true, true, 16},
    {"level_zero.1/images+16", false, false, true, 16},
    {"level_zero.1/f64+i64+images", true, true, true, 1},
};

target level_zero_device_target(const ferry_plugin_device *device)
{
    ze_device_module_flags_t flags = device->physical->module.flags;
    return (target){NULL, flags & ZE_DEVICE_MODULE_FLAG_FP64,
                    flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS,
                    device->physical->image.maxImageDims2D > 0, level_zero_lanes(device->physical)};
}

const char *level_zero_target_describe(size_t index, ferry_device_info *info,
                                       ferry_plugin_traits *traits)
{
    if (index >= COUNT(level_zero_targets))
        return NULL;
    info->has_f64 = level_zero_targets[index].has_f64;
    info->has_i64_atomics = level_zero_targets[index].has_i64_atomics;
    info->has_images = level_zero_targets[index].has_images;
    info->lanes = level_zero_targets[index].lanes;
    traits->lanes_exchange = info->lanes > 1;
    traits->args_are_registers = true;
    return level_zero_targets[index].name;
}

/* Code for a device with less would run, but might lack the kernels that the source has for this.
 */
bool level_zero_target_suits(ferry_plugin_device *device, const char *name)
{
    target own = level_zero_device_target(device);
    for (const target *at = level_zero_targets; at < level_zero_targets + COUNT(level_zero_targets);
         at++)
        if (strcmp(at->name, name) == 0)
            return at->has_f64 == own.has_f64 && at->has_i64_atomics == own.has_i64_atomics &&
                   at->has_images == own.has_images && at->lanes == own.lanes;
    return false;
}
