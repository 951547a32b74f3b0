/* rocm-builds ARCHITECTURE VARIANTS FILE... has AMD's compiler build each listed variant whose name
 * holds VARIANTS, which must spill no vector register, and each file, which must draw no warning.
 */
#include <err.h>
#include <ferry/ferry.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/handle.h"
#include "ops/variant.h"
#include "rocm_offline.h"

extern const ferry_prebuilt listed_variants[];

/* A scalar register spills into a lane of a vector one, which costs little outside a stencil's
 * sums.
 */
static bool builds_variant(ferry_device *device, const char *variant)
{
    char words[256], *rest = words;
    snprintf(words, sizeof words, "%s", variant);
    const char *name = strsep(&rest, " ");
    ferry_setting settings[16] = {0};
    for (ferry_setting *setting = settings; rest; setting++) {
        setting->name = strsep(&rest, "=");
        setting->text = strsep(&rest, " ");
        for (ferry_type type = 1; ferry_type_bytes(type); type++)
            setting->type = strcmp(setting->text, ferry_type_name(type)) ? setting->type : type;
    }
    if (ferry_variant_get(ferry_handle_object(FERRY_HANDLE_DEVICE, device), name, settings,
                          &(ferry_kernel *){NULL}) != FERRY_OK) {
        warnx("%s: %s", variant, ferry_last_error());
        return false;
    }
    unsigned spills = rocm_vector_spills +
                      (strstr(variant, "correlate/blocks TYPE=f32") ? rocm_scalar_spills : 0);
    if (spills > 0)
        warnx("%s spills %u registers", variant, spills);
    return spills == 0;
}

static bool builds_file(ferry_device *device, const char *path)
{
    ferry_program *program;
    ferry_status status =
        ferry_program_create(device, &(ferry_program_desc){.path = path}, &program);
    const char *complaint = status == FERRY_OK ? ferry_program_log(program) : ferry_last_error();
    bool is_clean = *complaint == '\0';
    fputs(complaint, stderr);
    ferry_program_destroy(program);
    return is_clean;
}

static bool names_its_limits(ferry_device *device)
{
    ferry_program_desc hungry = {
        .code = "FERRY_KERNEL void k(FERRY_GLOBAL int *x) { FERRY_LOCAL_ARRAY(int, a, 99999);"
                "a[*x] = 1; ferry_barrier(); *x = a[3]; }"};
    bool is_right =
        ferry_program_create(device, &hungry, &(ferry_program *){NULL}) == FERRY_ERR_LIMIT &&
        ferry_device_get_info(device)->max_items[0] == UINT32_MAX;
    if (!is_right)
        warnx("a limit is wrong: %s", ferry_last_error());
    return is_right;
}

int main(int argc, char **argv)
{
    if (argc < 4)
        errx(EXIT_FAILURE, "name an architecture, the variants and a file");
    rocm_architecture = argv[1];
    ferry_device *device;
    if (ferry_device_open("opencl", &device) != FERRY_OK)
        errx(EXIT_FAILURE, "%s", ferry_last_error());
    size_t variants = 0, failed = !names_its_limits(device);
    for (const ferry_prebuilt *each = listed_variants; each->key; each++) {
        if (strstr(each->key, argv[2]) && !strstr(each->flavour, "NVIDIA")) {
            variants++;
            failed += !builds_variant(device, strchr(each->key, ' ') + 1);
        }
    }
    for (int i = 3; i < argc; i++)
        failed += !builds_file(device, argv[i]);
    printf("%s: %zu variants and %d files; %zu failed\n", ferry_device_get_info(device)->name,
           variants, argc - 3, failed);
    ferry_device_close(device);
    return variants > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
