/* The core's services, for the parts of the CUDA plugin that are fuzzed without it. */
#include "backend/binary.h"
#include "base/error.h"
#include "plugin_util.h"

static const ferry_host services = {
    .struct_bytes = sizeof services,
    .fail = ferry_set_error,
    .binary_add_kernel = ferry_binary_add_kernel,
};

const ferry_host *host = &services;
