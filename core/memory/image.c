#include "image.h"

#include <stdlib.h>

#include "base/arith.h"
#include "base/error.h"
#include "device/device.h"

static ferry_status check_format(const ferry_image_desc *desc)
{
    if (desc->channels != 1 && desc->channels != 2 && desc->channels != 4)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_image_create: channels is %u, and must be 1, 2 or 4.",
                          desc->channels);
    if (desc->type != FERRY_U8 && desc->type != FERRY_I32 && desc->type != FERRY_U32 &&
        desc->type != FERRY_F32)
        return ferry_fail(FERRY_ERR_INVALID,
                          "ferry_image_create: type is %s, and must be u8, i32, u32 or f32.",
                          ferry_type_name(desc->type));
    return FERRY_OK;
}

static ferry_status check_size(const ferry_device_info *info, const ferry_image_desc *desc)
{
    static const char *const names[] = {"width", "height", "layers"};
    const size_t size[] = {desc->width, desc->height, desc->layers};
    size_t bytes = desc->channels * ferry_type_bytes(desc->type);
    for (size_t axis = 0; axis < 3; axis++) {
        if (size[axis] == 0 && axis < 2)
            return ferry_fail(FERRY_ERR_INVALID,
                              "ferry_image_create: %s is 0, and must be at least 1.", names[axis]);
        if (size[axis] > info->max_image_size[axis])
            return ferry_fail(FERRY_ERR_LIMIT, "ferry_image_create: %s is %zu; %s allows %zu.",
                              names[axis], size[axis], info->selector, info->max_image_size[axis]);
        bytes = ferry_mul_sat(bytes, ferry_max(size[axis], 1));
    }
    if (bytes > info->max_alloc_bytes)
        return ferry_fail(FERRY_ERR_LIMIT,
                          "ferry_image_create: %zu bytes is more than one allocation on %s can "
                          "have, %zu. Use several images.",
                          bytes, info->selector, info->max_alloc_bytes);
    return FERRY_OK;
}

static ferry_status create_handle(ferry_image *image)
{
    ferry_device *device = image->device;
    return ferry_device_note(
        device, device->plugin->image_create(device->handle, &image->desc, &image->handle));
}

ferry_status ferry_image_create(ferry_device *device, const ferry_image_desc *desc,
                                ferry_image **out)
{
    FERRY_REQUIRE_OUT(out);
    FERRY_RESOLVE(DEVICE, device);
    FERRY_REQUIRE_DESC(desc);
    FERRY_TRY(ferry_device_check(device));
    if (!device->info->has_images)
        return ferry_fail(FERRY_ERR_UNSUPPORTED,
                          "%s has no images. Keep the pixels in memory from ferry_alloc.",
                          device->info->selector);
    FERRY_TRY(check_format(desc));
    FERRY_TRY(check_size(device->info, desc));
    ferry_image *image = malloc(sizeof *image);
    if (!image)
        return ferry_fail_no_memory();
    *image = (ferry_image){.device = device, .desc = *desc, .holders = 1};
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = create_handle(image);
    if (status == FERRY_ERR_NO_MEMORY && (status = ferry_device_trim(device)) == FERRY_OK)
        status = create_handle(image);
    if (ferry_attempt_end(&attempt, status) != FERRY_OK) {
        free(image);
        return status;
    }
    ferry_device_retain(device);
    *out = ferry_handle_issue(FERRY_HANDLE_IMAGE, image);
    if (!*out)
        ferry_image_destroy(image);
    return *out ? FERRY_OK : FERRY_ERR_NO_MEMORY;
}

static void close_retired(ferry_retiree *retiree)
{
    ferry_image *image = FERRY_CONTAINER(ferry_image, retiree, retiree);
    image->device->plugin->image_destroy(image->handle);
    free(image);
}

void ferry_image_release(ferry_image *image)
{
    if (--image->holders > 0)
        return;
    image->retiree =
        (ferry_retiree){.release = close_retired,
                        .bytes = image->desc.width * image->desc.height *
                                 ferry_max(image->desc.layers, 1) * ferry_image_pixel_bytes(image)};
    ferry_retire(image->device, &image->retiree);
}

void ferry_image_destroy(ferry_image *image)
{
    image = ferry_handle_revoke(FERRY_HANDLE_IMAGE, image);
    if (!image || ferry_device_skips_clean_up(image->device))
        return;
    ferry_device *device = image->device;
    ferry_image_release(image);
    ferry_device_release(device);
}
