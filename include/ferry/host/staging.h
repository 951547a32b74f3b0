/* The algorithms. All are asynchronous, and a warm call neither allocates nor waits.
 *
 * `dst` and `src` are Ferry memory of the queue's device. Where there is a ferry_type, addresses
 * and pitches are multiples of its size; elsewhere they may have any alignment. Matrices are
 * row-major, and a pitch is in bytes, 0 for packed rows. Output that shares a byte with an input is
 * FERRY_ERR_INVALID, but for a scan or a lookup exactly in place with equal element sizes.
 * FERRY_F64 needs has_f64. */
#ifndef FERRY_HOST_STAGING_H
#define FERRY_HOST_STAGING_H

#include <ferry/host/status.h>

FERRY_BEGIN_DECLS

/* Past these, a call gives FERRY_ERR_LIMIT. */
#define FERRY_MAX_ELEM_BYTES 16 /* of a transpose's element and a lookup's entry */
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

typedef enum ferry_border { FERRY_BORDER_ZERO, FERRY_BORDER_CLAMP, FERRY_BORDER_WRAP } ferry_border;

typedef struct ferry_stencil_desc {
    void *dst;
    const void *src;
    size_t rows, cols, dst_pitch, src_pitch;
    ferry_type type; /* FERRY_U8, FERRY_U16, FERRY_F32 or FERRY_F64 */
    unsigned radius;
    ferry_border border;
    /* Host memory, copied by the call: (2 * radius + 1)^2 floats, doubles for FERRY_F64. */
    const void *weights;
    uint64_t reserved[4];
} ferry_stencil_desc;

/* dst[y][x] = sum of weights[j][i] * src[y + j - radius][x + i - radius]. The sum starts at 0 and
 * is accumulated by fused multiply-add in row-major order. U8 and U16 accumulate in float, then
 * round to nearest even and saturate; a NaN gives 0. */
FERRY_API ferry_status ferry_stencil(ferry_queue *queue, const ferry_stencil_desc *desc);

/* Integer sums wrap. A float sum with a NaN in it is NaN. Min and max pass over NaN, as fmin and
 * fmax do, and give their identity when there is nothing else: the type's largest or smallest
 * value, an infinity for floats. */
typedef enum ferry_op { FERRY_OP_SUM, FERRY_OP_MIN, FERRY_OP_MAX } ferry_op;

typedef struct ferry_reduce_desc {
    void *dst; /* one element of dst_type */
    const void *src;
    size_t count;
    ferry_type type;
    ferry_op op;
    ferry_type dst_type; /* 0: the same as type; else a wider one of its kind (unsigned, signed or
                            float). A sum of a type under 4 bytes must name it */
    uint64_t reserved[4];
} ferry_reduce_desc;

/* A count of 0 gives the identity of dst_type. A float sum is the same from run to run on one
 * device, and within 256 epsilons of dst_type, times the sum of the magnitudes, of the exact one.
 */
FERRY_API ferry_status ferry_reduce(ferry_queue *queue, const ferry_reduce_desc *desc);

typedef struct ferry_scan_desc {
    void *dst; /* count elements of dst_type */
    const void *src;
    size_t count;
    ferry_type type;
    ferry_op op;
    ferry_type dst_type; /* as for ferry_reduce */
    bool exclusive;      /* leave src[i] out of dst[i], so that dst[0] is dst_type's identity */
    uint64_t reserved[4];
} ferry_scan_desc;

/* dst[i] is the reduction of src[0] to src[i], with ferry_reduce's rules and bound. */
FERRY_API ferry_status ferry_scan(ferry_queue *queue, const ferry_scan_desc *desc);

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
