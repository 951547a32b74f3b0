/* Portable source gives C's answer, or is refused. */
#include "suite.h"

#include <time.h>
#include <unistd.h>

#include <stdalign.h>

static void assert_cases_hold(const char *name, size_t least)
{
    enum { MOST_CASES = 32 };
    int64_t(*cases)[3] = test_memory(sizeof(int64_t[MOST_CASES][3]));
    region out = region_holding(cases, sizeof(int64_t[MOST_CASES][3]));
    assert_ok(launch_groups(suite_kernel("language.c", name), 1, (shape){1, 1, 1},
                            ARGS(ferry_arg_ptr(out.device), VALUE(int, -3))));
    size_t count = 0;
    for (cases = region_read(out); count < MOST_CASES && cases[count][0]; count++)
        if (cases[count][1] != cases[count][2])
            fail_with("language.c:%jd gives %jd, not %jd", (intmax_t)cases[count][0],
                      (intmax_t)cases[count][1], (intmax_t)cases[count][2]);
    assert_between(count, least, MOST_CASES - 1);
}

TEST(integers_are_as_in_c)
{
    assert_cases_hold("integers", 14);
}

TEST(any_name_is_free)
{
    assert_cases_hold("names", 3);
}

TEST(a_loop_copies_a_struct_as_it_is_in_each_turn)
{
    assert_cases_hold("struct_copies", 2);
}

TEST(arguments_are_evaluated_once)
{
    assert_cases_hold("single_evaluation", 7);
}

TEST(floats_are_as_in_c)
{
    assert_cases_hold("floats", 19);
}

TEST(shuffles_keep_their_type)
{
    assert_cases_hold("shuffles", 3);
}

TEST(group_limit_holds)
{
    ferry_kernel *kernel = suite_kernel("language.c", "norm");
    region largest = region_holding(&(uint32_t){0}, sizeof(uint32_t));
    assert_int_equal(ferry_kernel_get_info(kernel)->max_group_items, 24);
    assert_ok(ferry_launch(
        queue, kernel,
        &(ferry_launch_desc){.items = {4096}, .args = ARGS(ferry_arg_ptr(largest.device))}));
    assert_between(load_integer(FERRY_U32, region_read(largest), 0), 2, 24);
    assert_refused(launch_groups(kernel, 1, (shape){25, 1, 1}, ARGS(ferry_arg_ptr(largest.device))),
                   FERRY_ERR_LIMIT, "allows 24");
    assert_null(find_suite_kernel("language.c", "ferry_limit_of_norm"));
}

TEST(aligned_structs_pass_by_value)
{
    struct {
        int a, b;
    } pair = {1, 2};
    struct {
        alignas(16) uint32_t w[3];
    } words = {{3, 4, 5}};
    struct {
        alignas(32) uint8_t first;
        float rest[9];
    } wide = {7, {[8] = 8}};
    region out = region_create(9 * sizeof(uint32_t), 0);
    assert_ok(launch_groups(suite_kernel("language.c", "by_value"), 1, (shape){1, 1, 1},
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_value(&pair, sizeof pair),
                                 ferry_arg_value(&words, sizeof words), VALUE(uint8_t, 6),
                                 ferry_arg_value(&wide, sizeof wide), VALUE(size_t, 9))));
    for (size_t i = 0; i < 9; i++)
        store_integer(FERRY_U32, out.host, i, i + 1);
    region_verify(out);
}

#define BODY(text) "FERRY_KERNEL void k(FERRY_GLOBAL float *x) { " text " }"

TEST(what_would_differ_is_refused)
{
    static const char *const cases[][2] = {
        {BODY("ferry_store(ferry_f32x4, x, (ferry_f32x4)(1, 2, 3, 4));"), "cast to a vector"},
        {BODY("typedef ferry_f32x2 v; v a = (const v)*x;"), "cast to a vector"},
        {"typedef float4 v; FERRY_FUNC v f(void) { return (v)0; }", "cast to a vector"},
        {BODY("long double a = *x; *x = a;"), "long double"},
        {BODY("*x *= 0.1L;"), "long double"},
        {BODY("static const int a[] = {1}; *x = *a;"), "static"},
        {BODY("struct { int a : 3; } s;"), "bit-fields"},
        {BODY("struct {} s;"), "empty struct"},
        {BODY("*x = sizeof(0, x);"), "comma"},
        {BODY("*x = L'a';"), "wide"},
        {BODY("*x = _Generic(*x, float: 1);"), "_Generic"},
        {BODY("assert(*x);"), "NDEBUG"},
        {BODY("printf(\"%*d\", 1, 2);"), "conversion"},
        {BODY("printf(\"%d %d\", 1);"), "fewer arguments"},
        {BODY("printf(\"%s\", x);"), "literal"},
        {BODY("printf(*x ? \"a\" : \"b\");"), "literal"},
        {BODY("*x = printf(\"a\");"), "void"},
        {BODY("auto y = 1.5F; *x = y;"), "y"},
        {BODY("*x = mul24(1, 2);"), "mul24"},
        {BODY("__int128 wide = *x;"), "__int128"},
        {"typedef int v __attribute__((vector_size(16)));", "vector_size"},
        {"static const int n = 4;", "FERRY_CONSTANT"},
        {"FERRY_FUNC int f(int); FERRY_FUNC int g(int n) { return f(n); } "
         "FERRY_FUNC int f(int n) { return n ? g(n - 1) : 0; }",
         "recursive"},
        {"FERRY_KERNEL void k(FERRY_LOCAL_PTR(float) tile) {}", "'tile' points to local"},
        {"typedef FERRY_LOCAL_PTR(float) p; FERRY_KERNEL void k(p tile) {}", "points to local"},
        {"FERRY_KERNEL void k(float x[]) {}", "FERRY_GLOBAL"},
        {"FERRY_KERNEL void k(FERRY_GLOBAL int *FERRY_GLOBAL *rows) {}", "pointer to a pointer"},
        {"typedef struct s s; struct s { struct { bool b[2]; } in; }; FERRY_KERNEL void k(s x) {}",
         "bool"},
        {"struct s { int n; FERRY_GLOBAL int *p; }; FERRY_KERNEL void k(struct s x) {}",
         "holds a pointer"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("%s", cases[i][0]);
        ferry_program_desc desc = {.code = text_of("\n%s", cases[i][0]), .name = "k.c"};
        assert_refused(ferry_program_create(device, &desc, &(ferry_program *){NULL}),
                       FERRY_ERR_COMPILE, cases[i][1]);
        assert_mentions(ferry_last_error(),
                        strstr(ferry_last_error(), "k.c(") ? "k.c(2)" : "k.c:2:");
    }
}

TEST(warnings_are_in_the_log)
{
    /* NVIDIA's OpenCL gives no log for source that its own cache has, so this is new each time. */
    const char *code = text_of("FERRY_FUNC int sign(float x) { if (x > 0) return 1; }\n" BODY(
                                   "float unset; *x = unset + sign(*x) + abs(*x) + %lldLL;"),
                               (long long)time(NULL) * 100000 + getpid());
    ferry_program *program = NULL;
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = code}, &program));
    const char *log = text_of("%s", ferry_program_log(program));
    ferry_program_destroy(program);
    assert_mentions(log, "return", "unset", "cuts its argument", "FERRY_FUNC int sign(float x)");
    assert_null(strstr(log, "ferry_user_"));

    code =
        "#define NDEBUG\n#define IS(a, b) ((a) == (b))\n" BODY("assert(0); if (IS(*x, 1)) ++*x;");
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = code}, &program));
    log = text_of("%s", ferry_program_log(program));
    ferry_program_destroy(program);
    assert_string_equal(log, "");
}
