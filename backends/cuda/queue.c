#include <stdlib.h>

#include "backend.h"

ferry_status cuda_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out)
{
    ferry_plugin_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return FAIL_NO_MEMORY();
    queue->device = device;
    ferry_status status = CU_CALL(device, cuStreamCreate, &queue->stream, CU_STREAM_NON_BLOCKING);
    if (status == FERRY_OK)
        *out = queue;
    else
        free(queue);
    return status;
}

ferry_status cuda_queue_wrap(ferry_plugin_device *device, void *native, ferry_plugin_queue **out)
{
    CUcontext context;
    if (native == CU_STREAM_PER_THREAD)
        return FAIL(FERRY_ERR_INVALID, "the per-thread stream differs from thread to thread, and a "
                                       "queue may be used from any. Wrap a stream of its own.");
    TRY(CU_CALL(device, cuStreamGetCtx, native, &context));
    if (context != device->context)
        return FAIL(FERRY_ERR_INVALID,
                    "the stream is of another context. Create it in the device's primary context.");
    *out = malloc(sizeof **out);
    if (!*out)
        return FAIL_NO_MEMORY();
    **out = (ferry_plugin_queue){.device = device, .stream = native, .is_wrapped = true};
    return FERRY_OK;
}

ferry_status cuda_queue_native(ferry_plugin_queue *queue, void **out)
{
    *out = queue->stream;
    return FERRY_OK;
}

void cuda_queue_destroy(ferry_plugin_queue *queue)
{
    cuda_graph_drop(queue);
    if (!queue->is_wrapped)
        CU_IN(queue->device, cuStreamDestroy, queue->stream);
    free(queue);
}

ferry_status cuda_queue_finish(ferry_plugin_queue *queue)
{
    return CU_CALL(queue->device, cuStreamSynchronize, queue->stream);
}
