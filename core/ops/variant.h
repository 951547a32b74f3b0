/* The algorithms' kernels. Each is a file of kernels/, and a variant is one built with settings. */
#ifndef FERRY_CORE_OPS_VARIANT_H
#define FERRY_CORE_OPS_VARIANT_H

#include "user_code.h"

#define FERRY_VARIANT_BUCKETS 64

/* Devices of one class get the same form of an algorithm, and the same tuning. */
typedef enum ferry_class { FERRY_CLASS_GPU, FERRY_CLASS_NVIDIA, FERRY_CLASS_CPU } ferry_class;

typedef struct ferry_variants {
    ferry_class class;
    pthread_mutex_t loading;
    /* The lists only grow, so readers need no lock. */
    _Atomic(struct ferry_variant *) buckets[FERRY_VARIANT_BUCKETS];
} ferry_variants;

ferry_status ferry_variants_init(ferry_variants *variants, const ferry_device_info *info);
void ferry_variants_close(ferry_variants *variants);

/* A macro that the kernel is built with: a type, else a line of text, else a number. */
typedef struct ferry_setting {
    const char *name;
    ferry_type type;
    const char *text;
    size_t number;
} ferry_setting;

#define FERRY_SETTINGS(...) ((const ferry_setting[]){__VA_ARGS__, {0}})

/* `kernel` is as in "scan/gpu", and `settings` is NULL or in the order of its variants.ini. The
 * variant comes from the plugin if the build compiled it, and from source if not. */
ferry_status ferry_skeleton_get(ferry_device *device, const char *kernel,
                                const ferry_setting *settings, const ferry_user_code *user,
                                ferry_kernel **out);

static inline ferry_status ferry_variant_get(ferry_device *device, const char *kernel,
                                             const ferry_setting *settings, ferry_kernel **out)
{
    return ferry_skeleton_get(device, kernel, settings, NULL, out);
}

#endif
