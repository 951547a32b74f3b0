/* <ferry/device/lanes.h>. */
#include "fold.h"
#include "kernels/shared.h"

#include <math.h>

/* One run of `present` items. Each kind of result is `step` bytes after the one before. */
static void run_on_host(fold how, uint8_t *out, size_t step, const uint8_t *in, uint32_t first,
                        uint32_t present, uint32_t by)
{
    size_t elem = ferry_type_bytes(how.type);
    bool is_full = present == info->lanes, all_are_nan = true;
    scan_on_host(how, false, out + LANE_SCAN * step, in, present);
    for (uint32_t lane = 0; lane < present; lane++) {
        all_are_nan &= isnan(load_number(how.type, in, lane)) != 0;
        if (all_are_nan)
            store_number(how.type, out + LANE_SCAN * step, lane, (number)NAN);
    }
    for (uint32_t lane = 0; lane < present; lane++) {
        const uint32_t from[] = {
            [LANE_SHUFFLE] = scramble(first + lane) % present,
            [LANE_UP] = lane >= by ? lane - by : lane,
            [LANE_XOR] = lane ^ by,
            [LANE_DOWN] = lane + by < present ? lane + by : lane,
        };
        for (size_t call = 0; call <= (is_full ? LANE_DOWN : LANE_UP); call++)
            memcpy(out + call * step + lane * elem, in + from[call] * elem, elem);
        memcpy(out + LANE_REDUCE * step + lane * elem,
               out + LANE_SCAN * step + (present - 1) * elem, elem);
    }
}

static void check_lane_ops(ferry_kernel *kernel, shape group, fold how, uint32_t by)
{
    begin_case("%s, group %zu x %zu x %zu, by %u", fold_name(how), group.x, group.y, group.z, by);
    size_t items = shape_items(group), elem = ferry_type_bytes(how.type), bytes = items * elem;
    region out = region_create(LANE_RESULTS * bytes, 0), in = region_input(bytes, 0);
    fill_for_fold(how, in.host, items);
    for (size_t first = 0; first < items; first += info->lanes)
        run_on_host(how, out.host + first * elem, bytes, in.host + first * elem, (uint32_t)first,
                    (uint32_t)smaller_of(items - first, info->lanes), by);
    region_upload(in);
    assert_ok(launch_groups(kernel, 1, group,
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device),
                                 VALUE(uint32_t, how.op), VALUE(uint32_t, by))));
    /* Any NaN will do for one. */
    const uint8_t *got = region_read(out);
    for (size_t i = LANE_REDUCE * items; i < LANE_RESULTS * items; i++)
        if (isnan(load_number(how.type, out.host, i)) && isnan(load_number(how.type, got, i)))
            memcpy(out.host + i * elem, got + i * elem, elem);
    region_verify(out);
}

static ferry_kernel *lanes_kernel(ferry_type type)
{
    return suite_kernel("lanes.c", text_of("lanes_%s", ferry_type_name(type)));
}

/* In full runs alone, and before a partly filled one. */
TEST(at_each_distance)
{
    for (ferry_type type = FERRY_I32; type <= FERRY_F64; type++)
        for (uint32_t turn = 0; tries_lanes_on(type) && turn < info->lanes + 2; turn++) {
            size_t items =
                info->lanes == 1 ? 45 : 2 * info->lanes + turn % 2 * random_below(info->lanes);
            check_lane_ops(lanes_kernel(type), (shape){items, 1, 1},
                           (fold){type, type, .op = (ferry_op)(turn % 3)},
                           turn % (uint32_t)info->lanes);
        }
}

static void vote_on_host(lane_facts *out, const uint32_t *words, uint32_t present)
{
    lane_facts facts = {.lanes = (uint32_t)info->lanes, .present = present, .all = true};
    for (uint32_t lane = 0; lane < present; lane++) {
        facts.ballot |= (uint64_t)(words[lane] != 0) << lane;
        facts.any |= words[lane] != 0;
        facts.all &= words[lane] != 0;
        facts.untyped = words[lane] > facts.untyped ? words[lane] : facts.untyped;
    }
    for (facts.id = 0; facts.id < present; facts.id++) {
        facts.untyped += words[facts.id];
        out[facts.id] = facts;
    }
}

/* In the groups, no item is for it; all; one; all but one; and half. */
static void check_votes(shape group)
{
    enum { GROUPS = 5 };
    begin_case("group %zu x %zu x %zu", group.x, group.y, group.z);
    size_t items = shape_items(group), one = random_below(items);
    region out = region_create(GROUPS * items * sizeof(lane_facts), 0);
    region in = region_input(GROUPS * items * sizeof(uint32_t), 0);
    for (size_t g = 0; g < GROUPS; g++) {
        uint32_t *words = (uint32_t *)(void *)in.host + g * items;
        for (size_t i = 0; i < items; i++)
            words[i] = (uint32_t)(bool[]){false, true, i == one, i != one, random_below(2)}[g]
                       << i % 32;
        for (size_t first = 0; first < items; first += info->lanes)
            vote_on_host((lane_facts *)(void *)out.host + g * items + first, words + first,
                         (uint32_t)smaller_of(items - first, info->lanes));
    }
    region_upload(in);
    assert_ok(launch_groups(suite_kernel("lanes.c", "votes"), GROUPS, group,
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device))));
    region_verify(out);
}

TEST(votes_and_the_hosts_width)
{
    check_votes((shape){45, 1, 1});
    if (info->lanes > 1)
        check_votes((shape){2 * info->lanes, 1, 1});
}

TEST(in_groups_of_any_shape)
{
    ferry_kernel *kernel = lanes_kernel(FERRY_U32);
    shape group;
    for (size_t s = 0; next_shape(kernel, s, info->lanes > 1 ? SIZE_MAX : 1, &group); s++) {
        check_votes(group);
        check_lane_ops(kernel, group, (fold){FERRY_U32, FERRY_U32, .op = (ferry_op)(s % 3)},
                       (uint32_t)random_below(info->lanes));
    }
}

TEST(runs_need_not_keep_in_step)
{
    size_t lanes = info->lanes, items = 4 * lanes;
    region words = region_create(items * sizeof(uint32_t), 0);
    const uint32_t *before = region_read(words);
    assert_ok(launch_groups(suite_kernel("lanes.c", "rotate_in_loop"), 1, (shape){items, 1, 1},
                            ARGS(ferry_arg_ptr(words.device))));
    for (size_t rank = 0; rank < items; rank++) {
        size_t run = rank / lanes;
        store_integer(FERRY_U32, words.host, rank,
                      before[run * lanes + (rank + run) % lanes] + run);
    }
    region_verify(words);
}
