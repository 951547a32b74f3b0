/* NVRTC, opened when source first has to be compiled. */
#ifndef FERRY_CUDA_COMPILER_H
#define FERRY_CUDA_COMPILER_H

#include <nvrtc.h>

#include "driver.h"

/* clang-format off */
#define COMPILER_FUNCTIONS(X) \
    X(nvrtcGetErrorString) X(nvrtcGetNumSupportedArchs) \
    X(nvrtcGetSupportedArchs) X(nvrtcCreateProgram) X(nvrtcDestroyProgram) \
    X(nvrtcCompileProgram) X(nvrtcGetProgramLogSize) X(nvrtcGetProgramLog) X(nvrtcGetPTXSize) \
    X(nvrtcGetPTX) X(nvrtcGetCUBINSize) X(nvrtcGetCUBIN) X(nvrtcAddNameExpression) \
    X(nvrtcGetLoweredName) X(nvrtcVersion)
/* clang-format on */

typedef struct cuda_compiler {
    COMPILER_FUNCTIONS(DECLARE_FUNCTION)
} cuda_compiler;

extern cuda_compiler nvrtc;
extern library nvrtc_library;

ferry_status cuda_compiler_check(const char *call, nvrtcResult code);
#define NVRTC_CALL(function, ...) cuda_compiler_check(#function, nvrtc.function(__VA_ARGS__))

ferry_status cuda_compiler_create(const char *text, nvrtcProgram *out);

typedef enum cuda_output {
    CUDA_PTX,
    CUDA_MACHINE_CODE,
    CUDA_MACHINE_CODE_AND_USAGE, /* the log then tells what each kernel uses */
} cuda_output;

/* A failure's message has the log. */
ferry_status cuda_compiler_run(nvrtcProgram program, const ferry_plugin_source *source, int arch,
                               cuda_output output);

/* For the caller to free; NULL when out of memory. */
char *cuda_compiler_log(nvrtcProgram program);

#endif
