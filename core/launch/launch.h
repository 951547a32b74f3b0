/* The rules of a launch. launch.c applies them in order. */
#ifndef FERRY_CORE_LAUNCH_LAUNCH_H
#define FERRY_CORE_LAUNCH_LAUNCH_H

#include "program/program.h"

static inline bool ferry_arg_is_local(const ferry_arg *arg)
{
    return arg->kind == FERRY_ARG_LOCAL || arg->kind == FERRY_ARG_LOCAL_PER_ITEM;
}

/* A FERRY_ARG_NUMBER in its parameter's type. */
typedef struct ferry_converted {
    uint64_t word;
    size_t bytes;
} ferry_converted;

/* The arguments are the kernel's. `converted` has room for FERRY_MAX_ARGS (args.c). */
ferry_status ferry_launch_check_args(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                     ferry_converted *converted);

/* Fills in dims, group and groups; groups[0] is 0 for an empty launch (shape.c). */
ferry_status ferry_launch_shape(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                ferry_plugin_launch *request);

/* What one local argument asks for a group of that many items (local.c). */
size_t ferry_local_asked_bytes(const ferry_arg *arg, size_t group_items);

/* What it takes, padding included. */
size_t ferry_local_arg_bytes(const ferry_arg *arg, size_t group_items);

/* The same for the static local memory and all the arguments together. */
size_t ferry_local_total_bytes(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                               size_t group_items);

ferry_status ferry_local_check_fit(const ferry_kernel *kernel, const ferry_launch_desc *desc,
                                   size_t group_items);

#endif
