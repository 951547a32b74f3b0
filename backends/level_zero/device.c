/* What a device can do, and its context. */
#include "../common/lanes.h"
#include "backend.h"

#include <stdlib.h>

size_t level_zero_lanes(const physical_device *physical)
{
    size_t sizes[ZE_SUBGROUPSIZE_COUNT] = {0};
    for (uint32_t i = 0; i < physical->compute.numSubGroupSizes && i < COUNT(sizes); i++)
        sizes[i] = physical->compute.subGroupSizes[i];
    return lanes_choose(sizes, COUNT(sizes));
}

static void describe_launches(const physical_device *physical, ferry_device_info *info)
{
    const ze_device_compute_properties_t *compute = &physical->compute;
    info->local_bytes = compute->maxSharedLocalMemory;
    info->max_group_items = compute->maxTotalGroupSize;
    info->max_group_size[0] = compute->maxGroupSizeX;
    info->max_group_size[1] = compute->maxGroupSizeY;
    info->max_group_size[2] = compute->maxGroupSizeZ;
    info->max_groups[0] = compute->maxGroupCountX;
    info->max_groups[1] = compute->maxGroupCountY;
    info->max_groups[2] = compute->maxGroupCountZ;
    info->max_arg_bytes = physical->module.maxArgumentsSize;
    info->lanes = level_zero_lanes(physical);
    /* A sub-slice is what shares local memory and runs a group. */
    info->compute_units =
        (size_t)physical->properties.numSlices * physical->properties.numSubslicesPerSlice;
}

static void describe_memory(const physical_device *physical, ferry_device_info *info)
{
    info->memory_bytes = physical->memory_bytes;
    info->max_alloc_bytes = physical->properties.maxMemAllocSize;
    info->pointer_align = 1;
    info->has_usm = true;
    info->has_host_mem = physical->access.hostAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    info->has_shared_mem =
        physical->access.sharedSingleDeviceAllocCapabilities & ZE_MEMORY_ACCESS_CAP_FLAG_RW;
    info->has_images = physical->image.maxImageDims2D > 0;
    info->max_image_size[0] = info->max_image_size[1] = physical->image.maxImageDims2D;
    info->max_image_size[2] = physical->image.maxImageArraySlices;
}

ferry_status level_zero_device_describe(size_t index, ferry_device_info *info,
                                        ferry_plugin_traits *traits)
{
    const physical_device *physical = level_zero_physical_device(index);
    info->name = physical->properties.name;
    info->vendor = physical->vendor;
    info->driver = physical->driver_version;
    info->is_gpu = physical->properties.type == ZE_DEVICE_TYPE_GPU;
    info->has_f64 = physical->module.flags & ZE_DEVICE_MODULE_FLAG_FP64;
    info->has_i64_atomics = physical->module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    info->formats =
        1U << FERRY_FORMAT_PORTABLE | 1U << FERRY_FORMAT_OPENCL_C | 1U << FERRY_FORMAT_SPIRV;
    describe_launches(physical, info);
    describe_memory(physical, info);
    /* The build compiles with 64-bit atomics. A kernel needs doubles only if it works on them. */
    if (info->has_i64_atomics && info->lanes == USUAL_INTEL_LANES)
        traits->prebuilt_flavour = "spirv, 16 lanes";
    else if (info->has_i64_atomics && info->lanes == 1)
        traits->prebuilt_flavour = "spirv";
    traits->lanes_exchange = info->lanes > 1;
    traits->unit_local_bytes = info->local_bytes;
    traits->local_args_unit = INTEL_LOCAL_ARGS_UNIT;
    traits->args_are_registers = traits->takes_options = true;
    return FERRY_OK;
}

ferry_status level_zero_device_open(size_t index, ferry_plugin_device **out)
{
    ferry_plugin_device *device = calloc(1, sizeof *device);
    if (!device)
        return FAIL_NO_MEMORY();
    device->physical = level_zero_physical_device(index);
    ze_context_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_CONTEXT_DESC};
    ferry_status status =
        ZE_CALL(zeContextCreate, device->physical->driver, &desc, &device->context);
    if (status != FERRY_OK) {
        free(device);
        return status;
    }
    pthread_mutex_init(&device->event_lock, NULL);
    *out = device;
    return FERRY_OK;
}

void level_zero_device_close(ferry_plugin_device *device)
{
    level_zero_event_pool_destroy(device);
    zeContextDestroy(device->context);
    pthread_mutex_destroy(&device->event_lock);
    free(device);
}

void level_zero_device_native(ferry_plugin_device *device, void **context, void **native_device)
{
    *context = device->context;
    *native_device = device->physical->handle;
}
