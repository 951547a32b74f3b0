#ifndef FERRY_CORE_MEMORY_IMAGE_H
#define FERRY_CORE_MEMORY_IMAGE_H

#include <ferry/plugin.h>

#include "base/handle.h"
#include "device/retire.h"

struct ferry_image {
    ferry_device *device;
    ferry_plugin_image *handle;
    ferry_image_desc desc;
    atomic_size_t holders; /* its owner, and each recorded launch */
    ferry_retiree retiree;
};

/* The last release retires it. It does not touch the device's references. */
void ferry_image_release(ferry_image *image);

/* NULL if it is NULL or was destroyed. */
static inline ferry_image *ferry_image_of(const ferry_arg *arg)
{
    return ferry_handle_object(FERRY_HANDLE_IMAGE, arg->data);
}

static inline size_t ferry_image_pixel_bytes(const ferry_image *image)
{
    return image->desc.channels * ferry_type_bytes(image->desc.type);
}

#endif
