/* The library's own kernels: finding a variant, loading it on first use, and launching it. */
#ifndef FERRY_CORE_OPS_BUILTIN_H
#define FERRY_CORE_OPS_BUILTIN_H

#include "../range.h"

#define FERRY_BUILTIN_BUCKETS 64

typedef struct ferry_builtins {
    bool tuned_for_cpu;
    pthread_mutex_t loading;
    /* The lists only grow, so readers need no lock. */
    _Atomic(struct ferry_builtin *) buckets[FERRY_BUILTIN_BUCKETS];
} ferry_builtins;

ferry_status ferry_builtins_init(ferry_builtins *builtins, const ferry_device_info *info);
void ferry_builtins_close(ferry_builtins *builtins);

/* The variant is a kernel's file name and its defines, as in kernels/variants.ini: "stencil TYPE=7
 * RADIUS=1". It comes from the plugin if the build compiled it, and from source if not. */
ferry_status ferry_builtin_get(ferry_device *device, ferry_kernel **out, const char *variant_format,
                               ...) __attribute__((format(printf, 3, 4)));

/* The local memory that the kernel's one local argument can have. */
size_t ferry_builtin_local_room(const ferry_kernel *kernel);

/* `wanted`, or less if the kernel cannot have that many items in a group. */
size_t ferry_builtin_items(const ferry_kernel *kernel, size_t wanted);

#define FERRY_BUILTIN_RANGES 4

/* Such a kernel takes the number of its first group; each range as its allocation and an offset,
 * which needs no sub-buffer where there is no USM; then its parameters as one struct; then local
 * memory, if it uses any. */
typedef struct ferry_builtin_launch {
    ferry_kernel *kernel;
    size_t groups, items;
    ferry_range ranges[FERRY_BUILTIN_RANGES];
    size_t range_count;
    const void *params;
    size_t params_bytes, local_bytes;
} ferry_builtin_launch;

/* Lowers `*groups` to how many of the launch's a compute unit holds at once, if that is known. */
ferry_status ferry_builtin_resident(const ferry_builtin_launch *launch, size_t *groups);

ferry_status ferry_builtin_run(ferry_queue *queue, const ferry_builtin_launch *launch);

#endif
