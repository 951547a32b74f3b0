/* Fails each host allocation and each call to the plugin in turn, during a tour of the whole API.
 * The call that meets the failure reports it or does without; the same call then works; the
 * results are right; and nothing is left on the heap or in the plugin. */
#include "unit.h"

#include <inttypes.h>
#include <sys/mman.h>

#include "heap.h"

enum { BYTES = 256, SCAN_COUNT = 1 << 20 };

typedef struct tour {
    ferry_device *device, *other;
    ferry_queue *queue;
    ferry_program *program, *cached;
    ferry_kernel *kernel;
    ferry_buffer *buffer;
    ferry_event *event;
    ferry_sequence *sequence;
    char *memory, *large, *far;
    char written_back[BYTES], read_back[BYTES];
} tour;

static ferry_status injected;
static size_t reported;
static bool is_lost;

/* Whether to make the call again. */
static bool met_failure(int line, ferry_status status)
{
    heap.keeps_failing &= status == FERRY_OK;
    if (status == FERRY_OK)
        return false;
    const char *message = ferry_last_error();
    bool is_named = heap.has_failed ? strstr(message, "memory") || strstr(message, "full")
                                    : fake.failed_slot && strstr(message, fake.failed_slot);
    /* A driver that does not start is not available, whatever its reason. */
    is_lost = status == FERRY_ERR_DEVICE_LOST;
    if (!is_named || (status != injected && status != FERRY_ERR_UNAVAILABLE) || reported++ > 0)
        fail_at(__FILE__, line, "%s, report %zu: %s", ferry_status_name(status), reported, message);
    return !is_lost;
}

#define STEP(call)                                      \
    do {                                                \
        heap_forget_places();                           \
        while (!is_lost && met_failure(__LINE__, call)) \
            ;                                           \
    } while (0)

static void create_objects(tour *t)
{
    static const ferry_header header = {"header.h", ""};
    static const char *const define = "NAME=1";
    ferry_program_desc source = {.code = "any",
                                 .headers = &header,
                                 .header_count = 1,
                                 .defines = &define,
                                 .define_count = 1};
    ferry_buffer_desc tied = {.bytes = BYTES, .init = t->read_back, .write_back = t->written_back};
    const ferry_backend_info *backend = NULL;
    STEP(ferry_device_open("fake:0", &t->device));
    STEP(ferry_device_open("fake:1", &t->other));
    STEP(ferry_backend_query(0, &backend));
    STEP(ferry_queue_create(t->device, &t->queue));
    STEP(ferry_program_create(t->device, &source, &t->program));
    STEP(ferry_program_create(t->device, &source, &t->cached));
    STEP(ferry_program_kernel(t->cached, "use", &t->kernel));
    STEP(ferry_alloc(t->device, FERRY_MEM_DEVICE, BYTES, (void **)&t->memory));
    STEP(ferry_alloc(t->device, FERRY_MEM_HOST, SCAN_COUNT, (void **)&t->large));
    STEP(ferry_alloc(t->other, FERRY_MEM_DEVICE, BYTES, (void **)&t->far));
    STEP(ferry_buffer_create(t->device, &tied, &t->buffer));
}

static ferry_status launch_use(const tour *t, ferry_queue *queue)
{
    return ferry_launch(queue, t->kernel,
                        &(ferry_launch_desc){ONE_ITEM, ARGS(ferry_arg_ptr(t->memory))});
}

static ferry_status record(tour *t)
{
    ferry_queue *recorder = NULL;
    ferry_status status = ferry_sequence_begin(t->device, &recorder);
    if (status == FERRY_OK)
        status = launch_use(t, recorder);
    if (status == FERRY_OK)
        status = ferry_copy(recorder, ferry_buffer_address(t->buffer), t->memory, BYTES);
    if (status == FERRY_OK)
        return ferry_sequence_end(recorder, &t->sequence);
    ferry_queue_destroy(recorder);
    return status;
}

static void do_work(tour *t)
{
    ferry_copy_2d_desc rows = {.dst = t->large,
                               .src = t->read_back,
                               .rows = 4,
                               .row_bytes = 8,
                               .dst_pitch = 9,
                               .src_pitch = 10};
    ferry_scan_desc scan = {.dst = t->large,
                            .src = t->large,
                            .count = SCAN_COUNT,
                            .type = FERRY_U8,
                            .dst_type = FERRY_U8};
    STEP(ferry_fill(ferry_device_queue(t->other), t->far, "x", 1, BYTES));
    STEP(ferry_copy(t->queue, t->memory, t->far, BYTES));
    STEP(ferry_copy(t->queue, t->read_back, t->memory, BYTES));
    STEP(ferry_copy_2d(t->queue, &rows));
    STEP(ferry_scan(t->queue, &scan));
    STEP(ferry_event_record(t->queue, &t->event));
    STEP(ferry_queue_wait(ferry_device_queue(t->device), t->event));
    STEP(ferry_event_query(t->event, &(bool){false}));
    STEP(ferry_event_elapsed_ns(t->event, t->event, &(uint64_t){0}));
    STEP(record(t));
    STEP(ferry_sequence_run(t->queue, t->sequence));
    STEP(ferry_sequence_run(ferry_device_queue(t->device), t->sequence));
    STEP(launch_use(t, t->queue));
    assert_ok(ferry_free(t->large));
    STEP(ferry_device_trim(t->device));
    STEP(launch_use(t, t->queue));
}

/* Clean-up cannot fail, and leaves the thread's message alone. */
static void destroy_objects(tour *t)
{
    char message[512];
    snprintf(message, sizeof message, "%s", ferry_last_error());
    ferry_device_close(t->device);
    ferry_program_destroy(t->program);
    ferry_program_destroy(t->cached);
    ferry_sequence_destroy(t->sequence);
    assert_ok(ferry_free(t->memory));
    assert_ok(ferry_free(t->far));
    ferry_event_destroy(t->event);
    ferry_device_close(t->other);
    if (strncmp(ferry_last_error(), message, strlen(message)) != 0)
        fail_with("clean-up set the message: %s", ferry_last_error());

    if (!is_lost)
        STEP(ferry_fill(t->queue, ferry_buffer_address(t->buffer), "y", 1, 1));
    ferry_queue_destroy(t->queue);
    ferry_status status = ferry_buffer_destroy(t->buffer);
    if (is_lost)
        return;
    met_failure(__LINE__, status);
    if (status == FERRY_OK)
        assert_memory_equal(t->written_back, "yxxx", 4);
}

static void tour_the_objects(void)
{
    tour t = {0};
    create_objects(&t);
    do_work(&t);
    if (!is_lost)
        assert_int_equal(t.read_back[BYTES - 1], 'x');
    destroy_objects(&t);
}

static void tour_the_compilers(void)
{
    tour t = {0};
    ferry_bundle *bundle = NULL;
    ferry_kernel_list *list = NULL;
    ferry_program_desc source = {.code = "any"};
    STEP(ferry_device_open("fake", &t.device));
    STEP(ferry_backend_compile("fake", &source, &list));
    STEP(ferry_bundle_create(&source, &(const char *){"fake"}, 1, &bundle));
    if (!bundle)
        fail_with("there is no bundle");
    ferry_program_desc bundled = {
        .code = bundle->bytes, .code_bytes = bundle->size, .format = FERRY_FORMAT_BUNDLE};
    STEP(ferry_program_create(t.device, &bundled, &t.program));
    STEP(ferry_alloc(t.device, FERRY_MEM_DEVICE, BYTES, (void **)&t.memory));
    ferry_operand x = ferry_each("x", FERRY_U8, t.memory);
    ferry_formula formula = {"TWICE(x)", "#define TWICE(a) (2 * (a))", &x, .operand_count = 1};
    ferry_map_desc map = {t.memory, BYTES, FERRY_U8, .formula = &formula};
    STEP(ferry_map(ferry_device_queue(t.device), &map));
    assert_ok(ferry_free(t.memory));
    ferry_program_destroy(t.program);
    ferry_bundle_destroy(bundle);
    ferry_kernel_list_destroy(list);
    ferry_device_close(t.device);
}

static void (*route)(void) = tour_the_objects;

static void take_tour(void)
{
    reported = 0;
    is_lost = false;
    route();
    heap.keeps_failing = false;
    heap.fail_countdown = fake.fail_countdown = 0;
    if (fake.broken_rule)
        fail_with("the core broke the rule that %s", fake.broken_rule);
    assert_int_equal(fake_live_objects(), 0);
}

/* A long message stays on the heap until the next. */
static size_t settled_heap(void)
{
    assert_invalid(ferry_queue_finish(NULL), "NULL");
    return heap_in_use();
}

static void ignore_message(ferry_log_level level, const char *message, void *user)
{
    (void)level;
    (void)message;
    (void)user;
}

/* A backend lives until exit, so only a tour on one that has started leaves the heap as it was. */
typedef enum start { WARM, COLD } start;

static void fail_each_in_turn(size_t *countdown, ferry_status status, start from, bool persists)
{
    ferry_log_set_callback(FERRY_LOG_DEBUG, ignore_message, NULL);
    injected = fake.fail_status = status;
    fake.holds_work = true;
    fake.device_count = 2;
    fake.infos[1].has_usm = false;
    take_tour();
    size_t turn = 0, reports = 0;
    do {
        describe_case("failure %zu, as %s", ++turn, ferry_status_name(status));
        if (from == COLD)
            use_config(text_of("[fake]\nlibrary = \"%s\"\n", fake_library()));
        setenv("FERRY_CACHE_DIR", text_of("%s/%" PRIx64, scratch_folder(), random_bits()), 1);
        size_t before = settled_heap();
        heap = (heap_state){.keeps_failing = persists};
        fake.failed_slot = NULL;
        *countdown = turn;
        take_tour();
        reports += reported;
        if (from == WARM)
            assert_int_equal(settled_heap(), before);
    } while (heap.has_failed || fake.failed_slot);
    print_message("%zu failures, %zu of them reported\n", turn - 1, reports);
    assert_between(reports, 30, turn);
}

static void fail_each_allocation(start from)
{
    fail_each_in_turn(&heap.fail_countdown, FERRY_ERR_NO_MEMORY, from, false);
}

static void fail_each_call(ferry_status status, start from)
{
    fail_each_in_turn(&fake.fail_countdown, status, from, false);
}

/* Writing its files is most of a tour's time. */
static void turn_cache_off(void)
{
    setenv("FERRY_CACHE_MAX_MB", "0", 1);
}

TEST(each_host_allocation_fails)
{
    fail_each_allocation(WARM);
    turn_cache_off();
    fail_each_allocation(COLD);
}

TEST(each_fails_for_a_bundle_or_a_formula)
{
    turn_cache_off();
    route = tour_the_compilers;
    fail_each_allocation(WARM);
    route = tour_the_objects;
}

TEST(host_memory_stays_out_until_it_is_reported)
{
    turn_cache_off();
    fail_each_in_turn(&heap.fail_countdown, FERRY_ERR_NO_MEMORY, WARM, true);
}

TEST(each_plugin_call_fails)
{
    fail_each_call(FERRY_ERR_DRIVER, WARM);
    fail_each_call(FERRY_ERR_DEVICE_LOST, WARM);
    turn_cache_off();
    fail_each_call(FERRY_ERR_DRIVER, COLD);
    fail_each_call(FERRY_ERR_NO_MEMORY, WARM);
}

TEST(each_fails_while_tracing)
{
    turn_cache_off();
    setenv("FERRY_TRACE", text_of("/proc/self/fd/%d", memfd_create("trace", 0)), 1);
    fail_each_allocation(WARM);
    fail_each_call(FERRY_ERR_DRIVER, WARM);
}

TEST(each_fails_in_the_checked_mode)
{
    turn_cache_off();
    setenv("FERRY_CHECK", "1", 1);
    fail_each_allocation(WARM);
    fail_each_call(FERRY_ERR_DRIVER, WARM);
    fail_each_call(FERRY_ERR_DEVICE_LOST, WARM);
}
