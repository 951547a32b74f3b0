#include "algorithm.h"

#include "job.h.h"
#include "reference.cl.h"
#include "reference.h.h"

#include <stdlib.h>

enum { GROUP_ITEMS = 128, MULTIPLY_ADD_ROUNDS = 2048 };

static ferry_status build(bench_rig *rig, const char *name, const char *text, ferry_program **out)
{
    const ferry_header headers[] = {{"job.h", job_h}, {"reference.h", reference_h}};
    const ferry_program_desc desc = {
        .code = text, .name = name, .headers = headers, .header_count = 2};
    return ferry_program_create(rig->device, &desc, out);
}

ferry_status bench_rig_open(bench_rig *rig, const char *selector, size_t repeats)
{
    *rig = (bench_rig){.repeats = repeats};
    TRY(ferry_device_open(selector, &rig->device));
    rig->info = ferry_device_get_info(rig->device);
    rig->queue = ferry_device_queue(rig->device);
    TRY(bench_rig_reserve(rig, &rig->wrong, sizeof(uint64_t)));
    return build(rig, "reference.cl", reference_cl, &rig->reference);
}

void bench_rig_close(bench_rig *rig)
{
    ferry_free(rig->src.base);
    ferry_free(rig->dst.base);
    ferry_free(rig->aux.base);
    ferry_free(rig->wrong.base);
    free(rig->host_aux);
    ferry_program_destroy(rig->checks);
    ferry_program_destroy(rig->reference);
    ferry_device_close(rig->device);
}

/* Sizes go down by 4, so that squares keep round sides. A lookup writes 4 times its input. */
size_t bench_rig_natural_size(const bench_rig *rig)
{
    size_t size = rig->info->is_gpu ? 1 << 30 : 64 << 20;
    while (size > 1024 &&
           (size * 4 > rig->info->max_alloc_bytes || size * 8 > rig->info->memory_bytes))
        size /= 4;
    return size;
}

ferry_status bench_rig_reserve(bench_rig *rig, bench_arena *arena, size_t bytes)
{
    if (bytes <= arena->bytes)
        return FERRY_OK;
    TRY(ferry_free(arena->base));
    *arena = (bench_arena){0};
    TRY(ferry_device_trim(rig->device));
    size_t roomy = bytes + bytes / 16;
    if (roomy <= rig->info->max_alloc_bytes)
        bytes = roomy;
    void *base;
    TRY(ferry_alloc(rig->device, FERRY_MEM_DEVICE, bytes, &base));
    *arena = (bench_arena){base, bytes};
    return FERRY_OK;
}

static size_t group_items(const bench_rig *rig)
{
    return rig->info->max_group_items < GROUP_ITEMS ? rig->info->max_group_items : GROUP_ITEMS;
}

ferry_status bench_rig_launch(bench_rig *rig, const bench_algorithm *of, const char *name,
                              const bench_job *job, size_t items)
{
    if (of && of != rig->checked) {
        ferry_program_destroy(rig->checks);
        rig->checked = NULL;
        TRY(build(rig, of->name, of->reference, &rig->checks));
        rig->checked = of;
    }
    ferry_kernel *kernel;
    TRY(ferry_program_kernel(of ? rig->checks : rig->reference, name, &kernel));
    const ferry_arg args[] = {
        ferry_arg_ptr(rig->dst.base),      ferry_arg_ptr(rig->src.base),
        ferry_arg_ptr(rig->aux.base),      ferry_arg_ptr(rig->wrong.base),
        ferry_arg_value(job, sizeof *job),
    };
    const ferry_launch_desc launch = {
        .items = {items},
        .group = {group_items(rig)},
        .args = args,
        .arg_count = sizeof args / sizeof *args,
    };
    return ferry_launch(rig->queue, kernel, &launch);
}

static int compare_doubles(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;
    return (a > b) - (a < b);
}

double bench_median(double *values, size_t count)
{
    qsort(values, count, sizeof *values, compare_doubles);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

/* The run before the first event loads the kernel, and keeps the device busy while the host queues
 * the rest. */
ferry_status bench_rig_time(bench_rig *rig, ferry_status (*enqueue)(bench_rig *, void *),
                            void *work, double *ns)
{
    ferry_event *marks[BENCH_MAX_REPEATS + 1] = {0};
    double times[BENCH_MAX_REPEATS];
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i <= rig->repeats && status == FERRY_OK; i++) {
        status = enqueue(rig, work);
        if (status == FERRY_OK)
            status = ferry_event_record(rig->queue, &marks[i]);
    }
    for (size_t i = 0; i < rig->repeats && status == FERRY_OK; i++) {
        uint64_t elapsed = 0;
        status = ferry_event_elapsed_ns(marks[i], marks[i + 1], &elapsed);
        times[i] = elapsed ? (double)elapsed : 1;
    }
    for (size_t i = 0; i <= rig->repeats; i++)
        ferry_event_destroy(marks[i]);
    if (status == FERRY_OK)
        *ns = bench_median(times, rig->repeats);
    return status;
}

static size_t multiply_add_items(const bench_rig *rig)
{
    return rig->info->compute_units * (rig->info->is_gpu ? 64 : 4) * group_items(rig);
}

static ferry_status multiply_add(bench_rig *rig, void *is_f64)
{
    const bench_job job = {.count = MULTIPLY_ADD_ROUNDS};
    const char *name = *(bool *)is_f64 ? "multiply_add_f64" : "multiply_add_f32";
    return bench_rig_launch(rig, NULL, name, &job, multiply_add_items(rig));
}

ferry_status bench_rig_multiply_add_rate(bench_rig *rig, bool f64, double *rate)
{
    double *known = &rig->multiply_add_rates[f64];
    if (*known <= 0) {
        double ns;
        TRY(bench_rig_time(rig, multiply_add, &f64, &ns));
        *known = (double)(multiply_add_items(rig) * MULTIPLY_ADD_ROUNDS * BENCH_CHAINS) / ns;
    }
    *rate = *known;
    return FERRY_OK;
}
