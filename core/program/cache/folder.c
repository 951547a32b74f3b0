#include "folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "backend/config.h"

#define ENTRY_SUFFIX ".ferry"
#define PARTIAL_SUFFIX ".part-"

enum { KEY_DIGITS = 2 * sizeof(ferry_cache_key), NAME_CAPACITY = 64, ABANDONED_SECONDS = 600 };

char *ferry_cache_path(const char *folder, const ferry_cache_key *key)
{
    const char *below = "";
    if (!folder) {
        const char *xdg = ferry_absolute_folder("XDG_CACHE_HOME");
        folder = xdg ? xdg : ferry_absolute_folder("HOME");
        below = xdg ? "/ferry" : "/.cache/ferry";
    }
    char *path;
    if (!folder || asprintf(&path, "%s%s/%016" PRIx64 "%016" PRIx64 ENTRY_SUFFIX, folder, below,
                            key->high, key->low) < 0)
        return NULL;
    return path;
}

/* An entry is code that this process may run, so another user's is not taken. */
static bool is_trusted(const struct stat *file)
{
    return S_ISREG(file->st_mode) && (file->st_uid == geteuid() || file->st_uid == 0) &&
           (size_t)file->st_size <= FERRY_MAX_BINARY_BYTES;
}

void *ferry_cache_file_read(const char *path, size_t *size)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK);
    if (fd < 0)
        return NULL;
    struct stat file;
    void *bytes = fstat(fd, &file) == 0 && is_trusted(&file) ? malloc((size_t)file.st_size) : NULL;
    if (bytes) {
        ssize_t got = read(fd, bytes, (size_t)file.st_size);
        *size = got > 0 ? (size_t)got : 0;
        futimens(fd, NULL); /* eviction goes by this time */
    }
    close(fd);
    return bytes;
}

static void make_folders(char *path)
{
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
}

/* A write past the process's limit on file size could end it, by SIGXFSZ. */
static bool write_at_once(int fd, const void *bytes, size_t size)
{
    struct rlimit limit;
    errno = EFBIG;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && size > limit.rlim_cur)
        return false;
    errno = ENOSPC;
    return write(fd, bytes, size) == (ssize_t)size;
}

/* There is no fsync: the checksum catches what a power cut leaves. */
bool ferry_cache_file_write(char *path, const void *bytes, size_t size)
{
    char *partial;
    if (asprintf(&partial, "%s" PARTIAL_SUFFIX "XXXXXX", path) < 0)
        return false;
    make_folders(path);
    int fd = mkostemp(partial, O_CLOEXEC);
    bool is_written = fd >= 0 && write_at_once(fd, bytes, size);
    is_written = fd >= 0 && close(fd) == 0 && is_written && rename(partial, path) == 0;
    int cause = errno;
    if (fd >= 0 && !is_written)
        unlink(partial);
    free(partial);
    errno = cause;
    return is_written;
}

typedef struct listed_file {
    struct timespec used;
    size_t bytes;
    char name[NAME_CAPACITY];
} listed_file;

typedef struct listing {
    listed_file *files;
    size_t count, capacity, bytes;
} listing;

static bool is_key_then(const char *name, const char *pattern)
{
    return strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           fnmatch(pattern, name + KEY_DIGITS, 0) == 0;
}

static void add_file(listing *list, const char *name, const struct stat *file)
{
    if (list->count == list->capacity) {
        listed_file *more = reallocarray(list->files, 2 * list->capacity + 64, sizeof *more);
        if (!more)
            return;
        list->files = more;
        list->capacity = 2 * list->capacity + 64;
    }
    listed_file *added = &list->files[list->count++];
    *added = (listed_file){.used = file->st_mtim, .bytes = (size_t)file->st_size};
    memcpy(added->name, name, strnlen(name, sizeof added->name - 1));
    list->bytes += added->bytes;
}

/* Lists the entries. A partial file is its writer's, until its age shows that to be dead. */
static listing list_entries(DIR *folder)
{
    listing list = {0};
    for (const struct dirent *entry; (entry = readdir(folder));) {
        const char *name = entry->d_name;
        bool is_partial = is_key_then(name, ENTRY_SUFFIX PARTIAL_SUFFIX "??????");
        struct stat file;
        if ((!is_partial && !is_key_then(name, ENTRY_SUFFIX)) ||
            fstatat(dirfd(folder), name, &file, AT_SYMLINK_NOFOLLOW) != 0 || !S_ISREG(file.st_mode))
            continue;
        if (!is_partial)
            add_file(&list, name, &file);
        else if (file.st_mtime < time(NULL) - ABANDONED_SECONDS)
            unlinkat(dirfd(folder), name, 0);
    }
    return list;
}

static int oldest_first(const void *left, const void *right)
{
    struct timespec a = ((const listed_file *)left)->used, b = ((const listed_file *)right)->used;
    if (a.tv_sec != b.tv_sec)
        return a.tv_sec < b.tv_sec ? -1 : 1;
    return (a.tv_nsec > b.tv_nsec) - (a.tv_nsec < b.tv_nsec);
}

static void remove_oldest(DIR *folder, listing list, const char *spared, size_t limit)
{
    qsort(list.files, list.count, sizeof *list.files, oldest_first);
    for (size_t i = 0; i < list.count && list.bytes > limit; i++) {
        if (strcmp(list.files[i].name, spared) != 0) {
            unlinkat(dirfd(folder), list.files[i].name, 0);
            list.bytes -= list.files[i].bytes;
        }
    }
}

void ferry_cache_evict(const char *path, size_t limit)
{
    const char *newest = strrchr(path, '/') + 1;
    char folder_path[PATH_MAX];
    snprintf(folder_path, sizeof folder_path, "%.*s", (int)(newest - path), path);
    DIR *folder = opendir(folder_path);
    if (!folder)
        return;
    listing list = list_entries(folder);
    if (list.files && list.bytes > limit)
        remove_oldest(folder, list, newest, limit);
    free(list.files);
    closedir(folder);
}
