/* What every cmocka program here shares: tests that register themselves, assertions on a status and
 * its message, and seeded random numbers. */
#ifndef TESTS_HARNESS_H
#define TESTS_HARNESS_H

#include <ferry/ferry.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

/* TEST(name) { ... } in topic.c defines the test "topic/name". */
#define TEST(name)                                                 \
    static void name(void);                                        \
    __attribute__((constructor)) static void register_##name(void) \
    {                                                              \
        register_test(__FILE__, #name, name);                      \
    }                                                              \
    static void name(void)

void register_test(const char *file, const char *name, void (*body)(void));

/* The exit status that meson and automake count as a skip. */
enum { EXIT_SKIP = 77 };

typedef struct run_options {
    /* Globs for the start of "topic/name", or of the name. One that begins with ^ leaves out. */
    char *const *filters;
    size_t filter_count;
    uint64_t seed;
    /* Each may be NULL. The first two count as part of the test, and the last always runs. */
    void (*before_each)(void), (*when_passed)(void), (*after_each)(void);
} run_options;

/* Returns the exit status: a failure if no test matches, and EXIT_SKIP if all of them skip. */
int run_registered_tests(const run_options *options);
void list_registered_tests(void);

/* Says which case of a loop is running. It is printed only if the test fails. */
void describe_case(const char *format, ...) PRINTF_LIKE(1);
void describe_case_v(const char *format, va_list args) __attribute__((format(printf, 1, 0)));

/* Ends the test as skipped, saying what is missing. */
void skip_unless(bool condition, const char *missing);

_Noreturn void fail_at(const char *file, int line, const char *format, ...) PRINTF_LIKE(3);
#define fail_with(...) fail_at(__FILE__, __LINE__, __VA_ARGS__)

#define assert_ok(call) check_status(__FILE__, __LINE__, call, FERRY_OK, (const char *[]){NULL})

/* The call gives this status, and its message holds each of the texts, in any letter case. */
#define assert_refused(call, status, ...) \
    check_status(__FILE__, __LINE__, call, status, (const char *[]){__VA_ARGS__, NULL})
#define assert_invalid(call, ...) assert_refused(call, FERRY_ERR_INVALID, __VA_ARGS__)

#define assert_mentions(text, ...) \
    check_mentions(__FILE__, __LINE__, text, (const char *[]){__VA_ARGS__, NULL})

/* Unsigned, with both ends included. cmocka 2 deprecates the one that cmocka 1 has. */
#define assert_between(value, low, high) \
    check_between(__FILE__, __LINE__, (uint64_t)(value), (uint64_t)(low), (uint64_t)(high))

void check_between(const char *file, int line, uint64_t value, uint64_t low, uint64_t high);
void check_status(const char *file, int line, ferry_status got, ferry_status wanted,
                  const char *const *texts);
void check_mentions(const char *file, int line, const char *message, const char *const *texts);

/* Zeroed memory and formatted text that live until the test ends. For the test's own thread. */
void *test_memory(size_t bytes);
char *text_of(const char *format, ...) PRINTF_LIKE(1);

/* Each test starts from a state that depends only on its name and the seed. */
uint64_t random_bits(void);
size_t random_below(size_t limit);
size_t random_between(size_t low, size_t high); /* both included */
double random_real(double low, double high);
void random_fill(void *bytes, size_t count);
void random_restart(uint64_t seed, const char *name);

static inline size_t smaller_of(size_t a, size_t b)
{
    return a < b ? a : b;
}

#endif
