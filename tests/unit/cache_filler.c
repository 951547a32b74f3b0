/* A process for the cache's tests: cache-filler PROGRAMS BYTES builds that many different programs
 * of that size, and fails on an error or a warning. */
#include <ferry/ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void count_warning(ferry_log_level level, const char *message, void *count)
{
    (void)level;
    fprintf(stderr, "%s\n", message);
    ++*(int *)count;
}

static ferry_status build(ferry_device *device, const char *text, unsigned long number)
{
    char define[32];
    snprintf(define, sizeof define, "NUMBER=%lu", number);
    ferry_program_desc desc = {
        .code = text, .defines = (const char *[]){define}, .define_count = 1};
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_status status = ferry_program_create(device, &desc, &program);
    if (status == FERRY_OK)
        status = ferry_program_kernel(program, "tile", &kernel);
    ferry_program_destroy(program);
    return status;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return EXIT_FAILURE;
    unsigned long programs = strtoul(argv[1], NULL, 10), bytes = strtoul(argv[2], NULL, 10);
    char *text = calloc(bytes + 1, 1);
    if (!text)
        return EXIT_FAILURE;
    memset(text, 'x', bytes);
    memcpy(text, "NUMBER ",
           bytes < 7 ? bytes : 7); /* NOLINT(bugprone-not-null-terminated-result) */
    int warnings = 0;
    ferry_log_set_callback(FERRY_LOG_WARNING, count_warning, &warnings);
    ferry_device *device;
    ferry_status status = ferry_device_open("fake", &device);
    for (unsigned long i = 0; i < programs && status == FERRY_OK; i++)
        status = build(device, text, i);
    if (status != FERRY_OK)
        fprintf(stderr, "%s\n", ferry_last_error());
    ferry_device_close(device);
    free(text);
    return status == FERRY_OK && warnings == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
