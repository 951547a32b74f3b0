/* Starts the loader, and lists the devices of all its drivers. */
#include "backend.h"

#include <stdio.h>

enum { MAX_DRIVERS = 16, MAX_DEVICES = 64, MAX_QUEUE_GROUPS = 16, MAX_MEMORIES = 8 };
enum { VENDOR_INTEL = 0x8086 };

#define WHAT_TO_INSTALL                                                                     \
    "It needs an Intel GPU, access to /dev/dri/renderD* (the group 'render'), and Intel's " \
    "driver: install libze-intel-gpu1 (intel-opencl-icd on Debian 12)."

static physical_device found_devices[MAX_DEVICES];
static size_t device_count;

/* The unit of timerResolution depends on the stype, and the finer one arrived in version 1.2. */
static ferry_status query_identity(physical_device *physical)
{
    ze_api_version_t api = ZE_API_VERSION_1_0;
    ze_driver_properties_t driver = {.stype = ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES};
    TRY(ZE_CALL(zeDriverGetApiVersion, physical->driver, &api));
    TRY(ZE_CALL(zeDriverGetProperties, physical->driver, &driver));
    bool in_hertz = api >= ZE_API_VERSION_1_2;
    ze_device_properties_t *properties = &physical->properties;
    properties->stype =
        in_hertz ? ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2 : ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES;
    TRY(ZE_CALL(zeDeviceGetProperties, physical->handle, properties));

    double resolution = (double)properties->timerResolution;
    physical->ns_per_tick = in_hertz && resolution > 0 ? 1e9 / resolution : resolution;
    (void)snprintf(physical->vendor, sizeof physical->vendor,
                   properties->vendorId == VENDOR_INTEL ? "Intel" : "vendor 0x%04x",
                   properties->vendorId);
    (void)snprintf(physical->driver_version, sizeof physical->driver_version,
                   "%u.%u.%u (Level Zero %u.%u)", driver.driverVersion >> 24,
                   driver.driverVersion >> 16 & 0xff, driver.driverVersion & 0xffff,
                   (unsigned)api >> 16, (unsigned)api & 0xffff);
    return FERRY_OK;
}

static ferry_status query_limits(physical_device *physical)
{
    ze_device_handle_t device = physical->handle;
    physical->compute.stype = ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES;
    physical->module.stype = ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES;
    physical->image.stype = ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES;
    physical->access.stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES;
    TRY(ZE_CALL(zeDeviceGetComputeProperties, device, &physical->compute));
    TRY(ZE_CALL(zeDeviceGetModuleProperties, device, &physical->module));
    TRY(ZE_CALL(zeDeviceGetImageProperties, device, &physical->image));
    return ZE_CALL(zeDeviceGetMemoryAccessProperties, device, &physical->access);
}

/* Lists are counted first: Intel's driver 22.43 does not lower a count that is too high. */
static uint32_t at_most(uint32_t count, uint32_t capacity)
{
    return count < capacity ? count : capacity;
}

static ferry_status query_memory(physical_device *physical)
{
    ze_device_memory_properties_t memories[MAX_MEMORIES] = {0};
    uint32_t count = 0;
    TRY(ZE_CALL(zeDeviceGetMemoryProperties, physical->handle, &count, NULL));
    if (count == 0)
        return FERRY_OK;
    count = at_most(count, MAX_MEMORIES);
    for (uint32_t i = 0; i < count; i++)
        memories[i].stype = ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES;
    ferry_status status = ZE_CALL(zeDeviceGetMemoryProperties, physical->handle, &count, memories);
    for (uint32_t i = 0; i < count; i++)
        physical->memory_bytes += memories[i].totalSize;
    return status;
}

static ferry_status find_queue_group(physical_device *physical)
{
    const ze_command_queue_group_property_flags_t wanted =
        ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE | ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
    ze_command_queue_group_properties_t groups[MAX_QUEUE_GROUPS] = {0};
    uint32_t count = 0;
    TRY(ZE_CALL(zeDeviceGetCommandQueueGroupProperties, physical->handle, &count, NULL));
    count = at_most(count, MAX_QUEUE_GROUPS);
    for (uint32_t i = 0; i < count; i++)
        groups[i].stype = ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES;
    TRY(ZE_CALL(zeDeviceGetCommandQueueGroupProperties, physical->handle, &count, groups));
    for (uint32_t i = 0; i < count; i++) {
        if ((groups[i].flags & wanted) == wanted && groups[i].maxMemoryFillPatternSize >= 4) {
            physical->queue_group = i;
            return FERRY_OK;
        }
    }
    return FERRY_ERR_UNSUPPORTED;
}

/* A device that cannot be described, or runs no SPIR-V, does not hide the others. */
static void add_device(ze_driver_handle_t driver, ze_device_handle_t handle)
{
    physical_device *physical = &found_devices[device_count];
    *physical = (physical_device){.driver = driver, .handle = handle};
    if (query_identity(physical) == FERRY_OK && query_limits(physical) == FERRY_OK &&
        query_memory(physical) == FERRY_OK && find_queue_group(physical) == FERRY_OK &&
        physical->module.spirvVersionSupported)
        device_count++;
    else
        host->log(FERRY_LOG_INFO, "Level Zero device '%s' cannot run kernels; left out",
                  physical->properties.name);
}

static void add_devices_of(ze_driver_handle_t driver)
{
    ze_device_handle_t devices[MAX_DEVICES];
    uint32_t count = 0;
    if (zeDeviceGet(driver, &count, NULL) != ZE_RESULT_SUCCESS || count == 0)
        return;
    count = at_most(count, MAX_DEVICES);
    if (zeDeviceGet(driver, &count, devices) != ZE_RESULT_SUCCESS)
        return;
    for (uint32_t i = 0; i < count && device_count < MAX_DEVICES; i++)
        add_device(driver, devices[i]);
}

static ferry_status find_devices(void)
{
    ze_driver_handle_t drivers[MAX_DRIVERS];
    uint32_t count = 0;
    ze_result_t result = zeInit(ZE_INIT_FLAG_GPU_ONLY);
    if (result == ZE_RESULT_SUCCESS)
        result = zeDriverGet(&count, NULL);
    count = at_most(count, MAX_DRIVERS);
    if (result == ZE_RESULT_SUCCESS && count)
        result = zeDriverGet(&count, drivers);
    if (result != ZE_RESULT_SUCCESS)
        return FAIL(FERRY_ERR_UNAVAILABLE,
                    "Level Zero found no driver with a GPU (%s, 0x%x). " WHAT_TO_INSTALL,
                    level_zero_result_name(result), (unsigned)result);
    for (uint32_t i = 0; i < count; i++)
        add_devices_of(drivers[i]);
    if (device_count == 0)
        return FAIL(FERRY_ERR_UNAVAILABLE,
                    "Level Zero found no device that runs kernels. " WHAT_TO_INSTALL);
    return FERRY_OK;
}

ferry_status level_zero_device_count(size_t *out)
{
    if (device_count == 0)
        TRY(find_devices());
    *out = device_count;
    return FERRY_OK;
}

const physical_device *level_zero_physical_device(size_t index)
{
    return &found_devices[index];
}

ferry_status level_zero_pinned_alloc(ferry_plugin_device *device, size_t bytes, void **out)
{
    ze_host_mem_alloc_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    return ZE_CALL(zeMemAllocHost, device->context, &desc, bytes, ALIGNMENT, out);
}
