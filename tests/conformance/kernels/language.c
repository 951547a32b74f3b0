/* C that some compiler reads otherwise, or not at all. Each EXPECT writes a value beside C's. */
#include "stdint.h"
#include <assert.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define EXPECT(value, wanted) \
    (out[0] = __LINE__, out[1] = (int64_t)(value), out[2] = (wanted), out += 3)
/* `minus_3` is not known until the kernel runs. */
#define CASES(name) FERRY_KERNEL void name(FERRY_GLOBAL int64_t *out, int minus_3)

#define CAT(a, b) a##b
#define WIDE long
#define QUOTED(text) #text

CASES(integers)
{
    int bandLL = 6;
    EXPECT((abs(minus_3) - 5) / 2, -1);
    EXPECT((abs((int8_t)minus_3) - 5) / 2, -1);
    EXPECT(abs((unsigned)minus_3), 3);
    EXPECT((labs(minus_3 * 0x100000000) - 0x500000000) / 2, -0x100000000);
    EXPECT(llabs(minus_3) - imaxabs(minus_3 * 2) < 0, 1);
    EXPECT(min(minus_3, 1U), 1);
    EXPECT(max((uint8_t)200, (int8_t)minus_3) - 300, -100);
    EXPECT(sizeof(CAT(5, ULL)) + sizeof(WIDE WIDE) + sizeof(WIDE unsigned CAT(lo, ng)), 24);
    EXPECT(CAT(band, LL) + sizeof QUOTED(long long), 16);
    EXPECT(sizeof 'a' + sizeof(true) + sizeof(minus_3 < 1) + sizeof !minus_3, 16);
    EXPECT(sizeof((minus_3 ? (char)1 : (char)2)) + sizeof ferry_min((char)1, (char)2), 8);
    EXPECT('\xff' + sizeof "?\?/\xc3\xa9", 5);
    EXPECT(sizeof(int_fast16_t) + sizeof(uint_least16_t) + sizeof(size_t) + alignof(max_align_t),
           34);
    EXPECT(sizeof(float3) + alignof(float3) + sizeof(long4) + alignof(long4), 64);
}

FERRY_FUNC int dot(int local, int global)
{
    return local * global;
}

typedef struct {
    int class, read_only;
} float2;
struct shadowed {
    char a[3];
};

CASES(names)
{
    float sin = sinf((float)(minus_3 + 3));
    int barrier = 1, half = 2, blockIdx = 3, kernel = 4, new = 5, private = 6, MAXFLOAT = 7;
    register int uint = 8, __syncthreads = 9;
    auto int shadowed[10] = {0};
    float2 own = {minus_3, 2};
    ferry_barrier();
    EXPECT(sin + barrier + half + blockIdx + kernel + new + private + MAXFLOAT + uint, 36);
    EXPECT(dot(own.class, own.read_only) + __syncthreads, 3);
    EXPECT(sizeof(shadowed) + sizeof(struct shadowed), 43);
}

CASES(struct_copies)
{
    float2 each, all[3];
    for (int i = 0; i < 3; i++) {
        each.class = minus_3 + i;
        each.read_only = i;
        all[i] = each;
    }
    EXPECT(all[0].class, -3);
    EXPECT(all[1].class + all[1].read_only + all[2].read_only, 1);
}

FERRY_FUNC int next(int *counter)
{
    return ++*counter;
}

enum { LEAST = ferry_min(3, ferry_max(4, 5)) };

CASES(single_evaluation)
{
    FERRY_LOCAL_ARRAY(int, counter, ferry_min(2, 1));
    int sized[ferry_clamp(LEAST, 1, 9)], count = 0;
    int again[ferry_max(sizeof sized / sizeof sized[0], 2 * 1)];
    counter[0] = sized[0] = 0;
    EXPECT(ferry_min(ferry_atomic_add(counter, 1), 5), 0);
    EXPECT(counter[0], 1);
    EXPECT(ferry_max(minus_3, count++), 0);
    EXPECT(ferry_clamp(next(&count), ferry_min(next(sized), 0), 9), 2);
    EXPECT(ferry_global_id(count++ % 3), 0);
    EXPECT(ferry_local_id(count++ % 3), 0);
    EXPECT(fmax(count++, 1.0F), 4);
    EXPECT(min(count++, 9), 5);
    EXPECT(count + sizeof again, 18);
}

FERRY_CONSTANT float specials[] = {-INFINITY, NAN, HUGE_VALF, FLT_TRUE_MIN};

CASES(floats)
{
    float x = (float)minus_3, whole;
    int exponent, quotient;
    uint32_t bits;
    EXPECT(ferry_f32_bits(specials[minus_3 + 3]), 0xff800000);
    EXPECT(isnan(specials[minus_3 + 4]) + signbit(specials[minus_3 + 4]), 1);
    EXPECT(fpclassify(specials[minus_3 + 5]) * 10 + fpclassify(specials[minus_3 + 6]), 13);
    EXPECT(isnormal(x) + isfinite(x) + isless(x, 0) + isunordered(x, nanf("")), 4);
    EXPECT(islessgreater(x, NAN) + isgreaterequal(x, NAN), 0);
    EXPECT(lroundf(x + 0.5F) * 10 + llrintf(x + 0.5F), -32);
    EXPECT(modff(x - 0.25F, &whole) * 4, -1);
    EXPECT(frexpf(whole, &exponent) * 4, -3);
    EXPECT(remquof(x * -69, 2, &quotient), -1);
    EXPECT(exponent * 10 + quotient, 20);
    EXPECT(ilogbf(x) + logbf(x) + scalblnf(x, 2) + fdimf(1, x), -6);
    EXPECT(ilogbf(x + 3) == FP_ILOGB0 && ilogbf(specials[minus_3 + 4]) == FP_ILOGBNAN, 1);
    EXPECT(ferry_f32_bits(nextafterf(x, 0)), 0xc03fffff);
    EXPECT(ferry_f32_bits(nexttowardf(x, -9)), 0xc0400001);
    EXPECT(max(x, specials[minus_3 + 4]), -3);
    EXPECT(sizeof(sqrt(x)) + sizeof(fmin(x, x)), 8);
#ifdef FERRY_HAS_F64
    EXPECT(sizeof(sqrt(minus_3)) + sizeof(fmin(x, 1.0)) + sizeof(pow(x, 2)), 24);
    EXPECT(fmax(x, 16777217), 16777217);
#endif
    memcpy(&bits, &x, sizeof bits);
    EXPECT(bits, 0xc0400000);
    memcpy(&bits, out - 3, sizeof bits);
    EXPECT(bits, __LINE__ - 2);
    memset(&bits, 1, 3);
    EXPECT(bits, 0x010101);
}

CASES(shuffles)
{
    EXPECT(ferry_lane_shuffle(1.5F * (float)minus_3, 0) * 2, -9);
    EXPECT(ferry_lane_shuffle_up(0x123456789 * minus_3, 1), -3 * 0x123456789);
    EXPECT(ferry_lane_shuffle((int16_t)minus_3, 0), 0xfffffffd);
}

enum { LIMIT = 6 * sizeof(int32_t) };

FERRY_KERNEL FERRY_GROUP_LIMIT(LIMIT) void norm(FERRY_GLOBAL uint32_t *sizes)
{
    ferry_atomic_max(sizes, ferry_group_items());
}

typedef struct {
    int a, b;
} pair;
typedef struct {
    alignas(16) uint32_t w[3];
} aligned_words;
typedef struct {
    alignas(32) uint8_t first;
    float rest[9];
} over_aligned;

FERRY_KERNEL void by_value(FERRY_GLOBAL uint32_t *out, pair p, aligned_words q, uint8_t byte,
                           over_aligned r, size_t size)
{
    const uint32_t all[] = {p.a, p.b, q.w[0], q.w[1], q.w[2], byte, r.first, r.rest[8], size};
    for (uint32_t i = 0; i < 9; i++)
        out[i] = all[i];
}
