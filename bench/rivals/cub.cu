/* CUB: sums and histograms, with the 32-bit counts and counters that it is fastest with. Each type
 * costs seconds of compiling, so only the common ones are here. */
#include "../rival.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>

namespace
{

cudaStream_t stream;
void *storage;
size_t storage_bytes;

template <typename T> cudaError_t sum(const bench_call *call, void *temp, size_t &bytes)
{
    auto src = static_cast<const T *>(call->src);
    auto dst = static_cast<T *>(call->dst);
    int count = static_cast<int>(call->job.count);
    if (call->c->algorithm == &bench_reduce)
        return cub::DeviceReduce::Sum(temp, bytes, src, dst, count, stream);
    if (call->job.exclusive)
        return cub::DeviceScan::ExclusiveSum(temp, bytes, src, dst, count, stream);
    return cub::DeviceScan::InclusiveSum(temp, bytes, src, dst, count, stream);
}

template <typename T> cudaError_t histogram(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceHistogram::HistogramEven(
        temp, bytes, static_cast<const T *>(call->src), static_cast<unsigned *>(call->dst),
        static_cast<int>(call->job.bins + 1), 0, static_cast<int>(bench_upper(&call->job)),
        static_cast<int>(call->job.count), stream);
}

using entry = cudaError_t (*)(const bench_call *, void *, size_t &);

entry find_entry(const bench_case *c)
{
    if (c->algorithm == &bench_histogram && c->type == FERRY_U8)
        return histogram<uint8_t>;
    if (c->algorithm == &bench_histogram && c->type == FERRY_U16)
        return histogram<uint16_t>;
    if ((c->algorithm != &bench_reduce && c->algorithm != &bench_scan) || c->op != FERRY_OP_SUM ||
        c->dst_type)
        return nullptr;
    switch (c->type) {
    case FERRY_I32:
    case FERRY_U32: return sum<uint32_t>;
    case FERRY_I64:
    case FERRY_U64: return sum<uint64_t>;
    case FERRY_F32: return sum<float>;
    default: return nullptr;
    }
}

bool succeeded(cudaError_t error, bench_text *why)
{
    return error == cudaSuccess || bench_say(why, "%s", cudaGetErrorName(error));
}

bool takes(const bench_call *call)
{
    return find_entry(call->c) && call->job.count <= INT32_MAX;
}

void release()
{
    if (storage)
        cudaFree(storage);
    storage = nullptr;
    storage_bytes = 0;
}

bool prepare(const bench_native *native, const bench_call *call, bench_text *why)
{
    stream = static_cast<cudaStream_t>(native->queue);
    cudaGetLastError(); /* CUB would report another library's error as its own */
    size_t needed = 0;
    if (!succeeded(cudaSetDevice(static_cast<int>(reinterpret_cast<intptr_t>(native->device))),
                   why) ||
        !succeeded(find_entry(call->c)(call, nullptr, needed), why))
        return false;
    if (needed <= storage_bytes)
        return true;
    release();
    if (!succeeded(cudaMalloc(&storage, needed), why))
        return false;
    storage_bytes = needed;
    return true;
}

bool run(const bench_call *call, bench_text *why)
{
    size_t bytes = storage_bytes;
    return succeeded(find_entry(call->c)(call, storage, bytes), why);
}

} // namespace

const bench_rival bench_cub = {"CUB", "cuda", sizeof(unsigned), takes, prepare, run, release};
