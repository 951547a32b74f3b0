#include "builtin.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "../arith.h"
#include "../check/check.h"
#include "../embedded.h"
#include "../error.h"
#include "../log.h"
#include "../program.h"
#include "../queue.h"

enum { VARIANT_CAPACITY = 96, MOST_DEFINES = 8 };

typedef struct ferry_builtin {
    struct ferry_builtin *next;
    ferry_program *program;
    ferry_kernel *kernel;
    char variant[VARIANT_CAPACITY];
} ferry_builtin;

ferry_status ferry_builtins_init(ferry_builtins *builtins, const ferry_device_info *info)
{
    pthread_mutex_init(&builtins->loading, NULL);
    const char *tuning = secure_getenv("FERRY_TUNING");
    builtins->tuned_for_cpu = !info->is_gpu;
    if (!tuning || !*tuning)
        return FERRY_OK;
    builtins->tuned_for_cpu = strcmp(tuning, "cpu") == 0;
    if (!builtins->tuned_for_cpu && strcmp(tuning, "gpu") != 0)
        return ferry_fail(FERRY_ERR_INVALID, "FERRY_TUNING is '%s'. Write gpu or cpu, or unset it.",
                          tuning);
    return FERRY_OK;
}

void ferry_builtins_close(ferry_builtins *builtins)
{
    for (size_t i = 0; i < FERRY_BUILTIN_BUCKETS; i++)
        for (ferry_builtin *builtin = builtins->buckets[i], *next; builtin; builtin = next) {
            next = builtin->next;
            ferry_program_close(builtin->program);
            free(builtin);
        }
    pthread_mutex_destroy(&builtins->loading);
}

static const char *text_of(const ferry_header *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->name ? list->text : "";
}

/* The digest in the key keeps a plugin from another release from supplying a kernel whose
 * parameters have changed since. */
static const ferry_prebuilt *find_prebuilt(const ferry_device *device, const char *name,
                                           const char *variant)
{
    const char *flavour =
        ferry_check_wants_source(device) ? NULL : device->traits->prebuilt_flavour;
    char key[2 * VARIANT_CAPACITY];
    snprintf(key, sizeof key, "%s %s", text_of(ferry_kernel_digests, name), variant);
    for (const ferry_prebuilt *prebuilt = device->plugin->prebuilt;
         flavour && prebuilt && prebuilt->key; prebuilt++)
        if (strcmp(prebuilt->key, key) == 0 && strcmp(prebuilt->flavour, flavour) == 0)
            return prebuilt;
    return NULL;
}

/* False if the driver is too old for the code, as it may not be for a compiler's. */
static bool load_prebuilt(ferry_device *device, const char *name, const ferry_prebuilt *prebuilt,
                          ferry_builtin *builtin, ferry_status *status)
{
    ferry_plugin_code code = {FERRY_FORMAT_PORTABLE, true, prebuilt->bytes, prebuilt->size};
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    *status = ferry_program_load(device, name, &code, &builtin->program);
    bool is_refused = *status == FERRY_ERR_UNSUPPORTED;
    if (is_refused)
        ferry_log(FERRY_LOG_INFO, "compiling '%s', since: %s", builtin->variant,
                  ferry_last_error());
    ferry_attempt_end(&attempt, is_refused ? FERRY_OK : *status);
    return !is_refused;
}

static ferry_status build(ferry_device *device, const char *name, char *defines_text,
                          ferry_builtin *builtin)
{
    const ferry_prebuilt *prebuilt = find_prebuilt(device, name, builtin->variant);
    ferry_status status;
    ferry_log(FERRY_LOG_DEBUG, "loading '%s' for %s, %s", builtin->variant, device->info->selector,
              prebuilt ? "prebuilt" : "from source");
    if (prebuilt && load_prebuilt(device, name, prebuilt, builtin, &status))
        return status;
    const char *defines[MOST_DEFINES];
    ferry_program_desc desc = {
        .code = text_of(ferry_kernel_sources, name), .name = name, .defines = defines};
    while (defines_text && desc.define_count < MOST_DEFINES)
        defines[desc.define_count++] = strsep(&defines_text, " ");
    return ferry_program_build(device, &desc, strlen(desc.code), false, &builtin->program);
}

static ferry_status load(ferry_device *device, const char *variant, ferry_builtin **out)
{
    ferry_builtin *builtin = calloc(1, sizeof *builtin);
    if (!builtin)
        return ferry_fail_no_memory();
    char words[VARIANT_CAPACITY], symbol[2 * VARIANT_CAPACITY], *defines = words;
    snprintf(builtin->variant, sizeof builtin->variant, "%s", variant);
    snprintf(words, sizeof words, "%s", variant);
    const char *name = strsep(&defines, " ");
    snprintf(symbol, sizeof symbol, "ferry_%s", name);
    ferry_status status = build(device, name, defines, builtin);
    if (status == FERRY_OK)
        status = ferry_program_kernel(builtin->program, symbol, &builtin->kernel);
    if (status != FERRY_OK) {
        if (builtin->program)
            ferry_program_close(builtin->program);
        free(builtin);
        return status;
    }
    *out = builtin;
    return FERRY_OK;
}

static ferry_builtin *find(ferry_builtin *list, const char *variant)
{
    while (list && strcmp(list->variant, variant) != 0)
        list = list->next;
    return list;
}

ferry_status ferry_builtin_get(ferry_device *device, ferry_kernel **out, const char *variant_format,
                               ...)
{
    char variant[VARIANT_CAPACITY];
    va_list args;
    va_start(args, variant_format);
    vsnprintf(variant, sizeof variant, variant_format, args);
    va_end(args);

    ferry_builtins *builtins = &device->builtins;
    _Atomic(ferry_builtin *) *bucket =
        &builtins->buckets[XXH3_64bits(variant, strlen(variant)) % FERRY_BUILTIN_BUCKETS];
    ferry_builtin *builtin = find(*bucket, variant);
    ferry_status status = FERRY_OK;
    if (!builtin) {
        pthread_mutex_lock(&builtins->loading);
        builtin = find(*bucket, variant);
        if (!builtin && (status = load(device, variant, &builtin)) == FERRY_OK) {
            builtin->next = *bucket;
            *bucket = builtin;
        }
        pthread_mutex_unlock(&builtins->loading);
    }
    *out = builtin ? builtin->kernel : NULL;
    return status;
}

size_t ferry_builtin_local_room(const ferry_kernel *kernel)
{
    size_t all = ferry_round_down(kernel->program->device->info->local_bytes, FERRY_LOCAL_ALIGN);
    return all - ferry_min(all, kernel->reserved_local_bytes);
}

size_t ferry_builtin_items(const ferry_kernel *kernel, size_t wanted)
{
    size_t most =
        ferry_min(kernel->info.max_group_items, kernel->program->device->info->max_group_size[0]);
    size_t sure = kernel->program->device->traits->sure_group_items;
    most = sure ? ferry_min(most, sure) : most;
    return wanted <= most ? wanted : (size_t)1 << ferry_log2(most);
}

ferry_status ferry_builtin_resident(const ferry_builtin_launch *launch, size_t *groups)
{
    ferry_device *device = launch->kernel->program->device;
    size_t unit_bytes = device->traits->unit_local_bytes,
           resident = unit_bytes ? unit_bytes / launch->local_bytes : SIZE_MAX;
    if (device->plugin->kernel_occupancy)
        FERRY_TRY(ferry_device_note(
            device, device->plugin->kernel_occupancy(launch->kernel->handle, launch->items,
                                                     launch->local_bytes, &resident)));
    *groups = ferry_max(ferry_min(resident, *groups), 1);
    return FERRY_OK;
}

ferry_status ferry_builtin_run(ferry_queue *queue, const ferry_builtin_launch *launch)
{
    const ferry_device_info *info = queue->device->info;
    ferry_kernel *kernel = launch->kernel;
    size_t local_bytes = ferry_round_up(launch->local_bytes, FERRY_LOCAL_ALIGN);
    if (local_bytes > ferry_builtin_local_room(kernel) || launch->groups > UINT32_MAX)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "%s needs %zu groups with %zu bytes of local memory; %s allows %u with %zu.",
            kernel->name, launch->groups, local_bytes, info->selector, UINT32_MAX,
            ferry_builtin_local_room(kernel));

    uint32_t first_group = 0;
    ferry_plugin_arg args[2 * FERRY_BUILTIN_RANGES + 3];
    args[0] = (ferry_plugin_arg){
        .kind = FERRY_ARG_VALUE, .bytes = sizeof first_group, .value = &first_group};
    uint64_t offsets[FERRY_BUILTIN_RANGES];
    size_t count = 1;
    for (size_t i = 0; i < launch->range_count; i++) {
        const ferry_block *block = launch->ranges[i].block;
        offsets[i] = launch->ranges[i].offset;
        args[count++] =
            (ferry_plugin_arg){.kind = FERRY_ARG_PTR, .memory = block ? &block->memory : NULL};
        args[count++] = (ferry_plugin_arg){
            .kind = FERRY_ARG_VALUE, .bytes = sizeof offsets[i], .value = &offsets[i]};
    }
    args[count++] = (ferry_plugin_arg){
        .kind = FERRY_ARG_VALUE, .bytes = launch->params_bytes, .value = launch->params};
    if (local_bytes > 0)
        args[count++] = (ferry_plugin_arg){.kind = FERRY_ARG_LOCAL, .bytes = local_bytes};
    ferry_plugin_launch request = {
        .kernel = kernel->handle,
        .dims = 1,
        .groups = {0, 1, 1},
        .group = {launch->items, 1, 1},
        .args = args,
        .arg_count = count,
        .local_bytes = local_bytes,
    };
    size_t most = ferry_min(info->max_groups[0], info->max_items[0] / launch->items);
    for (; first_group < launch->groups; first_group += (uint32_t)request.groups[0]) {
        request.groups[0] = ferry_min(launch->groups - first_group, most);
        FERRY_TRY(ferry_queue_submit(
            queue, &(ferry_command){.kind = FERRY_COMMAND_LAUNCH,
                                    .launch = {.kernel = kernel, .request = request}}));
    }
    return FERRY_OK;
}
