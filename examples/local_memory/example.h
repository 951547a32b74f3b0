/* What the examples of docs/how-to.md share. Each makes its mistake, shows Ferry's message, then
 * does the job right and checks the result. FERRY_BACKEND chooses the device. */
#ifndef EXAMPLES_LOCAL_MEMORY_EXAMPLE_H
#define EXAMPLES_LOCAL_MEMORY_EXAMPLE_H

#include "../common.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

typedef struct example {
    ferry_device *device;
    const ferry_device_info *info;
    ferry_queue *queue;
    ferry_program *program;
} example;

static inline example start(const ferry_program_desc *source)
{
    example e;
    check(ferry_device_open(NULL, &e.device));
    check(ferry_program_create(e.device, source, &e.program));
    e.info = ferry_device_get_info(e.device);
    e.queue = ferry_device_queue(e.device);
    return e;
}

static inline int finish(example e)
{
    printf("The results on %s are right.\n", e.info->selector);
    ferry_program_destroy(e.program);
    ferry_device_close(e.device);
    return EXIT_SUCCESS;
}

static inline ferry_kernel *kernel(example e, const char *name)
{
    ferry_kernel *found;
    check(ferry_program_kernel(e.program, name, &found));
    return found;
}

static inline void *upload(example e, const void *data, size_t bytes)
{
    void *address = device_memory(e.device, bytes);
    check(ferry_copy(e.queue, address, data, bytes));
    return address;
}

static inline void show_refusal(ferry_status status)
{
    if (status == FERRY_OK)
        errx(EXIT_FAILURE, "the mistake was not refused");
    printf("The mistake gives %s: %s\n", ferry_status_name(status), ferry_last_error());
}

static inline void expect(bool is_right, size_t index)
{
    if (!is_right)
        errx(EXIT_FAILURE, "result %zu is wrong", index);
}

/* Test data that is not in any order. */
static inline uint32_t scrambled(size_t index)
{
    uint32_t word = (uint32_t)(index + 1) * 2654435761U;
    return (word ^ word >> 15) * 2246822519U;
}

#endif
