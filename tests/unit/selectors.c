/* Which device a selector opens. */
#include "unit.h"

/* Two backends, each with a CPU and then two GPUs, and one that is absent. */
static void list_three_backends(void)
{
    fake.device_count = 3;
    fake.infos[0].is_gpu = false;
    use_config(text_of("[absent]\n[first]\nlibrary = \"%s\"\n[second_one]\nlibrary = \"%s\"\n",
                       fake_library(), fake_library()));
}

static void assert_opens(const char *selector, const char *wanted)
{
    describe_case("selector '%s'", selector ? selector : "(null)");
    ferry_device *device = open_device(selector);
    assert_string_equal(ferry_device_get_info(device)->selector, wanted);
    ferry_device_close(device);
}

static ferry_status try_open(const char *selector)
{
    describe_case("selector '%.40s'", selector ? selector : "(null)");
    ferry_device *device = (void *)&device;
    ferry_status status = ferry_device_open(selector, &device);
    assert_null(device);
    return status;
}

TEST(each_form_opens_its_device)
{
    list_three_backends();
    assert_opens("first", "first:1");
    assert_opens("first:0", "first:0");
    assert_opens("first:2", "first:2");
    assert_opens("first:cpu", "first:0");
    assert_opens("second_one:gpu", "second_one:1");
    assert_opens("  Second-One : CPU\t", "second_one:0");
}

TEST(preferences_are_tried_in_order)
{
    list_three_backends();
    assert_opens("second_one,first", "second_one:1");
    assert_opens("absent, unlisted, first:3, second_one:2, first", "second_one:2");
}

TEST(default_is_the_first_gpu_else_the_first_device)
{
    list_three_backends();
    assert_opens(NULL, "first:1");
    assert_opens(" ", "first:1");
    list_three_backends();
    fake.device_count = 1;
    assert_opens("first", "first:0");
    fake.infos[0].is_gpu = true; /* for the backend that has not been loaded yet */
    assert_opens("", "second_one:0");
    list_three_backends();
    fake.device_count = 1;
    assert_opens("", "first:0");
}

TEST(variable_counts_only_without_a_selector)
{
    list_three_backends();
    setenv("FERRY_BACKEND", "second_one:2", 1);
    assert_opens(NULL, "second_one:2");
    assert_opens("first", "first:1");
    setenv("FERRY_BACKEND", "", 1);
    assert_opens(NULL, "first:1");
    setenv("FERRY_BACKEND", "first:", 1);
    assert_invalid(try_open(NULL), "FERRY_BACKEND", "first:");
}

TEST(named_backend_never_falls_back)
{
    list_three_backends();
    assert_refused(try_open("absent"), FERRY_ERR_UNAVAILABLE, "libferry_absent.so");
    assert_refused(try_open("frist"), FERRY_ERR_UNAVAILABLE, "unknown backend", "mean 'first'");
    assert_refused(try_open("absent,first:3"), FERRY_ERR_UNAVAILABLE, "libferry_absent.so",
                   "no device 3", "first:2");
    list_three_backends();
    fake.device_count = 1;
    assert_refused(try_open("first:gpu"), FERRY_ERR_UNAVAILABLE, "no gpu device");
    assert_int_equal(fake.created[FAKE_DEVICE], 0);
}

TEST(device_that_does_not_open_gives_way)
{
    list_three_backends();
    fake.fail_slot = "device_open";
    fake.fail_countdown = 1;
    assert_opens("first", "first:2");
    fake.fail_countdown = 1;
    assert_refused(try_open("first:1"), FERRY_ERR_DRIVER, "first:1", "device_open failed");
}

TEST(malformed_ones_are_refused)
{
    const char *selectors[] = {":0",        "fake:",  "fake:-1", "fake:1x",
                               "fake:0:0",  "fake,",  ",fake",   "fake,,fake",
                               "fake fake", "fake;0", "../fake", "fake:99999999999999999999"};
    for (size_t i = 0; i < COUNT_OF(selectors); i++)
        assert_invalid(try_open(selectors[i]), selectors[i], "BACKEND[:INDEX|gpu|cpu]");
    char *endless =
        memset(test_memory(FERRY_MAX_SELECTOR_BYTES + 2), 'a', FERRY_MAX_SELECTOR_BYTES + 1);
    assert_refused(try_open(endless), FERRY_ERR_LIMIT, "1024");
}

TEST(limits_are_exact)
{
    ferry_device *device = NULL;
    ferry_device_close(open_device(text_of("%*s", FERRY_MAX_SELECTOR_BYTES, "fake")));
    assert_refused(ferry_device_open(text_of("%*s", FERRY_MAX_SELECTOR_BYTES + 1, "fake"), &device),
                   FERRY_ERR_LIMIT, "1024 bytes");
    const char *list = "fake";
    for (size_t count = 1; count < 32; count++)
        list = text_of("absent,%s", list);
    ferry_device_close(open_device(list));
    assert_refused(ferry_device_open(text_of("%s,fake", list), &device), FERRY_ERR_LIMIT,
                   "32 preferences");
}

TEST(each_open_needs_its_close)
{
    ferry_device *first = open_device("fake"), *second = open_device("fake:0");
    assert_ptr_equal(first, second);
    ferry_device_close(first);
    assert_int_equal(fake.live[FAKE_DEVICE], 1);
    ferry_device_close(second);
    assert_int_equal(fake.live[FAKE_DEVICE], 0);
}

TEST(a_width_that_the_device_lacks_is_refused)
{
    ferry_device *opened;
    list_three_backends();
    assert_ok(ferry_device_open("first:0", &opened));
    size_t lanes = ferry_device_get_info(opened)->lanes;
    ferry_device_close(opened);
    const char *wrong[] = {text_of("%zu", 2 * lanes), text_of("%zux", lanes), "wide"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        setenv("FERRY_LANES", wrong[i], 1);
        assert_invalid(ferry_device_open("first:0", &opened), "FERRY_LANES", wrong[i]);
    }
    setenv("FERRY_LANES", text_of(" %zu\r", lanes), 1);
    assert_opens("first:0", "first:0");
}
