/* The core and each variants.ini agree: on a GPU, every such algorithm finds its kernel prebuilt,
 * so that none needs a compiler at run time. */
#include "unit.h"

enum { ARRAY_BYTES = 1 << 28, MAX_VARIANTS = 1024, TRIES = 400 };

/* The keys of variants.ini, made by the build. */
extern const ferry_prebuilt listed_variants[];

static ferry_queue *queue;
static char *dst, *src;
static bool is_used[MAX_VARIANTS];
static char unlisted[4096];

/* A key is a digest, a space and the variant. */
static const char *variant_at(size_t index)
{
    return strchr(listed_variants[index].key, ' ') + 1;
}

static void note_loading(ferry_log_level level, const char *message, void *user)
{
    (void)level, (void)user;
    char variant[256];
    if (sscanf(message, "loading '%255[^']", variant) != 1)
        return;
    if (!strstr(message, "prebuilt"))
        snprintf(unlisted + strlen(unlisted), sizeof unlisted - strlen(unlisted), "\n  %s",
                 variant);
    for (size_t i = 0; i < MAX_VARIANTS && listed_variants[i].key; i++)
        is_used[i] |= strcmp(variant_at(i), variant) == 0;
}

/* From 1 to 2^bits, as often small as large, and often round. */
static size_t any_size(unsigned bits)
{
    size_t most = (size_t)1 << random_below(bits + 1);
    return random_below(2) ? most : random_between(1, most);
}

static char *anywhere(char *array, size_t unit)
{
    return array + random_below(2) * random_below(32) * unit;
}

static size_t any_pitch(size_t row_bytes, size_t unit)
{
    return row_bytes + random_below(2) * any_size(5) * unit;
}

static void move_bytes(void)
{
    size_t row_bytes = any_size(10);
    assert_ok(ferry_fill(queue, anywhere(dst, 1), "0123456", random_between(1, 7), any_size(10)));
    assert_ok(ferry_copy_2d(queue, &(ferry_copy_2d_desc){.dst = anywhere(dst, 1),
                                                         .src = anywhere(src, 1),
                                                         .rows = any_size(10),
                                                         .row_bytes = row_bytes,
                                                         .dst_pitch = any_pitch(row_bytes, 1)}));
    ferry_stage_method last = fake.infos[0].has_bulk_copy ? FERRY_STAGE_BULK : FERRY_STAGE_ASYNC;
    assert_ok(ferry_stage_copy(
        queue, &(ferry_stage_copy_desc){.dst = anywhere(dst, 1),
                                        .src = anywhere(src, 1),
                                        .bytes = any_size(27),
                                        .method = (ferry_stage_method)random_between(0, last)}));
}

static void transpose(size_t elem)
{
    size_t unit = random_below(2) ? elem : 1, sides[] = {any_size(10), any_size(11)};
    if (random_below(3) == 0)
        memcpy(sides, (size_t[]){any_size(5), any_size(16)}, sizeof sides);
    size_t first = random_below(2), rows = sides[first], cols = sides[1 - first];
    ferry_transpose_desc desc = {.dst = anywhere(dst, unit),
                                 .src = anywhere(src, unit),
                                 .rows = rows,
                                 .cols = cols,
                                 .elem_bytes = elem,
                                 .dst_pitch = any_pitch(rows * elem, unit),
                                 .src_pitch = any_pitch(cols * elem, unit)};
    size_t room = ARRAY_BYTES / 2 / (rows * desc.src_pitch + cols * desc.dst_pitch) + 1;
    assert_ok(ferry_transpose(queue, &desc));
    assert_ok(ferry_transpose_batched(
        queue, &desc, &(ferry_batch_desc){.count = smaller_of(any_size(16), room)}));
}

static void permute(size_t elem)
{
    size_t unit = random_below(2) ? elem : 1;
    assert_ok(ferry_permute(
        queue,
        &(ferry_permute_desc){
            .dst = anywhere(dst, unit),
            .src = anywhere(src, unit),
            .elem_bytes = elem,
            .dims = 4,
            .shape = (size_t[]){any_size(4), any_size(4), any_size(4), any_size(10)},
            .order = random_below(2) ? (unsigned[]){3, 2, 1, 0} : (unsigned[]){2, 1, 0, 3}}));
}

static void stencil(ferry_type type)
{
    static const double weights[(2 * FERRY_MAX_RADIUS + 1) * (2 * FERRY_MAX_RADIUS + 1)];
    size_t elem = ferry_type_bytes(type), cols = any_size(12);
    assert_ok(ferry_stencil(
        queue, &(ferry_stencil_desc){.dst = anywhere(dst, elem),
                                     .src = anywhere(src, elem),
                                     .rows = any_size(12),
                                     .cols = cols,
                                     .src_pitch = any_pitch(cols * elem, elem),
                                     .type = type,
                                     .radius = (unsigned)random_between(0, FERRY_MAX_RADIUS),
                                     .border = (ferry_border)random_below(3),
                                     .weights = weights}));
}

static void reduce_and_scan(ferry_type type, ferry_type dst_type)
{
    ferry_op op = (ferry_op)random_below(3);
    char *to = anywhere(dst, ferry_type_bytes(dst_type)),
         *from = anywhere(src, ferry_type_bytes(type));
    assert_ok(ferry_reduce(queue, &(ferry_reduce_desc){.dst = to,
                                                       .src = from,
                                                       .count = any_size(24) - 1,
                                                       .type = type,
                                                       .op = op,
                                                       .dst_type = dst_type}));
    assert_ok(ferry_scan(queue, &(ferry_scan_desc){.dst = to,
                                                   .src = from,
                                                   .count = any_size(24),
                                                   .type = type,
                                                   .op = op,
                                                   .dst_type = dst_type,
                                                   .exclusive = random_below(2)}));
}

/* Of the rest of what these calls can do, only the commonest is listed. */
static void sum_halves_and_segments_and_select(void)
{
    ferry_reduce_desc desc = {dst, src, any_size(24), random_below(2) ? FERRY_F16 : FERRY_BF16,
                              .dst_type = FERRY_F32};
    assert_ok(ferry_reduce(queue, &desc));
    desc.type = FERRY_F32;
    desc.segments = &(ferry_segments){any_size(20), .offsets = src, .offset_type = FERRY_I32};
    assert_ok(ferry_reduce(queue, &desc));
    desc.segments = &(ferry_segments){any_size(10), .length = any_size(10)};
    desc.count = desc.segments->count * desc.segments->length;
    assert_ok(ferry_reduce(queue, &desc));
    assert_ok(ferry_select(
        queue, &(ferry_select_desc){anywhere(dst, 1), anywhere(src, 1), any_size(24), 4,
                                    (uint8_t *)src, .kept = (uint64_t *)(dst + ARRAY_BYTES) - 1}));
}

static void sort_words(void)
{
    size_t length = any_size(22), value_bytes = 4 * random_below(2);
    assert_ok(ferry_sort(
        queue, &(ferry_sort_desc){dst, src, length, FERRY_F32,
                                  .dst_values = value_bytes ? dst + ARRAY_BYTES / 2 : NULL,
                                  .value_bytes = value_bytes,
                                  .keep = random_below(2) * smaller_of(length, any_size(8))}));
}

static void histogram(ferry_type type)
{
    double lower = random_below(2) ? 0 : random_real(-9, 9);
    double width = random_below(8) ? (double)any_size(62) : random_real(1, 1e300);
    assert_ok(
        ferry_histogram(queue, &(ferry_histogram_desc){.dst = dst,
                                                       .src = anywhere(src, ferry_type_bytes(type)),
                                                       .count = any_size(24),
                                                       .type = type,
                                                       .bins = any_size(16),
                                                       .lower = lower,
                                                       .upper = lower + width}));
}

static void lookup(ferry_type type, size_t entry_bytes)
{
    assert_ok(ferry_lookup(queue, &(ferry_lookup_desc){.dst = anywhere(dst, 1),
                                                       .src = anywhere(src, ferry_type_bytes(type)),
                                                       .count = any_size(23),
                                                       .type = type,
                                                       .table = anywhere(src, 1),
                                                       .entries = any_size(20),
                                                       .entry_bytes = entry_bytes}));
}

static void call_everything(void)
{
    /* Each kind of type, from narrow to wide. */
    static const ferry_type kinds[][5] = {{FERRY_U8, FERRY_U16, FERRY_U32, FERRY_U64},
                                          {FERRY_I32, FERRY_I64},
                                          {FERRY_F32, FERRY_F64}};
    static const ferry_type pixels[] = {FERRY_U8, FERRY_U16, FERRY_F32, FERRY_F64};
    move_bytes();
    sum_halves_and_segments_and_select();
    sort_words();
    for (size_t i = 0; i < COUNT_OF(pixels); i++)
        stencil(pixels[i]);
    for (size_t kind = 0; kind < COUNT_OF(kinds); kind++)
        for (const ferry_type *type = kinds[kind]; *type; type++)
            for (const ferry_type *wider = type; *wider; wider++)
                reduce_and_scan(*type, *wider);
    for (ferry_type type = FERRY_U8; ferry_type_bytes(type); type++)
        histogram(type);
    for (size_t bytes = 1; bytes <= FERRY_MAX_ELEM_BYTES; bytes++) {
        permute(bytes);
        transpose(bytes);
        lookup((ferry_type)random_between(FERRY_U8, FERRY_U64), bytes);
    }
}

static void sweep_gpu(size_t local_bytes, bool is_nvidia)
{
    use_config(text_of("[fake]\nlibrary = \"%s\"\n", fake_library()));
    fake.table.prebuilt = listed_variants;
    fake.traits.prebuilt_flavour = is_nvidia ? "listed on NVIDIA" : "listed";
    fake.traits.groups_may_wait = fake.traits.lanes_exchange = true;
    fake.traits.unit_local_bytes = local_bytes + 1024;
    fake.infos[0].local_bytes = local_bytes;
    fake.infos[0].vendor = is_nvidia ? "NVIDIA" : "other";
    fake.infos[0].name = is_nvidia && local_bytes > 48 << 10 ? "NVIDIA H200" : "GPU";
    fake.infos[0].lanes = is_nvidia ? 32 : local_bytes >> 10;
    fake.infos[0].has_bulk_copy = fake.traits.args_are_constants = is_nvidia;
    ferry_device *device = open_device("fake");
    queue = ferry_device_queue(device);
    dst = allocate(device, ARRAY_BYTES);
    src = allocate(device, ARRAY_BYTES);
    for (size_t i = 0; i < TRIES; i++)
        call_everything();
    assert_ok(ferry_free(dst));
    assert_ok(ferry_free(src));
    ferry_device_close(device);
}

TEST(are_the_ones_that_a_gpu_asks_for)
{
    ferry_log_set_callback(FERRY_LOG_DEBUG, note_loading, NULL);
    sweep_gpu(8 << 10, false);
    sweep_gpu(16 << 10, false);
    sweep_gpu(32 << 10, false);
    sweep_gpu(48 << 10, true);
    sweep_gpu(64 << 10, false);
    sweep_gpu(227 << 10, true);
    if (unlisted[0])
        fail_with("variants.ini lacks:%s", unlisted);
    /* This keeps the sweep complete, and the build free of kernels that nothing runs. */
    for (size_t i = 0; listed_variants[i].key; i++)
        if (i == MAX_VARIANTS || !is_used[i])
            fail_with("no call asked for '%s', which variants.ini lists", variant_at(i));
}

TEST(one_that_the_driver_is_too_old_for_is_compiled)
{
    fake.table.prebuilt = listed_variants;
    fake.traits.prebuilt_flavour = "listed";
    ferry_device *device = open_device("fake");
    char *memory = allocate(device, 2000);
    fake.fail_slot = "program_load";
    fake.fail_countdown = 1;
    fake.fail_status = FERRY_ERR_UNSUPPORTED;
    assert_ok(ferry_stage_copy(
        ferry_device_queue(device),
        &(ferry_stage_copy_desc){.dst = memory, .src = memory + 1000, .bytes = 1000}));
    assert_int_equal(fake.fail_countdown, 0);
    assert_int_equal(fake.live[FAKE_PROGRAM], 1);
    assert_ok(ferry_free(memory));
    ferry_device_close(device);
}
