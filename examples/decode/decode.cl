/* The kernels of a language model's decode step. A row's length is a multiple of BLOCK. */
#include "decode.h"

#define IN(type) FERRY_GLOBAL const type *FERRY_RESTRICT
#define OUT(type) FERRY_GLOBAL type *FERRY_RESTRICT

/* A group for each row: out = in * gains, over the root of the mean of in's squares. */
FERRY_KERNEL FERRY_GROUP_LIMIT(MOST_ROW_ITEMS) void rms_norm(OUT(ferry_f16) out, IN(float) in,
                                                             IN(ferry_f16) gains, uint32_t cols)
{
    FERRY_LOCAL_ARRAY(float, scratch, MOST_ROW_ITEMS);
    uint32_t first = 4 * (uint32_t)ferry_local_id(0), step = 4 * (uint32_t)ferry_group_size(0);
    in += ferry_group_id(0) * cols;
    out += ferry_group_id(0) * cols;
    float squares = 0;
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < cols; at += step) {
        ferry_f32x4 x = ferry_load(ferry_f32x4, in + at);
        squares += x.x * x.x + x.y * x.y + x.z * x.z + x.w * x.w;
    }
    squares = ferry_group_reduce_f32(FERRY_OP_SUM, squares, scratch);
    float scale = ferry_fast_rsqrt(ferry_fast_divide(squares, (float)cols) + NORM_EPSILON);
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < cols; at += step) {
        ferry_f32x4 x = ferry_load(ferry_f32x4, in + at);
        ferry_u32x2 pairs = ferry_load(ferry_u32x2, gains + at);
        ferry_f32x2 low = ferry_unpack_f16(pairs.x), high = ferry_unpack_f16(pairs.y);
        pairs.x = ferry_pack_f16(ferry_make_f32x2(x.x * scale * low.x, x.y * scale * low.y));
        pairs.y = ferry_pack_f16(ferry_make_f32x2(x.z * scale * high.x, x.w * scale * high.y));
        ferry_store(ferry_u32x2, out + at, pairs);
    }
}

FERRY_INLINE float add_pairs(float sum, uint32_t first, uint32_t second)
{
    ferry_f32x2 a = ferry_unpack_f16(first), b = ferry_unpack_f16(second);
    return fmaf(a.y, b.y, fmaf(a.x, b.x, sum));
}

/* A run of lanes for each row, so the launch has rows * lanes items. With fewer groups on a compute
 * unit, the compiler has the registers to begin loads early. */
FERRY_KERNEL FERRY_RESIDENT_GROUPS(256, 4) void product_f16(OUT(float) out, IN(ferry_f16) weights,
                                                            IN(ferry_f16) x, uint32_t rows,
                                                            uint32_t cols)
{
    uint32_t row = (uint32_t)(ferry_global_id(0) / FERRY_LANES);
    if (row >= rows)
        return;
    weights += (uint64_t)row * cols;
    float sum = 0;
    for (uint32_t at = 8 * ferry_lane_id(); at < cols; at += 8 * FERRY_LANES) {
        ferry_u32x4 w = ferry_load(ferry_u32x4, weights + at), v = ferry_load(ferry_u32x4, x + at);
        sum = add_pairs(add_pairs(sum, w.x, v.x), w.y, v.y);
        sum = add_pairs(add_pairs(sum, w.z, v.z), w.w, v.w);
    }
    sum = ferry_lane_reduce_f32(FERRY_OP_SUM, sum);
    if (ferry_lane_id() == 0)
        out[row] = sum;
}

/* An item for each block: x / (1 + e^-x), as bytes times a scale. */
FERRY_KERNEL void activate(OUT(int8_t) out, OUT(float) scales, IN(float) in, uint32_t blocks)
{
    uint64_t block = ferry_global_id(0);
    if (block >= blocks)
        return;
    float values[BLOCK], most = 0x1p-100F;
    FERRY_UNROLL
    for (uint32_t i = 0; i < BLOCK; i++) {
        float x = in[block * BLOCK + i];
        values[i] = ferry_fast_divide(x, 1 + ferry_fast_exp(fminf(-x, 80)));
        most = fmaxf(most, fabsf(values[i]));
    }
    scales[block] = most / INT8_MAX;
    FERRY_UNROLL
    for (uint32_t i = 0; i < BLOCK; i++)
        out[block * BLOCK + i] = ferry_convert_i8(rintf(values[i] * (INT8_MAX / most)));
}

FERRY_INLINE int32_t add_nibbles(int32_t sum, uint32_t nibbles, uint32_t low, uint32_t high)
{
    /* With the top bit flipped, a nibble in a byte's high half is 16 times its value. */
    nibbles ^= 0x11111111U * ZERO_WEIGHT;
    return ferry_dot4_i8(nibbles & 0xf0f0f0f0U, high,
                         ferry_dot4_i8(nibbles << 4 & 0xf0f0f0f0U, low, sum));
}

/* Launched like product_f16. Each lane takes a block at a time. */
FERRY_KERNEL FERRY_RESIDENT_GROUPS(256, 4) void product_i4(OUT(float) out, IN(ferry_u32x4) weights,
                                                           IN(ferry_f16) weight_scales,
                                                           IN(ferry_u32x4) x, IN(float) x_scales,
                                                           uint32_t rows, uint32_t cols)
{
    uint32_t row = (uint32_t)(ferry_global_id(0) / FERRY_LANES), blocks = cols / BLOCK;
    if (row >= rows)
        return;
    weights += (uint64_t)row * blocks;
    weight_scales += (uint64_t)row * blocks;
    float sum = 0;
    FERRY_NO_UNROLL
    for (uint32_t first = ferry_lane_id(); first < blocks; first += IN_FLIGHT * FERRY_LANES) {
        ferry_u32x4 nibbles[IN_FLIGHT];
        ferry_f16 scales[IN_FLIGHT];
        FERRY_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            uint32_t block = ferry_min(first + i * FERRY_LANES, blocks - 1);
            nibbles[i] = weights[block];
            scales[i] = weight_scales[block];
        }
        FERRY_UNROLL
        for (uint32_t i = 0; i < IN_FLIGHT; i++) {
            uint32_t block = ferry_min(first + i * FERRY_LANES, blocks - 1);
            ferry_u32x4 w = nibbles[i], a = x[2 * block], b = x[2 * block + 1];
            int32_t dot = add_nibbles(add_nibbles(0, w.x, a.x, a.y), w.y, a.z, a.w);
            dot = add_nibbles(add_nibbles(dot, w.z, b.x, b.y), w.w, b.z, b.w);
            float term = (float)dot * ferry_from_f16(scales[i]) * x_scales[block];
            sum += block == first + i * FERRY_LANES ? term : 0;
        }
    }
    sum = ferry_lane_reduce_f32(FERRY_OP_SUM, sum);
    if (ferry_lane_id() == 0)
        out[row] = sum / 16;
}

FERRY_INLINE ferry_f32x4 exponentials(IN(float) in, float most)
{
    ferry_f32x4 x = ferry_load(ferry_f32x4, in);
    return ferry_make_f32x4(ferry_fast_exp(x.x - most), ferry_fast_exp(x.y - most),
                            ferry_fast_exp(x.z - most), ferry_fast_exp(x.w - most));
}

/* A group for each row. The second and third readings come from the cache. */
FERRY_KERNEL FERRY_GROUP_LIMIT(MOST_ROW_ITEMS) void softmax(OUT(float) out, IN(float) in,
                                                            uint32_t cols)
{
    FERRY_LOCAL_ARRAY(float, scratch, MOST_ROW_ITEMS);
    uint32_t first = 4 * (uint32_t)ferry_local_id(0), step = 4 * (uint32_t)ferry_group_size(0);
    in += ferry_group_id(0) * cols;
    out += ferry_group_id(0) * cols;
    float most = -INFINITY, sum = 0;
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < cols; at += step) {
        ferry_f32x4 x = ferry_load(ferry_f32x4, in + at);
        most = fmaxf(most, fmaxf(fmaxf(x.x, x.y), fmaxf(x.z, x.w)));
    }
    most = ferry_group_reduce_f32(FERRY_OP_MAX, most, scratch);
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < cols; at += step) {
        ferry_f32x4 e = exponentials(in + at, most);
        sum += e.x + e.y + e.z + e.w;
    }
    float scale = ferry_fast_divide(1, ferry_group_reduce_f32(FERRY_OP_SUM, sum, scratch));
    FERRY_NO_UNROLL
    for (uint32_t at = first; at < cols; at += step) {
        ferry_f32x4 e = exponentials(in + at, most);
        ferry_store(ferry_f32x4, out + at,
                    ferry_make_f32x4(e.x * scale, e.y * scale, e.z * scale, e.w * scale));
    }
}
