/* Scratch arrays in a kernel: a temporary array for each item, whose length is known at launch. */
#include "example.h"

#include "scratch.cl.h"

enum { ROWS = 100, MOST_LENGTH = 61 };

static int compare(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void sort_rows(example e, uint32_t rows, uint32_t length)
{
    static uint32_t values[ROWS * MOST_LENGTH], results[ROWS * MOST_LENGTH];
    size_t count = (size_t)rows * length;
    for (size_t i = 0; i < count; i++)
        values[i] = scrambled(i);
    ferry_buffer *buffer;
    ferry_buffer_desc desc = {
        .bytes = count * sizeof *values, .init = values, .write_back = results};
    check(ferry_buffer_create(e.device, &desc, &buffer));

    /* With no group given, the library picks one whose scratch arrays fit. */
    check(FERRY_LAUNCH(e.queue, kernel(e, "sort_rows"), rows, buffer, rows, length,
                       ferry_arg_scratch(length, sizeof *values)));
    check(ferry_buffer_destroy(buffer)); /* waits for the kernel, and writes back */

    for (size_t row = 0; row < rows; row++)
        qsort(values + row * length, length, sizeof *values, compare);
    for (size_t i = 0; i < count; i++)
        expect(results[i] == values[i], i);
}

int main(void)
{
    ferry_program_desc source = {.code = scratch_cl, .name = "scratch.cl"};
    example e = start(&source);

    ferry_program *mistaken;
    source.defines = (const char *[]){"MISTAKE"};
    source.define_count = 1;
    show_refusal(ferry_program_create(e.device, &source, &mistaken));

    sort_rows(e, ROWS, 5);
    sort_rows(e, ROWS, MOST_LENGTH);
    return finish(e);
}
