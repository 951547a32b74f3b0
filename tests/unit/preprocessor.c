/* What a plugin's compiler gets for a source. */
#include "unit.h"

#include <pthread.h>
#include <sys/stat.h>

static _Thread_local char *compiled;

static ferry_status keep_text(ferry_plugin_device *device, const ferry_plugin_source *source,
                              ferry_binary *binary)
{
    (void)device;
    (void)binary;
    free(compiled);
    compiled = strdup(source->text);
    return FERRY_OK;
}

static ferry_status compile(ferry_program_desc desc)
{
    ferry_kernel_list *list = NULL;
    ferry_status status = ferry_backend_compile("fake", &desc, &list);
    ferry_kernel_list_destroy(list);
    return status;
}

static void begin(void)
{
    fake.device_count = 0;
    fake.table.compile = keep_text;
}

static void end(void)
{
    free(compiled);
    compiled = NULL;
}

/* The user's tokens, without marks, prefixes or the spaces between them. It changes `compiled`. */
static const char *tokens_compiled(void)
{
    const char *at = compiled;
    for (const char *next; (next = strstr(at, "\n#endif"));)
        at = next + strlen("\n#endif");
    char *out = compiled;
    for (bool is_quoted = false; *at;) {
        if (strncmp(at, "\n#line", strlen("\n#line")) == 0) {
            at = strchr(at + 1, '\n');
        } else if (strncmp(at, "ferry_c_", 8) == 0 || strncmp(at, "ferry_user_", 11) == 0) {
            at = strchr(at + strlen("ferry_"), '_') + 1;
        } else if (is_quoted && *at == '\\') {
            out = (char *)memmove(out, at, 2) + 2;
            at += 2;
        } else {
            is_quoted ^= *at == '"';
            *out = *at++;
            out += is_quoted || (*out != ' ' && *out != '\n');
        }
    }
    *out = '\0';
    return compiled;
}

static void assert_gives(ferry_program_desc desc, const char *wanted)
{
    describe_case("%.400s", desc.code ? (const char *)desc.code : desc.path);
    assert_ok(compile(desc));
    assert_string_equal(tokens_compiled(), wanted);
    end();
}

#define SOURCE(...) ((ferry_program_desc){.code = __VA_ARGS__})
#define HEADERS(list) .headers = (list), .header_count = COUNT_OF(list)

TEST(macros_expand_as_in_c)
{
    static const char *const cases[][2] = {
        {"#define a a + b\n#define b a\na b", "a+aa+b"},
        {"#define f(x) x g\n#define g(x) f(x)\nf(1)(2)", "12g"},
        {"#define f(x) (x)\n#define g f\ng\n(\n1\n) f + f(f(2))", "(1)f+((2))"},
        {"#define id(x) x\n#define self id(self)\nid(self)", "self"},
        {"#define none()\n#define one(x) [x]\nnone() one() one((1, 2))", "[][(1,2)]"},
        {"#define s(x) #x\n#define t(x) s(x)\n#define v 4\ns( a  +/**/b\n\"\\n\" '\"' ) t(v) s(v) "
         "s()",
         "\"a + b \\\"\\\\n\\\" '\\\"'\"\"4\"\"v\"\"\""},
        {"#define c(a, b) a ## b\n#define xy 7\nc(x, y) c(, 1) c(2, ) c(,) c(<, <) c(1e, +)",
         "712<<1e+"},
        {"#define c(a, b, d) [a ## b ## d]\nc(,,3) c(1,,3) c(,2,) c(,,)", "[3][13][2][]"},
        {"#define v(a, ...) f(a, __VA_ARGS__) #__VA_ARGS__\nv(1, 2,3)", "f(1,2,3)\"2,3\""},
        {"#define v(a, ...) f(a, ## __VA_ARGS__)\n#define w(r...) g(r)\nv(1) v(1, 2) w(3, 4)",
         "f(1)f(1,2)g(3,4)"},
        {"#define f(x) x\nf(1\n#ifdef f\n+ 2\n#else\n+ 3\n#endif\n)", "1+2"},
        {"#define LOW(v) v##LL\n#define s(v) #v\nLOW(band) LOW(5) s(long long) long long",
         "bandLL5L\"long long\"long"},
        {"\n__LINE__\n#line 40 \"b.c\"\n__FILE__ __LINE__ __COUNTER__ __COUNTER__", "2\"b.c\"4001"},
        {"#def\\\nine a\\  \r\n 1 // \\\n2\na __LINE__ <: :>", "15[]"},
        {"\xc2\xa0\xc2\xa0int\xc2\xa0i;\032", "inti;"},
        {"#define N 4\n#pragma unroll N\n_Pragma(\"unroll N\")",
         "_Pragma(\"unroll 4 \")_Pragma(\"unroll 4 \")"},
    };
    begin();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_gives(SOURCE(cases[i][0]), cases[i][1]);
}

TEST(conditions_hold_as_in_c)
{
    static const char *const holding[] = {
        "-1 < 0 && !(-1 < 0U) && (1 ? -1 : 0U) > 0",
        "-7 / 2 == -3 && -7 % 2 == -1 && -8 >> 1 == -4 && ~0U >> 63 == 1",
        "1 + 2 * 3 == 7 && (1 | 2 ^ 3 & 4) == 3 && 1 << 2 + 1 == 8 && 8 - 2 - 1 == 5",
        "(0 && 1 / 0) == 0 && (1 || 1 / 0) && (0 ? 1 / 0 : 2) == 2",
        "0x10 == 16 && 010 == 8 && 0b11 == 3 && 18446744073709551615ULL == -1",
        "'a' == 97 && '\\n' == 10 && '\\x7f' == 127 && '\\377' < 0",
        "defined ONE && defined(ONE) && !defined OTHER && !OTHER && HAS(ONE)",
        "__has_include(<stdint.h>) && __has_include(\"a.h\") && !__has_include(\"b.h\")",
        "FLT_MANT_DIG == 24 && DBL_MAX_EXP == 1024 && SIZE_MAX == UINT64_MAX && CHAR_MIN < 0",
        "defined FERRY_GLOBAL && !defined __cplusplus && !defined __OPENCL_VERSION__",
    };
    const ferry_header headers[] = {{"a.h", ""}};
    begin();
    for (size_t i = 0; i < COUNT_OF(holding); i++)
        assert_gives(SOURCE(text_of("#define ONE 1\n#define HAS(x) x\n#if 0\ndon't\n#if 1\n#else\n"
                                    "#endif\n#elif %s\nyes\n#elif 1 / 0\n#else\nno\n#endif",
                                    holding[i]),
                            HEADERS(headers)),
                     "yes");
}

TEST(includes_find_the_sibling_first)
{
    const ferry_header headers[] = {
        {"lib/a.h", "#include \"config.h\"\n#include <config.h>\n#include \"../top.h\"\n"
                    "#include \"top.h\""},
        {"lib/config.h", "near"},
        {"config.h", "far"},
        {"./top.h", "top"},
        {"math.h", "own"},
        {"once.h", "#pragma once\nonce"},
        {"guarded.h", "#ifndef G\n#define G\nguarded\n#include \"guarded.h\"\n#endif\n"},
    };
    begin();
    assert_gives(SOURCE("#include \"lib/a.h\"", HEADERS(headers)), "nearfartoptop");
    assert_gives(SOURCE("#include \"math.h\"\n#include <math.h>\n#include \"stdint.h\"\n"
                        "#include \"ferry/device.h\"",
                        HEADERS(headers)),
                 "own");
    assert_gives(SOURCE("#define H(x) <x.h>\n#include H(once)\n#include \"./once.h\"\n"
                        "#include \"guarded.h\"\n#include \"guarded.h\"\n#undef G\n"
                        "#include \"guarded.h\"",
                        HEADERS(headers)),
                 "onceguardedguarded");
}

TEST(files_are_read_only_beside_a_path)
{
    begin();
    assert_int_equal(mkdir(text_of("%s/lib", scratch_folder()), S_IRWXU), 0);
    write_file("lib/a.h", "#pragma once\n#include \"config.h\"\n");
    write_file("lib/config.h", "near");
    const char *config = write_file("config.h", "\xef\xbb\xbf"
                                                "far");
    const char *path = write_file("main.c", "#include \"lib/a.h\"\n#include \"lib/../lib/a.h\"\n"
                                            "#include \"config.h\"");
    const ferry_header headers[] = {{"config.h", "given"}};
    assert_gives((ferry_program_desc){.path = path}, "nearfar");
    assert_gives((ferry_program_desc){.path = path, HEADERS(headers)}, "neargiven");
    assert_refused(compile(SOURCE(text_of("#include \"%s\"", config), .name = path)),
                   FERRY_ERR_COMPILE, "not among the program's headers");
    assert_invalid(compile((ferry_program_desc){.path = scratch_folder()}), "Is a directory");
    assert_invalid(compile(SOURCE("", .path = path)), "both code and a path");
    assert_refused(compile((ferry_program_desc){.path = "/dev/zero"}), FERRY_ERR_LIMIT, "limit");
}

TEST(mistakes_name_their_line)
{
    static const char *const cases[][2] = {
        {"#if 1", "no #endif"},
        {"#endif", "has no #if"},
        {"#if\n#endif", "expected a condition"},
        {"#if 1 / 0\n#endif", "divides by zero"},
        {"#if 1.5\n#endif", "'1.5' is not an integer"},
        {"#if (1\n#endif", "expected ')'"},
        {"#if F(1)\n#endif", "'F' is not a macro"},
        {"#inclde \"a.h\"", "#inclde is not a directive"},
        {"#include a.h", "expected \"name\""},
        {"#include <unistd.h>", "<unistd.h> is not among"},
        {"#error it isn't right", "it isn't right"},
        {"#define 1", "macro's name"},
        {"#define f(a, a)", "'a' cannot be a parameter"},
        {"#define f(a", "expected ')'"},
        {"#define f(a) #b", "after '#'"},
        {"#define f(a) a ##", "'##' cannot"},
        {"two(1)", "takes 2 arguments, and has 1"},
        {"two(1,\n2", "expected ')'"},
        {"two(+, -)", "'+-', which is not one token"},
        {"/* open", "never closed"},
        {"\"open", "quote is never closed"},
        {"f(\xe2\x80\x9ctext\xe2\x80\x9d)", "stray '\xe2\x80\x9c', which is not ASCII"},
        {"void f() {", "'{' is never closed"},
        {"void f() { (] }", "expected ')'"},
    };
    begin();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("%s", cases[i][0]);
        assert_refused(
            compile(SOURCE(text_of("#define two(a, b) a ## b\r\n%s", cases[i][0]), .name = "k.c")),
            FERRY_ERR_COMPILE, "k.c:2: error", cases[i][1]);
    }
}

static char *repeated(const char *text, size_t times)
{
    char *all = test_memory(strlen(text) * times + 1), *at = all;
    while (times-- > 0)
        at = stpcpy(at, text);
    return all;
}

static const char *doubling(const char *first, const char *step)
{
    const char *text = text_of("#define A0(x) %s\n", first);
    for (int i = 1; i <= 40; i++)
        text = text_of("%s#define A%d(x) A%d(x%s A%d(x)%s\n", text, i, i - 1, *step ? step : ")",
                       i - 1, *step ? ")" : "");
    return text_of("%sA40(a)", text);
}

TEST(limits_are_held)
{
    const ferry_header headers[] = {{"self.h", "#include \"self.h\"\n#include \"self.h\""}};
    const char *cases[][2] = {
        {doubling("x", ""), "33554432 bytes"},
        {doubling("", ""), "33554432 bytes"},
        {doubling("x x", " "), "33554432 bytes"},
        {text_of("#define C(x) x##x\n#define D(x) C(x)\n%sa%s", repeated("D(", 40),
                 repeated(")", 40)),
         "33554432 bytes"},
        {"#include \"self.h\"", "limit of 200"},
        {text_of("#define F(x) x\n%s1%s", repeated("F(", 999), repeated(")", 999)), "limit of 256"},
        {text_of("#if %s1\n#endif", repeated("!", 99999)), "limit of 256"},
        {text_of("#if %s1\n#endif", repeated("0 ? 1 : ", 99999)), "limit of 256"},
        {repeated("{", 99999), "limit of 256"},
    };
    begin();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("case %zu", i);
        assert_refused(compile(SOURCE(cases[i][0], HEADERS(headers))), FERRY_ERR_LIMIT,
                       cases[i][1]);
    }
}

TEST(large_sources_are_within_them)
{
    enum { COUNT = 100000 };
    char *chain = test_memory(40 * COUNT), *at = stpcpy(chain, "#define M0 last\n");
    for (int i = 1; i < COUNT; i++)
        at += snprintf(at, 40, "#define M%d M%d\n", i, i - 1);
    const ferry_header headers[] = {
        {"big.h", text_of("#ifndef G\n#define G\n/*%s*/\n#endif\n", repeated("x", 1 << 20))}};
    begin();
    assert_gives(SOURCE(text_of("%sM%d", chain, COUNT - 1)), "last");
    assert_gives(SOURCE(repeated("#include \"big.h\"\n", COUNT), HEADERS(headers)), "");
    assert_gives(
        SOURCE(text_of("%s1\n%s", repeated("#if 1\n", COUNT), repeated("#endif\n", COUNT))), "1");
    assert_gives(SOURCE(text_of("{%s}", repeated("12345, ", COUNT))),
                 text_of("{%s}", repeated("12345,", COUNT)));
}

static void *expand_own_number(void *number)
{
    char define[32], wanted[32];
    snprintf(define, sizeof define, "N=%zu", *(size_t *)number);
    snprintf(wanted, sizeof wanted, "v%zu", *(size_t *)number);
    ferry_program_desc desc = SOURCE("#define C(a, b) a##b\n#define D(b) C(v, b)\nD(N)",
                                     .defines = (const char *[]){define}, .define_count = 1);
    bool is_right = true;
    for (int i = 0; i < 20 && is_right; i++)
        is_right = compile(desc) == FERRY_OK && strcmp(tokens_compiled(), wanted) == 0;
    end();
    return is_right ? number : NULL;
}

TEST(threads_share_nothing)
{
    pthread_t threads[4];
    size_t numbers[] = {0, 1, 2, 3};
    begin();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, expand_own_number, &numbers[i]), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_ptr_equal(result, &numbers[i]);
    }
}
