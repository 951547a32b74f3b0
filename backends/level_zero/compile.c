/* Compiles source to SPIR-V, which is the same for all devices with the same optional types. */
#include "../common/options.h"
#include "../common/signature.h"
#include "backend.h"

#include <stdio.h>

static target target_of(const ferry_plugin_device *device, const ferry_plugin_source *source)
{
    return device ? level_zero_device_target(device) : level_zero_targets[source->target];
}

/* Without -options, ocloc would look for a file of them in the working directory. */
static void write_options(target wanted, const ferry_plugin_source *source, char *line)
{
    char f64 = wanted.has_f64 ? '+' : '-', i64 = wanted.has_i64_atomics ? '+' : '-';
    snprintf(line, OPTIONS_CAPACITY,
             "-spv_only -internal_options -cl-ext=%ccl_khr_fp64,%ccl_khr_int64_base_atomics,"
             "%ccl_khr_int64_extended_atomics,+cl_intel_subgroups -options \"%s%s",
             f64, i64, i64, options_have(source, "cl-std") ? "" : "-cl-std=CL1.2",
             source->fast_math ? " -cl-fast-relaxed-math" : "");
    options_append(line, source->options, source->option_count);
    memcpy(line + strlen(line), "\"", 2);
}

static ferry_status add_kernel(const ferry_spirv *spirv, const char *name, ferry_binary *binary)
{
    ferry_plugin_kernel_info found = {0};
    ferry_spirv_error error;
    ferry_status status = ferry_spirv_describe(spirv, name, &found, &error);
    /* A kernel that cannot be launched fails when it is asked for, and spares the others. */
    if (status != FERRY_OK && status != FERRY_ERR_UNSUPPORTED)
        return FAIL(status, "%s", error.text);
    return signature_report(&found, name, name, binary);
}

static ferry_status add_kernels(const void *code, size_t size, ferry_binary *binary)
{
    ferry_spirv *spirv = NULL;
    ferry_spirv_error error;
    ferry_status status = ferry_spirv_read(code, size, &spirv, &error);
    if (status != FERRY_OK)
        return FAIL(status, "%s", error.text);
    for (size_t i = 0; i < ferry_spirv_kernel_count(spirv) && status == FERRY_OK; i++)
        status = add_kernel(spirv, ferry_spirv_kernel_name(spirv, i), binary);
    ferry_spirv_destroy(spirv);
    return status;
}

static ferry_status keep_result(const ocloc_result *result, const ferry_plugin_source *source,
                                ferry_binary *binary)
{
    size_t size, log_size;
    const void *code = level_zero_ocloc_output(result, ".spv", &size);
    const char *log = level_zero_ocloc_output(result, "stdout.log", &log_size);
    if (result->code != 0 || !code)
        return FAIL(FERRY_ERR_COMPILE, "%s does not build:\n%.*s", source->name, (int)log_size,
                    log ? log : "");
    ferry_status status = host->binary_set_code(binary, code, size);
    if (status == FERRY_OK && log)
        status = host->binary_set_log(binary, log, log_size);
    if (status == FERRY_OK && source->wants_kernels)
        status = add_kernels(code, size, binary);
    return status;
}

ferry_status level_zero_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                                ferry_binary *binary)
{
    ocloc_result result;
    char options[OPTIONS_CAPACITY];
    write_options(target_of(device, source), source, options);
    ferry_status status = level_zero_ocloc_compile(source, options, &result);
    if (status == FERRY_OK)
        status = keep_result(&result, source, binary);
    level_zero_ocloc_free(&result);
    return status;
}

ferry_status level_zero_compiler_id(ferry_plugin_device *device, char *text, size_t capacity)
{
    (void)device;
    return library_identify(&ocloc_library, text, capacity);
}
