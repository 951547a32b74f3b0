/* A build's log. Some compilers ignore #line in diagnostics, and give their own name for
 * the source and its physical line: those places are rewritten to the user's. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "backend.h"

/* Writes FILE:LINE for a physical line of the text, by the last mark before it. */
static void write_place(FILE *out, const char *text, unsigned long physical)
{
    const char *mark = NULL;
    unsigned long after_mark = 0;
    for (; physical > 1 && text; physical--) {
        bool is_mark = strncmp(text, "#line ", strlen("#line ")) == 0;
        mark = is_mark ? text + strlen("#line ") : mark;
        after_mark = is_mark ? 0 : after_mark + 1;
        text = strchr(text, '\n');
        text += text != NULL;
    }
    char *name = NULL;
    unsigned long line = mark ? strtoul(mark, &name, 10) : 1;
    for (name = name && strncmp(name, " \"", 2) == 0 ? name + 2 : NULL;
         name && !strchr("\"\n", *name); name++) {
        name += *name == '\\';
        fputc(*name, out);
    }
    fprintf(out, ":%lu", line + after_mark);
}

/* The length of a compiler's own name for the source, with its colon, if the text begins with one.
 */
static size_t stand_in_length(const char *text)
{
    static const char *const stand_ins[] = {"input.cl:", "<kernel>:", "<source>:"};
    for (size_t i = 0; i < COUNT(stand_ins); i++)
        if (strncmp(text, stand_ins[i], strlen(stand_ins[i])) == 0)
            return strlen(stand_ins[i]);
    return 0;
}

/* NVIDIA's compiler begins so to say of every kernel that it may be inlined. */
#define IDLE_REMARK "(): Warning: Function "

static char *relocate(const char *log, const ferry_plugin_source *source)
{
    char *text = NULL;
    size_t bytes;
    FILE *out = open_memstream(&text, &bytes);
    if (!out)
        return NULL;
    while (*log) {
        char *rest;
        size_t length = stand_in_length(log);
        unsigned long line = length ? strtoul(log + length, &rest, 10) : 0;
        if (line > 0) {
            write_place(out, source->text, line);
            log = rest;
        } else if (strncmp(log, IDLE_REMARK, strlen(IDLE_REMARK)) == 0) {
            log = strchrnul(log, '\n');
        } else {
            fputc(*log++, out);
        }
    }
    fclose(out);
    return text;
}

/* For the caller to free; NULL if there is none. */
static char *read_log(const ferry_plugin_device *device, cl_program program,
                      const ferry_plugin_source *source)
{
    size_t bytes = 0;
    if (!program || clGetProgramBuildInfo(program, device->physical->id, CL_PROGRAM_BUILD_LOG, 0,
                                          NULL, &bytes) != CL_SUCCESS)
        return NULL;
    char *log = calloc(bytes + 1, 1);
    if (log)
        clGetProgramBuildInfo(program, device->physical->id, CL_PROGRAM_BUILD_LOG, bytes, log,
                              NULL);
    if (!log || !source)
        return log;
    char *relocated = relocate(log, source);
    free(log);
    return relocated;
}

/* Some drivers tell of each step that went well. */
ferry_status opencl_report_log(const ferry_plugin_device *device, cl_program program,
                               const ferry_plugin_source *source, const char *end,
                               ferry_binary *binary)
{
    char *log = read_log(device, program, source);
    char *cut = log && *end ? strstr(log, end) : NULL;
    if (cut)
        *cut = '\0';
    ferry_status status =
        log && strcasestr(log, "warning") ? host->binary_set_log(binary, log, SIZE_MAX) : FERRY_OK;
    free(log);
    return status;
}

ferry_status opencl_check_build(const ferry_plugin_device *device, cl_program program,
                                const ferry_plugin_source *source, const char *call, cl_int code)
{
    ferry_status status = opencl_check(call, code);
    if (status != FERRY_ERR_COMPILE && code != CL_OUT_OF_RESOURCES)
        return status;
    char *log = read_log(device, program, source);
    /* Intel's code, AMD's words and NVIDIA's. */
    if (code == CL_OUT_OF_RESOURCES ||
        (log && (strstr(log, ": local memory (") || strstr(log, "too much shared data"))))
        status =
            FAIL(FERRY_ERR_LIMIT,
                 "%s has a kernel with more static local memory than the device's %zu bytes, or "
                 "too much of another resource. Use smaller arrays.\n%s",
                 source ? source->name : "the binary", device->physical->info.local_bytes,
                 log ? log : "");
    else
        host->fail(
            status, "%s does not build (%s gave %d):\n%s", source ? source->name : "the binary",
            call, code,
            log && *log ? log : "The driver gives no log. Is a function declared and not defined?");
    free(log);
    return status;
}
