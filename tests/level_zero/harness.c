#include "harness.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

test_bed bed;

bool device_computes(void)
{
    return !getenv("SetCommandStreamReceiver");
}

__attribute__((format(printf, 2, 3))) static ferry_status keep_error(ferry_status status,
                                                                     const char *format, ...)
{
    va_list args;
    va_start(args, format);
    vsnprintf(bed.error, sizeof bed.error, format, args);
    va_end(args);
    return status;
}

__attribute__((format(printf, 2, 3))) static void keep_log(ferry_log_level level,
                                                           const char *format, ...)
{
    (void)level;
    va_list args;
    va_start(args, format);
    vsnprintf(bed.log, sizeof bed.log, format, args);
    va_end(args);
}

static ferry_status keep_code(ferry_binary *binary, const void *code, size_t bytes)
{
    binary->code = memcpy(test_malloc(bytes), code, bytes);
    binary->size = bytes;
    return FERRY_OK;
}

static ferry_status count_kernel(ferry_binary *binary, const char *name, const char *symbol,
                                 const ferry_kernel_info *info)
{
    assert_string_equal(name, symbol);
    assert_non_null(info->params);
    binary->kernel_count++;
    return FERRY_OK;
}

static ferry_status ignore_warnings(ferry_binary *binary, const char *log, size_t bytes)
{
    (void)bytes;
    assert_true(binary && log);
    return FERRY_OK;
}

static const ferry_plugin *load_plugin(void)
{
    const char *path = getenv("FERRY_TEST_PLUGIN");
    assert_non_null(path);
    void *library = dlopen(path, RTLD_NOW);
    if (!library)
        fail_msg("%s", dlerror());
    const ferry_plugin *(*entry)(void) = NULL;
    void *symbol = dlsym(library, "ferry_plugin_entry");
    memcpy(&entry, &symbol, sizeof entry);
    return entry();
}

int bed_open(void **state)
{
    static const ferry_host host = {.struct_bytes = sizeof host,
                                    .fail = keep_error,
                                    .log = keep_log,
                                    .binary_set_code = keep_code,
                                    .binary_add_kernel = count_kernel,
                                    .binary_set_log = ignore_warnings};
    (void)state;
    bed.plugin = load_plugin();
    bed.plugin->attach(&host);
    size_t count = 0;
    assert_ok(bed.plugin->device_count(&count));
    assert_ok(bed.plugin->device_describe(0, &bed.info, &bed.traits));
    assert_ok(bed.plugin->device_open(0, &bed.device));
    assert_ok(bed.plugin->queue_create(bed.device, &bed.queue));
    print_message("%s, driver %s\n", bed.info.name, bed.info.driver);
    return 0;
}

int bed_close(void **state)
{
    (void)state;
    if (!bed.queue)
        return 0;
    /* One test loses the device on purpose. */
    bed.plugin->queue_finish(bed.queue);
    bed.plugin->queue_destroy(bed.queue);
    bed.plugin->device_close(bed.device);
    return 0;
}

ferry_plugin_memory bed_alloc(ferry_mem_kind kind, size_t bytes)
{
    ferry_plugin_memory memory = {.bytes = bytes, .kind = kind};
    assert_ok(bed.plugin->memory_alloc(bed.device, &memory));
    assert_int_equal((uintptr_t)memory.address % 128, 0);
    return memory;
}

ferry_plugin_span bed_span(const ferry_plugin_memory *memory, size_t offset)
{
    return (ferry_plugin_span){memory, offset, (char *)memory->address + offset};
}

ferry_plugin_arg bed_pointer(const ferry_plugin_memory *memory, size_t offset)
{
    return (ferry_plugin_arg){.kind = FERRY_ARG_PTR, .offset = offset, .memory = memory};
}

void bed_download(void *to, const ferry_plugin_memory *from, size_t offset, size_t bytes)
{
    ferry_plugin_span dst = {.address = to}, src = bed_span(from, offset);
    assert_ok(bed.plugin->copy(bed.queue, &dst, &src, bytes));
    assert_ok(bed.plugin->queue_finish(bed.queue));
}

void bed_expect_bytes(const void *got, const void *wanted, size_t bytes)
{
    if (device_computes() && memcmp(got, wanted, bytes) != 0)
        fail_msg("[wrong result] in %zu bytes", bytes);
}

void *read_test_module(size_t *size)
{
    enum { CAPACITY = 1 << 20 };
    FILE *file = fopen(TEST_MODULE, "rb");
    assert_non_null(file);
    void *code = malloc(CAPACITY);
    *size = fread(code, 1, CAPACITY, file);
    assert_true(feof(file));
    fclose(file);
    return code;
}

bed_kernel bed_kernel_load(const void *code, size_t size, const char *name)
{
    bed_kernel opened = {0};
    ferry_plugin_code spirv = {.format = FERRY_FORMAT_SPIRV, .bytes = code, .size = size};
    assert_ok(bed.plugin->program_load(bed.device, &spirv, &opened.program));
    assert_ok(bed.plugin->kernel_create(opened.program, name, &opened.info, &opened.kernel));
    return opened;
}

bed_kernel bed_kernel_open(const char *name)
{
    size_t size = 0;
    void *code = read_test_module(&size);
    bed_kernel opened = bed_kernel_load(code, size, name);
    free(code);
    return opened;
}

void bed_kernel_close(const bed_kernel *opened)
{
    bed.plugin->kernel_destroy(opened->kernel);
    bed.plugin->program_destroy(opened->program);
}

void bed_launch(const bed_kernel *opened, size_t items, const ferry_plugin_arg *args, bool indirect)
{
    ferry_plugin_launch launch = {.kernel = opened->kernel,
                                  .dims = 1,
                                  .groups = {1, 1, 1},
                                  .group = {items, 1, 1},
                                  .args = args,
                                  .arg_count = opened->info.param_count,
                                  .indirect = indirect};
    assert_ok(bed.plugin->launch(bed.queue, &launch));
}
