#include "offline.h"

#include "base/error.h"
#include "base/process.h"
#include "device/device.h"
#include "program/source/source.h"

ferry_status ferry_offline_check(const char *call, const ferry_program_desc *desc,
                                 size_t *code_bytes)
{
    FERRY_TRY(ferry_process_check());
    FERRY_TRY(ferry_program_desc_check(desc, code_bytes));
    if (desc->format != FERRY_FORMAT_PORTABLE)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s takes portable source only. Give %s to ferry_program_create.", call,
                          ferry_format_name(desc->format));
    return FERRY_OK;
}

static ferry_status find_backend(const ferry_config *config, const char *name, ferry_backend **out)
{
    const ferry_config_entry *entry;
    FERRY_TRY(ferry_config_find(config, name, &entry));
    ferry_backends_lock();
    ferry_status status = ferry_backend_get(config, entry, out);
    if (status == FERRY_OK && !(*out)->info.loaded)
        status = ferry_fail(FERRY_ERR_UNAVAILABLE, "%s: %s", name, (*out)->reason);
    ferry_backends_unlock();
    return status;
}

ferry_status ferry_offline_backend(const char *typed, ferry_backend **out)
{
    char name[FERRY_NAME_CAPACITY];
    if (!ferry_text_name(typed, name))
        return ferry_fail(FERRY_ERR_INVALID,
                          "'%.80s' is not a backend's name, which is letters, digits and '_'.",
                          typed);
    ferry_config config;
    ferry_status status = ferry_config_load(&config);
    if (status == FERRY_OK)
        status = find_backend(&config, name, out);
    ferry_config_release(&config);
    FERRY_TRY(status);
    if (!(*out)->table.compile || !(*out)->table.native_headers)
        return ferry_fail(FERRY_ERR_UNSUPPORTED, "the plugin of %s takes no portable source.",
                          name);
    return FERRY_OK;
}

ferry_status ferry_offline_compile(ferry_offline_job *job, ferry_binary *binary)
{
    const ferry_plugin *plugin = &job->backend->table;
    ferry_device *device = job->device;
    ferry_device_info info = {.struct_bytes = sizeof info};
    ferry_plugin_traits traits = {.struct_bytes = sizeof traits};
    if (plugin->target_describe)
        plugin->target_describe(job->target, &info, &traits);
    ferry_source_options options = {.backend = job->backend,
                                    .info = device ? device->info : &info,
                                    .traits = device ? device->traits : &traits,
                                    .target = job->target,
                                    .wants_kernels = true,
                                    .is_for_any_device = true};
    ferry_source source;
    ferry_status status = ferry_source_prepare(job->desc, job->code_bytes, &options, &source);
    if (status == FERRY_OK)
        status = ferry_source_add_layer(&source);
    if (status == FERRY_OK && device)
        status = ferry_device_note(device, plugin->compile(device->handle, &source.view, binary));
    else if (status == FERRY_OK)
        status = plugin->compile(NULL, &source.view, binary);
    if (status == FERRY_OK)
        status = ferry_source_interpret(&source, binary);
    status = ferry_source_explain(&source, status);
    job->prints |= source.prints;
    ferry_source_release(&source);
    return status;
}
