/* The report for programs. */
#include "algorithm.h"
#include "run.h"

#include "terminal.h"

static json_t *known(double value)
{
    return value > 0 ? json_real(value) : NULL;
}

static json_t *describe_device(const bench_rig *rig)
{
    return json_pack("{s:s, s:o, s:o, s:b, s:f, s:o*, s:o*}", "selector", rig->info->selector,
                     "name", json_text(rig->info->name), "driver", json_text(rig->info->driver),
                     "is_gpu", rig->info->is_gpu, "copy_gb_per_s", rig->copy_rate,
                     "f32_multiply_adds_per_ns", known(rig->multiply_add_rates[0]),
                     "f64_multiply_adds_per_ns", known(rig->multiply_add_rates[1]));
}

static json_t *describe_result(const char *by, const bench_rig *rig, const bench_case *c,
                               const bench_result *result)
{
    static const char *const outcomes[] = {"absent", "right", "skipped", "wrong", "failed"};
    json_t *out = json_pack("{s:s, s:s, s:s}", "by", by, "selector", rig->info->selector, "outcome",
                            outcomes[result->outcome]);
    if (result->outcome != BENCH_RIGHT) {
        json_object_set_new(out, "reason", json_text(result->why.text));
        return out;
    }
    json_object_set_new(out, "ns", json_real(result->ns));
    json_object_set_new(out, "gb_per_s", json_real((double)bench_case_job(c).traffic / result->ns));
    json_object_set_new(out, "share", json_real(result->share));
    if (result->target > 0) {
        json_object_set_new(out, "target", json_real(result->target));
        json_object_set_new(out, "bound",
                            json_string(result->is_arithmetic_bound ? "arithmetic" : "memory"));
    }
    return out;
}

static json_t *describe_row(const bench_report *report, const bench_row *row)
{
    const bench_options *options = &report->options;
    json_t *results = json_array();
    for (size_t i = 0; i < options->selector_count; i++)
        json_array_append_new(results,
                              describe_result("Ferry", &report->rigs[i], &row->c, &row->ferry[i]));
    for (size_t r = 0; r < options->rival_count; r++)
        if (row->rivals[r].outcome != BENCH_ABSENT)
            json_array_append_new(results, describe_result(options->rivals[r]->name,
                                                           &report->rigs[report->rival_rigs[r]],
                                                           &row->c, &row->rivals[r]));
    return json_pack("{s:s*, s:s, s:s, s:I, s:o}", "name", row->c.name, "kernel",
                     row->c.algorithm->name, "case", bench_case_format(&row->c).text, "bytes",
                     (json_int_t)bench_case_job(&row->c).traffic, "results", results);
}

json_t *bench_report_json(const bench_report *report)
{
    static const char *const modes[] = {"table", "sweep", "sizes", "cases"};
    const bench_options *options = &report->options;
    json_t *devices = json_array(), *cases = json_array();
    for (size_t i = 0; i < options->selector_count; i++)
        json_array_append_new(devices, describe_device(&report->rigs[i]));
    for (size_t i = 0; i < report->row_count; i++)
        json_array_append_new(cases, describe_row(report, &report->rows[i]));
    return json_pack("{s:s, s:s, s:I, s:I, s:I, s:o, s:o}", "version", ferry_version(), "mode",
                     modes[options->mode], "size", (json_int_t)options->size, "repeats",
                     (json_int_t)options->repeats, "seed", (json_int_t)options->seed, "devices",
                     devices, "cases", cases);
}
