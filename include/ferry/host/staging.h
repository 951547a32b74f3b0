/* The algorithms. All are asynchronous, and a warm call neither allocates nor waits.
 *
 * `dst` and `src` are Ferry memory of the queue's device. Where there is a ferry_type, addresses
 * and pitches are multiples of its size; elsewhere they may have any alignment. Matrices are
 * row-major, and a pitch is in bytes, 0 for packed rows. Output that shares a byte with an input is
 * FERRY_ERR_INVALID, but for a map, scan, select or lookup exactly in place with equal element
 * sizes. FERRY_F64 needs has_f64. */
#ifndef FERRY_HOST_STAGING_H
#define FERRY_HOST_STAGING_H

#include <ferry/host/formula.h>
#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

/* Past these, a call gives FERRY_ERR_LIMIT. */
#define FERRY_MAX_ELEM_BYTES 16 /* of an element that is only moved */
#define FERRY_MAX_RADIUS 7
#define FERRY_MAX_BINS 65536

typedef enum ferry_stage_method {
    FERRY_STAGE_AUTO,
    FERRY_STAGE_SCALAR, /* loads of at most 4 bytes */
    FERRY_STAGE_VECTOR, /* loads of 16 bytes */
    FERRY_STAGE_ASYNC,  /* cp.async, async_work_group_copy */
    FERRY_STAGE_BULK,   /* cp.async.bulk; FERRY_ERR_UNSUPPORTED without has_bulk_copy */
} ferry_stage_method;

typedef struct ferry_stage_copy_desc {
    void *dst;
    const void *src;
    size_t bytes;
    ferry_stage_method method;
    size_t tile_bytes; /* the most that a group stages at once; more than fits is FERRY_ERR_LIMIT */
    size_t group_items; /* more than the kernel can have is FERRY_ERR_LIMIT */
    uint64_t reserved[4];
} ferry_stage_copy_desc;

/* Copies global -> local -> global: the measure of a staging method. */
FERRY_API ferry_status ferry_stage_copy(ferry_queue *queue, const ferry_stage_copy_desc *desc);

typedef struct ferry_transpose_desc { /* src is rows x cols, dst is cols x rows */
    void *dst;
    const void *src;
    size_t rows, cols, elem_bytes, dst_pitch, src_pitch;
    uint64_t reserved[4];
} ferry_transpose_desc;

/* Elements are 1 to 16 bytes. With few columns this turns an array of structs into a struct of
 * arrays, and with few rows back. */
FERRY_API ferry_status ferry_transpose(ferry_queue *queue, const ferry_transpose_desc *desc);

typedef struct ferry_batch_desc {
    size_t count; /* of matrices; 0 does nothing */
    size_t dst_stride,
        src_stride; /* bytes from one matrix to the next; 0: its rows times its pitch */
    uint64_t reserved[4];
} ferry_batch_desc;

/* Transposes matrices of one shape; `desc` describes the first. On each side a matrix ends before
 * the next begins, and all of dst lies before or after all of src. */
FERRY_API ferry_status ferry_transpose_batched(ferry_queue *queue, const ferry_transpose_desc *desc,
                                               const ferry_batch_desc *batch);

typedef enum ferry_border {
    FERRY_BORDER_ZERO,    /* 0 0 | a b c d | 0 0 */
    FERRY_BORDER_CLAMP,   /* a a | a b c d | d d */
    FERRY_BORDER_WRAP,    /* c d | a b c d | a b */
    FERRY_BORDER_REFLECT, /* b a | a b c d | d c */
    FERRY_BORDER_MIRROR,  /* c b | a b c d | c b */
} ferry_border;

typedef struct ferry_stencil_desc {
    void *dst;
    const void *src;
    size_t rows, cols, dst_pitch, src_pitch;
    ferry_type type; /* a float type, or an integer of 8 or 16 bits */
    unsigned radius;
    ferry_border border;
    /* Host memory, copied by the call: (2 * radius + 1)^2 floats, doubles for FERRY_F64. */
    const void *weights;
    uint64_t reserved[4];
} ferry_stencil_desc;

/* dst[y][x] = sum of weights[j][i] * src[y + j - radius][x + i - radius]. The sum starts at 0 and
 * is accumulated by fused multiply-add in row-major order. Types of 8 and 16 bits accumulate in
 * float, then round to nearest even; integers saturate, and a NaN gives 0. */
FERRY_API ferry_status ferry_stencil(ferry_queue *queue, const ferry_stencil_desc *desc);

typedef struct ferry_map_desc {
    void *dst;
    size_t count;
    ferry_type type;
    const ferry_formula *formula;
    uint64_t reserved[4];
} ferry_map_desc;

/* dst[i] is the formula's value at i. */
FERRY_API ferry_status ferry_map(ferry_queue *queue, const ferry_map_desc *desc);

/* Integer sums wrap. A float sum with a NaN in it is NaN. Min and max pass over NaN, as fmin and
 * fmax do, and give their identity when there is nothing else: the type's largest or smallest
 * value, an infinity for floats. The last two are for ferry_reduce, and give the first such index
 * in the segment; they pass over NaN, and give all bits set when there is nothing else. */
typedef enum ferry_op {
    FERRY_OP_SUM,
    FERRY_OP_MIN,
    FERRY_OP_MAX,
    FERRY_OP_ARGMIN,
    FERRY_OP_ARGMAX
} ferry_op;

typedef struct ferry_reduce_desc {
    void *dst; /* one element of dst_type; with segments, [count][inner] */
    const void *src;
    size_t count;
    ferry_type type;
    ferry_op op;
    /* 0: the same as type; else a wider one of its kind (unsigned, signed or float). A sum of
     * integers under 4 bytes must name it. An index is an integer of 32 or 64 bits, and 0 is
     * FERRY_U64. */
    ferry_type dst_type;
    const ferry_formula *formula; /* in place of src; its value is converted to `type` */
    const ferry_operator *custom; /* in place of op */
    const ferry_segments *segments;
    uint64_t reserved[1];
} ferry_reduce_desc;

/* No elements give the identity of dst_type. A float sum depends only on the values, the segments
 * and the device. It is within 256 epsilons of dst_type, times the sum of the magnitudes, of the
 * exact one. Halves are summed as floats, and rounded once. */
FERRY_API ferry_status ferry_reduce(ferry_queue *queue, const ferry_reduce_desc *desc);

typedef struct ferry_scan_desc {
    void *dst; /* count elements of dst_type */
    const void *src;
    size_t count;
    ferry_type type;
    ferry_op op;
    ferry_type dst_type; /* this and the last three are as for ferry_reduce */
    bool exclusive; /* leave src[i] out of dst[i], so that a segment begins with the identity */
    const ferry_formula *formula;
    const ferry_operator *custom;
    const ferry_segments *segments;
    uint64_t reserved[1];
} ferry_scan_desc;

/* dst[i] is the reduction of its segment up to src[i], with ferry_reduce's rules and bound. A float
 * sum of values that are not negative never falls, and stays level at a 0. */
FERRY_API ferry_status ferry_scan(ferry_queue *queue, const ferry_scan_desc *desc);

typedef struct ferry_select_desc {
    void *dst;       /* room for count elements; those past the kept ones are left alone */
    const void *src; /* NULL: the indices themselves, of 4 or 8 bytes */
    size_t count, elem_bytes;
    const uint8_t *flags;         /* keep where this is not 0, */
    const ferry_formula *formula; /* or where this is not */
    uint64_t *kept;               /* Ferry memory: how many were kept, also when count is 0 */
    uint64_t reserved[4];
} ferry_select_desc;

/* Packs the kept elements, of 1 to 16 bytes, in their order. */
FERRY_API ferry_status ferry_select(ferry_queue *queue, const ferry_select_desc *desc);

typedef struct ferry_histogram_desc {
    void *dst; /* uint64_t[bins], overwritten, also when count is 0 */
    const void *src;
    size_t count;
    ferry_type type;
    size_t bins;         /* at least 1 */
    double lower, upper; /* finite, and lower < upper */
    uint64_t reserved[4];
} ferry_histogram_desc;

/* Counts each value v of [lower, upper) in bin floor((v - lower) * bins / (upper - lower)), as
 * exact arithmetic gives it. Other values and NaN are not counted. */
FERRY_API ferry_status ferry_histogram(ferry_queue *queue, const ferry_histogram_desc *desc);

typedef struct ferry_lookup_desc {
    void *dst; /* count entries */
    const void *src;
    size_t count;
    ferry_type type;   /* of the indices: an integer type */
    const void *table; /* Ferry memory */
    size_t entries, entry_bytes;
    uint64_t reserved[4];
} ferry_lookup_desc;

/* dst[i] = table[src[i]], for entries of 1 to 16 bytes; dst and table may have any alignment. An
 * index that is negative or past the table gives zero bytes. */
FERRY_API ferry_status ferry_lookup(ferry_queue *queue, const ferry_lookup_desc *desc);

FERRY_END_DECLS
#endif
