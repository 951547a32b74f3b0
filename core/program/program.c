#include "program.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/log.h"
#include "base/read_file.h"
#include "base/text.h"
#include "device/device.h"
#include "program/cache/cache.h"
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

/* The program takes over the binary, but for its code. */
static ferry_status load_compiled(ferry_device *device, ferry_source *source, ferry_binary *binary,
                                  const ferry_cache_place *to_cache, ferry_program **out)
{
    ferry_plugin_code code = {source->view.format, true, binary->code, binary->code_bytes};
    ferry_program *program;
    FERRY_TRY(ferry_program_load(device, source->view.name, &code, &program));
    if (to_cache)
        ferry_cache_write(to_cache, binary);
    ferry_status status = ferry_source_interpret(source, binary);
    if (status != FERRY_OK) {
        ferry_program_close(program);
        return status;
    }
    program->lists_kernels = source->view.wants_kernels;
    program->binary = *binary;
    program->binary.code = NULL;
    *binary = (ferry_binary){.code = binary->code};
    *out = program;
    return FERRY_OK;
}

static bool load_from_cache(ferry_device *device, ferry_source *source,
                            const ferry_cache_place *place, ferry_program **out)
{
    ferry_binary binary = {0};
    if (!ferry_cache_read(place, &binary))
        return false;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    bool is_loaded = load_compiled(device, source, &binary, NULL, out) == FERRY_OK;
    if (is_loaded)
        ferry_log(FERRY_LOG_DEBUG, "loaded %s for %s from the cache entry %s", source->view.name,
                  device->info->selector, place->path);
    else
        ferry_log(FERRY_LOG_WARNING, "ignoring the cache entry %s: the driver refuses it: %s",
                  place->path, ferry_last_error());
    ferry_attempt_end(&attempt, FERRY_OK);
    ferry_binary_release(&binary);
    return is_loaded;
}

static ferry_status compile(ferry_device *device, ferry_source *source,
                            const ferry_cache_place *place, ferry_program **out)
{
    FERRY_TRY(ferry_device_check(device));
    ferry_log(FERRY_LOG_DEBUG, "compiling %s for %s", source->view.name, device->info->selector);
    ferry_binary binary = {0};
    ferry_status status =
        ferry_device_note(device, device->plugin->compile(device->handle, &source->view, &binary));
    if (status == FERRY_OK)
        status = load_compiled(device, source, &binary, place, out);
    ferry_binary_release(&binary);
    return status;
}

static ferry_status build_source(ferry_device *device, const ferry_program_desc *desc,
                                 size_t code_bytes, bool wants_kernels, ferry_program **out)
{
    if (!device->plugin->compile)
        return ferry_fail(FERRY_ERR_UNSUPPORTED, "the plugin of %s has no compiler.",
                          device->info->selector);
    ferry_source source;
    ferry_cache_place place = {0};
    ferry_source_options options = {
        .backend = device->backend,
        .info = device->info,
        .traits = device->traits,
        .wants_kernels = wants_kernels,
        .instrument = device->hooks ? device->hooks->instrument : NULL,
        .context = device,
    };
    ferry_status status = ferry_source_prepare(desc, code_bytes, &options, &source);
    if (status == FERRY_OK && source.is_cacheable)
        status = ferry_cache_locate(device, &source.view, &place);
    if (status == FERRY_OK && !load_from_cache(device, &source, &place, out))
        status = compile(device, &source, &place, out);
    status = ferry_source_explain(&source, status);
    free(place.path);
    ferry_source_release(&source);
    return status;
}

/* A copy is aligned and ends in a NUL, whatever the caller's bytes were. */
static ferry_status load_copy(ferry_device *device, const ferry_program_desc *desc,
                              size_t code_bytes, ferry_program **out)
{
    size_t mark = desc->format == FERRY_FORMAT_PTX ? ferry_text_bom(desc->code, code_bytes) : 0;
    ferry_binary copy = {0};
    FERRY_TRY(ferry_binary_set_code(&copy, (const char *)desc->code + mark, code_bytes - mark));
    ferry_plugin_code code = {desc->format, false, copy.code, copy.code_bytes};
    ferry_status status = ferry_program_load(device, ferry_program_desc_name(desc), &code, out);
    ferry_binary_release(&copy);
    return status;
}

static ferry_status load_file(ferry_device *device, const ferry_program_desc *desc,
                              ferry_program **out)
{
    char *code;
    ferry_program_desc whole = {.format = desc->format, .name = ferry_program_desc_name(desc)};
    FERRY_TRY(ferry_read_file(desc->path, FERRY_MAX_BINARY_BYTES, &code, &whole.code_bytes));
    whole.code = code;
    size_t code_bytes;
    ferry_status status = whole.code_bytes > 0
                              ? ferry_program_desc_check(&whole, &code_bytes)
                              : ferry_fail(FERRY_ERR_COMPILE, "%s is empty.", desc->path);
    if (status == FERRY_OK)
        status = load_copy(device, &whole, code_bytes, out);
    free(code);
    return status;
}

ferry_status ferry_program_build(ferry_device *device, const ferry_program_desc *desc,
                                 size_t code_bytes, bool wants_kernels, ferry_program **out)
{
    if (ferry_format_is_source(desc->format))
        return build_source(device, desc, code_bytes, wants_kernels, out);
    return desc->path ? load_file(device, desc, out) : load_copy(device, desc, code_bytes, out);
}

ferry_status ferry_program_create(ferry_device *device, const ferry_program_desc *desc,
                                  ferry_program **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_REQUIRE(device);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(device));
    size_t code_bytes;
    FERRY_TRY(ferry_program_desc_check(desc, &code_bytes));
    if (!(device->info->formats & 1U << desc->format))
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s does not take %s. Portable source runs on every backend.",
                          device->info->selector, ferry_format_name(desc->format));
    FERRY_TRY(ferry_program_build(device, desc, code_bytes, true, out));
    ferry_device_retain(device);
    return FERRY_OK;
}

const char *ferry_program_log(const ferry_program *program)
{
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
    if (!program || ferry_device_skips_clean_up(program->device))
        return;
    ferry_device *device = program->device;
    ferry_program_release(program);
    ferry_device_release(device);
}
