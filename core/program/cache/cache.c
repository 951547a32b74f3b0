#include "cache.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/arith.h"
#include "base/error.h"
#include "base/log.h"
#include "base/text.h"
#include "folder.h"
#include "key.h"

enum { DEFAULT_LIMIT_MB = 256 };

static ferry_status read_limit(size_t *bytes)
{
    const char *text = secure_getenv("FERRY_CACHE_MAX_MB");
    size_t megabytes = DEFAULT_LIMIT_MB;
    if (text && *text) {
        char *end;
        megabytes = strtoul(text, &end, 10);
        if (end == text || end[strspn(end, " \t\r")] || strchr(text, '-'))
            return ferry_fail(FERRY_ERR_INVALID,
                              "FERRY_CACHE_MAX_MB is '%s'. Write a whole number of MiB, or 0 for "
                              "no program cache.",
                              text);
    }
    *bytes = ferry_mul_sat(megabytes, 1 << 20);
    return FERRY_OK;
}

ferry_status ferry_cache_locate(ferry_device *device, const ferry_plugin_source *source,
                                ferry_cache_place *place)
{
    place->path = NULL;
    FERRY_TRY(read_limit(&place->limit_bytes));
    if (place->limit_bytes == 0)
        return FERRY_OK;
    const char *folder;
    FERRY_TRY(ferry_text_path_variable("FERRY_CACHE_DIR", &folder));
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    if (ferry_cache_key_make(device, source, &place->key))
        place->path = ferry_cache_path(folder, &place->key);
    ferry_attempt_end(&attempt, FERRY_OK);
    return FERRY_OK;
}

bool ferry_cache_read(const ferry_cache_place *place, ferry_binary *binary)
{
    size_t size;
    void *bytes = place->path ? ferry_cache_file_read(place->path, &size) : NULL;
    if (!bytes)
        return false;
    ferry_attempt attempt;
    ferry_attempt_begin(&attempt);
    bool is_read = ferry_cache_entry_read(bytes, size, &place->key, binary) == FERRY_OK;
    if (!is_read)
        ferry_log(FERRY_LOG_WARNING, "ignoring the cache entry %s: %s", place->path,
                  ferry_last_error());
    ferry_attempt_end(&attempt, FERRY_OK);
    free(bytes);
    return is_read;
}

void ferry_cache_write(const ferry_cache_place *place, const ferry_binary *binary)
{
    size_t size;
    void *bytes =
        place->path && binary->code ? ferry_cache_entry_write(&place->key, binary, &size) : NULL;
    if (!bytes)
        return;
    if (size > place->limit_bytes)
        ferry_log(FERRY_LOG_WARNING, "a program of %zu bytes is over FERRY_CACHE_MAX_MB", size);
    else if (ferry_cache_file_write(place->path, bytes, size))
        ferry_cache_evict(place->path, place->limit_bytes);
    else
        ferry_log(FERRY_LOG_WARNING, "cannot write the cache entry %s: %s", place->path,
                  strerror(errno));
    free(bytes);
}
