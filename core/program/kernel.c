#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"
#include "program.h"

static ferry_status refuse_unknown(const ferry_program *program, const char *name)
{
    char known[400] = "";
    size_t length = 0;
    for (size_t i = 0; i < program->binary.kernel_count && length < sizeof known; i++)
        length += (size_t)snprintf(known + length, sizeof known - length, "%s'%s'",
                                   i ? ", " : " It has ", program->binary.kernels[i].name);
    return ferry_fail(FERRY_ERR_INVALID, "%s has no kernel '%s'.%s%s", program->name, name, known,
                      *known ? "." : "");
}

static bool runs_exactly(const ferry_kernel *kernel)
{
    const ferry_kernel_info *info = &kernel->info;
    ferry_format format = kernel->program->format;
    bool may_know_bound = !info->params;
    for (size_t i = 0; info->params && i < info->param_count; i++)
        may_know_bound |= (info->params[i].kind == FERRY_PARAM_VALUE ||
                           info->params[i].kind == FERRY_PARAM_UNKNOWN) &&
                          info->details[i].number < FERRY_NUMBER_FLOAT;
    return format == FERRY_FORMAT_OPENCL_C || format == FERRY_FORMAT_SPIRV || !may_know_bound;
}

static void publish_info(ferry_kernel *kernel, const ferry_signature *signature)
{
    ferry_plugin_kernel_info *native = &kernel->native;
    size_t most_items = kernel->program->device->info->max_group_items;
    if (signature && signature->group_limit)
        most_items = ferry_min(most_items, signature->group_limit);
    if (signature && signature->has_params) {
        native->has_params = true;
        native->param_count = signature->param_count;
        memcpy(native->params, signature->params, sizeof native->params);
        memcpy(native->details, signature->details,
               signature->param_count * sizeof *native->details);
    }
    for (size_t i = 0; i < FERRY_MAX_ARGS; i++)
        native->details[i].name = native->details[i].name ? native->details[i].name : "";
    kernel->info = (ferry_kernel_info){
        .struct_bytes = sizeof kernel->info,
        .name = kernel->name,
        .params = native->has_params ? native->params : NULL,
        .param_count = native->has_params ? native->param_count : 0,
        .static_local_bytes = native->static_local_bytes,
        .max_group_items =
            ferry_min(native->max_group_items ? native->max_group_items : SIZE_MAX, most_items),
        .details = native->has_params ? native->details : NULL,
    };
    kernel->runs_exactly = runs_exactly(kernel);
    kernel->reserved_local_bytes = ferry_round_up(
        native->static_local_bytes,
        ferry_max(kernel->program->device->traits->local_args_unit, FERRY_LOCAL_ALIGN));
    memcpy(kernel->info.required_group, native->required_group, sizeof native->required_group);
}

static ferry_status create_kernel(ferry_program *program, const char *name, ferry_kernel **out)
{
    ferry_device *device = program->device;
    const ferry_signature *signature = ferry_binary_find(&program->binary, name);
    if (program->lists_kernels && !signature)
        return refuse_unknown(program, name);
    size_t name_bytes = strlen(name) + 1;
    ferry_kernel *kernel = calloc(1, sizeof *kernel + name_bytes);
    if (!kernel)
        return ferry_fail_no_memory();
    ferry_status status = device->plugin->kernel_create(
        program->handle, signature ? signature->symbol : name, &kernel->native, &kernel->handle);
    if (status != FERRY_OK) {
        free(kernel);
        return status == FERRY_ERR_INVALID ? refuse_unknown(program, name)
                                           : ferry_device_note(device, status);
    }
    memcpy(kernel->name, name, name_bytes);
    kernel->program = program;
    publish_info(kernel, signature);
    kernel->next = program->kernels;
    *out = program->kernels = kernel;
    return FERRY_OK;
}

ferry_status ferry_program_find(ferry_program *program, const char *name, ferry_kernel **out)
{
    for (*out = program->kernels; *out && strcmp((*out)->name, name) != 0;)
        *out = (*out)->next;
    return *out ? FERRY_OK : create_kernel(program, name, out);
}

ferry_status ferry_program_kernel(ferry_program *program, const char *name, ferry_kernel **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(PROGRAM, program);
    FERRY_REQUIRE(name);
    FERRY_TRY(ferry_device_check(program->device));
    pthread_mutex_lock(&program->lock);
    ferry_kernel *kernel;
    ferry_status status = ferry_program_find(program, name, &kernel);
    if (status == FERRY_OK) {
        if (!kernel->public_handle)
            kernel->public_handle = ferry_handle_issue(FERRY_HANDLE_KERNEL, kernel);
        *out = kernel->public_handle;
        status = *out ? FERRY_OK : FERRY_ERR_NO_MEMORY;
    }
    pthread_mutex_unlock(&program->lock);
    return status;
}

const ferry_kernel_info *ferry_kernel_get_info(const ferry_kernel *kernel)
{
    kernel = ferry_handle_object(FERRY_HANDLE_KERNEL, kernel);
    return kernel ? &kernel->info : NULL;
}
