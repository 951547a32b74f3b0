/* How the benchmark and the `ferry` command talk to their user. */
#ifndef BENCH_TERMINAL_H
#define BENCH_TERMINAL_H

#include <jansson.h>
#include <stdbool.h>

#define JSON_STYLE (JSON_INDENT(2) | JSON_REAL_PRECISION(6))

#define EXIT_USAGE 2

typedef enum terminal_style { STYLE_PLAIN, STYLE_BOLD, STYLE_GOOD, STYLE_BAD } terminal_style;

/* printf, in colour if stdout is a terminal and NO_COLOR is not set. */
__attribute__((format(printf, 2, 3))) void print_styled(terminal_style style, const char *format,
                                                        ...);

/* A line on stderr that the next one replaces, if that is a terminal. */
void show_progress(size_t done, size_t total, const char *what);
void clear_progress(void);

/* Says what is wrong with the command line, and where help is. Returns EXIT_USAGE. */
__attribute__((format(printf, 2, 3))) int usage_error(const char *command, const char *format, ...);

/* The same, when getopt_long has already said what is wrong. */
int usage_hint(const char *command);

/* A JSON string of any text: if it is not UTF-8, its bytes past ASCII become '?'. */
json_t *json_text(const char *text);

/* Prints the value and gives it up. */
void print_json(json_t *value);

/* For main to return: `status`, or a failure if stdout could not be written. */
int flush_output(int status);

/* Passes an allocation through, or ends the program if it is NULL. */
__attribute__((returns_nonnull)) void *must_have(void *allocation);

#endif
