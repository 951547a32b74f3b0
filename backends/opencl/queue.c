#include <stdlib.h>

#include "backend.h"

/* Takes over one reference to `native`. */
static ferry_status adopt(ferry_plugin_device *device, cl_command_queue native, bool is_own,
                          ferry_plugin_queue **out)
{
    *out = malloc(sizeof **out);
    if (!*out) {
        clReleaseCommandQueue(native);
        return FAIL_NO_MEMORY();
    }
    **out = (ferry_plugin_queue){device, native, is_own ? native : NULL};
    return FERRY_OK;
}

static ferry_status create_native(const ferry_plugin_device *device,
                                  cl_command_queue_properties properties, cl_command_queue *out)
{
    cl_int code;
    *out = clCreateCommandQueue(device->context, device->physical->id, properties, &code);
    return opencl_check("clCreateCommandQueue", code);
}

ferry_status opencl_queue_create(ferry_plugin_device *device, ferry_plugin_queue **out)
{
    cl_command_queue native;
    TRY(create_native(device, 0, &native));
    return adopt(device, native, true, out);
}

static ferry_status follow(ferry_plugin_queue *queue, cl_command_queue next)
{
    cl_event end;
    TRY(CL_CALL(clEnqueueMarkerWithWaitList, queue->queue, 0, NULL, &end));
    ferry_status status = CL_CALL(clFlush, queue->queue);
    if (status == FERRY_OK)
        status = CL_CALL(clEnqueueBarrierWithWaitList, next, 1, &end, NULL);
    clReleaseEvent(end);
    return status;
}

ferry_status opencl_queue_start_profiling(ferry_plugin_queue *queue)
{
    if (queue->queue != queue->plain)
        return FERRY_OK;
    cl_command_queue next;
    TRY(create_native(queue->device, CL_QUEUE_PROFILING_ENABLE, &next));
    ferry_status status = follow(queue, next);
    if (status == FERRY_OK)
        queue->queue = next;
    else
        clReleaseCommandQueue(next);
    return status;
}

ferry_status opencl_queue_wrap(ferry_plugin_device *device, void *native, ferry_plugin_queue **out)
{
    cl_context context = NULL;
    cl_command_queue_properties properties = 0;
    if (native) {
        clGetCommandQueueInfo(native, CL_QUEUE_CONTEXT, sizeof(cl_context), (void *)&context, NULL);
        clGetCommandQueueInfo(native, CL_QUEUE_PROPERTIES, sizeof properties, &properties, NULL);
    }
    if (context != device->context)
        return FAIL(FERRY_ERR_INVALID, "the queue is NULL or of another context. Create it in the "
                                       "one from ferry_device_native.");
    if (properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE)
        return FAIL(FERRY_ERR_INVALID,
                    "the queue is out of order, and Ferry's queues are in order.");
    TRY(CL_CALL(clRetainCommandQueue, native));
    return adopt(device, native, false, out);
}

/* A queue that the application holds can no longer be exchanged. */
ferry_status opencl_queue_native(ferry_plugin_queue *queue, void **out)
{
    TRY(opencl_queue_start_profiling(queue));
    *out = queue->queue;
    return FERRY_OK;
}

void opencl_queue_destroy(ferry_plugin_queue *queue)
{
    if (queue->plain && queue->plain != queue->queue)
        clReleaseCommandQueue(queue->plain);
    clReleaseCommandQueue(queue->queue);
    free(queue);
}

ferry_status opencl_queue_finish(ferry_plugin_queue *queue)
{
    return opencl_check_wait("clFinish", clFinish(queue->queue));
}
