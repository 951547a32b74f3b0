/* Which GPUs the CUDA plugin offers its prebuilt kernels to. The driver is made up. */
#include "backend.h"
#include "harness.h"

const ferry_host *host;
static int sm;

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

int main(void)
{
    return run_registered_tests(&(run_options){0});
}
