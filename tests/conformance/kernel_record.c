/* <ferry/device/record.h>: each item's elements are its own, lie within what the host's argument
 * asks for, and meet no bank conflict by the planner's rules. */
#include "suite.h"

typedef struct array {
    bool is_scratch;
    size_t elem_bytes, align, count;
} array;

static ferry_arg local_arg(array a)
{
    return a.is_scratch ? ferry_arg_scratch(a.count, a.elem_bytes)
                        : ferry_arg_record(a.count * a.elem_bytes, a.align);
}

static ferry_status launch_pass_on(shape group, array a, void *data, void *offsets)
{
    return launch_groups(suite_kernel("record.c", "pass_on"), 1, group,
                         ARGS(ferry_arg_ptr(data), ferry_arg_ptr(offsets),
                              VALUE(uint32_t, a.is_scratch),
                              VALUE(uint32_t, (uint32_t)a.elem_bytes),
                              VALUE(uint32_t, (uint32_t)a.count), local_arg(a)));
}

/* Items take the same element of their records, and any of their scratch arrays. */
static void check_banks(array a, size_t items, const uint32_t *offsets)
{
    if (a.count == 0 || (a.is_scratch && (items % 32 != 0 || a.elem_bytes > 16)))
        return;
    for (size_t m = 0; ferry_model_name(m); m++) {
        ferry_model model;
        assert_ok(ferry_model_find(ferry_model_name(m), &model));
        ferry_access_desc access = {.elem_bytes = a.align};
        size_t shared = random_below(a.count);
        for (size_t lane = 0; lane < model.lanes; lane++) {
            size_t index = a.is_scratch ? random_below(a.count) : shared;
            access.offsets[lane] = lane < items ? offsets[lane * a.count + index] : FERRY_IDLE_LANE;
        }
        ferry_access_plan plan;
        assert_ok(ferry_plan_access(&model, &access, &plan));
        assert_int_equal(plan.degree, 1);
    }
}

static void check_array(shape group, array a)
{
    size_t items = shape_items(group), bytes = a.count * a.elem_bytes;
    begin_case("%zu elements of %zu bytes, %zu items", a.count, a.elem_bytes, items);
    region data = region_create(items * bytes, 0);
    region places = region_create(items * a.count * sizeof(uint32_t), 0);
    const uint8_t *before = region_read(data);
    assert_ok(launch_pass_on(group, a, data.device, places.device));
    for (size_t item = 0; item < items; item++)
        memcpy(data.host + item * bytes, before + (item + 1) % items * bytes, bytes);
    region_verify(data);

    const uint32_t *offsets = region_read(places);
    for (size_t i = 0; i < items * a.count; i++)
        assert_between(offsets[i], 0, items * local_arg(a).bytes - a.elem_bytes);
    check_banks(a, items, offsets);
}

static void check_layout(shape group, bool is_scratch)
{
    static const size_t types[][2] = {{1, 1}, {2, 2}, {3, 1}, {4, 4}, {8, 8}, {16, 16}, {24, 4}};
    static const size_t counts[] = {8, 5, 0, 1, 2, 16, 33};
    for (size_t t = 0; t < COUNT_OF(types); t++) {
        for (size_t c = 0; c < by_level(3, COUNT_OF(counts), COUNT_OF(counts)); c++) {
            array a = {is_scratch, types[t][0], types[t][1], counts[c]};
            if (local_arg(a).bytes * shape_items(group) < info->local_bytes - 1024)
                check_array(group, a);
        }
    }
}

static void check_shapes(bool is_scratch)
{
    shape group = {16, 4, 1};
    check_layout(group, is_scratch);
    for (size_t s = 0; next_shape(suite_kernel("record.c", "pass_on"), s, 1, &group); s++)
        check_layout(group, is_scratch);
}

TEST(records)
{
    check_shapes(false);
}

TEST(scratch_arrays)
{
    check_shapes(true);
}

TEST(sizes_that_overflow_are_refused)
{
    const array huge[] = {
        {true, 8, 8, SIZE_MAX / 4}, {true, 1, 1, SIZE_MAX}, {false, 1, 1, SIZE_MAX}};
    for (size_t i = 0; i < COUNT_OF(huge); i++)
        assert_refused(launch_pass_on((shape){16, 4, 1}, huge[i], NULL, NULL), FERRY_ERR_LIMIT,
                       "local memory", "argument 5");
}
