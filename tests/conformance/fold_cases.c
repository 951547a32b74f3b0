/* Whole cases of ferry_reduce and ferry_scan, with and without segments. */
#include "fold.h"

#include <math.h>

static bool may_leave_dst_type(fold how)
{
    if (how.op >= FERRY_OP_ARGMIN)
        return how.dst_type == FERRY_U64;
    return how.dst_type == how.type &&
           (how.op != FERRY_OP_SUM || how.custom || is_float(how.type) || src_bytes(how) >= 4);
}

ferry_status call_fold(ferry_queue *on, fold_call call, fold how, region dst, region src,
                       const ferry_segments *segments, bool exclusive)
{
    ferry_operand x = ferry_each("x", how.type, src.device);
    ferry_formula formula = {"x", .operands = &x, .operand_count = 1};
#define FIELDS                                                                                    \
    dst.device, how.by_formula ? NULL : src.device, src.bytes / src_bytes(how), how.type, how.op, \
        may_leave_dst_type(how) && random_below(2) ? 0 : how.dst_type,                            \
        .formula = how.by_formula ? &formula : NULL, .custom = how.custom, .segments = segments
    return call == SCAN ? ferry_scan(on, &(ferry_scan_desc){FIELDS, .exclusive = exclusive})
                        : ferry_reduce(on, &(ferry_reduce_desc){FIELDS});
}

typedef struct fold_case {
    fold_call call;
    fold how;
    size_t count, dst_skew, src_skew;
    const ferry_segments *segments;
    const uint64_t *offsets; /* the host's copy */
    bool exclusive, in_place;
} fold_case;

static size_t any_skew(fold how, size_t bytes)
{
    return random_skew(how.type ? bytes : 1);
}

static fold_case draw_case(fold_call call, fold how, size_t count)
{
    fold_case made = {call, how, .count = count};
    made.dst_skew = any_skew(how, dst_bytes(how));
    made.src_skew = any_skew(how, src_bytes(how));
    made.exclusive = call == SCAN && random_below(2);
    made.in_place = call == SCAN && how.type == how.dst_type && random_below(4) == 0;
    return made;
}

static void name_case(const fold_case *c, const char *cut)
{
    begin_case("%s, %zu elements%s, dst +%zu, src +%zu, exclusive %d, in place %d",
               fold_name(c->how), c->count, cut, c->dst_skew, c->src_skew, c->exclusive,
               c->in_place);
}

static void copy_spaced(uint8_t *to, size_t dst_step, const uint8_t *from, size_t src_step,
                        size_t count, size_t bytes)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * dst_step * bytes, from + i * src_step * bytes, bytes);
}

/* Each segment is gathered, and then folded as a whole array is. */
static void fold_segments_on_host(const fold_case *c, const ferry_segments *cut, region dst,
                                  region src)
{
    size_t inner = cut->inner ? cut->inner : 1, from = src_bytes(c->how), to = dst_bytes(c->how);
    uint8_t *values = malloc(src.bytes + 1), *results = malloc(c->count * to + 1);
    assert_true(values && results);
    for (size_t line = 0; line < cut->count * inner; line++) {
        size_t segment = line / inner;
        size_t first = c->offsets ? c->offsets[line] : segment * cut->length * inner + line % inner;
        size_t length = c->offsets ? c->offsets[line + 1] - first : cut->length;
        copy_spaced(values, 1, src.host + (length ? first * from : 0), inner, length, from);
        if (c->call == SCAN) {
            scan_on_host(c->how, c->exclusive, results, values, length);
            copy_spaced(dst.host + (length ? first * to : 0), inner, results, 1, length, to);
        } else {
            reduce_on_host(c->how, dst.host + line * to, values, length);
        }
    }
    free(values);
    free(results);
}

static void run_case(const fold_case *c)
{
    ferry_segments cut = c->segments ? *c->segments : (ferry_segments){1, .length = c->count};
    size_t results = c->call == SCAN ? c->count : cut.count * (cut.inner ? cut.inner : 1);
    region dst = region_create(results * dst_bytes(c->how), c->dst_skew);
    region src = c->in_place ? dst : region_input(c->count * src_bytes(c->how), c->src_skew);
    fill_for_fold(c->how, src.host, c->count);
    region_upload(src);
    assert_ok(call_fold(queue, c->call, c->how, dst, src, c->segments, c->exclusive));
    fold_segments_on_host(c, &cut, dst, src);
    region_verify(dst);
}

void check_whole(fold_call call, fold how, size_t count, size_t dst_skew, size_t src_skew)
{
    fold_case c = draw_case(call, how, count);
    c.dst_skew = dst_skew;
    c.src_skew = src_skew;
    name_case(&c, "");
    run_case(&c);
}

static void check_regular(fold_call call, fold how, size_t segments, size_t length, size_t inner)
{
    fold_case c = draw_case(call, how, segments * length * (inner ? inner : 1));
    c.segments = &(ferry_segments){segments, length, .inner = inner};
    name_case(&c, text_of(" as %zu x %zu x %zu", segments, length, inner));
    run_case(&c);
}

/* The elements of a case that fills many tiles. */
static size_t many(fold how)
{
    return by_level(40000, 3000000, 20000000) / (src_bytes(how) < 4 ? 4 : src_bytes(how));
}

/* From 1 to `most`, as often small as large. */
static size_t any_size(size_t most)
{
    size_t bits = 64 - (size_t)__builtin_clzll(most | 1);
    return random_between(1, (most >> random_below(bits)) | 1);
}

void check_rows(fold_call call, fold how)
{
    check_regular(call, how, 0, 5, 0);
    check_regular(call, how, 5000, 0, 1);
    check_regular(call, how, 2, many(how) / 2 + 1, 1);
    for (size_t length = 1; length < many(how) / 3;
         length = length * by_level(13, 3, 2) + random_below(3))
        check_regular(call, how, 1 + any_size(many(how) / length), length, random_below(2));
}

void check_columns(fold_call call, fold how)
{
    /* The small level keeps to rows that are wide enough for one variant. */
    size_t least = by_level(16, 2, 2);
    check_regular(call, how, 3, 0, 7);
    check_regular(call, how, 3, 1, 7);
    check_regular(call, how, 1, many(how) / (least + 1), least + 1);
    check_regular(call, how, 1, 3, many(how) / 3);
    for (size_t i = 0; i < by_level(3, 20, 60); i++) {
        size_t inner = least + any_size(many(how) / 200), length = 1 + any_size(many(how) / inner);
        check_regular(call, how, any_size(many(how) / inner / length), length, inner);
    }
}

typedef enum spread { SHORT, MOSTLY_EMPTY, ONE_HUGE, ANY_LENGTH, ALL_EMPTY, SPREADS } spread;

static size_t draw_length(spread kind, size_t segment, size_t most)
{
    switch (kind) {
    case SHORT: return random_below(9);
    case MOSTLY_EMPTY: return random_below(5000) ? 0 : any_size(most / 8);
    case ONE_HUGE: return segment == 7 ? most * 3 / 4 : random_below(100);
    case ANY_LENGTH: return any_size(most / 8) - 1;
    default: return 0;
    }
}

static ferry_segments upload_offsets(const uint64_t *offsets, size_t segments)
{
    static const ferry_type types[] = {FERRY_I32, FERRY_U32, FERRY_I64, FERRY_U64};
    ferry_type type = types[random_below(COUNT_OF(types))];
    size_t bytes = ferry_type_bytes(type);
    region given = region_input((segments + 1) * bytes, random_skew(bytes));
    for (size_t s = 0; s <= segments; s++)
        store_integer(type, given.host, s, offsets[s]);
    region_upload(given);
    return (ferry_segments){segments, .offsets = given.device, .offset_type = type};
}

/* Half of the time, some elements lie before the first segment, or after the last. */
void check_ragged(fold_call call, fold how)
{
    size_t most = many(how);
    uint64_t *offsets = test_memory((most + 1) * sizeof *offsets);
    for (size_t i = 0; i < by_level(1, 2, 4) * SPREADS; i++) {
        size_t segments = 0, size = i < SPREADS ? most : any_size(most);
        offsets[0] = random_below(2) * any_size(most / 4);
        for (; segments < size && offsets[segments] - offsets[0] < size; segments++)
            offsets[segments + 1] = offsets[segments] + draw_length(i % SPREADS, segments, size);
        fold_case c =
            draw_case(call, how, offsets[segments] + random_below(2) * any_size(most / 4));
        name_case(&c, text_of(" in %zu segments of spread %zu", segments, i % SPREADS));
        ferry_segments cut = upload_offsets(offsets, segments);
        c.segments = &cut;
        c.offsets = offsets;
        run_case(&c);
    }
}

void check_bad_offsets(fold_call call)
{
    const char *mode = getenv("FERRY_CHECK");
    bool is_checked = mode && strcmp(mode, "1") == 0;
    fold how = FOLD(F32, F32, SUM);
    size_t count = many(how);
    uint64_t *offsets = test_memory((count + 1) * sizeof *offsets);
    for (size_t i = 0; i < by_level(4, 16, 64); i++) {
        size_t segments = any_size(count / 2);
        begin_case("%zu elements, %zu segments, kind %zu", count, segments, i % 4);
        for (size_t s = 0; s <= segments; s++) {
            uint64_t good = s * count / segments;
            uint64_t bad[] = {random_bits(), random_below(count), count - good,
                              random_below(50) ? good : good + random_below(2 * count) - count};
            offsets[s] = bad[i % 4];
        }
        offsets[random_below(segments + 1)] = count + 1;
        ferry_segments cut = upload_offsets(offsets, segments);
        region dst = region_create((call == SCAN ? count : segments) * sizeof(float), 0);
        region src = call == SCAN && random_below(2) ? dst : region_input(count * sizeof(float), 0);
        region_upload(src);
        ferry_status status = call_fold(queue, call, how, dst, src, &cut, false);
        if (is_checked)
            assert_invalid(status, "offsets");
        else
            assert_ok(status);
        memcpy(dst.host, region_read(dst), dst.bytes);
        region_verify(dst);
    }
}

void check_same_bits(fold_call call, size_t segments, size_t length, size_t inner)
{
    begin_case("%zu x %zu x %zu", segments, length, inner);
    size_t count = segments * length * inner, results = call == SCAN ? count : segments * inner;
    ferry_segments cut = {segments, length, .inner = inner};
    float *values = test_memory(count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        values[i] = (float)random_real(-1, 2);
    const void *first = NULL;
    for (size_t skew = 0; skew < 16; skew += by_level(12, 4, 4)) {
        region src = region_create(count * sizeof(float), skew);
        region dst = region_create(results * sizeof(float), 3 * skew);
        memcpy(src.host, values, src.bytes);
        region_upload(src);
        assert_ok(call_fold(queue, call, FOLD(F32, F32, SUM), dst, src, &cut, false));
        first = first ? first : region_read(dst);
        memcpy(dst.host, first, dst.bytes);
        region_verify(dst);
    }
}

void check_nan_heads(fold_call call)
{
    fold how = FOLD(F32, F32, MIN);
    float values[24];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i % 12 < 9 ? NAN : (float)i;
    const ferry_segments cuts[] = {{3, .length = 8}, {8, .length = 3}, {2, 4, .inner = 3}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        begin_case("%zu segments of %zu", cuts[i].count, cuts[i].length);
        fold_case c = {call, how, .count = COUNT_OF(values)};
        region src = region_holding(values, sizeof values);
        region dst = region_create(call == SCAN ? src.bytes : src.bytes / cuts[i].length, 0);
        assert_ok(call_fold(queue, call, how, dst, src, &cuts[i], false));
        fold_segments_on_host(&c, &cuts[i], dst, src);
        region_verify(dst);
    }
}
