/* Halves, conversions, dot products and fast math. */
#include "shared.h"

/* Each 16 bits as both halves: alone, then as the low and the high one of a pair. */
FERRY_KERNEL void widen(FERRY_GLOBAL float *out, FERRY_GLOBAL const uint16_t *in)
{
    uint32_t bits = in[ferry_global_id(0)], other = bits ^ 0x5a5a;
    ferry_f16 f16 = {(uint16_t)bits};
    out += 6 * ferry_global_id(0);
    out[0] = ferry_from_f16(f16);
    out[1] = ferry_unpack_f16(other << 16 | bits).x;
    out[2] = ferry_unpack_f16(bits << 16 | other).y;
    out[3] = ferry_from_bf16(((FERRY_GLOBAL const ferry_bf16 *)in)[ferry_global_id(0)]);
    out[4] = ferry_unpack_bf16(other << 16 | bits).x;
    out[5] = ferry_unpack_bf16(bits << 16 | other).y;
}

/* A pair's second value is the neighbour's. */
FERRY_KERNEL void narrow(FERRY_GLOBAL halves *out, FERRY_GLOBAL const float *in)
{
    uint64_t id = ferry_global_id(0);
    out[id].f16 = ferry_to_f16(in[id]);
    out[id].bf16 = ferry_to_bf16(in[id]);
    out[id].f16_pair = ferry_pack_f16(ferry_make_f32x2(in[id], in[id ^ 1]));
    out[id].bf16_pair = ferry_pack_bf16(ferry_make_f32x2(in[id], in[id ^ 1]));
}

FERRY_KERNEL void dot4(FERRY_GLOBAL uint32_t *out, FERRY_GLOBAL const uint32_t *in)
{
    in += 3 * ferry_global_id(0);
    out[2 * ferry_global_id(0)] = (uint32_t)ferry_dot4_i8(in[0], in[1], (int32_t)in[2]);
    out[2 * ferry_global_id(0) + 1] = ferry_dot4_u8(in[0], in[1], in[2]);
}

#define CONVERT(T) *out++ = (uint64_t)ferry_convert_##T(x);
#define CONVERSIONS(T, type)                                                               \
    FERRY_KERNEL void convert_##T(FERRY_GLOBAL uint64_t *out, FERRY_GLOBAL const type *in) \
    {                                                                                      \
        type x = in[ferry_global_id(0)];                                                   \
        out += 8 * ferry_global_id(0);                                                     \
        EACH_INTEGER(CONVERT)                                                              \
    }

CONVERSIONS(i16, int16_t)
CONVERSIONS(f32, float)
#ifdef FERRY_HAS_F64
CONVERSIONS(f64, double)
#endif

/* After each call's argument comes the divisor. */
FERRY_KERNEL void fast_math(FERRY_GLOBAL float *out, FERRY_GLOBAL const float *in)
{
    out += FAST_CALLS * ferry_global_id(0);
    in += (FAST_CALLS + 1) * ferry_global_id(0);
    out[FAST_EXP2] = ferry_fast_exp2(in[FAST_EXP2]);
    out[FAST_EXP] = ferry_fast_exp(in[FAST_EXP]);
    out[FAST_LOG2] = ferry_fast_log2(in[FAST_LOG2]);
    out[FAST_LOG] = ferry_fast_log(in[FAST_LOG]);
    out[FAST_SIN] = ferry_fast_sin(in[FAST_SIN]);
    out[FAST_COS] = ferry_fast_cos(in[FAST_COS]);
    out[FAST_RSQRT] = ferry_fast_rsqrt(in[FAST_RSQRT]);
    out[FAST_DIVIDE] = ferry_fast_divide(in[FAST_DIVIDE], in[FAST_CALLS]);
}
