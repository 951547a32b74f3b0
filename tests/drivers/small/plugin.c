/* The OpenCL plugin, with the limits of a small GPU in place of its devices' own. */
#include <dlfcn.h>
#include <ferry/plugin.h>

static ferry_plugin real, limited;

static ferry_status describe(size_t index, ferry_device_info *info, ferry_plugin_traits *traits)
{
    ferry_status status = real.device_describe(index, info, traits);
    info->is_gpu = true;
    info->local_bytes = 8 << 10;
    info->max_group_items = 64;
    for (size_t axis = 0; axis < 3; axis++)
        info->max_group_size[axis] = 64;
    info->max_items[0] = 1000;
    return status;
}

const ferry_plugin *ferry_plugin_entry(void)
{
    const ferry_plugin *(*entry)(void);
    *(void **)&entry = dlsym(dlopen(OPENCL_PLUGIN, RTLD_NOW), "ferry_plugin_entry");
    limited = real = *entry();
    limited.device_describe = describe;
    return &limited;
}
