/* What the host and several algorithms' kernels both know. */
#ifndef FERRY_KERNELS_SHARED_H
#define FERRY_KERNELS_SHARED_H

#include <ferry/device.h>

/* An element's size, rounded up to what one instruction moves. */
#define CPU_PADDED_BYTES(bytes) ((bytes) <= 2 ? (bytes) : (bytes) <= 4 ? 4 : (bytes) <= 8 ? 8 : 16)

#endif
