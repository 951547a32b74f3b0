/* Poison in new memory, and the guards around it. */
#include "faulty.h"

static ferry_status copy_byte(void *out, const void *in, int64_t at)
{
    return launch_groups(suite_kernel("plain.c", "copy_byte"), 1, (shape){1, 1, 1},
                         ARGS(ferry_arg_ptr(out), ferry_arg_ptr(in), VALUE(int64_t, at)));
}

TEST(new_memory_is_poisoned_even_from_the_pool)
{
    enum { BYTES = 1001 };
    for (unsigned turn = 0; turn < 6; turn++) {
        void *address;
        if (!has_kind((ferry_mem_kind)(turn / 2)))
            continue;
        assert_ok(ferry_alloc(device, (ferry_mem_kind)(turn / 2), BYTES, &address));
        assert_int_equal((uintptr_t)address % 128, 0);
        const uint8_t *bytes = read_back(address, BYTES);
        for (size_t i = 0; i < BYTES; i++)
            assert_int_equal(bytes[i], POISON >> 8 * (i % 4) & 255);
        assert_ok(ferry_fill(queue, address, "", 1, BYTES));
        assert_ok(ferry_queue_finish(queue));
        assert_ok(ferry_free(address));
    }
}

TEST(one_byte_past_the_end_is_found_once)
{
    const size_t sizes[] = {1, 1001, 4096};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        size_t bytes = sizes[i];
        uint8_t *out = exactly(bytes), *in = exactly(bytes + 1000);
        assert_ok(ferry_fill(queue, in, "", 1, bytes + 1000));
        assert_invalid(copy_byte(out, in, (int64_t)bytes), "kernel 'copy_byte' wrote past the end",
                       text_of("of %zu bytes", bytes), "(argument 0)",
                       text_of("at offset %zu.", bytes));
        assert_ok(copy_byte(out, in, (int64_t)bytes - 1));
        assert_invalid(ferry_fill(queue, out, "", 1, bytes + 1), "past the end of its allocation");
        assert_ok(ferry_free(out));
        assert_ok(ferry_free(in));
    }
}

TEST(a_copy_from_one_guard_to_another_is_found)
{
    uint8_t *out = exactly(64), *in = exactly(64);
    size_t found = 0;
    for (int64_t at = 64; at < 72; at++)
        found += copy_byte(out, in, at) == FERRY_ERR_INVALID;
    /* Two guards may agree in a byte by chance. */
    assert_between(found, 4, 8);
    assert_ok(ferry_free(out));
    assert_ok(ferry_free(in));
}

TEST(a_byte_before_the_start_is_found)
{
    skip_unless(info->has_usm, "has_usm");
    uint8_t *out = exactly(64), *in = exactly(256);
    assert_ok(ferry_fill(queue, in, "", 1, 256));
    assert_invalid(copy_byte(out, in + 128, -3), "wrote before the start", "at offset -3.");
    assert_ok(ferry_free(out));
    assert_ok(ferry_free(in));
}

TEST(the_librarys_kernels_check_guards_too)
{
    skip_unless(info->has_host_mem, "has_host_mem");
    void *pinned;
    uint8_t *other = exactly(30);
    assert_ok(ferry_alloc(device, FERRY_MEM_HOST, 10, &pinned));
    ((volatile char *)pinned)[10] = 0;
    assert_invalid(ferry_fill(queue, other, "abc", 3, 10), "or the host before it", "past the end");
    assert_ok(ferry_free(pinned));
    assert_ok(ferry_free(other));
}

TEST(a_sequence_is_checked_as_it_runs)
{
    uint8_t *out = exactly(16), *in = exactly(32);
    ferry_queue *recorder;
    ferry_sequence *sequence;
    assert_ok(ferry_sequence_begin(device, &recorder));
    assert_ok(ferry_fill(recorder, in, "", 1, 32));
    assert_ok(ferry_launch(recorder, suite_kernel("plain.c", "copy_byte"),
                           &(ferry_launch_desc){.items = {1},
                                                .args = ARGS(ferry_arg_ptr(out), ferry_arg_ptr(in),
                                                             VALUE(int64_t, 16))}));
    assert_ok(ferry_sequence_end(recorder, &sequence));
    assert_invalid(ferry_sequence_run(queue, sequence), "kernel 'copy_byte' wrote past the end");
    ferry_sequence_destroy(sequence);
    assert_ok(ferry_free(out));
    assert_ok(ferry_free(in));
}
