/* The slots for programs and launches, on the same terms as test_queues.c. */
#include "harness.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ferry_plugin_arg value_arg(const void *value, size_t bytes)
{
    return (ferry_plugin_arg){.kind = FERRY_ARG_VALUE, .bytes = bytes, .value = value};
}

static void check_reverse(const bed_kernel *reverse, const ferry_plugin_memory *in, size_t offset,
                          uint32_t bytes, size_t items)
{
    uint8_t wanted[8192];
    for (size_t i = 0; i < bytes; i++)
        wanted[i] = ((uint8_t *)in->address)[offset + bytes - 1 - i];
    ferry_plugin_memory out = bed_alloc(FERRY_MEM_HOST, bytes);
    ferry_plugin_arg args[] = {bed_pointer(&out, 0),
                               bed_pointer(in, offset),
                               value_arg(&bytes, sizeof bytes),
                               {.kind = FERRY_ARG_LOCAL, .bytes = sizeof wanted}};
    bed_launch(reverse, items, args, false);
    assert_ok(bed.plugin->queue_finish(bed.queue));
    bed_expect_bytes(out.address, wanted, bytes);
    bed.plugin->memory_free(bed.device, &out);
}

/* Whole and partial sub-groups; sources aligned to 16, to 4 and not at all. */
static void staging_is_right_with_and_without_block_reads(void **state)
{
    (void)state;
    const size_t groups[] = {1, 24, 32, 256}, offsets[] = {0, 1, 4, 44};
    const uint32_t sizes[] = {15, 512, 1000, 8147};
    bed_kernel reverse = bed_kernel_open("reverse");
    ferry_plugin_memory in = bed_alloc(FERRY_MEM_HOST, 8192);
    for (size_t i = 0; i < in.bytes; i++)
        ((uint8_t *)in.address)[i] = (uint8_t)(i * 7 + i / 256);
    for (size_t i = 0; i < 4 * 4 * 4; i++)
        check_reverse(&reverse, &in, offsets[i % 4], sizes[i / 4 % 4], groups[i / 16]);
    size_t resident = 0;
    assert_ok(
        bed.plugin->kernel_occupancy(reverse.kernel, 64, bed.info.local_bytes / 2, &resident));
    assert_int_equal(resident, 2);
    bed.plugin->memory_free(bed.device, &in);
    bed_kernel_close(&reverse);
}

static void whole_sub_groups_use_block_reads(void **state)
{
    (void)state;
    bed_kernel count = bed_kernel_open("count_block_reads");
    ferry_plugin_memory in = bed_alloc(FERRY_MEM_DEVICE, 1600),
                        out = bed_alloc(FERRY_MEM_DEVICE, 8);
    ferry_plugin_arg args[] = {bed_pointer(&out, 0), bed_pointer(&in, 0)};
    uint32_t got[2] = {0};
    bed_launch(&count, 64, args, false);
    bed_download(got, &out, 0, sizeof got);
    if (device_computes()) {
        print_message("sub-groups of %u read %u of 100 chunks\n", got[1], got[0]);
        assert_true(got[1] >= 2 && got[1] <= 64);
        assert_int_equal(got[0], 100 - 100 % got[1]);
    }
    bed.plugin->memory_free(bed.device, &in);
    bed.plugin->memory_free(bed.device, &out);
    bed_kernel_close(&count);
}

/* Makes a kernel write 77 to an address that it finds in memory, and waits for it. */
static ferry_status write_through(void *address)
{
    struct {
        void *target;
        uint32_t value;
    } node = {address, 77};
    bed_kernel follow = bed_kernel_open("follow");
    ferry_plugin_memory nodes = bed_alloc(FERRY_MEM_HOST, sizeof node);
    memcpy(nodes.address, &node, sizeof node);
    ferry_plugin_arg arg = bed_pointer(&nodes, 0);
    bed_launch(&follow, 1, &arg, true);
    ferry_status status = bed.plugin->queue_finish(bed.queue);
    bed_kernel_close(&follow);
    bed.plugin->memory_free(bed.device, &nodes);
    return status;
}

static void kernels_follow_stored_pointers(void **state)
{
    (void)state;
    uint32_t got = 0, wanted = 77;
    ferry_plugin_memory target = bed_alloc(FERRY_MEM_DEVICE, sizeof got);
    assert_ok(write_through(target.address));
    bed_download(&got, &target, 0, sizeof got);
    bed_expect_bytes(&got, &wanted, sizeof got);
    bed.plugin->memory_free(bed.device, &target);
}

static void offsets_pass_4_gib(void **state)
{
    (void)state;
    const size_t far = (size_t)1 << 32;
    /* Simulation mode would back the allocation with real pages. */
    if (!device_computes())
        skip();
    uint8_t sent[4] = {1, 2, 3, 4}, wanted[4] = {4, 3, 2, 1}, got[4];
    uint32_t bytes = sizeof sent;
    bed_kernel reverse = bed_kernel_open("reverse");
    ferry_plugin_memory memory = bed_alloc(FERRY_MEM_DEVICE, far + 128);
    ferry_plugin_span dst = bed_span(&memory, far), src = {.address = sent};
    assert_ok(bed.plugin->copy(bed.queue, &dst, &src, bytes));
    ferry_plugin_arg args[] = {bed_pointer(&memory, far + 64),
                               bed_pointer(&memory, far),
                               value_arg(&bytes, sizeof bytes),
                               {.kind = FERRY_ARG_LOCAL, .bytes = 128}};
    bed_launch(&reverse, 32, args, false);
    bed_download(got, &memory, far + 64, bytes);
    bed_expect_bytes(got, wanted, bytes);
    bed.plugin->memory_free(bed.device, &memory);
    bed_kernel_close(&reverse);
}

static ferry_status compile(const char *text, ferry_binary *binary)
{
#ifdef FERRY_TEST_UNDER_ASAN
    skip(); /* libocloc loads its compiler in a way that ASan refuses */
#endif
    ferry_plugin_source source = {
        .format = FERRY_FORMAT_OPENCL_C, .name = "mine.cl", .text = text, .wants_kernels = true};
    return bed.plugin->compile(bed.device, &source, binary);
}

static bed_kernel compile_kernel(const char *text)
{
    ferry_binary binary = {0};
    assert_ok(compile(text, &binary));
    assert_int_equal(binary.kernel_count, 1);
    bed_kernel opened = bed_kernel_load(binary.code, binary.size, "k");
    test_free(binary.code);
    return opened;
}

typedef struct capture {
    FILE *file;
    int saved;
} capture;

static capture begin_capture(void)
{
    capture taken = {tmpfile(), dup(STDOUT_FILENO)};
    fflush(stdout);
    dup2(fileno(taken.file), STDOUT_FILENO);
    return taken;
}

/* Gives what was written to stdout since the beginning. */
static void end_capture(capture taken, char *text, size_t capacity)
{
    fflush(stdout);
    dup2(taken.saved, STDOUT_FILENO);
    close(taken.saved);
    memset(text, 0, capacity);
    assert_true(pread(fileno(taken.file), text, capacity - 1, 0) >= 0);
    fclose(taken.file);
}

static void source_compiles_and_prints(void **state)
{
    (void)state;
    bed_kernel greet = compile_kernel("#define NUMBER 42u\n"
                                      "kernel void k(void) { printf(\"hello %u\", NUMBER); }");
    char text[128];
    capture taken = begin_capture();
    bed_launch(&greet, 1, NULL, false);
    assert_ok(bed.plugin->queue_finish(bed.queue));
    end_capture(taken, text, sizeof text);
    bed_expect_bytes(text, "hello 42", sizeof "hello 42");
    bed_kernel_close(&greet);

    char id[1024];
    assert_ok(bed.plugin->compiler_id(bed.device, id, sizeof id));
    assert_non_null(strstr(id, "/libocloc.so, "));
}

static void kernels_read_images(void **state)
{
    (void)state;
    if (!bed.info.has_images)
        skip();
    bed_kernel peek =
        compile_kernel("kernel void k(global uint4 *out, read_only image2d_array_t in)"
                       "{ *out = read_imageui(in, (int4)(0, 0, 1, 0)); }");
    uint32_t pixels[2][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}}, got[4];
    ferry_image_desc desc = {
        .width = 1, .height = 1, .layers = 2, .channels = 4, .type = FERRY_U32};
    ferry_image_region all = {
        .width = 1, .height = 1, .layers = 2, .row_pitch = 16, .layer_pitch = 16};
    ferry_plugin_memory out = bed_alloc(FERRY_MEM_DEVICE, sizeof got);
    ferry_plugin_arg args[] = {bed_pointer(&out, 0), {.kind = FERRY_ARG_IMAGE}};
    assert_ok(bed.plugin->image_create(bed.device, &desc, &args[1].image));
    assert_ok(bed.plugin->image_copy(bed.queue, args[1].image, pixels, &all, true));
    bed_launch(&peek, 1, args, false);
    bed_download(got, &out, 0, sizeof got);
    bed_expect_bytes(got, pixels[1], sizeof got);
    bed.plugin->image_destroy(args[1].image);
    bed.plugin->memory_free(bed.device, &out);
    bed_kernel_close(&peek);
}

static void bad_source_gives_the_log(void **state)
{
    (void)state;
    ferry_binary binary = {0};
    assert_refused(compile("#line 7 \"mine.cl\"\nkernel void k(void) { oops; }", &binary),
                   FERRY_ERR_COMPILE, "mine.cl:7");
    char printed[128];
    capture taken = begin_capture();
    ferry_status status = compile("oops", &binary);
    end_capture(taken, printed, sizeof printed);
    assert_int_equal(status, FERRY_ERR_COMPILE);
    assert_string_equal(printed, "");
    if (!bed.info.has_f64)
        assert_refused(compile("kernel void k(global double *x) { *x = 1; }", &binary),
                       FERRY_ERR_COMPILE, "double");
}

static void expect_no_build(const char *text, ferry_status status, const char *reason)
{
    ferry_binary binary = {0};
    ferry_plugin_program *program = NULL;
    assert_ok(compile(text, &binary));
    ferry_plugin_code code = {.format = FERRY_FORMAT_OPENCL_C,
                              .compiled = true,
                              .bytes = binary.code,
                              .size = binary.size};
    assert_refused(bed.plugin->program_load(bed.device, &code, &program), status, reason);
    test_free(binary.code);
}

static void what_the_driver_cannot_build_is_explained(void **state)
{
    (void)state;
    expect_no_build("void absent(void); kernel void k(void) { absent(); }", FERRY_ERR_COMPILE,
                    device_computes() ? "absent" : "does not define");
    if (!device_computes())
        expect_no_build("kernel void k(global int *x) { local int a[100000]; a[*x] = 1; "
                        "barrier(CLK_LOCAL_MEM_FENCE); *x = a[1]; }",
                        FERRY_ERR_LIMIT, "400000 bytes of static local memory");
}

static void bad_modules_do_not_reach_the_driver(void **state)
{
    (void)state;
    size_t size = 0;
    void *whole = read_test_module(&size);
    ferry_plugin_program *program = NULL;
    ferry_plugin_code code = {.format = FERRY_FORMAT_SPIRV, .bytes = whole};
    for (code.size = 4; code.size < size; code.size += 4)
        assert_refused(bed.plugin->program_load(bed.device, &code, &program), FERRY_ERR_COMPILE,
                       "cut off");
    memset(whole, 'x', 4);
    assert_refused(bed.plugin->program_load(bed.device, &code, &program), FERRY_ERR_COMPILE,
                   "not SPIR-V");
    free(whole);
}

/* Last, since the device is then gone. The objects are destroyed with their work still pending. */
static void a_fault_loses_the_device(void **state)
{
    (void)state;
    if (!device_computes())
        skip();
    assert_refused(write_through((void *)64), FERRY_ERR_DEVICE_LOST, "DEVICE_LOST");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staging_is_right_with_and_without_block_reads),
        cmocka_unit_test(whole_sub_groups_use_block_reads),
        cmocka_unit_test(kernels_follow_stored_pointers),
        cmocka_unit_test(offsets_pass_4_gib),
        cmocka_unit_test(source_compiles_and_prints),
        cmocka_unit_test(kernels_read_images),
        cmocka_unit_test(bad_source_gives_the_log),
        cmocka_unit_test(what_the_driver_cannot_build_is_explained),
        cmocka_unit_test(bad_modules_do_not_reach_the_driver),
        cmocka_unit_test(a_fault_loses_the_device),
    };
    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, bed_open, bed_close);
}
