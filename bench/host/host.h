/* ferry-bench-host: what Ferry's calls cost the host, beside the vendor's own. */
#ifndef BENCH_HOST_HOST_H
#define BENCH_HOST_HOST_H

#include "raw.h"
#include "terminal.h"

enum { TRANSFER_BYTES = 64 << 20 };

extern ferry_device *device;
extern const raw_api *raw;

/* ---- timing.c ---- */

/* Both end the program on a failure. */
void require_ok(ferry_status status);
void require_code(const char *call, int code);

double now_ns(void);
double median(double *values, size_t count);

/* Does one thing `count` times, and waits for it. */
typedef void (*work)(size_t count);

/* The nanoseconds that one takes. */
double time_work(work timed);

/* Prints a row. `target` is for the ratio, and 0 is none. */
void report(const char *what, double ns, const char *baseline, double baseline_ns, double target);

/* Times the two in turn, and gives each one's nanoseconds. */
void time_pair(work ferrys, work theirs, double ns[2]);

/* The same, and reports them. */
void compare(const char *what, work ferrys, const char *baseline, work theirs, double target);

/* ---- heap.c ---- */

typedef struct heap_count {
    size_t all, ferrys; /* the second are called for by the library or a plugin itself */
} heap_count;

/* Those of the calling thread. */
heap_count count_allocations(work counted, size_t count);

/* ---- builds.c ---- */

/* Builds the benchmark's kernel, in a form that differs for each `variant`. */
ferry_kernel *build_kernel(unsigned long variant, ferry_program **program);
double time_build(unsigned long variant);
void measure_builds(void);

/* ---- formula.c ---- */

void measure_formula(void);

/* ---- calls.c ---- */

void measure_calls(void);

#endif
