#include "checker.h"

#include <stdlib.h>
#include <strings.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "program/program.h"

static bool setting_is_among(const char *const *words)
{
    const char *setting = secure_getenv("FERRY_CHECK");
    while (*words && strcasecmp(setting ? setting : "", *words) != 0)
        words++;
    return *words != NULL;
}

static const ferry_hooks hooks = {ferry_checker_alloc,        ferry_checker_block_born,
                                  ferry_checker_block_died,   ferry_checker_hold_back,
                                  ferry_checker_release_held, ferry_checker_upload,
                                  ferry_checker_instrument};

ferry_status ferry_checker_open(ferry_device *device)
{
    if (setting_is_among((const char *const[]){"", "0", "off", "no", "false", NULL}))
        return FERRY_OK;
    if (!setting_is_among((const char *const[]){"1", "on", "yes", "true", NULL}))
        return ferry_fail(FERRY_ERR_INVALID,
                          "FERRY_CHECK is neither 1 nor 0. Write one of them, or unset it.");
    ferry_checker *checker = calloc(1, sizeof *checker);
    if (!checker)
        return ferry_fail_no_memory();
    ferry_status status = device->plugin->queue_create(device->handle, &checker->queue);
    if (status != FERRY_OK) {
        free(checker);
        return ferry_device_note(device, status);
    }
    checker->device = device;
    TAILQ_INIT(&checker->blocks);
    TAILQ_INIT(&checker->held);
    pthread_mutex_init(&checker->lock, NULL);
    ferry_checker_watch(checker);
    device->checker = checker;
    device->hooks = &hooks;
    device->submit = ferry_checker_submit;
    ferry_log_default_level = FERRY_LOG_WARNING;
    return FERRY_OK;
}

void ferry_checker_close(ferry_device *device)
{
    ferry_checker *checker = device->checker;
    if (!checker)
        return;
    ferry_checker_forget(checker);
    if (checker->probe)
        ferry_program_close(checker->probe->program);
    if (checker->report.bytes)
        device->plugin->memory_free(device->handle, &checker->report);
    device->plugin->queue_destroy(checker->queue);
    pthread_mutex_destroy(&checker->lock);
    free(checker);
}

static ferry_plugin_span span_of(const ferry_plugin_memory *memory, size_t offset)
{
    return (ferry_plugin_span){memory, offset,
                               memory->address ? (char *)memory->address + offset : NULL};
}

ferry_status ferry_checker_copy(ferry_checker *checker, const ferry_plugin_memory *memory,
                                size_t offset, void *host, size_t bytes, bool to_device)
{
    ferry_plugin_span there = span_of(memory, offset), here = {.address = host};
    if (bytes == 0)
        return FERRY_OK;
    return checker->device->plugin->copy(checker->queue, to_device ? &there : &here,
                                         to_device ? &here : &there, bytes);
}

/* For a plugin without a fill: the core's own would be a launch, and so be checked in turn. */
static ferry_status fill_by_copies(ferry_checker *checker, const ferry_plugin_memory *memory,
                                   size_t offset, uint32_t word, size_t count)
{
    uint32_t words[4096];
    for (size_t i = 0; i < FERRY_COUNT(words); i++)
        words[i] = word;
    ferry_status status = FERRY_OK;
    for (size_t done = 0; done < count && status == FERRY_OK; done += FERRY_COUNT(words))
        status =
            ferry_checker_copy(checker, memory, offset + done * sizeof word, words,
                               ferry_min(count - done, FERRY_COUNT(words)) * sizeof word, true);
    return ferry_checker_finish(checker, status);
}

ferry_status ferry_checker_fill(ferry_checker *checker, const ferry_plugin_memory *memory,
                                size_t offset, uint32_t word, size_t count)
{
    const ferry_plugin *plugin = checker->device->plugin;
    ferry_plugin_span there = span_of(memory, offset);
    if (!plugin->fill || count == 0)
        return fill_by_copies(checker, memory, offset, word, count);
    return plugin->fill(checker->queue, &there, &word, sizeof word, count);
}

ferry_status ferry_checker_finish(ferry_checker *checker, ferry_status so_far)
{
    ferry_device *device = checker->device;
    if (so_far == FERRY_ERR_DEVICE_LOST)
        return ferry_device_note(device, so_far);
    ferry_status status = ferry_device_note(device, device->plugin->queue_finish(checker->queue));
    if (status != FERRY_OK)
        ferry_device_drain(device, checker->queue);
    return status == FERRY_OK ? so_far : status;
}
