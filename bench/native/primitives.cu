/* primitives.cl for CUDA alone. CUB's block primitives are compiled for each size of block. */
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>

extern "C" __global__ void add_floats(float *sums, const unsigned *words)
{
    unsigned word = words[blockIdx.x * blockDim.x + threadIdx.x];
    atomicAdd(sums + (word >> 24), (float)(word & 1));
}

/* CUB gives the total to one thread. The barrier that passes it on also frees the storage. */
template <class T, int SIZE> static __device__ __forceinline__ T reduce(T value)
{
    __shared__ typename cub::BlockReduce<T, SIZE>::TempStorage storage;
    __shared__ T total;
    value = cub::BlockReduce<T, SIZE>(storage).Sum(value);
    if (threadIdx.x == 0)
        total = value;
    __syncthreads();
    return total;
}

template <class T, int SIZE> static __device__ __forceinline__ T scan(T value)
{
    using block_scan = cub::BlockScan<T, SIZE, cub::BLOCK_SCAN_WARP_SCANS>;
    __shared__ typename block_scan::TempStorage storage;
    block_scan(storage).InclusiveSum(value, value);
    __syncthreads();
    return value;
}

#define ROUNDS(call, T, type, size)                                                    \
    extern "C" __global__ __launch_bounds__(size) void call##_##T##_##size(            \
        unsigned *out, const unsigned *in, unsigned rounds)                            \
    {                                                                                  \
        unsigned id = blockIdx.x * size + threadIdx.x;                                 \
        type own = (type)(in[id] >> 24), result = 0;                                   \
        _Pragma("unroll 1") for (unsigned round = 0; round < rounds; round++) result = \
            call<type, size>(result > 999 ? own + 1 : own);                            \
        out[id] = (unsigned)result;                                                    \
    }

#define OF_SIZE(size)                   \
    ROUNDS(reduce, u32, unsigned, size) \
    ROUNDS(reduce, f32, float, size)    \
    ROUNDS(scan, u32, unsigned, size)   \
    ROUNDS(scan, f32, float, size)

OF_SIZE(256)
OF_SIZE(1024)
