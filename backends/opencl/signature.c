/* Kernel signatures, from the compiler. OpenCL tells a parameter's address space and the name of
 * its type. For a type of the user's own, a second build with a small kernel asks for its size. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../common/signature.h"
#include "backend.h"

enum { NAME_CAPACITY = 1024 };

/* The probe writes this after the sizes. A simulator may run no kernel, and leave any bytes. */
enum { PROBE_RAN = 0x46657272 };

typedef struct signature {
    char name[NAME_CAPACITY];
    ferry_plugin_kernel_info info;
} signature;

typedef struct survey {
    ferry_plugin_device *device;
    signature *kernels;
    cl_uint kernel_count;
    FILE *probe; /* a statement for each value whose size is still 0, in order */
    size_t unknown_count;
} survey;

static uint32_t builtin_type_bytes(const char *type)
{
    static const struct {
        const char *name;
        uint32_t bytes;
    } types[] = {
        {"char", 1},     {"uchar", 1},   {"short", 2},    {"ushort", 2},   {"int", 4},
        {"uint", 4},     {"long", 8},    {"ulong", 8},    {"float", 4},    {"double", 8},
        {"int8_t", 1},   {"uint8_t", 1}, {"int16_t", 2},  {"uint16_t", 2}, {"int32_t", 4},
        {"uint32_t", 4}, {"int64_t", 8}, {"uint64_t", 8},
    };
    for (size_t i = 0; i < COUNT(types); i++)
        if (strcmp(type, types[i].name) == 0)
            return types[i].bytes;
    return 0;
}

static ferry_status read_param(survey *s, cl_kernel kernel, cl_uint index, ferry_param *param)
{
    cl_kernel_arg_address_qualifier space;
    char type[NAME_CAPACITY];
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof space,
                &space, NULL));
    TRY(CL_CALL(clGetKernelArgInfo, kernel, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type,
                NULL));
    if (space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        param->kind = FERRY_PARAM_LOCAL;
    else if (strstr(type, "image2d_array_t"))
        param->kind = FERRY_PARAM_IMAGE_ARRAY;
    else if (strstr(type, "image2d_t"))
        param->kind = FERRY_PARAM_IMAGE;
    else if (space != CL_KERNEL_ARG_ADDRESS_PRIVATE)
        param->kind = FERRY_PARAM_PTR;
    else
        *param = (ferry_param){FERRY_PARAM_VALUE, builtin_type_bytes(type)};
    if (param->kind == FERRY_PARAM_VALUE && param->bytes == 0)
        fprintf(s->probe, "ferry_sizes[%zu] = sizeof(%s);\n", s->unknown_count++, type);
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
        TRY(read_param(s, kernel, i, &out->info.params[i]));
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
    size_t next = 0;
    for (cl_uint k = 0; k < s->kernel_count && has_run; k++)
        for (ferry_param *param = s->kernels[k].info.params;
             param < s->kernels[k].info.params + FERRY_MAX_ARGS; param++)
            if (param->kind == FERRY_PARAM_VALUE && param->bytes == 0)
                param->bytes = sizes[next++];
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
    survey s = {.device = device, .probe = open_memstream(&probe, &probe_bytes)};
    if (!s.probe)
        return FAIL_NO_MEMORY();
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
