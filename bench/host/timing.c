#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "host.h"

enum { ROUNDS = 41, BATCH_NS = 4000000 };

void require_ok(ferry_status status)
{
    if (status != FERRY_OK) {
        fprintf(stderr, "ferry-bench-host: %s\n", ferry_last_error());
        exit(EXIT_FAILURE);
    }
}

void require_code(const char *call, int code)
{
    if (code != 0) {
        fprintf(stderr, "ferry-bench-host: %s gave %d.\n", call, code);
        exit(EXIT_FAILURE);
    }
}

double now_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static int ascending(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
    return values[count / 2];
}

static double time_batch(work timed, size_t count)
{
    double start = now_ns();
    timed(count);
    return now_ns() - start;
}

/* Long enough that the wait at its end does not show. This also warms the work up. */
static size_t batch_size(work timed)
{
    size_t count = 1;
    timed(count);
    /* One long batch may only have been interrupted. */
    for (int long_in_a_row = 0; long_in_a_row < 2;) {
        bool is_long = time_batch(timed, count) >= BATCH_NS;
        long_in_a_row = is_long ? long_in_a_row + 1 : 0;
        count *= is_long ? 1 : 2;
    }
    return count;
}

/* The works take turns, so that a drift of the clock rate or the load falls on all alike. */
static void time_in_turn(const work *works, size_t count, double *medians)
{
    size_t sizes[2];
    double samples[2][ROUNDS];
    for (size_t i = 0; i < count; i++)
        sizes[i] = batch_size(works[i]);
    for (size_t round = 0; round < ROUNDS; round++)
        for (size_t i = 0; i < count; i++)
            samples[i][round] = time_batch(works[i], sizes[i]) / (double)sizes[i];
    for (size_t i = 0; i < count; i++)
        medians[i] = median(samples[i], ROUNDS);
}

double time_work(work timed)
{
    double ns;
    time_in_turn(&timed, 1, &ns);
    return ns;
}

void time_pair(work ferrys, work theirs, double ns[2])
{
    time_in_turn((work[]){ferrys, theirs}, 2, ns);
}

void report(const char *what, double ns, const char *baseline, double baseline_ns, double target)
{
    double ratio = ns / baseline_ns;
    printf("%-44s %10.3f  %-24s %11.3f %7.3f", what, ns / 1000, baseline, baseline_ns / 1000,
           ratio);
    if (target > 0)
        print_styled(ratio <= target ? STYLE_GOOD : STYLE_BAD, "  %.2f %s", target,
                     ratio <= target ? "met" : "missed");
    putchar('\n');
    fflush(stdout);
}

void compare(const char *what, work ferrys, const char *baseline, work theirs, double target)
{
    double ns[2];
    time_pair(ferrys, theirs, ns);
    report(what, ns[0], baseline, ns[1], target);
}
