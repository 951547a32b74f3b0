/* Reads a SPIR-V module of compute kernels. Drivers end the process on bytes that are not one, and
 * don't tell a kernel's parameters, so a plugin asks here first. It checks the module's structure,
 * not each instruction's operands: that is spirv-val's work. */
#ifndef FERRY_COMMON_SPIRV_H
#define FERRY_COMMON_SPIRV_H

#include <ferry/plugin.h>

typedef struct ferry_spirv ferry_spirv;

/* Why a call failed, as a sentence. */
typedef struct ferry_spirv_error {
    char text[320];
} ferry_spirv_error;

/* What a module asks of its device. */
typedef struct ferry_spirv_needs {
    bool f64, i64_atomics, images, block_reads, printf;
} ferry_spirv_needs;

/* Takes any bytes at any alignment, and copies them. A refusal is FERRY_ERR_COMPILE. */
ferry_status ferry_spirv_read(const void *bytes, size_t size, ferry_spirv **out,
                              ferry_spirv_error *error);
/* The same for code on its way to a driver, which says that it takes up to SPIR-V 1.`driver_minor`.
 * Unless a plugin compiled the code, it must have a kernel: a module that is cut off just before
 * them is valid otherwise. */
ferry_status ferry_spirv_read_program(const ferry_plugin_code *code, unsigned driver_minor,
                                      ferry_spirv **out, ferry_spirv_error *error);
void ferry_spirv_destroy(ferry_spirv *module);

ferry_spirv_needs ferry_spirv_get_needs(const ferry_spirv *module);
size_t ferry_spirv_kernel_count(const ferry_spirv *module);
const char *ferry_spirv_kernel_name(const ferry_spirv *module, size_t index);

/* Fills the params, details, static_local_bytes and required_group of a zeroed `info`. An unknown
 * name is FERRY_ERR_INVALID, and a parameter that a launch cannot pass FERRY_ERR_UNSUPPORTED. */
ferry_status ferry_spirv_describe(const ferry_spirv *module, const char *name,
                                  ferry_plugin_kernel_info *info, ferry_spirv_error *error);

#endif
