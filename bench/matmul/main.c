/* What portable source costs: the matrix product of examples/local_memory, beside the same kernel
 * in CUDA C. The two take turns, so that a change of clock falls on both. */
#include "example.h"
#include "matmul.h"
#include "rig.h"
#include "terminal.h"

#include <math.h>

#include "matmul.cl.h"
#include "matmul.h.h"
#include "native.cu.h"

enum { TURNS = 21, SAMPLES = 256, MOST_SIDE = 16384 };

typedef struct product {
    uint32_t side;
    float *inputs; /* a, then b, on the host */
    float *a, *c;  /* on the device, where b follows a too */
} product;

static double time_once(example e, const product *p)
{
    size_t items = (size_t)p->side / TILE * SIDE;
    ferry_launch_desc desc = {.dims = 2,
                              .items = {items, items},
                              .group = {SIDE, SIDE},
                              FERRY_ARGS(p->c, p->a, p->a + (size_t)p->side * p->side, p->side,
                                         p->side, ferry_arg_local(sizeof(float[2][2][SLICE])))};
    ferry_event *from, *to;
    uint64_t ns;
    check(ferry_event_record(e.queue, &from));
    check(ferry_launch(e.queue, kernel(e, "matmul"), &desc));
    check(ferry_event_record(e.queue, &to));
    check(ferry_event_elapsed_ns(from, to, &ns));
    ferry_event_destroy(from);
    ferry_event_destroy(to);
    return (double)ns;
}

static void check_samples(example e, const product *p)
{
    size_t side = p->side, count = side * side;
    check(ferry_fill(e.queue, p->c, &(float){NAN}, sizeof(float), count));
    time_once(e, p);
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t y = scrambled(2 * sample) * side >> 32, x = scrambled(2 * sample + 1) * side >> 32;
        size_t at = y * side + x;
        const float *row = p->inputs + y * side, *column = p->inputs + count + x;
        double sum = 0, scale = 0;
        for (size_t d = 0; d < side; d++) {
            sum += (double)row[d] * (double)column[d * side];
            scale += fabs((double)row[d] * (double)column[d * side]);
        }
        float got;
        check(ferry_copy(e.queue, &got, p->c + at, sizeof got));
        expect(fabs((double)got - sum) <= 1e-5 * scale, at);
    }
}

static void compare(const example *forms, size_t form_count, uint32_t side)
{
    size_t count = (size_t)side * side;
    product p = {.side = side, .inputs = must_have(calloc(2 * count, sizeof(float)))};
    for (size_t i = 0; i < 2 * count; i++)
        p.inputs[i] = (float)scrambled(i) * 0x1p-31F - 1;
    p.a = upload(*forms, p.inputs, 2 * count * sizeof(float));
    p.c = device_memory(forms->device, count * sizeof(float));

    double times[2][TURNS], ns[2] = {0};
    for (size_t form = 0; form < form_count; form++)
        check_samples(forms[form], &p);
    for (size_t turn = 0; turn < TURNS; turn++)
        for (size_t form = 0; form < form_count; form++)
            times[form][turn] = time_once(forms[form], &p);
    printf("%5u", side);
    for (size_t form = 0; form < form_count; form++) {
        ns[form] = bench_median(times[form], TURNS);
        printf("  %s %9.3f ms %6.2f TFLOP/s", form ? "CUDA C" : "portable", ns[form] / 1e6,
               2e-3 * (double)(count * side) / ns[form]);
    }
    if (form_count == 2)
        printf("  cost %+.1f%%", 100 * (ns[0] / ns[1] - 1));
    putchar('\n');
    free(p.inputs);
    check(ferry_free(p.a));
    check(ferry_free(p.c));
}

static uint32_t read_side(const char *text)
{
    char *end;
    size_t side = strtoul(text, &end, 10);
    if (*end || side == 0 || side % TILE != 0 || side > MOST_SIDE)
        errx(EXIT_USAGE, "each argument is a matrix's side: a multiple of %d, up to %d", TILE,
             MOST_SIDE);
    return (uint32_t)side;
}

int main(int argc, char **argv)
{
    ferry_program_desc source = {.code = matmul_cl,
                                 .name = "matmul.cl",
                                 .headers = &(ferry_header){"matmul.h", matmul_h},
                                 .header_count = 1};
    example forms[2];
    forms[0] = start(&source);
    size_t form_count = 1;
    if (forms->info->formats >> FERRY_FORMAT_CUDA_C & 1) {
        source.code = native_cu;
        source.name = "native.cu";
        source.format = FERRY_FORMAT_CUDA_C;
        forms[form_count++] = start(&source);
    }
    printf("Square f32 products on %s, medians of %d\n", forms->info->name, TURNS);
    if (argc < 2)
        compare(forms, form_count, forms->info->is_gpu ? 4096 : 256);
    for (int i = 1; i < argc; i++)
        compare(forms, form_count, read_side(argv[i]));
    while (form_count-- > 0) {
        ferry_program_destroy(forms[form_count].program);
        ferry_device_close(forms[form_count].device);
    }
    return flush_output(EXIT_SUCCESS);
}
