/* From a descriptor to a loaded program: by a compiler, the cache, a bundle, or as it is. */
#include <stdlib.h>

#include "base/error.h"
#include "base/log.h"
#include "base/print.h"
#include "base/read_file.h"
#include "base/text.h"
#include "bundle.h"
#include "device/device.h"
#include "program.h"
#include "program/cache/cache.h"
#include "program/source/source.h"

static ferry_plugin_code code_of(const ferry_program_desc *desc, const ferry_binary *binary)
{
    return (ferry_plugin_code){.format = desc->format,
                               .compiled = ferry_format_is_source(desc->format),
                               .bytes = binary->code,
                               .size = binary->code_bytes,
                               .fast_math = desc->fast_math,
                               .options = desc->options,
                               .option_count = desc->option_count};
}

/* The program takes over the binary, but for its code. */
static void adopt(ferry_program *program, ferry_binary *binary)
{
    program->lists_kernels = true;
    program->binary = *binary;
    program->binary.code = NULL;
    *binary = (ferry_binary){.code = binary->code};
}

static ferry_status load_compiled(ferry_device *device, ferry_source *source, ferry_binary *binary,
                                  const ferry_cache_place *to_cache, ferry_program **out)
{
    ferry_plugin_code code = code_of(source->unit.desc, binary);
    ferry_program *program;
    FERRY_TRY(ferry_program_load(device, source->view.name, &code, &program));
    if (to_cache)
        ferry_cache_write(to_cache, binary);
    ferry_status status = ferry_source_interpret(source, binary);
    if (status != FERRY_OK) {
        ferry_program_close(program);
        return status;
    }
    if (source->view.wants_kernels)
        adopt(program, binary);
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
    FERRY_TRY(ferry_source_add_layer(source));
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

/* FERRY_ERR_UNAVAILABLE if no code in the bundle suits the device and loads. */
static ferry_status load_target(ferry_device *device, const char *name,
                                ferry_bundle_contents *bundle, ferry_program **out)
{
    const ferry_plugin *plugin = device->plugin;
    const ferry_program_desc desc = {.fast_math = bundle->fast_math};
    for (size_t i = 0; plugin->target_suits && i < bundle->target_count; i++) {
        ferry_bundle_target *target = &bundle->targets[i];
        ferry_plugin_code code = code_of(&desc, &target->binary);
        if (!plugin->target_suits(device->handle, target->name))
            continue;
        ferry_status status = ferry_program_load(device, name, &code, out);
        if (status == FERRY_ERR_NO_MEMORY || status == FERRY_ERR_DEVICE_LOST)
            return status;
        ferry_log(FERRY_LOG_DEBUG, "%s has code for %s: %s", name, target->name,
                  status == FERRY_OK ? "loaded" : ferry_last_error());
        if (status == FERRY_OK) {
            adopt(*out, &target->binary);
            return FERRY_OK;
        }
    }
    return FERRY_ERR_UNAVAILABLE;
}

/* The checked mode adds to the source, so it takes compiled code only where there is no compiler.
 */
static ferry_status load_contents(ferry_device *device, const char *name,
                                  ferry_bundle_contents *bundle, ferry_program **out)
{
    const ferry_program_desc desc = {
        .code = bundle->source, .name = name, .fast_math = bundle->fast_math};
    size_t code_bytes;
    FERRY_TRY(ferry_program_desc_check(&desc, &code_bytes));
    if (bundle->prints)
        ferry_print_expect();
    ferry_status status =
        device->hooks ? FERRY_ERR_UNAVAILABLE : load_target(device, name, bundle, out);
    if (status == FERRY_ERR_UNAVAILABLE)
        status = build_source(device, &desc, code_bytes, true, out);
    if (status == FERRY_ERR_UNAVAILABLE && device->hooks)
        status = load_target(device, name, bundle, out);
    if (status == FERRY_ERR_UNAVAILABLE)
        return ferry_fail(status, "%s has no compiled code that %s loads, and %s", name,
                          device->info->selector, ferry_last_error());
    return status;
}

static ferry_status load_bundle(ferry_device *device, const ferry_program_desc *desc,
                                ferry_program **out)
{
    const char *name = ferry_program_desc_name(desc);
    ferry_bundle_contents bundle;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = ferry_bundle_read(desc->code, desc->code_bytes, &bundle);
    status = status == FERRY_OK
                 ? load_contents(device, name, &bundle, out)
                 : ferry_fail(status, "%s does not load as a bundle: %s", name, ferry_last_error());
    ferry_bundle_release(&bundle);
    return ferry_attempt_end(&attempt, status);
}

/* A copy is aligned and ends in a NUL, whatever the caller's bytes were. */
static ferry_status load_copy(ferry_device *device, const ferry_program_desc *desc,
                              size_t code_bytes, ferry_program **out)
{
    if (desc->format == FERRY_FORMAT_BUNDLE)
        return load_bundle(device, desc, out);
    size_t mark = desc->format == FERRY_FORMAT_PTX ? ferry_text_bom(desc->code, code_bytes) : 0;
    ferry_binary copy = {0};
    FERRY_TRY(ferry_binary_set_code(&copy, (const char *)desc->code + mark, code_bytes - mark));
    ferry_plugin_code code = code_of(desc, &copy);
    ferry_status status = ferry_program_load(device, ferry_program_desc_name(desc), &code, out);
    ferry_binary_release(&copy);
    return status;
}

static ferry_status load_file(ferry_device *device, const ferry_program_desc *desc,
                              ferry_program **out)
{
    char *code;
    ferry_program_desc whole = *desc;
    whole.name = ferry_program_desc_name(desc);
    whole.path = NULL;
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
