#include "backend.h"

const ferry_plugin *ferry_plugin_entry(void)
{
    static const ferry_plugin plugin = {
        .abi = FERRY_PLUGIN_ABI,
        .struct_bytes = sizeof plugin,
        .native_headers = native_headers,
        .attach = attach_host,
        .device_count = opencl_device_count,
        .device_describe = opencl_device_describe,
        .device_open = opencl_device_open,
        .device_close = opencl_device_close,
        .memory_alloc = opencl_memory_alloc,
        .memory_free = opencl_memory_free,
        .queue_create = opencl_queue_create,
        .queue_destroy = opencl_queue_destroy,
        .queue_finish = opencl_queue_finish,
        .queue_wait = opencl_queue_wait,
        .copy = opencl_copy,
        .fill = opencl_fill,
        .launch = opencl_launch,
        .event_record = opencl_event_record,
        .event_wait = opencl_event_wait,
        .event_elapsed = opencl_event_elapsed,
        .event_destroy = opencl_event_destroy,
        .compile = opencl_compile,
        .program_load = opencl_program_load,
        .program_destroy = opencl_program_destroy,
        .kernel_create = opencl_kernel_create,
        .kernel_destroy = opencl_kernel_destroy,
        .image_create = opencl_image_create,
        .image_destroy = opencl_image_destroy,
        .image_copy = opencl_image_copy,
        .device_native = opencl_device_native,
        .queue_native = opencl_queue_native,
        .queue_wrap = opencl_queue_wrap,
        .memory_import = opencl_memory_import,
    };
    return &plugin;
}
