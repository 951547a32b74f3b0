/* The width of the sub-groups, on a device that offers several. */
#ifndef FERRY_BACKENDS_COMMON_LANES_H
#define FERRY_BACKENDS_COMMON_LANES_H

#include <stdlib.h>

enum { USUAL_INTEL_LANES = 16 }; /* all of Intel's GPUs have it */

/* FERRY_LANES in the environment, else the usual, else 1. The core refuses to open a device whose
 * width is not the one asked for. */
static inline size_t lanes_choose(const size_t *offered, size_t count)
{
    const char *text = secure_getenv("FERRY_LANES");
    size_t asked = text ? strtoul(text, NULL, 10) : 0, chosen = 1;
    for (size_t i = 0; i < count && asked != 1; i++) {
        if (offered[i] == asked && asked >= 4 && asked <= 64)
            return asked;
        chosen = offered[i] == USUAL_INTEL_LANES ? USUAL_INTEL_LANES : chosen;
    }
    return chosen;
}

#endif
