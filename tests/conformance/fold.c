#include "fold.h"

#include <float.h>
#include <math.h>

static bool widens_to(ferry_type type, ferry_type dst_type)
{
    return is_float(type) == is_float(dst_type) && is_signed(type) == is_signed(dst_type) &&
           (type == dst_type || ferry_type_bytes(type) < ferry_type_bytes(dst_type));
}

void for_each_fold(void (*check)(fold how))
{
    const fold usual[] = {
        FOLD(U32, U32, SUM), FOLD(U8, U64, SUM),   FOLD(F32, F32, MIN), FOLD(I64, I64, MAX),
        FOLD(F16, F16, SUM), FOLD(BF16, F32, MAX), FOLD(I8, I32, SUM),  FOLD(I16, I16, MIN),
        FOLD(U8, U8, SUM),   FOLD(U16, U16, MAX),  FOLD(I32, I64, MIN), FOLD(U64, U64, MIN),
        FOLD(F32, F32, SUM), FOLD(F64, F64, MAX),
    };
    if (level != LEVEL_LARGE) {
        for (size_t i = 0; i < by_level(5, COUNT_OF(usual), 0); i++)
            if (has_type(usual[i].dst_type))
                check(usual[i]);
        return;
    }
    for (ferry_type type = 1; ferry_type_bytes(type); type++)
        for (ferry_type dst_type = 1; ferry_type_bytes(dst_type); dst_type++)
            for (ferry_op op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
                if (widens_to(type, dst_type) && has_type(dst_type))
                    check((fold){type, dst_type, .op = op});
}

const char *fold_name(fold how)
{
    static const char *const ops[] = {"sum", "min", "max", "argmin", "argmax"};
    static char name[64];
    if (how.custom)
        snprintf(name, sizeof name, "an operator on %zu bytes", src_bytes(how));
    else
        snprintf(name, sizeof name, "%s %s as %s%s", ferry_type_name(how.type), ops[how.op],
                 ferry_type_name(how.dst_type), how.by_formula ? ", by a formula" : "");
    return name;
}

/* `rank` orders the values from 0 to UINT64_MAX, whatever their type. */
static void store_ranked(ferry_type type, void *array, size_t index, uint64_t rank)
{
    uint64_t centred = rank ^ (uint64_t)1 << 63;
    if (is_float(type))
        store_number(type, array, index, (number)(int64_t)centred * 0x1p-48L);
    else
        store_integer(type, array, index,
                      (is_signed(type) ? centred : rank) >> (64 - 8 * ferry_type_bytes(type)));
}

static bool seeks_least(fold how)
{
    return how.op == FERRY_OP_MIN || how.op == FERRY_OP_ARGMIN;
}

/* Noise with about 16 new records in it: random data would set its last one almost at once. Now
 * and then an end holds the extreme, and floats have some NaNs. */
static void fill_with_records(fold how, void *src, size_t count)
{
    uint64_t record = 100, flip = seeks_least(how) ? UINT64_MAX : 0;
    size_t gap = count / 8 + 4, next = random_below(gap);
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = random_bits(), top = bits >> 58;
        if (i == next) {
            top = record = smaller_of(record + 4, 200);
            next += 1 + random_below(gap);
        }
        store_ranked(how.type, src, i, (top << 56 | (bits << 8 >> 8)) ^ flip);
        if (is_float(how.type) && bits % 16 == 0)
            store_number(how.type, src, i, (number)NAN);
    }
    if (count && random_below(3) == 0)
        store_ranked(how.type, src, random_below(3) ? count - 1 : 0, (uint64_t)210 << 56 ^ flip);
}

void fill_for_fold(fold how, void *src, size_t count)
{
    static const float steps[] = {-2, -1, 1, 2};
    if (how.op != FERRY_OP_SUM)
        fill_with_records(how, src, count);
    else if (how.custom || !is_float(how.type))
        random_fill(src, count * src_bytes(how));
    else
        for (size_t i = 0; i < count; i++)
            store_number(how.type, src, i, (number)steps[random_bits() % 4]);
}

/* Writes dst[i * step], so that a step of 0 leaves the last result. */
static void sum_integers(fold how, bool exclusive, void *dst, size_t step, const void *src,
                         size_t count)
{
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t before = total;
        total += load_integer(how.type, src, i);
        store_integer(how.dst_type, dst, i * step, exclusive ? before : total);
    }
}

static number identity_of(fold how)
{
    if (how.op == FERRY_OP_SUM)
        return 0;
    return how.op == FERRY_OP_MIN ? highest_of(how.dst_type) : lowest_of(how.dst_type);
}

static void fold_custom(fold how, bool exclusive, uint8_t *dst, size_t step, const uint8_t *src,
                        size_t count)
{
    size_t bytes = src_bytes(how);
    uint8_t total[FERRY_MAX_OPERATOR_BYTES] = {0}, before[sizeof total];
    for (size_t i = 0; i < count; i++) {
        memcpy(before, total, bytes);
        combine_on_host(how, total, src + i * bytes);
        memcpy(dst + i * step * bytes, exclusive ? before : total, bytes);
    }
}

static uint64_t index_of_extreme(fold how, const void *src, size_t count)
{
    uint64_t index = UINT64_MAX;
    number record = 0;
    for (size_t i = 0; i < count; i++) {
        number value = load_number(how.type, src, i) * (seeks_least(how) ? -1 : 1);
        if (index == UINT64_MAX ? !isnan(value) : value > record) {
            index = i;
            record = value;
        }
    }
    return index;
}

static void fold_on_host(fold how, bool exclusive, void *dst, size_t step, const void *src,
                         size_t count)
{
    if (how.custom) {
        fold_custom(how, exclusive, dst, step, src, count);
        return;
    }
    if (how.op == FERRY_OP_SUM && !is_float(how.type)) {
        sum_integers(how, exclusive, dst, step, src, count);
        return;
    }
    number total = identity_of(how);
    for (size_t i = 0; i < count; i++) {
        number before = total, value = load_number(how.type, src, i);
        if (how.op == FERRY_OP_SUM)
            total += value;
        else if (how.op == FERRY_OP_MIN ? value < total : value > total)
            total = value;
        if (step || i == count - 1)
            store_number(how.dst_type, dst, i * step, exclusive ? before : total);
    }
}

void reduce_on_host(fold how, void *dst, const void *src, size_t count)
{
    if (how.op >= FERRY_OP_ARGMIN) {
        store_integer(how.dst_type, dst, 0, index_of_extreme(how, src, count));
        return;
    }
    if (how.custom)
        memset(dst, 0, dst_bytes(how));
    else
        store_number(how.dst_type, dst, 0, identity_of(how));
    fold_on_host(how, false, dst, 0, src, count);
}

void scan_on_host(fold how, bool exclusive, void *dst, const void *src, size_t count)
{
    fold_on_host(how, exclusive, dst, 1, src, count);
}

void assert_sum_is_close(ferry_type dst_type, number sum, number exact, number magnitudes)
{
    number epsilon = dst_type == FERRY_F32 ? (number)FLT_EPSILON : (number)DBL_EPSILON;
    if (!(fabsl(sum - exact) <= 256 * epsilon * magnitudes))
        fail_with("the sum is %.17Lg, not %.17Lg: off by %.1Lf epsilons of the magnitudes", sum,
                  exact, fabsl(sum - exact) / epsilon / magnitudes);
}

region inexact_input(ferry_type type, size_t count)
{
    /* A running total that starts this large drops every later element whole. */
    region src = region_input(count * ferry_type_bytes(type), 0);
    for (size_t i = 0; i < count; i++)
        store_number(type, src.host, i, i ? (number)random_real(0.1, 0.9) : 0x1p25L);
    region_upload(src);
    return src;
}
