#include "file.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/read_file.h"
#include "base/text.h"

/* A file is found under a word of its own, whose kind keeps the ways of naming it apart. */
#define BY_HEADER_NAME FERRY_TOKEN_STRING
#define BY_REAL_PATH FERRY_TOKEN_CHARACTER
#define BY_SHOWN_NAME FERRY_TOKEN_VERBATIM

static ferry_file *lookup(const ferry_unit *unit, ferry_token_kind way, const char *key,
                          size_t length)
{
    const ferry_word *word = ferry_word_find(unit, way, key, length);
    return word ? word->file : NULL;
}

static void list_as(ferry_unit *unit, ferry_token_kind way, const char *key, ferry_file *file)
{
    ferry_word *word = ferry_word_of(unit, way, key, strlen(key));
    if (!word->file)
        word->file = file;
}

ferry_file *ferry_file_make(ferry_unit *unit, const char *name, ferry_origin origin,
                            const char *text, size_t bytes)
{
    ferry_file *file = ferry_unit_alloc(unit, sizeof *file);
    if (!file)
        return NULL;
    size_t mark = ferry_text_bom(text, bytes);
    *file = (ferry_file){.name = ferry_word_of(unit, BY_SHOWN_NAME, name, strlen(name)),
                         .origin = origin,
                         .given = text + mark,
                         .given_bytes = bytes - mark};
    if (origin != FERRY_FROM_LIBRARY)
        list_as(unit, BY_SHOWN_NAME, name, file);
    return unit->status == FERRY_OK ? file : NULL;
}

const ferry_file *ferry_file_named(const ferry_unit *unit, const char *name, size_t length)
{
    return lookup(unit, BY_SHOWN_NAME, name, length);
}

/* Blanks may stand between the backslash and the line's end, since editors do not show them. */
static const char *after_join(const char *at, const char *end)
{
    if (*at++ != '\\')
        return NULL;
    while (at < end && (*at == ' ' || *at == '\t'))
        at++;
    size_t ending = ferry_text_line_end(at, end);
    return ending ? at + ending : NULL;
}

bool ferry_file_prepare(ferry_unit *unit, ferry_file *file)
{
    if (file->text)
        return true;
    const char *at = file->given, *end = at + file->given_bytes;
    size_t backslashes = 0;
    for (const char *next = at; (next = memchr(next, '\\', (size_t)(end - next))); next++)
        backslashes++;
    char *text = ferry_unit_alloc(unit, file->given_bytes + 2);
    uint32_t *joins = ferry_unit_alloc(unit, backslashes * sizeof *joins);
    if (!text || !joins)
        return false;
    while (at < end) {
        const char *joined = after_join(at, end);
        size_t ending = ferry_text_line_end(at, end);
        if (joined)
            joins[file->join_count++] = (uint32_t)file->bytes;
        else
            text[file->bytes++] = (char)(ending ? '\n' : *at);
        at = joined ? joined : at + (ending ? ending : 1);
    }
    text[file->bytes++] = '\n';
    file->text = text;
    file->joins = joins;
    return true;
}

/* The folder of `neighbour` and then `name`, or `name` alone if that is absolute. */
static bool beside(char path[PATH_MAX], const char *neighbour, const char *name)
{
    const char *slash = *name == '/' ? NULL : strrchr(neighbour, '/');
    return snprintf(path, PATH_MAX, "%.*s%s", slash ? (int)(slash + 1 - neighbour) : 0, neighbour,
                    name) < PATH_MAX;
}

/* Takes out each "." and, with the part before it, each "..". False if the path leaves its root. */
static bool simplify(char *path)
{
    char *end = path;
    for (const char *part = path; *part; part += strspn(part, "/")) {
        size_t length = strcspn(part, "/");
        bool is_up = length == 2 && memcmp(part, "..", 2) == 0;
        if (length == 0 || (is_up && end == path))
            return false;
        if (is_up) {
            char *slash = memrchr(path, '/', (size_t)(end - path));
            end = slash ? slash : path;
        } else if (length != 1 || *part != '.') {
            if (end > path)
                *end++ = '/';
            end = (char *)memmove(end, part, length) + length;
        }
        part += length;
    }
    *end = '\0';
    return true;
}

static ferry_file *find_header(const ferry_unit *unit, const char *neighbour, const char *name)
{
    char path[PATH_MAX];
    return beside(path, neighbour, name) && simplify(path)
               ? lookup(unit, BY_HEADER_NAME, path, strlen(path))
               : NULL;
}

static void add_header(ferry_unit *unit, const ferry_header *header, ferry_origin origin)
{
    char path[PATH_MAX];
    if (beside(path, "", header->name) && simplify(path))
        list_as(unit, BY_HEADER_NAME, path,
                ferry_file_make(unit, header->name, origin, header->text, strlen(header->text)));
}

void ferry_files_add_library(ferry_unit *unit, const ferry_header *headers)
{
    for (; headers && headers->name; headers++)
        add_header(unit, headers, FERRY_FROM_LIBRARY);
}

static ferry_file *read_file(ferry_unit *unit, const char *path, const char *name)
{
    size_t count = 0;
    char *bytes = NULL, *kept = NULL;
    if (unit->status == FERRY_OK)
        unit->status = ferry_read_file(path, FERRY_MAX_SOURCE_BYTES, &bytes, &count);
    if (unit->status == FERRY_OK)
        unit->status = ferry_text_check(path, bytes, count);
    if (unit->paths)
        fwrite(path, strlen(path) + 1, 1, unit->paths);
    unit->source_bytes += count;
    if (unit->status == FERRY_OK && unit->source_bytes > FERRY_MAX_SOURCE_BYTES)
        unit->status =
            ferry_fail(FERRY_ERR_LIMIT, "%s takes the program over the limit of %zu bytes.", path,
                       FERRY_MAX_SOURCE_BYTES);
    if (bytes && unit->status == FERRY_OK && (kept = ferry_unit_alloc(unit, count + 1)))
        memcpy(kept, bytes, count);
    free(bytes);
    return kept ? ferry_file_make(unit, name, FERRY_FROM_DISK, kept, count) : NULL;
}

static ferry_file *find_on_disk(ferry_unit *unit, const char *neighbour, const char *name)
{
    char path[PATH_MAX], real[PATH_MAX];
    struct stat found;
    if (!beside(path, neighbour, name) || !realpath(path, real) || stat(real, &found) != 0 ||
        !S_ISREG(found.st_mode))
        return NULL;
    ferry_file *file = lookup(unit, BY_REAL_PATH, real, strlen(real));
    if (!file && (file = read_file(unit, path, path)))
        list_as(unit, BY_REAL_PATH, real, file);
    return file;
}

void ferry_files_open(ferry_unit *unit, size_t code_bytes)
{
    const ferry_program_desc *desc = unit->desc;
    unit->source_bytes = code_bytes;
    for (size_t i = 0; i < desc->header_count; i++)
        unit->source_bytes += strlen(desc->headers[i].text);
    unit->main = desc->path ? read_file(unit, desc->path, unit->name)
                            : ferry_file_make(unit, unit->name, FERRY_FROM_DESCRIPTOR, desc->code,
                                              code_bytes);
    for (size_t i = 0; i < desc->header_count; i++)
        add_header(unit, &desc->headers[i], FERRY_FROM_DESCRIPTOR);
}

ferry_file *ferry_file_of_defines(ferry_unit *unit)
{
    const ferry_program_desc *desc = unit->desc;
    size_t bytes = 1;
    for (size_t i = 0; i < desc->define_count; i++)
        bytes += strlen(desc->defines[i]) + sizeof "#define  1\n";
    char *text = ferry_unit_alloc(unit, bytes), *end = text;
    for (size_t i = 0; text && i < desc->define_count; i++) {
        const char *define = desc->defines[i];
        int name = (int)strcspn(define, "=");
        end += snprintf(end, bytes - (size_t)(end - text), "#define %.*s %s\n", name, define,
                        define[name] ? define + name + 1 : "1");
    }
    return text
               ? ferry_file_make(unit, "defines", FERRY_FROM_DESCRIPTOR, text, (size_t)(end - text))
               : NULL;
}

/* As in C, a quoted name is looked for first beside the file that has it. The main file is beside
 * the descriptor's headers, which come before its neighbours on the disk. */
ferry_file *ferry_file_find(ferry_unit *unit, const ferry_file *includer, const char *name,
                            bool is_quoted)
{
    ferry_file *file = NULL;
    if (is_quoted && includer != unit->main)
        file = includer->origin == FERRY_FROM_DISK ? find_on_disk(unit, includer->name->text, name)
                                                   : find_header(unit, includer->name->text, name);
    if (!file)
        file = find_header(unit, "", name);
    if (!file && unit->desc->path)
        file = find_on_disk(unit, unit->desc->path, name);
    return unit->status == FERRY_OK ? file : NULL;
}
