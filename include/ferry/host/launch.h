/* Launching a kernel. */
#ifndef FERRY_HOST_LAUNCH_H
#define FERRY_HOST_LAUNCH_H

#include <ferry/host/arg.h>

FERRY_BEGIN_DECLS

typedef struct ferry_launch_desc {
    unsigned dims;   /* 1 to 3, 0 is 1; entries of items and group past dims must be 0 */
    size_t items[3]; /* a 0 within dims launches nothing */
    size_t group[3]; /* all 0: the library picks one that fits the kernel and its local memory;
                        partly 0: FERRY_ERR_INVALID */
    const ferry_arg *args;
    size_t arg_count;
    uint64_t reserved[8];
} ferry_launch_desc;

/* Queues the kernel and returns. Arguments whose count, kind, size or type is not the kernel's, and
 * a pointer outside live Ferry memory of this device, are FERRY_ERR_INVALID. Too large a group,
 * grid or use of local memory is FERRY_ERR_LIMIT. A pointer that breaks the device's pointer_align
 * is FERRY_ERR_UNSUPPORTED. A launch of no items does not look at its pointers.
 *
 * The items are rounded up to whole groups, so the kernel tests its index. But the library picks a
 * group that divides the items for OpenCL C and SPIR-V, as OpenCL does, and for a kernel that
 * cannot be told its bound, since it takes no integer or struct. */
FERRY_API ferry_status ferry_launch(ferry_queue *queue, ferry_kernel *kernel,
                                    const ferry_launch_desc *desc);

FERRY_END_DECLS
#endif
