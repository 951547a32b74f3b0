/* Modules and their kernels. */
#include "../common/options.h"
#include "backend.h"

#include <stdio.h>
#include <stdlib.h>

/* Drivers abort on some of these, where they should refuse. */
static ferry_status check_needs(const physical_device *physical, ferry_spirv_needs needs)
{
    const char *lacking = NULL;
    if (needs.f64 && !(physical->module.flags & ZE_DEVICE_MODULE_FLAG_FP64))
        lacking = "double precision";
    else if (needs.i64_atomics && !(physical->module.flags & ZE_DEVICE_MODULE_FLAG_INT64_ATOMICS))
        lacking = "64-bit atomics";
    else if (needs.images && physical->image.maxImageDims2D == 0)
        lacking = "images";
    if (lacking)
        return FAIL(FERRY_ERR_UNSUPPORTED, "the program uses %s, which %s lacks.", lacking,
                    physical->properties.name);
    return FERRY_OK;
}

/* Intel's compiler refuses this with an empty log. */
static ferry_status check_local_memory(const ferry_plugin_program *program)
{
    size_t limit = program->device->physical->compute.maxSharedLocalMemory;
    for (size_t i = 0; i < ferry_spirv_kernel_count(program->spirv); i++) {
        const char *name = ferry_spirv_kernel_name(program->spirv, i);
        ferry_plugin_kernel_info info = {0};
        ferry_spirv_error error;
        ferry_spirv_describe(program->spirv, name, &info, &error);
        if (info.static_local_bytes > limit)
            return FAIL(FERRY_ERR_LIMIT,
                        "kernel '%s' has %zu bytes of static local memory, and the device allows "
                        "%zu. Use smaller arrays.",
                        name, info.static_local_bytes, limit);
    }
    return FERRY_OK;
}

/* Level Zero builds such a module, to be linked later, and refuses each of its kernels. */
static ferry_status check_is_linked(ze_module_handle_t module)
{
    ze_module_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_MODULE_PROPERTIES};
    TRY(ZE_CALL(zeModuleGetProperties, module, &properties));
    if (properties.flags & ZE_MODULE_PROPERTY_FLAG_IMPORTS)
        return FAIL(
            FERRY_ERR_COMPILE,
            "the program uses a function or variable that it declares and does not define.");
    return FERRY_OK;
}

static ferry_status explain_failure(const ferry_plugin_program *program,
                                    ze_module_build_log_handle_t log)
{
    TRY(check_local_memory(program));
    size_t size = 0;
    char *text = NULL;
    if (log && zeModuleBuildLogGetString(log, &size, NULL) == ZE_RESULT_SUCCESS)
        text = calloc(size + 1, 1);
    if (text)
        zeModuleBuildLogGetString(log, &size, text);
    ferry_status status = FAIL(
        FERRY_ERR_COMPILE, "the Level Zero driver cannot build the program:\n%s", text ? text : "");
    free(text);
    return status;
}

static ze_result_t create_module(const ferry_plugin_device *device, const ferry_plugin_code *code,
                                 const char *extra_flag, ze_module_handle_t *out,
                                 ze_module_build_log_handle_t *log)
{
    /* Without this flag, offsets into an allocation have 32 bits. */
    bool wide = device->physical->properties.maxMemAllocSize > (uint64_t)1 << 32;
    bool is_exact = code->format == FERRY_FORMAT_PORTABLE && !code->fast_math &&
                    device->physical->module.fp32flags & ZE_DEVICE_FP_FLAG_ROUNDED_DIVIDE_SQRT;
    char flags[OPTIONS_CAPACITY];
    snprintf(flags, sizeof flags, "%s%s%s", wide ? "-ze-opt-greater-than-4GB-buffer-required " : "",
             is_exact ? "-ze-fp32-correctly-rounded-divide-sqrt " : "", extra_flag);
    options_append(flags, (const char *[]){"-cl-fast-relaxed-math"}, code->fast_math);
    options_append(flags, code->options, code->option_count);
    ze_module_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_MODULE_DESC,
                             .format = ZE_MODULE_FORMAT_IL_SPIRV,
                             .inputSize = code->size,
                             .pInputModule = code->bytes,
                             .pBuildFlags = flags};
    return zeModuleCreate(device->context, device->physical->handle, &desc, out, log);
}

/* UINT32_MAX when the driver does not tell. */
static uint32_t spilled_bytes(ze_module_handle_t module, const char *name)
{
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = name};
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    ze_kernel_handle_t kernel = NULL;
    if (zeKernelCreate(module, &desc, &kernel) != ZE_RESULT_SUCCESS)
        return UINT32_MAX;
    ze_result_t result = zeKernelGetProperties(kernel, &properties);
    zeKernelDestroy(kernel);
    return result == ZE_RESULT_SUCCESS ? properties.spillMemSize : UINT32_MAX;
}

/* Some GPUs can run half as many threads with twice the registers. That is set for a whole module,
 * so it is tried only where no other kernel would pay for it. */
static void relieve_spills(ferry_plugin_program *program, const ferry_plugin_code *code)
{
    if (ferry_spirv_kernel_count(program->spirv) != 1)
        return;
    const char *name = ferry_spirv_kernel_name(program->spirv, 0);
    uint32_t spilled = spilled_bytes(program->handle, name);
    ze_module_handle_t roomy = NULL;
    if (spilled == 0 || spilled == UINT32_MAX ||
        create_module(program->device, code, "-ze-opt-large-register-file", &roomy, NULL) !=
            ZE_RESULT_SUCCESS)
        return;
    bool helps = spilled_bytes(roomy, name) < spilled;
    zeModuleDestroy(helps ? program->handle : roomy);
    if (helps)
        program->handle = roomy;
}

static ferry_status build_module(ferry_plugin_program *program, const ferry_plugin_code *code)
{
    ze_module_build_log_handle_t log = NULL;
    ze_module_handle_t handle = NULL;
    ferry_status status =
        level_zero_check(create_module(program->device, code, "", &handle, &log), "zeModuleCreate");
    if (status == FERRY_ERR_COMPILE)
        status = explain_failure(program, log);
    if (log)
        zeModuleBuildLogDestroy(log);
    TRY(status);
    program->handle = handle;
    TRY(check_is_linked(handle));
    relieve_spills(program, code);
    return FERRY_OK;
}

ferry_status level_zero_program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                                     ferry_plugin_program **out)
{
    ferry_plugin_program *program = calloc(1, sizeof *program);
    if (!program)
        return FAIL_NO_MEMORY();
    program->device = device;
    unsigned minor = device->physical->module.spirvVersionSupported & 0xffff;
    ferry_spirv_error error;
    ferry_status status = ferry_spirv_read_program(code, minor, &program->spirv, &error);
    status = status == FERRY_OK
                 ? check_needs(device->physical, ferry_spirv_get_needs(program->spirv))
                 : FAIL(status, "%s", error.text);
    /* A module without kernels gives the driver nothing to do. */
    if (status == FERRY_OK && ferry_spirv_kernel_count(program->spirv))
        status = build_module(program, code);
    if (status == FERRY_OK)
        *out = program;
    else
        level_zero_program_destroy(program);
    return status;
}

void level_zero_program_destroy(ferry_plugin_program *program)
{
    if (program->handle)
        zeModuleDestroy(program->handle);
    ferry_spirv_destroy(program->spirv);
    free(program);
}

/* The machine code decides the group's limit, and may use other local memory than the SPIR-V. */
static ferry_status read_properties(ferry_plugin_kernel *kernel, const char *symbol,
                                    ferry_plugin_kernel_info *info)
{
    ze_kernel_properties_t properties = {.stype = ZE_STRUCTURE_TYPE_KERNEL_PROPERTIES};
    TRY(ZE_CALL(zeKernelGetProperties, kernel->handle, &properties));
    size_t limit = kernel->program->device->physical->compute.maxTotalGroupSize;
    size_t items = (size_t)properties.maxSubgroupSize * properties.maxNumSubgroups;
    info->max_group_items = items && items < limit ? items : limit;
    info->static_local_bytes = kernel->static_local_bytes = properties.localMemSize;
    kernel->lanes = properties.maxSubgroupSize ? properties.maxSubgroupSize : 1;
    if (properties.spillMemSize)
        host->log(FERRY_LOG_INFO, "kernel '%s' spills %u bytes of registers", symbol,
                  properties.spillMemSize);
    return FERRY_OK;
}

ferry_status level_zero_kernel_create(ferry_plugin_program *program, const char *symbol,
                                      ferry_plugin_kernel_info *info, ferry_plugin_kernel **out)
{
    ferry_spirv_error error;
    ferry_status status = ferry_spirv_describe(program->spirv, symbol, info, &error);
    if (status != FERRY_OK)
        return FAIL(status, "%s", error.text);
    ferry_plugin_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return FAIL_NO_MEMORY();
    kernel->program = program;
    ze_kernel_desc_t desc = {.stype = ZE_STRUCTURE_TYPE_KERNEL_DESC, .pKernelName = symbol};
    status = ZE_CALL(zeKernelCreate, program->handle, &desc, &kernel->handle);
    if (status != FERRY_OK) {
        free(kernel);
        return status;
    }
    pthread_mutex_init(&kernel->lock, NULL);
    status = read_properties(kernel, symbol, info);
    if (status == FERRY_OK)
        *out = kernel;
    else
        level_zero_kernel_destroy(kernel);
    return status;
}

void level_zero_kernel_destroy(ferry_plugin_kernel *kernel)
{
    zeKernelDestroy(kernel->handle);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}
