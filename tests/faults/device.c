/* A device that faults, that is full, whose memory is gone, or that runs for long. */
#include "faults.h"

#include <malloc.h>
#include <sys/mman.h>

/* On a CPU the same store would end the process. */
PROCESS_TEST(kernel_fault_loses_the_device)
{
    static const char source[] = "FERRY_KERNEL void use(FERRY_GLOBAL uint8_t *bytes)\n"
                                 "{\n"
                                 "    bytes[((uint64_t)1 << 40) + ferry_global_id(0)] = 1;\n"
                                 "}\n";
    static objects all;
    require(strstr(ferry_device_get_info(open_device())->vendor, "NVIDIA"),
            "a GPU that reports faults");
    create_objects(&all, "usual");
    ferry_program *faulty = NULL;
    assert_ok(ferry_program_create(all.device, &(ferry_program_desc){.code = source}, &faulty));
    assert_ok(launch_increment(all.queue, faulty, all.memory, OBJECT_BYTES));
    assert_refused(ferry_queue_finish(all.queue), FERRY_ERR_DEVICE_LOST, "a kernel faulted");

    const char *cause = text_of("%s", ferry_last_error());
    void *none = NULL;
    assert_refused(ferry_alloc(all.device, FERRY_MEM_DEVICE, 8, &none), FERRY_ERR_DEVICE_LOST,
                   cause);
    assert_refused(ferry_event_wait(all.event), FERRY_ERR_DEVICE_LOST, cause);
    assert_refused(launch_increment(all.queue, all.program, all.memory, OBJECT_BYTES),
                   FERRY_ERR_DEVICE_LOST, cause);
    ferry_program_destroy(faulty);
    ferry_device_close(all.device);
    assert_refused(destroy_objects(&all), FERRY_ERR_DEVICE_LOST, cause);
    assert_int_equal(all.written_back[0], 0);
}

/* The memory is never touched, so a CPU device takes only addresses. */
PROCESS_TEST(memory_runs_out_and_comes_back)
{
    enum { PARTS = 16, MOST = 4096 };
    static objects all;
    static void *taken[MOST];
    ferry_device *device = open_device();
    require(!is_nvidia_opencl(device) || getenv("FERRY_TEST_SLOW"),
            "FERRY_TEST_SLOW=1, since this driver takes a minute to fill its device");
    create_objects(&all, "usual");
    ferry_device_close(device);
    assert_ok(ferry_queue_finish(all.queue));
    const ferry_device_info *info = ferry_device_get_info(all.device);
    size_t part = smaller_of(info->memory_bytes / PARTS, info->max_alloc_bytes), count = 0;
    ferry_status status;
    while ((status = ferry_alloc(all.device, FERRY_MEM_DEVICE, part, &taken[count])) == FERRY_OK)
        assert_between(++count, 1, smaller_of(info->memory_bytes / part, MOST - 1));
    assert_refused(status, FERRY_ERR_NO_MEMORY, info->selector, text_of("%zu more bytes", part));
    assert_null(taken[count]);
    assert_true(count > 0);

    assert_ok(ferry_free(taken[0]));
    assert_ok(ferry_alloc(all.device, FERRY_MEM_DEVICE, part, &taken[0]));
    while (count > 0)
        assert_ok(ferry_free(taken[--count]));
    assert_ok(destroy_objects(&all));
    assert_written_back(&all);
}

/* Large, so that a driver which takes it from malloc unmaps it too. */
PROCESS_TEST(memory_that_went_back_to_the_driver_is_refused)
{
    ferry_device *device = open_device();
    ferry_queue *queue = ferry_device_queue(device);
    char *gone = NULL, byte = 0;
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, 48 << 20, (void **)&gone));
    assert_ok(ferry_free(gone));
    assert_ok(ferry_device_trim(device));
    assert_invalid(ferry_copy(queue, &byte, gone, 1), "src", "freed");
    assert_invalid(ferry_copy(queue, gone + 4096, &byte, 1), "dst", "freed");
    ferry_device_close(device);
}

PROCESS_TEST(host_range_that_ends_in_a_hole_is_refused)
{
    enum { PAGES = 1 << 16 };
    ferry_device *device = open_device();
    char *host = mmap(NULL, 2 * PAGES, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_int_equal(mprotect(host + PAGES, PAGES, PROT_NONE), 0);
    ferry_buffer *buffer = NULL;
    ferry_buffer_desc desc = {.bytes = PAGES + 1, .init = host};
    assert_invalid(ferry_buffer_create(device, &desc, &buffer), "init", "cannot be read");
    desc.bytes = PAGES;
    assert_ok(ferry_buffer_create(device, &desc, &buffer));
    assert_ok(ferry_buffer_destroy(buffer));
    ferry_device_close(device);
}

/* The bytes that malloc has handed out afterwards, to Ferry and to the driver. */
static size_t heap_after(const objects *all, size_t rounds)
{
    for (size_t i = 0; i < rounds; i++) {
        void *memory = NULL;
        assert_ok(ferry_alloc(all->device, FERRY_MEM_DEVICE, OBJECT_BYTES, &memory));
        assert_ok(launch_increment(all->queue, all->program, memory, OBJECT_BYTES));
        assert_ok(ferry_free(memory));
        if (i % 100 == 99)
            assert_ok(ferry_queue_finish(all->queue));
    }
    assert_ok(ferry_queue_finish(all->queue));
    assert_ok(ferry_device_trim(all->device));
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}

/* The smallest leak would be 32 bytes a round. Drivers' own pools get a quarter of that. */
PROCESS_TEST(heap_stays_flat)
{
    static objects all;
    const char *asked = getenv("FERRY_TEST_ROUNDS");
    size_t rounds = asked ? strtoul(asked, NULL, 10) : 20000;
    require(mallinfo2().uordblks > 0, "libc's own malloc");
    create_objects(&all, "usual");
    size_t warm = heap_after(&all, 5000);
    assert_between(heap_after(&all, rounds), 1, warm + 8 * rounds);
    assert_ok(destroy_objects(&all));
}
