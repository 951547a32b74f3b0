#include "sequence.h"

#include <stdlib.h>

#include "base/error.h"
#include "base/log.h"
#include "base/print.h"
#include "base/process.h"

ferry_status ferry_sequence_begin(ferry_device *device, ferry_queue **recorder)
{
    FERRY_REQUIRE_OUT(recorder);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_TRY(ferry_device_check(device));
    ferry_sequence *sequence = calloc(1, sizeof *sequence);
    ferry_queue *queue = sequence ? ferry_queue_new(device) : NULL;
    if (!queue) {
        free(sequence);
        return ferry_fail_no_memory();
    }
    sequence->device = device;
    sequence->end = &sequence->steps;
    pthread_mutex_init(&sequence->lock, NULL);
    queue->recording = sequence;
    queue->submit = ferry_sequence_record;
    queue->abandon_recording = ferry_sequence_destroy;
    return ferry_queue_hand_out(queue, recorder);
}

static ferry_status capture_steps(ferry_sequence *sequence, ferry_plugin_queue *queue)
{
    ferry_device *device = sequence->device;
    FERRY_TRY(device->plugin->graph_begin(queue));
    for (const ferry_step *step = sequence->steps; step; step = step->next)
        FERRY_TRY(ferry_command_dispatch(device->plugin, queue, &step->command));
    return device->plugin->graph_end(queue, &sequence->graph);
}

/* On a queue of its own, so that no other work is held up or drawn in. A driver that will not make
 * a graph of these commands can still run them one by one. */
static ferry_status make_graph(ferry_sequence *sequence)
{
    ferry_device *device = sequence->device;
    ferry_plugin_queue *queue;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = device->plugin->queue_create(device->handle, &queue);
    if (status == FERRY_OK) {
        status = capture_steps(sequence, queue);
        device->plugin->queue_destroy(queue);
    }
    if (status != FERRY_OK && status != FERRY_ERR_DEVICE_LOST) {
        ferry_log(FERRY_LOG_WARNING, "a sequence on %s has no graph, and will be slower: %s",
                  device->info->selector, ferry_last_error());
        status = FERRY_OK;
    }
    return ferry_attempt_end(&attempt, ferry_device_note(device, status));
}

static ferry_status prepare(ferry_sequence *sequence)
{
    FERRY_TRY(ferry_device_check(sequence->device));
    if (sequence->lost_a_step)
        return ferry_fail(FERRY_ERR_NO_MEMORY,
                          "the host ran out of memory during the recording, which is incomplete.");
    ferry_sequence_merge_uses(sequence);
    FERRY_TRY(ferry_sequence_pin(sequence));
    /* The checked mode waits for each launch, which a graph would hide from it. */
    bool wants_graph = sequence->device->plugin->graph_begin && !sequence->device->checker;
    ferry_status status = sequence->steps && wants_graph ? make_graph(sequence) : FERRY_OK;
    ferry_sequence_unpin(sequence);
    return status;
}

ferry_status ferry_sequence_end(ferry_queue *recorder, ferry_sequence **out)
{
    if (out)
        *out = NULL;
    const void *handle = recorder;
    FERRY_RESOLVE(QUEUE, recorder);
    FERRY_TRY(ferry_process_check());
    ferry_sequence *sequence = recorder->recording;
    if (!sequence)
        return ferry_fail(FERRY_ERR_INVALID, "ferry_sequence_end: the queue does not record. Pass "
                                             "the one from ferry_sequence_begin.");
    ferry_handle_revoke(FERRY_HANDLE_QUEUE, handle);
    ferry_queue_delete(recorder);
    ferry_status status =
        out ? prepare(sequence) : ferry_fail(FERRY_ERR_INVALID, "ferry_sequence_end: out is NULL.");
    if (status == FERRY_OK && !(*out = ferry_handle_issue(FERRY_HANDLE_SEQUENCE, sequence)))
        status = FERRY_ERR_NO_MEMORY;
    if (status != FERRY_OK) {
        ferry_sequence_destroy(sequence);
        return status;
    }
    ferry_log(FERRY_LOG_DEBUG, "recorded %zu commands for %s, to run %s", sequence->step_count,
              sequence->device->info->selector, sequence->graph ? "as a graph" : "one by one");
    return FERRY_OK;
}

/* Short of an event, only waiting keeps the next run apart from this one. */
static ferry_status mark_end_of_run(ferry_queue *queue, ferry_sequence *sequence)
{
    const ferry_plugin *plugin = queue->device->plugin;
    if (sequence->last_run)
        plugin->event_destroy(sequence->last_run);
    sequence->last_queue = queue;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = ferry_queue_mark(queue, false, &sequence->last_run);
    if (status != FERRY_OK)
        status = ferry_queue_finish(queue);
    return ferry_attempt_end(&attempt, status);
}

static ferry_status submit_steps(ferry_queue *queue, ferry_sequence *sequence)
{
    if (sequence->last_run && sequence->last_queue != queue)
        FERRY_TRY(ferry_queue_await(queue, sequence->last_run));
    ferry_status status = FERRY_OK;
    for (const ferry_step *step = sequence->steps; step && status == FERRY_OK; step = step->next)
        status = ferry_queue_submit(queue, &step->command);
    FERRY_TRY(ferry_device_check(queue->device));
    FERRY_TRY(mark_end_of_run(queue, sequence));
    return status;
}

static ferry_status submit(ferry_queue *queue, ferry_sequence *sequence)
{
    FERRY_TRY(ferry_sequence_pin(sequence));
    ferry_command whole = {.kind = FERRY_COMMAND_GRAPH,
                           .graph = {sequence->graph, sequence->step_count}};
    ferry_status status =
        sequence->graph ? ferry_queue_submit(queue, &whole) : submit_steps(queue, sequence);
    ferry_sequence_unpin(sequence);
    return status;
}

ferry_status ferry_sequence_run(ferry_queue *queue, ferry_sequence *sequence)
{
    FERRY_RESOLVE(QUEUE, queue);
    FERRY_RESOLVE(SEQUENCE, sequence);
    FERRY_TRY(ferry_queue_check_runs(queue, "a run of another sequence"));
    if (sequence->device != queue->device)
        return ferry_fail(FERRY_ERR_INVALID,
                          "the sequence was recorded for %s, and the queue is of another device, "
                          "%s.",
                          sequence->device->info->selector, queue->device->info->selector);
    ferry_print_flush();
    pthread_mutex_lock(&sequence->lock);
    ferry_status status = submit(queue, sequence);
    pthread_mutex_unlock(&sequence->lock);
    return status;
}

static void close_retired(ferry_retiree *retiree)
{
    ferry_sequence *sequence = FERRY_CONTAINER(ferry_sequence, retiree, retiree);
    const ferry_plugin *plugin = sequence->device->plugin;
    if (sequence->graph)
        plugin->graph_destroy(sequence->graph);
    if (sequence->last_run)
        plugin->event_destroy(sequence->last_run);
    ferry_sequence_release_steps(sequence);
    ferry_sequence_release_uses(sequence);
    pthread_mutex_destroy(&sequence->lock);
    free(sequence);
}

void ferry_sequence_destroy(ferry_sequence *sequence)
{
    sequence = ferry_handle_revoke(FERRY_HANDLE_SEQUENCE, sequence);
    if (!sequence || ferry_device_skips_clean_up(sequence->device))
        return;
    ferry_device *device = sequence->device;
    sequence->retiree.release = close_retired;
    sequence->retiree.bytes = sequence->step_count * sizeof(ferry_step);
    ferry_retire(device, &sequence->retiree);
    ferry_device_release(device);
}
