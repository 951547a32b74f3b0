/* Plugins that are missing, foreign, older or newer. */
#include "unit.h"

#include <dlfcn.h>

/* The error from opening and the backend's own reason both give the cause. */
static void assert_unusable(bool loaded, const char *cause)
{
    ferry_device *device = NULL;
    const ferry_backend_info *backend = NULL;
    assert_refused(ferry_device_open("fake", &device), FERRY_ERR_UNAVAILABLE, cause);
    assert_ok(ferry_backend_query(0, &backend));
    assert_mentions(backend->reason, cause);
    assert_int_equal(backend->loaded, loaded);
    assert_int_equal(backend->device_count, 0);
}

static void use_library(const char *path)
{
    use_config(text_of("[fake]\nlibrary = \"%s\"\n", path));
}

TEST(missing_file)
{
    const char *path = text_of("%s/absent.so", scratch_folder());
    use_library(path);
    assert_unusable(false, text_of("%s does not exist", path));
}

TEST(file_that_is_no_library)
{
    const char *path = write_file("text.so", text_of("%0200d", 0));
    use_library(path);
    assert_unusable(false, text_of("does not load: %s", path));
}

TEST(plugin_that_is_cut_off_does_not_hide_the_next)
{
    char start[5000];
    const char *path = write_file("cut.so", "");
    FILE *whole = fopen(fake_library(), "re"), *cut = fopen(path, "we");
    assert_int_equal(fwrite(start, fread(start, 1, sizeof start, whole), 1, cut), 1);
    fclose(whole);
    fclose(cut);
    use_config(
        text_of("[cut]\nlibrary = \"%s\"\n[fake]\nlibrary = \"%s\"\n", path, fake_library()));
    ferry_device_close(open_device(NULL));
    assert_refused(ferry_device_open("cut", &(ferry_device *){NULL}), FERRY_ERR_UNAVAILABLE, path,
                   "cut off");
}

TEST(library_that_is_no_plugin)
{
    Dl_info libferry;
    assert_int_not_equal(dladdr(ferry_version(), &libferry), 0);
    use_library(realpath(libferry.dli_fname, test_memory(4096)));
    assert_unusable(false, "ferry_plugin_entry");
}

TEST(other_abi)
{
    fake.table.abi = FERRY_PLUGIN_ABI + 41;
    assert_unusable(false, text_of("ABI version %d", FERRY_PLUGIN_ABI + 41));
    assert_int_equal(fake.calls, 0);
}

TEST(table_that_ends_before_a_required_slot)
{
    fake.table.struct_bytes = offsetof(ferry_plugin, kernel_destroy) + 1;
    assert_unusable(false, "kernel_destroy");
    fake.table.struct_bytes = 0;
    assert_unusable(false, "attach");
}

TEST(required_slot_left_null)
{
    fake.table.launch = NULL;
    assert_unusable(false, "'launch'");
}

static ferry_status never_called(ferry_plugin_queue *queue, void **out)
{
    *out = NULL;
    fail_with("the core called a slot past the end of the table, for %p", (void *)queue);
}

TEST(older_table_lacks_only_optional_slots)
{
    fake.table.struct_bytes = offsetof(ferry_plugin, kernel_occupancy);
    fake.table.queue_native = never_called;
    fake.infos[0].has_images = true;
    ferry_device *device = open_device("fake");
    void *native = NULL;
    assert_false(ferry_device_get_info(device)->has_images);
    assert_refused(ferry_queue_native(ferry_device_queue(device), &native), FERRY_ERR_UNSUPPORTED,
                   "fake:0");
    ferry_device_close(device);
}

TEST(newer_table_is_taken_as_far_as_it_is_known)
{
    fake.table.struct_bytes += 64;
    ferry_device_close(open_device("fake"));
    assert_int_equal(fake.created[FAKE_DEVICE], 1);
}

TEST(optional_fill_has_a_fallback)
{
    fake.table.fill = NULL;
    ferry_device *device = open_device("fake");
    void *memory = allocate(device, 64);
    assert_ok(ferry_fill(ferry_device_queue(device), memory, "x", 1, 64));
    assert_int_equal(fake.launches, 1);
    assert_ok(ferry_free(memory));
    ferry_device_close(device);
}

TEST(driver_without_a_device)
{
    fake.device_count = 0;
    assert_unusable(true, "no device");
}

TEST(driver_that_fails_is_tried_again)
{
    ferry_device *device = NULL;
    fake.fail_countdown = 1;
    assert_refused(ferry_device_open("fake", &device), FERRY_ERR_UNAVAILABLE,
                   "device_count failed");
    ferry_device_close(open_device("fake"));
}

TEST(broken_plugin_does_not_hide_the_next)
{
    use_config(text_of("[text]\nlibrary = \"%s\"\n[fake]\nlibrary = \"%s\"\n",
                       write_file("text.so", "no library"), fake_library()));
    ferry_device *device = open_device(NULL);
    assert_string_equal(ferry_device_get_info(device)->backend, "fake");
    ferry_device_close(device);
}
