/* A long run holds no more of the heap or of the driver than a short one. */
#include "unit.h"

#include "heap.h"

enum { ROUNDS = 1000000, BATCH = 1000 };

/* Nothing waits: the device finishes its work by itself now and then. */
static void run_batch(ferry_device *device, ferry_kernel *kernel)
{
    ferry_queue *queue = ferry_device_queue(device);
    for (size_t i = 0; i < BATCH; i++) {
        void *memory = allocate(device, 1 + i % 10 * 500);
        assert_ok(ferry_launch(queue, kernel,
                               &(ferry_launch_desc){ONE_ITEM, ARGS(ferry_arg_ptr(memory))}));
        assert_ok(ferry_free(memory));
        if (i % 100 == 99)
            fake_finish_work();
    }
}

TEST(million_launches_and_allocations)
{
    fake.holds_work = true;
    ferry_device *device = open_device("fake");
    ferry_program *program = create_program(device);
    ferry_kernel *kernel = NULL;
    assert_ok(ferry_program_kernel(program, "use", &kernel));
    run_batch(device, kernel);
    run_batch(device, kernel);
    size_t in_use = heap_in_use(), objects = fake_live_objects(), launches = fake.launches;
    for (size_t done = 0; done < ROUNDS; done += BATCH) {
        run_batch(device, kernel);
        assert_int_equal(heap_in_use(), in_use);
        assert_int_equal(fake_live_objects(), objects);
    }
    assert_int_equal(fake.launches - launches, ROUNDS);
    assert_int_equal(fake.waits, 0);
    ferry_program_destroy(program);
    ferry_device_close(device);
}

TEST(host_that_runs_ahead_of_the_device_is_held_back)
{
    enum { BYTES = 1 << 16 };
    fake.holds_work = true;
    fake.infos[0].memory_bytes = 1024 * BYTES;
    ferry_device *device = open_device("fake");
    for (size_t i = 0; i < 10000; i++) {
        void *memory = allocate(device, BYTES);
        assert_ok(ferry_fill(ferry_device_queue(device), memory, "x", 1, 1));
        assert_ok(ferry_free(memory));
    }
    assert_between(fake.created[FAKE_MEMORY], 1, 1024 / 4);
    ferry_device_close(device);
}
