/* What the host and the suite's kernels both include. */
#ifndef TESTS_CONFORMANCE_SHARED_H
#define TESTS_CONFORMANCE_SHARED_H

#include <ferry/device.h>
#include <stdint.h>

typedef struct item_ids {
    uint64_t local_id[3], group_id[3], global_id[3];
    uint64_t group_size[3], group_count[3], global_size[3];
    uint64_t rank, group_items;
} item_ids;

typedef struct three_words {
    uint32_t word[3];
} three_words;

typedef struct mixed_fields {
    uint8_t u8;
    uint64_t u64;
    uint16_t u16;
    float f32;
    int32_t tail[20];
} mixed_fields;

typedef struct list_node {
    FERRY_GLOBAL const struct list_node *next;
    FERRY_GLOBAL uint32_t *value;
} list_node;

/* Rows between global memory and a group's window of local memory. A range is one row. */
typedef struct transfer {
    uint32_t global_at, global_pitch, local_at, local_pitch, row_bytes, rows;
} transfer;

typedef struct halo_case {
    int32_t top, left;
    uint32_t image_at, pitch, rows, cols;
    uint32_t local_at, local_pitch, tile_rows, tile_cols, border;
} halo_case;

typedef struct volume_case {
    halo_case plane;
    int32_t front;
    uint32_t planes, plane_pitch, tile_planes, local_plane_pitch;
} volume_case;

/* The words that the atomics work on. */
enum {
    AT_ADD,
    AT_SUB,
    AT_MIN,
    AT_MAX,
    AT_AND,
    AT_OR,
    AT_XOR,
    AT_EXCHANGE,
    AT_CAS,
    AT_TICKET,
    ATOMIC_WORDS
};

enum {
    WIDE_ADD,
    WIDE_MIN,
    WIDE_MAX,
    WIDE_EXCHANGE,
    WIDE_TICKET,
    WIDE_CAS,
    WIDE_STORE,
    WIDE_F64,
    WIDE_WORDS
};

/* What each item gets from its run of lanes. */
enum { LANE_SHUFFLE, LANE_UP, LANE_XOR, LANE_DOWN, LANE_REDUCE, LANE_SCAN, LANE_RESULTS };

typedef struct lane_facts {
    uint64_t ballot;
    uint32_t lanes, id, present, any, all, untyped;
} lane_facts;

typedef struct halves {
    ferry_f16 f16;
    ferry_bf16 bf16;
    uint32_t f16_pair, bf16_pair;
} halves;

#define EACH_INTEGER(X) X(i8) X(u8) X(i16) X(u16) X(i32) X(u32) X(i64) X(u64)

enum {
    FAST_EXP2,
    FAST_EXP,
    FAST_LOG2,
    FAST_LOG,
    FAST_SIN,
    FAST_COS,
    FAST_RSQRT,
    FAST_DIVIDE,
    FAST_CALLS
};

enum { WORD_RESULTS = 14, VECTOR_CASES = 17 * 17, CELL_LIMIT = 40 };

/* x and y are in (0, 1); w is any multiple of a quarter. */
/* clang-format off */
#define EACH_MATH_CALL(X) \
    X(sqrt, (x)) X(rsqrt, (x)) X(cbrt, (w)) X(exp, (x)) X(exp2, (x)) X(expm1, (x)) \
    X(log, (x)) X(log2, (x)) X(log10, (x)) X(log1p, (x)) X(pow, (x, y)) X(hypot, (x, w)) \
    X(sin, (x)) X(cos, (x)) X(tan, (x)) X(asin, (x)) X(acos, (x)) X(atan, (w)) \
    X(atan2, (x, w)) X(sinh, (x)) X(cosh, (x)) X(tanh, (x)) X(erf, (x)) X(fabs, (w)) \
    X(floor, (w)) X(ceil, (w)) X(trunc, (w)) X(round, (w)) X(rint, (w)) X(fmod, (w, x)) \
    X(fmin, (x, y)) X(fmax, (x, y)) X(fma, (x, y, w)) X(copysign, (x, w)) X(ldexp, (x, 5)) \
    X(acosh, (x + 2)) X(asinh, (w)) X(atanh, (x)) X(erfc, (x)) X(exp10, (x)) X(tgamma, (x)) \
    X(lgamma, (x + 4)) X(logb, (x)) X(nearbyint, (w)) X(remainder, (w, x)) X(fdim, (w, x)) \
    X(scalbn, (x, -3)) X(sinpi, (x / 2)) X(cospi, (x / 4))
/* clang-format on */

FERRY_FUNC uint32_t scramble(uint32_t word)
{
    return word * 2654435761U + 12345U;
}

#endif
