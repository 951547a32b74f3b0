/* What a kernel finds in its own calls, and the poison in its local arguments. */
#include "faulty.h"
#include "log_capture.h"

enum { ITEMS = 8, TILE = 100 };
static const shape group = {4, 2, 1};

static ferry_kernel *faulty(const char *name)
{
    return suite_kernel("faulty.c", name);
}

/* "FILE:LINE," of the call with this comment. */
static const char *place(const char *file, const char *mark)
{
    const char *text = find_embedded(file).bytes,
               *end = strstr(text, text_of("/* at: %s */", mark));
    size_t line = 1;
    for (; text < end; text++)
        line += *text == '\n';
    return text_of(" %s:%zu,", file, line);
}

typedef struct passage {
    size_t groups, in_bytes, out_bytes;
    int64_t step, bytes;
    uint32_t local_at, lean;
} passage;

/* The output, which starts as zeros, is left in `*seen`. The input is all ones. */
static ferry_status pass(passage p, const uint8_t **seen)
{
    uint8_t *in = exactly(p.in_bytes), *out = exactly(p.out_bytes);
    assert_ok(ferry_fill(queue, in, "\1", 1, p.in_bytes));
    assert_ok(ferry_fill(queue, out, "", 1, p.out_bytes));
    ferry_status status =
        launch_groups(faulty("pass_through"), p.groups, group,
                      ARGS(ferry_arg_ptr(out), ferry_arg_ptr(in), VALUE(int64_t, p.step),
                           VALUE(int64_t, p.bytes), VALUE(uint32_t, p.local_at),
                           VALUE(uint32_t, p.lean), ferry_arg_local(0), ferry_arg_local(TILE)));
    if (seen)
        *seen = read_back(out, p.out_bytes);
    assert_ok(ferry_free(in));
    assert_ok(ferry_free(out));
    return status;
}

TEST(ranges_that_fit_exactly_pass)
{
    const uint8_t *out;
    assert_ok(pass((passage){3, 300, 300, TILE, TILE, 0, 0}, &out));
    assert_null(memchr(out, 0, 300));
    assert_ok(pass((passage){3, 1, 1, 1 << 30, 0, 1 << 30, 0}, NULL));
}

TEST(a_read_past_an_allocation_is_found_and_not_made)
{
    const uint8_t *out;
    assert_invalid(pass((passage){3, 299, 300, TILE, TILE, 0, 0}, &out), "kernel 'pass_through'",
                   place("faulty.c", "in"), "group (2, 0, 0), item (0, 0, 0)",
                   "ferry_stage: it reads 100 bytes of global memory at offset 200",
                   "of 299 bytes");
    assert_null(memchr(out, 0, 200));
    assert_null(memchr(out + 200, 1, TILE));
}

TEST(a_write_past_an_allocation_is_found_and_not_made)
{
    const uint8_t *out;
    assert_invalid(pass((passage){2, 200, 199, TILE, TILE, 0, 0}, &out), place("faulty.c", "out"),
                   "ferry_unstage: it writes 100 bytes of global memory at offset 100");
    assert_null(memchr(out + TILE, 1, TILE - 1));
}

TEST(a_wild_address_does_not_fault)
{
    assert_invalid(pass((passage){2, TILE, TILE, (int64_t)1 << 44, TILE, 0, 0}, NULL),
                   "group (1, 0, 0)", "outside every allocation");
    assert_invalid(pass((passage){2, TILE, TILE, -1, TILE, 0, 0}, NULL),
                   "outside every allocation");
}

TEST(a_local_argument_has_the_size_that_was_asked_for)
{
    assert_invalid(pass((passage){1, 200, 200, 0, TILE, 1, 0}, NULL),
                   "writes 100 bytes of local memory at offset 1", "array of 100 bytes");
    assert_invalid(pass((passage){1, 200, 200, 0, 4, 1 << 20, 0}, NULL), "outside every local");
    assert_invalid(pass((passage){1, 200, 200, 0, -4, 0, 0}, NULL), "writes -4 bytes");
}

TEST(an_item_that_differs_is_named)
{
    const uint8_t *out;
    assert_invalid(pass((passage){1, TILE, TILE, 0, TILE, 0, 3}, &out), place("faulty.c", "in"),
                   "item (1, 1, 0)", "size in bytes is 97", "first item is 100");
    assert_null(memchr(out, 1, TILE));
}

TEST(every_group_of_a_long_launch_has_its_global_range_checked)
{
    skip_unless(level > LEVEL_SMALL, "a level above small");
    assert_ok(pass((passage){10000, 10000, 10000, 1, 1, 0, 0}, NULL));
    assert_invalid(pass((passage){10000, 9999, 10000, 1, 1, 0, 0}, NULL), "group (9999, 0, 0)");
    /* Those from 5000 on overrun, and not all of them have a place in the report. */
    const uint8_t *out;
    assert_invalid(pass((passage){10000, 10000, 5000, 1, 1, 0, 0}, &out), "ferry_unstage");
    assert_null(memchr(out, 0, 5000));
    assert_ok(pass((passage){1, 1, 1, 0, 1, 0, 0}, NULL));
}

static ferry_status into_array(uint32_t pitch, uint32_t rows, uint32_t image_rows, uint32_t begun)
{
    uint8_t *in = exactly(128);
    ferry_status status =
        launch_groups(faulty("into_array"), 1, group,
                      ARGS(ferry_arg_ptr(in), VALUE(uint32_t, pitch), VALUE(uint32_t, rows),
                           VALUE(uint32_t, image_rows), VALUE(uint32_t, begun)));
    assert_ok(ferry_free(in));
    return status;
}

TEST(rows_halos_and_tickets_are_checked_against_an_array)
{
    assert_ok(into_array(37, 4, 8, 64));
    assert_invalid(into_array(38, 4, 8, 64), place("shared.h", "rows"),
                   "ferry_stage_2d: it reads 4 rows, 38 bytes apart, of 16 bytes");
    assert_invalid(into_array(16, 5, 8, 64), "writes 5 rows", "array of 64 bytes");
    assert_invalid(into_array(16, 4, 9, 64), place("faulty.c", "halo"),
                   "ferry_stage_halo: it reads 9 rows");
    assert_invalid(into_array(16, 4, 8, 65), place("faulty.c", "begin"), "ferry_stage_begin");
}

static ferry_status of_volume(uint32_t planes, uint32_t tile_planes, uint32_t pixels)
{
    uint8_t *in = exactly(128);
    ferry_status status =
        launch_groups(faulty("of_volume"), 1, group,
                      ARGS(ferry_arg_ptr(in), VALUE(uint32_t, planes), VALUE(uint32_t, tile_planes),
                           VALUE(uint32_t, pixels)));
    assert_ok(ferry_free(in));
    return status;
}

TEST(halos_of_volumes_and_of_pixels_are_checked)
{
    assert_ok(of_volume(4, 4, 32));
    assert_invalid(of_volume(5, 4, 32), "faulty.c", "ferry_stage_halo_3d: it reads 5 rows");
    assert_invalid(of_volume(4, 5, 32), "ferry_stage_halo_3d: it writes 5 rows");
    assert_invalid(of_volume(4, 4, 33), "ferry_fetch_halo: it reads 132 bytes");
}

static ferry_status promise(uint32_t pitch, uint32_t rows, uint32_t items)
{
    uint8_t *in = exactly(128);
    ferry_status status = launch_groups(faulty("promise"), 1, group,
                                        ARGS(ferry_arg_ptr(in), VALUE(uint32_t, pitch),
                                             VALUE(uint32_t, rows), VALUE(uint32_t, items)));
    assert_ok(ferry_free(in));
    return status;
}

TEST(a_tile_keeps_its_promises)
{
    assert_ok(promise(32, 4, ITEMS));
    assert_invalid(promise(20, 4, ITEMS), place("faulty.c", "tile"), "ferry_stage_tile_begin",
                   "not a multiple of 16");
    assert_invalid(promise(32, 4, 16), "told of 16 items, and the group has 8");
    assert_invalid(promise(16, 5, ITEMS), "writes 5 rows", "array of 64 bytes");
}

static ferry_status follow(const void *target, uint32_t callers)
{
    uint8_t *holder = exactly(sizeof target);
    assert_ok(ferry_fill(queue, holder, (const void *)&target, sizeof target, 1));
    ferry_status status = launch_groups(faulty("follow"), 1, group,
                                        ARGS(ferry_arg_ptr(holder), VALUE(uint32_t, callers)));
    assert_ok(ferry_free(holder));
    return status;
}

TEST(a_stored_address_is_checked_too)
{
    skip_unless(info->has_usm, "has_usm");
    uint8_t *target = exactly(20), *spare = exactly(2000), on_host[16] = {0};
    assert_ok(follow(target + 4, ITEMS));
    assert_invalid(follow(target + 5, ITEMS), place("faulty.c", "follow"), "at offset 5");
    assert_invalid(follow(on_host, ITEMS), "outside every allocation");
    assert_ok(ferry_free(spare));
    capture_log(FERRY_LOG_WARNING);
    assert_invalid(follow(spare, ITEMS), "outside every allocation");
    assert_mentions(captured_log(), "freed");
    assert_ok(ferry_free(target));
}

TEST(items_that_return_early_are_counted)
{
    skip_unless(info->has_usm && info->is_gpu && strstr(info->vendor, "NVIDIA"),
                "a device whose barriers do not wait for items that have returned");
    uint8_t *target = exactly(16);
    assert_invalid(follow(target, 3), "only 3 of the group's 8 items");
    assert_ok(ferry_free(target));
}

TEST(a_local_argument_starts_poisoned)
{
    enum { WORDS = 3 * ITEMS };
    uint8_t *out = exactly(WORDS * sizeof(uint32_t));
    assert_ok(ferry_fill(queue, out, "", 1, WORDS * sizeof(uint32_t)));
    assert_ok(launch_groups(faulty("read_unwritten"), 3, (shape){ITEMS, 1, 1},
                            ARGS(ferry_arg_ptr(out), ferry_arg_local_per_item(4))));
    const uint32_t *words = read_back(out, WORDS * sizeof(uint32_t));
    for (size_t i = 0; i < WORDS; i++)
        assert_int_equal(words[i], POISON);
    assert_ok(ferry_free(out));
}

TEST(each_ticket_is_waited_for_once)
{
    uint8_t *in = exactly(16);
    const char *faults[] = {"never waited for", NULL, "waited for twice"};
    char *line = text_of("%s", place("faulty.c", "unwaited"));
    line[strlen(line) - 1] = ':';
    for (uint32_t waits = 0; waits < COUNT_OF(faults); waits++) {
        ferry_status status =
            launch_groups(faulty("wait_for"), 2, group,
                          ARGS(ferry_arg_ptr(in), VALUE(uint32_t, waits), ferry_arg_local(32)));
        if (faults[waits])
            assert_invalid(status, line, "ferry_stage_2d_begin", faults[waits]);
        else
            assert_ok(status);
    }
    assert_ok(ferry_free(in));
}

/* With no other kernel beside it, the array's address is a constant in every call. */
TEST(a_lone_kernel_stages_into_its_only_array)
{
    const char *code = "FERRY_KERNEL void k(FERRY_GLOBAL uint32_t *x) {\n"
                       "    FERRY_LOCAL_ARRAY(uint32_t, tile, 8);\n"
                       "    ferry_stage(tile, x, sizeof tile);\n"
                       "    x[ferry_item_rank()] = tile[7 - ferry_item_rank()];\n"
                       "}\n";
    ferry_program *program;
    ferry_kernel *kernel;
    region data = region_holding((uint32_t[]){0, 1, 2, 3, 4, 5, 6, 7}, ITEMS * sizeof(uint32_t));
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = code}, &program));
    assert_ok(ferry_program_kernel(program, "k", &kernel));
    assert_ok(launch_groups(kernel, 1, group, ARGS(ferry_arg_ptr(data.device))));
    memcpy(data.host, (uint32_t[]){7, 6, 5, 4, 3, 2, 1, 0}, data.bytes);
    region_verify(data);
    ferry_program_destroy(program);
}
