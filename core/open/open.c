#include "open.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "memory/pool.h"
#include "modes/check/checker.h"
#include "modes/trace/trace.h"
#include "ops/variant.h"

typedef struct whole_device {
    ferry_device device;
    ferry_pool pool;
    ferry_variants variants;
} whole_device;

static void destroy(ferry_device *device)
{
    ferry_handle_revoke(FERRY_HANDLE_DEVICE, device->public_handle);
    ferry_handle_revoke(FERRY_HANDLE_QUEUE, device->own_queue_handle);
    ferry_exit_forget(device);
    if (device->own_queue)
        ferry_queue_close(device->own_queue);
    ferry_trace_close(device);
    ferry_retirement_close(device);
    ferry_variants_close(device->variants);
    ferry_pool_close(device);
    ferry_checker_close(device);
    if (device->handle)
        device->plugin->device_close(device->handle);
    free(device);
}

static ferry_status check_lanes(const ferry_device_info *info)
{
    const char *asked = secure_getenv("FERRY_LANES");
    char *end = NULL;
    if (!asked || !*asked ||
        (strtoul(asked, &end, 10) == info->lanes && !end[strspn(end, " \t\r")]))
        return FERRY_OK;
    return ferry_fail(FERRY_ERR_INVALID,
                      "FERRY_LANES is '%s', which %s does not offer. Unset it, for %zu lanes: only "
                      "Intel's devices have a choice.",
                      asked, info->selector, info->lanes);
}

static ferry_status open_parts(ferry_device *device)
{
    ferry_retirement_init(&device->retirement);
    ferry_pool_init(device->pool);
    FERRY_TRY(ferry_variants_init(device->variants, device->info));
    FERRY_TRY(check_lanes(device->info));
    FERRY_TRY(device->plugin->device_open(device->slot->index, &device->handle));
    FERRY_TRY(ferry_checker_open(device));
    FERRY_TRY(ferry_queue_open(device, NULL, &device->own_queue));
    FERRY_TRY(ferry_trace_open(device));
    device->public_handle = ferry_handle_issue(FERRY_HANDLE_DEVICE, device);
    device->own_queue_handle = ferry_handle_issue(FERRY_HANDLE_QUEUE, device->own_queue);
    if (!device->public_handle || !device->own_queue_handle)
        return FERRY_ERR_NO_MEMORY;
    return ferry_exit_watch(device);
}

static ferry_status create(ferry_backend *backend, ferry_slot *slot, ferry_device **out)
{
    whole_device *whole = calloc(1, sizeof *whole);
    if (!whole)
        return ferry_fail_no_memory();
    whole->device = (ferry_device){
        .info = &slot->info,
        .traits = &slot->traits,
        .backend = backend,
        .plugin = &backend->table,
        .slot = slot,
        .references = 1,
        .opens = 1,
        .destroy = destroy,
        .pool = &whole->pool,
        .variants = &whole->variants,
    };
    ferry_status status = open_parts(&whole->device);
    if (status == FERRY_OK)
        *out = slot->open = &whole->device;
    else
        destroy(&whole->device);
    return status;
}

ferry_status ferry_device_acquire(ferry_backend *backend, ferry_slot *slot, ferry_device **out)
{
    if (!slot->open)
        return create(backend, slot, out);
    FERRY_TRY(ferry_device_check(slot->open));
    *out = ferry_device_retain(slot->open);
    slot->open->opens++;
    return FERRY_OK;
}
