/* The GPUs that are compiled for without one. Machine code serves the later GPUs of its major
 * version, and loads on a driver that is older than the compiler. PTX serves those to come. The 1
 * in a name is the version of how a launch passes local memory and images. */
#include <string.h>

#include "backend.h"

const target cuda_targets[] = {
    {"cuda.1/sm_90", TYPICAL_ARCH, false}, {"cuda.1/sm_75", 75, false},
    {"cuda.1/sm_80", 80, false},           {"cuda.1/sm_100", 100, false},
    {"cuda.1/sm_120", 120, false},         {"cuda.1/compute_90", 90, true},
    {"cuda.1/compute_75", 75, true},
};

const char *cuda_target_describe(size_t index, ferry_device_info *info, ferry_plugin_traits *traits)
{
    if (index >= COUNT(cuda_targets))
        return NULL;
    cuda_describe_arch(cuda_targets[index].arch, info, traits);
    return cuda_targets[index].name;
}

bool cuda_target_suits(ferry_plugin_device *device, const char *name)
{
    for (const target *at = cuda_targets; at < cuda_targets + COUNT(cuda_targets); at++)
        if (strcmp(at->name, name) == 0)
            return at->arch <= device->arch && (at->is_ptx || at->arch / 10 == device->arch / 10);
    return false;
}
