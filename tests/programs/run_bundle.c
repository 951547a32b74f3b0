/* Runs the kernel `fill` of a bundle on four floats, and prints them. */
#include "../../examples/common.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    float x[4] = {0};
    ferry_device *device;
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_buffer *buffer;
    ferry_program_desc desc = {.path = argv[argc - 1], .format = FERRY_FORMAT_BUNDLE};
    check(ferry_device_open(NULL, &device));
    check(ferry_program_create(device, &desc, &program));
    check(ferry_program_kernel(program, "fill", &kernel));
    check(ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = sizeof x, .write_back = x},
                              &buffer));
    check(
        FERRY_LAUNCH(ferry_device_queue(device), kernel, 4, buffer, 10, ferry_arg_local(sizeof x)));
    check(ferry_buffer_destroy(buffer));
    const ferry_kernel_info *info = ferry_kernel_get_info(kernel);
    printf("%g %g %g %g, '%s', groups of %zu\n", (double)x[0], (double)x[1], (double)x[2],
           (double)x[3], info->details[1].name, info->max_group_items);
    ferry_program_destroy(program);
    ferry_device_close(device);
}
