/* Opening a device, and what it can do. */
#ifndef FERRY_HOST_DEVICE_H
#define FERRY_HOST_DEVICE_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

#define FERRY_MAX_SELECTOR_BYTES 1024

typedef struct ferry_device_info { /* owned by the library; grows at its end */
    size_t struct_bytes;
    const char *backend;  /* "opencl", "cuda", "level_zero" */
    const char *selector; /* opens this very device, e.g. "cuda:0" */
    const char *name;
    size_t local_bytes; /* most that one group can have, opt-in included */
    size_t max_group_items;
    size_t max_alloc_bytes;
    bool is_gpu;
    bool has_usm; /* addresses are real: a kernel can follow one that is stored in Ferry memory */
    bool has_host_mem, has_shared_mem, has_f64, has_images;
    bool has_bulk_copy;   /* FERRY_STAGE_BULK */
    bool has_i64_atomics; /* 64-bit atomics on global memory */
    const char *vendor;
    const char *driver; /* its version, in the vendor's words */
    size_t memory_bytes;
    size_t compute_units;
    size_t lanes;             /* FERRY_LANES: of a warp, a wave or a sub-group, or else 1 */
    size_t max_group_size[3]; /* items of a group along each axis */
    size_t max_groups[3];     /* groups of a launch along each axis */
    size_t max_arg_bytes;     /* all the arguments of a launch together */
    size_t pointer_align; /* a pointer argument's offset in its allocation is a multiple of it */
    size_t max_image_size[3]; /* width, height and layers */
    uint32_t formats;         /* bit (1 << f) is set for each ferry_format f that it takes */
    size_t max_items[3];      /* items of a launch along each axis, rounded up to whole groups */
} ferry_device_info;

/* Opens the first device that the selector finds. A selector is a comma-separated list of
 * preferences, each BACKEND[:INDEX|gpu|cpu]; letter case, surrounding spaces and `-` for `_` don't
 * matter. A backend alone means its first GPU, else its first device. NULL reads FERRY_BACKEND.
 * Unset or empty means the first GPU in plugins.conf's order, else the first device.
 *
 * A backend asked for by name never falls back to one that is not named. A malformed selector is
 * FERRY_ERR_INVALID. One that finds nothing, an unknown name included, is FERRY_ERR_UNAVAILABLE,
 * with the reason for each preference.
 *
 * Opening a device that is open returns the same handle. Each open needs its own close. */
FERRY_API ferry_status ferry_device_open(const char *selector, ferry_device **out);

/* Gives up the handle. The device lives on until its last child is destroyed or freed; that call
 * waits for the device's own queue.
 *
 * exit() waits for queued work. An exit handler that was registered before a device's first open
 * runs after the driver's own: there waits and clean-up succeed, a buffer's write-back included,
 * and other calls are FERRY_ERR_DEVICE_LOST. */
FERRY_API void ferry_device_close(ferry_device *device);

/* Valid while the device lives. NULL for NULL. */
FERRY_API const ferry_device_info *ferry_device_get_info(const ferry_device *device);

/* The device's own queue, valid while the device lives. Destroying it does nothing. NULL for NULL.
 */
FERRY_API ferry_queue *ferry_device_queue(ferry_device *device);

FERRY_END_DECLS
#endif
