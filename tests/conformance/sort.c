/* ferry_sort, against a stable sort on the host. */
#include "suite.h"

#include <math.h>

typedef enum spread {
    ANY_BITS,
    RISING,
    FALLING,
    ALL_EQUAL,
    TWO_VALUES,
    ONE_HEAVY,
    ZIPF,
    BELL,
    LOW_BITS,
    HIGH_BITS,
    EVERY_SCALE, /* most keys share a bucket, level after level */
    CLUSTERS,
    EXTREMES,
    SPREADS
} spread;

typedef struct sorting {
    ferry_type type;
    size_t value_bytes, value_align;
    bool has_indices;
} sorting;

/* Each size of key with each size of unit is a set of kernels, so the lower levels take few. */
static const sorting usual[] = {
    {FERRY_F32, 0, 0, false}, {FERRY_F32, 4, 4, true},  {FERRY_I32, 12, 4, false},
    {FERRY_U32, 0, 0, false}, {FERRY_F64, 3, 1, false}, {FERRY_I64, 4, 1, true},
    {FERRY_F16, 8, 8, true},  {FERRY_I8, 0, 0, false},
};

static size_t usual_count(void)
{
    return by_level(6, COUNT_OF(usual), COUNT_OF(usual));
}

static sorting usual_at(size_t index)
{
    /* One set: without values at 32 lanes, and with them at 64. */
    if (spares_the_compiler())
        index = info->lanes == 32 ? 3 * (index % 2) : 1 + index % 2;
    sorting how = usual[index % usual_count()];
    how.type = has_type(how.type) ? how.type : FERRY_U64;
    return how;
}

static uint64_t bits_of(ferry_type type, number value)
{
    uint64_t bits = 0;
    store_number(type, &bits, 0, value);
    return bits;
}

/* Both ends of the type, and both zeros; for a float, the infinities and NaNs of each sign. */
static uint64_t extreme_key(ferry_type type)
{
    uint64_t sign = (uint64_t)1 << (8 * ferry_type_bytes(type) - 1);
    uint64_t near = random_below(2) ? 0 : bits_of(type, highest_of(type));
    return (near + random_below(5) - 2) ^ (random_below(2) ? sign : 0);
}

static uint64_t draw_key(ferry_type type, spread kind, size_t i, size_t count, uint64_t base)
{
    size_t bits = 8 * ferry_type_bytes(type);
    uint64_t any = random_bits(), step = (UINT64_MAX >> (64 - bits)) / count + 1;
    number bell = (number)(random_real(-1, 1) + random_real(-1, 1) + random_real(-1, 1));
    switch (kind) {
    case RISING: return i * step / 2;
    case FALLING: return (count - i) / 3;
    case ALL_EQUAL: return base;
    case TWO_VALUES: return any % 2 ? base : base * base;
    case ONE_HEAVY: return random_below(8) ? base : any;
    case ZIPF: return (uint64_t)exp(random_real(0, 20)) * (base % 2 ? base : 1);
    case BELL: return is_float(type) ? bits_of(type, bell) : (uint64_t)(int64_t)(bell * 40);
    case LOW_BITS: return base ^ any >> (64 - 1 - base % 20);
    case HIGH_BITS: return base ^ any << (bits - 1 - base % 8);
    case EVERY_SCALE: return base ^ any >> (63 - (random_below(9) ? 3 : random_below(bits)));
    case CLUSTERS: return (any >> 58) * base + any % 64;
    case EXTREMES: return extreme_key(type);
    default: return any;
    }
}

typedef struct entry {
    number value;
    uint64_t tie;
    size_t index;
} entry;

static int direction;

static int compare_entries(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = isnan(a->value) || isnan(b->value) ? !isnan(b->value) - !isnan(a->value)
                                                   : (a->value > b->value) - (a->value < b->value);
    return order ? order * direction : (a->tie > b->tie) - (a->tie < b->tie);
}

/* The fixed order of equal keys: -0 before +0, and NaNs with no sign before those with one. */
static uint64_t tie_of_bits(ferry_type type, const void *keys, size_t index)
{
    uint64_t bits = load_integer(type, keys, index) << (64 - 8 * ferry_type_bytes(type));
    uint64_t tie = bits << 1 == 0 ? ~bits : bits >> 63 ? bits ^ INT64_MAX : bits;
    return direction > 0 ? tie : ~tie;
}

typedef struct arrays {
    region dst, src, dst_values, src_values;
} arrays;

static void sort_on_host(const ferry_sort_desc *desc, arrays *in, size_t first, size_t length,
                         size_t to)
{
    size_t key = ferry_type_bytes(desc->type), value = desc->value_bytes;
    entry *entries = malloc(length * (sizeof *entries + key + value) + 1);
    assert_non_null(entries);
    uint8_t *keys = memcpy(entries + length, in->src.host + first * key, length * key);
    uint8_t *values = keys + length * key;
    if (desc->src_values)
        memcpy(values, in->src_values.host + first * value, length * value);
    direction = desc->descending ? -1 : 1;
    for (size_t i = 0; i < length; i++)
        entries[i] = (entry){load_number(desc->type, keys, i),
                             value ? i : tie_of_bits(desc->type, keys, i), i};
    qsort(entries, length, sizeof *entries, compare_entries);
    for (size_t i = 0; i < (desc->keep ? desc->keep : length); i++) {
        const size_t *index = &entries[i].index;
        if (desc->dst)
            memcpy(in->dst.host + (to + i) * key, keys + *index * key, key);
        memcpy(in->dst_values.host + (to + i) * value,
               desc->src_values ? values + *index * value : (const uint8_t *)index, value);
    }
    free(entries);
}

/* Draws the rest of the case: the direction, and which arrays are in place or left out. */
static ferry_sort_desc make_case(sorting how, spread kind, size_t count, size_t results,
                                 size_t keep, arrays *made)
{
    size_t key = ferry_type_bytes(how.type), value = how.value_bytes;
    size_t align = how.value_align ? how.value_align : 1;
    size_t skew = align * (2 * random_below(8) + 1); /* so that the unit is no larger */
    made->dst = region_create(results * key, random_skew(key));
    made->dst_values = region_create(results * value, skew);
    bool has_dst = !value || random_below(4);
    made->src = has_dst && !keep && random_below(2) ? made->dst
                                                    : region_input(count * key, random_skew(key));
    made->src_values = how.has_indices || (!keep && random_below(2))
                           ? made->dst_values
                           : region_input(count * value, random_skew(align));
    uint64_t base = random_bits();
    for (size_t i = 0; i < count; i++)
        store_integer(how.type, made->src.host, i, draw_key(how.type, kind, i, count, base));
    region_upload(made->src);
    region_upload(made->src_values);
    return (ferry_sort_desc){has_dst ? made->dst.device : NULL,
                             made->src.device,
                             count,
                             how.type,
                             random_below(2),
                             value ? made->dst_values.device : NULL,
                             value && !how.has_indices ? made->src_values.device : NULL,
                             value,
                             .keep = keep};
}

static void verify(const arrays *all)
{
    region_verify(all->dst);
    region_verify(all->dst_values);
    region_verify(all->src);
    region_verify(all->src_values);
}

static void check_rows_of(sorting how, spread kind, size_t rows, size_t length, size_t keep)
{
    begin_case("%zu x %zu %s, values of %zu bytes, indices %d, spread %d, keep %zu", rows, length,
               ferry_type_name(how.type), how.value_bytes, how.has_indices, kind, keep);
    arrays all;
    size_t kept = keep ? keep : length;
    ferry_sort_desc desc = make_case(how, kind, rows * length, rows * kept, keep, &all);
    ferry_segments segments = {rows, .length = length};
    desc.segments = rows != 1 ? &segments : NULL;
    assert_ok(ferry_sort(queue, &desc));
    for (size_t row = 0; row < rows; row++)
        sort_on_host(&desc, &all, row * length, length, row * kept);
    verify(&all);
}

static spread any_spread(void)
{
    return (spread)random_below(SPREADS);
}

/* More than any device's batch, or at the small level than a small device's. */
static size_t long_length(void)
{
    size_t least = by_level(info->local_bytes <= 32 << 10 ? 4500 : 18000, 40000, 300000);
    return random_between(least, least + least / 4);
}

TEST(every_spread_of_keys)
{
    for (spread kind = 0; kind < SPREADS; kind++)
        for (size_t i = 0; i < by_level(1, 4, COUNT_OF(usual)); i++)
            check_rows_of(usual_at(kind + 5 * i), kind, (kind + i) % 4 ? 2 : 1, long_length(), 0);
}

TEST(every_size)
{
    size_list sizes = sizes_up_to(by_level(1 << 10, 1 << 16, 1 << 21));
    for (size_t each = 9; each <= 17 && level != LEVEL_SMALL; each += 8) {
        add_sizes_around(&sizes, each * 256);
        add_sizes_around(&sizes, each * 512);
    }
    for (size_t i = 0; i < sizes.count; i++)
        check_rows_of(usual_at(i), any_spread(), 1, sizes.at[i], 0);
}

TEST(nans_and_both_zeros)
{
    for (size_t i = 0; i < usual_count(); i++)
        for (size_t length = 50; length < by_level(1000, 50000, 50000); length *= 19)
            check_rows_of(usual_at(i), EXTREMES, 1, length, 0);
}

/* Below the large level a type is tried with the values that its size already has kernels for. */
TEST(every_type_and_size_of_value)
{
    static const size_t aligns[] = {[1] = 0, [2] = 8, [4] = 4, [8] = 1};
    for (ferry_type type = FERRY_U8; ferry_type_bytes(type); type++) {
        size_t key = ferry_type_bytes(type);
        if (!has_type(type) || (level == LEVEL_SMALL && key < 4))
            continue;
        size_t align = aligns[key], value = align ? align * random_between(1, 16 / align) : 0;
        check_rows_of((sorting){type, value, align, false}, EXTREMES, 1, by_level(500, 20000, 0),
                      0);
        for (size_t bytes = 0; bytes <= FERRY_MAX_ELEM_BYTES && level == LEVEL_LARGE; bytes++)
            check_rows_of((sorting){type, bytes, bytes & -bytes, false}, any_spread(), 1, 70000, 0);
    }
}

TEST(of_several_levels_of_even_keys)
{
    skip_unless(level != LEVEL_SMALL, "the default level");
    for (size_t i = 0; i < by_level(0, 1, COUNT_OF(usual)); i++)
        check_rows_of(usual_at(i + 1), ANY_BITS, 1, by_level(0, 1200000, 5000000), 0);
}

TEST(rows)
{
    static const size_t lengths[] = {2, 33, 64, 65, 1000, 1, 3, 32, 256, 4096, 20000, 0};
    for (size_t i = 0; i < by_level(5, 2 * COUNT_OF(lengths), 8 * COUNT_OF(lengths)); i++) {
        size_t length = lengths[i % COUNT_OF(lengths)];
        size_t rows = by_level(1000, 40000, 1000000) / (length + 1) + 2;
        check_rows_of(usual_at(i + i / COUNT_OF(lengths)), any_spread(), rows, length, 0);
    }
}

TEST(keeping_the_first)
{
    for (size_t i = 0; i < by_level(1, 3, 12); i++) {
        size_t length = long_length();
        check_rows_of(usual_at(i), any_spread(), 9, random_between(8, 64), 7);
        check_rows_of(usual_at(i + 1), any_spread(), 3, 256, random_between(1, 9));
        check_rows_of(usual_at(i + 1), EXTREMES, 11, random_between(128, 256), 16);
        check_rows_of(usual_at(i + 2), any_spread(), 2, 700, 700);
        check_rows_of(usual_at(i + 4), any_spread(), i % 2 + 1, length, length / 3);
    }
}

TEST(keeping_a_few_of_many)
{
    for (size_t i = 0; i < by_level(2, SPREADS, 4 * SPREADS); i++)
        check_rows_of(usual_at(level == LEVEL_LARGE ? i : i % 3),
                      (spread)((i + TWO_VALUES) % SPREADS), i % 3 + 1,
                      random_between(8200, by_level(9000, 30000, 2000000)),
                      i % 4 == 3 ? 1 : random_between(2, by_level(20, 250, 250)));
}

static region offsets_of(ferry_type type, const size_t *offsets, size_t count)
{
    region made = region_input(count * ferry_type_bytes(type), 0);
    for (size_t i = 0; i < count; i++)
        store_integer(type, made.host, i, offsets[i]);
    region_upload(made);
    return made;
}

TEST(ragged_segments)
{
    static const ferry_type types[] = {FERRY_I32, FERRY_U64, FERRY_U32, FERRY_I64};
    for (size_t i = 0; i < by_level(2, COUNT_OF(usual), 40); i++) {
        size_t count = by_level(70, 700, 20000), *offsets = test_memory((count + 1) * sizeof count);
        offsets[0] = random_below(9);
        for (size_t s = 0; s < count; s++)
            offsets[s + 1] = offsets[s] + (s % 300 == 9 && s < 900 && i % 4 != 2 ? long_length()
                                           : s % 32 == 5                         ? random_below(900)
                                                         : random_below(s % 2 ? 4 : 70));
        begin_case("case %zu", i);
        arrays all;
        size_t keys = offsets[count] + random_below(9);
        ferry_sort_desc desc = make_case(usual_at(i), any_spread(), keys, keys, 0, &all);
        ferry_segments segments = {count, .offset_type = types[i % 4],
                                   .offsets = offsets_of(types[i % 4], offsets, count + 1).device};
        desc.segments = &segments;
        assert_ok(ferry_sort(queue, &desc));
        for (size_t s = 0; s < count; s++)
            sort_on_host(&desc, &all, offsets[s], offsets[s + 1] - offsets[s], offsets[s]);
        verify(&all);
    }
}

/* The results are undefined, but the guards stay whole. */
TEST(bad_offsets)
{
    const char *mode = getenv("FERRY_CHECK");
    for (size_t i = 0; i < by_level(2, 4, 16); i++) {
        begin_case("case %zu", i);
        size_t count = long_length(), offsets[41];
        for (size_t s = 0; s < COUNT_OF(offsets); s++)
            offsets[s] = i % 2             ? s % 2 * (count - s)
                         : random_below(2) ? random_below(99)
                                           : random_bits();
        arrays all;
        ferry_sort_desc desc = make_case(usual_at(i), any_spread(), count, count, 0, &all);
        ferry_segments segments = {40, .offsets = offsets_of(FERRY_U64, offsets, 41).device,
                                   .offset_type = FERRY_U64};
        desc.segments = &segments;
        if (mode && strcmp(mode, "1") == 0)
            assert_invalid(ferry_sort(queue, &desc), "offsets");
        else
            assert_ok(ferry_sort(queue, &desc));
        memcpy(all.dst.host, region_read(all.dst), all.dst.bytes);
        memcpy(all.dst_values.host, region_read(all.dst_values), all.dst_values.bytes);
        verify(&all);
    }
}

TEST(in_a_sequence_with_other_keys_each_time)
{
    arrays all;
    size_t count = long_length();
    ferry_sort_desc desc = make_case(usual_at(1), ANY_BITS, count, count, 0, &all);
    ferry_queue *recorder;
    ferry_sequence *sequence;
    assert_ok(ferry_sequence_begin(device, &recorder));
    assert_ok(ferry_sort(recorder, &desc));
    assert_ok(ferry_sequence_end(recorder, &sequence));
    for (spread kind = ONE_HEAVY; kind <= ZIPF; kind++) {
        for (size_t i = 0; i < count; i++)
            store_integer(desc.type, all.src.host, i, draw_key(desc.type, kind, i, count, 77));
        region_upload(all.src);
        assert_ok(ferry_sequence_run(queue, sequence));
        sort_on_host(&desc, &all, 0, count, 0);
        verify(&all);
    }
    ferry_sequence_destroy(sequence);
}
