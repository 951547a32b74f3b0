/* The readers of PTX entries and of mangled signatures, behind a compiler that gives the input as
 * its PTX and its log, and the input's last line as each mangled name. */
#include "fuzz.h"

#include "../../backends/cuda/backend.h"
#include "../../backends/cuda/compiler.h"
#include "backend/binary.h"

static const char *mangled;

static nvrtcResult add_name(nvrtcProgram program, const char *expression)
{
    HOLDS(program && strstr(expression, "ferry_signature"));
    return NVRTC_SUCCESS;
}

static nvrtcResult get_name(nvrtcProgram program, const char *expression, const char **out)
{
    *out = mangled;
    return add_name(program, expression);
}

static nvrtcResult destroy(nvrtcProgram *program)
{
    free(*program);
    return NVRTC_SUCCESS;
}

cuda_compiler nvrtc = {.nvrtcAddNameExpression = add_name,
                       .nvrtcGetLoweredName = get_name,
                       .nvrtcDestroyProgram = destroy};

ferry_status cuda_compiler_check(const char *call, nvrtcResult code)
{
    HOLDS(call && code == NVRTC_SUCCESS);
    return FERRY_OK;
}

ferry_status cuda_compiler_create(const char *text, nvrtcProgram *out)
{
    HOLDS(strstr(text, "\ntext\n"));
    *out = malloc(1);
    return FERRY_OK;
}

ferry_status cuda_compiler_run(nvrtcProgram program, const ferry_plugin_source *source, int arch,
                               cuda_output output)
{
    HOLDS(program && source->name && arch && output == CUDA_PTX);
    return FERRY_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *ptx = copy_as_text(data, size);
    mangled = strrchr(ptx, '\n') ? strrchr(ptx, '\n') : "";
    ferry_plugin_source source = {.format = FERRY_FORMAT_PORTABLE, .name = "name", .text = "text"};
    ferry_binary binary = {0};
    ferry_status status = cuda_report_kernels(&source, 90, ptx, ptx, &binary);
    HOLDS(status == FERRY_OK || status == FERRY_ERR_LIMIT);
    for (size_t i = 0; i < binary.kernel_count; i++) {
        const ferry_signature *kernel = &binary.kernels[i];
        HOLDS(strstr(ptx, kernel->symbol) && strstr(kernel->symbol, kernel->name));
        HOLDS(kernel->param_count <= FERRY_MAX_ARGS);
    }
    ferry_binary_release(&binary);
    free(ptx);
    return 0;
}
