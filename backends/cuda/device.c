#include <stdio.h>
#include <stdlib.h>

#include "backend.h"

enum { MOST_DEVICES = 64, OLDEST_ARCH = 75 };

static int device_count;
static char names[MOST_DEVICES][256], driver_version[32];
static _Thread_local bool pushed_context;

void cuda_enter(const ferry_plugin_device *device)
{
    CUcontext current = NULL;
    driver.cuCtxGetCurrent(&current);
    pushed_context =
        current != device->context && driver.cuCtxPushCurrent(device->context) == CUDA_SUCCESS;
}

CUresult cuda_leave(CUresult code)
{
    CUcontext ours;
    if (pushed_context)
        driver.cuCtxPopCurrent(&ours);
    return code;
}

ferry_status cuda_device_count(size_t *out)
{
    if (device_count == 0) {
        TRY(cuda_driver_open());
        CUresult code = driver.cuInit(0);
        if (code == CUDA_SUCCESS)
            code = driver.cuDeviceGetCount(&device_count);
        if (code != CUDA_SUCCESS) {
            const char *name = NULL;
            driver.cuGetErrorName(code, &name);
            return FAIL(
                FERRY_ERR_UNAVAILABLE,
                "cuInit gave %s (%d). Check that nvidia-smi shows a GPU, and CUDA_VISIBLE_DEVICES.",
                name ? name : "an error", code);
        }
        int driver_number = 0;
        driver.cuDriverGetVersion(&driver_number);
        snprintf(driver_version, sizeof driver_version, "CUDA %d.%d", driver_number / 1000,
                 driver_number % 1000 / 10);
    }
    *out = (size_t)(device_count < MOST_DEVICES ? device_count : MOST_DEVICES);
    return FERRY_OK;
}

static size_t attribute(CUdevice id, CUdevice_attribute what)
{
    int value = 0;
    driver.cuDeviceGetAttribute(&value, what, id);
    return (size_t)value;
}

static int arch_of(CUdevice id)
{
    return (int)(10 * attribute(id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) +
                 attribute(id, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

static void read_limits(CUdevice id, ferry_device_info *info)
{
    const struct {
        size_t *field;
        CUdevice_attribute what;
    } limits[] = {
        {&info->local_bytes, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN},
        {&info->max_group_items, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
        {&info->compute_units, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
        {&info->max_group_size[0], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
        {&info->max_group_size[1], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
        {&info->max_group_size[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
        {&info->max_groups[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
        {&info->max_groups[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
        {&info->max_groups[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
        {&info->max_image_size[0], CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_WIDTH},
        {&info->max_image_size[1], CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_HEIGHT},
        {&info->max_image_size[2], CU_DEVICE_ATTRIBUTE_MAXIMUM_SURFACE2D_LAYERED_LAYERS},
    };
    for (size_t i = 0; i < COUNT(limits); i++)
        *limits[i].field = attribute(id, limits[i].what);
    driver.cuDeviceTotalMem(&info->memory_bytes, id);
    info->max_alloc_bytes = info->memory_bytes;
    info->max_arg_bytes = 4096;
}

void cuda_describe_arch(int arch, ferry_device_info *info, ferry_plugin_traits *traits)
{
    info->is_gpu = info->has_usm = info->has_host_mem = info->has_f64 = info->has_i64_atomics =
        info->has_images = true;
    info->has_bulk_copy = arch >= 90;
    info->lanes = 32;
    traits->groups_may_wait = traits->lanes_exchange = traits->args_are_constants =
        traits->takes_options = true;
}

ferry_status cuda_device_describe(size_t index, ferry_device_info *info,
                                  ferry_plugin_traits *traits)
{
    CUdevice id;
    TRY(cuda_check("cuDeviceGet", driver.cuDeviceGet(&id, (int)index)));
    if (!names[index][0])
        TRY(cuda_check("cuDeviceGetName",
                       driver.cuDeviceGetName(names[index], sizeof names[index], id)));
    read_limits(id, info);
    info->name = names[index];
    info->vendor = "NVIDIA Corporation";
    info->driver = driver_version;
    cuda_describe_arch(arch_of(id), info, traits);
    /* Without concurrent access, the host faults on managed memory while any kernel runs. */
    info->has_shared_mem = attribute(id, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
    info->formats = 1U << FERRY_FORMAT_PORTABLE | 1U << FERRY_FORMAT_CUDA_C |
                    1U << FERRY_FORMAT_PTX | 1U << FERRY_FORMAT_CUBIN;
    traits->prebuilt_flavour = arch_of(id) >= FERRY_PREBUILT_OLDEST_SM ? "fatbin" : NULL;
    traits->unit_local_bytes =
        attribute(id, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
    return FERRY_OK;
}

/* A driver loads no PTX from a later toolkit, and no machine code from a later major version. */
static ferry_status check_driver(int arch)
{
    int driver_number = 0;
    driver.cuDriverGetVersion(&driver_number);
    if (driver_number >= CUDA_VERSION || (driver_number / 1000 == CUDA_VERSION / 1000 &&
                                          (arch == TYPICAL_ARCH || cuda_compiler_knows(arch))))
        return FERRY_OK;
    return FAIL(FERRY_ERR_UNAVAILABLE,
                "NVIDIA's driver is for %s, and this plugin was built with CUDA %d.%d. Update the "
                "driver, build Ferry with an older toolkit, or use the GPU's OpenCL driver.",
                driver_version, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
}

ferry_status cuda_device_open(size_t index, ferry_plugin_device **out)
{
    ferry_plugin_device device;
    TRY(cuda_check("cuDeviceGet", driver.cuDeviceGet(&device.id, (int)index)));
    device.arch = arch_of(device.id);
    device.local_bytes =
        attribute(device.id, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
    if (device.arch < OLDEST_ARCH)
        return FAIL(FERRY_ERR_UNAVAILABLE,
                    "%s is sm_%d, and this plugin needs sm_%d or later. Use its OpenCL driver.",
                    names[index], device.arch, OLDEST_ARCH);
    TRY(check_driver(device.arch));
    TRY(cuda_check("cuDevicePrimaryCtxRetain",
                   driver.cuDevicePrimaryCtxRetain(&device.context, device.id)));
    *out = malloc(sizeof device);
    if (!*out) {
        driver.cuDevicePrimaryCtxRelease(device.id);
        return FAIL_NO_MEMORY();
    }
    **out = device;
    return FERRY_OK;
}

void cuda_device_close(ferry_plugin_device *device)
{
    driver.cuDevicePrimaryCtxRelease(device->id);
    free(device);
}

void cuda_device_native(ferry_plugin_device *device, void **context, void **native_device)
{
    *context = device->context;
    *native_device = (void *)(intptr_t)device->id; /* NOLINT(performance-no-int-to-ptr) */
}
