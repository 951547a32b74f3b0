/* Opening the device, and what it says of itself. */
#include "suite.h"

#include <ctype.h>

static void assert_opens_this_device(const char *selector)
{
    ferry_device *again = NULL;
    assert_ok(ferry_device_open(selector, &again));
    assert_ptr_equal(again, device);
    ferry_device_close(again);
}

TEST(selector_opens_the_same_handle)
{
    char *shouted = text_of("  %s ", info->selector);
    for (char *at = shouted; *at; at++)
        *at = (char)(*at == '_' ? '-' : toupper((unsigned char)*at));
    assert_opens_this_device(NULL);
    assert_opens_this_device(info->selector);
    assert_opens_this_device(shouted);
    assert_opens_this_device(text_of("%s:9999,%s", info->backend, info->selector));
    assert_device_works();
}

TEST(info_is_complete)
{
    assert_true(info->struct_bytes >= sizeof *info);
    assert_ptr_equal(strstr(info->selector, text_of("%s:", info->backend)), info->selector);
    assert_true(info->name[0] && info->vendor[0] && info->driver[0]);
    assert_between(info->local_bytes, 16 << 10, SIZE_MAX);
    assert_between(info->max_group_items, 64, SIZE_MAX);
    assert_between(info->max_alloc_bytes, 1 << 20, info->memory_bytes);
    assert_between(info->compute_units, 1, SIZE_MAX);
    assert_between(info->lanes, 1, info->max_group_items);
    assert_between(info->max_arg_bytes, 256, SIZE_MAX);
    assert_between(info->pointer_align, 1, 512);
    assert_int_equal(info->pointer_align & (info->pointer_align - 1), 0);
    assert_true(info->formats & 1U << FERRY_FORMAT_PORTABLE);
    for (size_t axis = 0; axis < 3; axis++) {
        assert_between(info->max_group_size[axis], 1, info->max_group_items);
        assert_between(info->max_groups[axis], 65535, SIZE_MAX);
    }
}

TEST(backend_is_listed)
{
    size_t count = 0, found = 0;
    assert_ok(ferry_backend_count(&count));
    for (size_t i = 0; i < count && !found; i++) {
        const ferry_backend_info *backend = NULL;
        assert_ok(ferry_backend_query(i, &backend));
        if (strcmp(backend->name, info->backend) == 0) {
            assert_true(backend->enabled && backend->loaded);
            assert_string_equal(backend->reason, "");
            found = backend->device_count;
        }
    }
    assert_int_not_equal(found, 0);
}

TEST(absent_device_is_refused)
{
    ferry_device *none = device;
    assert_refused(ferry_device_open("abacus", &none), FERRY_ERR_UNAVAILABLE, "abacus",
                   info->backend);
    assert_null(none);
    assert_refused(ferry_device_open(text_of("%s:9999", info->backend), &none),
                   FERRY_ERR_UNAVAILABLE, "9999");
    assert_invalid(ferry_device_open(text_of("%s:fast", info->backend), &none), "fast");
    assert_device_works();
}
