/* Images in OpenCL C 1.2. <ferry/device/image.h> describes the names. */
#ifndef FERRY_NATIVE_OPENCL_IMAGE_H
#define FERRY_NATIVE_OPENCL_IMAGE_H

#define FERRY_HAS_IMAGES 1

typedef int4 ferry_i32x4;
#define ferry_make_i32x4(x, y, z, w) ((int4)((int)(x), (int)(y), (int)(z), (int)(w)))

#define ferry_image_in __read_only image2d_t
#define ferry_image_out __write_only image2d_t
#define ferry_image_array_in __read_only image2d_array_t
#define ferry_image_array_out __write_only image2d_array_t

/* On a driver without two-channel images, the plugin keeps such a pixel as two of order CLK_A. */
#define FERRY_IS_SPREAD(image) (get_image_channel_order(image) == CLK_A)

#define ferry_image_width(image) ((uint32_t)get_image_width(image) >> FERRY_IS_SPREAD(image))
#define ferry_image_has_bytes(image) (get_image_channel_data_type(image) == CLK_UNSIGNED_INT8)
#define ferry_image_height(image) ((uint32_t)get_image_height(image))
#define ferry_image_layers(image) ((uint32_t)get_image_array_size(image))

/* OpenCL leaves a function undefined on an image of another type, so the image chooses it. Drivers
 * differ in what they do with missing channels and with a value too large for a byte. */
#define FERRY_DEFINE_PIXEL_ACCESS(kind, at)                                                       \
    FERRY_INLINE uint4 ferry_##kind##_get(ferry_##kind##_in image, int x, int y, int layer)       \
    {                                                                                             \
        int type = get_image_channel_data_type(image);                                            \
        return type == CLK_FLOAT          ? as_uint4(read_imagef(image, at))                      \
               : type == CLK_SIGNED_INT32 ? as_uint4(read_imagei(image, at))                      \
                                          : read_imageui(image, at);                              \
    }                                                                                             \
    FERRY_INLINE void ferry_##kind##_put(ferry_##kind##_out image, int x, int y, int layer,       \
                                         uint4 words)                                             \
    {                                                                                             \
        int type = get_image_channel_data_type(image);                                            \
        if (type == CLK_FLOAT)                                                                    \
            write_imagef(image, at, as_float4(words));                                            \
        else if (type == CLK_SIGNED_INT32)                                                        \
            write_imagei(image, at, as_int4(words));                                              \
        else                                                                                      \
            write_imageui(image, at, type == CLK_UNSIGNED_INT8 ? min(words, (uint4)255) : words); \
    }                                                                                             \
    FERRY_INLINE uint4 ferry_##kind##_load(ferry_##kind##_in image, int x, int y, int layer)      \
    {                                                                                             \
        if (FERRY_IS_SPREAD(image))                                                               \
            return (uint4)(ferry_##kind##_get(image, 2 * x, y, layer).w,                          \
                           ferry_##kind##_get(image, 2 * x + 1, y, layer).w, 0, 0);               \
        uint4 words = ferry_##kind##_get(image, x, y, layer);                                     \
        int order = get_image_channel_order(image);                                               \
        return order == CLK_RGBA ? words : (uint4)(words.x, order == CLK_RG ? words.y : 0, 0, 0); \
    }                                                                                             \
    FERRY_INLINE void ferry_##kind##_store(ferry_##kind##_out image, int x, int y, int layer,     \
                                           uint4 words)                                           \
    {                                                                                             \
        if (FERRY_IS_SPREAD(image)) {                                                             \
            ferry_##kind##_put(image, 2 * x, y, layer, words.xxxx);                               \
            ferry_##kind##_put(image, 2 * x + 1, y, layer, words.yyyy);                           \
        } else {                                                                                  \
            ferry_##kind##_put(image, x, y, layer, words);                                        \
        }                                                                                         \
    }
FERRY_DEFINE_PIXEL_ACCESS(image, (int2)(x, y))
FERRY_DEFINE_PIXEL_ACCESS(image_array, (int4)(x, y, layer, 0))

#endif
