#include "kernels/shared.h"
#include "suite.h"

enum { MAX_PROGRAMS = 64 };

static struct {
    const char *file;
    ferry_program *program;
} built[MAX_PROGRAMS];
static size_t built_count;

embedded_file find_embedded(const char *name)
{
    const embedded_file *file = embedded_files;
    while (file->name && strcmp(file->name, name) != 0)
        file++;
    return *file;
}

static ferry_program *suite_program(const char *file)
{
    for (size_t i = 0; i < built_count; i++)
        if (strcmp(built[i].file, file) == 0)
            return built[i].program;
    embedded_file source = find_embedded(file);
    if (!source.bytes)
        fail_with("%s is not among the suite's kernels", file);
    ferry_header shared = {"shared.h", find_embedded("shared.h").bytes};
    ferry_program_desc desc = {.code = source.bytes,
                               .name = file,
                               .headers = &shared,
                               .header_count = 1,
                               .defines = (const char *[]){"TWO_TYPES"},
                               .define_count = !tries_lanes_on(FERRY_I32)};
    assert_between(built_count, 0, MAX_PROGRAMS - 1);
    assert_ok(ferry_program_create(device, &desc, &built[built_count].program));
    built[built_count].file = source.name;
    return built[built_count++].program;
}

ferry_kernel *find_suite_kernel(const char *file, const char *name)
{
    ferry_kernel *kernel = NULL;
    ferry_status status = ferry_program_kernel(suite_program(file), name, &kernel);
    assert_ok(status == FERRY_ERR_INVALID ? FERRY_OK : status);
    return kernel;
}

ferry_kernel *suite_kernel(const char *file, const char *name)
{
    ferry_kernel *kernel = find_suite_kernel(file, name);
    if (!kernel)
        fail_with("%s", ferry_last_error());
    return kernel;
}

void release_programs(void)
{
    while (built_count > 0)
        ferry_program_destroy(built[--built_count].program);
}

bool next_shape(const ferry_kernel *kernel, size_t index, size_t cheap, shape *out)
{
    /* The most telling come first: several axes with a last run of lanes that is not full. */
    static const shape shapes[] = {{5, 3, 3},  {1, 1, 1},   {64, 2, 1},   {2, 1, 1},   {31, 1, 1},
                                   {32, 1, 1}, {33, 1, 1},  {1, 17, 1},   {16, 16, 1}, {255, 1, 1},
                                   {3, 2, 37}, {256, 1, 1}, {1000, 1, 1}, {1024, 1, 1}};
    size_t limit = info->is_gpu ? COUNT_OF(shapes) : cheap;
    if (index >= by_level(smaller_of(cheap, 2), limit, COUNT_OF(shapes)))
        return false;
    size_t most = ferry_kernel_get_info(kernel)->max_group_items;
    *out = shapes[index];
    if (shape_items(*out) > most || out->z > info->max_group_size[2])
        *out = (shape){smaller_of(most, shape_items(*out)), 1, 1};
    return true;
}

ferry_status launch_groups(ferry_kernel *kernel, size_t groups, shape group, const ferry_arg *args,
                           size_t arg_count)
{
    return ferry_launch(queue, kernel,
                        &(ferry_launch_desc){.dims = 3,
                                             .items = {groups * group.x, group.y, group.z},
                                             .group = {group.x, group.y, group.z},
                                             .args = args,
                                             .arg_count = arg_count});
}

void launch_slow_work(ferry_queue *on, void *data, void *mirror)
{
    enum { WORDS = SLOW_BYTES / sizeof(uint32_t) };
    uint32_t rounds = (uint32_t)by_level(10, 100000, 100000), *words = mirror;
    for (uint32_t round = 0; round < rounds; round++)
        for (size_t i = 0; i < WORDS; i++)
            words[i] = scramble(words[i] ^ words[i] >> 7);
    assert_ok(ferry_launch(
        on, suite_kernel("launch.c", "scramble_slowly"),
        &(ferry_launch_desc){.items = {WORDS},
                             .group = {WORDS},
                             .args = ARGS(ferry_arg_ptr(data), VALUE(uint32_t, rounds))}));
}

void assert_device_works(void)
{
    uint32_t words[64];
    random_fill(words, sizeof words);
    region data = region_holding(words, sizeof words);
    assert_ok(launch_groups(
        suite_kernel("launch.c", "add"), 2, (shape){32, 1, 1},
        ARGS(ferry_arg_ptr(data.device), VALUE(uint64_t, COUNT_OF(words)), VALUE(uint32_t, 5))));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        store_integer(FERRY_U32, data.host, i, words[i] + 5);
    region_verify(data);
}
