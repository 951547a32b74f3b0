#include "compiler.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/options.h"

cuda_compiler nvrtc;

#define LIST_FUNCTION(name) {EXPANDED_NAME(name), (void **)&nvrtc.name},
static const library_function functions[] = {COMPILER_FUNCTIONS(LIST_FUNCTION)};

library nvrtc_library = {
    .file = FERRY_NVRTC_FILE,
    .folders = FERRY_NVRTC_FOLDER ":/usr/local/cuda/lib64",
    .need = "compiling source for CUDA needs NVRTC",
    .remedy = "Install it (cuda-nvrtc, or the CUDA toolkit), or put its folder in LD_LIBRARY_PATH.",
    .functions = functions,
    .function_count = COUNT(functions),
};

ferry_status cuda_compiler_check(const char *call, nvrtcResult code)
{
    if (code == NVRTC_SUCCESS)
        return FERRY_OK;
    return FAIL(code == NVRTC_ERROR_OUT_OF_MEMORY ? FERRY_ERR_NO_MEMORY : FERRY_ERR_DRIVER,
                "%s gave %s (%d).", call, nvrtc.nvrtcGetErrorString(code), code);
}

ferry_status cuda_compiler_create(const char *text, nvrtcProgram *out)
{
    return NVRTC_CALL(nvrtcCreateProgram, out, text, "ferry_program.cu", 0, NULL, NULL);
}

char *cuda_compiler_log(nvrtcProgram program)
{
    size_t bytes = 0;
    nvrtc.nvrtcGetProgramLogSize(program, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        nvrtc.nvrtcGetProgramLog(program, log);
    return log;
}

/* Since 12.9. A result from that cache has not been through the assembler, which tells the usage.
 */
static bool has_own_cache(void)
{
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    return major * 100 + minor >= 1209;
}

enum { MOST_STATIC_LOCAL_BYTES = 48 << 10 };

/* A log with the usage may lack the error, and has "Used 10 registers, 512 bytes smem". */
static bool has_too_much_local_memory(const char *log)
{
    for (const char *unit = log; (unit = strstr(unit, " bytes smem")); unit++) {
        const char *number = memrchr(log, ' ', (size_t)(unit - log));
        if (number && strtoul(number, NULL, 10) > MOST_STATIC_LOCAL_BYTES)
            return true;
    }
    return strstr(log, "too much shared data") != NULL;
}

/* The user's options take the place of the plugin's of the same name. */
static nvrtcResult compile(nvrtcProgram program, const ferry_plugin_source *source, int arch,
                           cuda_output output)
{
    char target[64];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
             output == CUDA_PTX ? "compute" : "sm", arch);
    bool tells_usage = output == CUDA_MACHINE_CODE_AND_USAGE;
    const char *own[] = {options_have(source, "arch") ? NULL : target, FERRY_NVRTC_OPTIONS,
                         source->fast_math ? "--use_fast_math" : NULL,
                         tells_usage ? "--ptxas-options=--verbose" : NULL,
                         tells_usage && has_own_cache() ? "--no-cache" : NULL};
    const char *options[COUNT(own) + FERRY_MAX_OPTIONS];
    int count = 0;
    for (size_t i = 0; i < COUNT(own); i++)
        if (own[i] && !options_have(source, own[i]))
            options[count++] = own[i];
    for (size_t i = 0; i < source->option_count; i++)
        options[count++] = source->options[i];
    return nvrtc.nvrtcCompileProgram(program, count, options);
}

ferry_status cuda_compiler_run(nvrtcProgram program, const ferry_plugin_source *source, int arch,
                               cuda_output output)
{
    const char *name = source->name;
    nvrtcResult code = compile(program, source, arch, output);
    if (code == NVRTC_SUCCESS)
        return FERRY_OK;
    char *log = cuda_compiler_log(program);
    if (!log)
        return FAIL_NO_MEMORY();
    ferry_status status =
        code == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE ? FERRY_ERR_UNAVAILABLE : FERRY_ERR_COMPILE;
    if (has_too_much_local_memory(log))
        status = FAIL(FERRY_ERR_LIMIT,
                      "%s has a kernel with over %d bytes of static local memory. Use smaller "
                      "arrays, or a ferry_local_arg.\n%s",
                      name, MOST_STATIC_LOCAL_BYTES, log);
    else
        host->fail(status, "%s does not build (%s):\n%s", name, nvrtc.nvrtcGetErrorString(code),
                   log);
    free(log);
    return status;
}
