/* A kernel's arguments. */
#ifndef FERRY_HOST_ARG_H
#define FERRY_HOST_ARG_H

#include <ferry/host/program.h>

FERRY_BEGIN_DECLS

/* Each local argument starts on a multiple of this, and counts as a whole number of them. */
#define FERRY_LOCAL_ALIGN 128

enum {
    FERRY_ARG_PTR = 1,
    FERRY_ARG_VALUE,
    FERRY_ARG_LOCAL,
    FERRY_ARG_LOCAL_PER_ITEM,
    FERRY_ARG_IMAGE,
    FERRY_ARG_NUMBER,
    FERRY_ARG_BUFFER,
};

/* Made by the functions below, which cannot fail: the launch reports a bad argument. */
typedef struct ferry_arg {
    uint32_t kind;
    uint32_t reserved; /* the type of number, if that is known */
    size_t bytes;
    union {
        const void *data;
        unsigned char value[16];
    };
} ferry_arg;

/* NULL, or anywhere inside Ferry memory of the queue's device. */
FERRY_API ferry_arg ferry_arg_ptr(const void *address);

/* The start of a buffer of the queue's device. */
FERRY_API ferry_arg ferry_arg_buffer(const ferry_buffer *buffer);

/* A number, which the launch converts to the parameter's type. Any number rounds to a float. For an
 * integer parameter, a float, or an integer out of its range, is FERRY_ERR_INVALID. So is any
 * number for a struct, or for PTX or a cubin, which do not tell their types. */
FERRY_API ferry_arg ferry_arg_int(int64_t number);
FERRY_API ferry_arg ferry_arg_uint(uint64_t number);
FERRY_API ferry_arg ferry_arg_float(double number);

/* A value of exactly the parameter's size. Up to 16 bytes are copied now, more by the launch. It is
 * also a macro, so if `value` points to one number, a float and an integer are told apart. */
FERRY_API ferry_arg ferry_arg_value(const void *value, size_t bytes);

/* Local memory for each group; 0 is legal. A native CUDA kernel has no parameter for it: one such
 * argument, anywhere in the list, sizes its `extern __shared__` block. */
FERRY_API ferry_arg ferry_arg_local(size_t bytes);

/* The same, times the group's size. */
FERRY_API ferry_arg ferry_arg_local_per_item(size_t bytes);

/* Local memory for each item, in the layouts of <ferry/device/record.h>: a record of `bytes` whose
 * type has that alignment in the kernel, or a scratch array of `count` elements. */
FERRY_API ferry_arg ferry_arg_record(size_t bytes, size_t align);
FERRY_API ferry_arg ferry_arg_scratch(size_t count, size_t elem_bytes);

/* An image of the queue's device. A native CUDA kernel takes it as a cudaSurfaceObject_t. */
FERRY_API ferry_arg ferry_arg_image(const ferry_image *image);

FERRY_END_DECLS

#endif
