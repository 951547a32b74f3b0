/* Kernel signatures, from the compiler. OpenCL tells a parameter's address space and the name of
 * its type. For a type of the user's own, a second build with a small kernel asks for its size and
 * whether it is a number. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/signature.h"
#include "backend.h"

enum { NAME_CAPACITY = 1024, PARAM_NAME_CAPACITY = 64 };

/* The probe writes this after the sizes. A simulator may run no kernel, and leave any bytes. */
enum { PROBE_RAN = 0x46657272 };

typedef struct signature {
    char name[NAME_CAPACITY];
    ferry_plugin_kernel_info info;
    char param_names[FERRY_MAX_ARGS][PARAM_NAME_CAPACITY];
    bool is_probed[FERRY_MAX_ARGS];
} signature;

typedef struct survey {
    ferry_plugin_device *device;
    signature *kernels;
    cl_uint kernel_count;
    bool is_portable; /* the core then knows what its pointers point to */
    FILE *probe;      /* two statements for each parameter that is probed, in order */
    size_t unknown_count;
} survey;

enum { SIGNED = FERRY_NUMBER_SIGNED, UNSIGNED = FERRY_NUMBER_UNSIGNED, FLOAT = FERRY_NUMBER_FLOAT };

static const struct {
    const char *name, *alias;
    uint32_t number;
} numbers[] = {
    {"char", "int8_t", SIGNED + 1},   {"uchar", "uint8_t", UNSIGNED + 1},
    {"short", "int16_t", SIGNED + 2}, {"ushort", "uint16_t", UNSIGNED + 2},
    {"int", "int32_t", SIGNED + 4},   {"uint", "uint32_t", UNSIGNED + 4},
    {"long", "int64_t", SIGNED + 8},  {"ulong", "uint64_t", UNSIGNED + 8},
    {"float", "", FLOAT + 4},         {"double", "", FLOAT + 8},
};

static uint32_t number_named(const char *type)
{
    for (size_t i = 0; i < COUNT(numbers); i++)
        if (strcmp(type, numbers[i].name) == 0 || strcmp(type, numbers[i].alias) == 0)
            return numbers[i].number;
    return 0;
}

static void add_probe(survey *s, const char *type, bool is_value)
{
    size_t count = COUNT(numbers) - !s->device->physical->info.has_f64;
    fprintf(s->probe, "ferry_sizes[%zu] = sizeof(%s);\n", s->unknown_count++,
            is_value ? type : "int");
    fprintf(s->probe, "ferry_sizes[%zu] = 0", s->unknown_count++);
    for (size_t i = 0; i < count; i++)
        fprintf(s->probe, " + %u * __builtin_types_compatible_p(%s, %s)", numbers[i].number, type,
                numbers[i].name);
    fputs(";\n", s->probe);
}

static ferry_param_kind kind_of(cl_kernel_arg_address_qualifier space, const char *type)
{
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return FERRY_PARAM_LOCAL;
    if (strstr(type, "image2d_array_t"))
        return FERRY_PARAM_IMAGE_ARRAY;
    if (strstr(type, "image2d_t"))
        return FERRY_PARAM_IMAGE;
    return space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? FERRY_PARAM_VALUE : FERRY_PARAM_PTR;
}

static ferry_status read_param(survey *s, cl_kernel kernel, cl_uint index, signature *out)
{
    cl_kernel_arg_address_qualifier space;
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    char type[NAME_CAPACITY], *name = out->param_names[index];
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                &space, NULL));
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type,
                NULL));
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    clGetKernelArgInfo(kernel, index, CL_KERNEL_ARG_NAME, PARAM_NAME_CAPACITY - 1, name, NULL);
    ferry_param_kind kind = kind_of(space, type);
    char *star = strchr(type, '*');
    bool is_value = kind == FERRY_PARAM_VALUE;
    bool is_plain_pointer = kind == FERRY_PARAM_PTR && star && !star[1] && !strpbrk(type, " (");
    if (is_plain_pointer)
        *star = '\0';
    uint32_t number = is_value || is_plain_pointer ? number_named(type) : 0;
    out->info.params[index] = (ferry_param){kind, is_value ? FERRY_NUMBER_BYTES(number) : 0};
    out->info.details[index] =
        (ferry_param_detail){name, number, access == CL_KERNEL_ARG_ACCESS_READ_ONLY,
                             access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY, 0};
    out->is_probed[index] = !number && (is_value || (is_plain_pointer && !s->is_portable));
    if (out->is_probed[index])
        add_probe(s, type, is_value);
    return FERRY_OK;
}

static ferry_status read_kernel(survey *s, cl_kernel kernel, signature *out)
{
    cl_uint count;
    TRY(CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_FUNCTION_NAME, sizeof out->name, out->name,
                NULL));
    TRY(CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_NUM_ARGS, sizeof count, &count, NULL));
    char first[sizeof PADDING_PARAM] = "";
    if (count == 1 && s->device->physical->ptx_arch)
        clGetKernelArgInfo(kernel, 0, CL_KERNEL_ARG_NAME, sizeof first, first, NULL);
    count = strcmp(first, PADDING_PARAM) == 0 ? 0 : count;
    out->info.has_params = true;
    out->info.param_count = count;
    TRY(opencl_static_local_bytes(s->device, kernel, out->name, &out->info.static_local_bytes));
    for (cl_uint i = 0; i < count && i < FERRY_MAX_ARGS; i++)
        TRY(read_param(s, kernel, i, out));
    return FERRY_OK;
}

static ferry_status read_kernels(survey *s, cl_program program)
{
    TRY(CL_CALL(clCreateKernelsInProgram, program, 0, NULL, &s->kernel_count));
    if (s->kernel_count == 0)
        return FERRY_OK;
    cl_kernel *kernels = calloc(s->kernel_count, sizeof(cl_kernel));
    s->kernels = calloc(s->kernel_count, sizeof *s->kernels);
    ferry_status status = kernels && s->kernels ? CL_CALL(clCreateKernelsInProgram, program,
                                                          s->kernel_count, kernels, NULL)
                                                : FAIL_NO_MEMORY();
    for (cl_uint i = 0; kernels && i < s->kernel_count && kernels[i]; i++) {
        if (status == FERRY_OK)
            status = read_kernel(s, kernels[i], &s->kernels[i]);
        clReleaseKernel(kernels[i]);
    }
    free((void *)kernels);
    return status;
}

static ferry_status run_probe(const ferry_plugin_device *device, cl_program program, cl_uint *sizes,
                              size_t count)
{
    cl_int code;
    size_t one = 1;
    cl_kernel kernel = clCreateKernel(program, "ferry_probe", &code);
    TRY(opencl_check("clCreateKernel", code));
    cl_mem buffer =
        clCreateBuffer(device->context, CL_MEM_WRITE_ONLY, count * sizeof *sizes, NULL, &code);
    if (code == CL_SUCCESS)
        code = clSetKernelArg(kernel, 0, sizeof(cl_mem), (void *)&buffer);
    if (code == CL_SUCCESS)
        code = clEnqueueNDRangeKernel(device->service, kernel, 1, NULL, &one, &one, 0, NULL, NULL);
    if (code == CL_SUCCESS)
        code = clEnqueueReadBuffer(device->service, buffer, CL_TRUE, 0, count * sizeof *sizes,
                                   sizes, 0, NULL, NULL);
    if (buffer)
        clReleaseMemObject(buffer);
    clReleaseKernel(kernel);
    return opencl_check("the kernel that measures parameter types", code);
}

/* Returns the answers that are left. */
static const cl_uint *take_answers(signature *kernel, const cl_uint *answers)
{
    for (size_t i = 0; i < FERRY_MAX_ARGS; i++) {
        if (!kernel->is_probed[i])
            continue;
        if (kernel->info.params[i].kind == FERRY_PARAM_VALUE)
            kernel->info.params[i].bytes = answers[0];
        kernel->info.details[i].number = answers[1];
        answers += 2;
    }
    return answers;
}

static ferry_status measure_types(survey *s, const ferry_plugin_source *source, const char *probe)
{
    cl_program program;
    TRY(opencl_build(s->device, source, probe, &program));
    cl_uint *sizes = calloc(s->unknown_count + 1, sizeof *sizes);
    ferry_status status =
        sizes ? run_probe(s->device, program, sizes, s->unknown_count + 1) : FAIL_NO_MEMORY();
    bool has_run = status == FERRY_OK && sizes[s->unknown_count] == PROBE_RAN;
    if (status == FERRY_OK && !has_run)
        host->log(FERRY_LOG_WARNING,
                  "the driver did not run the kernel that measures the types of %s, so launches do "
                  "not check the sizes of its structs",
                  source->name);
    const cl_uint *next = sizes;
    for (cl_uint k = 0; k < s->kernel_count && has_run; k++)
        next = take_answers(&s->kernels[k], next);
    free(sizes);
    clReleaseProgram(program);
    return status;
}

/* PoCL renames the built-in functions with macros, and so a kernel that is called `step` too. */
static const char *users_name(const ferry_plugin_device *device, const char *symbol)
{
    static const char prefix[] = "_cl_";
    bool is_renamed = device->physical->pocl_major && strncmp(symbol, prefix, strlen(prefix)) == 0;
    return is_renamed ? symbol + strlen(prefix) : symbol;
}

ferry_status opencl_report_kernels(ferry_plugin_device *device, const ferry_plugin_source *source,
                                   cl_program program, ferry_binary *binary)
{
    char *probe = NULL;
    size_t probe_bytes;
    survey s = {.device = device,
                .is_portable = source->format == FERRY_FORMAT_PORTABLE,
                .probe = open_memstream(&probe, &probe_bytes)};
    if (!s.probe)
        return FAIL_NO_MEMORY();
    if (device->physical->info.has_f64)
        fputs("\n#pragma OPENCL EXTENSION cl_khr_fp64 : enable", s.probe);
    fputs("\n__kernel void ferry_probe(__global uint *ferry_sizes) {\n", s.probe);
    ferry_status status = read_kernels(&s, program);
    fprintf(s.probe, "ferry_sizes[%zu] = %d;\n}\n", s.unknown_count, PROBE_RAN);
    if ((fclose(s.probe) != 0 || !probe) && status == FERRY_OK)
        status = FAIL_NO_MEMORY();
    if (status == FERRY_OK && s.unknown_count > 0)
        status = measure_types(&s, source, probe);
    for (cl_uint i = 0; i < s.kernel_count && status == FERRY_OK; i++)
        status = signature_report(&s.kernels[i].info, users_name(device, s.kernels[i].name),
                                  s.kernels[i].name, binary);
    free(s.kernels);
    free(probe);
    return status;
}
