/* A value's bin is estimated in float. Only where the estimate is too near an edge to trust is the
 * value compared with the edge itself, which is exact. The table of edges has a key for each k in
 * [0, bins]: that of the type's least value in bin k or above. Keys are uint64_t, ordered as the
 * values are. After the keys comes a uint64_t for each that is 1 when there is no such value. */
#ifndef FERRY_KERNELS_HISTOGRAM_PARAMS_H
#define FERRY_KERNELS_HISTOGRAM_PARAMS_H

#include <ferry/device.h>

typedef struct histogram_edges_params {
    int64_t lower_mantissa, upper_mantissa; /* 0, or of 53 bits */
    int32_t lower_exponent, upper_exponent;
    uint32_t bins, is_signed;
    int32_t precision, least_exponent; /* of a float type's mantissa and last place; else 0 */
} histogram_edges_params;

typedef struct histogram_rule {
    uint64_t least, most; /* the bits of the extreme values that are counted */
    /* A float's distance from `least` is value * prescale + prebias. These are bits too. */
    uint64_t prescale, prebias;
    /* distance * scale + bias rounds to the bin, if it is within `trusted` of an integer. */
    float scale, bias, trusted;
    uint32_t bins;
    /* With a multiplier, an integer's bin is exactly (distance * multiplier + addend) >> 32. */
    uint64_t addend;
    uint32_t multiplier, padding;
} histogram_rule;

/* Bytes are counted by their values, and only those totals are put in bins. */
#define HISTOGRAM_BY_VALUE(elem_bytes) ((elem_bytes) == 1)

typedef struct histogram_params {
    histogram_rule rule;
    uint64_t count;
    /* A group counts one slice of the bins. A slot holds several copies of a bin's count, so that
     * lanes seldom share a bank. */
    uint32_t slices, slice_bins, slot_bytes;
    uint32_t parts; /* of the input, each with a group for each slice */
} histogram_params;

#define CPU_HISTOGRAM_COPIES 8

typedef struct cpu_histogram_params {
    histogram_rule rule;
    uint64_t count, group_count;
    /* A group counts one slice of the bins, in 1 or CPU_HISTOGRAM_COPIES copies. Each copy has a
     * slot after the bins for all other values. */
    uint32_t slices, slice_bins, copies, copy_slots;
} cpu_histogram_params;

#endif
