#include "backend.h"

FERRY_PLUGIN_ADVICE("It needs the Level Zero loader: install libze1 (elsewhere level-zero).");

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
        .device_count = level_zero_device_count,
        .device_describe = level_zero_device_describe,
        .device_open = level_zero_device_open,
        .device_close = level_zero_device_close,
        .memory_alloc = level_zero_memory_alloc,
        .memory_free = level_zero_memory_free,
        .queue_create = level_zero_queue_create,
        .queue_destroy = level_zero_queue_destroy,
        .queue_finish = level_zero_queue_finish,
        .queue_wait = level_zero_queue_wait,
        .copy = level_zero_copy,
        .fill = level_zero_fill,
        .launch = level_zero_launch,
        .event_record = level_zero_event_record,
        .event_wait = level_zero_event_wait,
        .event_elapsed = level_zero_event_elapsed,
        .event_destroy = level_zero_event_release,
        .compile = level_zero_compile,
        .compiler_id = level_zero_compiler_id,
        .program_load = level_zero_program_load,
        .program_destroy = level_zero_program_destroy,
        .kernel_create = level_zero_kernel_create,
        .kernel_destroy = level_zero_kernel_destroy,
        .kernel_occupancy = level_zero_kernel_occupancy,
        .image_create = level_zero_image_create,
        .image_destroy = level_zero_image_destroy,
        .image_copy = level_zero_image_copy,
        .device_native = level_zero_device_native,
        .queue_native = level_zero_queue_native,
        .queue_wrap = level_zero_queue_wrap,
        .memory_import = level_zero_memory_import,
        .describe_typical = level_zero_describe_typical,
    };
    return &plugin;
}
