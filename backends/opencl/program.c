#include <stdlib.h>
#include <string.h>

#include "../common/options.h"
#include "backend.h"

static ferry_status create_program(ferry_plugin_program *program, const ferry_plugin_code *code)
{
    const ferry_plugin_device *device = program->device;
    const unsigned char *bytes = code->bytes;
    cl_int result;
    if (code->format != FERRY_FORMAT_SPIRV) {
        program->program = clCreateProgramWithBinary(device->context, 1, &device->physical->id,
                                                     &code->size, &bytes, NULL, &result);
        return opencl_check("clCreateProgramWithBinary", result);
    }
    ferry_spirv_error error;
    ferry_status status =
        ferry_spirv_read_program(code, device->physical->spirv_minor, &program->spirv, &error);
    if (status != FERRY_OK)
        return FAIL(status, "%s", error.text);
    program->program = clCreateProgramWithIL(device->context, bytes, code->size, &result);
    return opencl_check("clCreateProgramWithIL", result);
}

static ferry_status build_program(const ferry_plugin_program *program,
                                  const ferry_plugin_code *code)
{
    const ferry_plugin_device *device = program->device;
    char options[OPTIONS_CAPACITY] = "";
    /* Intel's drivers may make the machine code again from a binary. */
    bool compiles =
        device->physical->model == MODEL_INTEL_USM || code->format == FERRY_FORMAT_SPIRV;
    bool is_exact = code->format == FERRY_FORMAT_PORTABLE && device->physical->divides_exactly;
    if (compiles) {
        options_append(options, (const char *[]){code->fast_math ? FAST_MATH : EXACT_DIVISION},
                       code->fast_math || is_exact);
        options_append(options, code->options, code->option_count);
    }
    cl_int result = clBuildProgram(program->program, 1, &device->physical->id,
                                   *options ? options : NULL, NULL, NULL);
    return opencl_check_build(device, program->program, NULL, "clBuildProgram", result);
}

ferry_status opencl_program_load(ferry_plugin_device *device, const ferry_plugin_code *code,
                                 ferry_plugin_program **out)
{
    ferry_plugin_program *program = calloc(1, sizeof *program);
    if (!program)
        return FAIL_NO_MEMORY();
    program->device = device;
    program->is_portable = code->format == FERRY_FORMAT_PORTABLE;
    ferry_status status = create_program(program, code);
    if (status == FERRY_OK)
        status = build_program(program, code);
    if (status == FERRY_OK)
        *out = program;
    else
        opencl_program_destroy(program);
    return status;
}

void opencl_program_destroy(ferry_plugin_program *program)
{
    if (program->program)
        clReleaseProgram(program->program);
    ferry_spirv_destroy(program->spirv);
    free(program);
}

/* Valid only before any argument is set, since the driver then adds the local ones. */
ferry_status opencl_static_local_bytes(const ferry_plugin_device *device, cl_kernel kernel,
                                       const char *name, size_t *out)
{
    const physical_device *physical = device->physical;
    cl_ulong bytes = 0;
    clGetKernelWorkGroupInfo(kernel, physical->id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof bytes, &bytes,
                             NULL);
    *out = physical->ptx_arch && bytes == 1 ? 0 : bytes; /* NVIDIA's own byte */
    if (bytes > 0 || physical->pocl_major < 4 || physical->pocl_major > 6)
        return FERRY_OK;
    cl_program program;
    TRY(CL_CALL(clGetKernelInfo, kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program,
                NULL));
    return opencl_pocl_local_bytes(program, name, out);
}

ferry_status opencl_kernel_create(ferry_plugin_program *program, const char *symbol,
                                  ferry_plugin_kernel_info *info, ferry_plugin_kernel **out)
{
    cl_device_id id = program->device->physical->id;
    ferry_spirv_error error;
    ferry_status status =
        program->spirv ? ferry_spirv_describe(program->spirv, symbol, info, &error) : FERRY_OK;
    if (status != FERRY_OK)
        return FAIL(status, "%s", error.text);
    cl_int code;
    cl_kernel kernel = clCreateKernel(program->program, symbol, &code);
    TRY(opencl_check("clCreateKernel", code));
    size_t symbol_bytes = strlen(symbol) + 1;
    status = opencl_static_local_bytes(program->device, kernel, symbol, &info->static_local_bytes);
    *out = status == FERRY_OK ? calloc(1, sizeof **out + symbol_bytes) : NULL;
    if (!*out) {
        clReleaseKernel(kernel);
        return status == FERRY_OK ? FAIL_NO_MEMORY() : status;
    }
    (*out)->device = program->device;
    (*out)->kernel = kernel;
    (*out)->program = program->program;
    memcpy((*out)->symbol, symbol, symbol_bytes);
    pthread_mutex_init(&(*out)->lock, NULL);
    size_t lanes = 0;
    const physical_device *physical = program->device->physical;
    if (program->is_portable && physical->has_intel_lanes && !physical->info.is_gpu)
        clGetKernelSubGroupInfo(kernel, id, CL_KERNEL_COMPILE_SUB_GROUP_SIZE_INTEL, 0, NULL,
                                sizeof lanes, &lanes, NULL);
    (*out)->is_one_row = lanes > 0;
    /* NVIDIA's driver answers 256 for every kernel, and runs as many as the registers allow. */
    if (!program->device->physical->ptx_arch)
        clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE,
                                 sizeof info->max_group_items, &info->max_group_items, NULL);
    clGetKernelWorkGroupInfo(kernel, id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                             sizeof info->required_group, info->required_group, NULL);
    return FERRY_OK;
}

void opencl_kernel_destroy(ferry_plugin_kernel *kernel)
{
    clReleaseKernel(kernel->kernel);
    pthread_mutex_destroy(&kernel->lock);
    free(kernel);
}
