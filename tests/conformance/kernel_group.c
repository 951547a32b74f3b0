/* <ferry/device/group.h>. */
#include "fold.h"
#include "kernels/shared.h"

static void check_group_ops(ferry_kernel *kernel, shape group, fold how, uint32_t skew)
{
    begin_case("%s, group %zu x %zu x %zu, scratch +%u", fold_name(how), group.x, group.y, group.z,
               skew);
    size_t groups = by_level(1, 20, 20), items = shape_items(group);
    size_t elem = ferry_type_bytes(how.type), bytes = items * elem;
    region out = region_create(groups * 4 * bytes, 0), in = region_input(groups * bytes, 0);
    for (size_t i = 0; i < groups; i++) {
        uint8_t *values = in.host + i * bytes, *results = out.host + i * 4 * bytes;
        fill_for_fold(how, values, items);
        scan_on_host(how, false, results, values, items);
        scan_on_host(how, true, results + bytes, values, items);
        for (size_t at = 2 * bytes; at < 4 * bytes; at += elem)
            memcpy(results + at, results + bytes - elem, elem);
    }
    region_upload(in);
    assert_ok(launch_groups(kernel, groups, group,
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device),
                                 VALUE(uint32_t, how.op), VALUE(uint32_t, skew),
                                 ferry_arg_local(bytes + skew * elem))));
    region_verify(out);
}

TEST(of_any_shape)
{
    for (ferry_type type = FERRY_I32; type <= FERRY_F64; type++) {
        if (!tries_lanes_on(type))
            continue;
        ferry_kernel *kernel = suite_kernel("group.c", text_of("group_%s", ferry_type_name(type)));
        shape group;
        for (size_t s = 0; next_shape(kernel, s, type == FERRY_U32 ? 3 : 1, &group); s++)
            for (ferry_op op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
                check_group_ops(kernel, group, (fold){type, type, .op = op}, 0);
    }
}

/* There may be more runs than lanes, and the last may be partly filled. */
TEST(of_each_number_of_runs)
{
    static const ferry_type types[] = {FERRY_U32, FERRY_I64, FERRY_F32};
    for (size_t t = 0; t < COUNT_OF(types) && tries_lanes_on(types[t]); t++) {
        ferry_kernel *kernel =
            suite_kernel("group.c", text_of("group_%s", ferry_type_name(types[t])));
        size_t most = smaller_of(ferry_kernel_get_info(kernel)->max_group_items, 1056);
        /* Without lanes there is one way, and a driver may compile again for each size. */
        if (info->lanes == 1)
            check_group_ops(kernel, (shape){5, 3, 3},
                            (fold){types[t], types[t], .op = FERRY_OP_SUM}, 1);
        for (size_t items = info->lanes; info->lanes > 1 && items <= most; items += info->lanes)
            for (ferry_op op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
                check_group_ops(
                    kernel,
                    (shape){items - (random_below(4) ? 0 : random_below(info->lanes)), 1, 1},
                    (fold){types[t], types[t], .op = op}, random_below(8) == 0);
    }
}
