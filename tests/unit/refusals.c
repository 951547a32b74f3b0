/* Refusals that need a device of a certain kind, or two devices. Those that every device shows are
 * in the conformance suite. */
#include "unit.h"

#include <pthread.h>
#include <sys/mman.h>

TEST(null_arguments)
{
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device), *made = queue;
    void *address = NULL;
    assert_invalid(ferry_device_open("fake", NULL), "out is NULL");
    assert_invalid(ferry_backend_count(NULL), "out is NULL");
    assert_invalid(ferry_backend_query(0, NULL), "out is NULL");
    assert_invalid(ferry_queue_create(NULL, &made), "device is NULL");
    assert_null(made);
    assert_invalid(ferry_queue_finish(NULL), "queue is NULL");
    assert_invalid(ferry_queue_wait(queue, NULL), "event is NULL");
    assert_invalid(ferry_event_record(queue, NULL), "out is NULL");
    assert_invalid(ferry_event_wait(NULL), "event is NULL");
    assert_invalid(ferry_event_query(NULL, &(bool){false}), "event is NULL");
    assert_invalid(ferry_event_elapsed_ns(NULL, NULL, &(uint64_t){0}), "from is NULL");
    assert_invalid(ferry_alloc(NULL, FERRY_MEM_DEVICE, 1, &address), "device is NULL");
    assert_invalid(ferry_alloc(device, FERRY_MEM_DEVICE, 1, NULL), "out is NULL");
    assert_invalid(ferry_device_trim(NULL), "device is NULL");
    assert_invalid(ferry_copy(NULL, &address, &made, 1), "queue is NULL");
    assert_invalid(ferry_copy_2d(queue, NULL), "desc is NULL");
    assert_invalid(ferry_fill(NULL, &address, "", 1, 1), "queue is NULL");
    assert_invalid(ferry_buffer_create(device, NULL, &(ferry_buffer *){NULL}), "desc is NULL");
    assert_invalid(ferry_program_create(device, NULL, &(ferry_program *){NULL}), "desc is NULL");
    assert_invalid(ferry_program_kernel(NULL, "use", &(ferry_kernel *){NULL}), "program is NULL");
    assert_invalid(ferry_launch(queue, NULL, &(ferry_launch_desc){ONE_ITEM}), "kernel is NULL");
    ferry_device_close(device);
}

TEST(null_handles_are_harmless)
{
    ferry_device_close(NULL);
    ferry_queue_destroy(NULL);
    ferry_event_destroy(NULL);
    ferry_program_destroy(NULL);
    assert_ok(ferry_buffer_destroy(NULL));
    assert_null(ferry_device_get_info(NULL));
    assert_null(ferry_device_queue(NULL));
    assert_null(ferry_buffer_address(NULL));
    assert_null(ferry_kernel_get_info(NULL));
}

TEST(reserved_fields)
{
    ferry_device *device = open_device("fake");
    ferry_program_desc program = {.code = "any", .reserved[0] = 1};
    assert_invalid(ferry_program_create(device, &program, &(ferry_program *){NULL}), "reserved");
    assert_invalid(ferry_buffer_create(device, &(ferry_buffer_desc){.reserved[2] = 1},
                                       &(ferry_buffer *){NULL}),
                   "reserved");
    assert_invalid(
        ferry_copy_2d(ferry_device_queue(device), &(ferry_copy_2d_desc){.reserved = {1}}),
        "reserved");
    ferry_device_close(device);
}

TEST(refused_and_empty_calls_never_reach_the_plugin)
{
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device);
    ferry_program *program = create_program(device);
    char *memory = allocate(device, 100), host[101];
    assert_ok(
        launch_kernel(queue, program, "use", (ferry_launch_desc){ARGS(ferry_arg_ptr(memory))}));
    size_t calls = fake.calls;
    assert_invalid(ferry_copy(queue, host, memory, 101), "past the end");
    assert_invalid(ferry_copy(queue, host, memory + 100, 1), "past the end");
    assert_invalid(ferry_fill(queue, memory, memory + 50, 1, 1), "pattern", "device memory");
    assert_invalid(launch_kernel(queue, program, "use", (ferry_launch_desc){ONE_ITEM}),
                   "1 arguments");
    assert_ok(ferry_copy(queue, NULL, NULL, 0));
    assert_ok(ferry_copy_2d(queue, &(ferry_copy_2d_desc){.rows = 5}));
    assert_ok(ferry_fill(queue, NULL, "x", 1, 0));
    assert_ok(ferry_stage_copy(queue, &(ferry_stage_copy_desc){0}));
    assert_ok(ferry_transpose(queue, &(ferry_transpose_desc){.rows = 5, .elem_bytes = 4}));
    assert_ok(ferry_scan(queue, &(ferry_scan_desc){.type = FERRY_U32}));
    assert_int_equal(fake.calls, calls);
    assert_int_equal(fake.launches, 0);
    ferry_program_destroy(program);
    assert_ok(ferry_free(memory));
    ferry_device_close(device);
}

TEST(features_that_the_device_lacks)
{
    ferry_device_info *info = &fake.infos[0];
    info->has_host_mem = info->has_shared_mem = info->has_f64 = info->has_bulk_copy = false;
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device);
    char *memory = allocate(device, 256);
    void *none = NULL;
    assert_refused(ferry_alloc(device, FERRY_MEM_HOST, 1, &none), FERRY_ERR_UNSUPPORTED,
                   "no host memory");
    assert_refused(ferry_alloc(device, FERRY_MEM_SHARED, 1, &none), FERRY_ERR_UNSUPPORTED,
                   "no shared memory");
    ferry_stage_copy_desc bulk = {
        .dst = memory, .src = memory + 128, .bytes = 16, .method = FERRY_STAGE_BULK};
    assert_refused(ferry_stage_copy(queue, &bulk), FERRY_ERR_UNSUPPORTED, "bulk");
    ferry_reduce_desc sum = {.dst = memory, .src = memory + 128, .count = 1, .type = FERRY_F64};
    assert_refused(ferry_reduce(queue, &sum), FERRY_ERR_UNSUPPORTED, "f64");
    sum.type = FERRY_F32;
    sum.dst_type = FERRY_F64;
    assert_refused(ferry_reduce(queue, &sum), FERRY_ERR_UNSUPPORTED, "f64");
    ferry_program_desc ptx = {.code = "any", .format = FERRY_FORMAT_PTX};
    assert_refused(ferry_program_create(device, &ptx, &(ferry_program *){NULL}),
                   FERRY_ERR_UNSUPPORTED, "PTX");
    assert_ok(ferry_free(memory));
    ferry_device_close(device);
}

TEST(limits_of_a_launch)
{
    fake.infos[0].max_arg_bytes = 1024;
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device);
    ferry_program *program = create_program(device);
    ferry_launch_desc tile = {ONE_ITEM, ARGS(ferry_arg_local(128), ferry_arg_local(64384))};
    assert_refused(launch_kernel(queue, program, "tile", tile), FERRY_ERR_LIMIT,
                   "kernel 'tile' needs 65536 bytes of local memory (1024 static + 128 in argument "
                   "0 + 64384 in argument 1); fake:0 allows 49152.");
    ferry_launch_desc big = {ONE_ITEM,
                             ARGS(ferry_arg_value(test_memory(FAKE_BIG_BYTES), FAKE_BIG_BYTES))};
    assert_refused(launch_kernel(queue, program, "big", big), FERRY_ERR_LIMIT, "2000", "1024");
    ferry_launch_desc deep = {.dims = 3, .items = {1, 1, 65}, .group = {1, 1, 65}};
    assert_refused(launch_kernel(queue, program, "nothing", deep), FERRY_ERR_LIMIT, "65", "64");

    /* The library's own choice of group must get round the grid's limit. */
    ferry_launch_desc tall = {.dims = 2, .items = {1000, 40000000}};
    assert_ok(launch_kernel(queue, program, "nothing", tall));
    assert_true(fake.last_launch.groups[1] * fake.last_launch.group[1] >= tall.items[1]);
    ferry_program_destroy(program);
    ferry_device_close(device);
}

TEST(sizes_past_a_stated_limit_are_refused_before_they_are_read)
{
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device), *none = NULL;
    const char *define = "A";
    const ferry_header header = {"a.h", ""};
    const ferry_arg arg = ferry_arg_local(0);
    const struct {
        ferry_program_desc desc;
        size_t limit;
    } cases[] = {
        {{.code = "x", .code_bytes = FERRY_MAX_SOURCE_BYTES + 1}, FERRY_MAX_SOURCE_BYTES},
        {{.code = "x", .code_bytes = FERRY_MAX_BINARY_BYTES + 1, .format = FERRY_FORMAT_CUBIN},
         FERRY_MAX_BINARY_BYTES},
        {{.code = "x", .defines = &define, .define_count = FERRY_MAX_DEFINES + 1},
         FERRY_MAX_DEFINES},
        {{.code = "x", .headers = &header, .header_count = FERRY_MAX_HEADERS + 1},
         FERRY_MAX_HEADERS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_refused(ferry_program_create(device, &cases[i].desc, &none), FERRY_ERR_LIMIT,
                       text_of("%zu", cases[i].limit));
    ferry_launch_desc desc = {ONE_ITEM, .args = &arg, .arg_count = FERRY_MAX_ARGS + 1};
    assert_refused(launch_kernel(ferry_device_queue(device), program, "tile", desc),
                   FERRY_ERR_LIMIT, "limit is 128");
    ferry_program_destroy(program);
    ferry_device_close(device);
}

TEST(pointer_offsets_without_usm)
{
    fake.infos[0].has_usm = false;
    fake.infos[0].pointer_align = 128;
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device);
    ferry_program *program = create_program(device);
    char *memory = allocate(device, 1000), seen[4];
    assert_refused(launch_kernel(queue, program, "use",
                                 (ferry_launch_desc){ONE_ITEM, ARGS(ferry_arg_ptr(memory + 4))}),
                   FERRY_ERR_UNSUPPORTED, "alignment of 128");
    assert_ok(launch_kernel(queue, program, "use",
                            (ferry_launch_desc){ONE_ITEM, ARGS(ferry_arg_ptr(memory + 256))}));
    assert_int_equal(fake.last_args[0].offset, 256);
    assert_ok(ferry_copy(queue, memory + 501, "xabc", 5));
    assert_ok(ferry_copy(queue, seen, memory + 502, 4));
    assert_string_equal(seen, "abc");
    ferry_program_destroy(program);
    assert_ok(ferry_free(memory));
    ferry_device_close(device);
}

/* Mappings are placed side by side, so the name of an allocation soon ends where one begins. */
TEST(ordinary_memory_just_after_an_allocation)
{
    enum { BYTES = 1 << 14, TRIES = 64 };
    fake.infos[0].has_usm = false;
    ferry_device *device = open_device("fake");
    char *hosts[TRIES], *names[TRIES];
    size_t neighbours = 0;
    for (size_t i = 0; i < TRIES; i++) {
        hosts[i] = mmap(NULL, BYTES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        names[i] = allocate(device, BYTES);
    }
    for (size_t i = 0; i < TRIES; i++) {
        for (size_t j = 0; j < TRIES; j++)
            neighbours += hosts[i] == names[j] + BYTES;
        assert_ok(ferry_copy(ferry_device_queue(device), names[i], hosts[i], 8));
    }
    for (size_t i = 0; i < TRIES; i++) {
        munmap(hosts[i], BYTES);
        assert_ok(ferry_free(names[i]));
    }
    ferry_device_close(device);
    skip_unless(neighbours > 0, "mappings that lie side by side");
}

TEST(objects_of_another_device)
{
    fake.device_count = 2;
    ferry_device *devices[] = {open_device("fake:0"), open_device("fake:1")};
    ferry_queue *queues[] = {ferry_device_queue(devices[0]), ferry_device_queue(devices[1])};
    char *memory[] = {allocate(devices[0], 8), allocate(devices[1], 8)}, seen[8];
    ferry_program *program = create_program(devices[0]);
    ferry_event *events[2];
    for (size_t i = 0; i < 2; i++)
        assert_ok(ferry_event_record(queues[i], &events[i]));

    ferry_launch_desc use_second = {ONE_ITEM, ARGS(ferry_arg_ptr(memory[1]))};
    assert_invalid(launch_kernel(queues[0], program, "use", use_second), "another device, fake:1");
    assert_invalid(launch_kernel(queues[1], program, "use", use_second), "built for fake:0");
    assert_invalid(ferry_fill(queues[0], memory[1], "x", 1, 1), "another device, fake:1");
    assert_invalid(ferry_event_elapsed_ns(events[0], events[1], &(uint64_t){0}), "clocks differ");

    assert_ok(ferry_queue_wait(queues[0], events[1]));
    assert_ok(ferry_copy(queues[0], memory[1], "carried", 8));
    assert_ok(ferry_copy(queues[1], memory[0], memory[1], 8));
    assert_ok(ferry_copy(queues[0], seen, memory[0], 8));
    assert_string_equal(seen, "carried");
    ferry_program_destroy(program);
    for (size_t i = 0; i < 2; i++) {
        ferry_event_destroy(events[i]);
        assert_ok(ferry_free(memory[i]));
        ferry_device_close(devices[i]);
    }
}

static void *fail_on_another_thread(void *was_empty)
{
    *(bool *)was_empty = ferry_last_error()[0] == '\0';
    ferry_event_wait(NULL);
    return NULL;
}

TEST(message_belongs_to_its_thread)
{
    assert_invalid(ferry_queue_finish(NULL), "ferry_queue_finish");
    pthread_t thread;
    bool was_empty = false;
    assert_int_equal(pthread_create(&thread, NULL, fail_on_another_thread, &was_empty), 0);
    pthread_join(thread, NULL);
    assert_true(was_empty);
    assert_mentions(ferry_last_error(), "ferry_queue_finish");
}

/* Each of these calls meets a failure on its way, and gets round it. */
static void assert_message_outlasts_success(void)
{
    const char *message = ferry_last_error(), *text = text_of("%s", message);
    use_config(text_of("[absent]\n[fake]\nlibrary = \"%s\"\n", fake_library()));
    assert_ok(ferry_backend_query(0, &(const ferry_backend_info *){NULL}));
    fake.device_count = 2;
    fake.fail_slot = "device_open";
    fake.fail_countdown = 1;
    ferry_device *device = open_device(NULL);
    fake.fail_slot = "memory_alloc";
    fake.fail_status = FERRY_ERR_NO_MEMORY;
    fake.fail_countdown = 1;
    assert_ok(ferry_free(allocate(device, 100)));
    ferry_device_close(device);
    assert_ptr_equal(ferry_last_error(), message);
    assert_string_equal(message, text);
}

TEST(message_outlasts_calls_that_succeed)
{
    assert_invalid(ferry_queue_finish(NULL), "ferry_queue_finish");
    assert_message_outlasts_success();
    const char *long_selector = text_of("%900s:", "fake");
    assert_invalid(ferry_device_open(long_selector, &(ferry_device *){NULL}), long_selector);
    assert_message_outlasts_success();
}

TEST(values_outside_an_enum_have_names)
{
    assert_string_equal(ferry_status_name(FERRY_ERR_LIMIT), "FERRY_ERR_LIMIT");
    assert_non_null(ferry_status_name((ferry_status)-1));
    assert_string_equal(ferry_type_name((ferry_type)0), "unknown");
    assert_int_equal(ferry_type_bytes((ferry_type)77), 0);
}
