#include "log_capture.h"
#include "suite.h"

TEST(cached_program_runs_and_keeps_its_signatures)
{
    skip_unless(!getenv("FERRY_CACHE_MAX_MB"), "the cache at its usual size");
    ferry_program_desc desc = {
        .code =
            "typedef struct pair { uint32_t a, b; } pair;\n"
            "FERRY_KERNEL void sum(FERRY_GLOBAL uint32_t *out, pair in) { *out = in.a + in.b; }"};
    ferry_program *program;
    ferry_kernel *sum;
    assert_ok(ferry_program_create(device, &desc, &program));
    ferry_program_destroy(program);
    capture_log(FERRY_LOG_DEBUG);
    assert_ok(ferry_program_create(device, &desc, &program));
    const char *log = captured_log();
    assert_mentions(log, "from the cache");
    assert_null(strstr(log, "compiling"));

    region out = region_create(sizeof(uint32_t), 0);
    uint32_t in[] = {40, 2, 0};
    shape one = {1, 1, 1};
    assert_ok(ferry_program_kernel(program, "sum", &sum));
    assert_invalid(
        launch_groups(sum, 1, one, ARGS(ferry_arg_ptr(out.device), ferry_arg_value(in, 12))),
        "12 bytes", "is a value of 8 bytes");
    assert_ok(launch_groups(sum, 1, one, ARGS(ferry_arg_ptr(out.device), ferry_arg_value(in, 8))));
    ferry_program_destroy(program);
    store_integer(FERRY_U32, out.host, 0, 42);
    region_verify(out);
}
