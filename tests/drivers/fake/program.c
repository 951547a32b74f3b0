/* Programs, which all have the same kernels. */
#include "objects.h"

#include <string.h>

struct ferry_plugin_program {
    child base;
};

static const ferry_param pointer[] = {{FERRY_PARAM_PTR, 0}};
static const ferry_param locals[] = {{FERRY_PARAM_LOCAL, 0}, {FERRY_PARAM_LOCAL, 0}};
static const ferry_param big_value[] = {{FERRY_PARAM_VALUE, FAKE_BIG_BYTES}};
static const ferry_kernel_info kernels[] = {
    {.name = "nothing", .params = pointer},
    {.name = "use", .params = pointer, .param_count = 1},
    {.name = "tile", .params = locals, .param_count = 2},
    {.name = "big", .params = big_value, .param_count = 1},
    {.name = "fault", .params = pointer},
    {.name = NULL},
};

static ferry_status compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                            ferry_binary *binary)
{
    ENTER(device);
    /* The code is the source, less the layer, whose last line is the last of all to end an #if. */
    const char *code = source->text;
    for (const char *end;
         source->format == FERRY_FORMAT_PORTABLE && (end = strstr(code, "\n#endif"));)
        code = end + strlen("\n#endif");
    if (source->wants_kernels && strstr(code, "faulty"))
        return host->fail(FERRY_ERR_COMPILE, "%s is faulty.", source->name);
    ferry_status status = host->binary_set_code(binary, code, strlen(code));
    if (status == FERRY_OK && strstr(code, "doubtful"))
        status = host->binary_set_log(binary, "warning: it is doubtful", SIZE_MAX);
    for (size_t i = 0; source->wants_kernels && kernels[i].name && status == FERRY_OK; i++)
        status = host->binary_add_kernel(binary, kernels[i].name, kernels[i].name, &kernels[i]);
    return status;
}

static ferry_status program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                                 ferry_plugin_program **out)
{
    ENTER(device);
    check_rule((uintptr_t)code->bytes % 8 == 0, "code is aligned to 8");
    return create_child(FAKE_PROGRAM, device, sizeof **out, out);
}

static void program_destroy(ferry_plugin_program *program)
{
    LOCKED;
    destroy_child(FAKE_PROGRAM, &program->base);
}

static ferry_status kernel_create(ferry_plugin_program *program, const char *symbol,
                                  ferry_plugin_kernel_info *info, ferry_plugin_kernel **out)
{
    ENTER(program->base.device);
    info->static_local_bytes = strcmp(symbol, "tile") == 0 ? FAKE_STATIC_LOCAL_BYTES : 0;
    ferry_status status = create_child(FAKE_KERNEL, program->base.device, sizeof **out, out);
    if (status == FERRY_OK)
        (*out)->faults = strcmp(symbol, "fault") == 0;
    return status;
}

static void kernel_destroy(ferry_plugin_kernel *kernel)
{
    LOCKED;
    destroy_child(FAKE_KERNEL, &kernel->base);
}

void add_program_slots(ferry_plugin *table)
{
    table->compile = compile;
    table->program_load = program_load;
    table->program_destroy = program_destroy;
    table->kernel_create = kernel_create;
    table->kernel_destroy = kernel_destroy;
}
