/* SPIR-V through the public API, on any backend that takes it, and the messages for a machine that
 * lacks a part of Level Zero. An argument picks tests. */
#include "harness.h"

#include <ferry/ferry.h>
#include <stdlib.h>
#include <string.h>

#define assert_failed(call, status, words)                                 \
    do {                                                                   \
        assert_int_equal(call, status);                                    \
        if (!strstr(ferry_last_error(), words))                            \
            fail_msg("'%s' does not say '%s'", ferry_last_error(), words); \
    } while (0)

static void succeed(ferry_status status)
{
    if (status != FERRY_OK)
        fail_msg("%s", ferry_last_error());
}

static void run_reverse(ferry_device *device, ferry_kernel *kernel)
{
    enum { BYTES = 3000 };
    uint8_t sent[BYTES], wanted[BYTES], got[BYTES];
    for (size_t i = 0; i < BYTES; i++)
        sent[i] = wanted[BYTES - 1 - i] = (uint8_t)(i * 7 + i / 256);
    ferry_queue *queue = ferry_device_queue(device);
    void *in = NULL, *out = NULL;
    succeed(ferry_alloc(device, FERRY_MEM_DEVICE, BYTES, &in));
    succeed(ferry_alloc(device, FERRY_MEM_DEVICE, BYTES, &out));
    succeed(ferry_copy(queue, in, sent, BYTES));
    uint32_t bytes = BYTES;
    ferry_arg args[] = {ferry_arg_ptr(out), ferry_arg_ptr(in), ferry_arg_value(&bytes, 2),
                        ferry_arg_local(BYTES)};
    ferry_launch_desc launch = {.items = {64}, .group = {64}, .args = args, .arg_count = 4};
    assert_failed(ferry_launch(queue, kernel, &launch), FERRY_ERR_INVALID, "4 bytes");
    args[2] = ferry_arg_value(&bytes, sizeof bytes);
    succeed(ferry_launch(queue, kernel, &launch));
    succeed(ferry_copy(queue, got, out, BYTES));
    bed_expect_bytes(got, wanted, BYTES);
    succeed(ferry_free(in));
    succeed(ferry_free(out));
}

static void spirv_is_checked_and_runs(void **state)
{
    (void)state;
    ferry_device *device = NULL;
    ferry_program *program = NULL;
    ferry_kernel *kernel = NULL;
    size_t size = 0;
    void *code = read_test_module(&size);
    succeed(ferry_device_open(NULL, &device));
    ferry_program_desc desc = {.code = code, .code_bytes = size - 4, .format = FERRY_FORMAT_SPIRV};
    assert_failed(ferry_program_create(device, &desc, &program), FERRY_ERR_COMPILE, "cut off");
    desc.code_bytes = size;
    succeed(ferry_program_create(device, &desc, &program));
    free(code);
    assert_failed(ferry_program_kernel(program, "absent", &kernel), FERRY_ERR_INVALID, "'absent'");
    succeed(ferry_program_kernel(program, "reverse", &kernel));
    run_reverse(device, kernel);
    ferry_program_destroy(program);
    ferry_device_close(device);
}

static void without_loader(void **state)
{
    (void)state;
    ferry_device *device = NULL;
    assert_failed(ferry_device_open("level_zero", &device), FERRY_ERR_UNAVAILABLE, "libze_loader");
    assert_non_null(strstr(ferry_last_error(), "install the package"));
}

static void without_driver(void **state)
{
    (void)state;
    ferry_device *device = NULL;
    assert_failed(ferry_device_open("level_zero", &device), FERRY_ERR_UNAVAILABLE,
                  "install libze-intel-gpu1");
}

static void without_compiler(void **state)
{
    ferry_device *device = NULL;
    ferry_program *program = NULL;
    succeed(ferry_device_open("level_zero", &device));
    ferry_program_desc desc = {.code = "FERRY_KERNEL void k(void) {}"};
    assert_failed(ferry_program_create(device, &desc, &program), FERRY_ERR_UNAVAILABLE,
                  "Install intel-ocloc");
    ferry_device_close(device);
    spirv_is_checked_and_runs(state);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spirv_is_checked_and_runs),
        cmocka_unit_test(without_loader),
        cmocka_unit_test(without_driver),
        cmocka_unit_test(without_compiler),
    };
    cmocka_set_test_filter(argc > 1 ? argv[1] : "spirv_*");
    return cmocka_run_group_tests(tests, NULL, NULL);
}
