/* differential-runner FILE INPUTS ITEMS OUTPUTS runs the kernel `run` of a generated program. It
 * reads the input words from stdin and prints the output words; both are in hexadecimal, and
 * the counts are for each item. With no argument it only opens the device. */
#include <err.h>
#include <ferry/ferry.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { EXIT_NO_DEVICE = 77 };

static void check(ferry_status status)
{
    if (status != FERRY_OK)
        errx(status == FERRY_ERR_UNAVAILABLE ? EXIT_NO_DEVICE : EXIT_FAILURE, "%s",
             ferry_last_error());
}

static void run(ferry_device *device, const char *path, size_t inputs, size_t items, size_t outputs)
{
    size_t count = (inputs + outputs) * items;
    uint64_t *words = calloc(count, sizeof *words);
    char line[32];
    for (size_t i = 0; i < inputs * items; i++) {
        if (!words || !fgets(line, sizeof line, stdin))
            errx(EXIT_FAILURE, "input %zu is missing", i);
        words[i] = strtoull(line, NULL, 16);
    }
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_buffer *buffer;
    check(ferry_program_create(device, &(ferry_program_desc){.path = path}, &program));
    check(ferry_program_kernel(program, "run", &kernel));
    check(ferry_buffer_create(
        device,
        &(ferry_buffer_desc){.bytes = count * sizeof *words, .init = words, .write_back = words},
        &buffer));
    ferry_arg arg = ferry_arg_ptr(ferry_buffer_address(buffer));
    check(ferry_launch(
        ferry_device_queue(device), kernel,
        &(ferry_launch_desc){.items = {items}, .group = {items}, .args = &arg, .arg_count = 1}));
    check(ferry_buffer_destroy(buffer));
    for (size_t i = inputs * items; i < count; i++)
        printf("%" PRIx64 "\n", words[i]);
    ferry_program_destroy(program);
    free(words);
}

int main(int argc, char **argv)
{
    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    if (argc == 5)
        run(device, argv[1], strtoul(argv[2], NULL, 10), strtoul(argv[3], NULL, 10),
            strtoul(argv[4], NULL, 10));
    else
        printf("%s\n", ferry_device_get_info(device)->has_f64 ? "has_f64" : "");
    ferry_device_close(device);
    return EXIT_SUCCESS;
}
