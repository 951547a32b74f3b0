#include "key.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>
#include <sys/stat.h>
#include <xxhash.h>

#include "base/embedded.h"
#include "device/device.h"

/* Each part is hashed alone and then folded in, so that no text can pass for its neighbour's. */
static void add_bytes(XXH128_hash_t *digest, const void *bytes, size_t size)
{
    XXH128_hash_t pair[] = {*digest, XXH3_128bits(bytes, size)};
    *digest = XXH3_128bits(pair, sizeof pair);
}

static void add_text(XXH128_hash_t *digest, const char *text)
{
    add_bytes(digest, text, text ? strlen(text) : 0);
}

static void add_number(XXH128_hash_t *digest, uint64_t number)
{
    add_bytes(digest, &number, sizeof number);
}

/* A plugin chooses the compiler's options, and may be replaced without the library. */
static void add_plugin_file(XXH128_hash_t *digest, const ferry_plugin *plugin)
{
    Dl_info library;
    struct stat file;
    if (dladdr((void *)(uintptr_t)plugin->compile, &library) &&
        stat(library.dli_fname, &file) == 0) {
        add_number(digest, (uint64_t)file.st_size);
        add_number(digest, (uint64_t)file.st_mtime);
    }
}

static void add_device(XXH128_hash_t *digest, const ferry_device_info *info)
{
    add_text(digest, info->backend);
    add_text(digest, info->vendor);
    add_text(digest, info->name);
    add_text(digest, info->driver);
    const uint64_t abilities[] = {info->local_bytes,   info->max_group_items, info->lanes,
                                  info->has_usm,       info->has_f64,         info->has_images,
                                  info->has_bulk_copy, info->has_i64_atomics};
    add_bytes(digest, abilities, sizeof abilities);
}

static void add_headers(XXH128_hash_t *digest, const ferry_header *headers)
{
    for (; headers && headers->name; headers++)
        add_text(digest, headers->text);
}

static void add_source(XXH128_hash_t *digest, const ferry_plugin_source *source)
{
    add_number(digest, source->format);
    add_number(digest, source->wants_kernels);
    add_number(digest, source->fast_math);
    add_number(digest, source->option_count);
    for (size_t i = 0; i < source->option_count; i++)
        add_text(digest, source->options[i]);
    add_headers(digest, ferry_device_headers);
    add_headers(digest, source->headers);
    add_text(digest, source->text);
}

bool ferry_cache_key_make(ferry_device *device, const ferry_plugin_source *source,
                          ferry_cache_key *key)
{
    const ferry_plugin *plugin = device->plugin;
    char compiler[PATH_MAX + 256] = "";
    if (plugin->compiler_id &&
        ferry_device_note(device, plugin->compiler_id(device->handle, compiler, sizeof compiler)) !=
            FERRY_OK)
        return false;
    XXH128_hash_t digest = {0};
    add_text(&digest, ferry_version());
    add_text(&digest, compiler);
    add_plugin_file(&digest, plugin);
    add_device(&digest, device->info);
    add_source(&digest, source);
    *key = (ferry_cache_key){digest.low64, digest.high64};
    return true;
}
