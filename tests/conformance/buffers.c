/* Buffers: device memory that starts from host data and goes back to it. */
#include "suite.h"

static ferry_buffer *create_buffer(size_t bytes, const void *init, void *write_back)
{
    ferry_buffer *buffer = NULL;
    ferry_buffer_desc desc = {.bytes = bytes, .init = init, .write_back = write_back};
    assert_ok(ferry_buffer_create(device, &desc, &buffer));
    return buffer;
}

TEST(write_back_waits_for_every_queue)
{
    uint32_t data[SLOW_BYTES / 4], wanted[SLOW_BYTES / 4];
    random_fill(data, sizeof data);
    memcpy(wanted, data, sizeof data);
    ferry_queue *other = NULL;
    assert_ok(ferry_queue_create(device, &other));
    ferry_buffer *buffer = create_buffer(sizeof data, data, data);
    memset(data, 0, sizeof data);
    launch_slow_work(other, ferry_buffer_address(buffer), wanted);
    assert_ok(ferry_buffer_destroy(buffer));
    assert_memory_equal(data, wanted, sizeof data);
    ferry_queue_destroy(other);
}

TEST(init_and_write_back_are_optional)
{
    char text[] = "unchanged", out[] = "........!";
    ferry_buffer *in_only = create_buffer(8, text, NULL), *out_only = create_buffer(8, NULL, out);
    char *from = ferry_buffer_address(in_only);
    assert_ok(ferry_fill(queue, from + 2, "-", 1, 3));
    assert_ok(ferry_copy(queue, ferry_buffer_address(out_only), from, 8));
    assert_ok(ferry_buffer_destroy(in_only));
    assert_ok(ferry_buffer_destroy(out_only));
    assert_string_equal(text, "unchanged");
    assert_string_equal(out, "un---nge!");
}

TEST(bytes_that_nothing_writes_come_back)
{
    for (int turn = 0; turn < 2; turn++) {
        char out[] = "as it was";
        ferry_buffer *buffer = create_buffer(sizeof out, turn ? NULL : "something", out);
        assert_ok(ferry_fill(queue, ferry_buffer_address(buffer), "-", 1, 2));
        assert_ok(ferry_buffer_destroy(buffer));
        assert_string_equal(out, turn ? "-- it was" : "--mething");
    }
}

TEST(tied_to_ferry_memory)
{
    for (ferry_mem_kind kind = FERRY_MEM_DEVICE; kind <= FERRY_MEM_SHARED; kind++) {
        if (!has_kind(kind))
            continue;
        begin_case("kind %d", kind);
        region init = region_of_kind(kind, SLOW_BYTES, 0),
               out = region_of_kind(kind, SLOW_BYTES, 3);
        launch_slow_work(queue, init.device, init.host);
        assert_ok(ferry_buffer_destroy(create_buffer(SLOW_BYTES, init.device, out.device)));
        memcpy(out.host, init.host, SLOW_BYTES);
        region_verify(out);
    }
}

TEST(may_be_empty)
{
    char text[] = "kept";
    ferry_buffer *buffer = create_buffer(0, text, text);
    assert_null(ferry_buffer_address(buffer));
    assert_ok(ferry_buffer_destroy(buffer));
    assert_string_equal(text, "kept");
}

TEST(misuse_is_refused)
{
    ferry_buffer *buffer = create_buffer(100, NULL, NULL), *none = buffer;
    void *address = ferry_buffer_address(buffer);
    assert_invalid(ferry_free(address), "ferry_buffer_destroy");
    assert_invalid(ferry_fill(queue, address, "x", 1, 101), "101", "100");
    assert_invalid(
        ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = 101, .init = address}, &none),
        "init", "101", "100");
    assert_null(none);
    assert_invalid(ferry_buffer_create(
                       device, &(ferry_buffer_desc){.bytes = 101, .write_back = address}, &none),
                   "write_back", "101", "100");
    assert_ok(ferry_buffer_destroy(buffer));
    assert_invalid(ferry_fill(queue, address, "x", 1, 1), "freed");
    assert_device_works();
}
