/* Images in CUDA, as surfaces. <ferry/device/image.h> describes the names. */
#ifndef FERRY_NATIVE_CUDA_IMAGE_H
#define FERRY_NATIVE_CUDA_IMAGE_H

#define FERRY_HAS_IMAGES 1

typedef int4 ferry_i32x4;
#define ferry_make_i32x4 make_int4

/* A surface is untyped bytes, so the plugin passes its format with it (surface_param there). `kind`
 * is FERRY_PARAM_IMAGE or FERRY_PARAM_IMAGE_ARRAY, for the signature pass. */
template <int kind, bool is_written> struct ferry_surface {
    unsigned long long object;
    uint32_t width, height, layers;
    uint16_t channel_bytes, pixel_bytes;
    typedef char ferry_param_kind[kind];
};
typedef ferry_surface<4, false> ferry_image_in;
typedef ferry_surface<4, true> ferry_image_out;
typedef ferry_surface<5, false> ferry_image_array_in;
typedef ferry_surface<5, true> ferry_image_array_out;

#define ferry_image_width(image) ((uint32_t)(image).width)
#define ferry_image_has_bytes(image) ((image).channel_bytes == 1)
#define ferry_image_height(image) ((uint32_t)(image).height)
#define ferry_image_layers(image) ((uint32_t)(image).layers)

template <class T, int kind>
FERRY_INLINE T ferry_surface_get(ferry_surface<kind, false> image, int x, int y, int layer)
{
    return kind == 4 ? surf2Dread<T>(image.object, x * (int)sizeof(T), y)
                     : surf2DLayeredread<T>(image.object, x * (int)sizeof(T), y, layer);
}

template <class T, int kind>
FERRY_INLINE void ferry_surface_put(ferry_surface<kind, true> image, int x, int y, int layer,
                                    T pixel)
{
    if (kind == 4)
        surf2Dwrite(pixel, image.object, x * (int)sizeof(T), y);
    else
        surf2DLayeredwrite(pixel, image.object, x * (int)sizeof(T), y, layer);
}

template <int kind>
FERRY_INLINE uint4 ferry_image_load(ferry_surface<kind, false> image, int x, int y, int layer)
{
    if (image.pixel_bytes == 16)
        return ferry_surface_get<uint4>(image, x, y, layer);
    if (image.pixel_bytes == 8) {
        uint2 pair = ferry_surface_get<uint2>(image, x, y, layer);
        return make_uint4(pair.x, pair.y, 0, 0);
    }
    uint32_t word = image.pixel_bytes == 4   ? ferry_surface_get<uint32_t>(image, x, y, layer)
                    : image.pixel_bytes == 2 ? ferry_surface_get<uint16_t>(image, x, y, layer)
                                             : ferry_surface_get<uint8_t>(image, x, y, layer);
    return image.channel_bytes == 4
               ? make_uint4(word, 0, 0, 0)
               : make_uint4(word & 255, word >> 8 & 255, word >> 16 & 255, word >> 24);
}

template <int kind>
FERRY_INLINE void ferry_image_store(ferry_surface<kind, true> image, int x, int y, int layer,
                                    uint4 words)
{
    if (image.channel_bytes == 1)
        words.x = min(words.x, 255U) | min(words.y, 255U) << 8 | min(words.z, 255U) << 16 |
                  min(words.w, 255U) << 24;
    if (image.pixel_bytes == 16)
        ferry_surface_put(image, x, y, layer, words);
    else if (image.pixel_bytes == 8)
        ferry_surface_put(image, x, y, layer, make_uint2(words.x, words.y));
    else if (image.pixel_bytes == 4)
        ferry_surface_put(image, x, y, layer, words.x);
    else if (image.pixel_bytes == 2)
        ferry_surface_put(image, x, y, layer, (uint16_t)words.x);
    else
        ferry_surface_put(image, x, y, layer, (uint8_t)words.x);
}

#define ferry_image_array_load ferry_image_load
#define ferry_image_array_store ferry_image_store

#endif
