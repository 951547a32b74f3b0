/* FERRY_LOG and the callback. */
#include "log_capture.h"
#include "unit.h"

#include <fcntl.h>
#include <unistd.h>

/* What stderr gets from an open, a build and a warning about the cache. */
static const char *printed_with(const char *setting)
{
    enum { CAPACITY = 8192 };
    const char *path = write_file("stderr", "");
    setenv("FERRY_CACHE_DIR", path, 1);
    int file = open(path, O_RDWR | O_CLOEXEC), usual = dup(STDERR_FILENO);
    setenv("FERRY_LOG", setting, 1);
    dup2(file, STDERR_FILENO);
    ferry_device *device = open_device("fake");
    ferry_program_destroy(create_program(device));
    ferry_device_close(device);
    dup2(usual, STDERR_FILENO);
    unsetenv("FERRY_LOG");
    char *text = test_memory(CAPACITY);
    assert_between(pread(file, text, CAPACITY - 1, 0), 0, CAPACITY);
    close(usual);
    close(file);
    return text;
}

TEST(variable_chooses_how_much_goes_to_stderr)
{
    static const struct {
        const char *setting;
        size_t levels;
    } cases[] = {{"", 0},     {"0", 0}, {"off", 0},   {"warning", 1},
                 {"info", 2}, {"1", 2}, {"debug", 3}, {"DEBUG", 3}};
    static const char *const lines[] = {"ferry warning: cannot write", "ferry info: chose fake:0",
                                        "ferry debug: compiling"};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        describe_case("FERRY_LOG=%s", cases[i].setting);
        const char *text = printed_with(cases[i].setting);
        assert_int_equal(*text != '\0', cases[i].levels > 0);
        for (size_t level = 0; level < COUNT_OF(lines); level++)
            assert_int_equal(strstr(text, lines[level]) != NULL, level < cases[i].levels);
    }
}

TEST(callback_takes_the_place_of_stderr_until_it_is_removed)
{
    capture_log(FERRY_LOG_INFO);
    assert_string_equal(printed_with("debug"), "");
    const char *log = captured_log();
    assert_mentions(log, getenv("FERRY_PLUGINS_CONF"), fake_library(), "chose fake:0",
                    "the selector 'fake'");
    assert_null(strstr(log, "compiling"));
    assert_mentions(printed_with("info"), "chose fake:0");
}

TEST(log_says_why_a_backend_was_passed_over)
{
    use_config(text_of("[gone]\nlibrary = /absent.so\n[fake]\nlibrary = \"%s\"\n", fake_library()));
    capture_log(FERRY_LOG_INFO);
    ferry_device_close(open_device(NULL));
    assert_mentions(captured_log(), "gone", "/absent.so does not exist", "chose fake:0");
}
