#include "block.h"

#include <stdlib.h>
#include <sys/mman.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"
#include "pool.h"
#include "table.h"

enum { LIVE = 1, PIN = 2 };

/* Memory without an address is named by a range that nothing else can occupy or touch. */
static ferry_status name_block(ferry_block *block)
{
    block->address = block->memory.address;
    if (!block->address) {
        void *range = mmap(NULL, block->memory.bytes, PROT_NONE,
                           MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        if (range == MAP_FAILED)
            return ferry_fail(FERRY_ERR_NO_MEMORY,
                              "the process has no room for %zu bytes of addresses.",
                              block->memory.bytes);
        block->address = range;
    }
    block->start = (uintptr_t)block->address;
    block->end = block->start + block->memory.bytes;
    return FERRY_OK;
}

/* Some drivers grant more than they have, and the process is killed when it is touched. On a CPU
 * every kind is the device's own memory. */
static ferry_status allocate(ferry_block *block)
{
    ferry_device *device = block->device;
    bool is_own = block->memory.kind == FERRY_MEM_DEVICE || !device->info->is_gpu;
    block->held_bytes = is_own ? block->memory.bytes : 0;
    size_t before = atomic_fetch_add(&device->held_bytes, block->held_bytes);
    ferry_status status =
        is_own && ferry_add_sat(before, block->held_bytes) > device->slot->memory_limit
            ? ferry_fail(FERRY_ERR_NO_MEMORY, "%zu bytes are allocated. Free some first.", before)
        : device->hooks ? device->hooks->allocate(block)
                        : device->plugin->memory_alloc(device->handle, &block->memory);
    if (status != FERRY_OK)
        device->held_bytes -= block->held_bytes;
    return status;
}

static void give_back(ferry_block *block)
{
    if (block->address && !block->memory.address)
        munmap(block->address, block->memory.bytes);
    block->device->plugin->memory_free(block->device->handle,
                                       block->guarded.bytes ? &block->guarded : &block->memory);
    block->device->held_bytes -= block->held_bytes;
    free(block);
}

ferry_status ferry_block_create(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                                const ferry_import_desc *import, ferry_block **out)
{
    ferry_block *block = calloc(1, sizeof *block);
    if (!block)
        return ferry_fail_no_memory();
    block->device = device;
    block->memory = (ferry_plugin_memory){.bytes = bytes, .kind = kind};
    ferry_status status =
        import ? device->plugin->memory_import(device->handle, import, &block->memory)
               : allocate(block);
    if (status != FERRY_OK) {
        free(block);
        return ferry_device_note(device, status);
    }
    status = name_block(block);
    if (status == FERRY_OK)
        status = ferry_table_insert(block);
    if (status != FERRY_OK) {
        give_back(block);
        return status;
    }
    *out = block;
    return FERRY_OK;
}

void ferry_block_destroy(ferry_block *block)
{
    ferry_table_remove(block);
    give_back(block);
}

ferry_status ferry_block_start_life(ferry_block *block, ferry_block_role role, size_t bytes)
{
    static atomic_uint_least64_t lives;
    block->life = atomic_fetch_add_explicit(&lives, 1, memory_order_relaxed);
    if (role != FERRY_BLOCK_INTERNAL)
        ferry_device_retain(block->device);
    block->role = role;
    block->bytes = bytes;
    atomic_store_explicit(&block->state, LIVE, memory_order_release);
    const ferry_hooks *hooks = block->device->hooks;
    ferry_status status = hooks ? hooks->life_begins(block) : FERRY_OK;
    if (status != FERRY_OK)
        ferry_block_free(block);
    return status;
}

bool ferry_block_end_life(ferry_block *block)
{
    return atomic_fetch_and(&block->state, ~(size_t)LIVE) & LIVE;
}

bool ferry_block_pin(ferry_block *block)
{
    size_t state = atomic_load_explicit(&block->state, memory_order_relaxed);
    while (state & LIVE)
        if (atomic_compare_exchange_weak(&block->state, &state, state + PIN))
            return true;
    return false;
}

static void return_to_pool(ferry_retiree *retiree)
{
    ferry_block *block = FERRY_CONTAINER(ferry_block, retiree, retiree);
    const ferry_hooks *hooks = block->device->hooks;
    if (hooks && block->role != FERRY_BLOCK_INTERNAL)
        hooks->hold_back(block);
    else
        ferry_pool_put(block);
}

FERRY_OUT_OF_LINE static void retire(ferry_block *block)
{
    ferry_device *device = block->device;
    ferry_block_role role = block->role;
    if (device->hooks)
        device->hooks->life_ends(block);
    if (role == FERRY_BLOCK_IMPORT) {
        ferry_device_settle(device);
        ferry_block_destroy(block);
    } else {
        block->retiree = (ferry_retiree){.release = return_to_pool, .bytes = block->memory.bytes};
        ferry_retire(device, &block->retiree);
    }
    if (role != FERRY_BLOCK_INTERNAL)
        ferry_device_release(device);
}

void ferry_block_unpin(ferry_block *block)
{
    if (block && atomic_fetch_sub(&block->state, PIN) == PIN)
        retire(block);
}

void ferry_block_free(ferry_block *block)
{
    if (block && ferry_block_pin(block)) {
        ferry_block_end_life(block);
        ferry_block_unpin(block);
    }
}
