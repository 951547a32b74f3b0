/* ferry_map. */
#include "suite.h"

#include <math.h>

static void map(region dst, ferry_type type, const char *text, const ferry_operand *operands,
                size_t operand_count)
{
    ferry_formula formula = {text, .operands = operands, .operand_count = operand_count};
    assert_ok(ferry_map(queue, &(ferry_map_desc){dst.device, dst.bytes / ferry_type_bytes(type),
                                                 type, .formula = &formula}));
}

/* Whole numbers that every type holds, and whose results below every type holds too. */
static region small_numbers(ferry_type type, size_t count, bool is_output)
{
    size_t bytes = ferry_type_bytes(type);
    region made = (is_output ? region_create : region_input)(count * bytes, random_skew(bytes));
    for (size_t i = 0; i < count; i++)
        store_number(type, made.host, i, (number)random_below(25));
    region_upload(made);
    return made;
}

static void check_map(const ferry_type types[3], size_t count)
{
    bool in_place =
        ferry_type_bytes(types[0]) == ferry_type_bytes(types[1]) && random_below(3) == 0;
    begin_case("%s from %s and %s, %zu elements, in place %d", ferry_type_name(types[0]),
               ferry_type_name(types[1]), ferry_type_name(types[2]), count, in_place);
    region a = small_numbers(types[1], count, in_place), b = small_numbers(types[2], count, false);
    region dst = in_place ? a : small_numbers(types[0], count, true);
    int64_t factor = (int64_t)random_below(4);
    ferry_operand operands[] = {ferry_each("a", types[1], a.device),
                                ferry_scalar("k", types[1], ferry_arg_int(factor)),
                                ferry_each("b", types[2], b.device)};
    map(dst, types[0], "k * a + b + (int)(i % 23)", operands, COUNT_OF(operands));
    for (size_t i = 0; i < count; i++)
        store_number(types[0], dst.host, i,
                     factor * load_number(types[1], a.host, i) + load_number(types[2], b.host, i) +
                         (number)(i % 23));
    region_verify(dst);
}

TEST(of_mixed_types_at_any_alignment)
{
    static const ferry_type mixes[][3] = {
        {FERRY_U8, FERRY_I8, FERRY_U8},    {FERRY_F32, FERRY_I32, FERRY_F16},
        {FERRY_BF16, FERRY_F16, FERRY_U8}, {FERRY_I16, FERRY_U64, FERRY_BF16},
        {FERRY_I64, FERRY_U8, FERRY_F32},  {FERRY_F64, FERRY_F64, FERRY_U16}};
    for (size_t m = 0; m < by_level(2, COUNT_OF(mixes), COUNT_OF(mixes)); m++) {
        size_list sizes = sizes_up_to(by_level(1 << 14, 1 << 18, 1 << 20));
        for (size_t i = 0; i < sizes.count && has_type(mixes[m][0]); i++)
            check_map(mixes[m], sizes.at[i]);
    }
}

TEST(with_sixteen_operands)
{
    enum { ENTRIES = 37 };
    size_t count = by_level(999, 70001, 70001);
    region dst = region_create(count * sizeof(uint64_t), 8);
    memset(dst.host, 0, dst.bytes);
    ferry_operand operands[FERRY_MAX_OPERANDS];
    const char *text = "0";
    for (size_t k = 0; k < COUNT_OF(operands); k++) {
        static const ferry_type types[] = {FERRY_U8, FERRY_I16, FERRY_U32, FERRY_I64, FERRY_I8};
        ferry_type type = types[k % COUNT_OF(types)];
        size_t bytes = ferry_type_bytes(type), kind = k % 4;
        region data = region_create((kind == 0 ? ENTRIES : count) * bytes, random_skew(bytes));
        const char *name = text_of("x%zu", k);
        operands[k] = kind == 0 ? ferry_table(name, type, data.device, ENTRIES)
                      : kind == 1
                          ? ferry_scalar(name, type, ferry_arg_value((void *)data.host, bytes))
                          : ferry_each(name, type, data.device);
        text = text_of("(%s) * 3 + (uint64_t)%s%s", text, name, kind == 0 ? "[i % 37]" : "");
        for (size_t i = 0; i < count; i++) {
            size_t at = kind == 0 ? i % ENTRIES : kind == 1 ? 0 : i;
            store_integer(FERRY_U64, dst.host, i,
                          load_integer(FERRY_U64, dst.host, i) * 3 +
                              load_integer(type, data.host, at));
        }
    }
    map(dst, FERRY_U64, text, operands, COUNT_OF(operands));
    region_verify(dst);
}

TEST(floats_become_integers_by_truncating_and_saturating)
{
    const float values[] = {0.9F,   -0.9F,   1.5F,     -1.5F,    127.9F,    -128.9F,  255.5F,
                            256,    0x1p31F, -0x1p31F, 0x1p32F,  0x1p63F,   -0x1p63F, 0x1p64F,
                            -1e30F, NAN,     -NAN,     INFINITY, -INFINITY, 65535.5F, -32769};
    static const ferry_type types[] = {FERRY_U8,  FERRY_I64, FERRY_I8,  FERRY_U32,
                                       FERRY_I32, FERRY_U64, FERRY_I16, FERRY_U16};
    region src = region_holding(values, sizeof values);
    ferry_operand x = ferry_each("x", FERRY_F32, src.device);
    for (size_t t = 0; t < by_level(2, COUNT_OF(types), COUNT_OF(types)); t++) {
        ferry_type type = types[t];
        describe_case("%s", ferry_type_name(type));
        region dst = region_create(COUNT_OF(values) * ferry_type_bytes(type), 0);
        map(dst, type, "x", &x, 1);
        for (size_t i = 0; i < COUNT_OF(values); i++) {
            number whole = isnan(values[i]) ? 0 : truncl((number)values[i]);
            store_number(type, dst.host, i, fminl(fmaxl(whole, lowest_of(type)), highest_of(type)));
        }
        region_verify(dst);
    }
}

TEST(integers_wrap_and_need_no_operands)
{
    region dst = region_create(3000, 1);
    map(dst, FERRY_U8, "i * 7 - 300", NULL, 0);
    for (size_t i = 0; i < dst.bytes; i++)
        dst.host[i] = (uint8_t)(i * 7 - 300);
    region_verify(dst);
}
