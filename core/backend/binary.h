/* What compiling a source gives: the backend's code, and what the compiler said of each kernel. */
#ifndef FERRY_CORE_BACKEND_BINARY_H
#define FERRY_CORE_BACKEND_BINARY_H

#include <ferry/plugin.h>

typedef struct ferry_signature {
    char *name, *symbol;
    bool has_params;
    size_t param_count, static_local_bytes;
    size_t group_limit; /* of FERRY_GROUP_LIMIT, or 0 */
    ferry_param params[FERRY_MAX_ARGS];
    ferry_param_detail *details; /* one block with their names */
} ferry_signature;

struct ferry_binary {
    void *code; /* followed by a NUL */
    size_t code_bytes;
    ferry_signature *kernels;
    size_t kernel_count;
    char *log; /* or NULL */
};

ferry_status ferry_binary_set_code(ferry_binary *binary, const void *code, size_t bytes);
ferry_status ferry_binary_add_kernel(ferry_binary *binary, const char *name, const char *symbol,
                                     const ferry_kernel_info *info);
/* Copies `details`, in which a name may be NULL. NULL stands for ones that tell nothing. */
ferry_status ferry_signature_set_details(ferry_signature *kernel,
                                         const ferry_param_detail *details);
ferry_status ferry_binary_set_log(ferry_binary *binary, const char *log, size_t bytes);
void ferry_binary_remove_kernel(ferry_binary *binary, size_t index);
const ferry_signature *ferry_binary_find(const ferry_binary *binary, const char *name);
void ferry_binary_release(ferry_binary *binary);

#endif
