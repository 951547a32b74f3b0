/* The program cache. The plugin's code for a program is its source, so a test picks its size. */
#include "log_capture.h"
#include "unit.h"

#include <fcntl.h>
#include <glob.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

/* Builds on a device of its own, checks the signatures, and says whether that took a compile. */
static bool compiles(ferry_program_desc desc)
{
    ferry_device *device = open_device("fake");
    ferry_program *program;
    ferry_kernel *kernel;
    const char *last_error = text_of("%s", ferry_last_error());
    capture_log(FERRY_LOG_DEBUG);
    assert_ok(ferry_program_create(device, &desc, &program));
    assert_string_equal(ferry_last_error(), last_error);
    assert_ok(ferry_program_kernel(program, "big", &kernel));
    const ferry_kernel_info *info = ferry_kernel_get_info(kernel);
    assert_int_equal(info->param_count, 1);
    assert_int_equal(info->params[0].kind, FERRY_PARAM_VALUE);
    assert_int_equal(info->params[0].bytes, FAKE_BIG_BYTES);
    ferry_program_destroy(program);
    ferry_device_close(device);
    return strstr(captured_log(), "compiling") != NULL;
}

#define SOURCE(...) ((ferry_program_desc){.code = __VA_ARGS__})
static const ferry_program_desc plain = {.code = "any"};

static void assert_compiles_once(ferry_program_desc desc)
{
    assert_true(compiles(desc));
    assert_false(compiles(desc));
}

static ferry_program_desc filled_with(char letter, size_t bytes)
{
    return (ferry_program_desc){.code = memset(test_memory(bytes + 1), letter, bytes)};
}

typedef struct files {
    size_t count, bytes;
    const char *first;
} files;

static files cache_files(const char *pattern)
{
    glob_t list = {0};
    files found = {.first = ""};
    glob(text_of("%s/%s", getenv("FERRY_CACHE_DIR"), pattern), 0, NULL, &list);
    for (struct stat file; found.count < list.gl_pathc; found.count++)
        found.bytes += stat(list.gl_pathv[found.count], &file) == 0 ? (size_t)file.st_size : 0;
    if (found.count)
        found.first = text_of("%s", list.gl_pathv[0]);
    globfree(&list);
    return found;
}

static void set_age(const char *path, time_t seconds)
{
    struct timespec then = {.tv_sec = time(NULL) - seconds};
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[]){then, then}, 0), 0);
}

static void flip_byte(const char *path, off_t at)
{
    unsigned char byte = 0;
    int fd = open(path, O_RDWR | O_CLOEXEC);
    assert_int_equal(pread(fd, &byte, 1, at), 1);
    byte ^= 0x40;
    assert_int_equal(pwrite(fd, &byte, 1, at), 1);
    close(fd);
}

TEST(key_covers_source_defines_and_headers)
{
    assert_compiles_once(plain);
    assert_compiles_once(SOURCE("other"));
    assert_compiles_once(SOURCE("any", .name = "named.c"));
    const char *defines[] = {"A=1", "A=2", "B=1"};
    const ferry_header headers[] = {{"a.h", "1"}, {"a.h", "2"}, {"a.h", ""}};
    for (size_t i = 0; i < COUNT_OF(defines); i++)
        assert_compiles_once(SOURCE("A B", .defines = &defines[i], .define_count = 1));
    for (size_t i = 0; i < COUNT_OF(headers); i++)
        assert_compiles_once(
            SOURCE("# /* c */ include \"a.h\"", .headers = &headers[i], .header_count = 1));
    assert_false(compiles(plain));
}

static const char *compiler;

static ferry_status name_compiler(ferry_plugin_device *device, char *text, size_t capacity)
{
    (void)device;
    snprintf(text, capacity, "%s", compiler);
    return FERRY_OK;
}

TEST(key_covers_device_driver_and_compiler)
{
    fake.table.compiler_id = name_compiler;
    compiler = "first";
    assert_compiles_once(plain);
    const char **texts[] = {&fake.infos[0].name, &fake.infos[0].driver, &compiler};
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        *texts[i] = "second";
        use_config(text_of("[fake]\nlibrary = \"%s\"\n", fake_library()));
        assert_compiles_once(plain);
    }
}

TEST(changed_file_is_never_stale)
{
    fake.infos[0].formats |= 1U << FERRY_FORMAT_OPENCL_C;
    const char *path = write_file("main.c", "#define NAME \"p.h\"\n# /* c */ include NAME\n");
    for (ferry_format format = FERRY_FORMAT_PORTABLE; format <= FERRY_FORMAT_OPENCL_C; format++) {
        write_file("p.h", "first");
        assert_compiles_once((ferry_program_desc){.path = path, .format = format});
        write_file("p.h", "second");
        assert_compiles_once((ferry_program_desc){.path = path, .format = format});
    }
}

TEST(native_source_that_may_read_a_file_is_not_cached)
{
    fake.infos[0].formats |= 1U << FERRY_FORMAT_OPENCL_C;
    const char *forms[] = {
        "#include \"other.h\"", " # /**/\tinclude<other.h>", "#include CHOSEN",
        "#if __has_include( \"other.h\")\n#endif",
        "#ifdef A\n#define B \"a.h\"\n#else\n#define B \"b.h\"\n#endif\n#include B"};
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        describe_case("%s", forms[i]);
        const ferry_header headers[] = {{"in.h", forms[i]}, {"a.h", ""}, {"b.h", ""}};
        assert_true(compiles(SOURCE(forms[i], .format = FERRY_FORMAT_OPENCL_C)));
        assert_true(compiles(SOURCE("#include \"in.h\"", .format = FERRY_FORMAT_OPENCL_C,
                                    .headers = headers, .header_count = COUNT_OF(headers))));
    }
    assert_int_equal(cache_files("*").count, 0);
    assert_compiles_once(
        SOURCE("// an #include here is a remark", .format = FERRY_FORMAT_OPENCL_C));
}

TEST(warnings_are_kept)
{
    ferry_device *device = open_device("fake");
    for (int build = 0; build < 2; build++) {
        ferry_program *program;
        size_t calls = fake.calls;
        assert_ok(ferry_program_create(device, &SOURCE("#warning own\ndoubtful"), &program));
        assert_int_equal(fake.calls - calls, 2 - build);
        assert_mentions(ferry_program_log(program), "source:1: warning: #warning own",
                        "it is doubtful");
        ferry_program_destroy(program);
    }
    assert_string_equal(ferry_program_log(NULL), "");
    ferry_device_close(device);
}

TEST(damaged_entry_is_built_again_and_replaced)
{
    assert_compiles_once(plain);
    files entry = cache_files("*.ferry");
    for (off_t at = 0; at < (off_t)entry.bytes; at += 5) {
        describe_case("byte %jd", (intmax_t)at);
        flip_byte(entry.first, at);
        assert_true(compiles(plain));
        assert_int_equal(truncate(entry.first, at), 0);
        assert_true(compiles(plain));
    }
    assert_false(compiles(plain));
}

TEST(foreign_entry_is_built_again)
{
    assert_compiles_once(plain);
    const char *path = cache_files("*.ferry").first, *aside = text_of("%s.aside", path);
    flip_byte(path, 8);
    assert_true(compiles(plain));
    assert_mentions(captured_log(), path, "has format version");

    assert_int_equal(rename(path, aside), 0);
    assert_true(compiles(SOURCE("other")));
    assert_int_equal(rename(cache_files("*.ferry").first, path), 0);
    assert_true(compiles(plain));
    assert_mentions(captured_log(), "another program");

    assert_int_equal(unlink(path), 0);
    assert_int_equal(mkfifo(path, 0600), 0);
    assert_compiles_once(plain);
}

TEST(entry_that_the_driver_refuses_is_built_again)
{
    assert_compiles_once(plain);
    fake.fail_slot = "program_load";
    fake.fail_countdown = 1;
    assert_true(compiles(plain));
    assert_mentions(captured_log(), "the driver refuses it");
}

TEST(unwritable_cache_costs_only_a_compile)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    bool compiled = compiles(plain);
    setrlimit(RLIMIT_FSIZE, &usual);
    assert_true(compiled);
    assert_int_equal(cache_files("*").count, 0);

    setenv("FERRY_CACHE_DIR", text_of("%s/below", write_file("a-file", "")), 1);
    assert_true(compiles(plain));
    assert_true(compiles(plain));
    assert_mentions(captured_log(), "cannot write", "a-file/below", "not a directory");
}

TEST(folder_follows_the_xdg_rules)
{
    unsetenv("FERRY_CACHE_DIR");
    setenv("XDG_CACHE_HOME", text_of("%s/x d\xc3\xa9", scratch_folder()), 1);
    assert_compiles_once(plain);
    assert_mentions(captured_log(), "/x d\xc3\xa9/ferry/");
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_compiles_once(plain);
    assert_mentions(captured_log(), text_of("%s/.cache/ferry/", scratch_folder()));
}

TEST(limit_evicts_the_least_used_and_nothing_else)
{
    setenv("FERRY_CACHE_MAX_MB", "1", 1);
    ferry_program_desc used = filled_with('a', 400000), unused = filled_with('b', 400000);
    assert_true(compiles(used));
    const char *entry = cache_files("*.ferry").first, *own = entry + strlen(scratch_folder());
    const char *others[] = {
        write_file(text_of("%s.bak", own), used.code),
        write_file(text_of("%.*s/notes.ferry", (int)(strrchr(own, '/') - own), own), used.code)};
    for (size_t i = 0; i < COUNT_OF(others); i++)
        set_age(others[i], 100000);
    assert_true(compiles(unused));
    set_age(entry, 1000);
    nanosleep(&(struct timespec){.tv_nsec = 20000000}, NULL); /* a tick of the files' clock */
    assert_false(compiles(used));

    assert_compiles_once(filled_with('c', 400000));
    assert_false(compiles(used));
    assert_true(compiles(unused));
    assert_true(compiles(filled_with('d', 2 << 20)));
    assert_int_equal(cache_files("[0-9a-f]*.ferry").count, 2);
    for (size_t i = 0; i < COUNT_OF(others); i++)
        assert_int_equal(access(others[i], F_OK), 0);
}

TEST(limit_of_zero_is_off_and_a_malformed_one_is_refused)
{
    assert_compiles_once(plain);
    setenv("FERRY_CACHE_MAX_MB", "0", 1);
    assert_true(compiles(plain));
    ferry_device *device = open_device("fake");
    ferry_program *program;
    const char *values[] = {"1G", "-1", "0.5", "off"};
    for (size_t i = 0; i < COUNT_OF(values); i++) {
        setenv("FERRY_CACHE_MAX_MB", values[i], 1);
        assert_invalid(ferry_program_create(device, &plain, &program), "FERRY_CACHE_MAX_MB",
                       values[i]);
    }
    ferry_device_close(device);
}

static pid_t start_filler(size_t programs, size_t bytes)
{
    char self[PATH_MAX];
    assert_non_null(realpath("/proc/self/exe", self));
    char *argv[] = {text_of("%s/cache-filler", dirname(self)), text_of("%zu", programs),
                    text_of("%zu", bytes), NULL};
    pid_t child;
    assert_int_equal(posix_spawn(&child, argv[0], NULL, NULL, argv, environ), 0);
    return child;
}

static int wait_for(pid_t child, int options)
{
    int status = -1;
    assert_int_equal(waitpid(child, &status, options), child);
    return status;
}

TEST(many_processes_fill_and_evict_at_once)
{
    setenv("FERRY_CACHE_MAX_MB", "1", 1);
    pid_t children[8];
    for (size_t i = 0; i < COUNT_OF(children); i++)
        children[i] = start_filler(100, 20000);
    for (size_t i = 0; i < COUNT_OF(children); i++)
        assert_int_equal(wait_for(children[i], 0), 0);
    assert_between(cache_files("*.ferry").bytes, 1 << 19, 1 << 20);
    assert_int_equal(cache_files("*.part-*").count, 0);
}

TEST(process_killed_while_writing_leaves_no_entry)
{
    enum { BYTES = 4 << 20 };
    setenv("FERRY_CACHE_MAX_MB", "32", 1);
    pid_t child = start_filler(1000, BYTES);
    do {
        kill(child, SIGCONT);
        nanosleep(&(struct timespec){.tv_nsec = 200000}, NULL);
        kill(child, SIGSTOP);
        assert_true(WIFSTOPPED(wait_for(child, WUNTRACED)));
    } while (cache_files("*.part-*").count == 0);
    kill(child, SIGKILL);
    wait_for(child, 0);

    const char *partial = cache_files("*.part-*").first;
    assert_int_not_equal(access(text_of("%.*s", (int)strlen(partial) - 12, partial), F_OK), 0);
    assert_int_equal(wait_for(start_filler(3, BYTES), 0), 0);
    set_age(partial, 2 * 3600);
    assert_compiles_once(plain);
    assert_int_equal(cache_files("*.part-*").count, 0);
}
