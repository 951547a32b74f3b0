/* Compiling for a backend, with no device of the caller's. */
#include "unit.h"

static const ferry_program_desc plain = {.code = "any text"};

static size_t devices_made_to_compile(void)
{
    ferry_kernel_list *list = NULL;
    assert_ok(ferry_backend_compile("FAKE", &plain, &list));
    assert_int_equal(list->kernel_count, 5);
    assert_string_equal(list->kernels[3]->name, "big");
    assert_int_equal(list->kernels[3]->param_count, 1);
    assert_int_equal(list->kernels[3]->params[0].bytes, FAKE_BIG_BYTES);
    ferry_kernel_list_destroy(list);
    return fake.created[FAKE_DEVICE];
}

TEST(needs_no_device)
{
    fake.device_count = 0;
    assert_int_equal(devices_made_to_compile(), 0);
}

TEST(opens_a_device_unless_the_plugin_has_a_typical_one)
{
    assert_int_equal(devices_made_to_compile(), 1);
}

static const char *describe_target(size_t index, ferry_device_info *info,
                                   ferry_plugin_traits *traits)
{
    info->lanes = 48;
    traits->lanes_exchange = true;
    return index == 0 ? "fake/48" : NULL;
}

static bool suits_nothing(ferry_plugin_device *device, const char *target)
{
    (void)device;
    (void)target;
    return false;
}

TEST(typical_device_sets_the_macros)
{
    fake.table.target_describe = describe_target;
    fake.table.target_suits = suits_nothing;
    assert_int_equal(devices_made_to_compile(), 0);
    ferry_kernel_list *list = NULL;
    ferry_program_desc desc = {.code = "#if FERRY_LANES == 48\ndoubtful\n#endif"};
    assert_ok(ferry_backend_compile("fake", &desc, &list));
    assert_string_equal(list->log, "warning: it is doubtful\n");
    ferry_kernel_list_destroy(list);
}

TEST(lists_and_bundles_can_be_destroyed_twice)
{
    ferry_kernel_list *list;
    ferry_bundle *first, *second;
    assert_ok(ferry_backend_compile("fake", &plain, &list));
    assert_ok(ferry_bundle_create(&plain, NULL, 0, &first));
    assert_ok(ferry_bundle_create(&plain, NULL, 0, &second));
    for (int i = 0; i < 2; i++) {
        ferry_bundle_destroy(first);
        ferry_kernel_list_destroy(list);
    }
    assert_memory_equal(second->bytes, "FERRYPAK", 8);
    ferry_bundle_destroy(second);
}

TEST(refusals)
{
    ferry_kernel_list *list = NULL;
    const ferry_program_desc native = {.code = "", .format = FERRY_FORMAT_OPENCL_C};
    const ferry_program_desc faulty = {.code = "faulty", .name = "faulty.c"};
    assert_invalid(ferry_backend_compile(NULL, &plain, &list), "backend is NULL");
    assert_invalid(ferry_backend_compile("fake", NULL, &list), "desc is NULL");
    assert_invalid(ferry_backend_compile("fake", &plain, NULL), "out is NULL");
    assert_invalid(ferry_backend_compile("fake:0", &plain, &list), "not a backend's name");
    assert_refused(ferry_backend_compile("faek", &plain, &list), FERRY_ERR_UNAVAILABLE,
                   "mean 'fake'");
    assert_refused(ferry_backend_compile("fake", &native, &list), FERRY_ERR_UNSUPPORTED,
                   "OpenCL C");
    assert_refused(ferry_backend_compile("fake", &faulty, &list), FERRY_ERR_COMPILE, "faulty.c");
    use_config("[fake]\nenabled = no\n");
    assert_refused(ferry_backend_compile("fake", &plain, &list), FERRY_ERR_UNAVAILABLE, "disabled");
    assert_null(list);
    ferry_kernel_list_destroy(NULL);
}

TEST(plugin_without_a_compiler)
{
    ferry_kernel_list *list = NULL;
    fake.table.compile = NULL;
    assert_refused(ferry_backend_compile("fake", &plain, &list), FERRY_ERR_UNSUPPORTED,
                   "no portable source");
}
