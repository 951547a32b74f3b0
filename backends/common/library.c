#include "library.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool find_in(const char *folders, const char *file, char path[PATH_MAX])
{
    for (size_t length; folders && *folders; folders += length + (folders[length] == ':')) {
        length = strcspn(folders, ":");
        snprintf(path, PATH_MAX, "%.*s/%s", (int)length, folders, file);
        if (access(path, R_OK) == 0)
            return true;
    }
    return false;
}

static bool find(const library *wanted, char path[PATH_MAX])
{
    return wanted->folders && (find_in(secure_getenv("LD_LIBRARY_PATH"), wanted->file, path) ||
                               find_in(wanted->folders, wanted->file, path));
}

static ferry_status load(library *wanted)
{
    char path[PATH_MAX];
    void *handle =
        dlopen(find(wanted, path) ? path : wanted->file, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    for (size_t i = 0; handle && i < wanted->function_count; i++)
        if (!(*wanted->functions[i].slot = dlsym(handle, wanted->functions[i].name)))
            handle = NULL;
    wanted->handle = handle;
    return handle
               ? FERRY_OK
               : FAIL(FERRY_ERR_UNAVAILABLE, "%s: %s. %s", wanted->need, dlerror(), wanted->remedy);
}

ferry_status library_open(library *wanted)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    ferry_status status = wanted->handle ? FERRY_OK : load(wanted);
    pthread_mutex_unlock(&lock);
    return status;
}

ferry_status library_identify(library *wanted, char *text, size_t capacity)
{
    char path[PATH_MAX];
    Dl_info found = {.dli_fname = path};
    if (!find(wanted, path)) {
        TRY(library_open(wanted));
        dladdr(*wanted->functions[0].slot, &found);
    }
    struct stat file;
    if (stat(found.dli_fname, &file) != 0)
        return FAIL(FERRY_ERR_UNAVAILABLE, "%s is no longer there.", found.dli_fname);
    snprintf(text, capacity, "%s, %jd bytes of time %jd", found.dli_fname, (intmax_t)file.st_size,
             (intmax_t)file.st_mtime);
    return FERRY_OK;
}
