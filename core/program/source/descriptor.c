#include <string.h>

#include "base/error.h"
#include "base/text.h"
#include "source.h"

const char *ferry_format_name(ferry_format format)
{
    static const char *const names[] = {"portable source", "OpenCL C", "CUDA C",  "PTX",
                                        "cubin",           "SPIR-V",   "a bundle"};
    return (size_t)format < FERRY_COUNT(names) ? names[format] : NULL;
}

const char *ferry_program_desc_name(const ferry_program_desc *desc)
{
    if (desc->name && *desc->name)
        return desc->name;
    if (desc->path)
        return desc->path;
    return desc->format == FERRY_FORMAT_BUNDLE ? "the bundle" : "source";
}

/* Counts a text against the limit without reading far past it. */
static ferry_status charge(const char *text, size_t *total)
{
    *total += text ? strnlen(text, FERRY_MAX_SOURCE_BYTES + 1) : 0;
    if (*total > FERRY_MAX_SOURCE_BYTES)
        return ferry_fail(
            FERRY_ERR_LIMIT,
            "the program's source, headers and defines are over the limit of %zu bytes.",
            FERRY_MAX_SOURCE_BYTES);
    return FERRY_OK;
}

static ferry_status check_list(const char *what, const void *list, size_t count, size_t limit)
{
    if (count > limit)
        return ferry_fail(FERRY_ERR_LIMIT, "the program has %zu %s, and the limit is %zu.", count,
                          what, limit);
    if (count > 0 && !list)
        return ferry_fail(FERRY_ERR_INVALID, "the program's %s are NULL, with a count of %zu.",
                          what, count);
    return FERRY_OK;
}

static ferry_status check_define(const char *define, size_t index)
{
    if (!define)
        return ferry_fail(FERRY_ERR_INVALID, "defines[%zu] is NULL.", index);
    const char *rest = define + strspn(define, FERRY_NAME_CHARACTERS);
    bool has_name = rest > define && (*define < '0' || *define > '9');
    if (*rest == '(' && rest[strcspn(rest, ")=")] == ')')
        rest = strchr(rest, ')') + 1;
    if (!has_name || (*rest != '\0' && *rest != '='))
        return ferry_fail(
            FERRY_ERR_INVALID,
            "defines[%zu], '%.80s', is not NAME or NAME=value, with a C identifier for NAME.",
            index, define);
    if (strpbrk(define, "\r\n") || define[strlen(define) - 1] == '\\')
        return ferry_fail(
            FERRY_ERR_INVALID,
            "defines[%zu] has a line break or a final backslash. A define is one line.", index);
    return FERRY_OK;
}

static ferry_status check_option(const char *option, size_t index)
{
    if (!option || !*option)
        return ferry_fail(FERRY_ERR_INVALID, "options[%zu] is NULL or empty.", index);
    if (strnlen(option, FERRY_MAX_OPTION_BYTES + 1) > FERRY_MAX_OPTION_BYTES)
        return ferry_fail(FERRY_ERR_LIMIT, "options[%zu] is over the limit of %d bytes.", index,
                          FERRY_MAX_OPTION_BYTES);
    for (const char *at = option; *at; at++)
        if ((unsigned char)*at <= ' ' || strchr("\"'\\", *at))
            return ferry_fail(
                FERRY_ERR_INVALID,
                "options[%zu], '%.80s', has a space, a quote or a backslash, which compilers "
                "read differently. Give each word as an option, and macros as defines.",
                index, option);
    return FERRY_OK;
}

static ferry_status check_suits_format(const ferry_program_desc *desc)
{
    const char *format = ferry_format_name(desc->format);
    if (!ferry_format_is_source(desc->format) &&
        (desc->define_count || desc->header_count || desc->fast_math))
        return ferry_fail(FERRY_ERR_INVALID, "%s is already compiled, and takes no %s.", format,
                          desc->fast_math      ? "fast_math"
                          : desc->define_count ? "defines"
                                               : "headers");
    if (desc->option_count && desc->format != FERRY_FORMAT_OPENCL_C &&
        desc->format != FERRY_FORMAT_CUDA_C && desc->format != FERRY_FORMAT_SPIRV)
        return ferry_fail(
            FERRY_ERR_INVALID,
            "%s takes no options. They are for the compilers of OpenCL C, CUDA C and SPIR-V.",
            format);
    return FERRY_OK;
}

static bool is_plain_relative_path(const char *name)
{
    for (const char *at = name; *at; at++)
        if ((unsigned char)*at < ' ' || strchr("\"\\<>", *at))
            return false;
    for (const char *part = name;; part++) {
        size_t length = strcspn(part, "/");
        if (length == 0 || (length == 2 && strncmp(part, "..", 2) == 0))
            return false;
        part += length;
        if (!*part)
            return part - name <= 255;
    }
}

static ferry_status check_header(const ferry_header *headers, size_t index)
{
    const char *name = headers[index].name;
    if (!name || !headers[index].text)
        return ferry_fail(FERRY_ERR_INVALID, "headers[%zu] has a NULL name or text.", index);
    if (!is_plain_relative_path(name))
        return ferry_fail(FERRY_ERR_INVALID,
                          "headers[%zu] is named '%.80s'. Use a relative path of up to 255 bytes, "
                          "without '..', quotes, angle brackets or backslashes.",
                          index, name);
    if (strncmp(name, "ferry/", strlen("ferry/")) == 0)
        return ferry_fail(FERRY_ERR_INVALID,
                          "headers[%zu] is named '%s', and the folder ferry/ is the library's.",
                          index, name);
    for (size_t i = 0; i < index; i++)
        if (strcmp(headers[i].name, name) == 0)
            return ferry_fail(FERRY_ERR_INVALID,
                              "headers[%zu] and headers[%zu] are both named '%s'.", i, index, name);
    return FERRY_OK;
}

/* A size may count the text's final NUL, as sizeof does. */
static ferry_status measure_text(const ferry_program_desc *desc, size_t limit, size_t *bytes)
{
    const char *text = desc->code;
    *bytes = desc->code_bytes ? desc->code_bytes : strnlen(text, limit + 1);
    if (*bytes > limit)
        return ferry_fail(FERRY_ERR_LIMIT, "%s is over the limit of %zu bytes.",
                          ferry_program_desc_name(desc), limit);
    while (*bytes > 0 && text[*bytes - 1] == '\0')
        --*bytes;
    return ferry_text_check(ferry_program_desc_name(desc), text, *bytes);
}

static ferry_status measure_code(const ferry_program_desc *desc, size_t *bytes)
{
    if (ferry_format_is_source(desc->format))
        return measure_text(desc, FERRY_MAX_SOURCE_BYTES, bytes);
    if (desc->format == FERRY_FORMAT_PTX)
        return measure_text(desc, FERRY_MAX_BINARY_BYTES, bytes);
    *bytes = desc->code_bytes;
    if (*bytes == 0)
        return ferry_fail(FERRY_ERR_INVALID, "%s is not text, so it needs code_bytes.",
                          ferry_format_name(desc->format));
    if (*bytes > FERRY_MAX_BINARY_BYTES)
        return ferry_fail(FERRY_ERR_LIMIT, "the binary has %zu bytes, and the limit is %zu.",
                          *bytes, FERRY_MAX_BINARY_BYTES);
    return FERRY_OK;
}

ferry_status ferry_program_desc_check(const ferry_program_desc *desc, size_t *code_bytes)
{
    if (!desc->code == !desc->path || (desc->path && desc->code_bytes))
        return ferry_fail(FERRY_ERR_INVALID, "the program has %s. Give one of them.",
                          desc->path ? "both code and a path" : "NULL for its code and its path");
    if (!ferry_format_name(desc->format))
        return ferry_fail(FERRY_ERR_INVALID, "%u is not a format (ferry_format).",
                          (unsigned)desc->format);
    *code_bytes = 0;
    if (desc->code)
        FERRY_TRY(measure_code(desc, code_bytes));
    FERRY_TRY(check_suits_format(desc));
    FERRY_TRY(
        check_list("options", (const void *)desc->options, desc->option_count, FERRY_MAX_OPTIONS));
    for (size_t i = 0; i < desc->option_count; i++)
        FERRY_TRY(check_option(desc->options[i], i));
    FERRY_TRY(
        check_list("defines", (const void *)desc->defines, desc->define_count, FERRY_MAX_DEFINES));
    FERRY_TRY(check_list("headers", desc->headers, desc->header_count, FERRY_MAX_HEADERS));
    size_t total = *code_bytes;
    for (size_t i = 0; i < desc->define_count; i++) {
        FERRY_TRY(charge(desc->defines[i], &total));
        FERRY_TRY(check_define(desc->defines[i], i));
    }
    for (size_t i = 0; i < desc->header_count; i++) {
        FERRY_TRY(check_header(desc->headers, i));
        FERRY_TRY(charge(desc->headers[i].text, &total));
    }
    return FERRY_OK;
}
