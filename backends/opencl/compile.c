#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "backend.h"

static ferry_status report_code(cl_program program, ferry_binary *binary)
{
    char *code;
    size_t bytes;
    TRY(opencl_program_binary(program, &code, &bytes));
    ferry_status status = host->binary_set_code(binary, code, bytes);
    free(code);
    return status;
}

static ferry_status report(ferry_plugin_device *device, const ferry_plugin_source *source,
                           cl_program program, ferry_binary *binary)
{
    TRY(device->physical->is_mesa ? opencl_report_hidden_log(device, source, binary)
                                  : opencl_report_log(device, program, source, "", binary));
    return opencl_report_kernels(device, source, program, binary);
}

/* A macro for each kernel without parameters, which gives it one. */
static ferry_status write_padding(cl_program program, FILE *out)
{
    size_t bytes;
    TRY(CL_CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, 0, NULL, &bytes));
    char *names = calloc(bytes + 1, 1), *rest = names;
    if (!names)
        return FAIL_NO_MEMORY();
    ferry_status status =
        CL_CALL(clGetProgramInfo, program, CL_PROGRAM_KERNEL_NAMES, bytes, names, NULL);
    while (rest) {
        const char *name = strsep(&rest, ";");
        cl_kernel kernel = clCreateKernel(program, name, NULL);
        cl_uint count = 1;
        if (kernel) {
            clGetKernelInfo(kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL);
            clReleaseKernel(kernel);
        }
        if (count == 0)
            fprintf(out, "#define %s(ferry_empty) %s(int " PADDING_PARAM ")\n", name, name);
    }
    free(names);
    return status;
}

/* NVIDIA's compiler fails on a kernel without parameters when it is asked to describe them. So the
 * code comes from a build that does not ask, and the signatures from one where each kernel has
 * some. */
static ferry_status compile_twice(ferry_plugin_device *device, const ferry_plugin_source *source,
                                  ferry_binary *binary)
{
    ferry_plugin_source plain = *source, padded = *source;
    cl_program program;
    plain.wants_kernels = false;
    TRY(opencl_build(device, &plain, "", &program));
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    ferry_status status = out ? write_padding(program, out) : FAIL_NO_MEMORY();
    bool is_written = out && fputs(source->text, out) >= 0;
    if (out && (fclose(out) != 0 || !is_written || !text))
        status = FAIL_NO_MEMORY();
    if (status == FERRY_OK)
        status = report_code(program, binary);
    clReleaseProgram(program);
    padded.text = text;
    if (status == FERRY_OK)
        status = opencl_build(device, &padded, "", &program);
    if (status == FERRY_OK) {
        status = report(device, &padded, program, binary);
        clReleaseProgram(program);
    }
    free(text);
    return status;
}

ferry_status opencl_compile(ferry_plugin_device *device, const ferry_plugin_source *source,
                            ferry_binary *binary)
{
    if (!device)
        return FAIL(
            FERRY_ERR_UNAVAILABLE,
            "an OpenCL compiler comes with a device. Install pocl-opencl-icd for one on the CPU.");
    /* PoCL's own cache ignores the line marks, and would give the log of another file. */
    char stamp[64] = "";
    if (device->physical->pocl_major && source->wants_kernels)
        snprintf(stamp, sizeof stamp, "\nenum { ferry_text_%llx };\n",
                 (unsigned long long)XXH3_64bits(source->text, strlen(source->text)));
    cl_program program;
    ferry_status status = opencl_build(device, source, stamp, &program);
    if (status == FERRY_ERR_COMPILE && source->wants_kernels && device->physical->ptx_arch)
        return compile_twice(device, source, binary);
    TRY(status);
    if (source->wants_kernels)
        status = report(device, source, program, binary);
    if (status == FERRY_OK)
        status = report_code(program, binary);
    clReleaseProgram(program);
    return status;
}
