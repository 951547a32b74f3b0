/* Order in a queue and between queues, and events. */
#include "suite.h"

#include <threads.h>
#include <time.h>

static ferry_queue *create_queue(void)
{
    ferry_queue *made = NULL;
    assert_ok(ferry_queue_create(device, &made));
    return made;
}

static ferry_event *record(ferry_queue *on)
{
    ferry_event *event = NULL;
    assert_ok(ferry_event_record(on, &event));
    return event;
}

TEST(commands_run_in_order)
{
    region data = region_create(SLOW_BYTES, 0), copy = region_create(SLOW_BYTES, 0);
    launch_slow_work(queue, data.device, data.host);
    assert_ok(ferry_copy(queue, copy.device, data.device, SLOW_BYTES));
    memcpy(copy.host, data.host, SLOW_BYTES);
    assert_ok(ferry_fill(queue, data.device, "x", 1, SLOW_BYTES));
    memset(data.host, 'x', SLOW_BYTES);
    launch_slow_work(queue, data.device, data.host);
    region_verify(data);
    region_verify(copy);
}

TEST(finish_and_destroy_wait_for_the_work)
{
    region data = region_create(SLOW_BYTES, 0);
    ferry_queue *other = create_queue();
    launch_slow_work(other, data.device, data.host);
    assert_ok(ferry_queue_finish(other));
    region_verify(data);
    launch_slow_work(other, data.device, data.host);
    ferry_queue_destroy(other);
    region_verify(data);
}

TEST(wait_orders_two_queues)
{
    region data = region_create(SLOW_BYTES, 0);
    ferry_queue *both[] = {create_queue(), queue};
    for (size_t turn = 0; turn < 5; turn++) {
        launch_slow_work(both[turn % 2], data.device, data.host);
        ferry_event *done = record(both[turn % 2]);
        assert_ok(ferry_queue_wait(both[(turn + 1) % 2], done));
        ferry_event_destroy(done);
    }
    region_verify(data);
    ferry_queue_destroy(both[0]);
}

TEST(event_wait_blocks_until_the_work_is_done)
{
    region data = region_create(SLOW_BYTES, 0);
    ferry_queue *other = create_queue();
    launch_slow_work(other, data.device, data.host);
    ferry_event *event = record(other);
    assert_ok(ferry_event_wait(event));
    bool done = false;
    assert_ok(ferry_event_query(event, &done));
    assert_true(done);
    region_verify(data);
    ferry_event_destroy(event);
    ferry_queue_destroy(other);
}

TEST(event_completes_when_only_polled)
{
    region data = region_create(SLOW_BYTES, 0);
    ferry_queue *other = create_queue();
    launch_slow_work(other, data.device, data.host);
    ferry_event *event = record(other);
    bool done = false;
    for (size_t polls = 0; !done && polls < 60000; polls++) {
        thrd_sleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        assert_ok(ferry_event_query(event, &done));
    }
    assert_true(done);
    region_verify(data);
    ferry_event_destroy(event);
    ferry_queue_destroy(other);
}

static uint64_t host_clock_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

TEST(first_event_keeps_the_order)
{
    region data = region_create(SLOW_BYTES, 0), copy = region_create(SLOW_BYTES, 0);
    ferry_queue *other = create_queue();
    launch_slow_work(other, data.device, data.host);
    ferry_event_destroy(record(other));
    assert_ok(ferry_copy(other, copy.device, data.device, SLOW_BYTES));
    memcpy(copy.host, data.host, SLOW_BYTES);
    ferry_queue_destroy(other);
    region_verify(copy);
    region_verify(data);
}

TEST(events_measure_nanoseconds)
{
    region data = region_create(SLOW_BYTES, 0);
    ferry_queue *fresh = create_queue();
    launch_slow_work(fresh, data.device, data.host);
    uint64_t started = host_clock_ns(), elapsed = 0;
    ferry_event *before = record(fresh);
    launch_slow_work(fresh, data.device, data.host);
    ferry_event *after = record(fresh);
    assert_ok(ferry_event_elapsed_ns(before, after, &elapsed));
    /* The bounds are there to catch a wrong unit, and hold at any speed. */
    assert_between(elapsed, by_level(1, 10000, 10000), 2 * (host_clock_ns() - started) + 1000000);
    assert_ok(ferry_event_elapsed_ns(after, before, &elapsed));
    assert_int_equal(elapsed, 0);
    elapsed = 1;
    assert_ok(ferry_event_elapsed_ns(after, after, &elapsed));
    assert_int_equal(elapsed, 0);
    ferry_event_destroy(before);
    ferry_event_destroy(after);
    ferry_queue_destroy(fresh);
}

TEST(events_outlive_their_queue)
{
    ferry_queue *other = create_queue();
    ferry_event *first = record(other), *second = record(other);
    ferry_queue_destroy(other);
    uint64_t elapsed = 0;
    assert_ok(ferry_queue_wait(queue, first));
    assert_ok(ferry_event_wait(second));
    assert_ok(ferry_event_elapsed_ns(first, second, &elapsed));
    ferry_event_destroy(first);
    ferry_event_destroy(second);
    assert_device_works();
}

TEST(own_queue_survives_destroy)
{
    ferry_queue_destroy(queue);
    assert_ptr_equal(ferry_device_queue(device), queue);
    assert_device_works();
}
