/* The slots for memory, queues, events, images and interop. On the test driver the results count;
 * in Intel's simulation mode, only that the driver takes every call. An argument picks tests. */
#include "harness.h"

#include <level_zero/ze_api.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static void fill_words(ferry_plugin_queue *queue, const ferry_plugin_memory *memory, uint32_t word)
{
    ferry_plugin_span all = bed_span(memory, 0);
    assert_ok(bed.plugin->fill(queue, &all, &word, sizeof word, memory->bytes / sizeof word));
}

static void copy_all(ferry_plugin_queue *queue, const ferry_plugin_memory *to,
                     const ferry_plugin_memory *from)
{
    ferry_plugin_span dst = bed_span(to, 0), src = bed_span(from, 0);
    assert_ok(bed.plugin->copy(queue, &dst, &src, from->bytes));
}

static uint8_t *make_pattern(size_t bytes)
{
    uint8_t *made = test_malloc(bytes);
    for (size_t i = 0; i < bytes; i++)
        made[i] = (uint8_t)(i + i / 251);
    return made;
}

static ferry_plugin_event *record(ferry_plugin_queue *queue, bool timed)
{
    ferry_plugin_event *event = NULL;
    assert_ok(bed.plugin->event_record(queue, timed, &event));
    return event;
}

static void commands_run_in_order(void **state)
{
    (void)state;
    const uint32_t word = 0x01020304;
    ferry_plugin_memory device = bed_alloc(FERRY_MEM_DEVICE, 64),
                        shared = bed_alloc(FERRY_MEM_SHARED, 64),
                        host = bed_alloc(FERRY_MEM_HOST, 64);
    fill_words(bed.queue, &device, word);
    copy_all(bed.queue, &shared, &device);
    copy_all(bed.queue, &host, &shared);
    assert_ok(bed.plugin->queue_finish(bed.queue));
    bed_expect_bytes((char *)host.address + 60, &word, sizeof word);
    bed.plugin->memory_free(bed.device, &device);
    bed.plugin->memory_free(bed.device, &shared);
    bed.plugin->memory_free(bed.device, &host);
}

static void memory_is_idle_after_a_finish(void **state)
{
    (void)state;
    ferry_plugin_memory memory = bed_alloc(FERRY_MEM_DEVICE, 64);
    fill_words(bed.queue, &memory, 0);
    assert_ok(bed.plugin->queue_finish(bed.queue));
    bed.plugin->memory_free(bed.device, &memory);
}

static void ordinary_memory_goes_there_and_back(void **state)
{
    (void)state;
    size_t bytes = ((size_t)7 << 20) + 13; /* several bounce slots, and part of one */
    uint8_t *sent = make_pattern(bytes), *got = test_calloc(bytes, 1);
    ferry_plugin_memory memory = bed_alloc(FERRY_MEM_DEVICE, bytes + 3);
    ferry_plugin_span dst = bed_span(&memory, 3), src = {.address = sent};
    assert_ok(bed.plugin->copy(bed.queue, &dst, &src, bytes));
    bed_download(got, &memory, 3, bytes);
    bed_expect_bytes(got, sent, bytes);
    bed.plugin->memory_free(bed.device, &memory);
    test_free(sent);
    test_free(got);
}

/* Each round drops its event while pending and awaited; there are enough to use them again. */
static void queues_wait_for_dropped_events(void **state)
{
    (void)state;
    ferry_plugin_queue *other = NULL;
    assert_ok(bed.plugin->queue_create(bed.device, &other));
    ferry_plugin_memory between = bed_alloc(FERRY_MEM_DEVICE, 4),
                        out = bed_alloc(FERRY_MEM_HOST, 4);
    for (uint32_t round = 0; round < 100; round++) {
        fill_words(other, &between, round);
        ferry_plugin_event *filled = record(other, false);
        assert_ok(bed.plugin->queue_wait(bed.queue, filled));
        bed.plugin->event_destroy(filled);
        copy_all(bed.queue, &out, &between);
        assert_ok(bed.plugin->queue_finish(bed.queue));
        bed_expect_bytes(out.address, &round, sizeof round);
    }
    assert_ok(bed.plugin->queue_finish(other));
    bed.plugin->queue_destroy(other);
    bed.plugin->memory_free(bed.device, &between);
    bed.plugin->memory_free(bed.device, &out);
}

static void dropped_events_wait_for_the_device(void **state)
{
    (void)state;
    for (size_t i = 0; i < 300; i++)
        bed.plugin->event_destroy(record(bed.queue, true));
    assert_ok(bed.plugin->queue_finish(bed.queue));
}

/* The test driver holds work back until the host waits, for as long as this suite tells it. */
static void appends_do_not_block(void **state)
{
    (void)state;
    enum { COUNT = 200 }; /* more than one block of events */
    ferry_plugin_event *events[COUNT];
    for (size_t i = 0; i < COUNT; i++)
        events[i] = record(bed.queue, false);
    bool done = true;
    assert_ok(bed.plugin->event_wait(events[0], &done));
    if (done && device_computes())
        fail_msg("[blocked] the event is done before anyone waited for it");
    assert_ok(bed.plugin->event_wait(events[COUNT - 1], NULL));
    for (size_t i = 0; i < COUNT; i++) {
        assert_ok(bed.plugin->event_wait(events[i], &done));
        assert_true(done);
        bed.plugin->event_destroy(events[i]);
    }
}

static int64_t now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

/* The bounds are the host's own readings around the two events, so a slow machine only widens them.
 * The test driver's clock wraps just after the first event. */
static void time_is_right_across_a_wrap(void **state)
{
    (void)state;
    int64_t before_first = now_ns(), forward = 0, backward = 0;
    ferry_plugin_event *first = record(bed.queue, true);
    assert_ok(bed.plugin->event_wait(first, NULL));
    int64_t after_first = now_ns();
    /* More than a whole turn of the clock, where the suite makes it narrow. */
    bool is_narrow = getenv("FERRY_TEST_DRIVER_TIMER_BITS");
    nanosleep(&(struct timespec){is_narrow ? 4 : 0, 20000000}, NULL);
    int64_t before_second = now_ns();
    ferry_plugin_event *second = record(bed.queue, true);
    assert_ok(bed.plugin->event_wait(second, NULL));
    int64_t after_second = now_ns(), tick = 100;

    assert_ok(bed.plugin->event_elapsed(first, second, &forward));
    assert_ok(bed.plugin->event_elapsed(second, first, &backward));
    if (device_computes() && (forward < before_second - after_first - tick ||
                              forward > after_second - before_first + tick))
        fail_msg("[wrong time] %lld ns", (long long)forward);
    assert_int_equal(backward, -forward);
    bed.plugin->event_destroy(first);
    bed.plugin->event_destroy(second);
}

static void round_trip_image(const ferry_image_desc *desc, ferry_image_region region, size_t pixel)
{
    region.row_pitch = region.width * pixel + 5;
    region.layer_pitch = region.row_pitch * (region.height + 1);
    size_t bytes = region.layer_pitch * region.layers;
    uint8_t *sent = make_pattern(bytes), *got = make_pattern(bytes);
    for (size_t layer = 0; layer < region.layers; layer++)
        for (size_t row = 0; row < region.height; row++)
            memset(got + layer * region.layer_pitch + row * region.row_pitch, 0,
                   region.width * pixel);
    ferry_plugin_image *image = NULL;
    assert_ok(bed.plugin->image_create(bed.device, desc, &image));
    assert_ok(bed.plugin->image_copy(bed.queue, image, sent, &region, true));
    assert_ok(bed.plugin->image_copy(bed.queue, image, got, &region, false));
    assert_ok(bed.plugin->queue_finish(bed.queue));
    bed_expect_bytes(got, sent, bytes);
    bed.plugin->image_destroy(image);
    test_free(sent);
    test_free(got);
}

static void image_regions_keep_their_pitch(void **state)
{
    (void)state;
    if (!bed.info.has_images)
        skip();
    round_trip_image(&(ferry_image_desc){.width = 9, .height = 7, .channels = 1, .type = FERRY_U8},
                     (ferry_image_region){.x = 2, .y = 1, .width = 5, .height = 6, .layers = 1}, 1);
    /* A layer of this region takes two bounce slots. */
    round_trip_image(
        &(ferry_image_desc){
            .width = 512, .height = 300, .layers = 3, .channels = 4, .type = FERRY_F32},
        (ferry_image_region){.x = 1, .y = 2, .layer = 1, .width = 511, .height = 298, .layers = 2},
        16);
}

static void imports_are_checked(void **state)
{
    (void)state;
    ferry_plugin_memory owned = bed_alloc(FERRY_MEM_DEVICE, 65536), imported = {0};
    ferry_import_desc desc = {.native = (char *)owned.address + 256, .bytes = 1024};
    assert_ok(bed.plugin->memory_import(bed.device, &desc, &imported));
    assert_ptr_equal(imported.address, desc.native);
    bed.plugin->memory_free(bed.device, &imported);

    desc.bytes = (size_t)1 << 30;
    assert_refused(bed.plugin->memory_import(bed.device, &desc, &imported), FERRY_ERR_INVALID,
                   "the allocation ends");
    desc.kind = FERRY_MEM_HOST;
    assert_refused(bed.plugin->memory_import(bed.device, &desc, &imported), FERRY_ERR_INVALID,
                   "not host memory");
    desc = (ferry_import_desc){.native = &desc, .bytes = 8};
    assert_refused(bed.plugin->memory_import(bed.device, &desc, &imported), FERRY_ERR_INVALID,
                   "not device memory");
    bed.plugin->memory_free(bed.device, &owned);
}

/* The application's fill has no barrier after it. */
static void wrapped_lists_stay_in_order(void **state)
{
    (void)state;
    const uint32_t word = 0xfeedf00d;
    void *context = NULL, *device = NULL;
    bed.plugin->device_native(bed.device, &context, &device);
    assert_true(context && device);
    ferry_plugin_queue *owner = NULL, *wrapper = NULL;
    assert_refused(bed.plugin->queue_wrap(bed.device, NULL, &wrapper), FERRY_ERR_INVALID, "NULL");
    assert_ok(bed.plugin->queue_create(bed.device, &owner));
    void *list = NULL;
    assert_ok(bed.plugin->queue_native(owner, &list));
    assert_ok(bed.plugin->queue_wrap(bed.device, list, &wrapper));

    ferry_plugin_memory between = bed_alloc(FERRY_MEM_DEVICE, 4),
                        out = bed_alloc(FERRY_MEM_HOST, 4);
    assert_int_equal(
        zeCommandListAppendMemoryFill(list, between.address, &word, 4, 4, NULL, 0, NULL),
        ZE_RESULT_SUCCESS);
    copy_all(wrapper, &out, &between);
    assert_ok(bed.plugin->queue_finish(wrapper));
    bed_expect_bytes(out.address, &word, sizeof word);
    bed.plugin->queue_destroy(wrapper);
    assert_ok(bed.plugin->queue_finish(owner));
    bed.plugin->queue_destroy(owner);
    bed.plugin->memory_free(bed.device, &between);
    bed.plugin->memory_free(bed.device, &out);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(commands_run_in_order),
        cmocka_unit_test(memory_is_idle_after_a_finish),
        cmocka_unit_test(ordinary_memory_goes_there_and_back),
        cmocka_unit_test(queues_wait_for_dropped_events),
        cmocka_unit_test(appends_do_not_block),
        cmocka_unit_test(time_is_right_across_a_wrap),
        cmocka_unit_test(dropped_events_wait_for_the_device),
        cmocka_unit_test(image_regions_keep_their_pitch),
        cmocka_unit_test(imports_are_checked),
        cmocka_unit_test(wrapped_lists_stay_in_order),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, bed_open, bed_close);
}
