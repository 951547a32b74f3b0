/* A bundle's bytes. docs/bundles.md has the layout. */
#ifndef FERRY_CORE_PROGRAM_BUNDLE_H
#define FERRY_CORE_PROGRAM_BUNDLE_H

#include "backend/binary.h"

typedef struct ferry_bundle_target {
    const char *name;
    ferry_binary binary;
} ferry_bundle_target;

/* The texts are not its own. */
typedef struct ferry_bundle_contents {
    const char *source;
    bool fast_math, prints;
    ferry_bundle_target *targets;
    size_t target_count;
} ferry_bundle_contents;

/* A new target with an empty binary, or NULL for lack of memory. */
ferry_bundle_target *ferry_bundle_add(ferry_bundle_contents *bundle, const char *name);
void ferry_bundle_release(ferry_bundle_contents *bundle);

/* The bytes, for the caller to free, or NULL for lack of memory. */
void *ferry_bundle_write(const ferry_bundle_contents *bundle, size_t *size);

/* Takes any bytes, and points into them. It is released whether or not this succeeds. */
ferry_status ferry_bundle_read(const void *bytes, size_t size, ferry_bundle_contents *bundle);

#endif
