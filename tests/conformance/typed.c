/* Arguments by their types, and launches that run exactly their items. */
#include "suite.h"

static ferry_kernel *typed(const char *name)
{
    return suite_kernel("typed.c", name);
}

TEST(signature_has_names_and_types)
{
    const ferry_kernel_info *scale = ferry_kernel_get_info(typed("scale"));
    const char *wanted[][2] = {{"x", "float"}, {"a", "float"}, {"n", "uint64_t"}};
    for (size_t i = 0; i < COUNT_OF(wanted); i++) {
        assert_string_equal(scale->details[i].name, wanted[i][0]);
        assert_string_equal(ferry_number_name(scale->details[i].number), wanted[i][1]);
    }
}

TEST(any_number_rounds_to_a_float)
{
    const struct {
        unsigned small : 3;
    } fields = {5};
    const ferry_arg numbers[] = {FERRY_ARG(2),       FERRY_ARG(-3LL),
                                 FERRY_ARG(0.1),     FERRY_ARG(UINT64_MAX),
                                 FERRY_ARG((char)7), FERRY_ARG(fields.small),
                                 FERRY_ARG(1.5L),    FERRY_ARG((1ULL << 60) + (1ULL << 36) + 1)};
    const float wanted[] = {2, -3, 0.1F, 0x1p64F, 7, 5, 1.5F, 0x1p60F + 0x1p37F};
    for (size_t i = 0; i < COUNT_OF(numbers); i++) {
        begin_case("number %zu", i);
        region data = region_holding(&(float){1}, sizeof(float));
        assert_ok(
            FERRY_LAUNCH(queue, typed("scale"), 1, (float *)(void *)data.device, numbers[i], 1));
        memcpy(data.host, &wanted[i], sizeof(float));
        region_verify(data);
    }
}

TEST(integers_pass_within_their_range)
{
    const int64_t ends[][9] = {{INT8_MIN, 0, INT16_MIN, 0, INT32_MIN, 0, INT64_MIN, 0, 0},
                               {INT8_MAX, UINT8_MAX, INT16_MAX, UINT16_MAX, INT32_MAX, UINT32_MAX,
                                INT64_MAX, INT64_MAX, 1}};
    for (size_t end = 0; end < 2; end++) {
        region out = region_create(sizeof ends[end], 0);
        ferry_arg args[10] = {FERRY_ARG(out.device)};
        for (size_t i = 0; i < 9; i++)
            args[1 + i] = FERRY_ARG(ends[end][i]);
        ferry_launch_desc desc = {.items = {1}, .group = {1}, .args = args, .arg_count = 10};
        assert_ok(ferry_launch(queue, typed("integers"), &desc));
        memcpy(out.host, ends[end], sizeof ends[end]);
        for (size_t i = 0; i < 8; i++) {
            describe_case("end %zu of parameter %zu", end, i + 1);
            args[1 + i] =
                end ? FERRY_ARG((uint64_t)ends[end][i] + 1) : FERRY_ARG(ends[end][i] - (i != 6));
            if (i != (end ? 7 : 6))
                assert_invalid(ferry_launch(queue, typed("integers"), &desc),
                               text_of("argument %zu", i + 1), "cannot hold");
            args[1 + i] = FERRY_ARG(1.0);
            assert_invalid(ferry_launch(queue, typed("integers"), &desc), "the float 1");
            args[1 + i] = FERRY_ARG(ends[end][i]);
        }
        region_verify(out);
    }
}

TEST(other_types_are_refused)
{
    region data = region_holding(&(float){3}, sizeof(float));
    void *x = data.device;
    ferry_kernel *scale = typed("scale");
    assert_invalid(FERRY_LAUNCH(queue, scale, 1, x, VALUE(int, 2), 1),
                   "argument 1, 'a', is a float", "int32_t");
    assert_invalid(FERRY_LAUNCH(queue, scale, 1, x, 2, VALUE(const double, 1)),
                   "'n', is a uint64_t", "double");
    assert_invalid(FERRY_LAUNCH(queue, scale, 1, (double *)x, 2, 1), "'x', is a pointer to float",
                   "pointer to double");
    assert_invalid(FERRY_LAUNCH(queue, scale, 1, (const int *)x, 2, 1), "pointer to int32_t");
    assert_invalid(FERRY_LAUNCH(queue, scale, 1, 0, 2, 1), "'x', is a pointer");
    assert_invalid(FERRY_LAUNCH(queue, typed("others"), 1, x, x, 1.0), "'pair'", "ferry_arg_value");
    region_verify(data);
}

TEST(bytes_and_signs_pass)
{
    region data = region_create(16, 0);
    void *x = data.device;
    const float two = 2, pair[2] = {1, 2};
    assert_ok(FERRY_LAUNCH(queue, typed("scale"), 1, (char *)x,
                           ferry_arg_value((const void *)&two, 4), VALUE(int64_t, 0)));
    assert_ok(FERRY_LAUNCH(queue, typed("others"), 1, (double *)x, (float *)x,
                           ferry_arg_value(pair, sizeof pair)));
    assert_ok(FERRY_LAUNCH(queue, suite_kernel("launch.c", "add"), 1, (int32_t *)x, 0, 1));
    assert_ok(FERRY_LAUNCH(queue, suite_kernel("launch.c", "nothing"), 1));
    region_verify(data);
}

TEST(macros_evaluate_once_and_take_buffers)
{
    float x[] = {1, 2, 3};
    ferry_buffer *buffers[1];
    assert_ok(ferry_buffer_create(device, &(ferry_buffer_desc){.bytes = sizeof x, .write_back = x},
                                  buffers));
    int a = 0, b = 2, c = 2, d = 3;
    /* NOLINTNEXTLINE(bugprone-macro-repeated-side-effects): the others are not evaluated. */
    assert_ok(FERRY_LAUNCH(queue, typed("scale"), d++, buffers[a++], b++, c++));
    assert_ok(ferry_launch(queue, typed("scale"),
                           &(ferry_launch_desc){.items = {3}, FERRY_ARGS(buffers[0], b, c)}));
    assert_ok(ferry_buffer_destroy(buffers[0]));
    assert_memory_equal(x, ((float[]){6, 12, 9}), sizeof x);
    assert_int_equal(a * 1000 + b * 100 + c * 10 + d, 1334);
    assert_invalid(FERRY_LAUNCH(queue, typed("scale"), 3, buffers[0], 1, 3), "'x'", "destroyed");
}

static void check_item_counts(ferry_kernel *kernel)
{
    const size_t shapes[][3] = {{257}, {1000}, {30, 7}, {3, 11, 5}, {1, 2 * 33331}};
    for (size_t i = 0; i < by_level(2, COUNT_OF(shapes), COUNT_OF(shapes)); i++) {
        const size_t *items = shapes[i];
        begin_case("%zu x %zu x %zu", items[0], items[1], items[2]);
        region count = region_holding(&(uint32_t){0}, sizeof(uint32_t));
        ferry_launch_desc desc = {.dims = 1U + (items[1] > 0) + (items[2] > 0),
                                  .items = {items[0], items[1], items[2]},
                                  FERRY_ARGS(count.device, 0)};
        assert_ok(ferry_launch(queue, kernel, &desc));
        store_integer(FERRY_U32, count.host, 0,
                      items[0] * (items[1] ? items[1] : 1) * (items[2] ? items[2] : 1));
        region_verify(count);
    }
}

TEST(kernel_without_a_bound_runs_exactly)
{
    check_item_counts(typed("count_items"));
}

static ferry_program *build_native(const char *option, ferry_status wanted)
{
    static const char opencl[] =
        "typedef float real;\n"
        "__kernel void count(__global uint *count, int unused) { atomic_add(count, STEP); }\n"
        "__kernel void put(__global real *x, real a) { *x = a + STEP; }\n";
    static const char cuda[] = "__global__ void put(float *x, const float a) { *x = a + STEP; }\n";
    bool is_cuda = info->formats >> FERRY_FORMAT_CUDA_C & 1;
    skip_unless(is_cuda || info->formats >> FERRY_FORMAT_OPENCL_C & 1,
                "a device that takes this format");
    ferry_program *program;
    ferry_program_desc desc = {
        .code = is_cuda ? cuda : opencl,
        .format = is_cuda ? FERRY_FORMAT_CUDA_C : FERRY_FORMAT_OPENCL_C,
        .options = (const char *[]){option, is_cuda ? "-std=c++17" : "-cl-std=CL1.1"},
        .option_count = 2};
    assert_refused(ferry_program_create(device, &desc, &program), wanted, "");
    return program;
}

TEST(opencl_c_runs_exactly)
{
    skip_unless(info->formats >> FERRY_FORMAT_OPENCL_C & 1, "a device that takes this format");
    ferry_program *program = build_native("-DSTEP=1", FERRY_OK);
    ferry_kernel *kernel;
    assert_ok(ferry_program_kernel(program, "count", &kernel));
    check_item_counts(kernel);
    ferry_program_destroy(program);
}

TEST(native_source_has_types_and_options)
{
    for (int step = 1; step <= 2; step++) {
        ferry_program *program = build_native(text_of("-DSTEP=%d", step), FERRY_OK);
        ferry_kernel *put;
        region x = region_create(sizeof(float), 0);
        assert_ok(ferry_program_kernel(program, "put", &put));
        assert_invalid(FERRY_LAUNCH(queue, put, 1, (double *)(void *)x.device, 1),
                       "pointer to float");
        assert_invalid(FERRY_LAUNCH(queue, put, 1, x.device, VALUE(int, 1)), "is a float");
        assert_ok(FERRY_LAUNCH(queue, put, 1, x.device, 40));
        store_number(FERRY_F32, x.host, 0, 40 + step);
        region_verify(x);
        ferry_program_destroy(program);
    }
    build_native("-DSTEP=1 -DOTHER", FERRY_ERR_INVALID);
}

TEST(fast_math_is_close)
{
    const char *code = "FERRY_KERNEL void f(FERRY_GLOBAL float *x) { *x = expf(*x) / sqrtf(*x); }";
    ferry_program *program;
    ferry_kernel *kernel;
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = code, .fast_math = true},
                                   &program));
    assert_ok(ferry_program_kernel(program, "f", &kernel));
    region x = region_holding(&(float){4}, sizeof(float));
    assert_ok(FERRY_LAUNCH(queue, kernel, 1, x.device));
    assert_between(1000 * load_number(FERRY_F32, region_read(x), 0), 27290, 27310);
    ferry_program_destroy(program);
}

TEST(one_image_is_not_read_and_written)
{
    skip_unless(info->has_images, "has_images");
    ferry_image *a, *b;
    ferry_image_desc desc = {.width = 1, .height = 1, .channels = 1, .type = FERRY_U32};
    assert_ok(ferry_image_create(device, &desc, &a));
    assert_ok(ferry_image_create(device, &desc, &b));
    assert_invalid(FERRY_LAUNCH(queue, typed("two_images"), 1, a, b, a), "argument 2, 'again'",
                   "same image as argument 0");
    assert_ok(FERRY_LAUNCH(queue, typed("two_images"), 1, a, b, b));
    ferry_image_destroy(a);
    assert_invalid(FERRY_LAUNCH(queue, typed("two_images"), 1, a, b, b), "'to'", "destroyed");
    ferry_image_destroy(b);
}
