/* What all the examples share. */
#ifndef EXAMPLES_COMMON_H
#define EXAMPLES_COMMON_H

#include <ferry/ferry.h>

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EXIT_USAGE 2

static inline void check(ferry_status status)
{
    if (status != FERRY_OK)
        errx(EXIT_FAILURE, "%s", ferry_last_error());
}

static inline void *device_memory(ferry_device *device, size_t bytes)
{
    void *address;
    check(ferry_alloc(device, FERRY_MEM_DEVICE, bytes, &address));
    return address;
}

/* Exits with the usage, unless there are `count` arguments and no call for help. */
static inline void require_arguments(int argc, char **argv, int count, const char *usage)
{
    bool wants_help = argc > 1 && (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0);
    if (argc != count + 1 || wants_help) {
        fputs(usage, wants_help ? stdout : stderr);
        exit(wants_help ? EXIT_SUCCESS : EXIT_USAGE);
    }
}

static inline size_t read_number(const char *name, const char *text, size_t least, size_t most)
{
    char *end;
    long long number = strtoll(text, &end, 10);
    if (end == text || *end || number < (long long)least || number > (long long)most)
        errx(EXIT_USAGE, "%s is '%s', and must be a whole number from %zu to %zu", name, text,
             least, most);
    return (size_t)number;
}

#endif
