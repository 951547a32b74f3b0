#include "replace_file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool write_all(int file, const char *bytes, size_t count)
{
    while (count > 0) {
        ssize_t written = write(file, bytes, count);
        if (written < 0)
            return false;
        bytes += written;
        count -= (size_t)written;
    }
    return true;
}

static bool write_beside_and_rename(const char *path, mode_t mode, const void *bytes, size_t count)
{
    const char *slash = strrchr(path, '/');
    char *draft;
    if (asprintf(&draft, "%.*s.draft-XXXXXX", slash ? (int)(slash + 1 - path) : 0, path) < 0)
        return false;
    int file = mkstemp(draft);
    bool done = file >= 0 && write_all(file, bytes, count) && fchmod(file, mode) == 0 &&
                fsync(file) == 0 && rename(draft, path) == 0;
    int cause = errno;
    if (file >= 0 && !done)
        unlink(draft);
    if (file >= 0)
        close(file);
    free(draft);
    errno = cause;
    return done;
}

bool replace_file(const char *path, const void *bytes, size_t count)
{
    signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error like any other */
    struct stat old;
    if (stat(path, &old) != 0) {
        mode_t mask = umask(0);
        umask(mask);
        return write_beside_and_rename(path, 0666 & ~mask, bytes, count);
    }
    if (!S_ISREG(old.st_mode)) { /* a pipe or a device is written to, never replaced */
        int file = open(path, O_WRONLY | O_CLOEXEC);
        bool written = file >= 0 && write_all(file, bytes, count);
        return file >= 0 && close(file) == 0 && written;
    }
    char target[PATH_MAX];
    return access(path, W_OK) == 0 && realpath(path, target) &&
           write_beside_and_rename(target, old.st_mode & 0777, bytes, count);
}
