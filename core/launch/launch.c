#include "launch.h"

#include <string.h>

#include "base/error.h"
#include "base/print.h"
#include "device/queue.h"
#include "memory/image.h"
#include "memory/range.h"

/* A launch on its way to the plugin. It lives on the stack: a launch allocates nothing. */
typedef struct launch {
    ferry_command command;
    ferry_plugin_arg args[FERRY_MAX_ARGS];
    ferry_converted converted[FERRY_MAX_ARGS];
    ferry_block *pinned[FERRY_MAX_ARGS];
    size_t pin_count;
} launch;

static ferry_status check_same_device(const ferry_queue *queue, const ferry_kernel *kernel)
{
    if (kernel->program->device != queue->device)
        return ferry_fail(FERRY_ERR_INVALID,
                          "kernel '%s' was built for %s, and the queue is of another device, %s.",
                          kernel->name, kernel->program->device->info->selector,
                          queue->device->info->selector);
    return FERRY_OK;
}

static ferry_status resolve_pointer(launch *l, const ferry_kernel *kernel, size_t index,
                                    const void *address)
{
    const ferry_device *device = kernel->program->device;
    ferry_range range;
    if (ferry_range_find_on(device, "the pointer", address, address ? 1 : 0, &range) != FERRY_OK)
        return ferry_fail(FERRY_ERR_INVALID, "kernel '%s': argument %zu: %s", kernel->name, index,
                          ferry_last_error());
    l->args[index] = (ferry_plugin_arg){.kind = FERRY_ARG_PTR, .offset = range.offset};
    if (!range.block)
        return FERRY_OK;
    l->pinned[l->pin_count++] = range.block;
    l->args[index].memory = &range.block->memory;
    if (!range.block->memory.address && range.offset % device->info->pointer_align != 0)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "kernel '%s': argument %zu points %zu bytes into its allocation, and %s "
                          "needs an alignment of %zu bytes. Pass the start and an index.",
                          kernel->name, index, range.offset, device->info->selector,
                          device->info->pointer_align);
    return FERRY_OK;
}

static ferry_status resolve_args(launch *l, const ferry_kernel *kernel,
                                 const ferry_launch_desc *desc, size_t group_items)
{
    size_t *local_bytes = &l->command.launch.request.local_bytes, local_count = 0;
    for (size_t i = 0; i < desc->arg_count; i++) {
        const ferry_arg *arg = &desc->args[i];
        if (arg->kind == FERRY_ARG_PTR || arg->kind == FERRY_ARG_BUFFER) {
            bool is_buffer = arg->kind == FERRY_ARG_BUFFER;
            FERRY_TRY(resolve_pointer(l, kernel, i,
                                      is_buffer ? ferry_buffer_address(arg->data) : arg->data));
        } else if (arg->kind == FERRY_ARG_NUMBER) {
            const ferry_converted *number = &l->converted[i];
            l->args[i] = (ferry_plugin_arg){
                .kind = FERRY_ARG_VALUE, .bytes = number->bytes, .value = &number->word};
        } else if (arg->kind == FERRY_ARG_VALUE) {
            const void *value = arg->bytes > sizeof arg->value ? arg->data : arg->value;
            l->args[i] =
                (ferry_plugin_arg){.kind = FERRY_ARG_VALUE, .bytes = arg->bytes, .value = value};
        } else if (arg->kind == FERRY_ARG_IMAGE) {
            const ferry_image *image = ferry_image_of(arg);
            l->args[i] = (ferry_plugin_arg){.kind = FERRY_ARG_IMAGE, .image = image->handle};
        } else {
            l->args[i] = (ferry_plugin_arg){.kind = FERRY_ARG_LOCAL,
                                            .bytes = ferry_local_arg_bytes(arg, group_items),
                                            .offset = *local_bytes};
            if (local_count < sizeof l->command.launch.local_padding)
                l->command.launch.local_padding[local_count++] =
                    (uint8_t)(l->args[i].bytes - ferry_local_asked_bytes(arg, group_items));
            *local_bytes += l->args[i].bytes;
        }
    }
    return FERRY_OK;
}

__attribute__((flatten)) ferry_status ferry_launch(ferry_queue *queue, ferry_kernel *kernel,
                                                   const ferry_launch_desc *desc)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_RESOLVE(KERNEL, kernel);
    FERRY_REQUIRE_DESC(desc);
    launch l;
    l.pin_count = 0;
    /* Field by field: clearing the whole command takes a tenth of the call's time. */
    l.command.kind = FERRY_COMMAND_LAUNCH;
    l.command.launch.kernel = kernel;
    l.command.launch.given = desc->args;
    memset(l.command.launch.local_padding, 0, sizeof l.command.launch.local_padding);
    ferry_plugin_launch *request = &l.command.launch.request;
    request->kernel = kernel->handle;
    request->args = l.args;
    request->arg_count = desc->arg_count;
    request->local_bytes = 0;
    request->indirect = true;

    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(check_same_device(queue, kernel));
    FERRY_TRY(ferry_launch_check_args(kernel, desc, l.converted));
    FERRY_TRY(ferry_launch_shape(kernel, desc, request));
    size_t group_items = request->group[0] * request->group[1] * request->group[2];
    FERRY_TRY(ferry_local_check_fit(kernel, desc, group_items));
    if (request->groups[0] == 0)
        return FERRY_OK;
    ferry_print_flush();
    if (queue->device->hooks) /* so that it knows of all that was freed */
        ferry_retirement_limit(queue->device, 0);
    ferry_status status = resolve_args(&l, kernel, desc, group_items);
    if (status == FERRY_OK)
        status = ferry_queue_submit(queue, &l.command);
    while (l.pin_count > 0)
        ferry_block_unpin(l.pinned[--l.pin_count]);
    return status;
}
