/* The device under test beside each other device of the machine, whatever its backend. */
#include "suite.h"

static void for_each_other_device(void (*check)(ferry_device *other))
{
    size_t backends, others = 0;
    assert_ok(ferry_backend_count(&backends));
    for (size_t i = 0; i < backends; i++) {
        const ferry_backend_info *backend;
        assert_ok(ferry_backend_query(i, &backend));
        for (size_t index = 0; index < backend->device_count; index++) {
            ferry_device *other;
            assert_ok(ferry_device_open(text_of("%s:%zu", backend->name, index), &other));
            if (other != device) {
                printf("with %s\n", ferry_device_get_info(other)->selector);
                check(other);
                others++;
            }
            ferry_device_close(other);
        }
    }
    skip_unless(others > 0, "a second device");
}

static uint8_t *allocate_on(ferry_device *other, ferry_mem_kind kind, size_t bytes)
{
    void *memory;
    ferry_status status = ferry_alloc(other, kind, bytes, &memory);
    assert_ok(status == FERRY_ERR_UNSUPPORTED ? FERRY_OK : status);
    return memory;
}

/* Each way is driven by each device's queue in turn. */
static void copy_there_and_back(ferry_device *other, ferry_mem_kind kind, size_t bytes)
{
    uint8_t *there = allocate_on(other, kind, bytes + 1);
    ferry_queue *queues[] = {queue, ferry_device_queue(other)};
    for (size_t i = 0; there && i < 2; i++) {
        begin_case("%zu bytes of kind %d on %s", bytes, kind,
                   ferry_device_get_info(other)->selector);
        region src = region_create(bytes, 3), dst = region_create(bytes, 5);
        assert_ok(ferry_copy(queues[i], there + 1, src.device, bytes));
        assert_ok(ferry_copy(queues[1 - i], dst.device, there + 1, bytes));
        memcpy(dst.host, src.host, bytes);
        region_verify(dst);
    }
    assert_ok(ferry_free(there));
}

static void check_copies(ferry_device *other)
{
    for (ferry_mem_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_SHARED; kind++)
        copy_there_and_back(other, kind, 1001);
    copy_there_and_back(other, FERRY_MEM_DEVICE, by_level(1, 17 << 20, 33 << 20) + 1);
}

TEST(copy_goes_there_and_back)
{
    for_each_other_device(check_copies);
}

static void check_rows(ferry_device *other)
{
    enum { ROWS = 9, ROW_BYTES = 13, HERE = 17, THERE = 19 };
    region src = region_create(ROWS * HERE, 0), dst = region_create(ROWS * HERE, 0);
    uint8_t *there = allocate_on(other, FERRY_MEM_DEVICE, ROWS * THERE);
    ferry_copy_2d_desc out = {there, src.device, ROWS, ROW_BYTES, THERE, HERE, {0}};
    ferry_copy_2d_desc back = {dst.device, there, ROWS, ROW_BYTES, HERE, THERE, {0}};
    assert_ok(ferry_copy_2d(queue, &out));
    assert_ok(ferry_copy_2d(queue, &back));
    for (size_t row = 0; row < ROWS; row++)
        memcpy(dst.host + row * HERE, src.host + row * HERE, ROW_BYTES);
    region_verify(dst);
    assert_ok(ferry_free(there));
}

TEST(rows_go_there_and_back)
{
    for_each_other_device(check_rows);
}

static void check_order(ferry_device *other)
{
    region data = region_create(SLOW_BYTES, 0);
    uint8_t *there = allocate_on(other, FERRY_MEM_DEVICE, SLOW_BYTES), seen[SLOW_BYTES];
    ferry_queue *theirs = ferry_device_queue(other);
    ferry_event *done;
    launch_slow_work(queue, data.device, data.host);
    assert_ok(ferry_event_record(queue, &done));
    assert_ok(ferry_queue_wait(theirs, done));
    assert_ok(ferry_copy(theirs, there, data.device, SLOW_BYTES));
    assert_ok(ferry_copy(theirs, seen, there, SLOW_BYTES));
    assert_memory_equal(seen, data.host, SLOW_BYTES);
    assert_invalid(ferry_fill(queue, there, "x", 1, 1), "another device");
    ferry_event_destroy(done);
    assert_ok(ferry_free(there));
}

TEST(event_orders_them_and_only_copies_cross)
{
    for_each_other_device(check_order);
}

static void check_waiting(ferry_device *other)
{
    ferry_queue *second;
    assert_ok(ferry_queue_create(device, &second));
    for (size_t way = 0; way < 4; way++) {
        ferry_mem_kind kind =
            way % 2 && has_kind(FERRY_MEM_HOST) ? FERRY_MEM_HOST : FERRY_MEM_DEVICE;
        begin_case("way %zu", way);
        region data = region_of_kind(kind, SLOW_BYTES, 0);
        uint8_t seen[SLOW_BYTES];
        ferry_copy_2d_desc rows = {seen, data.device, 2, 4, 64, 64, {0}};
        launch_slow_work(second, data.device, data.host);
        assert_ok(way < 2 ? ferry_copy(ferry_device_queue(other), seen, data.device, SLOW_BYTES)
                          : ferry_copy_2d(ferry_device_queue(other), &rows));
        assert_memory_equal(seen + 64, data.host + 64, 4);
    }
    ferry_queue_destroy(second);
}

TEST(copy_waits_for_the_other_device)
{
    for_each_other_device(check_waiting);
}
