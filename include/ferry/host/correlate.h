/* Weighted sums over neighbourhoods, under the rules at the top of <ferry/host/staging.h>. */
#ifndef FERRY_HOST_CORRELATE_H
#define FERRY_HOST_CORRELATE_H

#include <ferry/host/staging.h>

FERRY_BEGIN_DECLS

/* Past these, a call gives FERRY_ERR_LIMIT. A dense window of two axes has FERRY_MAX_RADIUS. Axes
 * of a batch do not count. */
#define FERRY_MAX_CHANNELS 4
#define FERRY_MAX_RADIUS_3D 3         /* of a dense window of three axes */
#define FERRY_MAX_SEPARABLE_RADIUS 64 /* and of a dense window of one */

typedef struct ferry_correlate_desc {
    void *dst;
    const void *src;
    ferry_type type, dst_type; /* floats, or integers of 8 or 16 bits; dst_type 0 is type */
    unsigned dims;             /* 1 to 3: how many entries of shape and radius are read */
    size_t shape[3];           /* the slowest axis first */
    size_t channels;           /* 1 to 4, interleaved and filtered apart; 0 is 1 */
    size_t dst_pitches[2], src_pitches[2]; /* bytes along the first dims - 1 axes; 0 for packed */
    unsigned radius[3];                    /* 0 along the first axis makes a batch */
    bool separable;
    ferry_border border;
    /* Host memory, copied by the call. Row-major over the window of 2 * radius + 1 along each axis;
     * if separable, each axis's own weights in turn, one for a radius of 0. A weight of 0 skips its
     * cell, even a NaN. */
    const double *weights;
    uint64_t reserved[4];
} ferry_correlate_desc;

/* As scipy.ndimage.correlate. Weights and sums are floats, or doubles if either type is FERRY_F64.
 * A sum starts at 0, and grows by fused multiply-add in row-major order; separable passes go from
 * the last axis to the first. It is rounded to dst_type once, at the end, as by ferry_stencil. A
 * separable window that takes several passes keeps up to two arrays of sums in the queue's scratch.
 */
FERRY_API ferry_status ferry_correlate(ferry_queue *queue, const ferry_correlate_desc *desc);

FERRY_END_DECLS
#endif
