/* cuSPARSE: SpMV, after its untimed preprocessing. */
#include "../rival.h"

#include <cuda_runtime_api.h>
#include <cusparse.h>

static cusparseHandle_t handle;
static cusparseConstSpMatDescr_t matrix;
static cusparseConstDnVecDescr_t x;
static cusparseDnVecDescr_t y;
static cudaDataType type;
static void *storage;

static const float f32[] = {0, 1};
static const double f64[] = {0, 1};
#define NUMBER(n) (type == CUDA_R_32F ? (const void *)&f32[n] : (const void *)&f64[n])
#define SPMV(function, last)                                                                     \
    function(handle, CUSPARSE_OPERATION_NON_TRANSPOSE, NUMBER(1), matrix, x, NUMBER(0), y, type, \
             CUSPARSE_SPMV_ALG_DEFAULT, last)

static bool succeeded(cusparseStatus_t status, bench_text *why)
{
    return status == CUSPARSE_STATUS_SUCCESS || bench_say(why, "%s", cusparseGetErrorName(status));
}

static bool cuda_succeeded(cudaError_t error, bench_text *why)
{
    return error == cudaSuccess || bench_say(why, "%s", cudaGetErrorName(error));
}

static bool takes(const bench_call *call)
{
    const bench_job *job = &call->job;
    return job->formula == BENCH_CSR && !job->is_scan && job->kind == BENCH_FLOAT &&
           job->op == FERRY_OP_SUM && job->dst_elem == job->src_elem && job->offset_bytes == 4 &&
           job->count <= job->segments * job->segments;
}

static void forget_case(void)
{
    if (matrix)
        cusparseDestroySpMat(matrix);
    if (x)
        cusparseDestroyDnVec(x);
    if (y)
        cusparseDestroyDnVec(y);
    if (storage)
        cudaFree(storage);
    matrix = NULL, x = NULL, y = NULL, storage = NULL;
}

static bool describe_case(const bench_call *call, bench_text *why)
{
    const bench_job *job = &call->job;
    int64_t rows = (int64_t)job->segments;
    type = job->src_elem == 4 ? CUDA_R_32F : CUDA_R_64F;
    return succeeded(cusparseCreateConstCsr(&matrix, rows, rows, (int64_t)job->count,
                                            bench_array(call, job->offsets_at),
                                            bench_array(call, job->columns_at), call->src,
                                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                            CUSPARSE_INDEX_BASE_ZERO, type),
                     why) &&
           succeeded(cusparseCreateConstDnVec(&x, rows, bench_array(call, job->second_at), type),
                     why) &&
           succeeded(cusparseCreateDnVec(&y, rows, call->dst, type), why);
}

static bool prepare(const bench_native *native, const bench_call *call, bench_text *why)
{
    size_t bytes = 0;
    if (!cuda_succeeded(cudaSetDevice((int)(intptr_t)native->device), why))
        return false;
    forget_case();
    return (handle || succeeded(cusparseCreate(&handle), why)) &&
           succeeded(cusparseSetStream(handle, native->queue), why) && describe_case(call, why) &&
           succeeded(SPMV(cusparseSpMV_bufferSize, &bytes), why) &&
           cuda_succeeded(cudaMalloc(&storage, bytes + 1), why) &&
           succeeded(SPMV(cusparseSpMV_preprocess, storage), why);
}

static bool run(const bench_call *call, bench_text *why)
{
    (void)call;
    return succeeded(SPMV(cusparseSpMV, storage), why);
}

static void release(void)
{
    forget_case();
    if (handle)
        cusparseDestroy(handle);
    handle = NULL;
}

const bench_rival bench_cusparse = {
    .name = "cuSPARSE",
    .backend = "cuda",
    .takes = takes,
    .prepare = prepare,
    .run = run,
    .close = release,
};
