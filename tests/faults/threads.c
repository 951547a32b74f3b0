/* Many threads on the same objects. Each checks its own results, and ThreadSanitizer the rest. */
#include "faults.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

#include "fake.h"

enum { THREADS = 8 };

static objects shared;
static pthread_barrier_t start;

/* Each thread gets its number. */
static void run_threads(void *(*work)(void *))
{
    static size_t numbers[THREADS];
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++) {
        numbers[i] = i;
        assert_int_equal(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

/* Frees its memory with work still queued, which would spoil another thread's if it were reused. */
static void compute_and_verify(ferry_device *device, ferry_queue *queue, ferry_program *program,
                               uint8_t mark)
{
    uint8_t *memory = NULL, back[OBJECT_BYTES];
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, OBJECT_BYTES, (void **)&memory));
    assert_ok(ferry_fill(queue, memory, &mark, 1, OBJECT_BYTES));
    assert_ok(launch_increment(queue, program, memory, OBJECT_BYTES));
    assert_ok(ferry_copy(queue, back, memory, OBJECT_BYTES));
    for (size_t i = 0; i < OBJECT_BYTES; i++)
        assert_int_equal(back[i], (uint8_t)(mark + increment()));
    assert_ok(launch_increment(queue, program, memory, OBJECT_BYTES));
    assert_ok(ferry_free(memory));
}

static void use_events(ferry_queue *queue)
{
    ferry_event *event = NULL;
    uint64_t ns = 0;
    assert_ok(ferry_queue_wait(queue, shared.event));
    assert_ok(ferry_event_record(shared.queue, &event));
    assert_ok(ferry_event_elapsed_ns(shared.event, event, &ns));
    ferry_event_destroy(event);
}

static void use_buffer(ferry_queue *queue, uint8_t mark)
{
    uint8_t byte = 0;
    ferry_buffer *buffer = NULL;
    ferry_buffer_desc tied = {.bytes = 1, .write_back = &byte};
    assert_ok(ferry_buffer_create(shared.device, &tied, &buffer));
    assert_ok(ferry_fill(queue, ferry_buffer_address(buffer), &mark, 1, 1));
    assert_ok(ferry_buffer_destroy(buffer));
    assert_int_equal(byte, mark);
}

/* A scan uses the queue's scratch memory and a kernel that is loaded on first use. Compiling that
 * would add only time on a real driver. */
static void use_staging_kernel(ferry_queue *queue, size_t count)
{
    void *memory = NULL;
    assert_ok(ferry_alloc(shared.device, FERRY_MEM_DEVICE, count, &memory));
    assert_ok(ferry_scan(
        queue,
        &(ferry_scan_desc){
            .dst = memory, .src = memory, .count = count, .type = FERRY_U8, .dst_type = FERRY_U8}));
    assert_ok(ferry_free(memory));
}

static void *share_everything(void *number)
{
    size_t self = *(size_t *)number;
    pthread_barrier_wait(&start);
    for (size_t round = 0; round < 100; round++) {
        uint8_t mark = (uint8_t)(self + THREADS * round);
        ferry_queue *own = NULL;
        assert_ok(ferry_queue_create(shared.device, &own));
        ferry_queue *queue = (self + round) % 2 ? own : shared.queue;
        compute_and_verify(shared.device, queue, shared.program, mark);
        switch ((self + round / 2) % 4) {
        case 0: use_events(queue); break;
        case 1: use_buffer(queue, mark); break;
        case 2: assert_ok(ferry_sequence_run(queue, shared.sequence)); break;
        default: assert_ok(ferry_device_trim(shared.device));
        }
        if (is_fake())
            use_staging_kernel(queue, (round + 1) << 14);
        ferry_queue_destroy(own);
    }
    return NULL;
}

PROCESS_TEST(share_a_device_its_queues_and_a_kernel)
{
    create_objects(&shared, "usual");
    assert_ok(ferry_queue_finish(shared.queue));
    run_threads(share_everything);
    assert_ok(destroy_objects(&shared));
    assert_int_equal(fake_live_objects(), 0);
}

PROCESS_TEST(share_them_while_tracing)
{
    setenv("FERRY_TRACE", text_of("/proc/self/fd/%d", memfd_create("trace", 0)), 1);
    body_of_share_a_device_its_queues_and_a_kernel();
}

PROCESS_TEST(share_them_in_the_checked_mode)
{
    setenv("FERRY_CHECK", "1", 1);
    body_of_share_a_device_its_queues_and_a_kernel();
}

static void count_message(ferry_log_level level, const char *message, void *count)
{
    (void)level;
    (void)message;
    ++*(atomic_size_t *)count;
}

/* The driver starts, the device dies and the cache fills, while other threads do the same. */
static void *open_build_and_close(void *number)
{
    static atomic_size_t messages;
    size_t self = *(size_t *)number;
    pthread_barrier_wait(&start);
    for (size_t round = 0; round < (is_fake() ? 40 : 2); round++) {
        char variant[32];
        snprintf(variant, sizeof variant, "%zu", round);
        ferry_log_set_callback(FERRY_LOG_DEBUG, count_message, &messages);
        ferry_device *device = open_device();
        ferry_program *program = create_program(device, is_fake() ? variant : "usual");
        ferry_device_close(device);
        compute_and_verify(device, ferry_device_queue(device), program, (uint8_t)self);
        ferry_program_destroy(program);
    }
    assert_true(messages > 0);
    return NULL;
}

PROCESS_TEST(open_build_and_close_at_once)
{
    if (is_fake())
        setenv("FERRY_CACHE_MAX_MB", "1", 1);
    run_threads(open_build_and_close);
    assert_int_equal(fake_live_objects(), 0);
}

static void *work_until_lost(void *number)
{
    ferry_queue *queue = NULL;
    ferry_kernel *fault = NULL;
    assert_ok(ferry_queue_create(shared.device, &queue));
    assert_ok(ferry_program_kernel(shared.program, "fault", &fault));
    pthread_barrier_wait(&start);
    ferry_status status = FERRY_OK;
    for (size_t round = 0; status == FERRY_OK; round++) {
        void *memory = NULL;
        if (*(size_t *)number == 0 && round == 100)
            assert_ok(ferry_launch(queue, fault, &(ferry_launch_desc){.items = {1}}));
        status = ferry_alloc(shared.device, FERRY_MEM_DEVICE, OBJECT_BYTES, &memory);
        if (status == FERRY_OK)
            status = launch_increment(queue, shared.program, memory, OBJECT_BYTES);
        assert_ok(ferry_free(memory));
        if (status == FERRY_OK)
            status = ferry_queue_finish(queue);
    }
    assert_refused(status, FERRY_ERR_DEVICE_LOST, "on purpose");
    assert_refused(ferry_device_trim(shared.device), FERRY_ERR_DEVICE_LOST, "on purpose");
    ferry_queue_destroy(queue);
    return NULL;
}

PROCESS_TEST(device_is_lost_under_them)
{
    require(is_fake(), "the test-only plugin");
    create_objects(&shared, "usual");
    run_threads(work_until_lost);
    assert_refused(destroy_objects(&shared), FERRY_ERR_DEVICE_LOST, "on purpose");
    assert_int_equal(fake_live_objects(), 0);
    /* Calls that were on their way when it was lost still reach the plugin. */
    if (fake.broken_rule && strstr(fake.broken_rule, "a lost device"))
        fake.broken_rule = NULL;
}
