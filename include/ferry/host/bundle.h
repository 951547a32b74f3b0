/* Making a bundle: portable kernels in one block of bytes, which every backend loads as
 * FERRY_FORMAT_BUNDLE. `ferry compile -o` is the usual way. */
#ifndef FERRY_HOST_BUNDLE_H
#define FERRY_HOST_BUNDLE_H

#include <ferry/host/program.h>

FERRY_BEGIN_DECLS

typedef struct ferry_bundle { /* made by the library; grows at its end */
    size_t struct_bytes;
    const void *bytes;
    size_t size;
    const char *const *targets; /* that it has compiled code for; ends with NULL */
    const char *const *files;   /* that were read; ends with NULL */
} ferry_bundle;

/* Takes portable source with all that it includes, and compiles it for each of these backends that
 * can do so without a device. It blocks, and fails as ferry_backend_compile does. */
FERRY_API ferry_status ferry_bundle_create(const ferry_program_desc *desc,
                                           const char *const *backends, size_t backend_count,
                                           ferry_bundle **out);

FERRY_API void ferry_bundle_destroy(ferry_bundle *bundle);

FERRY_END_DECLS
#endif
