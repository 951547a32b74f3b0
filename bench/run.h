/* A whole run of the benchmark, for ferry-bench and `ferry bench`. */
#ifndef BENCH_RUN_H
#define BENCH_RUN_H

#include "cases.h"
#include "measure.h"

#include <regex.h>

#define BENCH_MAX_DEVICES 4
#define BENCH_MAX_RIVALS 6

typedef enum bench_mode { BENCH_TABLE, BENCH_SWEEP, BENCH_SIZES, BENCH_GIVEN } bench_mode;

typedef struct bench_options { /* zero means the default */
    bench_mode mode;
    const char *selectors[BENCH_MAX_DEVICES];
    size_t selector_count;
    const bench_rival *rivals[BENCH_MAX_RIVALS];
    size_t rival_count;
    bench_cases given;
    const regex_t *filter;
    size_t size, repeats, sweep_count, seed, worst;
    bool json;
    const char *save_path; /* gets the JSON, whatever goes to stdout */
} bench_options;

typedef struct bench_row {
    bench_case c;
    bench_result ferry[BENCH_MAX_DEVICES], rivals[BENCH_MAX_RIVALS];
} bench_row;

typedef struct bench_report {
    bench_options options; /* with the defaults filled in */
    bench_rig rigs[BENCH_MAX_DEVICES];
    size_t rival_rigs[BENCH_MAX_RIVALS]; /* where each rival runs; BENCH_MAX_DEVICES for nowhere */
    bench_row *rows;
    size_t row_count;
} bench_report;

/* Reads the value of a --size option. */
bool bench_parse_input_size(const char *text, size_t *out, bench_text *why);

/* Measures and prints, and returns the exit status: a failure if Ferry failed or was wrong. */
int bench_run(const bench_options *options);

/* report_text.c */
void bench_print_heading(const bench_report *report);
void bench_print_row(const bench_report *report, const bench_row *row);
void bench_print_summary(const bench_report *report);

/* report_json.c */
struct json_t *bench_report_json(const bench_report *report);

#endif
