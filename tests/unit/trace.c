/* FERRY_TRACE. On the plugin's clock, each command takes a microsecond. */
#include "log_capture.h"
#include "unit.h"

#include <fcntl.h>
#include <jansson.h>
#include <math.h>
#include <sys/file.h>
#include <unistd.h>

static const char *trace_to(const char *name)
{
    const char *path = write_file(name, "what an earlier run left");
    setenv("FERRY_TRACE", path, 1);
    return path;
}

/* The file's records of one phase. The caller releases them. */
static json_t *read_records(const char *path, const char *phase)
{
    json_error_t error;
    json_t *all = json_load_file(path, 0, &error), *chosen = json_array();
    if (!all)
        fail_with("%s:%d: %s", path, error.line, error.text);
    for (size_t i = 0; i < json_array_size(all); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(all, i), "ph")), phase) == 0)
            json_array_append(chosen, json_array_get(all, i));
    json_decref(all);
    return chosen;
}

static size_t count_spans(const char *path)
{
    json_t *spans = read_records(path, "X");
    size_t count = json_array_size(spans);
    json_decref(spans);
    return count;
}

static double number_of(const json_t *records, size_t index, const char *key)
{
    return json_number_value(json_object_get(json_array_get(records, index), key));
}

static const char *text_at(const json_t *records, size_t index)
{
    char *text = json_dumps(json_array_get(records, index), JSON_COMPACT);
    const char *kept = text_of("%s", text);
    free(text);
    return kept;
}

static void launch_nothing(ferry_queue *queue, ferry_program *program)
{
    assert_ok(launch_kernel(queue, program, "nothing", (ferry_launch_desc){ONE_ITEM}));
}

TEST(commands_appear_on_their_queue_by_device_time)
{
    const char *path = trace_to("timeline.json");
    fake.infos[0].name = "a \"quoted\"\\\n name";
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device), *other = create_queue(device);
    ferry_program *program = create_program(device);
    char *memory = allocate(device, 100);
    assert_ok(ferry_fill(queue, memory, "x", 1, 100));
    launch_nothing(queue, program);
    ferry_program_destroy(program);
    assert_ok(ferry_copy(other, memory, "hello", 5));

    json_t *spans = read_records(path, "X"), *names = read_records(path, "M");
    assert_int_equal(json_array_size(spans), 3);
    assert_mentions(text_at(spans, 0), "\"name\":\"fill\"", "\"bytes\":100");
    assert_mentions(text_at(spans, 1), "\"name\":\"nothing\"", "\"groups\":[1,1,1]");
    assert_mentions(text_at(spans, 2), "\"bytes\":5", "\"from\":\"ordinary\"");
    double fill_end = number_of(spans, 0, "ts") + number_of(spans, 0, "dur");
    assert_true(fabs(number_of(spans, 1, "ts") - fill_end) < 0.01);
    assert_true(number_of(spans, 1, "dur") == 1);
    assert_true(number_of(spans, 0, "tid") == number_of(spans, 1, "tid"));
    assert_true(number_of(spans, 0, "tid") != number_of(spans, 2, "tid"));
    assert_mentions(text_at(names, 0), "fake:0 a \\\"quoted\\\"\\\\\\n name");
    json_decref(spans);
    json_decref(names);
    assert_ok(ferry_free(memory));
    ferry_queue_destroy(other);
    ferry_device_close(device);
}

TEST(unfinished_commands_hold_bounded_memory)
{
    enum { LAUNCHES = 5000 };
    const char *path = trace_to("long.json");
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device);
    for (size_t i = 0; i < LAUNCHES; i++) {
        launch_nothing(ferry_device_queue(device), program);
        assert_between(fake.live[FAKE_EVENT], 1, 2100);
    }
    ferry_program_destroy(program);
    ferry_device_close(device);
    assert_int_equal(count_spans(path), LAUNCHES);
}

TEST(without_the_variable_there_are_no_events)
{
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device);
    launch_nothing(ferry_device_queue(device), program);
    assert_ok(ferry_queue_finish(ferry_device_queue(device)));
    assert_int_equal(fake.created[FAKE_EVENT], 0);
    ferry_program_destroy(program);
    ferry_device_close(device);
}

TEST(failure_of_the_trace_does_not_fail_the_command)
{
    const char *path = trace_to("gaps.json");
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device);
    const char *slots[] = {"event_record", "event_wait", "event_elapsed", "no such slot"};
    capture_log(FERRY_LOG_WARNING);
    for (size_t i = 0; i < COUNT_OF(slots); i++) {
        fake.fail_slot = slots[i];
        fake.fail_countdown = 1;
        launch_nothing(ferry_device_queue(device), program);
        assert_ok(ferry_queue_finish(ferry_device_queue(device)));
    }
    assert_mentions(captured_log(), "missing from the trace");
    assert_int_equal(fake.launches, COUNT_OF(slots));
    assert_int_equal(count_spans(path), 1);
    ferry_program_destroy(program);
    ferry_device_close(device);
}

TEST(file_that_cannot_be_written_is_refused)
{
    ferry_device *device;
    setenv("FERRY_TRACE", text_of("%s/absent/trace.json", scratch_folder()), 1);
    assert_invalid(ferry_device_open("fake", &device), "FERRY_TRACE", "absent/trace.json");
}

TEST(file_of_another_process_is_left_alone)
{
    const char *path = trace_to("shared.json");
    int held = open(path, O_RDONLY | O_CLOEXEC);
    assert_int_equal(flock(held, LOCK_EX), 0);
    ferry_device_close(open_device("fake"));
    assert_int_equal(lseek(held, 0, SEEK_END), strlen("what an earlier run left"));
    close(held);
    assert_int_equal(count_spans(text_of("%s.%d", path, getpid())), 0);
}
