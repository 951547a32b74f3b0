/* Sizing local memory: all of it, several blocks of it, and too much. */
#include "suite.h"

static const shape group = {64, 1, 1};

static void reverse_bytes(uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        uint8_t first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

static ferry_status launch_reverse(region data, size_t a_group, size_t an_item, ferry_arg space)
{
    return launch_groups(suite_kernel("local.c", "reverse"), 2, group,
                         ARGS(ferry_arg_ptr(data.device), VALUE(uint32_t, (uint32_t)a_group),
                              VALUE(uint32_t, (uint32_t)an_item), space));
}

static void check_reverse(size_t a_group, size_t an_item)
{
    begin_case("%zu bytes a group, %zu an item", a_group, an_item);
    size_t bytes = a_group + an_item * group.x;
    region data = region_create(2 * bytes, 0);
    assert_ok(launch_reverse(data, a_group, an_item,
                             an_item ? ferry_arg_local_per_item(an_item) : ferry_arg_local(bytes)));
    reverse_bytes(data.host, bytes);
    reverse_bytes(data.host + bytes, bytes);
    region_verify(data);
}

/* Going down after the largest shows that one launch's size does not stick to the kernel. */
TEST(every_size_up_to_the_limit)
{
    size_list sizes = sizes_up_to(by_level(1024, info->local_bytes, info->local_bytes));
    check_reverse(info->local_bytes, 0);
    add_sizes_around(&sizes, 48 << 10);
    for (size_t i = 0; i < sizes.count; i++)
        if (sizes.at[i] <= info->local_bytes)
            check_reverse(sizes.at[i], 0);
    check_reverse(info->local_bytes - 1, 0);
}

TEST(sized_for_each_item)
{
    check_reverse(0, 1);
    check_reverse(0, 37);
    check_reverse(0, info->local_bytes / group.x);
}

TEST(picked_group_fits_its_local_memory)
{
    uint32_t an_item = (uint32_t)info->local_bytes / 5;
    region items = region_create(sizeof(uint32_t), 0);
    ferry_launch_desc desc = {.items = {100},
                              .args = ARGS(ferry_arg_ptr(items.device), VALUE(uint32_t, an_item),
                                           ferry_arg_local_per_item(an_item))};
    assert_ok(ferry_launch(queue, suite_kernel("local.c", "count_items"), &desc));
    assert_between(load_integer(FERRY_U32, region_read(items), 0), 1, 5);
}

enum { STATIC_BYTES = 1000 }; /* of the kernel four_blocks */

static ferry_status launch_four(region data, region skews, const size_t bytes[3])
{
    ferry_arg args[8] = {ferry_arg_ptr(data.device), [7] = ferry_arg_ptr(skews.device)};
    for (size_t i = 0; i < 3; i++) {
        args[1 + 2 * i] = ferry_arg_local(bytes[i]);
        args[2 + 2 * i] = VALUE(uint32_t, (uint32_t)bytes[i]);
    }
    return launch_groups(suite_kernel("local.c", "four_blocks"), 1, group, args, COUNT_OF(args));
}

static size_t room_beside_static_memory(void)
{
    const ferry_kernel *kernel = suite_kernel("local.c", "four_blocks");
    size_t room = info->local_bytes - ferry_kernel_get_info(kernel)->static_local_bytes;
    return room - room % FERRY_LOCAL_ALIGN;
}

TEST(several_blocks_are_aligned_and_separate)
{
    size_t room = room_beside_static_memory();
    const size_t cases[][3] = {{1, 129, 77}, {0, 500, 0}, {128, 0, 4000}, {1, room - 384, 129}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const size_t *bytes = cases[i];
        begin_case("%zu, %zu and %zu bytes", bytes[0], bytes[1], bytes[2]);
        region data = region_create(STATIC_BYTES + bytes[0] + bytes[1] + bytes[2], 0);
        region skews = region_create(4 * sizeof(uint32_t), 0);
        assert_ok(launch_four(data, skews, bytes));
        reverse_bytes(data.host, STATIC_BYTES);
        for (size_t block = 0, at = STATIC_BYTES; block < 3; at += bytes[block++])
            reverse_bytes(data.host + at, bytes[block]);
        region_verify(data);
        memset(skews.host, 0, skews.bytes);
        region_verify(skews);
    }
}

TEST(too_much_is_refused)
{
    region data = region_create(16, 0);
    const char *limit = text_of("%zu", info->local_bytes);
    const ferry_arg too_much[] = {
        ferry_arg_local(info->local_bytes + 1),
        ferry_arg_local(SIZE_MAX),
        ferry_arg_local(((size_t)1 << 32) + 16),
        ferry_arg_local_per_item(info->local_bytes / group.x + 1),
        ferry_arg_local_per_item(SIZE_MAX / group.x + 2),
    };
    for (size_t i = 0; i < COUNT_OF(too_much); i++)
        assert_refused(launch_reverse(data, 1, 0, too_much[i]), FERRY_ERR_LIMIT, "reverse",
                       "local memory", limit);
    assert_refused(launch_four(data, data, (size_t[]){1, room_beside_static_memory() - 255, 1}),
                   FERRY_ERR_LIMIT, "static", limit);
    assert_invalid(launch_reverse(data, 1, 0, ferry_arg_ptr(data.device)), "argument 3", "local");
    region_verify(data);
    assert_device_works();
}

TEST(too_much_static_memory_is_refused)
{
    const char *code = text_of("FERRY_KERNEL void greedy(FERRY_GLOBAL uint32_t *data) {\n"
                               "    FERRY_LOCAL_ARRAY(uint32_t, all, %zu);\n"
                               "    all[data[0]] = data[1];\n"
                               "    ferry_barrier();\n"
                               "    data[2] = all[data[3]];\n}\n",
                               info->local_bytes / 2);
    region data = region_holding((uint32_t[4]){0}, sizeof(uint32_t[4]));
    ferry_program *program = NULL;
    ferry_kernel *kernel = NULL;
    /* Compilers differ in how early they notice. */
    ferry_status status =
        ferry_program_create(device, &(ferry_program_desc){.code = code}, &program);
    if (status == FERRY_OK)
        status = ferry_program_kernel(program, "greedy", &kernel);
    if (status == FERRY_OK)
        status = launch_groups(kernel, 1, (shape){1, 1, 1}, ARGS(ferry_arg_ptr(data.device)));
    ferry_program_destroy(program);
    assert_refused(status, status == FERRY_ERR_COMPILE ? status : FERRY_ERR_LIMIT, "greedy");
    assert_device_works();
}
