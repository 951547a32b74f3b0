/* The three kinds of unified shared memory, and copies and fills of them. */
#include "backend.h"

static const ze_device_mem_alloc_desc_t device_desc = {.stype =
                                                           ZE_STRUCTURE_TYPE_DEVICE_MEM_ALLOC_DESC};

static ferry_status allocate(ferry_plugin_device *device, ferry_mem_kind kind, size_t bytes,
                             void **out)
{
    ze_host_mem_alloc_desc_t host_desc = {.stype = ZE_STRUCTURE_TYPE_HOST_MEM_ALLOC_DESC};
    ze_device_handle_t handle = device->physical->handle;
    if (kind == FERRY_MEM_HOST)
        return level_zero_pinned_alloc(device, bytes, out);
    if (kind == FERRY_MEM_SHARED)
        return ZE_CALL(zeMemAllocShared, device->context, &device_desc, &host_desc, bytes,
                       ALIGNMENT, handle, out);
    return ZE_CALL(zeMemAllocDevice, device->context, &device_desc, bytes, ALIGNMENT, handle, out);
}

/* `state` is the allocation to free, and NULL for an import. */
ferry_status level_zero_memory_alloc(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    void *address = NULL;
    TRY(allocate(device, memory->kind, memory->bytes, &address));
    memory->address = memory->native = memory->state = address;
    return FERRY_OK;
}

void level_zero_memory_free(ferry_plugin_device *device, ferry_plugin_memory *memory)
{
    if (memory->state)
        zeMemFree(device->context, memory->state);
}

static ferry_status check_import_kind(ferry_plugin_device *device, const ferry_import_desc *desc)
{
    static const struct {
        ze_memory_type_t type;
        const char *name;
    } kinds[] = {
        [FERRY_MEM_DEVICE] = {ZE_MEMORY_TYPE_DEVICE, "device"},
        [FERRY_MEM_HOST] = {ZE_MEMORY_TYPE_HOST, "host"},
        [FERRY_MEM_SHARED] = {ZE_MEMORY_TYPE_SHARED, "shared"},
    };
    ze_memory_allocation_properties_t properties = {
        .stype = ZE_STRUCTURE_TYPE_MEMORY_ALLOCATION_PROPERTIES};
    ze_device_handle_t owner = NULL;
    TRY(ZE_CALL(zeMemGetAllocProperties, device->context, desc->native, &properties, &owner));
    if (properties.type != kinds[desc->kind].type)
        return FAIL(FERRY_ERR_INVALID, "%p is not %s memory of the device's Level Zero context.",
                    desc->native, kinds[desc->kind].name);
    if (desc->kind == FERRY_MEM_DEVICE && owner != device->physical->handle)
        return FAIL(FERRY_ERR_INVALID, "%p is memory of another Level Zero device.", desc->native);
    return FERRY_OK;
}

static ferry_status check_import_range(ferry_plugin_device *device, const ferry_import_desc *desc)
{
    void *base = NULL;
    size_t size = 0;
    TRY(ZE_CALL(zeMemGetAddressRange, device->context, desc->native, &base, &size));
    size_t left = size - ((uintptr_t)desc->native - (uintptr_t)base);
    if (desc->bytes > left)
        return FAIL(FERRY_ERR_INVALID,
                    "the import has %zu bytes, but the allocation ends %zu bytes "
                    "after %p.",
                    desc->bytes, left, desc->native);
    /* Relaxed limits allow such allocations, but kernels may address them with 32-bit offsets. */
    size_t limit = device->physical->properties.maxMemAllocSize;
    if (size > limit)
        return FAIL(FERRY_ERR_LIMIT,
                    "%p is in an allocation of %zu bytes; kernels on this device "
                    "address at most %zu. Allocate it in parts.",
                    desc->native, size, limit);
    return FERRY_OK;
}

ferry_status level_zero_memory_import(ferry_plugin_device *device, const ferry_import_desc *desc,
                                      ferry_plugin_memory *memory)
{
    if (desc->is_handle)
        return FAIL(FERRY_ERR_UNSUPPORTED,
                    "Level Zero memory is imported by its address, not as a handle.");
    TRY(check_import_kind(device, desc));
    TRY(check_import_range(device, desc));
    memory->address = memory->native = desc->native;
    return FERRY_OK;
}

static ferry_status copy_ordinary(ferry_plugin_queue *queue, char *ordinary, char *memory,
                                  size_t bytes, bool upload)
{
    ferry_status status = FERRY_OK;
    for (size_t at = 0; at < bytes && status == FERRY_OK; at += BOUNCE_BYTES) {
        size_t part = bytes - at < BOUNCE_BYTES ? bytes - at : BOUNCE_BYTES;
        bounce_piece piece = {.rows = 1, .row_bytes = part, .upload = upload};
        piece.ordinary = ordinary + at;
        piece.memory = memory + at;
        status = level_zero_bounce_move(queue, &piece);
    }
    return level_zero_bounce_end(queue, status);
}

ferry_status level_zero_copy(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                             const ferry_plugin_span *src, size_t bytes)
{
    if (!src->memory)
        return copy_ordinary(queue, src->address, dst->address, bytes, true);
    if (!dst->memory)
        return copy_ordinary(queue, dst->address, src->address, bytes, false);
    ferry_status status = level_zero_command_begin(queue);
    if (status == FERRY_OK)
        status = ZE_CALL(zeCommandListAppendMemoryCopy, queue->list, dst->address, src->address,
                         bytes, NULL, 0, NULL);
    return level_zero_command_end(queue, status, NULL);
}

ferry_status level_zero_fill(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                             const void *pattern, size_t pattern_bytes, size_t count)
{
    ferry_status status = level_zero_command_begin(queue);
    if (status == FERRY_OK)
        status = ZE_CALL(zeCommandListAppendMemoryFill, queue->list, dst->address, pattern,
                         pattern_bytes, pattern_bytes * count, NULL, 0, NULL);
    return level_zero_command_end(queue, status, NULL);
}
