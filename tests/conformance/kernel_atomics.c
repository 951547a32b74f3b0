/* <ferry/device/atomics.h>. */
#include "kernels/shared.h"
#include "suite.h"

#include <float.h>

enum { ITEMS = 50 };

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
    begin_case("%s %s", space, ferry_type_name(type));
    size_t count = groups * ITEMS;
    region words = region_create(sizeof(uint32_t[ATOMIC_WORDS]), 0);
    region old = region_create(2 * count * sizeof(uint32_t), 0);
    region in = region_create(count * sizeof(uint32_t), 0);
    const char *name = text_of("%s_atomics_%s", space, ferry_type_name(type));
    assert_ok(launch_groups(
        suite_kernel("atomics.c", name), groups, (shape){ITEMS, 1, 1},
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

/* Items that each added 1 to `first` got back every number from there on, once. */
static void assert_tickets(ferry_type type, const void *old, size_t count, uint64_t first)
{
    bool *taken = test_memory(count);
    for (size_t i = 0; i < count; i++) {
        uint64_t ticket = load_integer(type, old, i) - first;
        assert_true(ticket < count && !taken[ticket]);
        taken[ticket] = true;
    }
}

/* The step is the spacing of the floats from `start` on, so each sum adds 1 to the bits. */
static void check_float_atomics(uint32_t start, float step, const bool may_flush[2])
{
    size_t groups = by_level(2, 40, 40), counts[] = {groups * ITEMS, ITEMS};
    begin_case("from the bits %#x", start);
    region sums = region_holding((uint32_t[]){start, start}, sizeof(float[2]));
    region old = region_create((counts[0] + ITEMS) * sizeof(float), 0);
    assert_ok(launch_groups(
        suite_kernel("atomics.c", "float_atomics"), groups, (shape){ITEMS, 1, 1},
        ARGS(ferry_arg_ptr(sums.device), ferry_arg_ptr(old.device), VALUE(float, step))));
    const uint32_t *got = region_read(sums), *returned = region_read(old);
    for (size_t i = 0; i < 2; i++) {
        if (may_flush[i] && got[i] == 0)
            continue;
        assert_int_equal(got[i], start + counts[i]);
        assert_tickets(FERRY_U32, returned + i * counts[0], counts[i], start);
    }
}

TEST(atomics_on_floats)
{
    bool flushes = find_suite_kernel("atomics.c", "flushes_denormals") != NULL;
    bool is_nvidia = strstr(info->name, "NVIDIA") || strstr(info->name, "Tesla");
    check_float_atomics(0x3f800000, FLT_EPSILON, (bool[]){false, false});
    check_float_atomics(7, FLT_TRUE_MIN, (bool[]){flushes || is_nvidia, flushes});
}

TEST(atomics_on_64_bits)
{
    skip_unless(info->has_i64_atomics, "has_i64_atomics");
    size_t groups = by_level(2, 40, 40), count = groups * ITEMS;
    region words = region_create(sizeof(uint64_t[WIDE_WORDS]), 0);
    region old = region_create(3 * count * sizeof(uint64_t), 0);
    region in = region_create(count * sizeof(uint64_t), 0);
    uint64_t *wanted = (void *)words.host, *values = (void *)in.host;
    /* The tickets carry into the high word, and the doubles are denormal. */
    wanted[WIDE_TICKET] = wanted[WIDE_F64] = UINT32_MAX - ITEMS;
    region_upload(words);
    assert_ok(launch_groups(
        suite_kernel("atomics.c", "wide_atomics"), groups, (shape){ITEMS, 1, 1},
        ARGS(ferry_arg_ptr(words.device), ferry_arg_ptr(old.device), ferry_arg_ptr(in.device))));
    const uint64_t *returned = region_read(old);
    assert_tickets(FERRY_U64, returned + count, count, wanted[WIDE_TICKET]);
    if (info->has_f64)
        assert_tickets(FERRY_U64, returned + 2 * count, count, wanted[WIDE_F64]);
    for (size_t i = 0; i < count; i++) {
        wanted[WIDE_ADD] += values[i];
        wanted[WIDE_MIN] = values[i] < wanted[WIDE_MIN] ? values[i] : wanted[WIDE_MIN];
        wanted[WIDE_MAX] = values[i] > wanted[WIDE_MAX] ? values[i] : wanted[WIDE_MAX];
        wanted[WIDE_EXCHANGE] += values[i] - returned[i];
        wanted[WIDE_TICKET]++;
        wanted[WIDE_CAS] = 3 * wanted[WIDE_CAS] + 1;
        wanted[WIDE_F64] += info->has_f64;
    }
    wanted[WIDE_STORE] = values[0];
    region_verify(words);
}

/* A checker of races knows no fence, so the small level has one group. */
TEST(fence_passes_data_between_groups)
{
    size_t groups = by_level(1, 2000, 2000), count = groups * ITEMS;
    for (size_t round = 0; round < by_level(1, 20, 200); round++) {
        begin_case("round %zu", round);
        region total = region_holding(&(uint64_t){0}, sizeof(uint64_t));
        region arrivals = region_holding(&(uint32_t){0}, sizeof(uint32_t));
        region words = region_create(count * sizeof(uint32_t), 0);
        assert_ok(launch_groups(suite_kernel("atomics.c", "last_group_adds"), groups,
                                (shape){ITEMS, 1, 1},
                                ARGS(ferry_arg_ptr(total.device), ferry_arg_ptr(arrivals.device),
                                     ferry_arg_ptr(words.device))));
        uint64_t sum = 0;
        for (size_t i = 0; i < count; i++)
            sum += scramble((uint32_t)load_integer(FERRY_U32, words.host, i));
        store_integer(FERRY_U64, total.host, 0, sum);
        region_verify(total);
    }
}
