#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend.h"
#include "compiler.h"

enum { MOST_ARCHS = 256 };

/* The newest architecture that NVRTC knows and the device can run. Where that is not the device's
 * own, the result is PTX and the driver finishes the job. */
static ferry_status choose_arch(int wanted, int *arch, bool *is_exact)
{
    TRY(library_open(&nvrtc_library));
    int count = 0, known[MOST_ARCHS] = {0};
    TRY(NVRTC_CALL(nvrtcGetNumSupportedArchs, &count));
    if (count <= MOST_ARCHS)
        TRY(NVRTC_CALL(nvrtcGetSupportedArchs, known));
    *arch = 0;
    for (size_t i = 0; i < MOST_ARCHS; i++)
        if (known[i] <= wanted && known[i] > *arch)
            *arch = known[i];
    *is_exact = *arch == wanted;
    return *arch ? FERRY_OK
                 : FAIL(FERRY_ERR_UNAVAILABLE,
                        "this NVRTC does not compile for sm_%d. Install an older one.", wanted);
}

bool cuda_compiler_knows(int wanted)
{
    int arch;
    bool is_exact;
    return choose_arch(wanted, &arch, &is_exact) == FERRY_OK && is_exact;
}

static ferry_status take_output(nvrtcProgram program, bool is_cubin, char **out, size_t *bytes)
{
    if (is_cubin)
        TRY(NVRTC_CALL(nvrtcGetCUBINSize, program, bytes));
    is_cubin = is_cubin && *bytes > 0; /* the user's options may ask for PTX */
    if (!is_cubin)
        TRY(NVRTC_CALL(nvrtcGetPTXSize, program, bytes));
    *out = calloc(*bytes + 1, 1);
    if (!*out)
        return FAIL_NO_MEMORY();
    return is_cubin ? NVRTC_CALL(nvrtcGetCUBIN, program, *out)
                    : NVRTC_CALL(nvrtcGetPTX, program, *out);
}

/* The log, less the assembler's account of each kernel and NVRTC's advice on its own options. */
static ferry_status report_warnings(char *log, ferry_binary *binary)
{
    char *end = log;
    for (char *rest = log, *line; (line = strsep(&rest, "\n"));) {
        size_t length = strlen(line);
        if (length > 0 && !strstr(line, "ptxas info") && !strstr(line, " bytes stack frame") &&
            !strstr(line, "-diag-suppress")) {
            end = (char *)memmove(end, line, length + 1) + length;
            *end++ = '\n';
        }
    }
    return host->binary_set_log(binary, log, (size_t)(end - log));
}

ferry_status cuda_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                          ferry_binary *binary)
{
    int arch;
    bool is_exact;
    nvrtcProgram program;
    const target *wanted = &cuda_targets[source->target];
    TRY(choose_arch(device ? device->arch : wanted->arch, &arch, &is_exact));
    if (!device && !is_exact)
        return FAIL(FERRY_ERR_UNAVAILABLE, "this NVRTC does not know sm_%d.", wanted->arch);
    is_exact &= device || !wanted->is_ptx;
    TRY(cuda_compiler_create(source->text, &program));
    char *code = NULL, *ptx = NULL, *log = NULL;
    size_t bytes = 0;
    /* With a device, its driver tells the usage when it loads the code. */
    cuda_output machine_code = device ? CUDA_MACHINE_CODE : CUDA_MACHINE_CODE_AND_USAGE;
    ferry_status status =
        cuda_compiler_run(program, source, arch, is_exact ? machine_code : CUDA_PTX);
    if (status == FERRY_OK)
        status = take_output(program, is_exact, &code, &bytes);
    if (status == FERRY_OK)
        status = host->binary_set_code(binary, code, bytes);
    if (status == FERRY_OK && source->wants_kernels)
        status = take_output(program, false, &ptx, &bytes);
    if (status == FERRY_OK && !(log = cuda_compiler_log(program)))
        status = FAIL_NO_MEMORY();
    if (status == FERRY_OK && ptx)
        status = cuda_report_kernels(source, arch, ptx, log, binary);
    if (status == FERRY_OK)
        status = report_warnings(log, binary);
    free(log);
    free(code);
    free(ptx);
    nvrtc.nvrtcDestroyProgram(&program);
    return status;
}

ferry_status cuda_compiler_id(ferry_plugin_device *device, char *text, size_t capacity)
{
    int length = snprintf(text, capacity, "sm_%d, ", device ? device->arch : TYPICAL_ARCH);
    return library_identify(&nvrtc_library, text + length, capacity - (size_t)length);
}
