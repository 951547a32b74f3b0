/* The width of the sub-groups, on a device that offers several. */
#ifndef FERRY_BACKENDS_COMMON_LANES_H
#define FERRY_BACKENDS_COMMON_LANES_H

#include <stdlib.h>

#include "plugin_util.h"

enum { USUAL_INTEL_LANES = 16 }; /* all of Intel's GPUs have it */

/* FERRY_LANES in the environment, else the usual; 1 if the device does not offer that. */
static inline size_t lanes_choose(const size_t *offered, size_t count)
{
    const char *asked = secure_getenv("FERRY_LANES");
    size_t wanted = asked && *asked ? strtoul(asked, NULL, 10) : USUAL_INTEL_LANES;
    for (size_t i = 0; i < count; i++)
        if (offered[i] == wanted && wanted > 0 && wanted <= 64)
            return wanted;
    if (asked && *asked && wanted != 1)
        host->log(FERRY_LOG_WARNING,
                  "FERRY_LANES is '%s', which the device does not offer: it gets 1", asked);
    return 1;
}

#endif
