#include "pool.h"

#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "device/device.h"
#include "scratch.h"

enum { SMALLEST_STEP = 128, LARGEST_KEPT = 1 << 28 };

void ferry_pool_init(ferry_pool *pool)
{
    pthread_mutex_init(&pool->lock, NULL);
}

static size_t class_step(size_t bytes)
{
    return ferry_max(((size_t)1 << ferry_log2(bytes)) / 8, SMALLEST_STEP);
}

/* The list for blocks of exactly this size, or NULL when it is not a class. */
static ferry_block **idle_list(ferry_pool *pool, ferry_mem_kind kind, size_t bytes)
{
    if (bytes > LARGEST_KEPT || bytes % class_step(bytes) != 0)
        return NULL;
    unsigned order = ferry_log2(bytes);
    return &pool->idle[kind][(size_t)8 * (order - 1) + (bytes >> (order - 3)) % 8];
}

static size_t class_bytes(const ferry_device *device, size_t bytes)
{
    size_t rounded = ferry_round_up(bytes, class_step(bytes));
    return rounded <= ferry_min(LARGEST_KEPT, device->info->max_alloc_bytes) ? rounded : bytes;
}

/* The most that lies idle, and the most that waits behind fences before an allocation waits too. */
static size_t spare_limit(const ferry_device *device)
{
    return ferry_min(device->info->memory_bytes / 8, (size_t)1 << 30);
}

static ferry_block *take_idle(ferry_pool *pool, ferry_block **list)
{
    if (!list)
        return NULL;
    pthread_mutex_lock(&pool->lock);
    ferry_block *block = *list;
    if (block) {
        *list = block->next_idle;
        pool->idle_bytes -= block->memory.bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    return block;
}

static void release_idle(ferry_pool *pool)
{
    for (size_t kind = 0; kind < FERRY_COUNT(pool->idle); kind++)
        for (size_t i = 0; i < FERRY_POOL_CLASSES; i++)
            for (ferry_block *block; (block = take_idle(pool, &pool->idle[kind][i]));)
                ferry_block_destroy(block);
}

ferry_status ferry_device_trim(ferry_device *device)
{
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(ferry_device_check(device));
    ferry_scratch_trim(device);
    ferry_retirement_limit(device, 0);
    release_idle(device->pool);
    return ferry_device_check(device);
}

static ferry_status create_block(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                                 ferry_block **out)
{
    ferry_status status = ferry_block_create(device, kind, class_bytes(device, bytes), NULL, out);
    if (status != FERRY_ERR_NO_MEMORY)
        return status;
    ferry_log(FERRY_LOG_DEBUG, "%s is short of memory: trimming the pool", device->info->selector);
    FERRY_TRY(ferry_device_trim(device));
    if (device->hooks) {
        device->hooks->release_held(device);
        release_idle(device->pool);
    }
    status = ferry_block_create(device, kind, bytes, NULL, out);
    if (status != FERRY_ERR_NO_MEMORY)
        return status;
    return ferry_fail(status, "%s is out of memory for %zu more bytes, of its %zu in all: %s",
                      device->info->selector, bytes, device->info->memory_bytes,
                      ferry_last_error());
}

ferry_status ferry_pool_get(ferry_device *device, ferry_mem_kind kind, size_t bytes,
                            ferry_block_role role, ferry_block **out)
{
    if (bytes > device->info->max_alloc_bytes)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "%zu bytes is more than one allocation on %s can have, %zu. Allocate it in parts.",
            bytes, device->info->selector, device->info->max_alloc_bytes);
    ferry_block **list = idle_list(device->pool, kind, class_bytes(device, bytes));
    ferry_block *block = take_idle(device->pool, list);
    if (!block) {
        ferry_retirement_poll(device);
        ferry_retirement_limit(device, spare_limit(device));
        block = take_idle(device->pool, list);
    }
    if (!block) {
        FERRY_TRY(ferry_device_check(device));
        ferry_attempt attempt;
        ferry_attempt_begin(&attempt);
        FERRY_TRY(ferry_attempt_end(&attempt, create_block(device, kind, bytes, &block)));
    }
    FERRY_TRY(ferry_block_start_life(block, role, bytes));
    *out = block;
    return FERRY_OK;
}

void ferry_pool_put(ferry_block *block)
{
    ferry_pool *pool = block->device->pool;
    size_t bytes = block->memory.bytes;
    ferry_block **list = idle_list(pool, block->memory.kind, bytes);
    pthread_mutex_lock(&pool->lock);
    bool is_kept = list && pool->idle_bytes + bytes <= spare_limit(block->device);
    if (is_kept) {
        block->next_idle = *list;
        *list = block;
        pool->idle_bytes += bytes;
    }
    pthread_mutex_unlock(&pool->lock);
    if (!is_kept)
        ferry_block_destroy(block);
}

void ferry_pool_close(ferry_device *device)
{
    if (device->hooks)
        device->hooks->release_held(device);
    release_idle(device->pool);
    pthread_mutex_destroy(&device->pool->lock);
}
