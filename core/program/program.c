#include "program.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "device/device.h"
#include "program/source/source.h"

void ferry_program_close(ferry_program *program)
{
    const ferry_plugin *plugin = program->device->plugin;
    while (program->kernels) {
        ferry_kernel *kernel = program->kernels;
        program->kernels = kernel->next;
        plugin->kernel_destroy(kernel->handle);
        free(kernel);
    }
    if (program->handle)
        plugin->program_destroy(program->handle);
    ferry_binary_release(&program->binary);
    pthread_mutex_destroy(&program->lock);
    free(program->name);
    free(program);
}

ferry_status ferry_program_load(ferry_device *device, const char *name,
                                const ferry_plugin_code *code, ferry_program **out)
{
    ferry_program *program = calloc(1, sizeof *program);
    if (!program)
        return ferry_fail_no_memory();
    pthread_mutex_init(&program->lock, NULL);
    program->device = device;
    program->holders = 1;
    program->format = code->format;
    program->name = strdup(name);
    ferry_status status = program->name
                              ? device->plugin->program_load(device->handle, code, &program->handle)
                              : ferry_fail_no_memory();
    if (status != FERRY_OK) {
        program->handle = NULL;
        ferry_program_close(program);
        return ferry_device_note(device, status);
    }
    *out = program;
    return FERRY_OK;
}

ferry_status ferry_program_create(ferry_device *device, const ferry_program_desc *desc,
                                  ferry_program **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(device));
    size_t code_bytes;
    FERRY_TRY(ferry_program_desc_check(desc, &code_bytes));
    if (!(device->info->formats & 1U << desc->format))
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s does not take %s. Portable source runs on every backend.",
                          device->info->selector, ferry_format_name(desc->format));
    if (desc->option_count && !device->traits->takes_options)
        return ferry_fail(FERRY_ERR_UNSUPPORTED, "the plugin of %s takes no options.",
                          device->info->selector);
    ferry_program *program;
    FERRY_TRY(ferry_program_build(device, desc, code_bytes, true, &program));
    ferry_device_retain(device);
    *out = ferry_handle_issue(FERRY_HANDLE_PROGRAM, program);
    if (!*out)
        ferry_program_destroy(program);
    return *out ? FERRY_OK : FERRY_ERR_NO_MEMORY;
}

const char *ferry_program_log(const ferry_program *program)
{
    program = ferry_handle_object(FERRY_HANDLE_PROGRAM, program);
    return program && program->binary.log ? program->binary.log : "";
}

static void close_retired(ferry_retiree *retiree)
{
    ferry_program_close(FERRY_CONTAINER(ferry_program, retiree, retiree));
}

void ferry_program_retain(ferry_program *program)
{
    program->holders++;
}

void ferry_program_release(ferry_program *program)
{
    if (--program->holders > 0)
        return;
    program->retiree.release = close_retired;
    ferry_retire(program->device, &program->retiree);
}

void ferry_program_destroy(ferry_program *program)
{
    program = ferry_handle_revoke(FERRY_HANDLE_PROGRAM, program);
    if (!program || ferry_device_skips_clean_up(program->device))
        return;
    for (const ferry_kernel *kernel = program->kernels; kernel; kernel = kernel->next)
        ferry_handle_revoke(FERRY_HANDLE_KERNEL, kernel->public_handle);
    ferry_device *device = program->device;
    ferry_program_release(program);
    ferry_device_release(device);
}
