/* The few conveniences that every plugin in this tree uses. */
#ifndef FERRY_BACKENDS_PLUGIN_UTIL_H
#define FERRY_BACKENDS_PLUGIN_UTIL_H

#include <ferry/plugin.h>

/* Each plugin defines this, and sets it in `attach`. */
extern const ferry_host *host;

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

#endif
