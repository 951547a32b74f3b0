#include "backend.h"

const ferry_host *host;

static void attach(const ferry_host *services)
{
    if (!host)
        host = services;
}

const ferry_plugin *ferry_plugin_entry(void)
{
    static const ferry_plugin plugin = {
        .abi = FERRY_PLUGIN_ABI,
        .struct_bytes = sizeof plugin,
        .native_headers = native_headers,
        .prebuilt = prebuilt_kernels,
        .attach = attach,
        .device_count = cuda_device_count,
        .device_describe = cuda_device_describe,
        .device_open = cuda_device_open,
        .device_close = cuda_device_close,
        .memory_alloc = cuda_memory_alloc,
        .memory_free = cuda_memory_free,
        .queue_create = cuda_queue_create,
        .queue_destroy = cuda_queue_destroy,
        .queue_finish = cuda_queue_finish,
        .queue_wait = cuda_queue_wait,
        .copy = cuda_copy,
        .fill = cuda_fill,
        .launch = cuda_launch,
        .event_record = cuda_event_record,
        .event_wait = cuda_event_wait,
        .event_elapsed = cuda_event_elapsed,
        .event_destroy = cuda_event_destroy,
        .compile = cuda_compile,
        .compiler_id = cuda_compiler_id,
        .program_load = cuda_program_load,
        .program_destroy = cuda_program_destroy,
        .kernel_create = cuda_kernel_create,
        .kernel_destroy = cuda_kernel_destroy,
        .kernel_occupancy = cuda_kernel_occupancy,
        .image_create = cuda_image_create,
        .image_destroy = cuda_image_destroy,
        .image_copy = cuda_image_copy,
        .device_native = cuda_device_native,
        .queue_native = cuda_queue_native,
        .queue_wrap = cuda_queue_wrap,
        .memory_import = cuda_memory_import,
        .graph_begin = cuda_graph_begin,
        .graph_end = cuda_graph_end,
        .graph_launch = cuda_graph_launch,
        .graph_destroy = cuda_graph_destroy,
        .describe_typical = cuda_describe_typical,
    };
    return &plugin;
}
