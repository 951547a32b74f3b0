#ifndef FERRY_CORE_PROGRAM_PROGRAM_H
#define FERRY_CORE_PROGRAM_PROGRAM_H

#include "backend/binary.h"
#include "device/retire.h"

struct ferry_program {
    ferry_device *device;
    ferry_plugin_program *handle;
    char *name;
    ferry_format format;
    bool lists_kernels;  /* `binary` names them all */
    ferry_binary binary; /* without its code, once that is loaded */
    pthread_mutex_t lock;
    ferry_kernel *kernels;
    atomic_size_t holders; /* its owner, and each recorded launch */
    ferry_retiree retiree;
};

struct ferry_kernel {
    ferry_kernel_info info;
    ferry_plugin_kernel_info native; /* what `info` points into */
    size_t reserved_local_bytes;     /* what its static local memory takes from the arguments' */
    bool runs_exactly;               /* the library picks a group that divides the items */
    ferry_kernel *public_handle;
    ferry_program *program;
    ferry_plugin_kernel *handle;
    ferry_kernel *next;
    char name[];
};

/* These give a program that holds no reference to its device. The first takes a descriptor that is
 * checked, for a format that the device has. */
ferry_status ferry_program_build(ferry_device *device, const ferry_program_desc *desc,
                                 size_t code_bytes, bool wants_kernels, ferry_program **out);
ferry_status ferry_program_load(ferry_device *device, const char *name,
                                const ferry_plugin_code *code, ferry_program **out);

/* The kernel itself, not its handle. The caller keeps other threads away (kernel.c). */
ferry_status ferry_program_find(ferry_program *program, const char *name, ferry_kernel **out);

/* The last release retires it. Neither touches the device's references. */
void ferry_program_retain(ferry_program *program);
void ferry_program_release(ferry_program *program);

/* Destroys it at once. */
void ferry_program_close(ferry_program *program);

#endif
