#include "backend.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/log.h"
#include "base/process.h"

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static ferry_backend *backends;

void ferry_backends_lock(void)
{
    ferry_process_watch();
    pthread_mutex_lock(&lock);
}

void ferry_backends_unlock(void)
{
    pthread_mutex_unlock(&lock);
}

/* Gives what a plugin left zero its default. */
static void complete_info(ferry_device_info *info, const ferry_plugin *table)
{
    const char **texts[] = {&info->name, &info->vendor, &info->driver};
    for (size_t i = 0; i < FERRY_COUNT(texts); i++)
        if (!*texts[i])
            *texts[i] = "unknown";
    const struct {
        size_t *field, fallback;
    } defaults[] = {
        {&info->compute_units, 1},
        {&info->lanes, 1},
        {&info->pointer_align, 1},
        {&info->max_arg_bytes, 1024},
        {&info->memory_bytes, info->max_alloc_bytes},
        {&info->max_group_size[0], info->max_group_items},
        {&info->max_group_size[1], info->max_group_items},
        {&info->max_group_size[2], info->max_group_items},
        {&info->max_groups[0], UINT32_MAX},
        {&info->max_groups[1], UINT32_MAX},
        {&info->max_groups[2], UINT32_MAX},
        {&info->max_items[0], INT64_MAX},
        {&info->max_items[1], INT64_MAX},
        {&info->max_items[2], INT64_MAX},
    };
    for (size_t i = 0; i < FERRY_COUNT(defaults); i++)
        if (*defaults[i].field == 0)
            *defaults[i].field = defaults[i].fallback;
    if (info->formats & 1U << FERRY_FORMAT_PORTABLE)
        info->formats |= 1U << FERRY_FORMAT_BUNDLE;
    if (!table->image_create || !table->image_destroy || !table->image_copy)
        info->has_images = false;
}

static ferry_status describe(ferry_backend *backend, size_t index, ferry_slot *slot)
{
    snprintf(slot->selector, sizeof slot->selector, "%s:%zu", backend->name, index);
    slot->index = index;
    slot->info.struct_bytes = sizeof slot->info;
    slot->traits.struct_bytes = sizeof slot->traits;
    FERRY_TRY(backend->table.device_describe(index, &slot->info, &slot->traits));
    slot->info.lanes = slot->traits.lanes_exchange ? slot->info.lanes : 1;
    slot->info.backend = backend->name;
    slot->info.selector = slot->selector;
    slot->memory_limit = slot->info.memory_bytes ? slot->info.memory_bytes : SIZE_MAX;
    complete_info(&slot->info, &backend->table);
    ferry_log(FERRY_LOG_INFO, "found %s, %s", slot->selector, slot->info.name);
    return FERRY_OK;
}

static ferry_status start(ferry_backend *backend)
{
    if (!backend->info.enabled)
        return ferry_fail(FERRY_ERR_UNAVAILABLE, "it is disabled in %s. Set 'enabled = yes' there.",
                          backend->info.config);
    if (!backend->info.loaded) {
        FERRY_TRY(ferry_plugin_load(backend));
        backend->info.loaded = true;
    }
    size_t count = 0;
    FERRY_TRY(backend->table.device_count(&count));
    if (count == 0)
        return ferry_fail(FERRY_ERR_UNAVAILABLE, "its driver has no device.%s%s",
                          backend->advice ? " " : "", backend->advice ? backend->advice : "");
    ferry_slot *slots = calloc(count, sizeof *slots);
    ferry_status status = slots ? FERRY_OK : ferry_fail_no_memory();
    for (size_t i = 0; i < count && status == FERRY_OK; i++)
        status = describe(backend, i, &slots[i]);
    if (status != FERRY_OK) {
        free(slots);
        return status;
    }
    backend->slots = slots;
    backend->info.device_count = count;
    return FERRY_OK;
}

/* A reason that is the same is not rewritten, since another thread may be reading it. */
static void start_and_keep_reason(ferry_backend *backend)
{
    backend->status = start(backend);
    const char *reason = backend->status == FERRY_OK ? "" : ferry_last_error();
    if (strncmp(backend->reason, reason, sizeof backend->reason - 1) != 0)
        snprintf(backend->reason, sizeof backend->reason, "%s", reason);
    if (*reason)
        ferry_log(FERRY_LOG_INFO, "%s is not available: %s", backend->name, reason);
}

static ferry_backend *add(const ferry_config *config, const ferry_config_entry *entry,
                          const char *library)
{
    size_t library_bytes = strlen(library) + 1, config_bytes = strlen(config->path) + 1;
    ferry_backend *backend = calloc(1, sizeof *backend + library_bytes + config_bytes);
    if (!backend)
        return NULL;
    char *paths = (char *)(backend + 1);
    backend->info = (ferry_backend_info){
        .struct_bytes = sizeof backend->info,
        .name = memcpy(backend->name, entry->name, sizeof backend->name),
        .library = memcpy(paths, library, library_bytes),
        .config = memcpy(paths + library_bytes, config->path, config_bytes),
        .reason = backend->reason,
        .enabled = entry->enabled,
    };
    backend->status = FERRY_ERR_UNAVAILABLE;
    backend->next = backends;
    backends = backend;
    return backend;
}

static ferry_backend *find(const ferry_config *config, const ferry_config_entry *entry,
                           const char *library)
{
    ferry_backend *backend = backends;
    while (backend &&
           (strcmp(backend->name, entry->name) != 0 || backend->info.enabled != entry->enabled ||
            strcmp(backend->info.library, library) != 0 ||
            strcmp(backend->info.config, config->path) != 0))
        backend = backend->next;
    return backend;
}

ferry_status ferry_backend_get(const ferry_config *config, const ferry_config_entry *entry,
                               ferry_backend **out)
{
    char *library = ferry_config_library_path(config, entry);
    ferry_backend *backend = library ? find(config, entry, library) : NULL;
    if (library && !backend)
        backend = add(config, entry, library);
    free(library);
    if (!backend)
        return ferry_fail_no_memory();
    *out = backend;
    if (backend->status == FERRY_OK)
        return FERRY_OK;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    start_and_keep_reason(backend);
    bool lacks_memory = backend->status == FERRY_ERR_NO_MEMORY;
    return ferry_attempt_end(&attempt, lacks_memory ? FERRY_ERR_NO_MEMORY : FERRY_OK);
}

ferry_status ferry_backend_count(size_t *out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_TRY(ferry_process_check());
    ferry_config config;
    ferry_status status = ferry_config_load(&config);
    if (status == FERRY_OK)
        *out = config.count;
    ferry_config_release(&config);
    return status;
}

ferry_status ferry_backend_query(size_t index, const ferry_backend_info **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_TRY(ferry_process_check());
    ferry_config config;
    ferry_backend *backend = NULL;
    ferry_status status = ferry_config_load(&config);
    if (status == FERRY_OK && index >= config.count)
        status = ferry_fail(FERRY_ERR_INVALID, "there is no backend %zu: %s lists %zu.", index,
                            config.path, config.count);
    if (status == FERRY_OK) {
        ferry_backends_lock();
        status = ferry_backend_get(&config, &config.entries[index], &backend);
        ferry_backends_unlock();
    }
    if (status == FERRY_OK)
        *out = &backend->info;
    ferry_config_release(&config);
    return status;
}
