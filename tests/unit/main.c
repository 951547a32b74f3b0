/* The unit tests. Each argument is a filter, as for ferry-conformance. */
#include "unit.h"

#include <dlfcn.h>
#include <ftw.h>
#include <limits.h>
#include <sys/stat.h>

static char folder[PATH_MAX], library[PATH_MAX];

const char *fake_library(void)
{
    return library;
}

const char *scratch_folder(void)
{
    return folder;
}

const char *write_file(const char *name, const char *text)
{
    char *path = text_of("%s/%s", folder, name);
    for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    FILE *file = fopen(path, "we");
    if (!file || fputs(text, file) < 0 || fclose(file) != 0)
        fail_with("cannot write %s", path);
    return path;
}

const char *use_config(const char *text)
{
    static size_t count;
    const char *path = write_file(text_of("plugins-%zu.conf", count++), text);
    setenv("FERRY_PLUGINS_CONF", path, 1);
    return path;
}

ferry_device *open_device(const char *selector)
{
    ferry_device *device = NULL;
    assert_ok(ferry_device_open(selector, &device));
    return device;
}

ferry_queue *create_queue(ferry_device *device)
{
    ferry_queue *queue = NULL;
    assert_ok(ferry_queue_create(device, &queue));
    return queue;
}

void *allocate(ferry_device *device, size_t bytes)
{
    void *address = NULL;
    assert_ok(ferry_alloc(device, FERRY_MEM_DEVICE, bytes, &address));
    return address;
}

ferry_program *create_program(ferry_device *device)
{
    ferry_program *program = NULL;
    assert_ok(ferry_program_create(device, &(ferry_program_desc){.code = "any"}, &program));
    return program;
}

ferry_status launch_kernel(ferry_queue *queue, ferry_program *program, const char *name,
                           ferry_launch_desc desc)
{
    ferry_kernel *kernel = NULL;
    ferry_status status = ferry_program_kernel(program, name, &kernel);
    return status == FERRY_OK ? ferry_launch(queue, kernel, &desc) : status;
}

static void start_afresh(void)
{
    const char *settings[] = {"FERRY_BACKEND", "FERRY_TUNING",       "FERRY_CHECK",
                              "FERRY_TRACE",   "FERRY_CACHE_MAX_MB", "FERRY_LANES"};
    for (size_t i = 0; i < COUNT_OF(settings); i++)
        unsetenv(settings[i]);
    setenv("HOME", folder, 1);
    setenv("XDG_CONFIG_HOME", text_of("%s/unused", folder), 1);
    setenv("FERRY_CACHE_DIR", text_of("%s/cache-%zx", folder, (size_t)random_bits()), 1);
    ferry_log_set_callback(FERRY_LOG_WARNING, NULL, NULL);
    fake_reset();
    use_config(text_of("[fake]\nlibrary = \"%s\"\n", library));
}

static void check_plugin(void)
{
    if (fake.broken_rule)
        fail_with("the core broke the rule that %s", fake.broken_rule);
    for (size_t kind = 0; kind < FAKE_OBJECT_KINDS; kind++)
        if (fake.live[kind])
            fail_with("%zu of fake_object %zu are still alive", fake.live[kind], kind);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status;
    (void)type;
    (void)place;
    return remove(path);
}

int main(int argc, char **argv)
{
    Dl_info plugin;
    const char *temporary = getenv("TMPDIR");
    snprintf(folder, sizeof folder, "%s/ferry-unit-XXXXXX", temporary ? temporary : "/tmp");
    if (!dladdr(fake.infos[0].name, &plugin) || !realpath(plugin.dli_fname, library) ||
        !mkdtemp(folder)) {
        perror(folder);
        return EXIT_FAILURE;
    }
    int status = run_registered_tests(&(run_options){.filters = argv + 1,
                                                     .filter_count = (size_t)argc - 1,
                                                     .before_each = start_afresh,
                                                     .when_passed = check_plugin});
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    return status;
}
