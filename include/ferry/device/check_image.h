/* The checked mode's forms of the reads and writes of floats, which a u8 image cannot hold. */
#ifndef FERRY_DEVICE_CHECK_IMAGE_H
#define FERRY_DEVICE_CHECK_IMAGE_H
#ifdef ferry_image_has_bytes

FERRY_INLINE void ferry_check_pixels(ferry_check_text file, uint32_t line, uint32_t which,
                                     bool has_bytes)
{
    ferry_check_case own = {{line, which}, {0}, FERRY_FOUND_PIXEL_TYPE};
    if (has_bytes)
        ferry_check_tell(&own, file, ferry_check_group_rank(), ferry_item_rank());
}

/* An image is a parameter's name, so it can be repeated. */
#define FERRY_CHECKED_PIXEL(call, which, image, ...)                  \
    (ferry_check_pixels(__FILE__, __LINE__, FERRY_CALL_IMAGE_##which, \
                        ferry_image_has_bytes(image)),                \
     call(image, __VA_ARGS__))

#define ferry_image_read_f32(...) FERRY_CHECKED_PIXEL(ferry_image_read_f32, READ, __VA_ARGS__)
#define ferry_image_write_f32(...) FERRY_CHECKED_PIXEL(ferry_image_write_f32, WRITE, __VA_ARGS__)
#define ferry_image_array_read_f32(...) \
    FERRY_CHECKED_PIXEL(ferry_image_array_read_f32, READ, __VA_ARGS__)
#define ferry_image_array_write_f32(...) \
    FERRY_CHECKED_PIXEL(ferry_image_array_write_f32, WRITE, __VA_ARGS__)

#endif
#endif
