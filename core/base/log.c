#include "log.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>

#include "process.h"

static const char *const level_names[] = {"off", "warning", "info", "debug"};

static pthread_rwlock_t sink_lock = PTHREAD_RWLOCK_INITIALIZER;
static struct {
    ferry_log_level level;
    ferry_log_callback callback;
    void *user;
} sink;
atomic_uint ferry_log_default_level;

void ferry_log_set_callback(ferry_log_level level, ferry_log_callback callback, void *user)
{
    if (ferry_process_forked())
        return;
    pthread_rwlock_wrlock(&sink_lock);
    sink.level = level;
    sink.callback = callback;
    sink.user = user;
    pthread_rwlock_unlock(&sink_lock);
}

/* Whoever sets FERRY_LOG to something else, such as 1, wants to see what was chosen. */
static unsigned level_from_environment(void)
{
    const char *name = secure_getenv("FERRY_LOG");
    if (!name || !*name)
        return ferry_log_default_level;
    if (strcasecmp(name, "0") == 0)
        return 0;
    for (unsigned level = 0; level <= FERRY_LOG_DEBUG; level++)
        if (strcasecmp(name, level_names[level]) == 0)
            return level;
    return FERRY_LOG_INFO;
}

void ferry_log(ferry_log_level level, const char *format, ...)
{
    pthread_rwlock_rdlock(&sink_lock);
    if ((unsigned)level <= (sink.callback ? (unsigned)sink.level : level_from_environment())) {
        char message[2048];
        va_list args;
        va_start(args, format);
        vsnprintf(message, sizeof message, format, args);
        va_end(args);
        if (sink.callback)
            sink.callback(level, message, sink.user);
        else
            fprintf(stderr, "ferry %s: %s\n", level_names[level], message);
    }
    pthread_rwlock_unlock(&sink_lock);
}
