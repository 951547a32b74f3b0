/* Handles that were destroyed. */
#include "unit.h"

TEST(each_kind_is_refused_and_can_be_destroyed_twice)
{
    ferry_device *device;
    ferry_queue *queue, *recorder;
    ferry_event *event;
    ferry_buffer *buffer;
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_sequence *sequence;
    assert_ok(ferry_device_open("fake", &device));
    ferry_queue *own = ferry_device_queue(device);
    assert_ok(ferry_queue_create(device, &queue));
    assert_ok(ferry_event_record(queue, &event));
    assert_ok(ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = 1}, &buffer));
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = "any"}, &program));
    assert_ok(ferry_program_kernel(program, "big", &kernel));
    assert_ok(ferry_sequence_begin(device, &recorder));
    assert_ok(ferry_sequence_end(recorder, &sequence));
    assert_ok(ferry_buffer_destroy(buffer));
    for (int i = 0; i < 2; i++) {
        ferry_queue_destroy(queue);
        ferry_queue_destroy(recorder);
        ferry_event_destroy(event);
        ferry_program_destroy(program);
        ferry_sequence_destroy(sequence);
    }
    assert_invalid(ferry_buffer_destroy(buffer), "destroyed");
    assert_invalid(ferry_queue_finish(queue), "queue was destroyed");
    assert_invalid(ferry_event_wait(event), "event was destroyed");
    assert_invalid(ferry_sequence_run(own, sequence), "sequence was destroyed");
    assert_invalid(ferry_sequence_end(recorder, &sequence), "recorder was destroyed");
    assert_invalid(FERRY_LAUNCH(own, kernel, 1), "kernel was destroyed, with its program");
    assert_invalid(ferry_queue_finish((ferry_queue *)device), "not a handle of that type");
    assert_null(ferry_kernel_get_info(kernel));
    assert_null(ferry_buffer_address(buffer));
    assert_string_equal(ferry_program_log(program), "");
    ferry_device_close(device);
    ferry_device_close(device);
    assert_invalid(ferry_queue_create(device, &queue), "device was closed");
    assert_invalid(ferry_queue_finish(own), "destroyed");
    assert_null(ferry_device_get_info(device));
}

TEST(old_handle_never_means_a_new_object)
{
    enum { COUNT = 10000 };
    ferry_device *device = open_device("fake");
    ferry_buffer *old, **buffers = test_memory(COUNT * sizeof(ferry_buffer *));
    assert_ok(ferry_buffer_create(device, &(ferry_buffer_desc){0}, &old));
    assert_ok(ferry_buffer_destroy(old));
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(ferry_buffer_create(device, &(ferry_buffer_desc){0}, &buffers[i]));
        assert_invalid(ferry_buffer_destroy(old), "destroyed");
    }
    for (size_t i = 0; i < COUNT; i++)
        assert_ok(ferry_buffer_destroy(buffers[i]));
    ferry_device_close(device);
}

TEST(paths_that_no_shell_expanded)
{
    ferry_device *device = open_device("fake");
    const char *paths[] = {"~/x", "$HOME/x", "\"/tmp/x\""};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        setenv("FERRY_CACHE_MAX_MB", "1", 1);
        setenv("FERRY_CACHE_DIR", paths[i], 1);
        assert_invalid(ferry_program_create(device, &(ferry_program_desc){.code = "any"},
                                            &(ferry_program *){NULL}),
                       "FERRY_CACHE_DIR", paths[i], "in full");
    }
    ferry_device_close(device);
}
