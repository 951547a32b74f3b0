/* The driver, its one device and contexts. The device has the limits of a desktop GPU. */
#include "driver.h"

#include <stdio.h>

/* Only the addresses matter. A current loader may look behind a handle, so they have room. */
static uint64_t driver_storage[8], device_storage[8];
static bool has_runtime;

ze_device_handle_t the_device(void)
{
    return (ze_device_handle_t)device_storage;
}

uint32_t timer_bits(void)
{
    return (uint32_t)setting("FERRY_TEST_DRIVER_TIMER_BITS", 32);
}

static void start(void)
{
    has_runtime = runtime_start();
    if (has_runtime)
        schedule_start();
}

static ze_result_t init(ze_init_flags_t flags)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    if (flags && !(flags & ZE_INIT_FLAG_GPU_ONLY))
        return ZE_RESULT_ERROR_UNINITIALIZED;
    pthread_once(&once, start);
    return has_runtime ? ZE_RESULT_SUCCESS : ZE_RESULT_ERROR_UNINITIALIZED;
}

/* A count of 0 asks how many there are. Gives the number to write. */
static uint32_t settle_count(uint32_t *count, const void *array, uint32_t available)
{
    bool is_query = *count == 0 || !array;
    if (is_query || *count > available)
        *count = available;
    return is_query ? 0 : *count;
}

static ze_result_t driver_get(uint32_t *count, ze_driver_handle_t *out)
{
    if (settle_count(count, out, 1))
        *out = (ze_driver_handle_t)driver_storage;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t driver_api_version(ze_driver_handle_t driver, ze_api_version_t *out)
{
    (void)driver;
    *out = ZE_API_VERSION_1_4;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t driver_properties(ze_driver_handle_t driver, ze_driver_properties_t *out)
{
    (void)driver;
    if (out->stype != ZE_STRUCTURE_TYPE_DRIVER_PROPERTIES)
        violate("stype", "the driver properties have stype 0x%x", out->stype);
    out->driverVersion = 1U << 24;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t driver_extensions(ze_driver_handle_t driver, uint32_t *count,
                                     ze_driver_extension_properties_t *out)
{
    (void)driver;
    settle_count(count, out, 0);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t device_get(ze_driver_handle_t driver, uint32_t *count, ze_device_handle_t *out)
{
    (void)driver;
    if (settle_count(count, out, 1))
        *out = the_device();
    return ZE_RESULT_SUCCESS;
}

static ze_result_t device_properties(ze_device_handle_t device, ze_device_properties_t *out)
{
    (void)device;
    bool in_hertz = out->stype == ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES_1_2;
    if (!in_hertz)
        expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_PROPERTIES, "device properties");
    *out = (ze_device_properties_t){
        .stype = out->stype,
        .type = ZE_DEVICE_TYPE_GPU,
        .maxMemAllocSize = MAX_ALLOC_BYTES,
        .numThreadsPerEU = 8,
        .numEUsPerSubslice = 16,
        .numSubslicesPerSlice = 2,
        .numSlices = 2,
        .timerResolution = in_hertz ? TIMER_HERTZ : 1000000000 / TIMER_HERTZ,
        .timestampValidBits = timer_bits(),
    };
    (void)snprintf(out->name, sizeof out->name, "Ferry test driver on a CPU, %s sub-groups",
                   runtime.has_sub_groups ? "native" : "emulated");
    return ZE_RESULT_SUCCESS;
}

static ze_result_t compute_properties(ze_device_handle_t device,
                                      ze_device_compute_properties_t *out)
{
    (void)device;
    expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_COMPUTE_PROPERTIES, "compute properties");
    out->maxTotalGroupSize = MAX_GROUP_ITEMS;
    out->maxGroupSizeX = out->maxGroupSizeY = out->maxGroupSizeZ = MAX_GROUP_ITEMS;
    out->maxGroupCountX = out->maxGroupCountY = out->maxGroupCountZ = UINT32_MAX;
    out->maxSharedLocalMemory = LOCAL_BYTES;
    /* Without real ones, builtins.cl has only enough for the block reads. */
    out->numSubGroupSizes = runtime.has_sub_groups ? 2 : 0;
    out->subGroupSizes[0] = SUB_GROUP_ITEMS;
    out->subGroupSizes[1] = 2 * SUB_GROUP_ITEMS;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t module_properties(ze_device_handle_t device, ze_device_module_properties_t *out)
{
    (void)device;
    expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_MODULE_PROPERTIES, "module properties");
    out->spirvVersionSupported = ZE_MAKE_VERSION(1, 4);
    out->flags = ZE_DEVICE_MODULE_FLAG_FP64 | ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS;
    out->maxArgumentsSize = MAX_ARG_BYTES;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t queue_groups(ze_device_handle_t device, uint32_t *count,
                                ze_command_queue_group_properties_t *out)
{
    (void)device;
    uint32_t written = settle_count(count, out, COMPUTE_ORDINAL + 1);
    for (uint32_t i = 0; i < written; i++) {
        expect_stype(&out[i], ZE_STRUCTURE_TYPE_COMMAND_QUEUE_GROUP_PROPERTIES, "queue group");
        out[i].flags = ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COPY;
        if (i == COMPUTE_ORDINAL)
            out[i].flags |= ZE_COMMAND_QUEUE_GROUP_PROPERTY_FLAG_COMPUTE;
        out[i].maxMemoryFillPatternSize = MAX_PATTERN_BYTES;
        out[i].numQueues = 1;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t memory_properties(ze_device_handle_t device, uint32_t *count,
                                     ze_device_memory_properties_t *out)
{
    (void)device;
    if (settle_count(count, out, 1)) {
        expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_PROPERTIES, "memory properties");
        out->totalSize = MEMORY_BYTES;
    }
    return ZE_RESULT_SUCCESS;
}

static ze_result_t access_properties(ze_device_handle_t device,
                                     ze_device_memory_access_properties_t *out)
{
    (void)device;
    expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_MEMORY_ACCESS_PROPERTIES, "access properties");
    out->hostAllocCapabilities = out->deviceAllocCapabilities =
        out->sharedSingleDeviceAllocCapabilities =
            ZE_MEMORY_ACCESS_CAP_FLAG_RW | ZE_MEMORY_ACCESS_CAP_FLAG_ATOMIC;
    out->sharedCrossDeviceAllocCapabilities = out->sharedSystemAllocCapabilities = 0;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t image_properties(ze_device_handle_t device, ze_device_image_properties_t *out)
{
    (void)device;
    expect_stype(out, ZE_STRUCTURE_TYPE_DEVICE_IMAGE_PROPERTIES, "image properties");
    out->maxImageDims2D = 4096;
    out->maxImageArraySlices = 2048;
    return ZE_RESULT_SUCCESS;
}

static ze_result_t context_create(ze_driver_handle_t driver, const ze_context_desc_t *desc,
                                  ze_context_handle_t *out)
{
    LOCKED;
    (void)driver;
    expect_stype(desc, ZE_STRUCTURE_TYPE_CONTEXT_DESC, "context descriptor");
    *out = object_create(CONTEXT, sizeof(object), NULL);
    return ZE_RESULT_SUCCESS;
}

static ze_result_t context_destroy(ze_context_handle_t context)
{
    LOCKED;
    object_destroy(context, CONTEXT);
    return ZE_RESULT_SUCCESS;
}

DEFINE_TABLE(Global, global, table->pfnInit = init)

DEFINE_TABLE(Driver, driver, {
    table->pfnGet = driver_get;
    table->pfnGetApiVersion = driver_api_version;
    table->pfnGetProperties = driver_properties;
    table->pfnGetExtensionProperties = driver_extensions;
})

DEFINE_TABLE(Device, device, {
    table->pfnGet = device_get;
    table->pfnGetProperties = device_properties;
    table->pfnGetComputeProperties = compute_properties;
    table->pfnGetModuleProperties = module_properties;
    table->pfnGetCommandQueueGroupProperties = queue_groups;
    table->pfnGetMemoryProperties = memory_properties;
    table->pfnGetMemoryAccessProperties = access_properties;
    table->pfnGetImageProperties = image_properties;
})

DEFINE_TABLE(Context, context, {
    table->pfnCreate = context_create;
    table->pfnDestroy = context_destroy;
})
