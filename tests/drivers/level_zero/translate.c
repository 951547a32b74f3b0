/* Builds SPIR-V for the runtime. PoCL 3.1 takes only LLVM bitcode and has no sub-groups, so there
 * the module is translated, and builtins.cl is linked in. The results are kept in BITCODE_CACHE.
 */
#include "driver.h"

#include <fcntl.h>
#include <limits.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <xxhash.h>

enum { HEADER_WORDS = 5 };

static bool run_tool(const char *const *args)
{
    pid_t child = 0;
    int status = 0;
    char *const *argv = NULL;
    memcpy(&argv, &args, sizeof argv);
    return posix_spawn(&child, args[0], NULL, NULL, argv, environ) == 0 &&
           waitpid(child, &status, 0) == child && status == 0;
}

/* Both tools read all of the file before they write it. */
static bool translate_file(const char *path, bool needs_builtins)
{
    const char *translate[] = {LLVM_SPIRV, "-r", "--spirv-target-env=CL1.2", path, "-o",
                               path,       NULL};
    const char *link[] = {CLANG,     "-target",
                          "spir64",  "-cl-std=CL1.2",
                          "-Xclang", "-no-opaque-pointers",
                          "-Xclang", "-disable-llvm-passes",
                          "-Xclang", "-mlink-bitcode-file",
                          "-Xclang", path,
                          "-w",      "-emit-llvm",
                          "-c",      BUILTINS_SOURCE,
                          "-o",      path,
                          NULL};
    return run_tool(translate) && (!needs_builtins || run_tool(link));
}

/* PoCL misplaces an over-aligned struct that a kernel takes by value, unless that is inlined. */
static void mark_inline(uint32_t *words, size_t count)
{
    enum { OP_FUNCTION = 54, INLINE = 1, DONT_INLINE = 2 };
    for (size_t at = HEADER_WORDS; at + 3 < count && words[at] >> 16; at += words[at] >> 16)
        if ((words[at] & 0xffff) == OP_FUNCTION && !(words[at + 3] & DONT_INLINE))
            words[at + 3] |= INLINE;
}

static bool has_fence(const uint32_t *words, size_t count)
{
    enum { OP_MEMORY_BARRIER = 225 };
    for (size_t at = HEADER_WORDS; at < count && words[at] >> 16; at += words[at] >> 16)
        if ((words[at] & 0xffff) == OP_MEMORY_BARRIER)
            return true;
    return false;
}

static bool translate(const void *given, size_t size, bool needs_builtins, const char *path)
{
    char scratch[] = BITCODE_CACHE "/new-XXXXXX";
    uint32_t *code = memcpy(must_allocate(size), given, size);
    mark_inline(code, size / sizeof *code);
    needs_builtins |= has_fence(code, size / sizeof *code);
    mkdir(BITCODE_CACHE, 0777);
    int file = mkostemp(scratch, O_CLOEXEC);
    if (file < 0 || write(file, code, size) != (ssize_t)size || close(file) != 0)
        violate("driver", "cannot write to %s", BITCODE_CACHE);
    free(code);
    bool translated = translate_file(scratch, needs_builtins) && rename(scratch, path) == 0;
    if (!translated)
        unlink(scratch);
    return translated;
}

static unsigned char *read_file(const char *path, size_t *size)
{
    struct stat facts;
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0 || fstat(file, &facts) != 0)
        violate("driver", "cannot open %s", path);
    *size = (size_t)facts.st_size;
    unsigned char *bytes = must_allocate(*size + 1);
    if (read(file, bytes, *size) != facts.st_size || close(file) != 0)
        violate("driver", "cannot read %s", path);
    return bytes;
}

static cl_program create_from_bitcode(const void *code, size_t size, bool needs_builtins)
{
    size_t file_size = 0;
    unsigned char *bytes = read_file(BUILTINS_SOURCE, &file_size);
    XXH64_hash_t key = XXH3_64bits_withSeed(code, size, XXH3_64bits(bytes, file_size));
    free(bytes);
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s/%016llx.bc", BITCODE_CACHE, (unsigned long long)key);
    if (access(path, R_OK) != 0 && !translate(code, size, needs_builtins, path))
        return NULL;
    bytes = read_file(path, &file_size);
    const unsigned char *binary = bytes;
    cl_program program = clCreateProgramWithBinary(runtime.context, 1, &runtime.device, &file_size,
                                                   &binary, NULL, NULL);
    free(bytes);
    return program;
}

static char *build_log_of(cl_program program)
{
    size_t size = 0;
    clGetProgramBuildInfo(program, runtime.device, CL_PROGRAM_BUILD_LOG, 0, NULL, &size);
    char *log = must_allocate(size + 1);
    clGetProgramBuildInfo(program, runtime.device, CL_PROGRAM_BUILD_LOG, size, log, NULL);
    return log;
}

cl_program translate_and_build(const void *code, size_t size, bool needs_builtins, char **log)
{
    cl_program program = runtime.has_sub_groups
                             ? clCreateProgramWithIL(runtime.context, code, size, NULL)
                             : create_from_bitcode(code, size, needs_builtins);
    if (!program) {
        *log = strdup("the module cannot be translated");
        return NULL;
    }
    const char *options = runtime.has_sub_groups ? "" : "-x spir -spir-std=1.2";
    if (clBuildProgram(program, 1, &runtime.device, options, NULL, NULL) == CL_SUCCESS)
        return program;
    *log = build_log_of(program);
    clReleaseProgram(program);
    return NULL;
}
