#include <stdlib.h>

#include "base/error.h"
#include "queue.h"

struct ferry_event {
    ferry_device *device;
    ferry_plugin_event *handle;
};

ferry_status ferry_event_record(ferry_queue *queue, ferry_event **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(QUEUE, queue);
    ferry_device *device = queue->device;
    FERRY_TRY(ferry_queue_check_runs(queue, "an event"));
    ferry_event *event = malloc(sizeof *event);
    if (!event)
        return ferry_fail_no_memory();
    ferry_status status = ferry_queue_mark(queue, true, &event->handle);
    if (status != FERRY_OK) {
        free(event);
        return status;
    }
    event->device = ferry_device_retain(device);
    *out = ferry_handle_issue(FERRY_HANDLE_EVENT, event);
    if (!*out)
        ferry_event_destroy(event);
    return *out ? FERRY_OK : FERRY_ERR_NO_MEMORY;
}

static ferry_status wait_or_query(ferry_event *event, bool *done)
{
    ferry_device *device = event->device;
    if (ferry_device_finished_at_exit(device)) {
        if (done)
            *done = true;
        return FERRY_OK;
    }
    FERRY_TRY(ferry_device_check(device));
    FERRY_TRY(ferry_device_note(device, device->plugin->event_wait(event->handle, done)));
    if (!done || *done)
        ferry_device_waited(device);
    return FERRY_OK;
}

ferry_status ferry_event_wait(ferry_event *event)
{
    FERRY_RESOLVE(EVENT, event);
    return wait_or_query(event, NULL);
}

ferry_status ferry_event_query(ferry_event *event, bool *done)
{
    FERRY_REQUIRE_OUT(done);
    FERRY_RESOLVE(EVENT, event);
    return wait_or_query(event, done);
}

ferry_status ferry_queue_wait(ferry_queue *queue, ferry_event *event)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_RESOLVE(EVENT, event);
    FERRY_TRY(ferry_queue_check_runs(queue, "a wait for an event"));
    return event->device == queue->device ? ferry_queue_await(queue, event->handle)
                                          : ferry_event_wait(event);
}

ferry_status ferry_event_elapsed_ns(ferry_event *from, ferry_event *to, uint64_t *out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(EVENT, from);
    FERRY_RESOLVE(EVENT, to);
    ferry_device *device = from->device;
    if (to->device != device)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "the events are of %s and %s, whose clocks differ. Time each device by its own events.",
            device->info->selector, to->device->info->selector);
    FERRY_TRY(ferry_event_wait(from));
    FERRY_TRY(ferry_event_wait(to));
    FERRY_TRY(ferry_device_check(device));
    int64_t ns = 0;
    FERRY_TRY(
        ferry_device_note(device, device->plugin->event_elapsed(from->handle, to->handle, &ns)));
    *out = ns > 0 ? (uint64_t)ns : 0;
    return FERRY_OK;
}

void ferry_event_destroy(ferry_event *event)
{
    event = ferry_handle_revoke(FERRY_HANDLE_EVENT, event);
    if (!event || ferry_device_skips_clean_up(event->device))
        return;
    event->device->plugin->event_destroy(event->handle);
    ferry_device_release(event->device);
    free(event);
}
