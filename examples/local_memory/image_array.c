/* An image array, then a buffer, with each kind of host-side memory in each role. */
#include "example.h"

#include "image_array.cl.h"

enum { WIDTH = 5, HEIGHT = 3, LAYERS = 4, PIXELS = WIDTH * HEIGHT * LAYERS, WORDS = 4 * PIXELS };

static ferry_status paint(example e, size_t layers, uint32_t mark, uint32_t *pixels)
{
    ferry_image *image;
    ferry_image_desc desc = {
        .width = WIDTH, .height = HEIGHT, .layers = layers, .channels = 4, .type = FERRY_U32};
    check(ferry_image_create(e.device, &desc, &image));
    ferry_status status = ferry_launch(
        e.queue, kernel(e, "paint"),
        &(ferry_launch_desc){.dims = 3, .items = {WIDTH, HEIGHT, LAYERS}, FERRY_ARGS(image, mark)});
    if (status == FERRY_OK)
        status = ferry_image_read(e.queue, pixels, image, NULL);
    ferry_image_destroy(image);
    return status;
}

static void paint_and_check(example e, uint32_t mark, uint32_t *pixels)
{
    check(paint(e, LAYERS, mark, pixels));
    for (uint32_t i = 0; i < WORDS; i++) {
        uint32_t pixel = i / 4;
        uint32_t channels[] = {pixel % WIDTH, pixel / WIDTH % HEIGHT, pixel / WIDTH / HEIGHT, mark};
        expect(pixels[i] == channels[i % 4], i);
    }
}

static void raise_and_check(example e, uint32_t mark, uint32_t *init, uint32_t *write_back)
{
    const uint32_t count = WORDS;
    for (uint32_t i = 0; i < count; i++)
        init[i] = mark + i;
    ferry_buffer *buffer;
    ferry_buffer_desc desc = {
        .bytes = count * sizeof *init, .init = init, .write_back = write_back};
    check(ferry_buffer_create(e.device, &desc, &buffer));
    check(FERRY_LAUNCH(e.queue, kernel(e, "raise_all"), count, buffer, count));
    check(ferry_buffer_destroy(buffer));
    for (uint32_t i = 0; i < count; i++)
        expect(write_back[i] == mark + i + 1000, i);
}

int main(void)
{
    example e = start(&(ferry_program_desc){.code = image_array_cl, .name = "image_array.cl"});
    uint32_t ordinary[WORDS], mark = 0;
    void *memories[3] = {ordinary};
    size_t kinds = 1;
    if (e.info->has_host_mem)
        check(ferry_alloc(e.device, FERRY_MEM_HOST, sizeof ordinary, &memories[kinds++]));
    if (e.info->has_shared_mem)
        check(ferry_alloc(e.device, FERRY_MEM_SHARED, sizeof ordinary, &memories[kinds++]));

    if (e.info->has_images)
        show_refusal(paint(e, 0, mark, ordinary)); /* no layers: a 2D image, and not an array */
    else
        printf("%s has no images, so only the buffer's half runs.\n", e.info->selector);

    for (size_t from = 0; from < kinds; from++) {
        if (e.info->has_images)
            paint_and_check(e, ++mark, memories[from]);
        for (size_t to = 0; to < kinds; to++)
            raise_and_check(e, ++mark, memories[from], memories[to]);
    }
    check(ferry_queue_finish(e.queue)); /* what the kernels printed is out by now */
    while (--kinds > 0)
        check(ferry_free(memories[kinds]));
    return finish(e);
}
