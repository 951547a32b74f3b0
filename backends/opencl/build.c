/* Source to a program, with the options and the preface that each driver needs. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/options.h"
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

/* Where a struct is copied, changed and copied again with no branch between, Mesa drops what it
 * held for the first copy. Unrolling, which no pragma stops, does that to any short loop. So each
 * turn gets a branch of its own, which is never taken. */
#define MESA_BRANCHING                                                                        \
    "#define for(...) for (uint ferry_once = 1, ferry_turn = 0; ferry_once; ferry_once = 0) " \
    "for (__VA_ARGS__) if (get_work_dim() > (ferry_turn += 8) + 3) break; else\n"

static const char *preface_for(const physical_device *physical, const ferry_plugin_source *source)
{
    /* MESA_BRANCHING is slow to compile, so the algorithms' kernels say whether they need it. */
    if (physical->is_mesa && source->format == FERRY_FORMAT_PORTABLE &&
        (source->wants_kernels || strstr(source->text, "ferry_copies_structs")))
        return MESA_BRANCHING;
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
    const char *exact = is_portable && physical->divides_exactly ? " " EXACT_DIVISION : "";
    char vendor[80] = "";
    if (is_portable && physical->ptx_arch)
        snprintf(vendor, sizeof vendor, " -DFERRY_PTX_ARCH=%u", physical->ptx_arch);
    if (is_portable && physical->has_amd_lanes)
        snprintf(vendor, sizeof vendor, " -DFERRY_AMD_LANES=%zu", physical->info.lanes);
    if (is_portable && physical->has_intel_lanes)
        snprintf(vendor, sizeof vendor, " -DFERRY_HAS_INTEL_LANES%s",
                 physical->info.is_gpu ? "" : " -DFERRY_GROUP_IS_ONE_ROW");
    snprintf(options, capacity, "%s%s%s%s%s%s%s",
             options_have(source, "cl-std") ? "" : "-cl-std=CL1.2", quiet,
             is_portable && physical->is_mesa ? " -DFERRY_COPIES_BYTES" : "",
             needs_images ? " -D__opencl_c_images=1" : "",
             source->wants_kernels ? " -cl-kernel-arg-info"
             : physical->ptx_arch  ? " -DFERRY_IGNORES_WARNINGS"
                                   : " -w",
             source->fast_math ? " " FAST_MATH : exact, vendor);
    options_append(options, source->options, source->option_count);
}

ferry_status opencl_build(ferry_plugin_device *device, const ferry_plugin_source *source,
                          const char *appendix, cl_program *out)
{
    char options[OPTIONS_CAPACITY];
    write_options(device->physical, source, options, sizeof options);
    TRY(create(device, preface_for(device->physical, source), source->text, appendix, out));
    cl_int code = clBuildProgram(*out, 1, &device->physical->id, options, NULL, NULL);
    ferry_status status = opencl_check_build(device, *out, source, "clBuildProgram", code);
    if (status != FERRY_OK)
        clReleaseProgram(*out);
    return status;
}

/* Mesa keeps the log only of a build that fails. */
ferry_status opencl_report_hidden_log(ferry_plugin_device *device,
                                      const ferry_plugin_source *source, ferry_binary *binary)
{
    cl_program program;
    char options[OPTIONS_CAPACITY];
    write_options(device->physical, source, options, sizeof options);
    TRY(create(device, "", source->text, "\n#line 1 \"ferry_end\"\n#error\n", &program));
    clBuildProgram(program, 1, &device->physical->id, options, NULL, NULL);
    ferry_status status = opencl_report_log(device, program, source, "ferry_end:", binary);
    clReleaseProgram(program);
    return status;
}

ferry_status opencl_program_binary(cl_program program, char **out, size_t *bytes)
{
    TRY(CL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof *bytes, bytes, NULL));
    *out = malloc(*bytes + 1);
    if (!*out)
        return FAIL_NO_MEMORY();
    ferry_status status =
        CL_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof *out, (void *)out, NULL);
    if (status != FERRY_OK) {
        free(*out);
        *out = NULL;
    }
    return status;
}
