/* CUB, with the 32-bit counts and counters that it is fastest with. Each type
 * costs seconds of compiling, so only the common ones are here. */
#include "../rival.h"

#include <cub/device/device_histogram.cuh>
#include <cub/device/device_radix_sort.cuh>
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <cub/device/device_select.cuh>
#include <cub/device/device_transform.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/discard_iterator.h>
#include <thrust/iterator/transform_iterator.h>

namespace
{

cudaStream_t stream;
void *storage;
size_t storage_bytes;

template <typename T> const T *array(const bench_call *call, size_t at = 0)
{
    return static_cast<const T *>(bench_array(call, at));
}

int count_of(const bench_call *call)
{
    return static_cast<int>(call->job.count);
}

template <typename T> cudaError_t sum(const bench_call *call, void *temp, size_t &bytes)
{
    auto src = array<T>(call);
    auto dst = static_cast<T *>(call->dst);
    if (!call->job.is_scan)
        return cub::DeviceReduce::Sum(temp, bytes, src, dst, count_of(call), stream);
    if (call->job.exclusive)
        return cub::DeviceScan::ExclusiveSum(temp, bytes, src, dst, count_of(call), stream);
    return cub::DeviceScan::InclusiveSum(temp, bytes, src, dst, count_of(call), stream);
}

/* Gives a segment's offset, for ragged and regular ones alike. */
struct offset_of {
    const int *offsets;
    int length;
    __host__ __device__ int operator()(int segment) const
    {
        return offsets ? offsets[segment] : segment * length;
    }
};

cudaError_t segmented_sum(const bench_call *call, void *temp, size_t &bytes)
{
    const bench_job &job = call->job;
    auto offsets = thrust::make_transform_iterator(
        thrust::counting_iterator<int>(0),
        offset_of{job.ragged ? array<int>(call, job.offsets_at) : nullptr,
                  static_cast<int>(job.length)});
    return cub::DeviceSegmentedReduce::Sum(
        temp, bytes, array<float>(call), static_cast<float *>(call->dst),
        static_cast<int>(job.segments), offsets, offsets + 1, stream);
}

struct distance_at {
    const float *a, *b;
    __host__ __device__ float operator()(int i) const
    {
        return (a[i] - b[i]) * (a[i] - b[i]);
    }
};

cudaError_t distance(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceReduce::TransformReduce(
        temp, bytes, thrust::counting_iterator<int>(0), static_cast<float *>(call->dst),
        count_of(call), cuda::std::plus<>(),
        distance_at{array<float>(call), array<float>(call, call->job.second_at)}, 0.0F, stream);
}

cudaError_t argmax(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceReduce::ArgMax(
        temp, bytes, array<float>(call), thrust::make_discard_iterator(),
        static_cast<int64_t *>(call->dst), int64_t{count_of(call)}, stream);
}

struct axpy {
    template <typename T> __host__ __device__ T operator()(T a, T b) const
    {
        return static_cast<T>(2 * a + b);
    }
};

template <typename T> cudaError_t map(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceTransform::Transform(
        temp, bytes, cuda::std::make_tuple(array<T>(call), array<T>(call, call->job.second_at)),
        static_cast<T *>(call->dst), count_of(call), axpy(), stream);
}

struct is_below {
    uint32_t limit;
    __host__ __device__ bool operator()(uint32_t x) const
    {
        return x < limit;
    }
};

cudaError_t select_if(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceSelect::If(
        temp, bytes, array<uint32_t>(call), static_cast<uint32_t *>(call->dst), bench_kept(call),
        count_of(call), is_below{static_cast<uint32_t>(call->job.limit)}, stream);
}

cudaError_t select_flagged(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceSelect::Flagged(
        temp, bytes, array<uint8_t>(call), array<uint8_t>(call, call->job.second_at),
        static_cast<uint8_t *>(call->dst), bench_kept(call), count_of(call), stream);
}

template <typename T> cudaError_t histogram(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceHistogram::HistogramEven(
        temp, bytes, array<T>(call), static_cast<unsigned *>(call->dst),
        static_cast<int>(call->job.bins + 1), 0, static_cast<int>(bench_upper(&call->job)),
        count_of(call), stream);
}

template <typename T> cudaError_t sort_keys(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceRadixSort::SortKeys(temp, bytes, array<T>(call), static_cast<T *>(call->dst),
                                          count_of(call), 0, 8 * sizeof(T), stream);
}

/* CUB makes no indices, so it finds them ready as its values. */
cudaError_t sort_pairs(const bench_call *call, void *temp, size_t &bytes)
{
    return cub::DeviceRadixSort::SortPairs(
        temp, bytes, array<uint32_t>(call), static_cast<uint32_t *>(call->dst),
        array<uint32_t>(call, call->job.second_at), reinterpret_cast<uint32_t *>(bench_kept(call)),
        count_of(call), 0, 32, stream);
}

using entry = cudaError_t (*)(const bench_call *, void *, size_t &);

entry find_fold(const bench_case *c)
{
    bool is_f32_reduction = c->algorithm == &bench_reduce && c->type == FERRY_F32;
    if (c->dst_type || c->inner > 1)
        return nullptr;
    if (c->op != FERRY_OP_SUM)
        return is_f32_reduction && c->op == FERRY_OP_ARGMAX && !c->formula && !c->length ? argmax
                                                                                         : nullptr;
    if (c->formula)
        return is_f32_reduction && c->formula == BENCH_DISTANCE && !c->length ? distance : nullptr;
    if (c->length)
        return is_f32_reduction ? segmented_sum : nullptr;
    switch (c->type) {
    case FERRY_I32:
    case FERRY_U32: return sum<uint32_t>;
    case FERRY_I64:
    case FERRY_U64: return sum<uint64_t>;
    case FERRY_F32: return sum<float>;
    default: return nullptr;
    }
}

entry find_sort(const bench_case *c)
{
    if (c->payload)
        return c->type == FERRY_U32 && c->payload == 4 ? sort_pairs : nullptr;
    switch (c->type) {
    case FERRY_U8: return sort_keys<uint8_t>;
    case FERRY_U16: return sort_keys<uint16_t>;
    case FERRY_U32: return sort_keys<uint32_t>;
    case FERRY_U64: return sort_keys<uint64_t>;
    case FERRY_F32: return sort_keys<float>;
    default: return nullptr;
    }
}

entry find_entry(const bench_case *c)
{
    if (c->algorithm == &bench_sort)
        return c->length || c->keep ? nullptr : find_sort(c);
    if (c->algorithm == &bench_reduce || c->algorithm == &bench_scan)
        return find_fold(c);
    if (c->algorithm == &bench_histogram && c->type == FERRY_U8)
        return histogram<uint8_t>;
    if (c->algorithm == &bench_histogram && c->type == FERRY_U16)
        return histogram<uint16_t>;
    if (c->algorithm == &bench_map && c->formula == BENCH_AXPY && c->type == FERRY_U8)
        return map<uint8_t>;
    if (c->algorithm == &bench_map && c->formula == BENCH_AXPY && c->type == FERRY_F32)
        return map<float>;
    if (c->algorithm == &bench_select && c->type == FERRY_U32 && !c->dst_type)
        return select_if;
    return c->algorithm == &bench_select && c->elem == 1 ? select_flagged : nullptr;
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
