/* A small table for the whole group: n words, staged by m items, and what a stride costs. */
#include "example.h"

#include <string.h>

#include "table.cl.h"

enum { GROUPS = 3, MOST_ITEMS = 64, MOST_WORDS = 512 };

static ferry_status look_up(example e, uint32_t count, size_t items, uint32_t stride)
{
    uint32_t values[MOST_WORDS], results[GROUPS * MOST_ITEMS];
    for (size_t i = 0; i < MOST_WORDS; i++)
        values[i] = scrambled(i + count);
    void *words = device_memory(e.device, count * sizeof *values);
    void *out = device_memory(e.device, sizeof results);
    check(ferry_copy(e.queue, words, values,
                     (count < MOST_WORDS ? count : MOST_WORDS) * sizeof *values));
    const ferry_arg args[] = {FERRY_ARG(out), FERRY_ARG(words), FERRY_ARG(stride), FERRY_ARG(count),
                              ferry_arg_local(count * sizeof *values)};
    ferry_launch_desc desc = {.items = {GROUPS * items},
                              .group = {items},
                              .args = args,
                              .arg_count = count == 32 ? 3 : 5};
    ferry_status status =
        ferry_launch(e.queue, kernel(e, count == 32 ? "look_up_32" : "look_up"), &desc);
    if (status == FERRY_OK) {
        check(ferry_copy(e.queue, results, out, GROUPS * items * sizeof *results));
        for (size_t i = 0; i < GROUPS * items; i++)
            expect(results[i] == values[i * stride % count], i);
    }
    check(ferry_free(words));
    check(ferry_free(out));
    return status;
}

/* Only the checked mode sees this mistake; without it the kernel would overrun its memory. */
static void size_in_words(example e)
{
    const uint32_t count = MOST_WORDS, stride = 0;
    void *words = device_memory(e.device, count * sizeof(uint32_t));
    show_refusal(ferry_launch(
        e.queue, kernel(e, "look_up"),
        &(ferry_launch_desc){.items = {32},
                             .group = {32},
                             FERRY_ARGS(words, words, stride, count, ferry_arg_local(count))}));
    check(ferry_free(words));
}

static void show_conflicts(example e, size_t count, size_t stride)
{
    ferry_model model;
    check(ferry_device_model(e.device, &model));
    if (model.banks == 0)
        check(ferry_model_find("h100", &model));
    ferry_tile_desc table = {.rows = 1,
                             .cols = count,
                             .elem_bytes = sizeof(uint32_t),
                             .pattern = FERRY_PATTERN_STRIDE,
                             .stride = stride};
    ferry_tile_plan plan;
    check(ferry_plan_tile(&model, &table, &plan));
    printf("%3zu words, stride %2zu, on %s: conflict degree %zu\n", count, stride, model.name,
           plan.given.cost.degree);
}

int main(void)
{
    example e = start(&(ferry_program_desc){.code = table_cl, .name = "table.cl"});

    /* The mistake: a table that is not small. */
    show_refusal(look_up(e, (uint32_t)(e.info->local_bytes / sizeof(uint32_t) + 1), 32, 1));
    const char *checking = getenv("FERRY_CHECK");
    if (checking && strcmp(checking, "1") == 0)
        size_in_words(e);

    check(look_up(e, 32, 32, 1));
    check(look_up(e, 5, MOST_ITEMS, 1)); /* fewer words than items */
    check(look_up(e, 509, 7, 25));       /* more, and no multiple of them */
    check(look_up(e, MOST_WORDS, MOST_ITEMS, 16));

    show_conflicts(e, 32, 1);
    show_conflicts(e, MOST_WORDS, 1);
    show_conflicts(e, MOST_WORDS, 16);
    return finish(e);
}
