/* NPP: transposes, and filters with a replicated border, the only one that they have. */
#include "../rival.h"

#include <cuda_runtime_api.h>
#include <nppi_data_exchange_and_initialization.h>
#include <nppi_filtering_functions.h>

/* NPP's sizes are ints, and it gives each few rows a block of a grid that is 65535 high. */
enum { MAX_SIDE = 65535 * 4 };

static NppStreamContext context;

/* What a pixel's address must be a multiple of, or 0 if NPP has no pixel of this size. */
static size_t pixel_align(size_t bytes)
{
    static const size_t aligns[FERRY_MAX_ELEM_BYTES + 1] = {
        [1] = 1, [2] = 2, [3] = 1, [4] = 4, [6] = 2, [8] = 8, [12] = 4, [16] = 16};
    return aligns[bytes];
}

static bool takes(const bench_call *call)
{
    const bench_case *c = call->c;
    const bench_job *job = &call->job;
    bool is_filter = c->algorithm == &bench_stencil && c->border == FERRY_BORDER_CLAMP &&
                     (c->type == FERRY_U8 || c->type == FERRY_U16 || c->type == FERRY_F32) &&
                     c->radius > 0 && c->rows >= bench_case_side(c) &&
                     c->cols >= bench_case_side(c);
    size_t align = pixel_align(job->src_elem);
    return (is_filter || (c->algorithm == &bench_transpose && c->batch <= 1)) && align != 0 &&
           (job->src_offset | job->dst_offset | job->src_pitch | job->dst_pitch) % align == 0 &&
           (job->src_span | job->dst_span | job->src_pitch | job->dst_pitch) <= INT32_MAX &&
           job->rows <= MAX_SIDE && job->cols <= MAX_SIDE;
}

static bool prepare(const bench_native *native, const bench_call *call, bench_text *why)
{
    (void)call;
    if (context.nMultiProcessorCount)
        return true;
    int device = (int)(intptr_t)native->device;
    struct cudaDeviceProp properties;
    unsigned flags = 0;
    cudaError_t error = cudaSetDevice(device);
    if (error == cudaSuccess)
        error = cudaStreamGetFlags(native->queue, &flags);
    if (error == cudaSuccess)
        error = cudaGetDeviceProperties(&properties, device);
    if (error != cudaSuccess)
        return bench_say(why, "%s", cudaGetErrorName(error));
    context = (NppStreamContext){
        .hStream = native->queue,
        .nCudaDeviceId = device,
        .nMultiProcessorCount = properties.multiProcessorCount,
        .nMaxThreadsPerMultiProcessor = properties.maxThreadsPerMultiProcessor,
        .nMaxThreadsPerBlock = properties.maxThreadsPerBlock,
        .nSharedMemPerBlock = properties.sharedMemPerBlock,
        .nCudaDevAttrComputeCapabilityMajor = properties.major,
        .nCudaDevAttrComputeCapabilityMinor = properties.minor,
        .nStreamFlags = flags,
    };
    return true;
}

static NppStatus transpose(const bench_call *call, NppiSize size)
{
#define TRANSPOSE(pixel)                                                         \
    nppiTranspose_##pixel##R_Ctx(call->src, (int)call->job.src_pitch, call->dst, \
                                 (int)call->job.dst_pitch, size, context)
    switch (call->job.src_elem) {
    case 1: return TRANSPOSE(8u_C1);
    case 2: return TRANSPOSE(16u_C1);
    case 3: return TRANSPOSE(8u_C3);
    case 4: return TRANSPOSE(32f_C1);
    case 6: return TRANSPOSE(16u_C3);
    case 8: return TRANSPOSE(16u_C4);
    case 12: return TRANSPOSE(32f_C3);
    default: return TRANSPOSE(32f_C4);
    }
}

static NppStatus filter(const bench_call *call, NppiSize size)
{
    int radius = (int)call->job.radius;
    const NppiSize mask = {2 * radius + 1, 2 * radius + 1};
    const NppiPoint origin = {0, 0}, anchor = {radius, radius};
#define FILTER(function)                                                                    \
    function(call->src, (int)call->job.src_pitch, size, origin, call->dst,                  \
             (int)call->job.dst_pitch, size, call->aux, mask, anchor, NPP_BORDER_REPLICATE, \
             context)
    switch (call->c->type) {
    case FERRY_U8: return FILTER(nppiFilterBorder32f_8u_C1R_Ctx);
    case FERRY_U16: return FILTER(nppiFilterBorder32f_16u_C1R_Ctx);
    default: return FILTER(nppiFilterBorder_32f_C1R_Ctx);
    }
}

static bool run(const bench_call *call, bench_text *why)
{
    const NppiSize size = {.width = (int)call->job.cols, .height = (int)call->job.rows};
    NppStatus status =
        call->c->algorithm == &bench_stencil ? filter(call, size) : transpose(call, size);
    return status >= NPP_SUCCESS || bench_say(why, "NppStatus %d", (int)status); /* > 0 warns */
}

const bench_rival bench_npp = {
    .name = "NPP", .backend = "cuda", .takes = takes, .prepare = prepare, .run = run};
