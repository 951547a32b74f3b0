/* From a selector to a device, or to the reason why each preference gave none. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend/selector.h"
#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "base/process.h"
#include "open.h"

typedef struct search {
    ferry_config config;
    ferry_device *device;
    ferry_status status; /* for when nothing is found */
    char reasons[4096];
    size_t length;
} search;

__attribute__((format(printf, 2, 3))) static void explain(search *s, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    int added = vsnprintf(s->reasons + s->length, sizeof s->reasons - s->length, format, args);
    va_end(args);
    s->length = ferry_min(s->length + (added < 0 ? 0 : (size_t)added), sizeof s->reasons - 1);
}

static void explain_unmatched(search *s, const ferry_backend *backend,
                              const ferry_preference *wanted)
{
    if (wanted->wish == FERRY_WISH_INDEX)
        explain(s, "\n  %s: there is no device %zu. It has", backend->name, wanted->index);
    else
        explain(s, "\n  %s: there is no %s device. It has", backend->name,
                wanted->wish == FERRY_WISH_GPU ? "gpu" : "cpu");
    for (size_t i = 0; i < backend->info.device_count; i++)
        explain(s, "%s %s (%s)", i ? "," : "", backend->slots[i].selector,
                backend->slots[i].info.name);
    explain(s, ".");
}

static bool matches(const ferry_slot *slot, ferry_wish wish, size_t index)
{
    return wish == FERRY_WISH_INDEX ? slot->index == index
                                    : slot->info.is_gpu == (wish == FERRY_WISH_GPU);
}

/* Opens the first matching device that opens. Returns whether any matched. */
static bool try_devices(search *s, ferry_backend *backend, ferry_wish wish, size_t index)
{
    bool matched = false;
    for (size_t i = 0; i < backend->info.device_count && !s->device; i++) {
        ferry_slot *slot = &backend->slots[i];
        if (!matches(slot, wish, index))
            continue;
        matched = true;
        ferry_attempt attempt;
        ferry_attempt_begin(&attempt);
        ferry_status status = ferry_device_acquire(backend, slot, &s->device);
        if (status != FERRY_OK) {
            s->status = status;
            explain(s, "\n  %s: %s", slot->selector, ferry_last_error());
        }
        ferry_attempt_end(&attempt, FERRY_OK);
    }
    return matched;
}

/* `*out` is NULL for a backend that has no devices. */
static ferry_status get_usable(search *s, const ferry_config_entry *entry, ferry_backend **out)
{
    FERRY_TRY(ferry_backend_get(&s->config, entry, out));
    if ((*out)->status != FERRY_OK) {
        explain(s, "\n  %s: %s", entry->name, (*out)->reason);
        *out = NULL;
    }
    return FERRY_OK;
}

static const ferry_config_entry *find_entry(search *s, const char *name)
{
    const ferry_config_entry *entry = NULL;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    if (ferry_config_find(&s->config, name, &entry) != FERRY_OK)
        explain(s, "\n  %s", ferry_last_error());
    ferry_attempt_end(&attempt, FERRY_OK);
    return entry;
}

static ferry_status try_preference(search *s, const ferry_preference *wanted)
{
    const ferry_config_entry *entry = find_entry(s, wanted->backend);
    ferry_backend *backend = NULL;
    if (entry)
        FERRY_TRY(get_usable(s, entry, &backend));
    if (!backend)
        return FERRY_OK;
    if (wanted->wish == FERRY_WISH_ANY) {
        try_devices(s, backend, FERRY_WISH_GPU, 0);
        try_devices(s, backend, FERRY_WISH_CPU, 0);
    } else if (!try_devices(s, backend, wanted->wish, wanted->index)) {
        explain_unmatched(s, backend, wanted);
    }
    return FERRY_OK;
}

static ferry_status try_all_backends(search *s)
{
    ferry_backend *backends[FERRY_MAX_BACKENDS] = {0};
    for (size_t i = 0; i < s->config.count && !s->device; i++) {
        FERRY_TRY(get_usable(s, &s->config.entries[i], &backends[i]));
        if (backends[i])
            try_devices(s, backends[i], FERRY_WISH_GPU, 0);
    }
    for (size_t i = 0; i < s->config.count; i++)
        if (backends[i])
            try_devices(s, backends[i], FERRY_WISH_CPU, 0);
    if (s->config.count == 0)
        explain(s, " %s lists no backend.", s->config.path);
    return FERRY_OK;
}

static ferry_status find_device(search *s, const ferry_selector *selector)
{
    FERRY_TRY(ferry_config_load(&s->config));
    ferry_backends_lock();
    ferry_status status = selector->count == 0 ? try_all_backends(s) : FERRY_OK;
    for (size_t i = 0; i < selector->count && status == FERRY_OK && !s->device; i++)
        status = try_preference(s, &selector->preferences[i]);
    ferry_backends_unlock();
    return status;
}

ferry_status ferry_device_open(const char *selector, ferry_device **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_TRY(ferry_process_check());
    const char *origin = selector ? "the selector" : "FERRY_BACKEND";
    const char *text = selector ? selector : secure_getenv("FERRY_BACKEND");
    ferry_selector parsed;
    FERRY_TRY(ferry_selector_parse(origin, text ? text : "", &parsed));

    search s = {.status = FERRY_ERR_UNAVAILABLE};
    ferry_status status = find_device(&s, &parsed);
    ferry_config_release(&s.config);
    FERRY_TRY(status);
    if (!s.device && parsed.count == 0)
        return ferry_fail(s.status, "no backend has a device:%s", s.reasons);
    if (!s.device)
        return ferry_fail(s.status, "no device for %s '%s':%s", origin, text, s.reasons);

    const ferry_device_info *info = s.device->info;
    if (parsed.count > 0)
        ferry_log(FERRY_LOG_INFO, "chose %s, %s: the first match for %s '%s'", info->selector,
                  info->name, origin, text);
    else
        ferry_log(FERRY_LOG_INFO, "chose %s, %s: %s", info->selector, info->name,
                  info->is_gpu ? "the first GPU" : "the first device, as there is no GPU");
    *out = s.device->public_handle;
    return FERRY_OK;
}
