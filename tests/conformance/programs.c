/* Building portable source as people write and save it. */
#include "suite.h"

static uint32_t run_answer(ferry_program *program, const char *name)
{
    ferry_kernel *kernel = NULL;
    region out = region_create(sizeof(uint32_t), 0);
    assert_ok(ferry_program_kernel(program, name, &kernel));
    assert_ok(launch_groups(kernel, 1, (shape){1, 1, 1}, ARGS(ferry_arg_ptr(out.device))));
    return (uint32_t)load_integer(FERRY_U32, region_read(out), 0);
}

/* What the program's kernel `answer` writes. */
static uint32_t answer_of(ferry_program_desc desc)
{
    ferry_program *program = NULL;
    assert_ok(ferry_program_create(device, &desc, &program));
    uint32_t answer = run_answer(program, "answer");
    ferry_program_destroy(program);
    return answer;
}

static ferry_status build(ferry_program_desc desc)
{
    ferry_program *program = (void *)&program;
    ferry_status status = ferry_program_create(device, &desc, &program);
    assert_true((status == FERRY_OK) == (program != NULL));
    ferry_program_destroy(program);
    return status;
}

#define ANSWER(value) "FERRY_KERNEL void answer(FERRY_GLOBAL uint32_t *out) { *out = " value "; }"

TEST(defines_stay_text)
{
    const char *defines[] = {"FLAG",   "SUM=(40 + 2)", "TEXT=\"a b\\\" -D'c\"",
                             "EMPTY=", "SAME=1 == 1",  "NOTE=3 // three"};
    ferry_program_desc desc = {
        .code = ANSWER("FLAG + 10 * SUM + 1000 * sizeof(TEXT) EMPTY + 10000 * (SAME) * NOTE"),
        .defines = defines,
        .define_count = COUNT_OF(defines)};
    assert_int_equal(answer_of(desc), 1 + 420 + 1000 * sizeof "a b\" -D'c" + 30000);
}

TEST(headers_include_each_other)
{
    const ferry_header headers[] = {
        {"outer.h", "#include \"my folder/inner.h\"\n#define OUTER (inner() + 1)"},
        {"my folder/inner.h", "#pragma once\n#include <stdint.h>\n"
                              "FERRY_FUNC uint32_t inner(void) { return 20; }\n"},
        {"unused.h", "#error never included\n"},
        {"empty.h", ""},
    };
    ferry_program_desc desc = {.code = "#include <ferry/device.h>\n#include <stdint.h>\n"
                                       "#include \"outer.h\"\n#include \"my folder/inner.h\"\n"
                                       "#include \"empty.h\"\n" ANSWER("OUTER"),
                               .headers = headers,
                               .header_count = COUNT_OF(headers)};
    assert_int_equal(answer_of(desc), 21);
}

TEST(text_as_editors_save_it)
{
    const ferry_header header = {"windows.h", "\xef\xbb\xbf#define A \\\r\n 5\r\n"};
    const char code[] =
        "\xef\xbb\xbf#include \"windows.h\"\r\n// caf\xc3\xa9\r#define B 7\r" ANSWER(
            "A * B + __LINE__") "\r\n// no final newline"
                                "\n#error cut off";
    ferry_program_desc desc = {.code = code,
                               .code_bytes = sizeof code - sizeof "\n#error cut off",
                               .name = "C:\\new \"kernels\"\\caf\xc3\xa9 100%s ?\?/.c",
                               .headers = &header,
                               .header_count = 1};
    assert_int_equal(answer_of(desc), 35 + 4);
}

TEST(long_long_has_64_bits)
{
    const char *define = "GOLDEN=0x9E3779B97F4A7C15ULL";
    const ferry_header header = {"wide.h",
                                 "#define WIDE(x) x##ULL\n#define SIGNED long\n"
                                 "long typedef int plain;\n"
                                 "typedef struct { long unsigned long a; long\nlong b; } pair;\n"};
    ferry_program_desc desc = {
        .code = "#include \"wide.h\"\n"
                "FERRY_FUNC uint32_t mix(uint64_t a) {\n"
                "    return (uint32_t)((a * GOLDEN >> 32) % 1000 + (a * 6364136223846793005llu) % "
                "1000);\n"
                "}\n" ANSWER(
                    "mix(0xdeadbeefcafe) + 10000 * (sizeof(pair) + sizeof(plain) + sizeof(1LL) + "
                    "sizeof(WIDE(1)) + (~0ULL == UINT64_MAX) + sizeof \"long long 1LL %llu\")"),
        .defines = &define,
        .define_count = 1,
        .headers = &header,
        .header_count = 1};
    uint64_t a = 0xdeadbeefcafe;
    uint64_t mixed = (a * 0x9E3779B97F4A7C15U >> 32) % 1000 + a * 6364136223846793005U % 1000;
    assert_int_equal(answer_of(desc),
                     mixed + 10000 * (16 + 8 + 8 + 8 + 1 + sizeof "long long 1LL %llu"));
}

TEST(limits_assertions_and_tables)
{
    const char *code =
        "#include <assert.h>\n#include <limits.h>\n"
        "static_assert(INT_MAX == INT32_MAX && ULLONG_MAX == UINT64_MAX, \"limits\");\n"
        "FERRY_CONSTANT int table[] = {3, 5, 7};\n"
        "FERRY_FUNC int second(FERRY_CONSTANT_PTR(int) of) { return of[1]; }\n" ANSWER(
            "second(table + 1) * CHAR_BIT + USHRT_MAX");
    assert_int_equal(answer_of((ferry_program_desc){.code = code}), 7 * 8 + 65535);
}

TEST(kernels_are_found_by_name)
{
    const char *code = "// FERRY_KERNEL void commented(int x) {}\n"
                       "#if 0\nFERRY_KERNEL void disabled(int x) {}\n#endif\n"
                       "FERRY_FUNC uint32_t helper(void) { return 1; }\n"
                       "#define MAKE(n) FERRY_KERNEL void made_##n(FERRY_GLOBAL uint32_t *out) "
                       "{ *out = n + helper(); }\nMAKE(1) MAKE(10)\n";
    ferry_program *program = NULL;
    ferry_kernel *kernel = NULL, *again = NULL;
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = code}, &program));
    assert_int_equal(run_answer(program, "made_10"), 11);
    assert_ok(ferry_program_kernel(program, "made_1", &kernel));
    assert_ok(ferry_program_kernel(program, "made_1", &again));
    assert_ptr_equal(kernel, again);
    const char *absent[] = {"commented", "disabled", "helper", "made_"};
    for (size_t i = 0; i < COUNT_OF(absent); i++) {
        assert_invalid(ferry_program_kernel(program, absent[i], &again), absent[i]);
        assert_null(again);
    }
    ferry_program_destroy(program);
}

TEST(kernel_info_has_the_signature)
{
    const ferry_kernel_info *values =
        ferry_kernel_get_info(suite_kernel("launch.c", "write_values"));
    const uint32_t sizes[] = {1, 2, 12, 4, 8, 104};
    assert_string_equal(values->name, "write_values");
    assert_int_equal(values->param_count, 1 + COUNT_OF(sizes));
    assert_int_equal(values->params[0].kind, FERRY_PARAM_PTR);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        assert_int_equal(values->params[1 + i].kind, FERRY_PARAM_VALUE);
        assert_int_equal(values->params[1 + i].bytes, sizes[i]);
    }
    assert_between(values->max_group_items, 1, info->max_group_items);
    assert_int_equal(values->required_group[0], 0);

    const ferry_kernel_info *four = ferry_kernel_get_info(suite_kernel("local.c", "four_blocks"));
    assert_int_equal(four->params[1].kind, FERRY_PARAM_LOCAL);
    assert_between(four->static_local_bytes, 1000, 1000 + 2 * FERRY_LOCAL_ALIGN);
}

/* Compilers write FILE:LINE or FILE(LINE). */
static void assert_points_at(const char *file, int line)
{
    const char *log = ferry_last_error();
    if (!strstr(log, text_of("%s:%d:", file, line)) && !strstr(log, text_of("%s(%d)", file, line)))
        fail_with("line %d of %s is missing from: %s", line, file, log);
}

TEST(compile_error_points_at_the_users_line)
{
    const char *defines[] = {"A=1", "B=2"};
    const ferry_header header = {"parts/bad.h", "\n\nFERRY_FUNC int f(void) { return 1 +; }\n"};
    ferry_program_desc desc = {.code =
                                   "\xef\xbb\xbf\r\n#include <stdint.h>\r\n\r\n" ANSWER("misspelt"),
                               .name = "my kernel.c",
                               .defines = defines,
                               .define_count = COUNT_OF(defines),
                               .headers = &header,
                               .header_count = 1};
    assert_refused(build(desc), FERRY_ERR_COMPILE, "misspelt");
    assert_points_at("my kernel.c", 4);
    desc.code = "#include \"parts/bad.h\"\n" ANSWER("1");
    assert_refused(build(desc), FERRY_ERR_COMPILE, "expected");
    assert_points_at("parts/bad.h", 3);
    desc.code = "\n#include \"absent.h\"\n" ANSWER("1");
    assert_refused(build(desc), FERRY_ERR_COMPILE, "absent.h");
    assert_points_at("my kernel.c", 2);
    assert_device_works();
}

TEST(bad_descriptors_are_refused)
{
    const char *code = ANSWER("1");
    assert_invalid(build((ferry_program_desc){0}), "code");
    assert_invalid(build((ferry_program_desc){.code = code, .format = (ferry_format)77}), "77");
    assert_invalid(build((ferry_program_desc){.code = code, .define_count = 1}), "defines");
    assert_invalid(build((ferry_program_desc){.code = code, .header_count = 1}), "headers");
    assert_invalid(build((ferry_program_desc){.code = "\xff\xfei\0n\0t\0", .code_bytes = 8}),
                   "UTF");

    const char *defines[] = {"", "=1", "1A=2", "A B", "A=1\n#error", NULL};
    for (size_t i = 0; i < COUNT_OF(defines); i++) {
        describe_case("define %zu", i);
        ferry_program_desc desc = {.code = code, .defines = &defines[i], .define_count = 1};
        assert_invalid(build(desc), "define");
    }
    const ferry_header headers[] = {{"", ""},       {"/absolute.h", ""}, {"a/../b.h", ""},
                                    {"a\"b.h", ""}, {"a\\b.h", ""},      {NULL, ""},
                                    {"a.h", NULL}};
    for (size_t i = 0; i < COUNT_OF(headers); i++) {
        describe_case("header %zu", i);
        ferry_program_desc desc = {.code = code, .headers = &headers[i], .header_count = 1};
        assert_invalid(build(desc), "header");
    }
    char *long_code =
        memset(test_memory(FERRY_MAX_SOURCE_BYTES + 2), ' ', FERRY_MAX_SOURCE_BYTES + 1);
    assert_refused(build((ferry_program_desc){.code = long_code}), FERRY_ERR_LIMIT,
                   text_of("%zu", FERRY_MAX_SOURCE_BYTES));
    assert_device_works();
}
