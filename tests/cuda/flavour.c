/* Which GPUs the CUDA plugin opens, and offers its prebuilt kernels to. The driver is made up. */
#include "backend.h"
#include "harness.h"

static int sm, version;
static char complaint[512];

PRINTF_LIKE(2) static ferry_status complain(ferry_status status, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(complaint, sizeof complaint, format, args);
    va_end(args);
    return status;
}

const ferry_host *host = &(ferry_host){.fail = complain};

bool cuda_compiler_knows(int wanted)
{
    return wanted == 80;
}

static CUresult get_version(int *out)
{
    *out = version;
    return CUDA_SUCCESS;
}

static CUresult retain_context(CUcontext *context, CUdevice device)
{
    (void)device;
    *context = NULL;
    return CUDA_SUCCESS;
}

static CUresult get_device(CUdevice *device, int index)
{
    *device = index;
    return CUDA_SUCCESS;
}

static CUresult get_name(char *name, int capacity, CUdevice device)
{
    snprintf(name, (size_t)capacity, "GPU %d", device);
    return CUDA_SUCCESS;
}

static CUresult get_memory(size_t *bytes, CUdevice device)
{
    (void)device;
    *bytes = 0;
    return CUDA_SUCCESS;
}

static CUresult get_attribute(int *value, CUdevice_attribute what, CUdevice device)
{
    (void)device;
    *value = what == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? sm / 10 : sm % 10;
    return CUDA_SUCCESS;
}

static const char *flavour_on(int arch)
{
    sm = arch;
    driver = (cuda_driver){.cuDeviceGet = get_device,
                           .cuDeviceGetName = get_name,
                           .cuDeviceTotalMem = get_memory,
                           .cuDeviceGetAttribute = get_attribute};
    ferry_device_info info = {0};
    ferry_plugin_traits traits = {0};
    assert_int_equal(cuda_device_describe(0, &info, &traits), FERRY_OK);
    return traits.prebuilt_flavour ? traits.prebuilt_flavour : "none";
}

TEST(ampere_and_later_get_them)
{
    assert_string_equal(flavour_on(80), "fatbin");
    assert_string_equal(flavour_on(90), "fatbin");
    assert_string_equal(flavour_on(120), "fatbin");
}

TEST(turing_gets_them_only_if_they_hold_its_ptx)
{
    assert_string_equal(flavour_on(75), FERRY_PREBUILT_OLDEST_SM == 75 ? "fatbin" : "none");
}

static bool opens(int arch, int driver_version)
{
    ferry_plugin_device *device = NULL;
    flavour_on(arch);
    version = driver_version;
    driver.cuDriverGetVersion = get_version;
    driver.cuDevicePrimaryCtxRetain = retain_context;
    ferry_status status = cuda_device_open(0, &device);
    assert_int_equal(status, device ? FERRY_OK : FERRY_ERR_UNAVAILABLE);
    free(device);
    return status == FERRY_OK;
}

TEST(a_driver_that_could_load_nothing_is_refused)
{
    assert_true(opens(120, CUDA_VERSION));
    assert_false(opens(90, CUDA_VERSION - 1000));
    assert_mentions(complaint, "Update the driver");
    assert_false(opens(80, CUDA_VERSION - 1000));
    assert_false(opens(120, CUDA_VERSION - 10));
    assert_int_equal(opens(80, CUDA_VERSION - 10), CUDA_VERSION % 1000 != 0);
}

int main(void)
{
    return run_registered_tests(&(run_options){0});
}
