/* Plain OpenCL 1.2: buffers, a queue without profiling, and arguments set for each launch. An
 * adopted lane has Ferry's SVM, which tells its cost from Ferry's own. */
#define CL_TARGET_OPENCL_VERSION 200
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include <CL/cl.h>
#include <stdlib.h>

#include "host.h"

#define CALL(name, ...) require_code(#name, name(__VA_ARGS__))

struct raw_lane {
    cl_command_queue queue;
    cl_kernel kernel;
    cl_mem words; /* NULL in an adopted lane */
    raw_memory svm;
};

static cl_context context;
static cl_device_id id;
static cl_program program;
static raw_lane *service;
static cl_mem on_device, on_host;
static void *pinned;

static cl_mem create_buffer(cl_mem_flags flags, size_t bytes)
{
    cl_int code;
    cl_mem buffer = clCreateBuffer(context, flags, bytes, NULL, &code);
    require_code("clCreateBuffer", code);
    return buffer;
}

static raw_lane *lane_on(cl_mem words, raw_memory svm)
{
    raw_lane *lane = must_have(malloc(sizeof *lane));
    cl_int code;
    cl_command_queue queue = clCreateCommandQueue(context, id, 0, &code);
    require_code("clCreateCommandQueue", code);
    *lane = (raw_lane){queue, clCreateKernel(program, "add", &code), words, svm};
    require_code("clCreateKernel", code);
    return lane;
}

static raw_lane *lane_create(void)
{
    return lane_on(create_buffer(0, ITEMS * sizeof(uint32_t)), (raw_memory){0});
}

static raw_lane *lane_adopt(raw_memory memory)
{
    cl_device_svm_capabilities svm = 0;
    clGetDeviceInfo(id, CL_DEVICE_SVM_CAPABILITIES, sizeof svm, &svm, NULL);
    return svm ? lane_on(NULL, memory) : NULL;
}

static void finish(raw_lane *lane)
{
    CALL(clFinish, lane->queue);
}

static void lane_destroy(raw_lane *lane)
{
    finish(lane);
    if (lane->words)
        clReleaseMemObject(lane->words);
    clReleaseKernel(lane->kernel);
    clReleaseCommandQueue(lane->queue);
    free(lane);
}

static void open_api(void *ferrys_context, void *native_device, size_t transfer_bytes)
{
    const char *source = "kernel void add(global uint *data, ulong count, uint amount)\n"
                         "{ if (get_global_id(0) < count) data[get_global_id(0)] += amount; }";
    context = ferrys_context;
    id = native_device;
    cl_int code;
    program = clCreateProgramWithSource(context, 1, &source, NULL, &code);
    require_code("clCreateProgramWithSource", code);
    CALL(clBuildProgram, program, 1, &id, NULL, NULL, NULL);
    service = lane_create();
    on_device = create_buffer(0, transfer_bytes);
    on_host = create_buffer(CL_MEM_ALLOC_HOST_PTR, transfer_bytes);
    pinned = clEnqueueMapBuffer(service->queue, on_host, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                transfer_bytes, 0, NULL, NULL, &code);
    require_code("clEnqueueMapBuffer", code);
}

static void close_api(void)
{
    CALL(clEnqueueUnmapMemObject, service->queue, on_host, pinned, 0, NULL, NULL);
    lane_destroy(service);
    clReleaseMemObject(on_host);
    clReleaseMemObject(on_device);
    clReleaseProgram(program);
}

static void launch(raw_lane *lane)
{
    const size_t items = ITEMS;
    if (lane->words)
        CALL(clSetKernelArg, lane->kernel, 0, sizeof(cl_mem), (void *)&lane->words);
    else
        CALL(clSetKernelArgSVMPointer, lane->kernel, 0, lane->svm.words);
    CALL(clSetKernelArg, lane->kernel, 1, sizeof(cl_ulong), &(cl_ulong){ITEMS});
    CALL(clSetKernelArg, lane->kernel, 2, sizeof(cl_uint), &(cl_uint){1});
    CALL(clEnqueueNDRangeKernel, lane->queue, lane->kernel, 1, NULL, &items, &items, 0, NULL, NULL);
}

static void alloc_and_free(raw_lane *lane, size_t bytes, bool launches_on_it)
{
    raw_lane brief = {
        .queue = lane->queue, .kernel = lane->kernel, .words = create_buffer(0, bytes)};
    if (launches_on_it)
        launch(&brief);
    clReleaseMemObject(brief.words);
}

static void copy_svm(raw_lane *lane, void *to, const void *from, size_t bytes)
{
    CALL(clEnqueueSVMMemcpy, lane->queue, CL_FALSE, to, from, bytes, 0, NULL, NULL);
}

static void round_trip(raw_lane *lane, size_t bytes)
{
    if (!lane->words) {
        copy_svm(lane, lane->svm.on_device, lane->svm.pinned, bytes);
        copy_svm(lane, lane->svm.pinned, lane->svm.on_device, bytes);
        return;
    }
    CALL(clEnqueueWriteBuffer, lane->queue, on_device, CL_FALSE, 0, bytes, pinned, 0, NULL, NULL);
    CALL(clEnqueueReadBuffer, lane->queue, on_device, CL_FALSE, 0, bytes, pinned, 0, NULL, NULL);
}

const raw_api raw_opencl = {
    .backend = "opencl",
    .launch_name = "clEnqueueNDRangeKernel",
    .alloc_name = "clCreateBuffer",
    .open = open_api,
    .close = close_api,
    .lane_create = lane_create,
    .lane_destroy = lane_destroy,
    .launch = launch,
    .finish = finish,
    .alloc_and_free = alloc_and_free,
    .round_trip = round_trip,
    .lane_adopt = lane_adopt,
};
