/* examples/decode/decode.cl as one would write it for CUDA alone. It takes for granted that a block
 * is whole warps along x. */
#include "decode.h"

#include <cuda_fp16.h>

template <class Op> static __device__ __forceinline__ float warp_reduce(float value, Op op)
{
#pragma unroll
    for (int mask = 16; mask > 0; mask /= 2)
        value = op(value, __shfl_xor_sync(~0U, value, mask));
    return value;
}

struct add {
    __device__ float operator()(float a, float b) const
    {
        return a + b;
    }
};

struct larger {
    __device__ float operator()(float a, float b) const
    {
        return fmaxf(a, b);
    }
};

/* Each operation has shared memory of its own, so one barrier is enough. */
template <class Op>
static __device__ __forceinline__ float block_reduce(float value, float identity, Op op)
{
    __shared__ float totals[32];
    unsigned lane = threadIdx.x % 32;
    value = warp_reduce(value, op);
    if (lane == 0)
        totals[threadIdx.x / 32] = value;
    __syncthreads();
    return warp_reduce(lane < blockDim.x / 32 ? totals[lane] : identity, op);
}

extern "C" __global__
__launch_bounds__(MOST_ROW_ITEMS) void rms_norm(__half *__restrict__ out,
                                                const float *__restrict__ in,
                                                const __half *__restrict__ gains, unsigned cols)
{
    in += (size_t)blockIdx.x * cols;
    out += (size_t)blockIdx.x * cols;
    float squares = 0;
#pragma unroll 1
    for (unsigned at = 4 * threadIdx.x; at < cols; at += 4 * blockDim.x) {
        float4 x = *(const float4 *)(in + at);
        squares += x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
    }
    float scale = rsqrtf(__fdividef(block_reduce(squares, 0, add()), cols) + NORM_EPSILON);
#pragma unroll 1
    for (unsigned at = 4 * threadIdx.x; at < cols; at += 4 * blockDim.x) {
        float4 x = *(const float4 *)(in + at);
        uint2 words = *(const uint2 *)(gains + at);
        __half2 *pairs = (__half2 *)&words;
        float2 low = __half22float2(pairs[0]), high = __half22float2(pairs[1]);
        pairs[0] = __floats2half2_rn(x.x * scale * low.x, x.y * scale * low.y);
        pairs[1] = __floats2half2_rn(x.z * scale * high.x, x.w * scale * high.y);
        *(uint2 *)(out + at) = words;
    }
}

extern "C" __global__ __launch_bounds__(256, 4) void product_f16(float *__restrict__ out,
                                                                 const __half *__restrict__ weights,
                                                                 const __half *__restrict__ x,
                                                                 unsigned rows, unsigned cols)
{
    unsigned row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
    if (row >= rows)
        return;
    weights += (size_t)row * cols;
    float sum = 0;
    for (unsigned at = 8 * lane; at < cols; at += 8 * 32) {
        uint4 w = *(const uint4 *)(weights + at), v = *(const uint4 *)(x + at);
#pragma unroll
        for (int i = 0; i < 4; i++) {
            float2 a = __half22float2(((__half2 *)&w)[i]), b = __half22float2(((__half2 *)&v)[i]);
            sum = fmaf(a.y, b.y, fmaf(a.x, b.x, sum));
        }
    }
    sum = warp_reduce(sum, add());
    if (lane == 0)
        out[row] = sum;
}

static __device__ __forceinline__ int add_nibbles(int sum, unsigned nibbles, int low, int high)
{
    nibbles ^= 0x11111111U * ZERO_WEIGHT;
    return __dp4a((int)(nibbles & 0xf0f0f0f0U), high,
                  __dp4a((int)(nibbles << 4 & 0xf0f0f0f0U), low, sum));
}

extern "C" __global__ __launch_bounds__(256, 4) void product_i4(
    float *__restrict__ out, const uint4 *__restrict__ weights,
    const __half *__restrict__ weight_scales, const int4 *__restrict__ x,
    const float *__restrict__ x_scales, unsigned rows, unsigned cols)
{
    unsigned row = blockIdx.x * (blockDim.x / 32) + threadIdx.x / 32, lane = threadIdx.x % 32;
    unsigned blocks = cols / BLOCK;
    if (row >= rows)
        return;
    weights += (size_t)row * blocks;
    weight_scales += (size_t)row * blocks;
    float sum = 0;
#pragma unroll 1
    for (unsigned first = lane; first < blocks; first += IN_FLIGHT * 32) {
        uint4 nibbles[IN_FLIGHT];
        __half scales[IN_FLIGHT];
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            unsigned block = min(first + i * 32, blocks - 1);
            nibbles[i] = weights[block];
            scales[i] = weight_scales[block];
        }
#pragma unroll
        for (unsigned i = 0; i < IN_FLIGHT; i++) {
            unsigned block = min(first + i * 32, blocks - 1);
            uint4 w = nibbles[i];
            int4 a = x[2 * block], b = x[2 * block + 1];
            int dot = add_nibbles(add_nibbles(0, w.x, a.x, a.y), w.y, a.z, a.w);
            dot = add_nibbles(add_nibbles(dot, w.z, b.x, b.y), w.w, b.z, b.w);
            float term = (float)dot * __half2float(scales[i]) * x_scales[block];
            sum += block == first + i * 32 ? term : 0;
        }
    }
    sum = warp_reduce(sum, add());
    if (lane == 0)
        out[row] = sum / 16;
}

static __device__ __forceinline__ float4 exponentials(const float *in, float most)
{
    float4 x = *(const float4 *)in;
    return make_float4(__expf(x.x - most), __expf(x.y - most), __expf(x.z - most),
                       __expf(x.w - most));
}

extern "C" __global__ __launch_bounds__(MOST_ROW_ITEMS) void softmax(float *__restrict__ out,
                                                                     const float *__restrict__ in,
                                                                     unsigned cols)
{
    in += (size_t)blockIdx.x * cols;
    out += (size_t)blockIdx.x * cols;
    float most = -INFINITY, sum = 0;
#pragma unroll 1
    for (unsigned at = 4 * threadIdx.x; at < cols; at += 4 * blockDim.x) {
        float4 x = *(const float4 *)(in + at);
        most = fmaxf(most, fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w)));
    }
    most = block_reduce(most, -INFINITY, larger());
#pragma unroll 1
    for (unsigned at = 4 * threadIdx.x; at < cols; at += 4 * blockDim.x) {
        float4 e = exponentials(in + at, most);
        sum += e.x + e.y + e.z + e.w;
    }
    float scale = __fdividef(1, block_reduce(sum, 0, add()));
#pragma unroll 1
    for (unsigned at = 4 * threadIdx.x; at < cols; at += 4 * blockDim.x) {
        float4 e = exponentials(in + at, most);
        *(float4 *)(out + at) = make_float4(e.x * scale, e.y * scale, e.z * scale, e.w * scale);
    }
}
