#include "trace.h"

#include <stdlib.h>
#include <time.h>

#include "base/error.h"
#include "base/log.h"
#include "file.h"
#include "program/program.h"

enum {
    MOST_PENDING = 1024,
    /* CUDA gives the time between events as a float, so times are measured from a recent one. */
    ANCHOR_SPAN_NS = 100000000,
};

typedef struct span {
    ferry_plugin_event *start, *end;
    json_t *record; /* all but its times */
} span;

typedef struct ferry_trace {
    int number; /* its "process" in the file */
    atomic_int tracks;
    ferry_submit *inner;  /* the checked mode's, or NULL */
    pthread_mutex_t lock; /* taken after a queue's */
    ferry_plugin_event *anchor;
    int64_t anchor_ns;
    size_t count;
    span pending[MOST_PENDING];
} ferry_trace;

static void name_track(const char *kind, int process, int thread, json_t *name)
{
    ferry_trace_file_add(json_pack("{ss ss si si s{so}}", "ph", "M", "name", kind, "pid", process,
                                   "tid", thread, "args", "name", name));
}

static void drop_span(const ferry_device *device, span dropped)
{
    if (dropped.start)
        device->plugin->event_destroy(dropped.start);
    if (dropped.end)
        device->plugin->event_destroy(dropped.end);
    json_decref(dropped.record);
}

static ferry_status write_span(ferry_device *device, span *done)
{
    ferry_trace *trace = device->trace;
    int64_t start = 0, end = 0;
    FERRY_TRY(device->plugin->event_elapsed(trace->anchor, done->start, &start));
    FERRY_TRY(device->plugin->event_elapsed(trace->anchor, done->end, &end));
    json_object_set_new(done->record, "ts", json_real((double)(trace->anchor_ns + start) / 1000));
    json_object_set_new(done->record, "dur", json_real((double)(end - start) / 1000));
    ferry_trace_file_add(json_incref(done->record));
    if (end > ANCHOR_SPAN_NS) {
        device->plugin->event_destroy(trace->anchor);
        trace->anchor = done->end;
        trace->anchor_ns += end;
        done->end = NULL;
    }
    return FERRY_OK;
}

static void report_gap(ferry_device *device, ferry_status status)
{
    if (ferry_device_note(device, status) != FERRY_OK)
        ferry_log(FERRY_LOG_WARNING, "a command is missing from the trace: %s", ferry_last_error());
}

/* False when it is still to come. */
static bool finish_span(ferry_device *device, span pending, bool may_block)
{
    bool is_done = true;
    ferry_status status = ferry_device_check(device);
    if (status == FERRY_OK)
        status = device->plugin->event_wait(pending.end, may_block ? NULL : &is_done);
    if (status == FERRY_OK && !is_done)
        return false;
    report_gap(device, status == FERRY_OK ? write_span(device, &pending) : status);
    drop_span(device, pending);
    return true;
}

/* Waits for the oldest `awaited`, and polls the rest. Needs the trace's lock. */
static void collect(ferry_device *device, size_t awaited)
{
    ferry_trace *trace = device->trace;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    size_t kept = 0;
    for (size_t i = 0; i < trace->count; i++)
        if (!finish_span(device, trace->pending[i], i < awaited))
            trace->pending[kept++] = trace->pending[i];
    trace->count = kept;
    ferry_attempt_end(&attempt, FERRY_OK);
}

/* After each wait, so that the file holds all that the application has waited for. */
static void write_finished(ferry_device *device)
{
    pthread_mutex_lock(&device->trace->lock);
    collect(device, 0);
    pthread_mutex_unlock(&device->trace->lock);
}

void ferry_trace_close(ferry_device *device)
{
    ferry_trace *trace = device->trace;
    if (!trace)
        return;
    collect(device, trace->count);
    drop_span(device, (span){.start = trace->anchor});
    pthread_mutex_destroy(&trace->lock);
    free(trace);
    device->after_wait = NULL;
}

static json_t *record_of(const char *category, const char *name, json_t *details)
{
    return json_pack("{ss ss ss so}", "ph", "X", "cat", category, "name", name, "args", details);
}

static json_t *triple(const size_t *sizes)
{
    return json_pack("[III]", (json_int_t)sizes[0], (json_int_t)sizes[1], (json_int_t)sizes[2]);
}

static const char *place_of(const ferry_plugin_span *side)
{
    static const char *const kinds[] = {"device", "host", "shared"};
    return side->memory ? kinds[side->memory->kind] : "ordinary";
}

static json_t *describe(const ferry_command *command)
{
    switch (command->kind) {
    case FERRY_COMMAND_COPY:
        return record_of("copy", "copy",
                         json_pack("{sI ss ss}", "bytes", (json_int_t)command->copy.bytes, "from",
                                   place_of(&command->copy.src), "to",
                                   place_of(&command->copy.dst)));
    case FERRY_COMMAND_FILL:
        return record_of(
            "fill", "fill",
            json_pack("{sI}", "bytes",
                      (json_int_t)command->fill.count * (json_int_t)command->fill.pattern_bytes));
    case FERRY_COMMAND_IMAGE_COPY:
        return record_of("copy", command->image_copy.to_image ? "image write" : "image read",
                         json_object());
    case FERRY_COMMAND_GRAPH:
        return record_of("sequence", "sequence",
                         json_pack("{sI}", "commands", (json_int_t)command->graph.commands));
    case FERRY_COMMAND_LAUNCH: break;
    }
    const ferry_kernel *kernel = command->launch.kernel;
    const ferry_plugin_launch *request = &command->launch.request;
    return record_of("kernel", kernel->name,
                     json_pack("{so? so so sI}", "program", json_string(kernel->program->name),
                               "groups", triple(request->groups), "group", triple(request->group),
                               "local_bytes", (json_int_t)request->local_bytes));
}

static void mark(ferry_queue *queue, ferry_plugin_event **out)
{
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = queue->device->plugin->event_record(queue->handle, true, out);
    if (status != FERRY_OK)
        *out = NULL;
    report_gap(queue->device, status);
    ferry_attempt_end(&attempt, FERRY_OK);
}

static void keep_span(ferry_queue *queue, span kept)
{
    ferry_trace *trace = queue->device->trace;
    if (!queue->track) {
        queue->track = ++trace->tracks;
        name_track("thread_name", trace->number, queue->track,
                   queue == queue->device->own_queue ? json_string("the device's queue")
                                                     : json_string("queue"));
    }
    json_object_set_new(kept.record, "pid", json_integer(trace->number));
    json_object_set_new(kept.record, "tid", json_integer(queue->track));
    pthread_mutex_lock(&trace->lock);
    if (trace->count == MOST_PENDING)
        collect(queue->device, MOST_PENDING / 4);
    trace->pending[trace->count++] = kept;
    pthread_mutex_unlock(&trace->lock);
}

static ferry_status submit_traced(ferry_queue *queue, const ferry_command *command)
{
    ferry_device *device = queue->device;
    span made = {.record = describe(command)};
    mark(queue, &made.start);
    ferry_status status = ferry_device_check(device);
    ferry_submit *inner = device->trace->inner;
    if (status == FERRY_OK)
        status = inner ? inner(queue, command)
                       : ferry_command_dispatch(device->plugin, queue->handle, command);
    if (status == FERRY_OK && made.start)
        mark(queue, &made.end);
    if (made.end)
        keep_span(queue, made);
    else
        drop_span(device, made);
    return status;
}

/* Ties the device's clock to the host's, so that several devices line up. */
static ferry_status set_first_anchor(ferry_device *device, ferry_trace *trace)
{
    FERRY_TRY(ferry_queue_mark(device->own_queue, true, &trace->anchor));
    FERRY_TRY(ferry_device_note(device, device->plugin->event_wait(trace->anchor, NULL)));
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    trace->anchor_ns = (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
    return FERRY_OK;
}

ferry_status ferry_trace_open(ferry_device *device)
{
    static atomic_int devices;
    const char *path;
    FERRY_TRY(ferry_text_path_variable("FERRY_TRACE", &path));
    if (!path)
        return FERRY_OK;
    FERRY_TRY(ferry_trace_file_open(path));
    ferry_trace *trace = device->trace = calloc(1, sizeof *trace);
    if (!trace)
        return ferry_fail_no_memory();
    pthread_mutex_init(&trace->lock, NULL);
    trace->number = ++devices;
    trace->inner = device->submit;
    device->submit = device->own_queue->submit = submit_traced;
    device->after_wait = write_finished;
    FERRY_TRY(set_first_anchor(device, trace));
    ferry_log(FERRY_LOG_INFO, "tracing %s to %s", device->info->selector, path);
    name_track("process_name", trace->number, 0,
               json_sprintf("%s %s", device->info->selector, device->info->name));
    return FERRY_OK;
}
