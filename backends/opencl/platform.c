/* Listing the devices of every platform, and what each can do. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/lanes.h"
#include "backend.h"

enum { MOST_PLATFORMS = 32, MOST_DEVICES = 64 };

static physical_device devices[MOST_DEVICES];
static size_t device_count;

/* Any integer property, or 0 when the device does not answer. Hosts are little-endian. */
static uint64_t number(cl_device_id id, cl_device_info what)
{
    uint64_t value = 0;
    return clGetDeviceInfo(id, what, sizeof value, &value, NULL) == CL_SUCCESS ? value : 0;
}

/* For the caller to free; NULL when the device does not answer. */
static char *text(cl_device_id id, cl_device_info what)
{
    size_t bytes = 0;
    char *value =
        clGetDeviceInfo(id, what, 0, NULL, &bytes) == CL_SUCCESS ? calloc(bytes + 1, 1) : NULL;
    if (value)
        clGetDeviceInfo(id, what, bytes, value, NULL);
    return value;
}

static const char *keep_text(cl_device_id id, cl_device_info what, char *out, size_t capacity)
{
    char *value = text(id, what);
    snprintf(out, capacity, "%s", value ? value : "");
    free(value);
    return out;
}

static memory_model best_model(cl_device_id id, unsigned version, const char *extensions)
{
    if (strstr(extensions, "cl_intel_unified_shared_memory") &&
        number(id, CL_DEVICE_DEVICE_MEM_CAPABILITIES_INTEL) &&
        number(id, CL_DEVICE_HOST_MEM_CAPABILITIES_INTEL))
        return MODEL_INTEL_USM;
    uint64_t svm = version >= 20 ? number(id, CL_DEVICE_SVM_CAPABILITIES) : 0;
    if (svm & CL_DEVICE_SVM_FINE_GRAIN_BUFFER)
        return MODEL_FINE_SVM;
    return svm & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER ? MODEL_COARSE_SVM : MODEL_BUFFERS;
}

static void read_limits(cl_device_id id, ferry_device_info *info)
{
    size_t sizes[16] = {0};
    clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof sizes, sizes, NULL);
    memcpy(info->max_group_size, sizes, sizeof info->max_group_size);
    info->local_bytes = number(id, CL_DEVICE_LOCAL_MEM_SIZE);
    info->max_group_items = number(id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
    info->max_alloc_bytes = number(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
    info->memory_bytes = number(id, CL_DEVICE_GLOBAL_MEM_SIZE);
    info->compute_units = number(id, CL_DEVICE_MAX_COMPUTE_UNITS);
    info->max_arg_bytes = number(id, CL_DEVICE_MAX_PARAMETER_SIZE);
    info->has_images = number(id, CL_DEVICE_IMAGE_SUPPORT);
    if (info->has_images) {
        info->max_image_size[0] = number(id, CL_DEVICE_IMAGE2D_MAX_WIDTH);
        info->max_image_size[1] = number(id, CL_DEVICE_IMAGE2D_MAX_HEIGHT);
        info->max_image_size[2] = number(id, CL_DEVICE_IMAGE_MAX_ARRAY_SIZE);
    }
}

/* The list reads "SPIR-V_1.0 SPIR-V_1.2". */
static void read_spirv_versions(physical_device *device)
{
    static const char prefix[] = "SPIR-V_1.";
    char *list = text(device->id, CL_DEVICE_IL_VERSION);
    for (char *at = list; at && (at = strstr(at, prefix));) {
        unsigned minor = (unsigned)strtoul(at + strlen(prefix), &at, 10);
        if (minor > device->spirv_minor)
            device->spirv_minor = minor;
        device->info.formats |= 1U << FERRY_FORMAT_SPIRV;
    }
    free(list);
}

static void read_nvidia(physical_device *device)
{
    cl_device_id id = device->id;
    ferry_device_info *info = &device->info;
    device->ptx_arch = (unsigned)(100 * number(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV) +
                                  10 * number(id, CL_DEVICE_COMPUTE_CAPABILITY_MINOR_NV));
    info->lanes = number(id, CL_DEVICE_WARP_SIZE_NV);
    /* The driver keeps the first byte of local memory, and so the first aligned unit. */
    info->local_bytes -= FERRY_LOCAL_ALIGN;
    /* OpenCL has no query for the grid's limits, and these are CUDA's. */
    info->max_groups[0] = INT32_MAX;
    info->max_groups[1] = info->max_groups[2] = UINT16_MAX;
    device->traits.sure_group_items = 512;
    device->traits.groups_may_wait = device->traits.lanes_exchange = device->ptx_arch >= 700;
    device->traits.args_are_constants = true;
}

/* OpenCL's compute units are execution units here. A sub-slice is what runs a group. */
static void read_intel(physical_device *device)
{
    cl_device_id id = device->id;
    size_t units = number(id, CL_DEVICE_NUM_SLICES_INTEL) *
                   number(id, CL_DEVICE_NUM_SUB_SLICES_PER_SLICE_INTEL);
    device->info.compute_units = units ? units : device->info.compute_units;
    device->traits.unit_local_bytes = device->info.local_bytes;
    device->traits.local_args_unit = INTEL_LOCAL_ARGS_UNIT;
    device->traits.args_are_registers = true;
}

static void read_intel_lanes(physical_device *device)
{
    size_t sizes[16] = {0};
    clGetDeviceInfo(device->id, CL_DEVICE_SUB_GROUP_SIZES_INTEL, sizeof sizes, sizes, NULL);
    device->info.lanes = lanes_choose(sizes, COUNT(sizes));
    device->traits.lanes_exchange = device->has_intel_lanes = device->info.lanes > 1;
}

/* A dispatch packet has 32 bits for the items on each axis. */
static void read_amd(physical_device *device)
{
    device->info.lanes = number(device->id, CL_DEVICE_WAVEFRONT_WIDTH_AMD);
    /* ROCm names its compiler so; the older one lacks the built-in functions. */
    device->traits.lanes_exchange = device->has_amd_lanes =
        strstr(device->driver, "LC)") != NULL && device->info.lanes > 1;
    for (size_t axis = 0; axis < 3; axis++)
        device->info.max_items[axis] = UINT32_MAX;
    device->traits.args_are_registers = true;
}

static void read_capabilities(physical_device *device, unsigned version, const char *extensions)
{
    cl_device_id id = device->id;
    ferry_device_info *info = &device->info;
    device->model = best_model(id, version, extensions);
    device->divides_exactly =
        number(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    info->is_gpu = number(id, CL_DEVICE_TYPE) & CL_DEVICE_TYPE_GPU;
    info->has_usm = device->model != MODEL_BUFFERS;
    info->has_host_mem = device->model == MODEL_COARSE_SVM
                             ? strstr(extensions, "cl_nv_create_buffer") != NULL
                             : info->has_usm;
    info->has_shared_mem = device->model == MODEL_FINE_SVM ||
                           (device->model == MODEL_INTEL_USM &&
                            number(id, CL_DEVICE_SINGLE_DEVICE_SHARED_MEM_CAPABILITIES_INTEL));
    info->has_f64 = strstr(extensions, "cl_khr_fp64");
    info->has_i64_atomics = strstr(extensions, "cl_khr_int64_base_atomics");
    info->pointer_align = info->has_usm ? 1 : number(id, CL_DEVICE_MEM_BASE_ADDR_ALIGN) / 8;
    info->formats = 1U << FERRY_FORMAT_PORTABLE | 1U << FERRY_FORMAT_OPENCL_C;
    if (version >= 21)
        read_spirv_versions(device);
    device->traits.takes_options = true;
    device->traits.flushes_denormals = !(number(id, CL_DEVICE_SINGLE_FP_CONFIG) & CL_FP_DENORM);
    if (strstr(extensions, "cl_nv_device_attribute_query"))
        read_nvidia(device);
    if (strstr(extensions, "cl_intel_required_subgroup_size") && info->is_gpu)
        read_intel(device);
    /* PoCL has the extension too, and gets shuffles wrong in loops. */
    if (strstr(extensions, "cl_intel_required_subgroup_size") && !device->pocl_major &&
        !device->is_mesa)
        read_intel_lanes(device);
    if (strstr(extensions, "cl_amd_device_attribute_query"))
        read_amd(device);
}

/* "OpenCL 1.2 ..." gives 12. */
static unsigned parse_version(const char *text)
{
    const char *digits = text + strcspn(text, "0123456789");
    return strlen(digits) >= 3 ? 10U * (unsigned)(digits[0] - '0') + (unsigned)(digits[2] - '0')
                               : 0;
}

static void add_device(cl_platform_id platform, cl_device_id id)
{
    physical_device *device = &devices[device_count];
    char version[256], driver[200];
    *device = (physical_device){.platform = platform, .id = id};
    device->info.name = keep_text(id, CL_DEVICE_NAME, device->name, sizeof device->name);
    device->info.vendor = keep_text(id, CL_DEVICE_VENDOR, device->vendor, sizeof device->vendor);
    keep_text(id, CL_DEVICE_VERSION, version, sizeof version);
    snprintf(device->driver, sizeof device->driver, "%s, %s",
             keep_text(id, CL_DRIVER_VERSION, driver, sizeof driver), version);
    device->info.driver = device->driver;
    device->pocl_major = strstr(version, "PoCL") ? (unsigned)strtoul(driver, NULL, 10) : 0;
    char platform_name[64] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1, platform_name, NULL);
    device->is_mesa = strcmp(platform_name, "rusticl") == 0;

    char *extensions = text(id, CL_DEVICE_EXTENSIONS);
    if (extensions && parse_version(version) >= 12 && number(id, CL_DEVICE_AVAILABLE)) {
        read_limits(id, &device->info);
        read_capabilities(device, parse_version(version), extensions);
        device_count++;
    } else {
        host->log(FERRY_LOG_INFO,
                  "passing over OpenCL device '%s' (%s): it is not available, or older than 1.2",
                  device->name, version);
    }
    free(extensions);
}

/* PoCL 7 runs the first item twice in some kernels, once it specialises them for groups that are
 * one item wide. Only this variable keeps it from that; PoCL sets others itself when it starts. */
static void steer_pocl(cl_platform_id platform)
{
    char version[512] = "";
    clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version - 1, version, NULL);
    if (strstr(version, "PoCL 7."))
        setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 1);
}

/* A platform that fails is passed over, so that it does not hide the others. */
static void add_platform(cl_platform_id platform)
{
    cl_device_id ids[MOST_DEVICES];
    cl_uint count = 0;
    steer_pocl(platform);
    cl_int code = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MOST_DEVICES, ids, &count);
    if (code != CL_SUCCESS) {
        char name[256] = "";
        clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        host->log(FERRY_LOG_INFO, "passing over OpenCL platform '%s': clGetDeviceIDs gave %d", name,
                  code);
        return;
    }
    for (cl_uint i = 0; i < count && i < MOST_DEVICES && device_count < MOST_DEVICES; i++)
        add_device(platform, ids[i]);
}

ferry_status opencl_device_count(size_t *out)
{
    cl_platform_id platforms[MOST_PLATFORMS];
    cl_uint count = 0;
    if (device_count == 0 && clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) == CL_SUCCESS)
        for (cl_uint i = 0; i < count && i < MOST_PLATFORMS; i++)
            add_platform(platforms[i]);
    if (device_count == 0)
        return FAIL(FERRY_ERR_UNAVAILABLE,
                    "the OpenCL loader found %u platforms and no usable device. Install your GPU's "
                    "OpenCL driver, or pocl-opencl-icd to run on the CPU (it needs a cache folder "
                    "that it can write).",
                    count);
    *out = device_count;
    return FERRY_OK;
}

ferry_status opencl_device_describe(size_t index, ferry_device_info *info,
                                    ferry_plugin_traits *traits)
{
    devices[index].info.struct_bytes = info->struct_bytes;
    devices[index].traits.struct_bytes = traits->struct_bytes;
    *info = devices[index].info;
    *traits = devices[index].traits;
    return FERRY_OK;
}

const physical_device *opencl_physical_device(size_t index)
{
    return &devices[index];
}
