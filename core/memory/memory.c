#include "memory.h"

#include "base/error.h"
#include "base/process.h"
#include "device/device.h"
#include "pool.h"
#include "range.h"
#include "table.h"

ferry_status ferry_require_mem_kind(const ferry_device *device, ferry_mem_kind kind)
{
    const ferry_device_info *info = device->info;
    if ((unsigned)kind > FERRY_MEM_SHARED)
        return ferry_fail(FERRY_ERR_INVALID, "%u is not a kind of memory (ferry_mem_kind).",
                          (unsigned)kind);
    if ((kind == FERRY_MEM_HOST && !info->has_host_mem) ||
        (kind == FERRY_MEM_SHARED && !info->has_shared_mem))
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s has no %s memory. Use FERRY_MEM_DEVICE and ferry_copy, or a buffer.",
                          info->selector, kind == FERRY_MEM_HOST ? "host" : "shared");
    return FERRY_OK;
}

ferry_status ferry_alloc(ferry_device *device, ferry_mem_kind kind, size_t bytes, void **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(ferry_device_check(device));
    FERRY_TRY(ferry_require_mem_kind(device, kind));
    if (bytes == 0)
        return FERRY_OK;
    ferry_block *block;
    FERRY_TRY(ferry_pool_get(device, kind, bytes, FERRY_BLOCK_USER, &block));
    *out = block->address;
    return FERRY_OK;
}

static ferry_status refuse_double_free(void *address)
{
    return ferry_fail(FERRY_ERR_INVALID, "ferry_free: %p was already freed. This is a double free.",
                      address);
}

static ferry_status end_life(ferry_block *block, void *address)
{
    if (block->role == FERRY_BLOCK_INTERNAL)
        return refuse_double_free(address);
    if (block->role == FERRY_BLOCK_BUFFER)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_free: %p belongs to a buffer. Use ferry_buffer_destroy.", address);
    if (address != block->address)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "ferry_free: %p is %zu bytes inside the allocation at %p. Free its start.", address,
            (size_t)((char *)address - block->address), (void *)block->address);
    return ferry_block_end_life(block) ? FERRY_OK : refuse_double_free(address);
}

void ferry_note_late_free(const void *address)
{
    ferry_block *block = NULL;
    if (address && !ferry_process_forked())
        ferry_table_pin((uintptr_t)address, (uintptr_t)address + 1, &block);
    if (block)
        block->is_freed_late |= block->address == address;
    ferry_block_unpin(block);
}

ferry_status ferry_free(void *address)
{
    if (!address || ferry_process_lacks_drivers()) {
        ferry_note_late_free(address);
        return FERRY_OK;
    }
    ferry_block *block;
    ferry_found found = ferry_table_pin((uintptr_t)address, (uintptr_t)address + 1, &block);
    if (found == FERRY_FOUND_FREED)
        return refuse_double_free(address);
    if (found == FERRY_FOUND_NOTHING)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_free: %p is not Ferry memory: ferry_alloc did not return it, or "
                          "it was already freed.",
                          address);
    ferry_status status = end_life(block, address);
    ferry_block_unpin(block);
    return status;
}
