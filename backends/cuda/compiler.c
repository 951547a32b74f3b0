#include "compiler.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

cuda_compiler nvrtc;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char library_path[PATH_MAX]; /* empty until it is found */

static bool take_from_folder(const char *folder, const char *name)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return access(path, R_OK) == 0 && realpath(path, library_path);
}

static bool take_from_loader(const char *name, int flags)
{
    struct link_map *map;
    void *library = dlopen(name, RTLD_LAZY | RTLD_LOCAL | RTLD_NODELETE | flags);
    return library && dlinfo(library, RTLD_DI_LINKMAP, (void *)&map) == 0 &&
           realpath(map->l_name, library_path);
}

/* LD_LIBRARY_PATH, the program's run path and the system's folders. */
static bool take_from_search_path(const char *name)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    Dl_serinfo size;
    Dl_serinfo *list = dlinfo(program, RTLD_DI_SERINFOSIZE, &size) ? NULL : malloc(size.dls_size);
    bool is_found = false;
    if (list && dlinfo(program, RTLD_DI_SERINFOSIZE, list) == 0 &&
        dlinfo(program, RTLD_DI_SERINFO, list) == 0) {
        const Dl_serpath *folders = list->dls_serpath;
        for (size_t i = 0; i < list->dls_cnt && !is_found; i++)
            is_found = take_from_folder(folders[i].dls_name, name);
    }
    free(list);
    dlclose(program);
    return is_found;
}

/* Loading NVRTC takes longer than a build from the cache may, so the plugin looks for the file
 * itself. Only one that the loader alone knows of, by ld.so.cache, is loaded to find it. */
static ferry_status find_library(void)
{
    char name[32];
    snprintf(name, sizeof name, "libnvrtc.so.%d", CUDA_VERSION / 1000);
    if (library_path[0] || take_from_loader(name, RTLD_NOLOAD) || take_from_search_path(name) ||
        take_from_folder(FERRY_NVRTC_FOLDER, name) ||
        take_from_folder("/usr/local/cuda/lib64", name) || take_from_loader(name, 0))
        return FERRY_OK;
    library_path[0] = '\0';
    return FAIL(FERRY_ERR_UNAVAILABLE,
                "compiling source for CUDA needs NVRTC: %s. Install it (cuda-nvrtc, or the CUDA "
                "toolkit), or put its folder in LD_LIBRARY_PATH.",
                dlerror());
}

ferry_status cuda_compiler_find(const char **path)
{
    pthread_mutex_lock(&lock);
    ferry_status status = find_library();
    pthread_mutex_unlock(&lock);
    *path = library_path;
    return status;
}

static ferry_status open_library(void)
{
#define LIST_FUNCTION(name) {EXPANDED_NAME(name), (void **)&nvrtc.name},
    static const library_function functions[] = { COMPILER_FUNCTIONS(LIST_FUNCTION) };
    TRY(find_library());
    void *library = dlopen(library_path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!library)
        return FAIL(FERRY_ERR_UNAVAILABLE, "NVRTC does not load: %s. Install it again.", dlerror());
    const char *missing = cuda_find_functions(library, functions, COUNT(functions));
    return missing ? FAIL(FERRY_ERR_UNAVAILABLE, "NVRTC lacks %s. Install a later one.", missing)
                   : FERRY_OK;
}

ferry_status cuda_compiler_open(void)
{
    static bool is_open;
    pthread_mutex_lock(&lock);
    ferry_status status = is_open ? FERRY_OK : open_library();
    is_open = status == FERRY_OK;
    pthread_mutex_unlock(&lock);
    return status;
}

ferry_status cuda_compiler_check(const char *call, nvrtcResult code)
{
    if (code == NVRTC_SUCCESS)
        return FERRY_OK;
    return FAIL(code == NVRTC_ERROR_OUT_OF_MEMORY ? FERRY_ERR_NO_MEMORY : FERRY_ERR_DRIVER,
                "%s gave %s (%d).", call, nvrtc.nvrtcGetErrorString(code), code);
}

ferry_status cuda_compiler_create(const char *text, nvrtcProgram *out)
{
    return NVRTC_CALL(nvrtcCreateProgram, out, text, "ferry_program.cu", 0, NULL, NULL);
}

char *cuda_compiler_log(nvrtcProgram program)
{
    size_t bytes = 0;
    nvrtc.nvrtcGetProgramLogSize(program, &bytes);
    char *log = calloc(bytes + 1, 1);
    if (log)
        nvrtc.nvrtcGetProgramLog(program, log);
    return log;
}

/* Since 12.9. A result from that cache has not been through the assembler, which tells the usage.
 */
static bool has_own_cache(void)
{
    int major = 0, minor = 0;
    nvrtc.nvrtcVersion(&major, &minor);
    return major * 100 + minor >= 1209;
}

enum { MOST_STATIC_LOCAL_BYTES = 48 << 10 };

/* A log with the usage may lack the error, and has "Used 10 registers, 512 bytes smem". */
static bool has_too_much_local_memory(const char *log)
{
    for (const char *unit = log; (unit = strstr(unit, " bytes smem")); unit++) {
        const char *number = memrchr(log, ' ', (size_t)(unit - log));
        if (number && strtoul(number, NULL, 10) > MOST_STATIC_LOCAL_BYTES)
            return true;
    }
    return strstr(log, "too much shared data") != NULL;
}

ferry_status cuda_compiler_run(nvrtcProgram program, const char *name, int arch, cuda_output output)
{
    char target[64];
    snprintf(target, sizeof target, "--gpu-architecture=%s_%d",
             output == CUDA_PTX ? "compute" : "sm", arch);
    /* C++20 has C's designated initialisers. For the rest, kernels/build/fatbin.py has the same
     * options, but for the last two. */
    const char *options[] = {target,
                             CUDA_VERSION >= 12000 ? "--std=c++20" : "--std=c++17",
                             "--no-source-include",
                             "--device-as-default-execution-space",
                             "--ptxas-options=--verbose",
                             "--no-cache"};
    int unused = output == CUDA_MACHINE_CODE_AND_USAGE ? !has_own_cache() : 2;
    nvrtcResult code = nvrtc.nvrtcCompileProgram(program, (int)COUNT(options) - unused, options);
    if (code == NVRTC_SUCCESS)
        return FERRY_OK;
    char *log = cuda_compiler_log(program);
    if (!log)
        return FAIL_NO_MEMORY();
    ferry_status status =
        code == NVRTC_ERROR_BUILTIN_OPERATION_FAILURE ? FERRY_ERR_UNAVAILABLE : FERRY_ERR_COMPILE;
    if (has_too_much_local_memory(log))
        status = FAIL(FERRY_ERR_LIMIT,
                      "%s has a kernel with over %d bytes of static local memory. Use smaller "
                      "arrays, or a ferry_local_arg.\n%s",
                      name, MOST_STATIC_LOCAL_BYTES, log);
    else
        host->fail(status, "%s does not build (%s):\n%s", name, nvrtc.nvrtcGetErrorString(code),
                   log);
    free(log);
    return status;
}
