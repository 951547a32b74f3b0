/* Sixteen bytes an item: three ways to bring a record to local memory, checked and timed. */
#include "example.h"

#include "sixteen_bytes.cl.h"

enum { RECORD_BYTES = 16, MOST_SIDE = 16384, REPEATS = 5 };

static uint32_t follow(const uint8_t *record)
{
    uint32_t seen = 0;
    for (int step = 0; step < 4; step++)
        seen = seen << 8 | record[seen % RECORD_BYTES];
    return seen;
}

static uint64_t least_ns(example e, const char *name, const ferry_launch_desc *desc)
{
    uint64_t least = UINT64_MAX, ns;
    for (int i = 0; i < REPEATS; i++) {
        ferry_event *from, *to;
        check(ferry_event_record(e.queue, &from));
        check(ferry_launch(e.queue, kernel(e, name), desc));
        check(ferry_event_record(e.queue, &to));
        check(ferry_event_elapsed_ns(from, to, &ns));
        least = ns < least ? ns : least;
        ferry_event_destroy(from);
        ferry_event_destroy(to);
    }
    return least;
}

int main(int argc, char **argv)
{
    char *end = NULL;
    size_t side = argc > 1 ? strtoul(argv[1], &end, 10) : 32, count = side * side;
    if (argc > 2 || (end && *end) || side == 0 || side % 8 != 0 || side > MOST_SIDE)
        errx(2, "the one argument is the square's side: a multiple of 8, up to %d", MOST_SIDE);
    example e = start(&(ferry_program_desc){.code = sixteen_bytes_cl, .name = "sixteen_bytes.cl"});
    uint8_t *bytes = calloc(count, RECORD_BYTES);
    uint32_t *results = calloc(count, sizeof *results);
    if (!bytes || !results)
        errx(EXIT_FAILURE, "out of memory");
    for (size_t i = 0; i < count * RECORD_BYTES; i++)
        bytes[i] = (uint8_t)(scrambled(i) >> 24);
    void *records = upload(e, bytes, count * RECORD_BYTES);
    void *out = device_memory(e.device, count * sizeof *results);

    /* The mistake: to hand the kernel memory, where it wants to be told a size. */
    ferry_arg args[] = {FERRY_ARG(out), FERRY_ARG(records), FERRY_ARG(records)};
    const ferry_launch_desc desc = {
        .dims = 2, .items = {side, side}, .group = {8, 8}, .args = args, .arg_count = COUNT(args)};
    show_refusal(ferry_launch(e.queue, kernel(e, "one_access"), &desc));
    args[2] = ferry_arg_record(RECORD_BYTES, RECORD_BYTES);

    const char *const ways[] = {"one_access", "byte_by_byte", "group_copy"};
    for (size_t way = 0; way < COUNT(ways); way++) {
        check(ferry_fill(e.queue, out, "?", 1, count * sizeof *results));
        printf("%-13s %10.1f us\n", ways[way], (double)least_ns(e, ways[way], &desc) / 1e3);
        check(ferry_copy(e.queue, results, out, count * sizeof *results));
        for (size_t i = 0; i < count; i++)
            expect(results[i] == follow(bytes + i * RECORD_BYTES), i);
    }
    free(bytes);
    free(results);
    check(ferry_free(records));
    check(ferry_free(out));
    return finish(e);
}
