#include "variant.h"

#include <stdlib.h>
#include <string.h>
#include <xxhash.h>

#include "base/embedded.h"
#include "base/error.h"
#include "base/log.h"
#include "base/types.h"
#include "base/writer.h"
#include "program/program.h"

typedef struct ferry_variant {
    struct ferry_variant *next;
    XXH128_hash_t key;
    ferry_kernel *kernel;
} ferry_variant;

ferry_status ferry_variants_init(ferry_variants *variants, const ferry_device_info *info)
{
    static const char *const names[] = {"gpu", "nvidia", "cpu"};
    pthread_mutex_init(&variants->loading, NULL);
    const char *tuning = secure_getenv("FERRY_TUNING");
    if (!tuning || !*tuning)
        tuning = !info->is_gpu ? "cpu" : strcasestr(info->vendor, "NVIDIA") ? "nvidia" : "gpu";
    for (variants->class = 0; variants->class < FERRY_COUNT(names); variants->class ++)
        if (strcmp(tuning, names[variants->class]) == 0)
            return FERRY_OK;
    return ferry_fail(FERRY_ERR_INVALID,
                      "FERRY_TUNING is '%s'. Write gpu, nvidia or cpu, or unset it.", tuning);
}

void ferry_variants_close(ferry_variants *variants)
{
    for (size_t i = 0; i < FERRY_VARIANT_BUCKETS; i++)
        for (ferry_variant *variant = variants->buckets[i], *next; variant; variant = next) {
            next = variant->next;
            ferry_program_close(variant->kernel->program);
            free(variant);
        }
    pthread_mutex_destroy(&variants->loading);
}

static const char *text_of(const ferry_header *list, const char *name)
{
    while (list->name && strcmp(list->name, name) != 0)
        list++;
    return list->name ? list->text : "";
}

/* As in "scan/gpu TYPE=u8 OP=SUM"; or the source, with a #define for each setting. The caller frees
 * it. */
static char *spell(const char *kernel, const ferry_setting *setting, bool as_source)
{
    ferry_writer writer;
    FILE *out = ferry_writer_begin(&writer);
    if (!out)
        return ferry_writer_end(&writer);
    for (fputs(as_source ? "" : kernel, out); setting && setting->name; setting++) {
        fprintf(out, as_source ? "\n#define %s " : " %s=", setting->name);
        if (setting->type)
            fputs((as_source ? ferry_type_row : ferry_type_name)(setting->type), out);
        else if (setting->text)
            fputs(setting->text, out);
        else
            fprintf(out, "%zu", setting->number);
    }
    if (as_source)
        fprintf(out, "\n#line 1\n%s", text_of(ferry_kernel_sources, kernel));
    return ferry_writer_end(&writer);
}

/* The digest in the key keeps a plugin from another release from supplying a kernel whose
 * parameters have changed since. */
static const ferry_prebuilt *find_prebuilt(const ferry_device *device, const char *kernel,
                                           const char *name)
{
    const char *flavour = device->traits->prebuilt_flavour;
    const char *digest = text_of(ferry_kernel_digests, kernel);
    size_t length = strlen(digest);
    for (const ferry_prebuilt *each = device->plugin->prebuilt; flavour && each && each->key;
         each++)
        if (strncmp(each->key, digest, length) == 0 && strcmp(each->key + length + 1, name) == 0 &&
            strncmp(each->flavour, flavour, strlen(each->flavour)) == 0)
            return each;
    return NULL;
}

typedef struct wanted {
    ferry_device *device;
    const char *kernel;
    const ferry_setting *settings;
    const ferry_user_code *user; /* or NULL */
    char *name;
} wanted;

static ferry_status load_or_compile(wanted w, const ferry_prebuilt *prebuilt, ferry_program **out)
{
    ferry_log(FERRY_LOG_DEBUG, "loading '%s' for %s, %s", w.name, w.device->info->selector,
              prebuilt ? "prebuilt" : "from source");
    if (prebuilt) {
        ferry_plugin_code code = {
            .compiled = true, .bytes = prebuilt->bytes, .size = prebuilt->size};
        return ferry_program_load(w.device, w.kernel, &code, out);
    }
    char *source = spell(w.kernel, w.settings, true);
    ferry_program_desc desc = {.code = source, .name = w.kernel};
    ferry_status status = !source ? ferry_fail_no_memory()
                          : w.user
                              ? ferry_user_code_build(w.device, w.user, w.kernel, source, out)
                              : ferry_program_build(w.device, &desc, strlen(source), false, out);
    free(source);
    return status;
}

/* The checked mode prefers source. A driver may be too old for prebuilt code, or there may be no
 * compiler, so each way falls back on the other. */
static ferry_status make_program(wanted w, ferry_program **out)
{
    const ferry_prebuilt *prebuilt = w.user ? NULL : find_prebuilt(w.device, w.kernel, w.name);
    const ferry_prebuilt *first = w.device->hooks ? NULL : prebuilt;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    ferry_status status = load_or_compile(w, first, out);
    if (prebuilt && (status == FERRY_ERR_UNSUPPORTED || status == FERRY_ERR_UNAVAILABLE)) {
        ferry_log(FERRY_LOG_INFO, "'%s' needs another way: %s", w.name, ferry_last_error());
        status = load_or_compile(w, first ? NULL : prebuilt, out);
    }
    return ferry_attempt_end(&attempt, status);
}

/* The kernel of scan/gpu.c is ferry_scan_gpu. */
static ferry_status load(wanted w, ferry_variant **out)
{
    char symbol[FERRY_NAME_CAPACITY];
    snprintf(symbol, sizeof symbol, "ferry_%s", w.kernel);
    symbol[strcspn(symbol, "/")] = '_';
    ferry_program *program = NULL;
    ferry_variant *variant = calloc(1, sizeof *variant);
    w.name = variant ? spell(w.kernel, w.settings, false) : NULL;
    ferry_status status = w.name ? make_program(w, &program) : ferry_fail_no_memory();
    free(w.name);
    if (status == FERRY_OK)
        status = ferry_program_find(program, symbol, &variant->kernel);
    if (status != FERRY_OK && program)
        ferry_program_close(program);
    if (status == FERRY_OK)
        *out = variant;
    else
        free(variant);
    return status;
}

/* A kernel's settings always have the same names. */
static XXH128_hash_t key_of(const char *kernel, const ferry_setting *setting,
                            const ferry_user_code *user)
{
    XXH128_hash_t key = XXH3_128bits(kernel, strlen(kernel));
    for (; setting && setting->name; setting++) {
        XXH128_hash_t value = {setting->type, setting->number};
        XXH128_hash_t pair[] = {
            key, setting->text ? XXH3_128bits(setting->text, strlen(setting->text)) : value};
        key = XXH3_128bits(pair, sizeof pair);
    }
    return user ? XXH3_128bits((XXH128_hash_t[]){key, user->digest}, 2 * sizeof key) : key;
}

static ferry_variant *find(ferry_variant *list, XXH128_hash_t key)
{
    while (list && !XXH128_isEqual(list->key, key))
        list = list->next;
    return list;
}

ferry_status ferry_skeleton_get(ferry_device *device, const char *kernel,
                                const ferry_setting *settings, const ferry_user_code *user,
                                ferry_kernel **out)
{
    user = ferry_user_code_exists(user) ? user : NULL;
    ferry_variants *variants = device->variants;
    XXH128_hash_t key = key_of(kernel, settings, user);
    _Atomic(ferry_variant *) *bucket = &variants->buckets[key.low64 % FERRY_VARIANT_BUCKETS];
    ferry_variant *variant = find(*bucket, key);
    ferry_status status = FERRY_OK;
    if (!variant) {
        pthread_mutex_lock(&variants->loading);
        variant = find(*bucket, key);
        if (!variant &&
            (status = load((wanted){device, kernel, settings, user, NULL}, &variant)) == FERRY_OK) {
            variant->key = key;
            variant->next = *bucket;
            *bucket = variant;
        }
        pthread_mutex_unlock(&variants->loading);
    }
    *out = variant ? variant->kernel : NULL;
    return status;
}
