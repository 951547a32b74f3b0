/* The data and the reference that the tests of reductions and scans share. */
#ifndef TESTS_CONFORMANCE_FOLD_H
#define TESTS_CONFORMANCE_FOLD_H

#include "suite.h"

typedef struct fold {
    ferry_type type, dst_type;
    ferry_op op;
} fold;

/* Calls `check` for every fold at the large level, and else for some that have each type and op. */
void for_each_fold(void (*check)(fold how));

/* "u8 sum as u64". Valid until the next call. */
const char *fold_name(fold how);

/* Data on which any order of operations is exact, and in which elements far apart all matter. */
void fill_for_fold(fold how, void *src, size_t count);

/* Each writes the exact result, with NaN as the API's rules have it. `dst` may be `src`. */
void reduce_on_host(fold how, void *dst, const void *src, size_t count);
void scan_on_host(fold how, bool exclusive, void *dst, const void *src, size_t count);

/* Fails unless a float sum is within the API's bound of the exact one. */
void assert_sum_is_close(ferry_type dst_type, number sum, number exact, number magnitudes);

/* An input whose float sums round, with magnitudes far apart. */
region inexact_input(ferry_type type, size_t count);

/* More than 32, and more than 1024, of the largest tiles. */
enum { SOME_TILES_BYTES = 34 << 16, MANY_TILES_BYTES = 1027 << 16 };

static inline bool may_leave_dst_type(fold how)
{
    return how.dst_type == how.type && (how.op != FERRY_OP_SUM || ferry_type_bytes(how.type) >= 4);
}

#endif
