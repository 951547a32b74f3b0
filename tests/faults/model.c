/* A seeded random sequence of calls, right and wrong, against a model on the host. The model knows
 * each allocation's bytes and each call's status. FERRY_TEST_SEED gives another sequence. */
#include "faults.h"

enum { STEPS = 6000, SLOTS = 8, QUEUES = 3, MOST_BYTES = 3000 };

typedef struct slot {
    uint8_t *address; /* NULL when the slot is empty */
    ferry_buffer *buffer;
    size_t bytes;
    uint8_t mirror[MOST_BYTES], written_back[MOST_BYTES];
} slot;

static ferry_device *device;
static ferry_program *program;
static ferry_queue *queues[QUEUES], *queue;
static slot slots[SLOTS];
static size_t step;

#define expect(call, wanted, cause) expect_at(__LINE__, call, wanted, cause)
static bool expect_at(int line, ferry_status got, ferry_status wanted, const char *cause)
{
    if (got != wanted || (got != FERRY_OK && !strstr(ferry_last_error(), cause)))
        fail_at(__FILE__, line, "step %zu: %s in place of %s (%s): %s", step,
                ferry_status_name(got), ferry_status_name(wanted), cause, ferry_last_error());
    return got == FERRY_OK;
}

/* A range that starts in the slot, and now and then runs past its end. */
typedef struct part {
    uint8_t *address, *mirror;
    size_t bytes;
    ferry_status status;
} part;

static part part_of_size(slot *of, size_t bytes)
{
    bool may_overrun = bytes > of->bytes || random_below(8) == 0;
    size_t offset = random_below(may_overrun ? of->bytes : of->bytes - bytes + (bytes > 0));
    return (part){of->address + offset, of->mirror + offset, bytes,
                  bytes > of->bytes - offset ? FERRY_ERR_INVALID : FERRY_OK};
}

static part any_part(slot *of)
{
    return part_of_size(of, random_below(of->bytes + 1));
}

static void create(slot *made)
{
    const ferry_device_info *info = ferry_device_get_info(device);
    ferry_mem_kind kind = (ferry_mem_kind)random_below(3);
    bool has_kind = kind == FERRY_MEM_DEVICE ||
                    (kind == FERRY_MEM_HOST ? info->has_host_mem : info->has_shared_mem);
    made->bytes = random_below(2) ? random_between(1, MOST_BYTES) : (size_t)128 << random_below(4);
    made->buffer = NULL;
    random_fill(made->mirror, made->bytes);
    ferry_buffer_desc tied = {
        .bytes = made->bytes, .init = made->mirror, .write_back = made->written_back};
    if (random_below(3) == 0) {
        expect(ferry_buffer_create(device, &tied, &made->buffer), FERRY_OK, "");
        made->address = ferry_buffer_address(made->buffer);
    } else if (expect(ferry_alloc(device, kind, made->bytes, (void **)&made->address),
                      has_kind ? FERRY_OK : FERRY_ERR_UNSUPPORTED, "has no")) {
        expect(ferry_copy(queue, made->address, made->mirror, made->bytes), FERRY_OK, "");
    }
}

/* The queue may still be using it. */
static void destroy(slot *old)
{
    if (old->buffer) {
        expect(ferry_free(old->address), FERRY_ERR_INVALID, "belongs to a buffer");
        expect(ferry_buffer_destroy(old->buffer), FERRY_OK, "");
        assert_memory_equal(old->written_back, old->mirror, old->bytes);
    } else {
        expect(ferry_free(old->address + 1), FERRY_ERR_INVALID, "inside the allocation");
        expect(ferry_free(old->address), FERRY_OK, "");
    }
    expect(ferry_free(old->address), FERRY_ERR_INVALID, "freed");
    expect(ferry_fill(queue, old->address, "x", 1, 1), FERRY_ERR_INVALID, "freed");
    expect(launch_increment(queue, program, old->address, 1), FERRY_ERR_INVALID, "freed");
    old->address = NULL;
}

static void upload(slot *to)
{
    uint8_t data[MOST_BYTES];
    part dst = any_part(to);
    random_fill(data, dst.bytes);
    if (expect(ferry_copy(queue, dst.address, data, dst.bytes), dst.status, "past the end"))
        memcpy(dst.mirror, data, dst.bytes);
    memset(data, 0, sizeof data);
}

static void verify(slot *checked)
{
    uint8_t data[MOST_BYTES];
    expect(ferry_copy(queue, data, checked->address, checked->bytes), FERRY_OK, "");
    if (memcmp(data, checked->mirror, checked->bytes) != 0)
        fail_with("step %zu: an allocation of %zu bytes is not the model's", step, checked->bytes);
}

static void copy(slot *to)
{
    slot *from = &slots[random_below(SLOTS)];
    part dst = any_part(to), src = part_of_size(from->address ? from : to, dst.bytes);
    bool fits = dst.status == FERRY_OK && src.status == FERRY_OK;
    bool overlap = (uintptr_t)dst.address < (uintptr_t)src.address + src.bytes &&
                   (uintptr_t)src.address < (uintptr_t)dst.address + dst.bytes;
    if (expect(ferry_copy(queue, dst.address, src.address, dst.bytes),
               fits && !overlap ? FERRY_OK : FERRY_ERR_INVALID, fits ? "overlap" : "past the end"))
        memcpy(dst.mirror, src.mirror, dst.bytes);
}

/* Longer patterns need a kernel. */
static void fill(slot *to)
{
    uint8_t pattern[7];
    size_t size = is_fake() ? 1 : random_between(1, sizeof pattern);
    part dst = part_of_size(to, size * random_below(to->bytes / size + 1));
    random_fill(pattern, size);
    if (expect(ferry_fill(queue, dst.address, pattern, size, dst.bytes / size), dst.status,
               "past the end"))
        for (size_t i = 0; i < dst.bytes; i++)
            dst.mirror[i] = pattern[i % size];
}

static size_t launch_on(ferry_queue *on, slot *used)
{
    size_t count = GROUP_ITEMS * random_below(used->bytes / GROUP_ITEMS + 1);
    expect(launch_increment(on, program, used->address, count), FERRY_OK, "");
    return count;
}

static void count_launch(slot *used, size_t count)
{
    for (size_t i = 0; i < count; i++)
        used->mirror[i] += increment();
}

static void launch(slot *used)
{
    count_launch(used, launch_on(queue, used));
}

static void replay(slot *used)
{
    ferry_queue *recorder = NULL;
    ferry_sequence *sequence = NULL;
    expect(ferry_sequence_begin(device, &recorder), FERRY_OK, "");
    size_t count = launch_on(recorder, used);
    expect(ferry_queue_finish(recorder), FERRY_ERR_INVALID, "cannot be recorded");
    expect(ferry_sequence_end(recorder, &sequence), FERRY_OK, "");
    for (size_t runs = random_below(3); runs > 0; runs--) {
        expect(ferry_sequence_run(queue, sequence), FERRY_OK, "");
        count_launch(used, count);
    }
    ferry_sequence_destroy(sequence);
}

static void launch_wrongly(slot *used)
{
    ferry_kernel *kernel = NULL;
    expect(ferry_program_kernel(program, "use", &kernel), FERRY_OK, "");
    ferry_arg good = ferry_arg_ptr(used->address), two[] = {good, good};
    ferry_arg on_host = ferry_arg_ptr(used->mirror), local = ferry_arg_local(8);
    ferry_arg value = ferry_arg_value((const void *)&used->address, sizeof used->address);
    ferry_arg past = ferry_arg_ptr(used->address + used->bytes);
    const struct {
        ferry_launch_desc desc;
        ferry_status status;
        const char *cause;
    } wrong[] = {
        {{.items = {1}, .args = two, .arg_count = 2}, FERRY_ERR_INVALID, "takes 1 arguments"},
        {{.items = {1}, .args = &on_host, .arg_count = 1}, FERRY_ERR_INVALID, "not Ferry memory"},
        {{.items = {1}, .args = &local, .arg_count = 1}, FERRY_ERR_INVALID, "is a pointer"},
        {{.items = {1}, .args = &value, .arg_count = 1}, FERRY_ERR_INVALID, "is a pointer"},
        {{.items = {1, 1}, .args = &good, .arg_count = 1}, FERRY_ERR_INVALID, "dims"},
        {{.items = {SIZE_MAX}, .args = &good, .arg_count = 1}, FERRY_ERR_LIMIT, "grid"},
        {{.items = {1}, .group = {SIZE_MAX}, .args = &good, .arg_count = 1},
         FERRY_ERR_LIMIT,
         "smaller group"},
        /* The end of a whole block may be the start of the next. */
        {{.items = {1}, .args = &past, .arg_count = 1}, FERRY_ERR_INVALID, "past the end"},
    };
    size_t which = random_below(COUNT_OF(wrong) - (used->bytes % 128 == 0));
    expect(ferry_launch(queue, kernel, &wrong[which].desc), wrong[which].status,
           wrong[which].cause);
    expect(ferry_fill(queue, used->address, "xy", 2, SIZE_MAX), FERRY_ERR_INVALID, "overflows");
}

/* Only an event orders the next queue's work after this one's. */
static void change_queue(slot *unused)
{
    (void)unused;
    ferry_event *event = NULL;
    size_t next = random_below(QUEUES);
    expect(ferry_event_record(queue, &event), FERRY_OK, "");
    if (next > 0 && random_below(4) == 0) {
        ferry_queue_destroy(queues[next]);
        expect(ferry_queue_create(device, &queues[next]), FERRY_OK, "");
    }
    queue = queues[next];
    expect(ferry_queue_wait(queue, event), FERRY_OK, "");
    ferry_event_destroy(event);
}

static void keep_house(slot *unused)
{
    (void)unused;
    size_t choice = random_below(64);
    if (choice == 0) {
        ferry_program_destroy(program);
        program = create_program(device, "usual");
    } else if (choice < 16) {
        expect(ferry_device_trim(device), FERRY_OK, "");
    } else {
        ferry_device_close(open_device());
    }
}

PROCESS_TEST(calls_agree_with_the_model)
{
    static void (*const actions[])(slot *) = {
        destroy, upload, verify,         copy,         copy,       fill,
        launch,  replay, launch_wrongly, change_queue, keep_house,
    };
    device = open_device();
    program = create_program(device, "usual");
    queue = queues[0] = ferry_device_queue(device);
    for (size_t i = 1; i < QUEUES; i++)
        assert_ok(ferry_queue_create(device, &queues[i]));
    for (step = 0; step < STEPS; step++) {
        slot *chosen = &slots[random_below(SLOTS)];
        (chosen->address ? actions[random_below(COUNT_OF(actions))] : create)(chosen);
    }
    for (slot *left = slots; left < slots + SLOTS; left++) {
        if (left->address) {
            verify(left);
            destroy(left);
        }
    }
    for (size_t i = 1; i < QUEUES; i++)
        ferry_queue_destroy(queues[i]);
    ferry_program_destroy(program);
    ferry_device_close(device);
}
