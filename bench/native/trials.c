/* Each trial's data, and its check. On a GPU, those that memory bounds outgrow the cache. */
#include "../../examples/decode/reference.h"
#include "matmul.h"
#include "terminal.h"
#include "trial.h"

#include <string.h>

enum { SAMPLES = 64, COLS = 4096, COUNTERS = 256, ROUNDS = 64 };

#define ARRAY(t, index) ((t)->arrays[index].host)

static void *add_array(trial *t, size_t bytes)
{
    size_t index = 0;
    while (ARRAY(t, index))
        index++;
    t->arrays[index].bytes = bytes;
    return ARRAY(t, index) = must_have(calloc(1, bytes));
}

static void add_floats(trial *t, size_t count)
{
    fill_floats(add_array(t, count * sizeof(float)), count, t->arrays[1].bytes);
}

static void add_halves(trial *t, size_t count)
{
    fill_halves(add_array(t, count * sizeof(ferry_f16)), count, t->arrays[1].bytes);
}

static void add_words(trial *t, size_t count)
{
    fill_words(add_array(t, count * sizeof(uint32_t)), count, t->arrays[1].bytes);
}

/* The first sample is the last place. */
static size_t sample_below(size_t count, size_t sample)
{
    return sample == 0 ? count - 1 : scrambled(sample) * count >> 32;
}

static void check_matmul(const trial *t)
{
    const float *c = ARRAY(t, 0), *a = ARRAY(t, 1), *b = ARRAY(t, 2);
    size_t side = t->numbers[0];
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t y = sample_below(side, sample), x = sample_below(side, SAMPLES * sample);
        double sum = 0, magnitudes = 0;
        for (size_t d = 0; d < side; d++) {
            double term = (double)a[y * side + d] * (double)b[d * side + x];
            sum += term;
            magnitudes += fabs(term);
        }
        expect(fabs((double)c[y * side + x] - sum) <= 1e-5 * magnitudes, y * side + x);
    }
}

static void prepare_matmul(trial *t, const trial_kind *kind, const ferry_device_info *info)
{
    (void)kind;
    size_t side = info->is_gpu ? 4096 : 256;
    add_array(t, side * side * sizeof(float));
    add_floats(t, side * side);
    add_floats(t, side * side);
    for (size_t axis = 0; axis < 2; axis++) {
        t->items[axis] = side / TILE * SIDE;
        t->group[axis] = SIDE;
        t->numbers[axis] = (uint32_t)side;
    }
    t->local_bytes = sizeof(float[2][2][SLICE]);
    t->check = check_matmul;
}

static void check_rows(const trial *t)
{
    const float *in = ARRAY(t, 1);
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t at = sample_below(t->items[0] / t->group[0], sample) * COLS;
        if (ARRAY(t, 2))
            check_norm((ferry_f16 *)ARRAY(t, 0) + at, in + at, ARRAY(t, 2), COLS);
        else
            check_softmax((float *)ARRAY(t, 0) + at, in + at, COLS);
    }
}

static void prepare_rows(trial *t, const trial_kind *kind, const ferry_device_info *info)
{
    bool is_norm = strcmp(kind->name, "rms_norm") == 0;
    size_t rows = info->is_gpu ? 8192 : 64;
    add_array(t, rows * COLS * (is_norm ? sizeof(ferry_f16) : sizeof(float)));
    add_floats(t, rows * COLS);
    if (is_norm)
        add_halves(t, COLS);
    t->items[0] = rows * t->group[0];
    t->numbers[0] = COLS;
    t->check = check_rows;
}

static void check_product(const trial *t)
{
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t row = sample_below(t->numbers[0], sample);
        if (ARRAY(t, 3))
            check_product_i4(ARRAY(t, 0), row, ARRAY(t, 1), ARRAY(t, 2), ARRAY(t, 3), ARRAY(t, 4),
                             COLS);
        else
            check_product_f16(ARRAY(t, 0), row, ARRAY(t, 1), ARRAY(t, 2), COLS);
    }
}

static void prepare_product(trial *t, const trial_kind *kind, const ferry_device_info *info)
{
    bool is_f16 = strcmp(kind->name, "product_f16") == 0;
    size_t rows = !info->is_gpu ? 256 : is_f16 ? 32000 : 128000;
    add_array(t, rows * sizeof(float));
    if (is_f16) {
        add_halves(t, rows * COLS);
        add_halves(t, COLS);
    } else {
        add_words(t, rows * COLS / 8);
        add_halves(t, rows * COLS / BLOCK);
        add_words(t, COLS / 4);
        add_floats(t, COLS / BLOCK);
    }
    t->items[0] = rows * info->lanes;
    t->numbers[0] = (uint32_t)rows;
    t->numbers[1] = COLS;
    t->check = check_product;
}

static void check_atomics(const trial *t)
{
    const uint32_t *words = ARRAY(t, 1);
    float sums[COUNTERS] = {0};
    for (size_t i = 0; i < t->items[0]; i++)
        sums[words[i] >> 24] += (float)(words[i] & 1);
    for (size_t i = 0; i < COUNTERS; i++)
        expect(((float *)ARRAY(t, 0))[i] == sums[i], i);
}

static void prepare_atomics(trial *t, const trial_kind *kind, const ferry_device_info *info)
{
    (void)kind;
    t->items[0] = info->is_gpu ? 1 << 20 : 1 << 16;
    /* The counters' address decides how many parts of the cache share the work. In an array this
     * large it is aligned alike on both sides. */
    add_array(t, 4 << 20);
    add_words(t, t->items[0]);
    t->check = check_atomics;
}

static void check_rounds(const trial *t, bool is_scan)
{
    size_t items = t->group[0];
    for (size_t sample = 0; sample < SAMPLES; sample++) {
        size_t first = sample_below(t->items[0] / items, sample) * items;
        const uint32_t *got = (uint32_t *)ARRAY(t, 0) + first,
                       *in = (uint32_t *)ARRAY(t, 1) + first;
        uint32_t results[MOST_ROW_ITEMS] = {0};
        for (size_t round = 0; round < ROUNDS; round++) {
            uint32_t sum = 0;
            for (size_t i = 0; i < items; i++)
                results[i] = sum += (in[i] >> 24) + (results[i] > 999);
            for (size_t i = 0; !is_scan && i < items; i++)
                results[i] = sum;
        }
        expect(memcmp(got, results, items * sizeof *got) == 0, first);
    }
}

static void check_reduce(const trial *t)
{
    check_rounds(t, false);
}

static void check_scan(const trial *t)
{
    check_rounds(t, true);
}

static void prepare_rounds(trial *t, const trial_kind *kind, const ferry_device_info *info)
{
    t->items[0] = info->is_gpu ? 1 << 22 : 1 << 11;
    add_array(t, t->items[0] * sizeof(uint32_t));
    add_words(t, t->items[0]);
    t->numbers[0] = ROUNDS;
    t->check = strstr(kind->name, "scan") ? check_scan : check_reduce;
}

const trial_kind trial_kinds[] = {
    {"matmul", "matmul", MATMUL, ITEMS, prepare_matmul},
    {"product_f16", "product_f16", DECODE, 256, prepare_product},
    {"product_i4", "product_i4", DECODE, 256, prepare_product},
    {"rms_norm", "rms_norm", DECODE, 1024, prepare_rows},
    {"softmax", "softmax", DECODE, 1024, prepare_rows},
    {"add_floats", "add_floats", PRIMITIVES, 256, prepare_atomics},
    {"reduce_u32_256", "reduce_u32", PRIMITIVES, 256, prepare_rounds},
    {"reduce_u32_1024", "reduce_u32", PRIMITIVES, 1024, prepare_rounds},
    {"reduce_f32_256", "reduce_f32", PRIMITIVES, 256, prepare_rounds},
    {"reduce_f32_1024", "reduce_f32", PRIMITIVES, 1024, prepare_rounds},
    {"scan_u32_256", "scan_u32", PRIMITIVES, 256, prepare_rounds},
    {"scan_u32_1024", "scan_u32", PRIMITIVES, 1024, prepare_rounds},
    {"scan_f32_256", "scan_f32", PRIMITIVES, 256, prepare_rounds},
    {"scan_f32_1024", "scan_f32", PRIMITIVES, 1024, prepare_rounds},
    {0},
};
