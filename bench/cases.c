#include "algorithm.h"

#include <math.h>
#include <stdlib.h>

void bench_cases_add(bench_cases *cases, bench_case c)
{
    cases->at = must_have(reallocarray(cases->at, cases->count + 1, sizeof c));
    cases->at[cases->count++] = c;
}

size_t bench_square_side(size_t elements)
{
    return (size_t)sqrt((double)elements);
}

void bench_cases_add_table(bench_cases *cases, size_t size)
{
    for (const bench_algorithm *const *each = bench_algorithms; *each; each++) {
        size_t first = cases->count;
        if ((*each)->add_table)
            (*each)->add_table(cases, size);
        for (size_t i = first; i < cases->count; i++)
            cases->at[i].algorithm = *each;
    }
}

void bench_cases_add_sizes(bench_cases *cases, size_t size)
{
    for (const bench_algorithm *const *each = bench_algorithms; *each; each++) {
        for (size_t bytes = 1024; bytes <= size; bytes *= 4) {
            bench_case c = (*each)->plain(bytes);
            c.algorithm = *each;
            bench_cases_add(cases, c);
        }
    }
}
