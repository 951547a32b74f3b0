#include "base/error.h"
#include "base/process.h"
#include "device/queue.h"
#include "memory.h"
#include "range.h"

static ferry_status check_slot(ferry_device *device, bool has_slot, const char *feature)
{
    FERRY_TRY(ferry_device_check(device));
    if (!has_slot)
        return ferry_fail(FERRY_ERR_UNSUPPORTED, "the plugin of %s cannot %s.",
                          device->info->selector, feature);
    return FERRY_OK;
}

ferry_status ferry_device_native(ferry_device *device, void **context, void **native_device)
{
    FERRY_REQUIRE_OUT(context);
    FERRY_REQUIRE_OUT(native_device);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(check_slot(device, device->plugin->device_native != NULL, "hand out native devices"));
    device->plugin->device_native(device->handle, context, native_device);
    return FERRY_OK;
}

ferry_status ferry_queue_native(ferry_queue *queue, void **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(QUEUE, queue);
    ferry_device *device = queue->device;
    FERRY_TRY(ferry_queue_check_runs(queue, "work on a native queue"));
    FERRY_TRY(check_slot(device, device->plugin->queue_native != NULL, "hand out native queues"));
    ferry_queue_note_foreign_work(queue);
    pthread_mutex_lock(&queue->lock);
    ferry_status status = device->plugin->queue_native(queue->handle, out);
    pthread_mutex_unlock(&queue->lock);
    return ferry_device_note(device, status);
}

ferry_status ferry_queue_wrap(ferry_device *device, void *native, ferry_queue **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(check_slot(device, device->plugin->queue_wrap != NULL, "wrap native queues"));
    ferry_queue *queue;
    FERRY_TRY(ferry_queue_open(device, &native, &queue));
    return ferry_queue_hand_out(queue, out);
}

ferry_status ferry_memory_native(const void *address, void **native, size_t *offset)
{
    FERRY_REQUIRE_OUT(native);
    FERRY_REQUIRE_OUT(offset);
    FERRY_TRY(ferry_process_check());
    ferry_range range;
    FERRY_TRY(ferry_range_find("ferry_memory_native: address", address, 1, &range));
    if (!range.block)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_memory_native: %p is not Ferry memory.",
                          address);
    *native = range.block->memory.native;
    *offset = range.offset;
    ferry_range_release(&range);
    return FERRY_OK;
}

ferry_status ferry_import(ferry_device *device, const ferry_import_desc *desc, void **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(check_slot(device, device->plugin->memory_import != NULL, "import memory"));
    FERRY_TRY(ferry_require_mem_kind(device, desc->kind));
    if (desc->bytes == 0)
        return FERRY_OK;
    FERRY_REQUIRE(desc->native);
    if (desc->bytes > UINTPTR_MAX - (uintptr_t)desc->native)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_import: %zu bytes at %p run past the end of memory.", desc->bytes,
                          desc->native);
    ferry_block *block;
    FERRY_TRY(ferry_block_create(device, desc->kind, desc->bytes, desc, &block));
    FERRY_TRY(ferry_block_start_life(block, FERRY_BLOCK_IMPORT, desc->bytes));
    *out = block->address;
    return FERRY_OK;
}
