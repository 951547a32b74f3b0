/* Queues, their commands, and events. */
#include "objects.h"

#include <string.h>

struct ferry_plugin_queue {
    child base;
    size_t index;
};

struct ferry_plugin_event {
    child base;
    size_t queue_index;
    uint64_t command; /* the last before it */
};

static uint64_t last_command;
static uses finished;
static bool is_taken[MAX_QUEUES];

bool is_in_use(const uses *object)
{
    for (size_t i = 0; i < MAX_QUEUES; i++)
        if (object->last[i] > finished.last[i])
            return true;
    return false;
}

void fake_finish_work(void)
{
    LOCKED;
    for (size_t i = 0; i < MAX_QUEUES; i++)
        finished.last[i] = last_command;
}

static void add_command(ferry_plugin_queue *queue)
{
    queue->base.uses.last[queue->index] = ++last_command;
    if (!fake.holds_work)
        finished.last[queue->index] = last_command;
}

static void note_use(const ferry_plugin_queue *queue, child *object)
{
    check_rule(object->device == queue->base.device, "a command uses its own device's objects");
    object->uses.last[queue->index] = last_command;
}

static ferry_status wait_for(ferry_plugin_device *device, size_t queue_index, uint64_t command)
{
    if (device->has_faulted)
        return lose_device(device, "a kernel faulted on purpose.");
    if (finished.last[queue_index] < command) {
        finished.last[queue_index] = command;
        fake.waits++;
    }
    return FERRY_OK;
}

static ferry_status queue_create(ferry_plugin_device *device, ferry_plugin_queue **out)
{
    ENTER(device);
    const bool *vacant = memchr(is_taken, false, MAX_QUEUES);
    if (!vacant)
        return host->fail(FERRY_ERR_LIMIT, "the fake devices have %d queues.", MAX_QUEUES);
    ferry_status status = create_child(FAKE_QUEUE, device, sizeof **out, out);
    if (status == FERRY_OK) {
        (*out)->index = (size_t)(vacant - is_taken);
        is_taken[(*out)->index] = true;
    }
    return status;
}

static void queue_destroy(ferry_plugin_queue *queue)
{
    LOCKED;
    size_t index = queue->index;
    destroy_child(FAKE_QUEUE, &queue->base);
    is_taken[index] = false;
    finished.last[index] = last_command;
}

static ferry_status queue_finish(ferry_plugin_queue *queue)
{
    ENTER(queue->base.device);
    return wait_for(queue->base.device, queue->index, queue->base.uses.last[queue->index]);
}

static ferry_status queue_wait(ferry_plugin_queue *queue, ferry_plugin_event *event)
{
    ENTER(queue->base.device);
    check_rule(event->base.device == queue->base.device, "a queue waits for its device's events");
    return FERRY_OK;
}

static void *use_span(const ferry_plugin_queue *queue, const ferry_plugin_span *span, size_t bytes)
{
    check_rule(bytes > 0, "no copy or fill is empty");
    if (!span->memory)
        return span->address;
    allocation *memory = span->memory->state;
    check_rule(span->offset + bytes <= span->memory->bytes, "a range lies inside its memory");
    note_use(queue, &memory->base);
    return span->address ? span->address : memory->bytes + span->offset;
}

static ferry_status copy(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const ferry_plugin_span *src, size_t bytes)
{
    ENTER(queue->base.device);
    check_rule(dst->memory || src->memory, "at most one side of a copy is ordinary memory");
    add_command(queue);
    memcpy(use_span(queue, dst, bytes), use_span(queue, src, bytes), bytes);
    return FERRY_OK;
}

static ferry_status fill(ferry_plugin_queue *queue, const ferry_plugin_span *dst,
                         const void *pattern, size_t pattern_bytes, size_t count)
{
    ENTER(queue->base.device);
    check_rule(4 % pattern_bytes == 0 && dst->offset % pattern_bytes == 0,
               "a pattern has 1, 2 or 4 bytes, and is aligned");
    add_command(queue);
    unsigned char *to = use_span(queue, dst, pattern_bytes * count);
    size_t bytes = pattern_bytes * count;
    if (count > 0)
        memcpy(to, pattern, pattern_bytes);
    for (size_t done = pattern_bytes; done < bytes; done *= 2)
        memcpy(to + done, to, done < bytes - done ? done : bytes - done);
    return FERRY_OK;
}

static void check_limits(const ferry_device_info *info, const ferry_plugin_launch *request)
{
    for (size_t axis = 0; axis < 3; axis++)
        check_rule(request->groups[axis] - 1 < info->max_groups[axis] &&
                       request->group[axis] - 1 < info->max_group_size[axis],
                   "a launch is not empty, and keeps to the limits of each axis");
    check_rule(request->group[0] * request->group[1] * request->group[2] <= info->max_group_items,
               "a group fits the device");
    check_rule(request->local_bytes <= info->local_bytes, "local memory fits the device");
}

static ferry_status launch(ferry_plugin_queue *queue, const ferry_plugin_launch *request)
{
    ENTER(queue->base.device);
    check_limits(queue->base.device->info, request);
    add_command(queue);
    note_use(queue, &request->kernel->base);
    for (size_t i = 0; i < request->arg_count; i++) {
        const ferry_plugin_arg *arg = &request->args[i];
        if (arg->kind == FERRY_ARG_PTR && arg->memory)
            note_use(queue, arg->memory->state);
        fake.last_args[i] = *arg;
    }
    fake.launches++;
    fake.last_launch = *request;
    fake.last_launch.args = fake.last_args;
    queue->base.device->has_faulted |= request->kernel->faults;
    return FERRY_OK;
}

static ferry_status event_record(ferry_plugin_queue *queue, bool timed, ferry_plugin_event **out)
{
    (void)timed;
    ENTER(queue->base.device);
    ferry_status status = create_child(FAKE_EVENT, queue->base.device, sizeof **out, out);
    if (status == FERRY_OK) {
        (*out)->queue_index = queue->index;
        (*out)->command = queue->base.uses.last[queue->index];
    }
    return status;
}

static ferry_status event_wait(ferry_plugin_event *event, bool *done)
{
    ENTER(event->base.device);
    if (done)
        *done = event->command <= finished.last[event->queue_index];
    return wait_for(event->base.device, event->queue_index, done ? 0 : event->command);
}

/* Each command takes a microsecond. */
static ferry_status event_elapsed(ferry_plugin_event *from, ferry_plugin_event *to, int64_t *ns)
{
    ENTER(from->base.device);
    *ns = 1000 * ((int64_t)to->command - (int64_t)from->command);
    return FERRY_OK;
}

static void event_destroy(ferry_plugin_event *event)
{
    LOCKED;
    destroy_child(FAKE_EVENT, &event->base);
}

void add_queue_slots(ferry_plugin *table)
{
    table->queue_create = queue_create;
    table->queue_destroy = queue_destroy;
    table->queue_finish = queue_finish;
    table->queue_wait = queue_wait;
    table->copy = copy;
    table->fill = fill;
    table->launch = launch;
    table->event_record = event_record;
    table->event_wait = event_wait;
    table->event_elapsed = event_elapsed;
    table->event_destroy = event_destroy;
}
