/* An event is a marker's cl_event itself, which the driver keeps alive while it is needed. */
#include "backend.h"

ferry_status opencl_event_record(ferry_plugin_queue *queue, bool timed, ferry_plugin_event **out)
{
    if (timed)
        TRY(opencl_queue_start_profiling(queue));
    cl_event marker;
    TRY(CL_CALL(clEnqueueMarkerWithWaitList, queue->queue, 0, NULL, &marker));
    /* Without a flush it might never complete for another queue, or for a poll. */
    ferry_status status = CL_CALL(clFlush, queue->queue);
    if (status == FERRY_OK)
        *out = (ferry_plugin_event *)marker;
    else
        clReleaseEvent(marker);
    return status;
}

ferry_status opencl_queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event)
{
    cl_event marker = (cl_event)event;
    return CL_CALL(clEnqueueBarrierWithWaitList, queue->queue, 1, &marker, NULL);
}

ferry_status opencl_event_wait(ferry_plugin_event *event, bool *done)
{
    cl_event marker = (cl_event)event;
    if (!done)
        return opencl_check_wait("clWaitForEvents", clWaitForEvents(1, &marker));
    cl_int state;
    TRY(CL_CALL(clGetEventInfo, marker, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state,
                NULL));
    *done = state == CL_COMPLETE;
    return opencl_check_wait("a queued command", state < 0 ? state : CL_SUCCESS);
}

ferry_status opencl_event_elapsed(ferry_plugin_event *from, ferry_plugin_event *to, int64_t *ns)
{
    cl_ulong start, end;
    TRY(CL_CALL(clGetEventProfilingInfo, (cl_event)from, CL_PROFILING_COMMAND_END, sizeof start,
                &start, NULL));
    TRY(CL_CALL(clGetEventProfilingInfo, (cl_event)to, CL_PROFILING_COMMAND_END, sizeof end, &end,
                NULL));
    *ns = (int64_t)(end - start);
    return FERRY_OK;
}

void opencl_event_destroy(ferry_plugin_event *event)
{
    clReleaseEvent((cl_event)event);
}
