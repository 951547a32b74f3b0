#include <string.h>

#include "backend.h"

enum { MOST_PARAM_BYTES = 4096 };

static CUresult enqueue(const ferry_plugin_queue *queue, const ferry_plugin_launch *launch,
                        void **params)
{
    const size_t *groups = launch->groups, *group = launch->group;
    return driver.cuLaunchKernel(launch->kernel->function, (unsigned)groups[0], (unsigned)groups[1],
                                 (unsigned)groups[2], (unsigned)group[0], (unsigned)group[1],
                                 (unsigned)group[2], (unsigned)launch->local_bytes, queue->stream,
                                 params, NULL);
}

ferry_status cuda_launch(ferry_plugin_queue *queue, const ferry_plugin_launch *launch)
{
    const ferry_plugin_kernel *kernel = launch->kernel;
    void *params[FERRY_MAX_ARGS];
    uint64_t words[FERRY_MAX_ARGS];
    size_t count = 0;
    for (size_t i = 0; i < launch->arg_count; i++) {
        const ferry_plugin_arg *arg = &launch->args[i];
        if (arg->kind == FERRY_ARG_VALUE) {
            memcpy((void *)&params[count++], (const void *)&arg->value, sizeof arg->value);
        } else if (arg->kind == FERRY_ARG_IMAGE) {
            params[count++] = &arg->image->param;
        } else if (arg->kind == FERRY_ARG_PTR || kernel->is_portable) {
            words[i] = arg->kind == FERRY_ARG_PTR ? (uintptr_t)argument_address(arg) : arg->offset;
            params[count++] = &words[i];
        }
    }
    /* The driver reads as many as the kernel has, however many the caller gave. */
    static char zeros[MOST_PARAM_BYTES];
    while (kernel->is_unverified && count < FERRY_MAX_ARGS)
        params[count++] = zeros;

    if (queue->graph)
        return cuda_graph_add_launch(queue, launch, params);
    /* Entering the context adds 2% to a launch, and recent drivers take it from the stream. That is
     * promised only for kernels of a CUlibrary, so a refused launch is made again inside. A wrapped
     * stream may be the default one, which stands for whichever context is current. */
    if (!queue->is_wrapped && enqueue(queue, launch, params) == CUDA_SUCCESS)
        return FERRY_OK;
    cuda_enter(queue->device);
    return cuda_check("cuLaunchKernel", cuda_leave(enqueue(queue, launch, params)));
}
