/* What one item can do alone: bits, vectors and math. */
#include "shared.h"

FERRY_CONSTANT uint32_t primes[] = {2, 3, 5, 7};

FERRY_KERNEL FERRY_GROUP_LIMIT(64) void words(FERRY_GLOBAL uint32_t *FERRY_RESTRICT out,
                                              FERRY_GLOBAL const uint32_t *FERRY_RESTRICT in)
{
    uint32_t a = in[3 * ferry_global_id(0)], b = in[3 * ferry_global_id(0) + 1];
    uint32_t c = in[3 * ferry_global_id(0) + 2], divisor = ferry_max(c >> c % 32, 1U);
    out += WORD_RESULTS * ferry_global_id(0);
    out[0] = ferry_popcount(a);
    out[1] = ferry_clz(a);
    out[2] = ferry_mul_hi(a, b);
    out[3] = ferry_funnel_shift(a, b, c % 32);
    out[4] = ferry_min(a, b);
    out[5] = (uint32_t)ferry_max((int32_t)a, (int32_t)b);
    out[6] = ferry_clamp(a, b / 4, b / 2);
    out[7] = ferry_divide(b, ferry_make_divisor(divisor));
    out[8] = ferry_divide(UINT32_MAX / divisor * divisor - b % 2, ferry_make_divisor(divisor));
    out[9] = ferry_f32_bits(-ferry_bits_f32(b >> 3 | 1U << 29));
    out[10] = primes[a % 4];
    for (uint32_t border = FERRY_BORDER_ZERO; border <= FERRY_BORDER_WRAP; border++)
        out[11 + border] = (uint32_t)ferry_border_index((int64_t)(b % 99) - 44, c % 11 + 1, border);
}

FERRY_KERNEL void limits(FERRY_GLOBAL int64_t *out, FERRY_GLOBAL float *reals)
{
    const int64_t integers[] = {
        INT8_MIN,          INT8_MAX,    UINT8_MAX,         INT16_MIN,
        INT16_MAX,         UINT16_MAX,  INT32_MIN,         INT32_MAX,
        UINT32_MAX,        INT64_MIN,   INT64_MAX,         UINT64_MAX / 3,
        UINT64_C(1) << 40, (int8_t)200, sizeof(uintptr_t), sizeof(mixed_fields),
        sizeof(list_node)};
    for (uint32_t i = 0; i < sizeof integers / sizeof integers[0]; i++)
        out[i] = integers[i];
    reals[0] = FLT_MAX;
    reals[1] = FLT_MIN;
    reals[2] = FLT_EPSILON;
    reals[3] = INFINITY;
    reals[4] = isnan(NAN) && !isnan(reals[3]) && isinf(reals[3]) && !isinf(reals[0]) ? 1.0F : 0.0F;
}

/* Each item turns five vectors of 16 bytes round, a type at a time, and adds 1 to the bits of
 * the doubles. */
FERRY_KERNEL void vectors(FERRY_GLOBAL uint8_t *data)
{
    data += 80 * ferry_global_id(0);
    ferry_u32x4 u4 = ferry_load(ferry_u32x4, data);
    ferry_store(ferry_u32x4, data, ferry_make_u32x4(u4.w, u4.z, u4.y, u4.x));
    ferry_f32x4 f4 = ferry_load(ferry_f32x4, data + 16);
    ferry_store(ferry_f32x4, data + 16, ferry_make_f32x4(f4.w, f4.z, f4.y, f4.x));

    ferry_u32x2 u2 = ferry_load(ferry_u32x2, data + 32);
    ferry_f32x2 f2 = ferry_load(ferry_f32x2, data + 40);
    ferry_store(ferry_f32x2, data + 32, ferry_make_f32x2(f2.y, f2.x));
    ferry_store(ferry_u32x2, data + 40, ferry_make_u32x2(u2.y, u2.x));

    uint32_t split[4], turned[4];
    ferry_split_u32x4(split, ferry_load(ferry_u32x4, data + 48));
    FERRY_UNROLL
    for (uint32_t i = 0; i < 4; i++)
        turned[i] = split[3 - i];
    ferry_store(ferry_u32x4, data + 48, ferry_join_u32x4(turned));
#ifdef FERRY_HAS_F64
    ferry_f64x2 d2 = ferry_load(ferry_f64x2, data + 64);
    uint64_t x = ferry_f64_bits(d2.x), y = ferry_f64_bits(d2.y);
    ferry_store(ferry_f64x2, data + 64,
                ferry_make_f64x2(ferry_bits_f64(y + 1), ferry_bits_f64(x + 1)));
#endif
}

/* Item 17 * first + end loads from `first` bytes into `in`, and from `end` bytes into a local copy
 * of it. It stores both, then bytes [first, end) of the former. */
FERRY_KERNEL void unaligned(FERRY_GLOBAL uint8_t *out, FERRY_GLOBAL const uint8_t *in)
{
    FERRY_LOCAL_ARRAY(uint8_t, nearby, 48);
    uint32_t first = (uint32_t)ferry_group_id(0), end = ferry_item_rank();
    ferry_prefetch(in + first);
    ferry_prefetch(out + 64 * ferry_global_id(0) + 32);
    if (end == 0 && first % 2)
        ferry_fetch16(nearby, in);
    else if (end == 0)
        ferry_fetch16_wide(nearby, in);
    else if (end <= 4)
        ferry_fetch4(nearby + 12 + 4 * end, in + 12 + 4 * end);
    else if (end == 5)
        ferry_store_local(ferry_u32x4, nearby + 32, ferry_load(ferry_u32x4, in + 32));
    ferry_fetch_wait();
    ferry_barrier();
    out += 64 * ferry_global_id(0);
    ferry_u32x4 loaded = ferry_load16_unaligned(in + first);
    ferry_store(ferry_u32x4, out, loaded);
    ferry_store(ferry_u32x4, out + 16, ferry_load16_unaligned_local(nearby + end));
    ferry_store16_part(out + 32, loaded, first, end);
    out[48] = (uint8_t)ferry_skew(in + first, 8);
    out[49] = (uint8_t)ferry_skew_local(nearby + end, 16);
    out[50] = ferry_load_local(uint8_t, nearby + 47);
}

/* Group n deals out n columns, and each cell adds its item's rank plus 1 to its own word. */
FERRY_KERNEL void cells(FERRY_GLOBAL uint32_t *out, uint32_t rows)
{
    uint32_t cols = (uint32_t)ferry_group_id(0);
    out += cols * rows * CELL_LIMIT;
    FERRY_EACH_CELL (cell, rows, cols)
        out[cell.row * CELL_LIMIT + cell.col] += ferry_item_rank() + 1;
}

#define MATH(name, type, call)                                                  \
    FERRY_KERNEL void name(FERRY_GLOBAL type *out, FERRY_GLOBAL const type *in) \
    {                                                                           \
        uint64_t id = ferry_global_id(0), at = 0;                               \
        type x = in[3 * id], y = in[3 * id + 1], w = in[3 * id + 2];            \
        EACH_MATH_CALL(call)                                                    \
    }
#define WITH_SUFFIX(name, arguments) out[at++ * ferry_global_size(0) + id] = name##f arguments;
#define WITHOUT_SUFFIX(name, arguments) out[at++ * ferry_global_size(0) + id] = name arguments;

MATH(math_with_suffix, float, WITH_SUFFIX)
MATH(math_f32, float, WITHOUT_SUFFIX)
#ifdef FERRY_HAS_F64
MATH(math_f64, double, WITHOUT_SUFFIX)
#endif
