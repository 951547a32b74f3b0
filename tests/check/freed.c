/* Memory that was freed, and pixels of another type. */
#include "faulty.h"
#include "log_capture.h"

TEST(freed_addresses_are_held_back)
{
    uint8_t *old = exactly(4096), byte = 0;
    assert_ok(ferry_free(old));
    uint8_t *fresh = exactly(4096);
    assert_ptr_not_equal(old, fresh);
    assert_invalid(ferry_fill(queue, old, "x", 1, 1), "freed");
    assert_ok(ferry_device_trim(device));
    assert_invalid(ferry_copy(queue, old, &byte, 1), "in memory that was freed");
    assert_ok(ferry_free(fresh));
}

TEST(a_kernel_that_follows_one_is_reported)
{
    skip_unless(info->has_usm, "has_usm");
    uint8_t *old = exactly(1 << 18), *holder = exactly(sizeof old);
    uint8_t *inside = (uint32_t)(uintptr_t)old >> 16 ? old : old + (1 << 16);
    assert_ok(ferry_copy(queue, holder, (void *)&inside, sizeof inside));
    assert_ok(ferry_free(old));
    capture_log(FERRY_LOG_WARNING);
    assert_ok(FERRY_LAUNCH(queue, suite_kernel("plain.c", "follow"), 1, holder, 0));
    assert_mentions(captured_log(), "kernel 'follow'", "argument 0", "freed");
    assert_invalid(FERRY_LAUNCH(queue, suite_kernel("plain.c", "follow"), 1, holder, 1),
                   "kernel 'follow'", "after it was freed");
    assert_ok(ferry_free(holder));
}

TEST(pixels_of_another_type_are_reported)
{
    skip_unless(info->has_images, "has_images");
    const ferry_type types[] = {FERRY_U8, FERRY_I32, FERRY_F32};
    uint8_t *out = exactly(sizeof(float));
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        ferry_image *image;
        ferry_image_desc desc = {.width = 1, .height = 1, .channels = 1, .type = types[i]};
        assert_ok(ferry_image_create(device, &desc, &image));
        ferry_status status =
            FERRY_LAUNCH(queue, suite_kernel("pixels.c", "read_float"), 1, out, image);
        if (types[i] != FERRY_U8)
            assert_ok(status);
        else
            assert_invalid(status, "pixels.c:5", "holds u8");
        ferry_image_destroy(image);
    }
    assert_ok(ferry_free(out));
}
