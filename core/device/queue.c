#include "queue.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/print.h"
#include "base/process.h"

ferry_queue *ferry_queue_new(ferry_device *device)
{
    ferry_queue *queue = calloc(1, sizeof *queue);
    if (!queue)
        return NULL;
    queue->device = device;
    pthread_mutex_init(&queue->lock, NULL);
    pthread_mutex_init(&queue->scratch_lock, NULL);
    queue->submit = device->submit;
    return queue;
}

void ferry_queue_delete(ferry_queue *queue)
{
    if (queue->scratch)
        queue->free_scratch(queue->scratch);
    pthread_mutex_destroy(&queue->scratch_lock);
    pthread_mutex_destroy(&queue->lock);
    free(queue);
}

void ferry_queue_note_foreign_work(ferry_queue *queue)
{
    pthread_mutex_lock(&queue->lock);
    queue->has_foreign_work = true;
    if (!queue->is_busy)
        ferry_retirement_note_work(queue);
    pthread_mutex_unlock(&queue->lock);
}

ferry_status ferry_queue_open(ferry_device *device, void *const *native, ferry_queue **out)
{
    ferry_queue *queue = ferry_queue_new(device);
    if (!queue)
        return ferry_fail_no_memory();
    ferry_status status = native
                              ? device->plugin->queue_wrap(device->handle, *native, &queue->handle)
                              : device->plugin->queue_create(device->handle, &queue->handle);
    if (status != FERRY_OK) {
        ferry_queue_delete(queue);
        return ferry_device_note(device, status);
    }
    ferry_retirement_add_queue(queue);
    if (native)
        ferry_queue_note_foreign_work(queue);
    *out = queue;
    return FERRY_OK;
}

void ferry_queue_close(ferry_queue *queue)
{
    ferry_device *device = queue->device;
    ferry_device_drain(device, queue->handle);
    ferry_device_waited(device);
    ferry_retirement_remove_queue(queue);
    /* Until it left the list, another thread's free could put a fence on it. */
    ferry_device_drain(device, queue->handle);
    device->plugin->queue_destroy(queue->handle);
    ferry_queue_delete(queue);
}

ferry_status ferry_queue_hand_out(ferry_queue *queue, ferry_queue **out)
{
    ferry_device_retain(queue->device);
    *out = ferry_handle_issue(FERRY_HANDLE_QUEUE, queue);
    if (!*out)
        ferry_queue_destroy(queue);
    return *out ? FERRY_OK : FERRY_ERR_NO_MEMORY;
}

ferry_status ferry_queue_create(ferry_device *device, ferry_queue **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(ferry_device_check(device));
    ferry_queue *queue = NULL;
    ferry_status status = ferry_queue_open(device, NULL, &queue);
    return queue ? ferry_queue_hand_out(queue, out) : status;
}

void ferry_queue_destroy(ferry_queue *queue)
{
    const ferry_queue *found = ferry_handle_object(FERRY_HANDLE_QUEUE, queue);
    if (!found || found == found->device->own_queue)
        return;
    queue = ferry_handle_revoke(FERRY_HANDLE_QUEUE, queue);
    if (!queue || ferry_device_skips_clean_up(queue->device))
        return;
    if (queue->recording) {
        ferry_sequence *dropped = queue->recording;
        void (*abandon)(ferry_sequence *) = queue->abandon_recording;
        ferry_queue_delete(queue);
        abandon(dropped);
        return;
    }
    ferry_device *device = queue->device;
    ferry_queue_close(queue);
    ferry_device_release(device);
}

static void count_work(ferry_queue *queue)
{
    uint64_t before = atomic_load_explicit(&queue->submitted, memory_order_relaxed);
    atomic_store_explicit(&queue->submitted, before + 1, memory_order_release);
}

void ferry_queue_cover(ferry_queue *queue, uint64_t commands)
{
    uint64_t covered = atomic_load(&queue->covered);
    while (covered < commands && !atomic_compare_exchange_weak(&queue->covered, &covered, commands))
        ;
}

ferry_status ferry_command_dispatch(const ferry_plugin *plugin, ferry_plugin_queue *queue,
                                    const ferry_command *command)
{
    switch (command->kind) {
    case FERRY_COMMAND_COPY:
        return plugin->copy(queue, &command->copy.dst, &command->copy.src, command->copy.bytes);
    case FERRY_COMMAND_FILL:
        return plugin->fill(queue, &command->fill.dst, command->fill.pattern,
                            command->fill.pattern_bytes, command->fill.count);
    case FERRY_COMMAND_IMAGE_COPY:
        return plugin->image_copy(queue, command->image_copy.image, command->image_copy.pixels,
                                  command->image_copy.region, command->image_copy.to_image);
    case FERRY_COMMAND_GRAPH: return plugin->graph_launch(queue, command->graph.handle);
    case FERRY_COMMAND_LAUNCH: break;
    }
    return plugin->launch(queue, &command->launch.request);
}

ferry_status ferry_queue_submit(ferry_queue *queue, const ferry_command *command)
{
    pthread_mutex_lock(&queue->lock);
    ferry_status status =
        queue->submit ? queue->submit(queue, command)
                      : ferry_command_dispatch(queue->device->plugin, queue->handle, command);
    count_work(queue);
    if (!queue->is_busy && !queue->recording)
        ferry_retirement_note_work(queue);
    pthread_mutex_unlock(&queue->lock);
    return ferry_device_note(queue->device, status);
}

ferry_status ferry_queue_mark(ferry_queue *queue, bool timed, ferry_plugin_event **out)
{
    pthread_mutex_lock(&queue->lock);
    ferry_status status = queue->device->plugin->event_record(queue->handle, timed, out);
    pthread_mutex_unlock(&queue->lock);
    if (status != FERRY_OK)
        *out = NULL;
    return ferry_device_note(queue->device, status);
}

ferry_status ferry_queue_await(ferry_queue *queue, ferry_plugin_event *event)
{
    pthread_mutex_lock(&queue->lock);
    ferry_status status = queue->device->plugin->queue_wait(queue->handle, event);
    pthread_mutex_unlock(&queue->lock);
    return ferry_device_note(queue->device, status);
}

ferry_status ferry_queue_refuse_recording(const char *what)
{
    return ferry_fail(FERRY_ERR_INVALID,
                      "%s cannot be recorded. A sequence holds launches, and copies, fills and "
                      "algorithms within its device's Ferry memory. Do the rest on the queue "
                      "that runs it.",
                      what);
}

ferry_status ferry_queue_check_runs(ferry_queue *queue, const char *what)
{
    FERRY_TRY(ferry_device_check(queue->device));
    return queue->recording ? ferry_queue_refuse_recording(what) : FERRY_OK;
}

ferry_status ferry_queue_finish(ferry_queue *queue)
{
    FERRY_RESOLVE(QUEUE, queue);
    ferry_device *device = queue->device;
    if (ferry_device_finished_at_exit(device))
        return FERRY_OK;
    FERRY_TRY(ferry_queue_check_runs(
        queue, "a call that blocks (a finish, or work with ordinary memory or another device's)"));
    uint64_t commands = atomic_load(&queue->submitted);
    ferry_status status = ferry_device_note(device, device->plugin->queue_finish(queue->handle));
    if (status != FERRY_OK) {
        /* The caller may be about to free ordinary memory that a copy uses. */
        ferry_device_drain(device, queue->handle);
        return status;
    }
    ferry_print_flush();
    ferry_device_waited(device);
    ferry_queue_cover(queue, commands);
    ferry_retirement_poll(device);
    return FERRY_OK;
}
