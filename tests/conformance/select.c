/* ferry_select. */
#include "suite.h"

typedef enum chooser { BY_FLAGS, BY_OTHER_ARRAY, BY_ELEMENTS } chooser;

typedef struct selection {
    size_t elem_bytes;
    chooser by; /* the last needs an integer's size */
    bool of_indices;
} selection;

static ferry_type judged_type(selection how)
{
    static const ferry_type of_size[] = {
        [1] = FERRY_U8, [2] = FERRY_U16, [4] = FERRY_U32, [8] = FERRY_U64};
    return how.by == BY_FLAGS      ? FERRY_U8
           : how.by == BY_ELEMENTS ? of_size[how.elem_bytes]
                                   : FERRY_I16;
}

/* A formula keeps what is odd. The share that is kept changes now and then. */
static void fill_choices(selection how, region judged, size_t count)
{
    static const size_t percents[] = {0, 1, 50, 99, 100};
    ferry_type type = judged_type(how);
    size_t percent = 0;
    for (size_t i = 0; i < count; i++) {
        if (i == 0 || random_below(count) < 2)
            percent = percents[random_below(COUNT_OF(percents))];
        bool keeps = random_below(100) < percent;
        store_integer(type, judged.host, i,
                      how.by == BY_FLAGS ? keeps * random_between(1, 255)
                                         : random_bits() << 1 | keeps);
    }
    region_upload(judged);
}

static void check_select(selection how, size_t count)
{
    bool in_place = !how.of_indices && random_below(3) == 0;
    begin_case("%zu elements of %zu bytes, chooser %d, indices %d, in place %d", count,
               how.elem_bytes, how.by, how.of_indices, in_place);
    ferry_type type = judged_type(how);
    size_t elem = how.elem_bytes, judged_bytes = ferry_type_bytes(type);
    size_t unit = how.by == BY_ELEMENTS || random_below(2) ? elem : 1;
    region dst = region_create(count * elem, random_skew(unit)), kept = region_create(8, 0);
    region src = in_place ? dst : region_input(count * elem, random_skew(unit));
    region judged =
        how.by == BY_ELEMENTS ? src : region_input(count * judged_bytes, random_skew(judged_bytes));
    region_upload(src);
    fill_choices(how, judged, count);
    ferry_operand x = ferry_each("x", type, judged.device);
    ferry_formula odd = {"(x & 1) * 0.25F", .operands = &x, .operand_count = 1};
    assert_ok(ferry_select(
        queue, &(ferry_select_desc){dst.device, how.of_indices ? NULL : src.device, count, elem,
                                    .flags = how.by == BY_FLAGS ? judged.device : NULL,
                                    .formula = how.by == BY_FLAGS ? NULL : &odd,
                                    .kept = (uint64_t *)kept.device}));
    uint64_t found = 0;
    for (uint64_t i = 0; i < count; i++)
        if (load_integer(type, judged.host, i) & (how.by == BY_FLAGS ? 255 : 1))
            memmove(dst.host + found++ * elem, how.of_indices ? (uint8_t *)&i : src.host + i * elem,
                    elem);
    memcpy(kept.host, &found, sizeof found);
    region_verify(kept);
    region_verify(dst);
}

static void check_sizes(selection how)
{
    size_list sizes = sizes_up_to(by_level(1 << 16, 1 << 21, 1 << 22) / how.elem_bytes);
    for (size_t i = 0; i < sizes.count; i++)
        check_select(how, sizes.at[i]);
}

TEST(by_flags)
{
    static const size_t sizes[] = {4, 3, 1, 16, 6, 2, 5, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    for (size_t i = 0; i < by_level(2, 5, COUNT_OF(sizes)); i++)
        check_sizes((selection){sizes[i], .by = BY_FLAGS});
}

TEST(by_a_formula_of_the_elements)
{
    static const size_t sizes[] = {4, 1, 8, 2};
    for (size_t i = 0; i < by_level(1, 2, COUNT_OF(sizes)); i++)
        check_sizes((selection){sizes[i], .by = BY_ELEMENTS});
}

TEST(by_a_formula_of_another_array)
{
    check_sizes((selection){8, .by = BY_OTHER_ARRAY});
}

TEST(of_indices)
{
    check_sizes((selection){4, BY_FLAGS, true});
    check_sizes((selection){8, BY_OTHER_ARRAY, true});
}

TEST(of_more_than_1024_tiles)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    for (size_t i = 0; i < by_level(0, 2, 6); i++)
        check_select((selection){4, .by = BY_ELEMENTS}, 9000000 + i);
}
