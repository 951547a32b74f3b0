/* What portable source costs: users' kernels beside the same ones in CUDA C, on the same card. The
 * two take turns, so that a change of clock falls on both. */
#include "example.h"
#include "rig.h"
#include "terminal.h"
#include "trial.h"

#include <string.h>

#include "decode.cl.h"
#include "decode.h.h"
#include "matmul.cl.h"
#include "matmul.h.h"
#include "primitives.cl.h"

#ifdef BENCH_HAS_RIVALS
#include "decode.ptx.h"
#include "matmul.ptx.h"
#include "primitives.ptx.h"
static const char *const rival_codes[SOURCES] = {matmul_ptx, decode_ptx, primitives_ptx};
#else
static const char *const rival_codes[SOURCES];
#endif

enum { TURNS = 11, LAUNCHES = 4 };

/* The portable kernels on the chosen device, or their rivals on CUDA. */
typedef struct side {
    ferry_device *device;
    ferry_program *programs[SOURCES];
    ferry_kernel *kernel;
    void *arrays[MOST_ARRAYS];
    double times[TURNS];
} side;

static void find_kernel(side *s, const trial_kind *kind, bool is_rival)
{
    const char *const codes[SOURCES] = {matmul_cl, decode_cl, primitives_cl};
    const ferry_header headers[] = {{"matmul.h", matmul_h}, {"decode.h", decode_h}};
    ferry_program_desc desc = {
        .code = codes[kind->source], .headers = headers, .header_count = COUNT(headers)};
    if (is_rival)
        desc = (ferry_program_desc){.code = rival_codes[kind->source], .format = FERRY_FORMAT_PTX};
    ferry_program **program = &s->programs[kind->source];
    if (!*program)
        check(ferry_program_create(s->device, &desc, program));
    check(ferry_program_kernel(*program, is_rival ? kind->name : kind->portable_name, &s->kernel));
}

static void launch(const side *s, const trial *t)
{
    ferry_arg args[MOST_ARRAYS + MOST_NUMBERS + 1];
    size_t count = 0;
    for (size_t i = 0; i < MOST_ARRAYS && t->arrays[i].host; i++)
        args[count++] = ferry_arg_ptr(s->arrays[i]);
    for (size_t i = 0; i < MOST_NUMBERS && t->numbers[i]; i++)
        args[count++] = ferry_arg_value(&t->numbers[i], sizeof t->numbers[i]);
    if (t->local_bytes)
        args[count++] = ferry_arg_local(t->local_bytes);
    check(ferry_launch(ferry_device_queue(s->device), s->kernel,
                       &(ferry_launch_desc){.dims = 2,
                                            .items = {t->items[0], t->items[1]},
                                            .group = {t->group[0], t->group[1]},
                                            .args = args,
                                            .arg_count = count}));
}

static void upload_and_check(side *s, const trial *t)
{
    ferry_queue *queue = ferry_device_queue(s->device);
    memset(t->arrays[0].host, 0, t->arrays[0].bytes);
    for (size_t i = 0; i < MOST_ARRAYS && t->arrays[i].host; i++)
        s->arrays[i] = upload((example){.device = s->device, .queue = queue}, t->arrays[i].host,
                              t->arrays[i].bytes);
    launch(s, t);
    check(ferry_copy(queue, t->arrays[0].host, s->arrays[0], t->arrays[0].bytes));
    t->check(t);
}

/* The launch before the first event keeps the device busy while the host queues the rest. */
static double time_in_us(const side *s, const trial *t)
{
    ferry_queue *queue = ferry_device_queue(s->device);
    ferry_event *from, *to;
    uint64_t ns;
    launch(s, t);
    check(ferry_event_record(queue, &from));
    for (size_t i = 0; i < LAUNCHES; i++)
        launch(s, t);
    check(ferry_event_record(queue, &to));
    check(ferry_event_elapsed_ns(from, to, &ns));
    ferry_event_destroy(from);
    ferry_event_destroy(to);
    return (double)ns / 1e3 / LAUNCHES;
}

static void compare(side *sides, size_t side_count, const trial_kind *kind)
{
    for (size_t s = 0; s < side_count; s++)
        find_kernel(&sides[s], kind, s > 0);
    size_t most = ferry_kernel_get_info(sides->kernel)->max_group_items;
    if (most < kind->group_items) {
        printf("%-16s needs groups of %zu, and the device allows %zu\n", kind->name,
               kind->group_items, most);
        return;
    }
    trial t = {.items = {1, 1}, .group = {kind->group_items, 1}};
    kind->prepare(&t, kind, ferry_device_get_info(sides->device));
    for (size_t s = 0; s < side_count; s++)
        upload_and_check(&sides[s], &t);
    for (size_t turn = 0; turn < TURNS; turn++)
        for (size_t s = 0; s < side_count; s++)
            sides[s].times[turn] = time_in_us(&sides[s], &t);

    double portable = bench_median(sides[0].times, TURNS),
           rival = bench_median(sides[1].times, TURNS);
    printf("%-16s portable %9.1f us", kind->name, portable);
    if (side_count > 1)
        printf("   CUDA C %9.1f us   speed %.3f", rival, rival / portable);
    putchar('\n');
    for (size_t i = 0; i < MOST_ARRAYS && t.arrays[i].host; i++) {
        free(t.arrays[i].host);
        for (size_t s = 0; s < side_count; s++)
            check(ferry_free(sides[s].arrays[i]));
    }
}

static bool is_named(const trial_kind *kind, const char *start)
{
    return strncmp(kind->name, start, strlen(start)) == 0;
}

static void require_trial(const char *start)
{
    for (const trial_kind *kind = trial_kinds; kind->name; kind++)
        if (is_named(kind, start))
            return;
    for (const trial_kind *kind = trial_kinds; kind->name; kind++)
        fprintf(stderr, "%s\n", kind->name);
    errx(EXIT_USAGE, "each argument is the start of one of these names, and '%s' is not", start);
}

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++)
        require_trial(argv[i]);
    side sides[2] = {0};
    check(ferry_device_open(NULL, &sides[0].device));
    const char *name = ferry_device_get_info(sides[0].device)->name;
    bool has_rival = rival_codes[0] && ferry_device_open("cuda", &sides[1].device) == FERRY_OK &&
                     strcmp(name, ferry_device_get_info(sides[1].device)->name) == 0;
    printf("%s (%s), medians of %d%s\n", name, ferry_device_get_info(sides[0].device)->selector,
           TURNS,
           has_rival ? ""
                     : ". The rivals need -Dbench_rivals=cub, and this to be CUDA's first device");
    for (const trial_kind *kind = trial_kinds; kind->name; kind++) {
        bool is_wanted = argc < 2;
        for (int i = 1; i < argc; i++)
            is_wanted |= is_named(kind, argv[i]);
        if (is_wanted)
            compare(sides, has_rival ? 2 : 1, kind);
    }
    for (size_t s = 0; s < COUNT(sides); s++) {
        for (size_t i = 0; i < SOURCES; i++)
            ferry_program_destroy(sides[s].programs[i]);
        ferry_device_close(sides[s].device);
    }
    return flush_output(EXIT_SUCCESS);
}
