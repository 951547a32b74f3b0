/* examples/local_memory/matmul.cl as one would write it for CUDA alone, from sm_80 on. It takes the
 * group's size and the alignment for granted. */
#include "matmul.h"

extern __shared__ float4 block[];

static __device__ __forceinline__ void copy_async(float *to, const float *from)
{
    unsigned address = (unsigned)__cvta_generic_to_shared(to);
    asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(address), "l"(from) : "memory");
}

/* Each thread brings two 16-byte pieces of each slice. */
static __device__ __forceinline__ void copy_slices(float *to, const float *a, const float *b,
                                                   size_t n, size_t k)
{
    copy_async(to, a);
    copy_async(to + SLICE / 2, a + TILE / 2 * k);
    copy_async(to + SLICE, b);
    copy_async(to + SLICE + SLICE / 2, b + DEPTH / 2 * n);
}

extern "C" __global__ __launch_bounds__(ITEMS, 2) void matmul(float *c, const float *a,
                                                              const float *b, unsigned n,
                                                              unsigned k)
{
    float *buffers = (float *)block;
    unsigned thread = threadIdx.y * SIDE + threadIdx.x;
    size_t top = blockIdx.y * (size_t)TILE, left = blockIdx.x * (size_t)TILE;
    float sums[8][8] = {};
    a += (top + thread / (DEPTH / 4)) * k + thread % (DEPTH / 4) * 4;
    b += thread / (TILE / 4) * (size_t)n + left + thread % (TILE / 4) * 4;

    copy_slices(buffers + 4 * thread, a, b, n, k);
    for (unsigned done = DEPTH, now = 0; done <= k; done += DEPTH, now ^= 2 * SLICE) {
        asm volatile("cp.async.wait_all;" ::: "memory");
        __syncthreads();
        if (done < k) {
            a += DEPTH;
            b += DEPTH * (size_t)n;
            copy_slices(buffers + (now ^ 2 * SLICE) + 4 * thread, a, b, n, k);
        }
        const float *a_slice = buffers + now + threadIdx.y * DEPTH;
        const float4 *b_slice = (const float4 *)(buffers + now + SLICE) + threadIdx.x;
#pragma unroll
        for (int d = 0; d < DEPTH; d++) {
            float4 p = b_slice[d * TILE / 4], q = b_slice[d * TILE / 4 + SIDE];
            float row[8] = {p.x, p.y, p.z, p.w, q.x, q.y, q.z, q.w};
#pragma unroll
            for (int cell = 0; cell < 64; cell++)
                sums[cell / 8][cell % 8] += a_slice[cell / 8 * SIDE * DEPTH + d] * row[cell % 8];
        }
    }

#pragma unroll
    for (int i = 0; i < 8; i++) {
        float4 *out = (float4 *)(c + (top + threadIdx.y + i * SIDE) * n + left) + threadIdx.x;
        out[0] = make_float4(sums[i][0], sums[i][1], sums[i][2], sums[i][3]);
        out[SIDE] = make_float4(sums[i][4], sums[i][5], sums[i][6], sums[i][7]);
    }
}
