/* The few conveniences that every plugin in this tree uses. */
#ifndef FERRY_BACKENDS_PLUGIN_UTIL_H
#define FERRY_BACKENDS_PLUGIN_UTIL_H

#include <ferry/plugin.h>

extern const ferry_host *host;
void attach_host(const ferry_host *services);

/* The build generates these for each plugin. */
extern const ferry_header native_headers[];
extern const ferry_prebuilt prebuilt_kernels[];

/* Intel's GPU driver, under either API. */
enum { INTEL_LOCAL_ARGS_UNIT = 1024 };

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Returns from the caller unless `call` succeeds. */
#define TRY(call)                       \
    do {                                \
        ferry_status failure_ = (call); \
        if (failure_ != FERRY_OK)       \
            return failure_;            \
    } while (0)

/* host->fail, in a form from which a static analyser can see the result. */
#define FAIL(status, ...) (host->fail(status, __VA_ARGS__), (ferry_status)(status))
#define FAIL_NO_MEMORY() FAIL(FERRY_ERR_NO_MEMORY, "the host is out of memory.")

/* A pointer argument's address; NULL for none, and for memory that has no addresses. */
static inline void *argument_address(const ferry_plugin_arg *arg)
{
    return arg->memory && arg->memory->address ? (char *)arg->memory->address + arg->offset : NULL;
}

/* What goes with `bytes` for a value or for local memory, under OpenCL and Level Zero alike. */
static inline const void *argument_value(const ferry_plugin_arg *arg)
{
    return arg->kind == FERRY_ARG_LOCAL ? NULL : arg->value;
}

#endif
