/* <ferry/device/group.h>, and atomics. */
#include "fold.h"
#include "kernels/shared.h"

static void check_group_ops(ferry_kernel *kernel, shape group, fold how)
{
    begin_case("%s, group %zu x %zu x %zu", fold_name(how), group.x, group.y, group.z);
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
                                 VALUE(uint32_t, how.op), ferry_arg_local_per_item(elem))));
    region_verify(out);
}

TEST(reduce_and_scan)
{
    for (ferry_type type = FERRY_I32; type <= FERRY_F64 && has_type(type); type++) {
        ferry_kernel *kernel = suite_kernel("group.c", text_of("group_%s", ferry_type_name(type)));
        shape group;
        for (size_t s = 0; next_shape(kernel, s, type == FERRY_U32 ? 3 : 1, &group); s++)
            for (ferry_op op = FERRY_OP_SUM; op <= FERRY_OP_MAX; op++)
                check_group_ops(kernel, group, (fold){type, type, .op = op});
    }
}

TEST(lanes_exchange_words)
{
    enum { ITEMS = 128 };
    ferry_kernel *kernel = find_suite_kernel("group.c", "lanes");
    skip_unless(kernel, "FERRY_LANES");
    region out = region_create(sizeof(uint32_t[ITEMS][4]), 0);
    region in = region_create(sizeof(uint32_t[ITEMS]), 0);
    assert_ok(launch_groups(kernel, 1, (shape){16, ITEMS / 16, 1},
                            ARGS(ferry_arg_ptr(out.device), ferry_arg_ptr(in.device))));
    uint32_t lanes = (uint32_t)load_integer(FERRY_U32, region_read(out), 0), sum = 0;
    if (lanes < 2 || ITEMS % lanes)
        fail_with("FERRY_LANES is %u", lanes);
    uint32_t *wanted = (void *)out.host, *words = (void *)in.host;
    for (uint32_t rank = 0; rank < ITEMS; rank++, wanted += 4) {
        uint32_t lane = rank % lanes;
        sum = (lane ? sum : 0) + words[rank];
        wanted[0] = lanes;
        wanted[1] = words[rank - lane + words[rank] % lanes];
        wanted[2] = lane >= 3 ? words[rank - 3] : 0;
        wanted[3] = sum;
    }
    region_verify(out);
}

static void apply_atomics(uint32_t *words, uint32_t value, ferry_type type)
{
    uint32_t bit = 1U << value % 23, sign = is_signed(type) ? 1U << 31 : 0;
    words[AT_ADD] += value;
    words[AT_SUB] -= value;
    words[AT_MIN] = (value ^ sign) < (words[AT_MIN] ^ sign) ? value : words[AT_MIN];
    words[AT_MAX] = (value ^ sign) > (words[AT_MAX] ^ sign) ? value : words[AT_MAX];
    words[AT_AND] &= ~bit;
    words[AT_OR] |= bit;
    words[AT_XOR] ^= value;
    words[AT_CAS] = scramble(words[AT_CAS]);
    words[AT_TICKET]++;
}

static void check_atomics(const char *space, size_t groups, ferry_type type)
{
    enum { ITEMS = 50 };
    begin_case("%s %s", space, ferry_type_name(type));
    size_t count = groups * ITEMS;
    region words = region_create(sizeof(uint32_t[ATOMIC_WORDS]), 0);
    region old = region_create(2 * count * sizeof(uint32_t), 0);
    region in = region_create(count * sizeof(uint32_t), 0);
    const char *name = text_of("%s_atomics_%s", space, ferry_type_name(type));
    assert_ok(launch_groups(
        suite_kernel("group.c", name), groups, (shape){ITEMS, 1, 1},
        ARGS(ferry_arg_ptr(words.device), ferry_arg_ptr(old.device), ferry_arg_ptr(in.device))));

    uint32_t *wanted = (void *)words.host, *values = (void *)in.host, *returned = region_read(old);
    uint32_t first_ticket = wanted[AT_TICKET];
    bool *taken = test_memory(count);
    for (size_t i = 0; i < count; i++) {
        apply_atomics(wanted, values[i], type);
        /* In any order, each value that went in either came out again or is still there. */
        wanted[AT_EXCHANGE] += values[i] - returned[2 * i];
        uint32_t ticket = returned[2 * i + 1] - first_ticket;
        assert_true(ticket < count && !taken[ticket]);
        taken[ticket] = true;
    }
    region_verify(words);
}

TEST(atomics_on_words)
{
    for (ferry_type type = FERRY_I32; type <= FERRY_U32; type++) {
        check_atomics("global", by_level(2, 20, 20), type);
        check_atomics("local", 1, type);
    }
}

TEST(atomics_on_floats_and_counters)
{
    size_t groups = by_level(2, 40, 40), count = groups * 50;
    region sums = region_holding((float[]){3, -5}, sizeof(float[2]));
    region counters = region_create(sizeof(uint64_t[2]), 0);
    region in = region_create(count * sizeof(uint32_t), 0);
    assert_ok(launch_groups(suite_kernel("group.c", "wide_atomics"), groups, (shape){50, 1, 1},
                            ARGS(ferry_arg_ptr(sums.device), ferry_arg_ptr(counters.device),
                                 ferry_arg_ptr(in.device))));
    float *wanted_sums = (void *)sums.host;
    uint64_t *wanted_counters = (void *)counters.host;
    for (size_t i = 0; i < count; i++) {
        uint64_t word = load_integer(FERRY_U32, in.host, i);
        wanted_sums[0] += (float)(word % 100);
        wanted_sums[1] += (float)(word % 100);
        wanted_counters[0] += word;
        wanted_counters[1] += info->has_i64_atomics ? word << 16 : 0;
    }
    region_verify(sums);
    region_verify(counters);
}
