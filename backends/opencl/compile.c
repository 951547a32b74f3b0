#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "backend.h"

/* Drivers differ on an empty part. */
static ferry_status create(const ferry_plugin_device *device, const char *preface, const char *text,
                           const char *appendix, cl_program *out)
{
    const char *parts[] = {preface, text, appendix};
    cl_uint first = *preface ? 0 : 1, end = *appendix ? 3 : 2;
    cl_int code;
    *out = clCreateProgramWithSource(device->context, end - first, parts + first, NULL, &code);
    return opencl_check("clCreateProgramWithSource", code);
}

/* Before version 7, PoCL misplaces a by-value struct with a member that has alignas, unless the
 * kernel is inlined into its launcher. */
#define POCL_INLINING \
    "#define __kernel __attribute__((always_inline)) __kernel\n#define kernel __kernel\n"

/* The library of PoCL 4 to 6 has wait_group_events only for OpenCL C 2.0's pointers, and a 1.2
 * kernel that calls it aborts the process. On a CPU the copy is already done, by one item. */
#define POCL_WAITING                                                      \
    "#undef wait_group_events\n#define wait_group_events(count, events) " \
    "((void)(count), (void)(events), barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE))\n"

static const char *preface_for(const physical_device *physical)
{
    if (physical->pocl_major == 0 || physical->pocl_major > 6 || physical->info.is_gpu)
        return "";
    return physical->pocl_major < 4 ? POCL_INLINING : POCL_INLINING POCL_WAITING;
}

static void write_options(const physical_device *physical, const ferry_plugin_source *source,
                          char *options, size_t capacity)
{
    bool is_portable = source->format == FERRY_FORMAT_PORTABLE;
    /* PoCL's clang counts errors on stderr unless it has this flag. PoCL refuses flags that it does
     * not know, but splits at spaces to check them, and at any white space to pass them on. */
    const char *quiet = physical->pocl_major ? " -DFERRY_QUIET\t-fno-caret-diagnostics" : "";
    /* PoCL 7 declares the image functions only under this macro of OpenCL C 3.0. */
    bool needs_images = physical->pocl_major && physical->info.has_images;
    char ptx[40] = "";
    if (is_portable && physical->ptx_arch)
        snprintf(ptx, sizeof ptx, " -DFERRY_PTX_ARCH=%u", physical->ptx_arch);
    snprintf(options, capacity, "-cl-std=CL1.2%s%s%s%s%s%s", quiet,
             is_portable && physical->is_mesa ? " -DFERRY_COPIES_BYTES" : "",
             needs_images ? " -D__opencl_c_images=1" : "",
             source->wants_kernels ? " -cl-kernel-arg-info" : " -w",
             is_portable && physical->divides_exactly ? " " EXACT_DIVISION : "", ptx);
}

ferry_status opencl_build(ferry_plugin_device *device, const ferry_plugin_source *source,
                          const char *appendix, cl_program *out)
{
    char options[256];
    write_options(device->physical, source, options, sizeof options);
    TRY(create(device, preface_for(device->physical), source->text, appendix, out));
    cl_int code = clBuildProgram(*out, 1, &device->physical->id, options, NULL, NULL);
    ferry_status status = opencl_check_build(device, *out, source, "clBuildProgram", code);
    if (status != FERRY_OK)
        clReleaseProgram(*out);
    return status;
}

static ferry_status report_code(cl_program program, ferry_binary *binary)
{
    char *code;
    size_t bytes;
    TRY(opencl_program_binary(program, &code, &bytes));
    ferry_status status = host->binary_set_code(binary, code, bytes);
    free(code);
    return status;
}

/* Mesa keeps the log only of a build that fails. */
static ferry_status report_hidden_log(ferry_plugin_device *device,
                                      const ferry_plugin_source *source, ferry_binary *binary)
{
    cl_program program;
    char options[256];
    write_options(device->physical, source, options, sizeof options);
    TRY(create(device, "", source->text, "\n#line 1 \"ferry_end\"\n#error\n", &program));
    clBuildProgram(program, 1, &device->physical->id, options, NULL, NULL);
    ferry_status status = opencl_report_log(device, program, source, "ferry_end:", binary);
    clReleaseProgram(program);
    return status;
}

static ferry_status report(ferry_plugin_device *device, const ferry_plugin_source *source,
                           cl_program program, ferry_binary *binary)
{
    TRY(device->physical->is_mesa ? report_hidden_log(device, source, binary)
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
