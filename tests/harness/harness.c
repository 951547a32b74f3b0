#include "harness.h"

#include <fnmatch.h>

enum { MAX_TESTS = 1024 };

typedef struct test {
    char name[128];
    void (*body)(void);
} test;

typedef struct block {
    struct block *next;
    max_align_t bytes[];
} block;

static test tests[MAX_TESTS];
static size_t test_count, skip_count;
static const run_options *run;
static char current_case[512];
static block *blocks;

void register_test(const char *file, const char *name, void (*body)(void))
{
    if (test_count == MAX_TESTS) {
        fprintf(stderr, "more than %d tests: raise MAX_TESTS\n", MAX_TESTS);
        abort();
    }
    const char *topic = strrchr(file, '/') ? strrchr(file, '/') + 1 : file;
    test *added = &tests[test_count++];
    snprintf(added->name, sizeof added->name, "%.*s/%s", (int)strcspn(topic, "."), topic, name);
    added->body = body;
}

void list_registered_tests(void)
{
    for (size_t i = 0; i < test_count; i++)
        puts(tests[i].name);
}

static bool matches(const char *filter, const char *name)
{
    char glob[256];
    snprintf(glob, sizeof glob, "%s*", filter);
    return fnmatch(glob, name, 0) == 0 || fnmatch(glob, strchr(name, '/') + 1, 0) == 0;
}

static bool is_selected(const char *name)
{
    bool any_named = false, named = false;
    for (size_t i = 0; i < run->filter_count; i++) {
        const char *filter = run->filters[i];
        if (filter[0] == '^' && matches(filter + 1, name))
            return false;
        any_named |= filter[0] != '^';
        named |= matches(filter, name);
    }
    return named || !any_named;
}

static void run_one(void **state)
{
    const test *running = *state;
    random_restart(run->seed, running->name);
    if (run->before_each)
        run->before_each();
    running->body();
    current_case[0] = '\0';
    if (run->when_passed)
        run->when_passed();
}

static int clean_up(void **state)
{
    (void)state;
    if (current_case[0])
        print_error("in the case: %s\n", current_case);
    current_case[0] = '\0';
    if (run->after_each)
        run->after_each();
    while (blocks) {
        block *next = blocks->next;
        free(blocks);
        blocks = next;
    }
    return 0;
}

int run_registered_tests(const run_options *options)
{
    static struct CMUnitTest selected[MAX_TESTS];
    size_t count = 0;
    run = options;
    for (size_t i = 0; i < test_count; i++)
        if (is_selected(tests[i].name))
            selected[count++] =
                (struct CMUnitTest){tests[i].name, run_one, NULL, clean_up, &tests[i]};
    if (count == 0) {
        fprintf(stderr, "no test matches '%s'\n", options->filter_count ? options->filters[0] : "");
        return EXIT_FAILURE;
    }
    if (_cmocka_run_group_tests("ferry", selected, count, NULL, NULL) != 0)
        return EXIT_FAILURE;
    return skip_count == count ? EXIT_SKIP : EXIT_SUCCESS;
}

void describe_case_v(const char *format, va_list args)
{
    vsnprintf(current_case, sizeof current_case, format, args);
}

void describe_case(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    describe_case_v(format, args);
    va_end(args);
}

void skip_unless(bool condition, const char *missing)
{
    if (condition)
        return;
    print_message("skipped: it needs %s\n", missing);
    current_case[0] = '\0';
    skip_count++;
    skip();
}

void fail_at(const char *file, int line, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    fflush(stdout);
    vfprintf(stderr, format, args);
    fputc('\n', stderr);
    va_end(args);
    _fail(file, line);
    abort();
}

void check_mentions(const char *file, int line, const char *message, const char *const *texts)
{
    for (; *texts; texts++)
        if (!strcasestr(message, *texts))
            fail_at(file, line, "\"%s\" is missing from: %s", *texts, message);
}

void check_between(const char *file, int line, uint64_t value, uint64_t low, uint64_t high)
{
    if (value < low || value > high)
        fail_at(file, line, "%ju is not between %ju and %ju", (uintmax_t)value, (uintmax_t)low,
                (uintmax_t)high);
}

void check_status(const char *file, int line, ferry_status got, ferry_status wanted,
                  const char *const *texts)
{
    if (got != wanted)
        fail_at(file, line, "%s in place of %s: %s", ferry_status_name(got),
                ferry_status_name(wanted), got == FERRY_OK ? "no message" : ferry_last_error());
    check_mentions(file, line, ferry_last_error(), texts);
}

void *test_memory(size_t bytes)
{
    block *added = calloc(1, sizeof *added + bytes);
    if (!added)
        fail_with("no host memory for %zu bytes", bytes);
    added->next = blocks;
    blocks = added;
    return added->bytes;
}

char *text_of(const char *format, ...)
{
    char *made = NULL;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&made, format, args);
    va_end(args);
    if (length < 0)
        fail_with("no host memory for text");
    char *kept = memcpy(test_memory((size_t)length + 1), made, (size_t)length);
    free(made);
    return kept;
}
