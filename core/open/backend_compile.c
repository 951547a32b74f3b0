/* Compiling for a backend rather than for a device, to check a source and list its kernels. */
#include <stdlib.h>
#include <string.h>

#include "backend/backend.h"
#include "backend/binary.h"
#include "base/error.h"
#include "base/process.h"
#include "device/device.h"
#include "program/source/source.h"

typedef struct owned_list {
    ferry_kernel_list view;
    ferry_binary binary; /* what `infos` point into */
    const ferry_kernel_info **pointers;
    ferry_kernel_info infos[];
} owned_list;

/* Takes over the binary if it succeeds. */
static ferry_status make_list(ferry_binary *binary, ferry_kernel_list **out)
{
    size_t count = binary->kernel_count;
    owned_list *list = malloc(sizeof *list + count * (sizeof *list->infos + sizeof(void *)));
    if (!list)
        return ferry_fail_no_memory();
    list->pointers = (const ferry_kernel_info **)(list->infos + count);
    for (size_t i = 0; i < count; i++) {
        const ferry_signature *kernel = &binary->kernels[i];
        list->infos[i] = (ferry_kernel_info){
            .struct_bytes = sizeof *list->infos,
            .name = kernel->name,
            .params = kernel->has_params ? kernel->params : NULL,
            .param_count = kernel->param_count,
            .static_local_bytes = kernel->static_local_bytes,
        };
        list->pointers[i] = &list->infos[i];
    }
    list->view = (ferry_kernel_list){sizeof list->view, list->pointers, count, binary->log};
    list->binary = *binary;
    *binary = (ferry_binary){0};
    *out = &list->view;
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

static ferry_status load_compiler(const char *typed, ferry_backend **out)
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

typedef struct request {
    ferry_backend *backend;
    const ferry_program_desc *desc;
    size_t code_bytes;
} request;

/* A NULL device is a typical one. */
static ferry_status compile(request asked, ferry_device *device, ferry_kernel_list **out)
{
    const ferry_plugin *plugin = &asked.backend->table;
    ferry_device_info info = {.struct_bytes = sizeof info};
    ferry_plugin_traits traits = {.struct_bytes = sizeof traits};
    if (plugin->describe_typical)
        plugin->describe_typical(&info, &traits);
    ferry_source_options options = {.backend = asked.backend,
                                    .info = device ? device->info : &info,
                                    .traits = device ? device->traits : &traits,
                                    .wants_kernels = true,
                                    .is_for_any_device = true};
    ferry_source source;
    ferry_binary binary = {0};
    ferry_status status = ferry_source_prepare(asked.desc, asked.code_bytes, &options, &source);
    if (status == FERRY_OK && device)
        status = ferry_device_note(device, plugin->compile(device->handle, &source.view, &binary));
    else if (status == FERRY_OK)
        status = plugin->compile(NULL, &source.view, &binary);
    if (status == FERRY_OK)
        status = ferry_source_interpret(&source, &binary);
    if (status == FERRY_OK)
        status = make_list(&binary, out);
    status = ferry_source_explain(&source, status);
    ferry_binary_release(&binary);
    ferry_source_release(&source);
    return status;
}

static ferry_status compile_on_best_target(request asked, ferry_kernel_list **out)
{
    ferry_backends_lock();
    bool has_device = asked.backend->info.device_count > 0;
    ferry_backends_unlock();
    ferry_device *device = NULL;
    if (has_device && !asked.backend->table.describe_typical)
        FERRY_TRY(ferry_device_open(asked.backend->name, &device));
    ferry_status status = compile(asked, device, out);
    ferry_device_close(device);
    return status;
}

ferry_status ferry_backend_compile(const char *backend, const ferry_program_desc *desc,
                                   ferry_kernel_list **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_REQUIRE(backend);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_process_check());
    size_t code_bytes;
    FERRY_TRY(ferry_program_desc_check(desc, &code_bytes));
    if (desc->format != FERRY_FORMAT_PORTABLE)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s takes portable source only. Give %s to ferry_program_create.",
                          __func__, ferry_format_name(desc->format));
    ferry_backend *loaded;
    FERRY_TRY(load_compiler(backend, &loaded));
    return compile_on_best_target((request){loaded, desc, code_bytes}, out);
}

void ferry_kernel_list_destroy(ferry_kernel_list *list)
{
    owned_list *owned = (owned_list *)list;
    if (owned)
        ferry_binary_release(&owned->binary);
    free(owned);
}
