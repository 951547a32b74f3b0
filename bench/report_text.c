/* The report for people: a line a case. Figures come first, since cases vary in length. */
#include "algorithm.h"
#include "run.h"

#include "terminal.h"

#include <stdlib.h>

#define PARITY_TARGET 0.9 /* of the first device's speed, for the others */

static bool is_short(const bench_result *result)
{
    return result->outcome == BENCH_RIGHT && result->share < result->target;
}

void bench_print_heading(const bench_report *report)
{
    const bench_options *options = &report->options;
    for (size_t i = 0; i < options->selector_count; i++) {
        const bench_rig *rig = &report->rigs[i];
        print_styled(STYLE_BOLD, "%s", rig->info->selector);
        printf(" %s: a copy of %.4g MiB runs at %.1f GB/s, which is a share of 1\n",
               rig->info->name, (double)options->size / 0x1p20, rig->copy_rate);
    }
    const char *unit = options->mode == BENCH_SIZES ? "us" : "GB/s";
    for (size_t i = 0; i < options->selector_count; i++)
        print_styled(STYLE_BOLD, "%7s share %s", unit, i > 0 ? "ratio " : "");
    print_styled(STYLE_BOLD, "%s case [rival: its share, Ferry's speed over its]",
                 report->rigs[0].info->is_gpu ? "target" : "");
    putchar('\n');
}

static void print_result(const bench_report *report, const bench_row *row, size_t device)
{
    static const char *const words[] = {
        [BENCH_SKIPPED] = "skipped", [BENCH_WRONG] = "WRONG", [BENCH_FAILED] = "FAILED"};
    const bench_result *result = &row->ferry[device];
    if (result->outcome != BENCH_RIGHT) {
        print_styled(result->outcome == BENCH_SKIPPED ? STYLE_PLAIN : STYLE_BAD, "%13s ",
                     words[result->outcome]);
        return;
    }
    bool in_time = report->options.mode == BENCH_SIZES;
    printf("%7.1f ",
           in_time ? result->ns / 1000 : (double)bench_case_job(&row->c).traffic / result->ns);
    terminal_style style = result->target > 0 ? STYLE_GOOD : STYLE_PLAIN;
    print_styled(is_short(result) ? STYLE_BAD : style, "%5.3f%c", result->share,
                 is_short(result) ? '<' : ' ');
}

static void print_ratio(const bench_result *first, const bench_result *other)
{
    if (first->outcome != BENCH_RIGHT || other->outcome != BENCH_RIGHT) {
        printf("%6s", "");
        return;
    }
    double ratio = first->ns / other->ns;
    bool is_low = other->target > 0 && ratio < PARITY_TARGET;
    print_styled(is_low ? STYLE_BAD : STYLE_PLAIN, "%5.2f%c", ratio, is_low ? '<' : ' ');
}

static void print_rivals(const bench_report *report, const bench_row *row)
{
    for (size_t r = 0; r < report->options.rival_count; r++) {
        const bench_result *result = &row->rivals[r];
        const char *name = report->options.rivals[r]->name;
        if (result->outcome == BENCH_RIGHT)
            printf(" [%s: %.2f, x%.2f]", name, result->share,
                   result->ns / row->ferry[report->rival_rigs[r]].ns);
        else if (result->outcome != BENCH_ABSENT)
            printf(" [%s: %s]", name, result->why.text);
    }
}

void bench_print_row(const bench_report *report, const bench_row *row)
{
    size_t devices = report->options.selector_count;
    for (size_t i = 0; i < devices; i++) {
        print_result(report, row, i);
        if (i > 0)
            print_ratio(&row->ferry[0], &row->ferry[i]);
    }
    if (row->ferry[0].target > 0)
        printf("%5.2f%c", row->ferry[0].target, row->ferry[0].is_arithmetic_bound ? '*' : ' ');
    else if (report->rigs[0].info->is_gpu)
        printf("%6s", "");
    printf(" %s", row->c.name ? row->c.name : bench_case_format(&row->c).text);
    print_rivals(report, row);
    putchar('\n');
    for (size_t i = 0; i < devices; i++)
        if (row->ferry[i].outcome != BENCH_RIGHT)
            printf("%14s %s\n", "", row->ferry[i].why.text);
    fflush(stdout);
}

static void print_algorithm_summary(const bench_report *report, size_t device,
                                    const bench_algorithm *algorithm)
{
    double *shares = must_have(calloc(report->row_count, sizeof *shares));
    size_t count = 0, short_count = 0;
    for (const bench_row *row = report->rows; row < report->rows + report->row_count; row++) {
        if (row->c.algorithm == algorithm && row->ferry[device].outcome == BENCH_RIGHT) {
            shares[count++] = row->ferry[device].share;
            short_count += is_short(&row->ferry[device]);
        }
    }
    if (count > 0) {
        double median = bench_median(shares, count);
        printf("  %-9s %3zu cases, lowest %.2f, median %.2f, %zu short\n", algorithm->name, count,
               shares[0], median, short_count);
    }
    free(shares);
}

void bench_print_summary(const bench_report *report)
{
    for (size_t i = 0; i < report->options.selector_count; i++) {
        const bench_rig *rig = &report->rigs[i];
        size_t counts[BENCH_FAILED + 1] = {0}, short_count = 0, arithmetic_count = 0;
        for (const bench_row *row = report->rows; row < report->rows + report->row_count; row++) {
            counts[row->ferry[i].outcome]++;
            short_count += is_short(&row->ferry[i]);
            arithmetic_count += row->ferry[i].is_arithmetic_bound;
        }
        printf("%s: %zu right, %zu wrong, %zu failed, %zu skipped", rig->info->selector,
               counts[BENCH_RIGHT], counts[BENCH_WRONG], counts[BENCH_FAILED],
               counts[BENCH_SKIPPED]);
        if (short_count)
            printf("; %zu short of the target (<)", short_count);
        putchar('\n');
        for (int f64 = 0; arithmetic_count && f64 < 2; f64++)
            if (rig->multiply_add_rates[f64] > 0)
                printf("  * the target is half of %.0f G multiply-adds a second, in %s\n",
                       rig->multiply_add_rates[f64], f64 ? "f64" : "f32");
        for (size_t k = 0; report->options.mode == BENCH_SWEEP && bench_algorithms[k]; k++)
            print_algorithm_summary(report, i, bench_algorithms[k]);
    }
}
