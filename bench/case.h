/* A case is one call of one algorithm. Its text form is "transpose rows=100 cols=3 elem=4". */
#ifndef BENCH_CASE_H
#define BENCH_CASE_H

#include <ferry/ferry.h>

#include "job.h"

#include <stdio.h>

FERRY_BEGIN_DECLS

typedef struct bench_algorithm bench_algorithm;

/* The build defines BENCH_ALGORITHMS(EACH) as EACH(copies) EACH(stage_copy) and so on. */
#include "algorithms.h"
#define BENCH_DECLARE(name) extern const bench_algorithm bench_##name;
BENCH_ALGORITHMS(BENCH_DECLARE)

/* All of them, and then NULL. */
extern const bench_algorithm *const bench_algorithms[];

typedef struct bench_case {
    const bench_algorithm *algorithm;
    const char *name;   /* a static string, or NULL */
    double target;      /* the share of the copy speed that an H100 should reach; 0 for none */
    double fast_target; /* the same for an H200, if it is not 0.9 of that */
    BENCH_SETTINGS(BENCH_FIELD)
} bench_case;

typedef struct bench_text {
    char text[400];
} bench_text;

/* Formats into `out`, cutting what does not fit. Returns false, for `return bench_say(why, ...)`.
 */
__attribute__((format(printf, 2, 3))) bool bench_say(bench_text *out, const char *format, ...);

/* Reads a whole number up to 2^40, with an optional K, M or G for a power of 1024. */
bool bench_parse_size(const char *text, size_t *out);

bool bench_case_parse(const char *text, bench_case *out, bench_text *why);
bench_text bench_case_format(const bench_case *c);
void bench_case_print_syntax(FILE *to);

/* Whether the settings fit together. bench_case_parse asks this itself. */
bool bench_case_validate(const bench_case *c, bench_text *why);

bench_job bench_case_job(const bench_case *c);

static inline size_t bench_divide_up(size_t a, size_t b)
{
    return (a + b - 1) / b;
}

static inline size_t bench_round_up(size_t a, size_t step)
{
    return bench_divide_up(a, step) * step;
}

static inline bool bench_has_segments(const bench_case *c)
{
    return c->length || c->inner;
}

/* A histogram's range is from 0 to this. */
static inline double bench_upper(const bench_job *job)
{
    return job->kind == BENCH_FLOAT ? 1 : (double)job->range;
}

/* The side of a stencil's square of weights. */
static inline size_t bench_case_side(const bench_case *c)
{
    return 2 * c->radius + 1;
}

FERRY_END_DECLS
#endif
