/* Users' text in the algorithms: what it may hold, and how its mistakes are told. */
#include "fold.h"
#include "log_capture.h"

enum { COUNT = 100 };

static ferry_status map_of(region dst, const char *text, const char *prelude, const char *name)
{
    ferry_operand x = ferry_each(name, FERRY_U32, dst.device);
    ferry_formula formula = {text, prelude, &x, .operand_count = 1};
    return ferry_map(queue, &(ferry_map_desc){dst.device, COUNT, FERRY_U32, .formula = &formula});
}

TEST(mistakes_point_at_the_users_text)
{
    region dst = region_create(COUNT * 4, 0);
    assert_refused(map_of(dst, "x +\n\n  missing", NULL, "x"), FERRY_ERR_COMPILE, "formula",
                   "missing");
    assert_true(strstr(ferry_last_error(), "formula:3") ||
                strstr(ferry_last_error(), "formula(3)"));
    assert_refused(map_of(dst, "f(x)", "\nstatic inline int f(int v) { return absent; }", "x"),
                   FERRY_ERR_COMPILE, "formula.prelude", "absent");
    ferry_operator custom = {.identity = "0", .combine = "a + c"};
    region total = region_create(64, 0);
    ferry_reduce_desc desc = {total.device, dst.device, 4, FERRY_U32, .custom = &custom};
    assert_refused(ferry_reduce(queue, &desc), FERRY_ERR_COMPILE, "operator.combine");
    custom = (ferry_operator){"typedef struct { int n; } one;", "one", 8, "{0}", .combine = "a"};
    desc.type = 0;
    assert_refused(ferry_reduce(queue, &desc), FERRY_ERR_COMPILE, "operator.type",
                   "8 for its bytes");
    region_verify(dst);
    region_verify(total);
}

TEST(text_cannot_leave_its_expression)
{
    static const char *const texts[][2] = {{"x); return (0", "closes nothing"},
                                           {"(x", "not closed"},
                                           {"x; x", "';'"},
                                           {"x, 1", "','"},
                                           {"x /* and", "comment"},
                                           {"x }", "closes nothing"},
                                           {"\n#define Y 1\nx", "'#'"},
                                           {" // x", "expected an expression"}};
    region dst = region_create(COUNT * 4, 0);
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        describe_case("%s", texts[i][0]);
        assert_refused(map_of(dst, texts[i][0], NULL, "x"), FERRY_ERR_COMPILE, "formula",
                       texts[i][1]);
    }
    region_verify(dst);
}

TEST(names_are_identifiers)
{
    static const char *const names[][2] = {
        {"", "identifier"}, {"a b", "identifier"}, {"2x", "identifier"},    {"x)", "identifier"},
        {"i", "index"},     {"float", "keyword"},  {"uint32_t", "keyword"}, {"ferry_x", "library"}};
    region dst = region_create(COUNT * 4, 0);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        describe_case("%s", names[i][0]);
        assert_invalid(map_of(dst, "1", NULL, names[i][0]), "operands[0]", names[i][1]);
    }
    assert_refused(map_of(dst, "N", "#define N 3", "N"), FERRY_ERR_COMPILE, "N", "macro");
    region_verify(dst);
}

/* These are all names in the algorithms' own source, or a driver's. */
TEST(any_other_name_is_the_users)
{
    region dst = region_create(COUNT * 4, 0);
    assert_ok(map_of(dst, "value_at(half) + WIDTH + TYPE // the end\r\n",
                     "\xef\xbb\xbf#define WIDTH 5\r\n#define first !\r\nenum { TYPE = 2 };\r\n"
                     "typedef uint32_t vector;\r\n"
                     "static inline vector value_at(vector p) { return p * 3; }",
                     "half"));
    for (size_t i = 0; i < COUNT; i++)
        store_integer(FERRY_U32, dst.host, i, load_integer(FERRY_U32, dst.host, i) * 3 + 7);
    region_verify(dst);
}

static void add_number(ferry_queue *on, region data, char *text, uint64_t number_added)
{
    ferry_operand operands[] = {ferry_each("x", FERRY_U32, data.device),
                                ferry_scalar("n", FERRY_U32, ferry_arg_uint(number_added))};
    ferry_formula formula = {text, .operands = operands, .operand_count = 2};
    assert_ok(ferry_map(
        on, &(ferry_map_desc){data.device, data.bytes / 4, FERRY_U32, .formula = &formula}));
}

TEST(only_other_text_is_compiled_again)
{
    char text[] = "x + n";
    region first = region_holding((uint32_t[]){1, 2, 3}, 12),
           second = region_holding(&(uint32_t){9}, 4);
    add_number(queue, first, text, 10);
    capture_log(FERRY_LOG_DEBUG);
    add_number(queue, second, text, 20);
    assert_null(strstr(captured_log(), "map/"));
    text[2] = '*';
    capture_log(FERRY_LOG_DEBUG);
    add_number(queue, first, text, 2);
    assert_mentions(captured_log(), "map/");
    assert_memory_equal(region_read(first), ((uint32_t[]){22, 24, 26}), first.bytes);
    assert_memory_equal(region_read(second), &(uint32_t){29}, second.bytes);
}

/* Each run adds 1 to the data, sums its ragged segments, and selects the sums that the flags name.
 * The offsets change between the runs. */
TEST(are_recorded_in_a_sequence)
{
    size_t count = by_level(9000, 400000, 400000);
    region data = region_create(4 * count, 0), offsets = region_create(4 * sizeof(uint64_t), 0);
    region sums = region_create(12, 0), kept = region_create(8, 0);
    region flags = region_holding((uint8_t[]){0, 1, 1}, 3);
    ferry_queue *recorder;
    ferry_sequence *sequence;
    char text[] = "x + n";
    assert_ok(ferry_sequence_begin(device, &recorder));
    add_number(recorder, data, text, 1);
    memset(text, 0, sizeof text);
    assert_ok(call_fold(recorder, REDUCE, FOLD(U32, U32, SUM), sums, data,
                        &(ferry_segments){3, .offsets = offsets.device, .offset_type = FERRY_U64},
                        false));
    assert_ok(
        ferry_select(recorder, &(ferry_select_desc){sums.device, sums.device, 3, 4, flags.device,
                                                    .kept = (uint64_t *)kept.device}));
    assert_ok(ferry_sequence_end(recorder, &sequence));
    for (size_t run = 0; run < 3; run++) {
        uint64_t at[] = {0, random_below(count / 2), random_between(count / 2, count), count};
        uint32_t wanted[3] = {0}, *values = (uint32_t *)data.host;
        assert_ok(ferry_copy(queue, offsets.device, at, sizeof at));
        assert_ok(ferry_sequence_run(queue, sequence));
        for (size_t i = 0; i < count; i++)
            wanted[(i >= at[1]) + (i >= at[2])] += ++values[i];
        memcpy(sums.host, (uint32_t[]){wanted[1], wanted[2], wanted[2]}, sums.bytes);
        store_integer(FERRY_U64, kept.host, 0, 2);
        region_verify(sums);
        region_verify(kept);
    }
    ferry_sequence_destroy(sequence);
}
