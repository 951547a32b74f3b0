/* Text that the build embeds in the library. Each list ends with a NULL name. */
#ifndef FERRY_CORE_BASE_EMBEDDED_H
#define FERRY_CORE_BASE_EMBEDDED_H

#include <ferry/host/program.h>

/* <ferry/device.h> and what it includes, but for <ferry/native.h>. */
extern const ferry_header ferry_device_headers[];

/* The algorithms' kernels by name, each with its own includes written out. */
extern const ferry_header ferry_kernel_sources[];

/* For each of those, a digest of all the text that it is built from. */
extern const ferry_header ferry_kernel_digests[];

#endif
