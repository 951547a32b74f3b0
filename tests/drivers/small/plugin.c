/* The OpenCL plugin, with the limits of a small GPU in place of its devices' own. With BACKWARDS
 * in the environment, the groups of the algorithms' kernels run one at a time, the last one first.
 */
#include <dlfcn.h>
#include <ferry/plugin.h>
#include <stdlib.h>
#include <string.h>

static ferry_plugin real, limited;

static ferry_status describe(size_t index, ferry_device_info *info, ferry_plugin_traits *traits)
{
    ferry_status status = real.device_describe(index, info, traits);
    info->is_gpu = true;
    info->local_bytes = 8 << 10;
    info->max_group_items = 64;
    for (size_t axis = 0; axis < 3; axis++)
        info->max_group_size[axis] = 64;
    info->max_items[0] = getenv("BACKWARDS") ? info->max_items[0] : 1000;
    return status;
}

/* The first argument of such a kernel is the number of its first group. */
static ferry_status launch_backwards(ferry_plugin_queue *queue, const ferry_plugin_launch *whole)
{
    ferry_plugin_arg args[64];
    ferry_plugin_launch one = *whole;
    ferry_status status = FERRY_OK;
    one.args = memcpy(args, whole->args, whole->arg_count * sizeof *args);
    one.groups[0] = 1;
    for (uint32_t group = (uint32_t)whole->groups[0]; group-- > 0 && status == FERRY_OK;) {
        args[0].value = &group;
        status = real.launch(queue, &one);
    }
    return status;
}

const ferry_plugin *ferry_plugin_entry(void)
{
    const ferry_plugin *(*entry)(void);
    *(void **)&entry = dlsym(dlopen(OPENCL_PLUGIN, RTLD_NOW), "ferry_plugin_entry");
    limited = real = *entry();
    limited.device_describe = describe;
    limited.launch = getenv("BACKWARDS") ? launch_backwards : real.launch;
    return &limited;
}
