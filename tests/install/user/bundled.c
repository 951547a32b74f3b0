/* A user's program with its kernels embedded. It prints the letter that one makes of 'a'. */
#include <ferry/ferry.h>

#include <stdio.h>

#include "kernels.h"

int main(void)
{
    char letter = 'a';
    ferry_program_desc desc = {
        .code = kernels, .code_bytes = sizeof kernels, .format = FERRY_FORMAT_BUNDLE};
    ferry_device *device;
    ferry_program *program;
    ferry_kernel *kernel;
    ferry_buffer *buffer;
    return ferry_device_open(NULL, &device) || ferry_program_create(device, &desc, &program) ||
           ferry_program_kernel(program, "raise", &kernel) ||
           ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = 1, .write_back = &letter},
                               &buffer) ||
           FERRY_LAUNCH(ferry_device_queue(device), kernel, 1, buffer) ||
           ferry_buffer_destroy(buffer) || printf("%c\n", letter) < 0;
}
