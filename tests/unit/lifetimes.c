/* Deferred frees, the pool, and the order of destruction. The plugin itself reports whatever is
 * destroyed while unfinished work uses it. */
#include "unit.h"

static void use_memory(ferry_queue *queue, void *memory)
{
    assert_ok(ferry_fill(queue, memory, "x", 1, 1));
}

TEST(free_does_not_wait_and_memory_is_not_reused_early)
{
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    ferry_queue *other = create_queue(device);
    void *busy = allocate(device, 1000);
    use_memory(other, busy);
    assert_ok(ferry_free(busy));
    assert_ok(ferry_queue_finish(ferry_device_queue(device)));
    void *meanwhile = allocate(device, 1000);
    assert_ptr_not_equal(meanwhile, busy);
    assert_int_equal(fake.waits, 0);

    fake_finish_work();
    assert_ptr_equal(allocate(device, 1000), busy);
    assert_ok(ferry_free(busy));
    assert_ok(ferry_free(meanwhile));
    ferry_queue_destroy(other);
    ferry_device_close(device);
}

TEST(trim_waits_and_gives_memory_back)
{
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    void *idle = allocate(device, 100), *busy = allocate(device, 100),
         *kept = allocate(device, 100);
    assert_ok(ferry_free(idle));
    use_memory(ferry_device_queue(device), busy);
    assert_ok(ferry_free(busy));
    assert_int_equal(fake.live[FAKE_MEMORY], 3);
    assert_ok(ferry_device_trim(device));
    assert_int_equal(fake.live[FAKE_MEMORY], 1);
    assert_int_equal(fake.waits, 1);
    assert_ok(ferry_free(kept));
    ferry_device_close(device);
}

TEST(full_device_gives_up_its_pool_before_it_fails)
{
    fake.holds_work = true;
    fake.infos[0].memory_bytes = fake.infos[0].max_alloc_bytes = 1 << 20;
    ferry_device *device = open_device("fake");
    void *small = allocate(device, 100000), *none = NULL;
    use_memory(ferry_device_queue(device), small);
    assert_ok(ferry_free(small));
    void *all = allocate(device, 1 << 20);
    assert_refused(ferry_alloc(device, FERRY_MEM_DEVICE, 5, &none), FERRY_ERR_NO_MEMORY, "fake:0",
                   "5 more");
    assert_ok(ferry_free(all));
    assert_ok(ferry_free(allocate(device, 5)));
    ferry_device_close(device);
}

TEST(program_stays_until_its_launches_are_done)
{
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device);
    assert_ok(launch_kernel(ferry_device_queue(device), program, "nothing",
                            (ferry_launch_desc){ONE_ITEM}));
    ferry_program_destroy(program);
    assert_int_equal(fake.live[FAKE_PROGRAM], 1);
    assert_int_equal(fake.waits, 0);
    assert_ok(ferry_queue_finish(ferry_device_queue(device)));
    assert_int_equal(fake.live[FAKE_PROGRAM], 0);
    ferry_device_close(device);
}

TEST(close_too_many_leaves_the_children_their_device)
{
    ferry_device *device = open_device("fake");
    ferry_queue *queue = create_queue(device);
    ferry_device_close(device);
    ferry_device_close(device);
    assert_int_equal(fake.live[FAKE_DEVICE], 1);
    assert_ok(ferry_queue_finish(queue));
    ferry_queue_destroy(queue);
}

TEST(warm_staging_calls_neither_allocate_nor_wait)
{
    enum { COUNT = 1 << 20 };
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    ferry_queue *queue = ferry_device_queue(device);
    void *dst = allocate(device, COUNT), *src = allocate(device, COUNT);
    size_t created[FAKE_OBJECT_KINDS];
    for (size_t round = 0; round < 3; round++) {
        memcpy(created, fake.created, sizeof created);
        assert_ok(ferry_reduce(
            queue,
            &(ferry_reduce_desc){
                .dst = dst, .src = src, .count = COUNT, .type = FERRY_U8, .dst_type = FERRY_U8}));
        assert_ok(ferry_scan(
            queue,
            &(ferry_scan_desc){
                .dst = dst, .src = src, .count = COUNT, .type = FERRY_U8, .dst_type = FERRY_U8}));
        assert_ok(ferry_histogram(queue, &(ferry_histogram_desc){.dst = dst,
                                                                 .src = src,
                                                                 .count = COUNT / 4,
                                                                 .type = FERRY_F32,
                                                                 .bins = 5000,
                                                                 .lower = 0.1,
                                                                 .upper = 7}));
        assert_ok(ferry_stencil(queue, &(ferry_stencil_desc){.dst = dst,
                                                             .src = src,
                                                             .rows = 100,
                                                             .cols = 100,
                                                             .type = FERRY_F64,
                                                             .radius = 7,
                                                             .weights = (double[225]){1}}));
    }
    assert_memory_equal(created, fake.created, sizeof created);
    assert_int_equal(fake.waits, 0);
    assert_ok(ferry_free(dst));
    assert_ok(ferry_free(src));
    ferry_device_close(device);
}

enum { HANDLE, QUEUE, EVENT, PROGRAM, MEMORY, BUFFER, OBJECTS, ORDERS = 720 };

static void destroy_in_order(size_t order)
{
    char written = 0;
    ferry_device *device = open_device("fake");
    ferry_queue *queue = create_queue(device);
    ferry_program *program = create_program(device);
    void *memory = allocate(device, 8);
    ferry_buffer *buffer = NULL;
    ferry_event *event = NULL;
    assert_ok(ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = 1, .write_back = &written},
                                  &buffer));
    use_memory(queue, ferry_buffer_address(buffer));
    assert_ok(launch_kernel(queue, program, "use",
                            (ferry_launch_desc){ONE_ITEM, ARGS(ferry_arg_ptr(memory))}));
    assert_ok(ferry_event_record(queue, &event));

    size_t left[OBJECTS] = {HANDLE, QUEUE, EVENT, PROGRAM, MEMORY, BUFFER};
    for (size_t count = OBJECTS; count > 0; order /= count--) {
        assert_int_equal(fake.live[FAKE_DEVICE], 1);
        switch (left[order % count]) {
        case HANDLE: ferry_device_close(device); break;
        case QUEUE: ferry_queue_destroy(queue); break;
        case EVENT: ferry_event_destroy(event); break;
        case PROGRAM: ferry_program_destroy(program); break;
        case MEMORY: assert_ok(ferry_free(memory)); break;
        default: assert_ok(ferry_buffer_destroy(buffer));
        }
        left[order % count] = left[count - 1];
    }
    assert_int_equal(written, 'x');
}

TEST(every_order_of_destruction)
{
    fake.holds_work = true;
    for (size_t order = 0; order < ORDERS; order++) {
        describe_case("order %zu", order);
        destroy_in_order(order);
        assert_int_equal(fake_live_objects(), 0);
        assert_null(fake.broken_rule);
    }
}
