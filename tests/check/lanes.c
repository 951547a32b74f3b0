/* Calls for lanes that some items miss, and shuffles from lanes that do not exist. With one lane
 * neither can happen, and nothing is reported. */
#include "faulty.h"

static ferry_status run(const char *name, size_t items, const uint32_t *numbers, size_t count)
{
    uint8_t *out = exactly(items * sizeof(uint32_t));
    ferry_arg args[5] = {ferry_arg_ptr(out)};
    for (size_t i = 0; i < count; i++)
        args[i + 1] = ferry_arg_uint(numbers[i]);
    ferry_status status =
        launch_groups(suite_kernel("lanes.c", name), 1, (shape){items, 1, 1}, args, count + 1);
    assert_ok(ferry_free(out));
    return status;
}

static void assert_found(ferry_status status, const char *place, const char *text)
{
    if (info->lanes == 1)
        assert_ok(status);
    else
        assert_invalid(status, place, text);
}

TEST(a_run_calls_together)
{
    uint32_t lanes = (uint32_t)info->lanes, items = 2 * lanes;
    assert_ok(run("leave_early", items, &lanes, 1));
    assert_ok(run("leave_early", items - 1, &items, 1));
    assert_found(run("leave_early", items, &(uint32_t){lanes + 1}, 1), "lanes.c:6",
                 text_of("only 1 of the run's %u", lanes));
}

TEST(shuffles_name_lanes_that_exist)
{
    uint32_t lanes = (uint32_t)info->lanes, last = lanes - 1;
    assert_ok(run("shuffle", lanes, (uint32_t[]){lanes + 1, last, last, last}, 4));
    assert_ok(run("shuffle", lanes + 1, (uint32_t[]){0, 0, last, 0}, 4));
    for (size_t call = 0; call < 4; call++) {
        const char *place = text_of("lanes.c:%zu", 12 + call);
        uint32_t numbers[4] = {0};
        numbers[call] = 1;
        if (call != 2)
            assert_found(run("shuffle", lanes + 1, numbers, 4), place, "lane 1");
        numbers[call] = lanes;
        if (call != 0)
            assert_found(run("shuffle", lanes, numbers, 4), place, text_of("lane %u", lanes));
    }
}
