/* Transposes a PNG file. Pixels move as they are stored, so nothing is lost. */
#include "example.h"
#include "picture.h"

int main(int argc, char **argv)
{
    expect_arguments(argc, argv, "", "Swap the rows and columns of a picture, without loss.");
    picture image = picture_read(argv[1], PICTURE_AS_STORED);
    size_t bytes = picture_bytes(&image);

    ferry_device *device;
    check(ferry_device_open(NULL, &device));
    ferry_queue *queue = ferry_device_queue(device);
    void *before = device_memory(device, bytes);
    void *after = device_memory(device, bytes);

    const ferry_transpose_desc transpose = {
        .dst = after,
        .src = before,
        .rows = image.height,
        .cols = image.width,
        .elem_bytes = image.channels * image.sample_bytes,
    };
    check(ferry_copy(queue, before, image.pixels, bytes));
    check(ferry_transpose(queue, &transpose));
    check(ferry_copy(queue, image.pixels, after, bytes)); /* waits, as this is ordinary memory */

    image.width = transpose.rows;
    image.height = transpose.cols;
    image.is_transposed = true;
    picture_write(&image, argv[2]);
    fprintf(stderr, "%s: %zu x %zu pixels, transposed on %s\n", argv[2], image.width, image.height,
            ferry_device_get_info(device)->selector);

    check(ferry_free(before));
    check(ferry_free(after));
    ferry_device_close(device);
    picture_free(&image);
    return EXIT_SUCCESS;
}
