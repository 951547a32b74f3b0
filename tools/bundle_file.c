#include "bundle_file.h"

#include <ctype.h>
#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "replace_file.h"
#include "terminal.h"

typedef void writer(const ferry_bundle *bundle, const char *path, FILE *out);

static void write_bytes(const ferry_bundle *bundle, const char *path, FILE *out)
{
    (void)path;
    fwrite(bundle->bytes, 1, bundle->size, out);
}

/* The array is named after the file: blur-3d.h gives blur_3d. */
static void write_header(const ferry_bundle *bundle, const char *path, FILE *out)
{
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    fputs("/* A bundle for FERRY_FORMAT_BUNDLE, written by `ferry compile`. */\n#pragma once\n"
          "static const unsigned char ",
          out);
    fputs(isalpha((unsigned char)*name) ? "" : "_", out);
    for (const char *suffix = strrchr(name, '.'); name < suffix; name++)
        fputc(isalnum((unsigned char)*name) ? *name : '_', out);
    fputs("[] = {", out);
    for (size_t i = 0; i < bundle->size; i++)
        fprintf(out, "%s%d,", i % 24 ? "" : "\n", ((const unsigned char *)bundle->bytes)[i]);
    fputs("\n};\n", out);
}

static void write_make_word(const char *word, FILE *out)
{
    for (; *word; word++)
        fprintf(out, "%s%c", *word == '$' ? "$" : strchr(" #:", *word) ? "\\" : "", *word);
}

static void write_rule(const ferry_bundle *bundle, const char *path, FILE *out)
{
    write_make_word(path, out);
    fputc(':', out);
    for (const char *const *file = bundle->files; *file; file++) {
        fputc(' ', out);
        write_make_word(*file, out);
    }
    fputc('\n', out);
}

static bool is_an_input(const ferry_bundle *bundle, const char *path)
{
    struct stat output, input;
    for (const char *const *file = bundle->files; *file && stat(path, &output) == 0; file++) {
        if (stat(*file, &input) == 0 && input.st_dev == output.st_dev &&
            input.st_ino == output.st_ino) {
            warnx("%s is a source of the bundle. Name another file to write", path);
            return true;
        }
    }
    return false;
}

static bool save(const char *file, writer *write, const ferry_bundle *bundle, const char *path)
{
    char *bytes = NULL;
    size_t size;
    FILE *out = must_have(open_memstream(&bytes, &size));
    write(bundle, path, out);
    bool is_whole = !ferror(out);
    bool is_saved = fclose(out) == 0 && is_whole && replace_file(file, bytes, size);
    if (!is_saved)
        warn("cannot write %s", file);
    free(bytes);
    return is_saved;
}

bool bundle_file_write(const ferry_bundle *bundle, const char *path, const char *depfile)
{
    const char *suffix = strrchr(path, '.');
    bool is_header = suffix && (strcmp(suffix, ".h") == 0 || strcmp(suffix, ".hpp") == 0);
    if (is_an_input(bundle, path) || (depfile && is_an_input(bundle, depfile)))
        return false;
    return (!depfile || save(depfile, write_rule, bundle, path)) &&
           save(path, is_header ? write_header : write_bytes, bundle, path);
}
