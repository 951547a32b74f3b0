/* The CUDA driver's functions. The plugin opens libcuda itself, rather than link it, so that it
 * loads and can compile on a machine without the driver. */
#ifndef FERRY_CUDA_DRIVER_H
#define FERRY_CUDA_DRIVER_H

#include <cuda.h>

#include "../common/library.h"

/* clang-format off */
#define DRIVER_FUNCTIONS(X) \
    X(cuInit) X(cuDriverGetVersion) X(cuGetErrorName) X(cuGetErrorString) X(cuDeviceGetCount) \
    X(cuDeviceGet) X(cuDeviceGetName) X(cuDeviceGetAttribute) X(cuDeviceTotalMem) \
    X(cuDevicePrimaryCtxRetain) X(cuDevicePrimaryCtxRelease) X(cuCtxGetCurrent) \
    X(cuCtxPushCurrent) X(cuCtxPopCurrent) X(cuMemAlloc) X(cuMemAllocManaged) X(cuMemHostAlloc) \
    X(cuMemFree) X(cuMemFreeHost) X(cuPointerGetAttributes) X(cuMemcpyAsync) X(cuMemsetD8Async) \
    X(cuMemsetD16Async) X(cuMemsetD32Async) X(cuStreamCreate) X(cuStreamDestroy) \
    X(cuStreamSynchronize) X(cuStreamWaitEvent) X(cuStreamGetCtx) X(cuEventCreate) \
    X(cuEventDestroy) X(cuEventRecord) X(cuEventQuery) X(cuEventSynchronize) \
    X(cuGraphCreate) X(cuGraphDestroy) X(cuGraphAddKernelNode) X(cuGraphAddMemcpyNode) \
    X(cuGraphAddMemsetNode) X(cuGraphInstantiateWithFlags) X(cuGraphLaunch) X(cuGraphExecDestroy) \
    X(cuEventElapsedTime) X(cuModuleLoadDataEx) X(cuModuleUnload) X(cuModuleGetFunction) \
    X(cuFuncGetAttribute) X(cuFuncSetAttribute) X(cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(cuArray3DCreate) X(cuArrayDestroy) X(cuSurfObjectCreate) X(cuSurfObjectDestroy) \
    X(cuMemcpy3DAsync) X(cuLaunchKernel)
/* clang-format on */

typedef struct cuda_driver {
    DRIVER_FUNCTIONS(DECLARE_FUNCTION)
    /* NULL before driver 12.4. */
    CUresult (*get_param_info)(CUfunction function, size_t index, size_t *offset, size_t *bytes);
} cuda_driver;

extern cuda_driver driver;

ferry_status cuda_driver_open(void);

#endif
