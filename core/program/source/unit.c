#include "unit.h"

#include <stdalign.h>
#include <stdarg.h>
#include <stdlib.h>
#include <xxhash.h>

#include "base/arith.h"
#include "base/error.h"

enum { CHUNK_BYTES = 1 << 16, FIRST_BUCKETS = 4096, MOST_WARNING_BYTES = 1 << 16 };

typedef struct ferry_chunk {
    struct ferry_chunk *next;
    size_t used, capacity;
    alignas(max_align_t) char bytes[];
} ferry_chunk;

ferry_status ferry_unit_open(ferry_unit *unit, const ferry_program_desc *desc, const char *name)
{
    *unit = (ferry_unit){.desc = desc, .name = name, .bucket_count = FIRST_BUCKETS};
    unit->buckets = calloc(unit->bucket_count, sizeof(ferry_word *));
    ferry_writer_begin(&unit->warnings);
    unit->end = ferry_unit_alloc(unit, sizeof *unit->end + 1);
    if (!unit->buckets || !unit->warnings.out)
        ferry_unit_fail_no_memory(unit);
    return unit->status;
}

void ferry_unit_close(ferry_unit *unit)
{
    while (unit->chunks) {
        ferry_chunk *next = unit->chunks->next;
        free(unit->chunks);
        unit->chunks = next;
    }
    free((void *)unit->buckets);
    free(ferry_writer_end(&unit->warnings));
}

void *ferry_unit_alloc(ferry_unit *unit, size_t bytes)
{
    bytes = ferry_round_up(bytes, alignof(max_align_t));
    ferry_chunk *chunk = unit->chunks;
    if (!chunk || chunk->capacity - chunk->used < bytes) {
        size_t capacity = ferry_max(bytes, CHUNK_BYTES);
        chunk = calloc(1, sizeof *chunk + capacity);
        if (!chunk) {
            ferry_unit_fail_no_memory(unit);
            return NULL;
        }
        chunk->next = unit->chunks;
        chunk->capacity = capacity;
        unit->chunks = chunk;
    }
    chunk->used += bytes;
    return chunk->bytes + chunk->used - bytes;
}

bool ferry_unit_grow(ferry_unit *unit, void **array, size_t count, size_t *capacity, size_t bytes)
{
    if (count < *capacity)
        return true;
    void *larger = reallocarray(*array, 2 * count + 8, bytes);
    if (!larger) {
        ferry_unit_fail_no_memory(unit);
        return false;
    }
    *array = larger;
    *capacity = 2 * count + 8;
    return true;
}

static ferry_word **bucket_of(const ferry_unit *unit, const char *text, size_t length)
{
    return &unit->buckets[XXH3_64bits(text, length) & (unit->bucket_count - 1)];
}

static void add_to_bucket(const ferry_unit *unit, ferry_word *word)
{
    ferry_word **bucket = bucket_of(unit, word->text, word->length);
    word->next = *bucket;
    *bucket = word;
}

static void add_buckets(ferry_unit *unit)
{
    ferry_word **old = unit->buckets, **larger = calloc(4 * unit->bucket_count, sizeof(void *));
    if (!larger) {
        ferry_unit_fail_no_memory(unit);
        return;
    }
    size_t old_count = unit->bucket_count;
    unit->buckets = larger;
    unit->bucket_count *= 4;
    for (size_t i = 0; i < old_count; i++)
        for (ferry_word *word = old[i], *next; word; word = next) {
            next = word->next;
            add_to_bucket(unit, word);
        }
    free((void *)old);
}

ferry_word *ferry_word_find(const ferry_unit *unit, ferry_token_kind kind, const char *text,
                            size_t length)
{
    ferry_word *word = *bucket_of(unit, text, length);
    while (word &&
           (word->kind != kind || word->length != length || memcmp(word->text, text, length) != 0))
        word = word->next;
    return word;
}

ferry_word *ferry_word_of(ferry_unit *unit, ferry_token_kind kind, const char *text, size_t length)
{
    if (unit->status != FERRY_OK)
        return unit->end;
    ferry_word *word = ferry_word_find(unit, kind, text, length);
    if (word)
        return word;
    word = ferry_unit_alloc(unit, sizeof *word + length + 1);
    if (!word)
        return unit->end;
    word->kind = kind;
    word->length = (uint32_t)length;
    memcpy(word->text, text, length);
    add_to_bucket(unit, word);
    if (++unit->word_count > unit->bucket_count)
        add_buckets(unit);
    return word;
}

ferry_word *ferry_word_format(ferry_unit *unit, ferry_token_kind kind, const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    if (length < 0) {
        ferry_unit_fail_no_memory(unit);
        return unit->end;
    }
    ferry_word *word = ferry_word_of(unit, kind, text, (size_t)length);
    free(text);
    return word;
}

void ferry_tokens_add(ferry_unit *unit, ferry_tokens *list, ferry_token token)
{
    if (ferry_unit_grow(unit, (void **)&list->at, list->count, &list->capacity, sizeof token))
        list->at[list->count++] = token;
}

ferry_word *ferry_tokens_spell(ferry_unit *unit, const ferry_token *tokens, size_t count)
{
    size_t bytes = 1;
    for (size_t i = 0; i < count; i++)
        bytes += tokens[i].word->length + 1;
    char *text = malloc(bytes), *end = text;
    if (!text) {
        ferry_unit_fail_no_memory(unit);
        return unit->end;
    }
    for (size_t i = 0; i < count; i++)
        end =
            stpcpy(stpcpy(end, i > 0 && tokens[i].follows_space ? " " : ""), tokens[i].word->text);
    ferry_word *word = ferry_word_of(unit, FERRY_TOKEN_VERBATIM, text, (size_t)(end - text));
    free(text);
    return word;
}

void ferry_unit_charge(ferry_unit *unit, ferry_token at, size_t bytes)
{
    unit->expanded_bytes += bytes;
    if (unit->expanded_bytes > FERRY_MAX_EXPANDED_BYTES)
        ferry_unit_fail(unit, FERRY_ERR_LIMIT, at,
                        "includes and macros make more than the limit of %zu bytes",
                        FERRY_MAX_EXPANDED_BYTES);
}

void ferry_unit_fail(ferry_unit *unit, ferry_status status, ferry_token at, const char *format, ...)
{
    if (unit->status != FERRY_OK)
        return;
    char cause[512];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    unit->status = ferry_fail(status, "%s does not build:\n%s:%u: error: %s\n", unit->name,
                              at.file ? at.file->text : unit->name, at.line, cause);
}

void ferry_unit_fail_no_memory(ferry_unit *unit)
{
    if (unit->status == FERRY_OK)
        unit->status = ferry_fail_no_memory();
}

void ferry_unit_warn(ferry_unit *unit, ferry_token at, const char *format, ...)
{
    if (unit->status != FERRY_OK || unit->warnings.bytes > MOST_WARNING_BYTES)
        return;
    va_list args;
    va_start(args, format);
    fprintf(unit->warnings.out, "%s:%u: warning: ", at.file->text, at.line);
    vfprintf(unit->warnings.out, format, args);
    fputc('\n', unit->warnings.out);
    va_end(args);
}
