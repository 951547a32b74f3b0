/* Images, with FERRY_HAS_IMAGES. A parameter for ferry_arg_image is read or written, not both,
 * and a launch cannot have one image for both kinds:
 *
 *   ferry_image_in, ferry_image_out               a 2D image
 *   ferry_image_array_in, ferry_image_array_out   an array of them
 *
 * T is u32, i32 or f32, and a pixel is a ferry_u32x4, ferry_i32x4 or ferry_f32x4.
 *
 *   ferry_image_read_T(image, x, y)                 ferry_image_write_T(image, x, y, pixel)
 *   ferry_image_array_read_T(image, x, y, layer)    ferry_image_array_write_T(image, x, y, layer,
 *                                                                             pixel)
 *   ferry_image_width(image), ferry_image_height(image), ferry_image_layers(array)
 *
 * Coordinates are signed. Outside the image a read gives zeros and a write does nothing. Channels
 * that the image lacks read as 0. A u8 image goes with T = u32, and a value over 255 is stored as
 * 255. No value is converted: a T that is not the image's type sees each channel's bits, and
 * the checked mode reports f32 on a u8 image. */
#ifndef FERRY_DEVICE_IMAGE_H
#define FERRY_DEVICE_IMAGE_H
#ifdef FERRY_HAS_IMAGES

#define FERRY_IN_IMAGE(image, x, y) \
    ((uint64_t)(x) < ferry_image_width(image) && (uint64_t)(y) < ferry_image_height(image))
#define FERRY_IN_IMAGE_ARRAY(image, x, y, layer) \
    (FERRY_IN_IMAGE(image, x, y) && (uint64_t)(layer) < ferry_image_layers(image))
#define FERRY_MAP_PIXEL(T, convert, pixel) \
    ferry_make_##T##x4(convert(pixel.x), convert(pixel.y), convert(pixel.z), convert(pixel.w))

#define FERRY_DEFINE_IMAGE_ACCESS(T, to_bits, from_bits)                                         \
    FERRY_INLINE ferry_##T##x4 ferry_image_read_##T(ferry_image_in image, int64_t x, int64_t y)  \
    {                                                                                            \
        ferry_u32x4 words = ferry_make_u32x4(0, 0, 0, 0);                                        \
        if (FERRY_IN_IMAGE(image, x, y))                                                         \
            words = ferry_image_load(image, (int)x, (int)y, 0);                                  \
        return FERRY_MAP_PIXEL(T, from_bits, words);                                             \
    }                                                                                            \
    FERRY_INLINE ferry_##T##x4 ferry_image_array_read_##T(ferry_image_array_in image, int64_t x, \
                                                          int64_t y, int64_t layer)              \
    {                                                                                            \
        ferry_u32x4 words = ferry_make_u32x4(0, 0, 0, 0);                                        \
        if (FERRY_IN_IMAGE_ARRAY(image, x, y, layer))                                            \
            words = ferry_image_array_load(image, (int)x, (int)y, (int)layer);                   \
        return FERRY_MAP_PIXEL(T, from_bits, words);                                             \
    }                                                                                            \
    FERRY_INLINE void ferry_image_write_##T(ferry_image_out image, int64_t x, int64_t y,         \
                                            ferry_##T##x4 pixel)                                 \
    {                                                                                            \
        if (FERRY_IN_IMAGE(image, x, y))                                                         \
            ferry_image_store(image, (int)x, (int)y, 0, FERRY_MAP_PIXEL(u32, to_bits, pixel));   \
    }                                                                                            \
    FERRY_INLINE void ferry_image_array_write_##T(ferry_image_array_out image, int64_t x,        \
                                                  int64_t y, int64_t layer, ferry_##T##x4 pixel) \
    {                                                                                            \
        if (FERRY_IN_IMAGE_ARRAY(image, x, y, layer))                                            \
            ferry_image_array_store(image, (int)x, (int)y, (int)layer,                           \
                                    FERRY_MAP_PIXEL(u32, to_bits, pixel));                       \
    }

FERRY_DEFINE_IMAGE_ACCESS(u32, (uint32_t), (uint32_t))
FERRY_DEFINE_IMAGE_ACCESS(i32, (uint32_t), (int32_t))
FERRY_DEFINE_IMAGE_ACCESS(f32, ferry_f32_bits, ferry_bits_f32)

#endif
#endif
