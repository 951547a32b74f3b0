#include "binary.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"

ferry_status ferry_binary_set_code(ferry_binary *binary, const void *code, size_t bytes)
{
    char *copy = malloc(bytes + 1);
    if (!copy)
        return ferry_fail_no_memory();
    memcpy(copy, code, bytes);
    copy[bytes] = '\0';
    free(binary->code);
    binary->code = copy;
    binary->code_bytes = bytes;
    return FERRY_OK;
}

ferry_status ferry_signature_set_details(ferry_signature *kernel, const ferry_param_detail *details)
{
    size_t count = kernel->param_count, bytes = count * sizeof *details + 1;
    for (size_t i = 0; i < count; i++)
        bytes += 1 + (details && details[i].name ? strlen(details[i].name) : 0);
    ferry_param_detail *copies = malloc(bytes);
    if (!copies)
        return ferry_fail_no_memory();
    char *names = (char *)(copies + count);
    for (size_t i = 0; i < count; i++) {
        ferry_param_detail given = details ? details[i] : (ferry_param_detail){0};
        uint32_t size = kernel->params[i].bytes;
        bool fits = ferry_number_name(given.number) &&
                    (size == 0 || size == FERRY_NUMBER_BYTES(given.number));
        copies[i] = (ferry_param_detail){names, fits ? given.number : 0, given.is_read,
                                         given.is_written, 0};
        names = stpcpy(names, given.name ? given.name : "") + 1;
    }
    free(kernel->details);
    kernel->details = copies;
    return FERRY_OK;
}

ferry_status ferry_binary_add_kernel(ferry_binary *binary, const char *name, const char *symbol,
                                     const ferry_kernel_info *info)
{
    if (info->param_count > FERRY_MAX_ARGS)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "kernel '%s' has %zu parameters, and the limit is %d. Gather some in a struct.", name,
            info->param_count, FERRY_MAX_ARGS);
    ferry_signature *kernels =
        reallocarray(binary->kernels, binary->kernel_count + 1, sizeof *kernels);
    if (!kernels)
        return ferry_fail_no_memory();
    binary->kernels = kernels;
    ferry_signature *added = &kernels[binary->kernel_count++];
    *added = (ferry_signature){
        .name = strdup(name),
        .symbol = strdup(symbol),
        .has_params = info->params != NULL,
        .param_count = info->params ? info->param_count : 0,
        .static_local_bytes = info->static_local_bytes,
    };
    if (info->params)
        memcpy(added->params, info->params, info->param_count * sizeof *info->params);
    if (!added->name || !added->symbol)
        return ferry_fail_no_memory();
    bool has_details = info->struct_bytes > offsetof(ferry_kernel_info, details);
    return ferry_signature_set_details(added, has_details ? info->details : NULL);
}

ferry_status ferry_binary_set_log(ferry_binary *binary, const char *log, size_t bytes)
{
    for (bytes = strnlen(log, bytes); bytes > 0 && strchr(" \r\n", log[bytes - 1]);)
        bytes--;
    free(binary->log);
    binary->log = strndup(log, bytes);
    return binary->log ? FERRY_OK : ferry_fail_no_memory();
}

void ferry_binary_remove_kernel(ferry_binary *binary, size_t index)
{
    ferry_signature *kernel = &binary->kernels[index];
    free(kernel->name);
    free(kernel->symbol);
    free(kernel->details);
    memmove(kernel, kernel + 1, (--binary->kernel_count - index) * sizeof *kernel);
}

const ferry_signature *ferry_binary_find(const ferry_binary *binary, const char *name)
{
    for (size_t i = 0; i < binary->kernel_count; i++)
        if (strcmp(binary->kernels[i].name, name) == 0 ||
            strcmp(binary->kernels[i].symbol, name) == 0)
            return &binary->kernels[i];
    return NULL;
}

void ferry_binary_release(ferry_binary *binary)
{
    while (binary->kernel_count > 0)
        ferry_binary_remove_kernel(binary, binary->kernel_count - 1);
    free(binary->log);
    free(binary->kernels);
    free(binary->code);
    *binary = (ferry_binary){0};
}
