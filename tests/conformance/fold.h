/* The data and the reference that the tests of reductions and scans share. */
#ifndef TESTS_CONFORMANCE_FOLD_H
#define TESTS_CONFORMANCE_FOLD_H

#include "suite.h"

typedef struct fold {
    ferry_type type, dst_type;
    ferry_op op;
    bool by_formula; /* the values come through one that changes nothing */
    /* One of operators.c. It does not commute, and works on words of that type. */
    const ferry_operator *custom;
    ferry_type word;
} fold;

#define FOLD(from, to, operation) ((fold){FERRY_##from, FERRY_##to, .op = FERRY_OP_##operation})

/* On a u32, and on structs of 3, 12 and 64 bytes (operators.c). */
extern const fold custom_number, custom_bytes, custom_triple, custom_largest;
void combine_on_host(fold how, void *total, const void *value);

static inline size_t src_bytes(fold how)
{
    return how.type ? ferry_type_bytes(how.type) : how.custom->bytes;
}

static inline size_t dst_bytes(fold how)
{
    return how.type ? ferry_type_bytes(how.dst_type) : how.custom->bytes;
}

static inline fold through_formula(fold how)
{
    how.by_formula = true;
    return how;
}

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

/* ---- Whole cases, for both calls (fold_cases.c) ---- */

typedef enum fold_call { REDUCE, SCAN } fold_call;

/* One call on all of src. `segments` may be NULL. */
ferry_status call_fold(ferry_queue *on, fold_call call, fold how, region dst, region src,
                       const ferry_segments *segments, bool exclusive);

/* It draws the rest of the case at random: whether a scan is exclusive, or in place. */
void check_whole(fold_call call, fold how, size_t count, size_t dst_skew, size_t src_skew);

/* Each tries many shapes. */
void check_rows(fold_call call, fold how);
void check_columns(fold_call call, fold how);
void check_ragged(fold_call call, fold how);

/* Offsets that fall or pass the end leave the guards around dst whole, and the checked mode
 * reports them. */
void check_bad_offsets(fold_call call);

/* The minimum passes over NaNs that begin a segment, or fill it. */
void check_nan_heads(fold_call call);

/* An f32 sum of these segments has the same bits on each run, and at each address. */
void check_same_bits(fold_call call, size_t segments, size_t length, size_t inner);

#endif
