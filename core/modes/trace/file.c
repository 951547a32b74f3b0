#include "file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/log.h"

/* Each record is written over this, and brings it along. */
static const char ending[] = "\n]\n";
enum { ENDING_BYTES = sizeof ending - 1, RECORD_CAPACITY = 8192 };

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static char open_path[PATH_MAX];
static int file = -1;
static off_t end;

/* A write past the process's limit on file size could end it, by SIGXFSZ. */
static bool write_at_end(int fd, const char *bytes, size_t size, off_t at)
{
    struct rlimit limit;
    errno = EFBIG;
    if (getrlimit(RLIMIT_FSIZE, &limit) == 0 && (size_t)at + size > limit.rlim_cur)
        return false;
    errno = ENOSPC;
    return pwrite(fd, bytes, size, at) == (ssize_t)size;
}

/* Processes that share an environment, as MPI's do, must not write one file. */
static int open_alone(const char *path)
{
    const int flags = O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK;
    int fd = open(path, flags, 0666);
    if (fd < 0 || flock(fd, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK)
        return fd;
    close(fd);
    char own[PATH_MAX + 16];
    snprintf(own, sizeof own, "%s.%d", path, getpid());
    ferry_log(FERRY_LOG_INFO, "another process traces to %s: using %s", path, own);
    return open(own, flags, 0666);
}

static ferry_status start_file(const char *path)
{
    int fd = open_alone(path);
    if (fd < 0 || ftruncate(fd, 0) != 0 || !write_at_end(fd, "[\n]\n", 1 + ENDING_BYTES, 0)) {
        ferry_set_error(FERRY_ERR_INVALID,
                        "FERRY_TRACE is '%s', which cannot be written: %s. Name a regular file.",
                        path, strerror(errno));
        if (fd >= 0)
            close(fd);
        return FERRY_ERR_INVALID;
    }
    if (file >= 0)
        close(file);
    file = fd;
    end = 1;
    snprintf(open_path, sizeof open_path, "%s", path);
    return FERRY_OK;
}

ferry_status ferry_trace_file_open(const char *path)
{
    pthread_mutex_lock(&lock);
    ferry_status status = strcmp(path, open_path) == 0 ? FERRY_OK : start_file(path);
    pthread_mutex_unlock(&lock);
    return status;
}

static void give_up(void)
{
    ferry_log(FERRY_LOG_WARNING, "the trace %s ends early: %s", open_path, strerror(errno));
    if (ftruncate(file, end) == 0)
        write_at_end(file, ending, ENDING_BYTES, end);
    close(file);
    file = -1;
}

void ferry_trace_file_add(json_t *record)
{
    char text[2 + RECORD_CAPACITY + ENDING_BYTES] = ",\n";
    size_t bytes =
        json_dumpb(record, text + 2, RECORD_CAPACITY, JSON_COMPACT | JSON_REAL_PRECISION(15));
    json_decref(record);
    if (bytes == 0 || bytes > RECORD_CAPACITY) {
        ferry_log(FERRY_LOG_WARNING, "a record is missing from the trace");
        return;
    }
    bytes += 2;
    memcpy(text + bytes, ending, ENDING_BYTES);
    pthread_mutex_lock(&lock);
    if (end == 1)
        text[0] = ' ';
    if (file >= 0 && write_at_end(file, text, bytes + ENDING_BYTES, end))
        end += (off_t)bytes;
    else if (file >= 0)
        give_up();
    pthread_mutex_unlock(&lock);
}
