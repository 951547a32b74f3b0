/* ferry_lookup. */
#include "suite.h"

typedef struct lookup {
    ferry_type type;
    size_t entries, entry_bytes;
} lookup;

/* Mostly inside the table. The rest are just past it, negative, or inside but for their top bits.
 */
static uint64_t random_index(lookup table)
{
    uint64_t bits = random_bits(), inside = table.entries ? (bits >> 8) % table.entries : 0;
    switch (bits % 32) {
    case 0: return table.entries;
    case 1: return table.entries - 1;
    case 2: return UINT64_MAX - inside;
    case 3: return inside | (uint64_t)1 << (8 * ferry_type_bytes(table.type) - 1);
    case 4: return inside | (uint64_t)1 << 32;
    default: return inside;
    }
}

/* `skew` is that of both arrays, or 0 for random ones. */
static void check_skewed(lookup how, size_t count, size_t skew)
{
    size_t elem = ferry_type_bytes(how.type), unit = random_below(2) ? 1 : how.entry_bytes;
    bool in_place = elem == how.entry_bytes && random_below(4) == 0;
    size_t dst_skew = skew ? skew : random_skew(in_place ? elem : unit);
    size_t src_skew = skew ? skew : random_skew(elem);
    size_t table_skew = random_skew(unit);
    begin_case("%zu of %s, %zu entries of %zu bytes, dst +%zu, src +%zu, table +%zu, in place %d",
               count, ferry_type_name(how.type), how.entries, how.entry_bytes, dst_skew, src_skew,
               table_skew, in_place);
    region dst = region_create(count * how.entry_bytes, dst_skew);
    region src = in_place ? dst : region_input(count * elem, src_skew);
    region table = region_input(how.entries * how.entry_bytes, table_skew);
    for (size_t i = 0; i < count; i++)
        store_integer(how.type, src.host, i, random_index(how));
    region_upload(src);
    region_upload(table);
    assert_ok(ferry_lookup(queue, &(ferry_lookup_desc){.dst = dst.device,
                                                       .src = src.device,
                                                       .count = count,
                                                       .type = how.type,
                                                       .table = table.device,
                                                       .entries = how.entries,
                                                       .entry_bytes = how.entry_bytes}));
    for (size_t i = 0; i < count; i++) {
        uint64_t index = load_integer(how.type, src.host, i);
        uint8_t *entry = memset(dst.host + i * how.entry_bytes, 0, how.entry_bytes);
        if (index < how.entries)
            memcpy(entry, table.host + index * how.entry_bytes, how.entry_bytes);
    }
    region_verify(dst);
}

static void check_lookup(lookup how, size_t count)
{
    check_skewed(how, count, 0);
}

static void check_sizes_and_tables(ferry_type type, size_t entry_bytes)
{
    size_list sizes = sizes_up_to(by_level(1 << 11, 1 << 15, 1 << 15));
    for (size_t i = 0; i < sizes.count; i++)
        check_lookup((lookup){type, random_between(1, 300), entry_bytes}, sizes.at[i]);

    size_t fitting = info->local_bytes / entry_bytes;
    const size_t tables[] = {fitting + 1, 256, 0, 1, 255, fitting / 4, fitting / 2, fitting, 70000};
    for (size_t i = 0; i < by_level(2, COUNT_OF(tables), COUNT_OF(tables)); i++)
        check_lookup((lookup){type, tables[i], entry_bytes}, by_level(700, 40001, 40001));
}

TEST(of_each_index_type_and_entry_size)
{
    static const lookup usual[] = {
        {FERRY_U8, 0, 1},  {FERRY_I32, 0, 4},  {FERRY_U16, 0, 3}, {FERRY_U64, 0, 16},
        {FERRY_U16, 0, 2}, {FERRY_U32, 0, 12}, {FERRY_I64, 0, 8}, {FERRY_U8, 0, 7},
    };
    for (size_t i = 0; i < by_level(4, COUNT_OF(usual), COUNT_OF(usual)); i++)
        check_sizes_and_tables(usual[i].type, usual[i].entry_bytes);
}

TEST(of_every_entry_size)
{
    skip_unless(level == LEVEL_LARGE, "the large level");
    for (size_t bytes = 1; bytes <= FERRY_MAX_ELEM_BYTES; bytes++) {
        check_sizes_and_tables((ferry_type)(FERRY_U8 + bytes % 6), bytes);
        check_sizes_and_tables((ferry_type)(FERRY_U8 + (bytes + 3) % 6), bytes);
    }
}

TEST(with_more_tiles_than_run_at_once)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    check_lookup((lookup){FERRY_U8, 256, 1}, by_level(0, 5000011, 20000003));
    check_skewed((lookup){FERRY_U16, 256, 2}, 8400007, 6);
    check_lookup((lookup){FERRY_I32, 4096, 4}, 5000011);
    check_lookup((lookup){FERRY_I32, 1000000, 4}, 3000017);
}
