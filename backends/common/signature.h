/* Telling the core what a compiler found of each kernel. */
#ifndef FERRY_BACKENDS_COMMON_SIGNATURE_H
#define FERRY_BACKENDS_COMMON_SIGNATURE_H

#include "plugin_util.h"

/* One past the limit is counted and dropped, for the core to refuse. */
static inline void signature_add(ferry_plugin_kernel_info *signature, ferry_param param,
                                 uint32_t number)
{
    if (signature->param_count++ < FERRY_MAX_ARGS) {
        signature->params[signature->param_count - 1] = param;
        signature->details[signature->param_count - 1].number = number;
    }
}

static inline ferry_status signature_report(const ferry_plugin_kernel_info *signature,
                                            const char *name, const char *symbol,
                                            ferry_binary *binary)
{
    ferry_kernel_info info = {.struct_bytes = sizeof info,
                              .params = signature->has_params ? signature->params : NULL,
                              .param_count = signature->param_count,
                              .static_local_bytes = signature->static_local_bytes,
                              .details = signature->details};
    return host->binary_add_kernel(binary, name, symbol, &info);
}

#endif
