/* `ferry info`: gathers a description as JSON, and prints it as that or as text. */
#include "command.h"

#include <ferry/ferry.h>

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define NUMBER(field) #field, (json_int_t)info->field
#define TRIPLE(field) \
#field, (json_int_t)info->field[0], (json_int_t)info->field[1], (json_int_t)info->field[2]
#define FLAG(name) #name, info->has_##name

static const char help[] =
    "Usage: ferry info [OPTION]...\n"
    "List each backend of plugins.conf with its devices, or with the reason why it has none.\n\n"
    "      --json  print JSON\n"
    "  -h, --help  show this text\n\n"
    "The exit status is 1 if FERRY_BACKEND, or the default choice, finds no device.";

static json_t *describe_limits(const ferry_device_info *info)
{
    return json_pack("{sI sI sI sI sI sI s[III] s[III] s[III] sI sI s[III]}", NUMBER(memory_bytes),
                     NUMBER(max_alloc_bytes), NUMBER(local_bytes), NUMBER(compute_units),
                     NUMBER(lanes), NUMBER(max_group_items), TRIPLE(max_group_size),
                     TRIPLE(max_groups), TRIPLE(max_items), NUMBER(max_arg_bytes),
                     NUMBER(pointer_align), TRIPLE(max_image_size));
}

static json_t *describe_capabilities(const ferry_device_info *info)
{
    return json_pack("{sb sb sb sb sb sb sb}", FLAG(usm), FLAG(host_mem), FLAG(shared_mem),
                     FLAG(f64), FLAG(images), FLAG(bulk_copy), FLAG(i64_atomics));
}

static json_t *describe_formats(const ferry_device_info *info)
{
    static const char *const names[] = {
        [FERRY_FORMAT_PORTABLE] = "portable", [FERRY_FORMAT_OPENCL_C] = "opencl_c",
        [FERRY_FORMAT_CUDA_C] = "cuda_c",     [FERRY_FORMAT_PTX] = "ptx",
        [FERRY_FORMAT_CUBIN] = "cubin",       [FERRY_FORMAT_SPIRV] = "spirv",
        [FERRY_FORMAT_BUNDLE] = "bundle",
    };
    json_t *formats = json_object();
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        json_object_set_new(formats, names[i], json_boolean(info->formats >> i & 1));
    return formats;
}

static json_t *describe_device(const char *backend, size_t index)
{
    char selector[FERRY_MAX_SELECTOR_BYTES];
    snprintf(selector, sizeof selector, "%s:%zu", backend, index);
    ferry_device *device;
    if (ferry_device_open(selector, &device) != FERRY_OK)
        return json_pack("{so so}", "selector", json_text(selector), "error",
                         json_text(ferry_last_error()));
    const ferry_device_info *info = ferry_device_get_info(device);
    json_t *out =
        json_pack("{so so so so sb so so so}", "selector", json_text(info->selector), "name",
                  json_text(info->name), "vendor", json_text(info->vendor), "driver",
                  json_text(info->driver), "is_gpu", info->is_gpu, "limits", describe_limits(info),
                  "capabilities", describe_capabilities(info), "formats", describe_formats(info));
    ferry_device_close(device);
    return out;
}

static json_t *describe_backend(const ferry_backend_info *backend)
{
    json_t *devices = json_array();
    for (size_t i = 0; i < backend->device_count; i++)
        json_array_append_new(devices, describe_device(backend->name, i));
    return json_pack("{so so so sb sb so so}", "name", json_text(backend->name), "library",
                     json_text(backend->library), "config", json_text(backend->config), "enabled",
                     backend->enabled, "loaded", backend->loaded, "reason",
                     json_text(backend->reason), "devices", devices);
}

/* NULL if plugins.conf cannot be read. */
static json_t *describe_backends(void)
{
    size_t count;
    if (ferry_backend_count(&count) != FERRY_OK)
        return NULL;
    json_t *backends = json_array();
    for (size_t i = 0; i < count; i++) {
        const ferry_backend_info *backend;
        if (ferry_backend_query(i, &backend) != FERRY_OK) {
            json_decref(backends);
            return NULL;
        }
        json_array_append_new(backends, describe_backend(backend));
    }
    return backends;
}

static void print_limit(const char *name, const json_t *value)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB"};
    printf("    %-17s", name);
    if (json_is_array(value)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            printf("%s%lld", i ? " x " : "", json_integer_value(json_array_get(value, i)));
        putchar('\n');
    } else if (strstr(name, "_bytes")) {
        double amount = json_number_value(value);
        size_t unit = 0;
        for (; amount >= 1024 && unit + 1 < sizeof units / sizeof *units; unit++)
            amount /= 1024;
        printf("%.4g %s\n", amount, units[unit]);
    } else {
        printf("%lld\n", json_integer_value(value));
    }
}

static void print_flags(const char *title, json_t *flags, bool wanted)
{
    const char *name;
    json_t *flag;
    size_t count = 0;
    printf("    %-16s", title);
    json_object_foreach (flags, name, flag)
        if (json_is_true(flag) == wanted)
            printf("%s %s", count++ ? "," : "", name);
    puts(count ? "" : " nothing");
}

static void print_device(const json_t *device)
{
    print_styled(STYLE_GOOD, "  %s", json_member_text(device, "selector"));
    if (json_member_text(device, "error")) {
        print_styled(STYLE_BAD, " does not open: %s\n", json_member_text(device, "error"));
        return;
    }
    printf(" %s (%s)\n", json_member_text(device, "name"),
           json_is_true(json_object_get(device, "is_gpu")) ? "GPU" : "not a GPU");
    printf("    %-17s%s, %s\n", "driver", json_member_text(device, "vendor"),
           json_member_text(device, "driver"));
    const char *name;
    json_t *limit;
    json_object_foreach (json_object_get(device, "limits"), name, limit)
        print_limit(name, limit);
    print_flags("has", json_object_get(device, "capabilities"), true);
    print_flags("lacks", json_object_get(device, "capabilities"), false);
    print_flags("formats", json_object_get(device, "formats"), true);
}

static void print_text(const json_t *all)
{
    const json_t *backends = json_object_get(all, "backends");
    printf("Ferry %s\n", json_member_text(all, "version"));
    for (size_t i = 0; i < json_array_size(backends); i++) {
        const json_t *backend = json_array_get(backends, i);
        if (i == 0)
            printf("Backends from %s\n", json_member_text(backend, "config"));
        print_styled(STYLE_BOLD, "\n%s", json_member_text(backend, "name"));
        printf(" (%s, %s)\n", json_member_text(backend, "library"),
               json_is_true(json_object_get(backend, "loaded")) ? "loaded" : "not loaded");
        const json_t *devices = json_object_get(backend, "devices");
        if (json_array_size(devices) == 0)
            printf("  no device: %s\n", json_member_text(backend, "reason"));
        for (size_t d = 0; d < json_array_size(devices); d++)
            print_device(json_array_get(devices, d));
    }
    if (json_member_text(all, "selected"))
        printf("\nPrograms run on %s. FERRY_BACKEND chooses another.\n",
               json_member_text(all, "selected"));
}

static int show(bool as_json)
{
    /* Opened first, so that it stays open while it is described. */
    ferry_device *selected = NULL;
    bool found = ferry_device_open(NULL, &selected) == FERRY_OK;
    char *why = must_have(strdup(ferry_last_error()));
    json_t *backends = describe_backends();
    if (backends) {
        json_t *all =
            json_pack("{ss so so?}", "version", ferry_version(), "backends", backends, "selected",
                      found ? json_text(ferry_device_get_info(selected)->selector) : NULL);
        if (as_json)
            print_json(json_incref(all));
        else
            print_text(all);
        json_decref(all);
    }
    fflush(stdout);
    if (!backends || !found)
        warnx("%s", backends ? why : ferry_last_error());
    free(why);
    ferry_device_close(selected);
    return backends && found ? EXIT_SUCCESS : EXIT_FAILURE;
}

int command_info(int argc, char **argv)
{
    static const struct option known[] = {
        {"json", no_argument, NULL, 'J'},
        {"help", no_argument, NULL, 'h'},
        {NULL, 0, NULL, 0},
    };
    bool as_json = false;
    for (int option; (option = getopt_long(argc, argv, "h", known, NULL)) != -1;) {
        switch (option) {
        case 'J': as_json = true; break;
        case 'h': puts(help); return EXIT_SUCCESS;
        default: return usage_hint(argv[0]);
        }
    }
    if (optind < argc)
        return usage_error(argv[0], "unexpected argument '%s'", argv[optind]);
    return show(as_json);
}
