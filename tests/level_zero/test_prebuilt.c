/* Every variant that the build embedded, on Intel's driver in simulation mode: it becomes
 * machine code that spills no register, and the driver takes a launch of it. Nothing runs. */
#include "harness.h"
#include "spirv.h"

#include <string.h>

/* Only the variants whose key holds this; the first argument sets it. */
static const char *wanted = "";

static void launch_with_any_arguments(const bed_kernel *opened, const ferry_plugin_memory *memory)
{
    static const char zeros[2048];
    ferry_plugin_arg args[FERRY_MAX_ARGS];
    for (size_t i = 0; i < opened->info.param_count; i++) {
        ferry_param param = opened->info.params[i];
        assert_true(param.bytes <= sizeof zeros);
        if (param.kind == FERRY_PARAM_VALUE)
            args[i] = (ferry_plugin_arg){FERRY_ARG_VALUE, param.bytes, .value = zeros};
        else if (param.kind == FERRY_PARAM_LOCAL)
            args[i] = (ferry_plugin_arg){.kind = FERRY_ARG_LOCAL, .bytes = FERRY_LOCAL_ALIGN};
        else
            args[i] = bed_pointer(memory, 0);
    }
    bed_launch(opened, opened->info.max_group_items, args, false);
    assert_ok(bed.plugin->queue_finish(bed.queue));
}

/* Whether the kernel was built and launched; one that needs doubles may be refused instead. */
static bool try_kernel(const ferry_prebuilt *prebuilt, const ferry_plugin_memory *memory)
{
    ferry_spirv *spirv = NULL;
    ferry_spirv_error error;
    assert_int_equal(ferry_spirv_read(prebuilt->bytes, prebuilt->size, &spirv, &error), FERRY_OK);
    assert_int_equal(ferry_spirv_kernel_count(spirv), 1);
    const char *name = ferry_spirv_kernel_name(spirv, 0);
    bool suits = bed.info.has_f64 || !ferry_spirv_get_needs(spirv).f64;
    if (suits) {
        bed_kernel opened = bed_kernel_load(prebuilt->bytes, prebuilt->size, name);
        launch_with_any_arguments(&opened, memory);
        bed_kernel_close(&opened);
    }
    ferry_spirv_destroy(spirv);
    return suits;
}

static void staging_kernels_build_without_spills(void **state)
{
    (void)state;
    ferry_plugin_memory memory = bed_alloc(FERRY_MEM_DEVICE, 4096);
    size_t count = 0, built = 0, spilling = 0;
    for (const ferry_prebuilt *each = bed.plugin->prebuilt; each->key; each++) {
        if (!strstr(each->key, wanted))
            continue;
        count++;
        assert_memory_equal(each->flavour, bed.traits.prebuilt_flavour, strlen(each->flavour));
        bed.log[0] = 0;
        built += try_kernel(each, &memory);
        if (strstr(bed.log, "spills")) {
            print_error("%s: %s\n", each->key, bed.log);
            spilling++;
        }
    }
    print_message("%zu kernels built; %zu need doubles, which the device lacks\n", built,
                  count - built);
    assert_true(built > 0);
    assert_int_equal(spilling, 0);
    bed.plugin->memory_free(bed.device, &memory);
}

static void a_spill_would_be_noticed(void **state)
{
    (void)state;
    bed.log[0] = 0;
    bed_kernel hungry = bed_kernel_open("hungry");
    assert_non_null(strstr(bed.log, "kernel 'hungry' spills"));
    bed_kernel_close(&hungry);
}

int main(int argc, char **argv)
{
    if (argc > 1)
        wanted = argv[1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(staging_kernels_build_without_spills),
        cmocka_unit_test(a_spill_would_be_noticed),
    };
    return cmocka_run_group_tests(tests, bed_open, bed_close);
}
